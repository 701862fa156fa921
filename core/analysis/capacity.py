"""What a capacity does to a solution: how full the centers are, and who travels farther."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, sums_by
from ..model.problem import Problem
from ..model.solution import Solution
from .features import feature_shares
from .service import is_within


@dataclass(frozen=True)
class Usage:
    """How full the centers are, with one value for each center."""

    capacity: Floats  # infinite where there is no limit
    load: Floats
    used: Floats  # from 0 to 1; NaN where the capacity is infinite or 0


@dataclass(frozen=True)
class Overruled:
    """The demand that capacity sends past its nearest center, or leaves without one."""

    passing_rows: int  # rows that go to another center than their nearest
    passing: float  # their weight
    detour: float  # the sum of weight × the distance beyond the nearest center
    longest_detour: float
    left_out_features: int  # these could reach a center, but none has room
    left_out: float  # their weight


@dataclass(frozen=True)
class Uncovered:
    """The weight that has no place at a center within some distance, by the reason."""

    too_far: float  # No center is that near, so only a new site helps.
    no_room: float  # One is, but it is full, so an extension helps too.


def usage(problem: Problem, solution: Solution) -> Usage:
    """Measure how full each center is."""
    capacity, served = problem.sites.capacity(solution.sites), solution.served
    load = sums_by(solution.labels[served], problem.loads[served], len(capacity))
    limit = np.where((capacity > 0) & np.isfinite(capacity), capacity, np.nan)
    return Usage(capacity, load, np.minimum(load / limit, 1))


def overruled(problem: Problem, solution: Solution) -> Overruled:
    """Compare the solution with sending every row to the nearest of the same centers."""
    weights, detours = problem.given.weights, solution.detours
    passing, left_out = detours > 0, solution.left_out
    return Overruled(
        passing_rows=int(passing.sum()),
        passing=float(weights[passing].sum()),
        detour=float((weights * detours).sum()),
        longest_detour=float(detours.max()),
        left_out_features=int(np.count_nonzero(feature_shares(problem, left_out))),
        left_out=float(weights[left_out].sum()),
    )


def split_uncovered(problem: Problem, solution: Solution, distance: float) -> Uncovered:
    """Tell why demand is not served within `distance`."""
    nearest = solution.distances if solution.nearest is None else solution.nearest
    weights, in_reach = problem.given.weights, is_within(problem, nearest, distance)
    no_room = in_reach & ~is_within(problem, solution.distances, distance)
    return Uncovered(float(weights[~in_reach].sum()), float(weights[no_room].sum()))
