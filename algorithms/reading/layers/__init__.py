"""Opens layers and tables, and reads their features and values."""
