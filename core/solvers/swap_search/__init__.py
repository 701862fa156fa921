"""Greedy choice, swaps and perturbation, for any objective that gives the cost of each row."""
