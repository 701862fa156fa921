"""Figures about solutions: trips, loads, build order, closures, gains, counts and markets."""
