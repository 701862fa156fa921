"""The one result that every method returns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, chunks, sums_by
from .blocks import FIXED
from .iteration import Placement
from .nearest import nearest
from .problem import Problem
from .progress import Progress
from .space import Space


@dataclass(frozen=True, eq=False)
class Result:
    """Where the centers are and which serves each point.

    Attributes:
        centers: (k, d). The fixed centers as given, then the new ones by falling demand.
        labels: (n,) each point's row in `centers`.
        distances: (n,) from each point to its center.
        sse: the sum of weight × distance².
        fixed_count: how many of `centers` are fixed.
        converged: false if the iteration limit stopped the run.
        sites: with candidates, each new center's row among them.
        gap: with candidates, the objective is at most this fraction above the optimum.
            None where there is no proof.
        nearest_served: false if capacity sends some points past their nearest center.
    """

    centers: Floats
    labels: Ints
    distances: Floats
    sse: float
    fixed_count: int
    converged: bool = True
    sites: Ints | None = None
    gap: float | None = None
    nearest_served: bool = True

    def __post_init__(self) -> None:
        for array in (self.centers, self.labels, self.distances):
            array.setflags(write=False)


def by_falling_demand(centers: Floats, labels: Ints, weights: Floats) -> Ints:
    """The order of the new `centers`: busiest first, then by position. Labels under 0 are fixed."""
    loads = sums_by(np.maximum(labels, FIXED) - FIXED, weights, len(centers) + 1)
    # Rounded, so that the order in which weights were added decides nothing.
    return np.lexsort((*centers.T[::-1], -np.round(loads[1:] / loads.sum(), 12)))


def from_places(problem: Problem, placement: Placement, progress: Progress) -> Result:
    """The result in which every row follows its place."""
    demand, fixed_count = problem.demand, len(problem.fixed)
    centers = np.vstack([problem.fixed, placement.centers])
    owners = np.where(
        placement.labels == FIXED, problem.nearest_fixed, placement.labels + fixed_count
    )
    lengths = travel(demand.space, demand.points, centers, owners, progress)
    labels, distances = owners.take(problem.place_of_row), lengths.take(problem.place_of_row)

    idle = np.flatnonzero(problem.place_of_row < 0)
    labels[idle] = nearest(problem.points[idle], centers, progress.at(1))[0]
    distances[idle] = travel(
        demand.space, problem.points[idle], centers, labels[idle], progress.at(1)
    )
    sse = float((demand.weights * lengths**2).sum())
    return Result(centers, labels, distances, sse, fixed_count, placement.converged)


def travel(
    space: Space, points: Floats, centers: Floats, labels: Ints, progress: Progress
) -> Floats:
    """The distance from each point to the center that its label names."""
    distances = np.empty(len(points))
    for rows in chunks(len(points), 4):
        progress(rows.start / len(points))
        distances[rows] = space.distance(points[rows], centers.take(labels[rows], axis=0))
    return distances
