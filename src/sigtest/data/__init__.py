"""Files and frames in, aligned scores out."""
