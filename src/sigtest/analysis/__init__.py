"""Aligned scores in, tidy frames out."""
