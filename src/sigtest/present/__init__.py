"""Tidy results in; styles, plots and reports out. Nothing here computes a statistic."""
