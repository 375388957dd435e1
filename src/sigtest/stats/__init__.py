"""The statistical kernels: arrays in, arrays out, with numpy and scipy alone.

A *unit* is whatever a test counts as one observation: a dataset, a fold, a run or an item. Units
lie along the last axis. ``alpha`` is the significance level, and ``tolerance`` is how far rounding
may have moved each value.
"""
