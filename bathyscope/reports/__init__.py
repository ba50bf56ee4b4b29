"""Self-contained HTML pages and their charts. Every text that goes in is escaped."""
