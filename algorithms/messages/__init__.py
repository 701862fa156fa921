"""What a run says: refusals, warnings and the closing summary."""
