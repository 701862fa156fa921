"""What solutions mean: service figures, indices, outliers, counts and the comparison."""
