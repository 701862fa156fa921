"""Lays out the ground on which a new center is tried: a grid, or the land around a center."""
