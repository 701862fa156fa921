"""The solution that every solver returns, and how one is built from a choice of centers."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, Mask, sums_by
from ..objectives.base import MultiCenterObjective, Score
from ..progress import SILENT, Progress
from .problem import Problem
from .sites import Status
from .states import add_free_centers, measure_open_states
from .travel import Trips

NO_SITE = -1  # A center that may stand anywhere has this in place of a site.


@dataclass(frozen=True, eq=False)
class Solution:
    """The k open centers, and the trips of the n rows.

    The existing facilities that stay come first, in their own order. The new centers follow, the
    busiest first.

    Attributes:
        centers: (k, d) The centers' positions.
        sites: (k,) Each center's index in the problem's sites, or NO_SITE.
        labels: (n,) Each row's index in `centers`, or NO_CENTER.
        distances: (n,) Each row's trip, which is infinite without a center.
        value: The objective's value, with `Problem.fees` and any penalty for unserved demand.
        bound: No choice of sites that ranks higher has a better value than this.
        unavoidable: The part of `value` and `bound` that is due to demand that reaches no site.
        converged: False if the iteration limit stopped the run.
        nearest: (n,) Under a capacity, each row's distance to its nearest center.
        maximized: True if a higher value is the better one.
        forced: True if there was nothing to choose, so that a proof says nothing.
        multi_center_states: The rows' states, if more than the nearest center matters.
    """

    centers: Floats
    sites: Ints
    existing_count: int
    labels: Ints
    distances: Floats
    value: float
    bound: float | None = None
    unavoidable: float = 0.0
    converged: bool = True
    nearest: Floats | None = None
    maximized: bool = False
    forced: bool = False
    multi_center_states: Floats | None = None

    @property
    def states(self) -> Floats:
        """What the objective judges each row by."""
        return self.distances if self.multi_center_states is None else self.multi_center_states

    def demand_by_center(self, weights: Floats) -> Floats:
        """Sum the rows' weights by their center."""
        return sums_by(self.labels - NO_CENTER, weights, len(self.centers) + 1)[1:]

    @property
    def detours(self) -> Floats:
        """How much farther than to its nearest center a capacity sends each served row."""
        detours = np.zeros(len(self.labels))
        if self.nearest is not None:
            np.subtract(self.distances, self.nearest, out=detours, where=self.served)
        return detours

    @property
    def nearest_served(self) -> bool:
        """False if a capacity sends some row past its nearest center."""
        return self.nearest is None or not self.detours.any()

    @property
    def kept(self) -> Ints:
        """The sites of the existing facilities that stay open."""
        return self.sites[: self.existing_count]

    @property
    def new(self) -> Ints:
        """The sites of the new centers."""
        return self.sites[self.existing_count :]

    @property
    def new_centers(self) -> Floats:
        """The positions of the new centers."""
        return self.centers[self.existing_count :]

    def closed(self, problem: Problem) -> Ints:
        """Return the sites of the problem's existing facilities that close."""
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
        """The value is at most this fraction from the optimum. It is None without a proof."""
        if self.bound is None:
            return None
        if self.maximized:
            return max(1 - self.value / self.bound, 0.0) if self.bound else 0.0
        if self.value - self.bound <= 1e-12 * self.value:
            return 0.0
        # A penalty that every plan pays would make any gap look small.
        least = self.bound - self.unavoidable
        return (self.value - self.bound) / least if least > 0 else None


def build_solution(problem: Problem, chosen: Ints, progress: Progress) -> Solution:
    """Open the required and the `chosen` sites, and send every row to the nearest.

    The chosen sites are the new ones and the closable ones that stay, in any order.
    """
    demand, travel, points = problem.demand, problem.travel, problem.sites.points
    sites = np.append(problem.sites.required, chosen)
    sites = sites[np.lexsort((sites, problem.sites.status[sites] == Status.CANDIDATE))]
    trips = travel.nearest(demand, sites, progress)
    order = order_centers(problem, points[sites], sites, trips.labels, demand.weights)
    # A tie goes to the center with the lower number, so a new order needs new labels.
    if (np.diff(order) < 0).any():
        sites = sites[order]
        trips = travel.nearest(demand, sites, progress)
    trips = trips_by_row(problem, trips, travel.nearest(problem.weightless, sites, progress))
    return solution_from_trips(problem, points[sites], sites, trips, progress)


def solution_from_trips(
    problem: Problem, centers: Floats, sites: Ints, trips: Trips, progress: Progress = SILENT
) -> Solution:
    """Build the solution with these centers, in which the rows make these trips."""
    objective, states = problem.objective, None
    if isinstance(objective, MultiCenterObjective):
        rows, free = problem.rows_by_place, sites == NO_SITE
        states = measure_open_states(problem, objective, rows, sites[~free], progress)
        if free.any():
            states = add_free_centers(problem, rows, states, centers[free], progress)
        states = states[rows.rows.argsort()]
    existing = np.isin(sites, problem.sites.existing)
    judged = trips.distances if states is None else states
    value = objective.value(problem.given.weights, judged, problem.resolution, problem.penalty)
    value += float(problem.fees(sites[~existing]).sum())
    found = Solution(centers, sites, int(existing.sum()), *trips, value)
    return replace(found, maximized=objective.MAXIMIZED, multi_center_states=states)


def score_solution(problem: Problem, solution: Solution) -> Score:
    """Score a solution, to rank it among the problem's others. Lower is better."""
    weights = problem.given.weights
    return problem.objective.score(weights, solution.distances, solution.value, problem.penalty)


def trips_by_row(problem: Problem, trips: Trips, weightless: Trips) -> Trips:
    """Join the trips of the places and of the rows without weight into one for each row."""
    index = problem.place_of_row
    labels, distances = trips.labels.take(index).astype(np.int32), trips.distances.take(index)
    labels[index < 0], distances[index < 0] = weightless
    return Trips(labels, distances)


def order_by_demand(centers: Floats, labels: Ints, weights: Floats) -> Ints:
    """Order the centers by falling demand, then by position. Negative labels are ignored."""
    loads = sums_by(np.maximum(labels, NO_CENTER) - NO_CENTER, weights, len(centers) + 1)
    # The shares are rounded, so that the order in which weights were added decides nothing.
    return np.lexsort((*centers.T[::-1], -np.round(loads[1:] / loads.sum(), 12)))


def order_centers(
    problem: Problem, centers: Floats, sites: Ints, labels: Ints, weights: Floats
) -> Ints:
    """Order the centers as `Solution` asks: the existing by site, then the new by demand."""
    order = order_by_demand(centers, labels, weights)
    is_new = (sites[order] == NO_SITE) | np.isin(sites[order], problem.sites.candidates)
    existing = order[~is_new]
    return np.append(existing[np.argsort(sites[existing])], order[is_new])


def renumber(labels: Ints, order: Ints) -> Ints:
    """Return the labels once the centers are put in `order`."""
    return np.append(order.argsort(), NO_CENTER)[labels]
