"""Readers that turn results files, wide tables and scikit-learn's results into long frames.

Start at ``reading.py``, which takes each file through these steps:

1. ``formats/`` parses the file into a ``RawTable``, whose cells are mostly still text.
2. ``selection.py`` applies ``where=`` and ``ignore=``.
3. ``wide/`` melts a wide table into a long one.
4. ``joining.py`` stacks the tables of several files.
5. ``long_table.py`` gives each column its type, with ``labels.py`` and ``numbers.py``.

``scikit_learn.py`` reads searches and cross-validations, with ``cv_results.py`` and
``splitters.py``.

A *role* is what a column means to sigtest: algorithm, dataset, fold, score and so on. A *label* is
a cell that names something, such as an algorithm or a fold, as opposed to a score.
"""
