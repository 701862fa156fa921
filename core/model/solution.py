"""The one solution that both engines return."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, Mask, sums_by
from .objectives import Standing
from .problem import Problem
from .travel import Trips

NO_SITE = -1  # the site of a center that stands free


@dataclass(frozen=True, eq=False)
class Solution:
    """The open centers, and the trip of each of the caller's rows.

    The existing facilities that stay come first, in their own order, and then new centers by
    falling demand.
    """

    centers: Floats  # (k, d)
    sites: Ints  # (k,) each center's row in the problem's sites, or NO_SITE
    existing_count: int
    labels: Ints  # (n,) a row of `centers`, or NO_CENTER for demand that reaches none
    distances: Floats  # (n,) infinite without a center
    value: float  # the objective, with `Problem.fees` and any penalty for unserved demand
    bound: float | None = None  # no choice of sites that ranks higher has a better value
    # The part of the value, and of the bound, that is the penalty of demand that reaches no site.
    unavoidable: float = 0.0
    converged: bool = True  # false if the iteration limit stopped the run
    nearest: Floats | None = None  # (n,) to the nearest center, where capacity overrules that
    maximized: bool = False  # whether a higher value is the better one
    forced: bool = False  # true if there was nothing to choose, so that a proof says nothing

    @property
    def detours(self) -> Floats:
        """How much farther than to its nearest center capacity sends each row that is served."""
        detours = np.zeros(len(self.labels))
        if self.nearest is not None:
            np.subtract(self.distances, self.nearest, out=detours, where=self.served)
        return detours

    @property
    def nearest_served(self) -> bool:
        """False if capacity sends some row past its nearest center."""
        return self.nearest is None or not self.detours.any()

    @property
    def kept(self) -> Ints:
        """The sites of the existing facilities that stay open."""
        return self.sites[: self.existing_count]

    @property
    def new(self) -> Ints:
        """The sites of the new centers."""
        return self.sites[self.existing_count :]

    def closed(self, problem: Problem) -> Ints:
        """The sites of the problem's existing facilities that close."""
        return np.setdiff1d(problem.sites.existing, self.kept)

    @property
    def served(self) -> Mask:
        """Which rows have a center."""
        return self.labels != NO_CENTER

    @property
    def reaching(self) -> Mask:
        """Which rows have a route to some center."""
        return np.isfinite(self.distances if self.nearest is None else self.nearest)

    @property
    def left_out(self) -> Mask:
        """Which rows have a route, but find no room."""
        return self.reaching & ~self.served

    @property
    def gap(self) -> float | None:
        """The value is at most this fraction from the optimum. None without a proof."""
        if self.maximized and self.bound is not None:
            return max(1 - self.value / self.bound, 0.0) if self.bound else 0.0
        if self.bound is None:
            return None
        if self.value - self.bound <= 1e-12 * self.value:
            return 0.0
        # A penalty that every plan pays would make any gap look small.
        least = self.bound - self.unavoidable
        return (self.value - self.bound) / least if least > 0 else None


def solution_of(problem: Problem, centers: Floats, sites: Ints, trips: Trips) -> Solution:
    """The solution with these centers, in which the caller's rows make these trips."""
    objective, weights = problem.demand.objective, problem.given.weights
    existing = np.isin(sites, problem.sites.existing)
    value = objective.value(weights, trips.distances, problem.resolution, problem.penalty)
    value += float(problem.fees(sites[~existing]).sum())
    return Solution(
        centers, sites, int(existing.sum()), *trips, value, maximized=objective.MAXIMIZED
    )


def standing(problem: Problem, solution: Solution) -> Standing:
    """How a solution compares with the problem's others. Lower is better."""
    objective, weights = problem.demand.objective, problem.given.weights
    measured = objective.standing(weights, solution.distances, problem.resolution, problem.penalty)
    return measured._replace(loss=objective.loss(solution.value, float(weights.sum())))


def by_row(problem: Problem, trips: Trips, weightless: Trips) -> Trips:
    """The trips of the caller's rows, from those of the places and of the rows without weight."""
    index = problem.place_of_row
    labels, distances = trips.labels.take(index).astype(np.int32), trips.distances.take(index)
    idle = problem.place_of_row < 0
    labels[idle], distances[idle] = weightless
    return Trips(labels, distances)


def by_falling_demand(centers: Floats, labels: Ints, weights: Floats) -> Ints:
    """The order of `centers`: busiest first, then by position. Negative labels are others'."""
    loads = sums_by(np.maximum(labels, NO_CENTER) - NO_CENTER, weights, len(centers) + 1)
    # Rounded, so that the order in which weights were added decides nothing.
    return np.lexsort((*centers.T[::-1], -np.round(loads[1:] / loads.sum(), 12)))


def numbering(
    problem: Problem, centers: Floats, sites: Ints, labels: Ints, weights: Floats
) -> Ints:
    """The order of open `centers`: the existing by their `sites`, the new by falling demand."""
    order = by_falling_demand(centers, labels, weights)
    is_new = (sites[order] == NO_SITE) | np.isin(sites[order], problem.sites.candidates)
    existing = order[~is_new]
    return np.append(existing[np.argsort(sites[existing])], order[is_new])


def renumbered(labels: Ints, first: int, order: Ints) -> Ints:
    """The labels once the centers from `first` on are put in `order`."""
    return np.concatenate([np.arange(first), first + order.argsort(), [NO_CENTER]])[labels]
