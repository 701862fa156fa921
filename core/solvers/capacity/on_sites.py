"""Choosing sites for centers that can serve only so much."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from ...arrays import NO_CENTER, Floats, Ints, sums_by
from ...errors import NoPacking
from ...model.candidates import usable_candidates
from ...model.loads import allocated, unmerged
from ...model.options import Options
from ...model.problem import Problem
from ...model.sites import Status
from ...model.solution import Solution
from ...model.travel import Block
from ...progress import Progress
from ...travel.costs import Costs
from ..site_samples import sample_around, shortlist_sites
from ..swap_search.prices import NearestPrices
from ..swap_search.search import descend
from . import tuning
from .dual_prices import Parts
from .enumeration import best_sites, can_enumerate
from .exact import allocate_exactly
from .movers import Centers
from .placement import Levels, level_sizes, place
from .relocation import Layout, Level, movable
from .transportation import Amounts, penalty_for


@dataclass(frozen=True)
class SiteCenters:
    """How centers move between some sites, for one set of places. See `movers.Mover`."""

    places: Costs
    amounts: Amounts
    sites: Ints  # (c,) ascending
    costs: Floats  # (n, c); empty where there are too many places, and then nothing moves

    @classmethod
    def of(cls, places: Costs, amounts: Amounts, sites: Ints, progress: Progress) -> SiteCenters:
        """With a table for these sites."""
        sites = np.unique(sites)
        return cls(places, amounts, sites, places.table(sites, progress))

    def table(self, centers: Centers) -> Floats:
        return self.costs.take(np.searchsorted(self.sites, centers.sites), axis=1).T

    def blocks(self, centers: Centers, progress: Progress) -> Iterator[Block]:
        if not self.costs.size:
            yield from self.places.blocks(centers.sites, self.places.existing_distance, progress)
        else:
            rows, columns = np.arange(len(self.places)), np.arange(len(centers.sites))
            yield Block(rows, columns, self.table(centers).T)

    def part(self, rows: Ints, shares: Floats, taken: Ints) -> SiteCenters:
        free, amounts = ~np.isin(self.sites, taken), self.amounts.part(rows, shares)
        costs = self.costs[np.ix_(rows, free)]
        return SiteCenters(self.places.subset(rows), amounts, self.sites[free], costs)

    def closed(self, taken: Ints) -> Centers:
        return _on(np.setdiff1d(self.sites[self._kinds == Status.CLOSABLE], taken))

    def on(self, sites: Ints) -> Centers:
        return _on(sites)

    def near(self, places: Ints, taken: Ints, rng: np.random.Generator) -> Centers:
        is_free = self._kinds == Status.CANDIDATE
        is_free[np.searchsorted(self.sites, taken)] = False
        free = np.flatnonzero(is_free)
        if len(free) > len(places):
            # Any site may be the best, if it holds more or costs less than the nearest.
            costs = self.costs[np.ix_(places, free)].T
            nearest = costs.argmin(axis=0)
            others = (costs * rng.exponential(size=costs.shape) ** tuning.STRAY).argmin(axis=0)
            free = free[np.union1d(nearest, others)]
        return _on(self.sites[free])

    def recentered(
        self, centers: Centers, parts: Parts, progress: Progress, *, exactly: bool
    ) -> Centers:
        problem = self.places.problem
        slots = movable(problem, centers.sites)
        if not self.costs.size or not len(slots):
            return centers
        count, own = len(centers.sites), np.searchsorted(self.sites, centers.sites[slots])
        rows, labels, shares = parts.subset(parts.shares > tuning.LEAST_SHARE)
        weights = self.amounts.weights[rows] * shares
        served = sparse.csr_matrix((weights, (labels, rows)), (count, len(self.amounts)))
        totals = (served @ self.costs)[slots] + problem.fees(self.sites)
        capacities = problem.sites.capacities[self.sites]
        loads = sums_by(labels, self.amounts.loads[rows] * shares, count)[slots]
        too_small = capacities < np.minimum(loads, capacities[own])[:, None]
        totals[too_small | (self._kinds != self._kinds[own, None])] = np.inf
        totals[np.arange(len(own)), own] *= 1 - tuning.TIED  # only a gain moves a center
        return centers.replaced(slots, _on(self.sites[linear_sum_assignment(totals)[1]]))

    def searched(
        self, centers: Centers, weights: Floats, rng: np.random.Generator, progress: Progress
    ) -> Centers:
        own, columns = np.searchsorted(self.sites, centers.sites), self._kinds == Status.CANDIDATE
        slots, sites = np.flatnonzero(columns[own]), self.sites[columns]
        fallback = self.costs[:, own[~columns[own]]].min(axis=1, initial=penalty_for(self.costs))
        costs = np.minimum(self.costs[:, columns], fallback[:, None])
        costs *= weights[:, None]
        if len(slots) == 1:
            return centers.replaced(slots, _on(sites[[costs.sum(axis=0).argmin()]]))
        table = NearestPrices(costs, np.searchsorted(sites, centers.sites[slots]))
        return centers.replaced(slots, _on(sites[descend(table, progress).sites]))

    @cached_property
    def _kinds(self) -> Ints:
        return self.places.problem.sites.status[self.sites]


@dataclass(frozen=True)
class DivisibleCosts:
    """Quick estimates of what sites save under capacity, as if rows could be divided."""

    level: Level

    @classmethod
    def of(cls, problem: Problem, sites: Ints, hint: Floats, progress: Progress) -> DivisibleCosts:
        """For any of these sites. `hint` is that of `unmerged`."""
        rows = unmerged(problem, hint, progress)
        amounts = Amounts.of(problem, rows)
        blended = Costs.uncapped(problem, replace(rows, weights=amounts.sizes))
        cells, cuts = blended.coreset(level_sizes(len(sites))[0], progress)
        mover = SiteCenters.of(cells, amounts.merged(cuts), sites, progress)
        every = Layout(_on(sites), np.zeros(len(sites) + 1))
        return cls(Level.of(problem, mover, every, tuning.FINE_TEMPERATURE))

    def gains(self, opened: Ints, more: Ints, progress: Progress) -> Floats:
        """What each of `more` sites saves if it alone joins those that are `opened`."""
        level, problem = self.level, self.level.problem
        penalty = problem.demand.trip_sum.cost_of_unserved(problem.penalty)
        prices: Floats = np.zeros(len(opened) + 1)
        before = penalty * float(level.mover.amounts.weights.sum())
        if len(opened):
            flow = level.priced(_on(opened), prices, progress)[1]
            prices, before = flow.prices, flow.bound
        layouts = (_on(np.append(opened, site)) for site in more)
        flows = (level.priced(each, np.append(prices, 0), progress)[1] for each in layouts)
        return before - np.array([flow.bound for flow in flows])


def place_within_capacity(
    problem: Problem, uncapped: Solution, options: Options, progress: Progress
) -> Solution:
    """The answer when `uncapped`, the best without capacity, overloads a center.

    The search starts from its sites.
    """
    here, rng = progress.at(0), np.random.default_rng(options.seed)
    rows = Costs.uncapped(problem, unmerged(problem, uncapped.distances, here))
    amounts = Amounts.of(problem, rows.demand)
    usable = usable_candidates(problem, capped=True) if problem.new_count else uncapped.new
    if can_enumerate(problem, len(rows), usable):
        return _enumerated(rows, amounts, np.append(problem.sites.existing, usable), progress)
    blended = Costs.uncapped(problem, replace(rows.demand, weights=amounts.sizes))
    # Centers that would have been of no use without a capacity start on any free sites.
    spare = np.setdiff1d(usable, uncapped.new)[: problem.new_count - len(uncapped.new)]
    start = np.append(uncapped.sites, spare)
    (coarse, cuts), (fine, fine_cuts) = (
        _cells(blended, size, uncapped.labels, here) for size in level_sizes(len(start))
    )
    sites = np.concatenate([problem.sites.existing, start, _shortlist(coarse, usable)])
    search = SiteCenters.of(coarse, amounts.merged(cuts), sites, here)

    def finer(centers: Centers, progress: Progress) -> SiteCenters:
        new = np.setdiff1d(centers.sites, problem.sites.existing)
        nearby = sample_around(problem, new, usable, rng) if len(new) else new
        nearby = rng.permutation(nearby)[: tuning.FINE_TABLE // len(fine)]
        sites = np.concatenate([problem.sites.existing, new, nearby])
        return SiteCenters.of(fine, amounts.merged(fine_cuts), sites, progress)

    def whole(centers: Centers, progress: Progress) -> SiteCenters:
        if len(rows) == len(coarse) and np.isin(centers.sites, search.sites).all():
            return search
        if len(rows) == len(fine):
            return finer(centers, progress)
        return SiteCenters(rows, amounts, np.sort(centers.sites), np.empty((0, 0)))

    levels = Levels(search, finer, whole, usable)
    plan = place(problem, levels, _on(start), options, progress)
    return _solution(rows, plan.centers.sites, plan.allocation.labels, progress.at(1))


def _enumerated(rows: Costs, amounts: Amounts, sites: Ints, progress: Progress) -> Solution:
    """The optimum among these sites, which is its own bound."""
    problem, costs = rows.problem, rows.table(sites, progress.at(0))
    columns = best_sites(problem, sites, costs, amounts, progress)
    chosen, costs = sites[columns], costs[:, columns]
    labels = allocate_exactly(costs, amounts, problem.sites.capacity(chosen), progress.at(1))
    if amounts.must_fit and np.isfinite(costs[labels == NO_CENTER]).any():
        raise NoPacking(proven=True)
    found = _solution(rows, chosen, labels, progress.at(1))
    return replace(found, bound=found.value)


def _solution(rows: Costs, chosen: Ints, labels: Ints, progress: Progress) -> Solution:
    travel = rows.problem.travel
    return allocated(
        rows.problem,
        chosen,
        (rows.demand.rows, labels),
        lambda some, among: travel.nearest(some, chosen[among], progress),
    )


def _cells(rows: Costs, size: int, labels: Ints, progress: Progress) -> tuple[Costs, Ints]:
    """A coreset in which some cell travels from each center's area, so that no islet is missed."""
    cells, starts = rows.coreset(size, progress)
    centers, firsts = np.unique(labels[rows.demand.rows], return_index=True)
    missed = firsts[~np.isin(centers, labels[cells.demand.rows]) & (centers != NO_CENTER)]
    origins = cells.demand.rows.copy()
    origins[np.searchsorted(starts, missed, "right") - 1] = rows.demand.rows[missed]
    return replace(cells, demand=replace(cells.demand, rows=origins)), starts


def _shortlist(places: Costs, usable: Ints) -> Ints:
    """The sites that the search considers: those near the demand, the largest and the cheapest."""
    problem, most = places.problem, tuning.SEARCH_SITES
    rankings = (-problem.sites.capacities[usable], problem.fees(usable))
    best = [
        usable[np.argsort(ranking, kind="stable")[: most // 2]]
        for ranking in rankings
        if len(usable) > most and ranking.min() < ranking.max()
    ]
    return np.concatenate([shortlist_sites(places, usable, most), *best])


def _on(sites: Ints) -> Centers:
    return Centers(sites, np.empty((len(sites), 0)))
