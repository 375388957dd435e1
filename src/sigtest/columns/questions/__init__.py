"""The refusals of a table that could be read in several ways.

Each gives the evidence, one question, and the keywords for each possible meaning. No meaning is
tried on the data or ranked: that a reading would run says nothing about whether it is true.
"""
