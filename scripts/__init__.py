"""Tools for development. The shell scripts beside them are the entry points."""
