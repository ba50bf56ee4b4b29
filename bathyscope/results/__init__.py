"""The layer of candidates: fields, positions, deviation, reading and writing."""
