"""OUTPUT_HTML_FILE: one page for someone who will not open an attribute table."""
