"""A module for each plot, whose ``draw`` takes a ``Canvas`` and the results, and what they share.

``captions``, ``wrapping`` and ``critical_difference_layout`` do not import matplotlib, so that text
and LaTeX reports can use them without loading it.
"""
