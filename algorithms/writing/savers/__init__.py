"""One class for each kind of destination, which stages outputs and then commits them."""
