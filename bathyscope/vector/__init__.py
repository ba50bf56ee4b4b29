"""Layers and tables in any format, with no knowledge of candidates."""
