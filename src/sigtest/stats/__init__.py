"""Arrays in, arrays out. Every kernel works on a batch, with units along the last axis."""
