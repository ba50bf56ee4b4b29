"""A side-scan simulator: shapes on a bed, and what a towed sonar makes of them. Lengths are in pixels."""
