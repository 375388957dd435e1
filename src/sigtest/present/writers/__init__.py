"""One thin writer for each format of a report."""
