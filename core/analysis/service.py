"""What a solution means for the demand: loads and distances, for each center and in all.

Demand without a center counts in no distance.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, Mask, sums_by
from ..model.problem import Problem
from ..model.solution import Solution
from ..model.travel import Trips
from ..progress import Progress


@dataclass(frozen=True)
class Loads:
    """One value for each center. Distances are NaN for a center without demand."""

    points: Ints  # It is the main center of this many features.
    demand: Floats
    mean_distance: Floats
    max_distance: Floats
    sse: Floats


@dataclass(frozen=True)
class Service:
    """How far the demand is from its centers. Rows without weight do not count."""

    sse: float
    total: float
    mean: float
    longest: float
    unserved: float  # This weight has no center.


@dataclass(frozen=True)
class Money:
    """What a solution costs."""

    opening: float  # This is the cost of its new centers.
    travel: float  # This is the price of the trips of all who are served.

    @property
    def total(self) -> float:
        """The cost of opening and of travel together."""
        return self.opening + self.travel


def merge_trips_by_feature(problem: Problem, solution: Solution) -> Trips:
    """Return each feature's trip, which sums up those of its samples if it has any."""
    trips = Trips(solution.labels, solution.distances)
    return trips if problem.spread is None else problem.spread.by_feature(trips)


def measure_loads(problem: Problem, solution: Solution) -> Loads:
    """Measure what each center serves."""
    labels, distances, weights = _select_served(solution, problem.given.weights)
    count, main = len(solution.centers), merge_trips_by_feature(problem, solution).labels
    served, longest = sums_by(labels, weights, count), np.zeros(count)
    np.maximum.at(longest, labels, distances * (weights > 0))
    divisors = np.where(served > 0, served, np.nan)
    return Loads(
        points=np.bincount(main - NO_CENTER, minlength=count + 1)[1:],
        demand=solution.demand_by_center(problem.given.weights),
        mean_distance=sums_by(labels, weights * distances, count) / divisors,
        max_distance=np.where(served > 0, longest, np.nan),
        sse=sums_by(labels, weights * distances**2, count),
    )


def measure_service(solution: Solution, weights: Floats) -> Service:
    """Add up the trips. The mean and the longest are NaN if no weight is served."""
    unserved = float(weights[~solution.served].sum())
    _, distances, weights = _select_served(solution, weights)
    if not weights.any():
        return Service(0, 0, np.nan, np.nan, unserved)
    total, longest = float((weights * distances).sum()), float(distances[weights > 0].max())
    sse = float((weights * distances**2).sum())
    return Service(sse, total, total / float(weights.sum()), longest, unserved)


def find_trip_quantiles(solution: Solution, weights: Floats, shares: Floats) -> Floats:
    """Find for each of `shares` above 0 the trip within which so much of the served demand is."""
    _, distances, weights = _select_served(solution, weights)
    if not weights.any():
        return np.full(len(shares), np.nan)
    order = np.argsort(distances)
    running = np.cumsum(weights[order])
    return distances[order[np.searchsorted(running, shares * running[-1] * (1 - 1e-12))]]


def measure_covered_share(problem: Problem, solution: Solution, distance: float) -> float:
    """Measure the share of all demand that is within `distance` of its center."""
    weights = problem.given.weights
    return float((weights * is_within(problem, solution.distances, distance)).sum() / weights.sum())


def is_within(problem: Problem, distances: Floats, distance: float) -> Mask:
    """Mark which of the `distances` are at most `distance`, allowing for rounding."""
    return distances <= distance + problem.resolution


def mark_coverable_rows(problem: Problem, distance: float, progress: Progress) -> Mask:
    """Mark the rows that would be within `distance` of a center, were there one on every site."""
    sites = np.append(problem.sites.existing, problem.sites.candidates)
    if problem.sites.anywhere and not len(problem.sites.candidates):
        space, points = problem.given.space, problem.given.points
        trips = space.distance(points, space.confine(points, progress))
        if len(sites):
            trips = np.minimum(trips, problem.travel.nearest(problem.given, sites, progress)[1])
        return is_within(problem, trips, distance)
    trips = problem.travel.nearest(problem.given, sites, progress).distances
    return is_within(problem, trips, distance)


def price_solution(problem: Problem, solution: Solution) -> Money:
    """Price a solution by the sites' opening costs and the problem's price of travel."""
    _, distances, weights = _select_served(solution, problem.given.weights)
    opening = float(problem.sites.opening_cost(solution.new).sum())
    return Money(opening, problem.travel_price * float((weights * distances).sum()))


def _select_served(solution: Solution, weights: Floats) -> tuple[Ints, Floats, Floats]:
    served = solution.served
    rows = slice(None) if served.all() else served
    return solution.labels[rows], solution.distances[rows], weights[rows]
