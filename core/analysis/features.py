"""A solution feature by feature, where the rows may be samples of their shapes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Mask, least_by, squared_lengths, sums_by
from ..model.problem import Problem
from ..model.solution import Solution
from .service import is_within, merge_trips_by_feature


class FeatureTrips(NamedTuple):
    """One value for each feature."""

    labels: Ints  # This center serves most of it. It is NO_CENTER if none serves any.
    distances: Floats  # This is the mean over its served rows, or infinite without a center.
    covered: Floats | None  # This share of it is within the service distance, if there is one.


def summarize_features(
    problem: Problem, solution: Solution, distance: float | None
) -> FeatureTrips:
    """Sum up each feature's rows. `distance` is the service distance, if there is one."""
    near = None if distance is None else is_within(problem, solution.distances, distance)
    covered = None if near is None else measure_feature_shares(problem, near)
    return FeatureTrips(*merge_trips_by_feature(problem, solution), covered)


def measure_feature_shares(problem: Problem, rows: Mask | Floats) -> Floats:
    """Turn a mask of rows, or a share of each row, into a share of each feature."""
    spread = problem.spread
    return rows * 1.0 if spread is None else sums_by(spread.owners, spread.shares * rows)


def find_central_rows(problem: Problem, solution: Solution, labels: Ints) -> Ints:
    """Find for each feature the most central of its rows that go to the feature's center."""
    if (spread := problem.spread) is None:
        return np.arange(len(labels))
    apart = squared_lengths(spread.samples.points - spread.features.points[spread.owners])
    apart[solution.labels != labels[spread.owners]] = np.inf
    return least_by(spread.owners, apart)
