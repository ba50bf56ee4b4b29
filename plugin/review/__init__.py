"""The docked panel in which an analyst decides on candidates."""
