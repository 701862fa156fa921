"""How the places fare before one more center opens, and exactly what that center would gain.

A place is measured only to the sites that are near enough to change its cost. The trips arrive in
blocks and are summed at once, so no table of them is ever whole. Capacity is left aside.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, Mask, chunks
from ..model.demand import Demand
from ..model.problem import Problem
from ..model.solution import Solution
from ..model.states import find_horizon
from ..objectives.backup import BackupCoverage
from ..objectives.base import MultiCenterObjective, Objective, charge_unserved
from ..objectives.coverage import CoveredDemand
from ..objectives.longest_trip import LongestDistance
from ..progress import Progress
from ..solvers.spots import place_on_sites
from ..travel.additions import Additions
from ..travel.costs import Costs, measure_table
from ..travel.shortest_paths import GROUP_SIZE
from ..unserved import unserved_trip_length

TABLE_ENTRIES = 4_000_000  # For the longest trip, this many pairs are measured at a time.


@dataclass(frozen=True)
class Baseline:
    """How some places fare before one more center opens.

    Attributes:
        states: What the objective judges each place by.
        long_trip: The trip that a place without a center counts as. It is infinite if none needs
            it.
        is_first: Whether the new center's gain depends on the arbitrary `long_trip`, because no
            place has a center yet, or one that has none makes the longest trip. Sites are then
            compared by the cost that they leave.
    """

    problem: Problem
    places: Demand
    states: Floats
    long_trip: float
    is_first: bool = False

    @classmethod
    def of(cls, problem: Problem, places: Demand, states: Floats, progress: Progress) -> Baseline:
        """Keep those of the places that have anything to gain."""
        objective, long_trip, is_first = problem.objective, np.inf, False
        if not objective.MAXIMIZED and (unserved := np.isinf(states)).any():
            long_trip = unserved_trip_length(problem, progress)
            is_first = bool(unserved.all()) or isinstance(objective, LongestDistance)
        if is_first and len(sites := problem.sites.candidates):
            # Demand that can reach no site would make all of them look alike.
            trips = problem.travel.nearest(places, sites, progress).distances
            reaching = np.isfinite(np.minimum(states, trips))
            places, states = places.subset(reaching), states[reaching]
        whole = cls(problem, places.ignoring_existing(), states, long_trip, is_first)
        return whole.subset(whole.price(states) > 0)

    @classmethod
    def today(cls, problem: Problem, progress: Progress) -> Baseline:
        """Measure the baseline of the existing facilities."""
        places, existing = problem.demand, problem.sites.existing
        built = problem.with_only(existing)
        states = Costs.of(built, built.demand, progress).states(existing[:0], progress)
        if isinstance(problem.objective, LongestDistance) and (served := np.isfinite(states)).any():
            places, states = places.subset(served), states[served]
        return cls.of(problem, places, states, progress)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def is_sum(self) -> bool:
        """Whether the places' costs add up. For the longest trip, every single one may decide."""
        return not isinstance(self.problem.objective, LongestDistance)

    def subset(self, which: Ints | Mask) -> Baseline:
        return replace(self, places=self.places.subset(which), states=self.states[which])

    def with_weights(self, weights: Floats) -> Baseline:
        return replace(self, places=replace(self.places, weights=weights))

    def price(self, states: Floats) -> Floats:
        """Compute the cost of one unit of demand in these states."""
        objective = _allow_for_rounding(self.problem.objective, self.problem.resolution)
        costs = objective.cost(states)
        if np.isinf(self.long_trip):
            return costs
        return charge_unserved(costs, objective.cost_of_unserved(self.long_trip))

    @property
    def reach(self) -> Floats:
        """From how far away a center can still change each place's cost."""
        problem, objective = self.problem, self.problem.objective
        if isinstance(objective, BackupCoverage):
            return find_horizon(problem, np.full(len(self), objective.distance))
        if isinstance(objective, MultiCenterObjective):
            return find_horizon(problem, self.states[:, 0])
        return find_horizon(problem, np.minimum(self.states, objective.radius))

    def measure(self, additions: Additions, progress: Progress) -> Floats:
        """Measure what each of the additions alone adds to the objective's value."""
        gains, objective = np.zeros(len(additions)), self.problem.objective
        if not (len(self) and len(additions)):
            return gains
        if not self.is_sum:
            return self._measure_longest(additions, progress)
        before, weights = self.price(self.states), self.places.weights
        blocks = additions.travel.blocks(self.places, additions.sites, self.reach, progress)
        for rows, columns, trips in blocks:
            sizes = additions.sizes[columns, None]
            for some in chunks(len(rows), len(columns)):
                own = rows[some]
                after = objective.add_centers(self.states[own, None], trips[some, :, None], sizes)
                saved = before[own, None] - self.price(after)
                gains[columns] += np.einsum("n,nc->c", weights[own], saved)
        return gains

    def measure_change(self, after: Floats) -> float:
        """Measure the gain of bringing the places into the states `after`."""
        old, new = self.price(self.states), self.price(after)
        if not self.is_sum:
            return float(old.max(initial=0) - new.max(initial=0))
        return float((self.places.weights * (old - new)).sum())

    def compare(self, gains: Floats, reference: float) -> Floats:
        """Give the gains as shares of the `reference` gain, which is positive.

        If `is_first`, a share is the cost left after the reference, divided by that after the gain.
        """
        if not self.is_first:
            return gains / reference
        total = self.measure_change(np.zeros(len(self)))
        rounding = 1e-12 * total
        return (max(total - reference, 0) + rounding) / (np.maximum(total - gains, 0) + rounding)

    def _measure_longest(self, additions: Additions, progress: Progress) -> Floats:
        """Take the places from the worst off, until none can lengthen a site's longest trip."""
        before = self.price(self.states)
        order, longest = np.argsort(-before, kind="stable"), np.zeros(len(additions))
        first, count = 0, GROUP_SIZE
        while first < len(order) and len(unsure := np.flatnonzero(longest < before[order[first]])):
            some = self.subset(np.sort(order[first : first + count]))
            step = max(TABLE_ENTRIES // len(some), GROUP_SIZE)
            for batch in np.split(unsure, range(step, len(unsure), step)):
                sites, travel = additions.sites[batch], additions.travel
                table = measure_table(travel, some.places, sites, some.reach, progress)
                after = self.price(np.minimum(table, some.states[:, None]))
                longest[batch] = np.maximum(longest[batch], after.max(axis=0))
            first, count = first + count, 4 * count
        return before.max() - longest


def _allow_for_rounding(objective: Objective, resolution: float) -> Objective:
    """Make an objective's `cost` allow for rounding at a limit, as its `value` does."""
    if isinstance(objective, BackupCoverage):
        objective = replace(objective, backup_distance=objective.backup_distance + resolution)
    if isinstance(objective, (BackupCoverage, CoveredDemand)):
        return replace(objective, distance=objective.distance + resolution)
    return objective


def list_baselines(problem: Problem, solution: Solution, progress: Progress) -> Iterator[Baseline]:
    """Yield for each new center the baseline of the solution's other centers."""
    built, new = place_on_sites(problem, solution)
    places = problem.demand
    if isinstance(problem.objective, MultiCenterObjective):
        built = built.with_only(solution.kept)
        kept = Costs.of(built, built.demand, progress)
        for index in range(len(new)):
            states = kept.states(np.delete(new, index), progress)
            yield Baseline.of(problem, places, states, progress)
        return
    if isinstance(problem.objective, LongestDistance):
        places = places.subset(solution.served[places.rows])
    labels, trips = solution.labels[places.rows], solution.distances[places.rows]
    centers = np.append(solution.kept, new)
    for center in range(solution.existing_count, len(centers)):
        states, own = trips.copy(), labels == center
        states[own] = np.inf
        if own.any() and len(others := np.delete(centers, center)):
            states[own] = built.travel.nearest(places.subset(own), others, progress).distances
        baseline = Baseline.of(problem, places, states, progress)
        yield baseline
        if np.isfinite(baseline.long_trip):  # Measuring it once is enough.
            problem = replace(problem, unserved_cost=baseline.long_trip)
