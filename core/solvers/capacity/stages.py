"""The stages of building a plan under capacity, each of which opens one more of its sites.

The classes estimate what a site gains as if rows could be divided, which is quick. Among many
centers they also allocate a stage, from the dual prices that earlier ones left, and return the trip
of each of the problem's rows.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...model.problem import Problem
from ...model.solution import Solution
from ...progress import Progress
from ...travel.costs import Costs
from ...unserved import measure_long_trip
from . import tuning
from .allocation.solver import AllocationTask, WarmStart, allocate
from .allocation.transportation import Amounts
from .limits.cover_search import CoverSearch
from .limits.flows import CoverFlows
from .limits.on_sites import SitePlacer
from .limits.whole_rows import LimitAllocator, LimitPlan, SoughtLimit
from .multi_source import MultiSourceSearch, PricedCenters
from .on_sites import SiteMover
from .placement import coreset_sizes
from .rows import build_allocated_solution, unmerged_demand


@dataclass(frozen=True)
class TravelStages:
    """What sites save in travel. Each stage starts from the dual prices of the one before."""

    search: MultiSourceSearch
    rows: Ints | None  # These are the search's rows in the problem, or None if it merged some.

    @classmethod
    def of(cls, problem: Problem, sites: Ints, trips: Floats, progress: Progress) -> TravelStages:
        """Prepare for any of these sites. The rows' `trips` only order rows that are alike."""
        demand = unmerged_demand(problem, trips, progress)
        amounts = Amounts.of(problem, demand)
        by_mass = Costs.uncapped(problem, replace(demand, weights=amounts.masses))
        cells, starts = by_mass.coreset(coreset_sizes(len(sites))[0], progress)
        mover = SiteMover.of(cells, amounts.merge(starts), sites, progress)
        every = PricedCenters(mover.centers_at(sites), np.zeros(len(sites) + 1))
        width = tuning.FINE_WIDTH if len(sites) <= tuning.TABU_CENTERS else tuning.INTERCHANGE_WIDTH
        search = MultiSourceSearch.of(problem, mover, every, width)
        return cls(search, demand.rows if len(cells) == len(demand) else None)

    def estimate_gains(self, opened: Ints, more: Ints, share: float, progress: Progress) -> Floats:
        """What each of `more` sites saves if it alone joins those that are `opened`.

        A gain below this `share` of the best is only known to be below it.
        """
        search, problem, centers_at = self.search, self.search.problem, SiteMover.centers_at
        penalty = problem.demand.trip_sum.cost_of_unserved(problem.penalty)
        before = penalty * float(search.mover.amounts.weights.sum())
        prices: Floats = np.zeros(1)
        bounds: Floats = np.zeros(len(more))
        own_prices: Floats = np.zeros(len(more))
        if len(opened):
            current, dual = search.evaluate(centers_at(opened), self.guess_prices(opened), progress)
            proposer, before, prices = search.build_proposer(current), dual.bound, dual.prices
            bounds, own_prices, _ = proposer.estimate_openings(centers_at(more), proposer.first)
        gains, fees = np.full(len(more), -np.inf), problem.fees(more)
        for each in np.argsort(-bounds, kind="stable"):
            if len(opened) and bounds[each] + fees[each] < share * gains.max():
                continue
            centers = centers_at(np.append(opened, more[each]))
            guess = np.insert(prices, len(opened), own_prices[each])
            cutoff = before - share * gains.max() + problem.fees(opened).sum() + fees[each]
            gains[each] = before - search.evaluate(centers, guess, progress, cutoff)[1].bound
        return gains

    def allocate(self, opened: Ints, progress: Progress) -> Floats | None:
        """Allocate to these sites from their known prices. None if that is not enough."""
        if self.rows is None:
            return None
        problem, mover = self.search.problem, self.search.mover
        centers, capacities = mover.centers_at(opened), problem.sites.capacity(opened)
        blocks = partial(mover.cost_blocks, centers)
        task = AllocationTask(blocks, mover.amounts, capacities, good_gap=np.inf)
        start, rng = WarmStart(self.guess_prices(opened)), np.random.default_rng(0)
        found = allocate(task, start, tuning.TABU_STEPS, rng, progress)
        if not (found.complete or found.lacks_capacity):
            return None
        stage = problem.requiring(np.setdiff1d(opened, problem.sites.existing)).with_new_count(0)
        return build_allocated_solution(stage, centers, self.rows, found.labels, progress).distances

    def guess_prices(self, opened: Ints) -> Floats:
        """The prices that `estimate_gains` found for these sites, or else zeros."""
        known = self.search.evaluated.get(SiteMover.centers_at(opened).key)
        return known.prices if known else np.zeros(len(opened) + 1)


