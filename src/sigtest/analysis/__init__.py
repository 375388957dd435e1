"""Aligned scores in; labelled frames, and records of how they were got, out."""
