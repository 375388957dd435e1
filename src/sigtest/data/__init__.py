"""Long frames in, aligned scores out."""
