"""A reader for each file format. Each gives a ``RawTable``; ``files.py`` chooses among them."""
