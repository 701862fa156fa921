"""Roads and matrices, and the problem with its kind of travel."""
