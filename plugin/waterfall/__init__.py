"""A side-scan line as it was recorded."""
