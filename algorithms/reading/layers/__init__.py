"""Opening a layer or a table, and taking features and values from it."""
