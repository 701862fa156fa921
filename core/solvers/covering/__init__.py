"""The maximal covering problem: sites with the most demand within a distance."""
