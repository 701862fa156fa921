"""What a capacity does to a solution: how full the centers are, and who travels farther."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, sums_by
from ..model.problem import Problem
from ..model.solution import Solution
from .features import measure_feature_shares
from .service import is_within


@dataclass(frozen=True)
class Occupancy:
    """How full the centers are, with one value for each center."""

    capacity: Floats  # It is infinite where there is no limit.
    load: Floats
    used: Floats  # The load is this share of the capacity, or NaN if that is infinite or 0.


@dataclass(frozen=True)
class Diversions:
    """The demand that capacity sends past its nearest center, or leaves without one.

    Attributes:
        diverted_rows: How many rows go to another center than their nearest.
        diverted: Their weight.
        detour: The sum of weight × the distance beyond the nearest center.
        left_out_features: How many features could reach a center, but find no room.
        left_out: The weight that finds no room.
    """

    diverted_rows: int
    diverted: float
    detour: float
    longest_detour: float
    left_out_features: int
    left_out: float


@dataclass(frozen=True)
class Uncovered:
    """The weight that has no place at a center within some distance, by the reason."""

    too_far: float  # No center is that near, so only a new site helps.
    no_room: float  # One is, but it is full, so an extension helps too.


def measure_occupancy(problem: Problem, solution: Solution) -> Occupancy:
    """Measure how full each center is."""
    capacity, served = problem.sites.capacity(solution.sites), solution.served
    load = sums_by(solution.labels[served], problem.loads[served], len(capacity))
    limit = np.where((capacity > 0) & np.isfinite(capacity), capacity, np.nan)
    return Occupancy(capacity, load, np.minimum(load / limit, 1))


def measure_diversions(problem: Problem, solution: Solution) -> Diversions:
    """Compare the solution with sending every row to the nearest of the same centers."""
    weights, detours = problem.given.weights, solution.detours
    diverted, left_out = detours > 0, solution.left_out
    return Diversions(
        diverted_rows=int(diverted.sum()),
        diverted=float(weights[diverted].sum()),
        detour=float((weights * detours).sum()),
        longest_detour=float(detours.max()),
        left_out_features=int(np.count_nonzero(measure_feature_shares(problem, left_out))),
        left_out=float(weights[left_out].sum()),
    )


def split_uncovered(problem: Problem, solution: Solution, distance: float) -> Uncovered:
    """Tell why demand is not served within `distance`."""
    nearest = solution.distances if solution.nearest is None else solution.nearest
    weights, in_reach = problem.given.weights, is_within(problem, nearest, distance)
    no_room = in_reach & ~is_within(problem, solution.distances, distance)
    return Uncovered(float(weights[~in_reach].sum()), float(weights[no_room].sum()))
