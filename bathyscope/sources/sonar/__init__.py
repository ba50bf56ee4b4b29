"""Side-scan recordings: one reader for each format, and the way from pings to a picture on the map."""
