"""Giving whole rows to centers that stand still, when trips have a limit.

For the most demand covered, a trip beyond the limit pays a surcharge that outweighs all travel,
and a row without a center pays that and one long trip. `allocation` then does the rest.

For the shortest longest trip:

1. Find the least limit within which divisible rows can be served (`flows`).
2. Forbid longer trips, and allocate. If whole rows do not fit, bisect for a limit at which they do.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ....arrays import NO_CENTER, Floats, Ints, Mask
from ....model.problem import Problem
from ....model.travel import Block
from ....objectives.base import SHARE_DIGITS
from ....progress import Progress
from .. import tuning
from ..allocation.beliefs import packs_by_beliefs
from ..movers import CenterSet
from .few_rows import FewRows
from .on_sites import SitePlacer
from .pricing import KnownPrices, StandingCenters


class LimitPlan(NamedTuple):
    """Centers, and whole rows that fit into them."""

    centers: CenterSet
    labels: Ints
    trips: Floats  # They are infinite for a row without a center.
    has_route: Mask


class SoughtLimit(NamedTuple):
    """The range in which the longest trip is sought, and the share by which it may be too long."""

    least: float
    most: float
    tolerance: float = 0.0
    is_careful: bool = False  # If so, a limit is given up only once a tabu search has failed too.


@dataclass(frozen=True)
class LimitAllocator:
    """Allocates the rows of one problem to any centers."""

    placer: SitePlacer
    long_trip: float  # This is about twice the longest trip across the area.
    rng: np.random.Generator
    steps: int = tuning.TABU_STEPS  # Each allocation gets the care of so many steps of tabu search.
    known_prices: KnownPrices = field(default_factory=dict)

    @property
    def problem(self) -> Problem:
        """The problem whose rows these are."""
        return self.placer.rows.problem

    @property
    def weights(self) -> Floats:
        """The rows' own weights."""
        return self.placer.weights

    def unserved_share(self, plan: LimitPlan) -> float:
        """The share of the weight that has no center."""
        share = self.weights[plan.labels == NO_CENTER].sum() / self.weights.sum()
        return round(float(share), SHARE_DIGITS)

    def longest_trip(self, plan: LimitPlan) -> float:
        """The longest trip of a row that has weight."""
        return float(plan.trips[np.isfinite(plan.trips) & (self.weights > 0)].max(initial=0))

    def is_complete(self, plan: LimitPlan) -> bool:
        """Whether every row that must fit does."""
        left_out = plan.has_route & (plan.labels == NO_CENTER)
        return not (self.placer.amounts.must_fit and left_out.any())

    def measure(self, centers: CenterSet, labels: Ints, progress: Progress) -> LimitPlan:
        """Measure the trips of the rows that have these labels."""
        return _measure(centers, labels, self._stand(centers, progress).list_trips())

    def solve_exactly(
        self,
        choices: CenterSet,
        options: list[Ints],
        combinations: list[list[int]],
        limit: float | None,
        progress: Progress,
    ) -> LimitPlan:
        """Find the optimum for a few rows. Without a `limit`, the aim is the longest trip."""
        trips = self.placer.tabulate(self.placer.rows, choices, np.inf, progress).T
        capacities = self.problem.sites.capacity(choices.sites)
        few = FewRows(trips, self.placer.amounts, capacities, options, combinations)
        if limit is None:
            columns, labels = few.shorten_longest(self.weights > 0, progress)
        else:
            columns, labels = few.cover_most(limit, progress)
        return self.measure(choices.subset(columns), labels, progress)

    def cover_most(
        self,
        centers: CenterSet,
        limit: float,
        start: Ints | None,
        progress: Progress,
        with_rest: bool = True,
    ) -> LimitPlan:
        """Cover the most within `limit`. If `with_rest`, the others get the room that remains."""
        if len(self.weights) <= tuning.EXACT_ROWS:
            return self._allocate_exactly(centers, limit, progress)
        standing = self._stand(centers, progress)
        labels = standing.cover_most(limit, tuning.DUMMY_PENALTY * self.long_trip, start)
        labels = standing.serve_rest(labels) if with_rest else labels
        return _measure(centers, labels, standing.list_trips())

    def shorten_longest(
        self,
        centers: CenterSet,
        best: LimitPlan,
        sought: SoughtLimit,
        progress: Progress,
    ) -> LimitPlan | None:
        """Serve as much as the plan `best` does, within the least limit. None if that fails."""
        if len(self.weights) <= tuning.EXACT_ROWS:
            return self._allocate_exactly(centers, None, progress)
        count, (least, high, tolerance, is_careful) = len(centers.sites), sought
        size = max(tuning.COVER_ENTRIES // count, tuning.COVER_CELLS * count)
        search, every = self.placer.build_search(size, centers, high, progress), np.arange(count)
        goal = self.find_divisible_goal(best, search.flows_within(high).cover(every).value)
        low = search.find_least_limit(every, goal, progress, least, tolerance)
        if low * (1 + tolerance) > high:
            return None
        between = search.trips[(search.trips >= low) & (search.trips < high)]
        limits, standing = np.unique(np.append(between, high)), self._stand(centers, progress)
        if packs_by_beliefs(len(self.weights), count) and not is_careful:
            # Ejection chains show sooner than belief propagation does whether all rows can fit.
            standing = replace(standing, steps=0)
        found, middle = None, max(int(np.searchsorted(limits, low * (1 + tolerance))) - 1, 0)
        step = max(tolerance, tuning.LIMIT_TOLERANCE)
        for turn in range(count_rounds(len(self.weights), count) + tuning.LEAST_BISECTIONS):
            if not len(limits):
                break
            labels = standing.allocate_within(limits[middle], None)
            plan = _measure(centers, labels, standing.list_trips())
            if self.serves_as_much(plan, best):
                found = plan
                limits = limits[limits < self.longest_trip(plan) * (1 - step)]
            else:
                limits = limits[limits > limits[middle] * (1 + step)]
            likely = int(np.searchsorted(limits, low * (1 + tuning.LIMIT_MARGIN * 4**turn)))
            middle = min(len(limits) // 2, likely)
        return found

    def find_goal(self, plan: LimitPlan) -> float:
        """The weight that another plan must serve, to count as serving as much as this one."""
        left_out = plan.has_route & (plan.labels == NO_CENTER)
        slack = tuning.PACKING_NOISE if left_out.any() else tuning.ROUNDING
        return float(self.weights[plan.labels != NO_CENTER].sum() * (1 - slack))

    def find_divisible_goal(self, plan: LimitPlan, most: float) -> float:
        """The goal for flows that serve this weight at `most`, within the plan's longest trip.

        In a shortfall, flows only estimate the weight served, and may fall short of a real plan's.
        """
        if (plan.has_route & (plan.labels == NO_CENTER)).any():
            return min(self.find_goal(plan), most * (1 - tuning.PACKING_NOISE / 2))
        return self.find_goal(plan)

    def serves_as_much(self, plan: LimitPlan, other: LimitPlan) -> bool:
        """Whether `plan` is allowed, and serves as much as the `other` but for luck in packing."""
        served = self.weights[plan.labels != NO_CENTER].sum()
        return self.is_complete(plan) and served >= self.find_goal(other)

    def allocate_within(
        self, centers: CenterSet, limit: float, start: Ints | None, progress: Progress
    ) -> LimitPlan:
        """Serve as much as fits, with the least travel, and no row with weight beyond `limit`."""
        standing = self._stand(centers, progress)
        return _measure(centers, standing.allocate_within(limit, start), standing.list_trips())

    def _stand(self, centers: CenterSet, progress: Progress) -> StandingCenters:
        room = self.problem.sites.capacity(centers.sites)
        known = self.known_prices
        return StandingCenters(self.placer, centers, room, known, self.rng, progress, self.steps)

    def _allocate_exactly(
        self, centers: CenterSet, limit: float | None, progress: Progress
    ) -> LimitPlan:
        columns = np.arange(len(centers.sites))
        return self.solve_exactly(
            centers, list(columns[:, None]), [columns.tolist()], limit, progress
        )


def count_rounds(row_count: int, center_count: int) -> int:
    """How often the rows may be allocated anew in one step of the search."""
    affordable = tuning.LIMIT_WORK // (row_count * center_count)
    return min(max(affordable, 1), tuning.LIMIT_ROUNDS)


def _measure(centers: CenterSet, labels: Ints, blocks: Iterable[Block]) -> LimitPlan:
    trips, has_route = np.full(len(labels), np.inf), np.zeros(len(labels), bool)
    for rows, columns, values in blocks:
        own = values.min(axis=1, where=labels[rows, None] == columns, initial=np.inf)
        trips[rows] = np.minimum(trips[rows], own)
        has_route[rows] |= np.isfinite(values).any(axis=1)
    return LimitPlan(centers, labels, trips, has_route)