@dataclass
class LongestStages:
    """The stages for the longest trip. Each shortens that of the stage before."""

    sites: Ints  # They are in ascending order.
    search: CoverSearch
    allocator: LimitAllocator
    least: float  # No stage that serves everybody needs a shorter trip than the final plan has.
    last: LimitPlan | None  # This is the stage before, whose allocation still fits.

    @classmethod
    def of(
        cls,
        problem: Problem,
        sites: Ints,
        today: Solution | None,
        final: Solution,
        progress: Progress,
    ) -> LongestStages:
        """Prepare to go on from `today` to the `final` plan, which has all these sites."""
        sites = np.sort(sites)
        allocator, search = _prepare_stages(problem, sites, final, np.inf, progress)
        placer, last = allocator.placer, None
        if today:
            labels = today.labels[placer.rows.demand.rows]
            last = allocator.measure(placer.centers_at(today.sites), labels, progress)
        return cls(sites, search, allocator, final.value, last)

    def estimate_gains(self, opened: Ints, more: Ints, share: float, progress: Progress) -> Floats:
        """What each of `more` sites serves in addition, within a shorter trip than the last."""
        longest = max(self.allocator.longest_trip(self.last) if self.last else 0, self.least)
        flows = self.search.flows_within(longest - tuning.STAGE_CUT * (longest - self.least))
        gains = flows.estimate_gains(flows.cover(np.searchsorted(self.sites, opened)))
        return gains[np.searchsorted(self.sites, more)]

    def allocate(self, opened: Ints, progress: Progress) -> Floats:
        """Shorten the longest trip of the stage before. Start anew if that left anybody out."""
        allocator, last = self.allocator, self.last
        centers = allocator.placer.centers_at(opened)
        if last is None or allocator.unserved_share(last):
            last = allocator.allocate_within(centers, np.inf, None, progress)
        least = 0 if allocator.unserved_share(last) else self.least
        sought = SoughtLimit(least, allocator.longest_trip(last), tuning.ROUGH_TOLERANCE)
        self.last = allocator.shorten_longest(centers, last, sought, progress) or last
        return _list_trips(allocator, self.last.trips)


@dataclass(frozen=True)
class CoverStages:
    """What sites cover within the service distance."""

    sites: Ints  # They are in ascending order.
    flows: CoverFlows
    allocator: LimitAllocator
    limit: float
    serves_all: bool  # If everybody has a center today, then so they have at every stage.

    @classmethod
    def of(
        cls,
        problem: Problem,
        sites: Ints,
        today: Solution | None,
        final: Solution,
        progress: Progress,
    ) -> CoverStages:
        """Prepare to go on from `today` to the `final` plan, which has all these sites."""
        sites, limit = np.sort(sites), problem.objective.radius + problem.resolution
        allocator, search = _prepare_stages(problem, sites, final, limit, progress)
        serves_all = today is not None and bool(today.served.all())
        return cls(sites, search.flows_within(limit), allocator, limit, serves_all)

    def estimate_gains(self, opened: Ints, more: Ints, share: float, progress: Progress) -> Floats:
        """What each of `more` sites covers in addition, if it alone joins those `opened`.

        Flows are quick, so even a gain below that `share` of the best is exact.
        """
        values = []
        for chosen in (opened, *(np.append(opened, site) for site in more)):
            progress()
            values.append(self.flows.cover(np.searchsorted(self.sites, chosen)).value)
        return np.array(values[1:]) - values[0]

    def allocate(self, opened: Ints, progress: Progress) -> Floats:
        """Cover the most from these sites, starting from the prices of the stage before."""
        allocator, centers = self.allocator, self.allocator.placer.centers_at(opened)
        plan = allocator.cover_most(centers, self.limit, None, progress, not self.serves_all)
        # Where the others go has no bearing on the gain, so any trip beyond the limit will do.
        beyond = self.limit + allocator.long_trip if self.serves_all else np.inf
        return _list_trips(allocator, np.minimum(plan.trips, beyond))


def _prepare_stages(
    problem: Problem, sites: Ints, final: Solution, within: float, progress: Progress
) -> tuple[LimitAllocator, CoverSearch]:
    """Set up the allocator, and measure the trips to the `sites` that are no longer than `within`.

    The trips of the `final` plan only order rows that are alike.
    """
    rows = Costs.uncapped(problem, unmerged_demand(problem, final.distances, progress))
    placer = SitePlacer(rows, Amounts.of(problem, rows.demand))
    size = tuning.COVER_ENTRIES // len(sites)
    long_trip, rng = measure_long_trip(problem, progress), np.random.default_rng(0)
    search = placer.build_search(size, placer.centers_at(sites), within, progress)
    return LimitAllocator(placer, long_trip, rng), search


def _list_trips(allocator: LimitAllocator, trips: Floats) -> Floats:
    """Put the allocator's trips in the problem's order. A row that it lacks has no weight."""
    every = np.full(len(allocator.problem.given), np.inf)
    every[allocator.placer.rows.demand.rows] = trips
    return every
