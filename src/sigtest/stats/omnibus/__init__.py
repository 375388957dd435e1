"""Tests of all algorithms at once, and the post-hoc tests that follow from them."""
