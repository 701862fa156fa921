"""Arrays to layers: the one way out."""
