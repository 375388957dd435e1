"""Summaries of each algorithm's own scores, with their intervals."""
