"""Findings in; sentences, tables and documents out. Nothing here computes a statistic."""
