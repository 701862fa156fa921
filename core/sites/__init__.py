"""Choosing new centers among candidate sites."""
