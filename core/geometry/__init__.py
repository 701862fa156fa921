"""Positions and what can be said of them alone: the Earth, nearness, order and borders."""
