"""A class for each design of an experiment. A design says what the standard error is."""
