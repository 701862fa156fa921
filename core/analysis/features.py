"""A solution feature by feature, where the rows are samples of their shapes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, least_by, sums_by
from ..model.objectives import SHARE_DIGITS
from ..model.problem import Problem
from ..model.solution import Solution
from .service import within


class FeatureTrips(NamedTuple):
    """One value for each feature."""

    labels: Ints  # the center that serves most of it, or NO_CENTER if none serves any
    distances: Floats  # the mean over what is served of it; infinite without a center
    covered: Floats | None  # the share of it within the service distance, if there is one


def by_feature(problem: Problem, solution: Solution, distance: float | None) -> FeatureTrips:
    """The features' trips. Of two centers that serve as much, the lower number counts."""
    near = None if distance is None else within(problem, solution.distances, distance) * 1.0
    if (spread := problem.spread) is None:
        return FeatureTrips(solution.labels, solution.distances, near)
    count, served, width = len(spread.features), solution.served, len(solution.centers)
    owners, shares = spread.owners[served].astype(np.int64), spread.shares[served]
    pairs, pair = np.unique(owners * width + solution.labels[served], return_inverse=True)
    largest = pairs[least_by(pairs // width, -sums_by(pair, shares).round(SHARE_DIGITS))]
    labels, distances = np.full(count, NO_CENTER, np.int32), np.full(count, np.inf)
    labels[largest // width] = largest % width
    travelled = sums_by(owners, shares * solution.distances[served], count)
    np.divide(travelled, sums_by(owners, shares, count), out=distances, where=labels != NO_CENTER)
    if near is not None:
        near = sums_by(spread.owners, spread.shares * near).round(SHARE_DIGITS)
    return FeatureTrips(labels, distances, near)
