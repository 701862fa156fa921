"""From a problem's rows to the solver's, and from the solver's labels back to a solution.

Other solvers merge the rows that share a place. A capacity may send them to different centers.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints
from ...geometry.places import Places, morton_codes
from ...model.demand import Demand
from ...model.problem import Problem
from ...model.solution import NO_SITE, Solution, order_centers, renumber, solution_from_trips
from ...model.travel import Trips
from ...progress import Progress
from ...travel.straight import measure_to_nearest
from . import tuning
from .movers import CenterSet


def unmerged_demand(problem: Problem, tie_breaker: Floats, progress: Progress) -> Demand:
    """List each row that has a weight or a load, in an order that is independent of the input's.

    The rows are sorted by position, weight and load, and then by their value in `tie_breaker`.
    """
    given, loads = problem.given, problem.loads
    rows = np.flatnonzero((given.weights > 0) | (loads > 0))
    codes = np.zeros(len(given), np.int64)
    codes[rows] = morton_codes(given.points[rows])
    for key in (tie_breaker, loads, given.weights, codes):
        progress()
        rows = rows[np.argsort(key[rows], kind="stable")]
    weights = given.weights[rows]
    weight_per_load = tuning.TOKEN_WEIGHT * weights.sum() / loads[rows].sum()
    weights = np.where(weights, weights, loads[rows] * weight_per_load)
    no_existing, trip_sum = np.full(len(rows), np.inf), problem.demand.trip_sum
    return Demand(
        given.points[rows], weights, rows, given.space, codes[rows], no_existing, trip_sum
    )


def build_allocated_solution(
    problem: Problem, opened: CenterSet, rows: Ints, labels: Ints, progress: Progress
) -> Solution:
    """Build the solution in which `rows` have these `labels`, and all others go to the nearest."""
    sites, has_free = opened.sites, NO_SITE in opened.sites
    centers = opened.positions if has_free else problem.sites.points[sites]

    def nearest(places: Places, among: Ints) -> Trips:
        if has_free:
            return measure_to_nearest(places, centers[among], progress)
        return problem.travel.nearest(places, sites[among], progress)

    everyone = problem.given
    trips = nearest(everyone, np.arange(len(sites)))
    least, is_diverted = trips.distances.copy(), labels != trips.labels[rows]
    rows, labels = rows[is_diverted], labels[is_diverted]
    trips.labels[rows], trips.distances[rows] = labels, np.inf
    for center in np.setdiff1d(labels, NO_CENTER):
        own = rows[labels == center]
        places = Places(everyone.points[own], everyone.weights[own], own, everyone.space)
        trips.distances[own] = nearest(places, np.array([center])).distances
    tied = trips.distances <= least * (1 + tuning.SAME_LENGTH) + problem.resolution
    least[tied] = trips.distances[tied]

    order = order_centers(problem, centers, sites, trips.labels, everyone.weights)
    trips = trips._replace(labels=renumber(trips.labels, order).astype(np.int32))
    return replace(solution_from_trips(problem, centers[order], sites[order], trips), nearest=least)
