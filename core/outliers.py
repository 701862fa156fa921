"""Spotting positions that are more likely mistakes than demand."""

from __future__ import annotations

import numpy as np

from .arrays import Floats, Ints
from .nearest import nearest
from .problem import Problem

FAR = 20  # times the radius that holds three quarters of the places


def far_off(problem: Problem) -> Ints:
    """Rows of a few points that are far from all else, and outweigh the rest in SSE."""
    demand = problem.demand
    distances, radius = _from_the_middle(demand.points)
    distances = np.minimum(distances, demand.ceiling)
    far, squares = distances > FAR * radius, demand.weights * distances**2
    if not radius or far.sum() > max(3, len(far) / 100) or squares[far].sum() <= squares.sum() / 2:
        return np.empty(0, np.intp)
    return np.flatnonzero(far[problem.place_of_row] & (problem.place_of_row >= 0))


def fixed_far_off(problem: Problem) -> bool:
    """Whether no fixed center is anywhere near the demand."""
    radius = _from_the_middle(problem.demand.points)[1]
    return bool(len(problem.fixed) and 0 < FAR * radius < problem.demand.ceiling.min())


def _from_the_middle(points: Floats) -> tuple[Floats, float]:
    stride = len(points) // 10_000 + 1
    distances = nearest(points, np.median(points[::stride], axis=0)[None])[1]
    sample = np.sort(distances[::stride])
    return distances, float(sample[3 * (len(sample) - 1) // 4])
