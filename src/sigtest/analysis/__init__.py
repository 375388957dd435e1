"""A module for each public method. Prepared parts go in, and rows of results come out."""
