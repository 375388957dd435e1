"""Tests of two algorithms. Each takes a batch of pairs as ``(pairs, units)`` arrays."""
