"""A plan's figures for each group of the demand, such as a district."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats, Ints, sums_by
from ..model.problem import Problem
from ..model.solution import Solution
from .market import Customers
from .service import is_within


@dataclass(frozen=True)
class GroupService:
    """One value for each group. A figure is NaN for a group that has no demand to measure."""

    demand: Floats
    unserved: Floats  # This is the weight without a center.
    mean: Floats
    longest: Floats
    covered: Floats  # This is the share within the service distance, if there is one.


@dataclass(frozen=True)
class GroupShares:
    """A chain's market share in each group. It is NaN for a group without demand."""

    demand: Floats
    shares: Floats
    shares_before: Floats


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

    average = partial(_average_by_group, groups, count)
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


def measure_group_shares(
    problem: Problem, rows: Customers, groups: Ints, count: int
) -> GroupShares:
    """Average the chain's share over the rows of each of `count` groups."""
    demand, average = problem.given.weights, partial(_average_by_group, groups, count)
    return GroupShares(
        sums_by(groups, demand, count),
        average(rows.shares, demand),
        average(rows.shares_before, demand),
    )


def _average_by_group(groups: Ints, count: int, values: Floats, weights: Floats) -> Floats:
    totals = sums_by(groups, weights, count)
    return sums_by(groups, values * weights, count) / np.where(totals > 0, totals, np.nan)
