"""The kinds of travel, and the costs that they give to the solvers for sites."""
