"""One reader for each label format. Each gives labels in the stored pixels of their image."""
