"""A plan's figures for each group of the demand, such as a district."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, sums_by
from ..model.problem import Problem
from ..model.solution import Solution
from .service import is_within


@dataclass(frozen=True)
class GroupService:
    """One value for each group. A figure is NaN for a group that has no demand to measure."""

    demand: Floats
    unserved: Floats  # This is the weight without a center.
    mean: Floats
    longest: Floats
    covered: Floats  # This is the share within the service distance, if there is one.


def measure_groups(
    problem: Problem,
    solution: Solution,
    groups: Ints,
    count: int,
    distance: float | None,
    weights: Floats | None = None,
) -> GroupService:
    """Add up the rows of each of `count` groups. Only rows with `weights` count in the trips."""
    demand, served = problem.given.weights, solution.served
    travelling = (demand if weights is None else weights) * served
    trips = np.where(travelling > 0, solution.distances, 0)

    def average(values: Floats, by: Floats) -> Floats:
        totals = sums_by(groups, by, count)
        return sums_by(groups, values * by, count) / np.where(totals > 0, totals, np.nan)

    mean, longest = average(trips, travelling), np.zeros(count)
    np.maximum.at(longest, groups, trips)
    covered = np.full(count, np.nan)
    if distance is not None:
        covered = average(is_within(problem, solution.distances, distance) * 1.0, demand)
    return GroupService(
        demand=sums_by(groups, demand, count),
        unserved=sums_by(groups, demand * ~served, count),
        mean=mean,
        longest=np.where(np.isnan(mean), np.nan, longest),
        covered=covered,
    )
