"""The caller's rows one by one, for when a capacity may part those that share a place."""

from __future__ import annotations

from dataclasses import replace
from typing import Callable

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints
from ..geometry.places import Places, morton_codes
from ..progress import Progress
from .demand import Demand
from .problem import Problem
from .solution import Solution, order_centers, renumber, solution_from_trips
from .travel import Trips

# Of the usual weight for its load: enough for a row without weight to prefer a near center.
FAINT = 1e-6
SAME_LENGTH = 1e-12  # trips that differ by a smaller share differ by rounding


def unmerged(problem: Problem, hint: Floats, progress: Progress) -> Demand:
    """A place for each row with a weight or a load, in an order that the caller's has no part in.

    `hint` is a number for each row, which orders those that are otherwise alike.
    """
    given, loads = problem.given, problem.loads
    rows = np.flatnonzero((given.weights > 0) | (loads > 0))
    codes = np.zeros(len(given), np.int64)
    codes[rows] = morton_codes(given.points[rows])
    for key in (hint, loads, given.weights, codes):
        progress()
        rows = rows[np.argsort(key[rows], kind="stable")]
    weights = given.weights[rows]
    weights = np.where(weights, weights, loads[rows] * (FAINT * weights.sum() / loads[rows].sum()))
    fallback, objective = np.full(len(rows), np.inf), problem.demand.trip_sum
    return Demand(given.points[rows], weights, rows, given.space, codes[rows], fallback, objective)


def allocated(
    problem: Problem,
    sites: Ints,
    given: tuple[Ints, Ints],
    nearest: Callable[[Places, Ints], Trips],
    centers: Floats | None = None,
) -> Solution:
    """The solution with centers on these sites, in which some rows are `given` labels.

    The other rows go to the nearest center. `nearest` measures places to some of the centers.
    Their positions are needed only if some stand free.
    """
    centers = problem.sites.points[sites] if centers is None else centers
    (rows, labels), everyone = given, problem.given
    trips = nearest(everyone, np.arange(len(sites)))
    least, passing = trips.distances.copy(), labels != trips.labels[rows]
    rows, labels = rows[passing], labels[passing]
    trips.labels[rows], trips.distances[rows] = labels, np.inf
    for center in np.setdiff1d(labels, NO_CENTER):
        own = rows[labels == center]
        places = Places(everyone.points[own], everyone.weights[own], own, everyone.space)
        trips.distances[own] = nearest(places, np.array([center])).distances
    tied = trips.distances <= least * (1 + SAME_LENGTH) + problem.resolution
    least[tied] = trips.distances[tied]

    order = order_centers(problem, centers, sites, trips.labels, everyone.weights)
    trips = trips._replace(labels=renumber(trips.labels, order).astype(np.int32))
    return replace(solution_from_trips(problem, centers[order], sites[order], trips), nearest=least)
