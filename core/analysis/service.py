"""What a solution means for the demand: loads and distances, for each center and in all.

Demand without a center counts in no distance.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, sums_by
from ..model.problem import Problem
from ..model.solution import Solution


@dataclass(frozen=True)
class Loads:
    """One value for each center. Distances are NaN for a center without demand."""

    points: Ints
    demand: Floats
    mean_distance: Floats
    max_distance: Floats
    sse: Floats


@dataclass(frozen=True)
class Service:
    """How far the demand is from its centers. Rows without weight do not count."""

    sse: float
    total: float
    mean: float
    longest: float
    unserved: float  # the weight without a center


def loads(solution: Solution, weights: Floats) -> Loads:
    """What each center serves."""
    count, (labels, distances, weights) = len(solution.centers), _served(solution, weights)
    demand, longest = sums_by(labels, weights, count), np.zeros(count)
    np.maximum.at(longest, labels, distances * (weights > 0))
    return Loads(
        points=np.bincount(labels, minlength=count),
        demand=demand,
        mean_distance=sums_by(labels, weights * distances, count)
        / np.where(demand > 0, demand, np.nan),
        max_distance=np.where(demand > 0, longest, np.nan),
        sse=sums_by(labels, weights * distances**2, count),
    )


def demand_of(solution: Solution, weights: Floats, count: int) -> Floats:
    """The summed weight of each of `count` centers, of which the solution has the first."""
    labels, _, weights = _served(solution, weights)
    return sums_by(labels, weights, count)


def overall(solution: Solution, weights: Floats) -> Service:
    """The headline figures. The mean and the longest are NaN if no weight is served."""
    unserved = float(weights[~solution.served].sum())
    _, distances, weights = _served(solution, weights)
    if not weights.any():
        return Service(0, 0, np.nan, np.nan, unserved)
    total, longest = float((weights * distances).sum()), float(distances[weights > 0].max())
    sse = float((weights * distances**2).sum())
    return Service(sse, total, total / float(weights.sum()), longest, unserved)


def reach(solution: Solution, weights: Floats, shares: Floats) -> Floats:
    """For each of `shares` above 0, the least distance that holds so much of what is served."""
    _, distances, weights = _served(solution, weights)
    if not weights.any():
        return np.full(len(shares), np.nan)
    order = np.argsort(distances)
    running = np.cumsum(weights[order])
    return distances[order[np.searchsorted(running, shares * running[-1] * (1 - 1e-12))]]


def covered(problem: Problem, solution: Solution, distance: float) -> float:
    """The share of all demand that is at most `distance` from its center, rounding aside."""
    weights = problem.given.weights
    within = solution.distances <= distance + problem.resolution
    return float((weights * within).sum() / weights.sum())


def _served(solution: Solution, weights: Floats) -> tuple[Ints, Floats, Floats]:
    served = solution.served
    rows = slice(None) if served.all() else served
    return solution.labels[rows], solution.distances[rows], weights[rows]
