"""The engine for centers that may stand anywhere, with travel in straight lines."""
