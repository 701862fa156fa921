"""The types that state a problem and its solution. They solve nothing."""
