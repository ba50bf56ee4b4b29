"""One reader for each format. Each streams the headers of a file as rows of `ECHO`, and leaves the samples on disk."""
