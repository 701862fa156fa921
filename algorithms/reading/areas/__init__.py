"""The allowed and the excluded area."""
