"""Validated rows in; for each part, a prepared table of algorithms × units out.

A *part* is one metric and one value of each ``by`` column. A *unit* is what a dataset holds several
of: a fold, a run or an item.
"""
