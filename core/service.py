"""What a result means for the demand: loads and distances, for each center and in all."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, sums_by
from .result import Result


@dataclass(frozen=True)
class Loads:
    """One value for each center. Distances are NaN for a center without demand."""

    points: Ints
    demand: Floats
    mean_distance: Floats
    max_distance: Floats
    sse: Floats


@dataclass(frozen=True)
class Travel:
    """How far the demand is from its centers. Points without weight do not count."""

    sse: float
    total: float
    mean: float
    longest: float


def loads(result: Result, weights: Floats) -> Loads:
    """What each center serves."""
    count, labels, distances = len(result.centers), result.labels, result.distances
    demand = demand_of(result, weights, count)
    longest = np.zeros(count)
    np.maximum.at(longest, labels, distances * (weights > 0))
    return Loads(
        points=np.bincount(labels, minlength=count),
        demand=demand,
        mean_distance=sums_by(labels, weights * distances, count)
        / np.where(demand > 0, demand, np.nan),
        max_distance=np.where(demand > 0, longest, np.nan),
        sse=sums_by(labels, weights * distances**2, count),
    )


def demand_of(result: Result, weights: Floats, count: int) -> Floats:
    """The summed weight of each of `count` centers, of which the result has the first."""
    return sums_by(result.labels, weights, count)


def overall(result: Result, weights: Floats) -> Travel:
    """The headline figures."""
    total = float((weights * result.distances).sum())
    longest = float(result.distances[weights > 0].max())
    return Travel(result.sse, total, total / float(weights.sum()), longest)


def reach(result: Result, weights: Floats, shares: Floats) -> Floats:
    """For each of `shares` above 0, the least distance within which that much demand lies."""
    order = np.argsort(result.distances)
    running = np.cumsum(weights[order])
    return result.distances[order[np.searchsorted(running, shares * running[-1] * (1 - 1e-12))]]


def covered(result: Result, weights: Floats, distance: float) -> float:
    """The share of demand at most `distance` from its center."""
    return float((weights * (result.distances <= distance)).sum() / weights.sum())
