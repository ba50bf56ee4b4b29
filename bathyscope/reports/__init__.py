"""Tables, charts and self-contained pages for people to read. The markup is in `templates/`, and escapes all text."""
