"""Centers that can serve only so much."""
