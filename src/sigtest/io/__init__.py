"""Results as people have them, turned into the long frame."""
