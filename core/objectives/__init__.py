"""What makes one plan better than another. Each objective has a file; `base.py` has the rules."""
