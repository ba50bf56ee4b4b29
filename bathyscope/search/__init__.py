"""Plan the tiles, run them, merge the boxes, and resume."""
