"""What every other package builds on: boxes, geodesy, files, pictures, messages and progress."""
