"""Choosing sites under capacity, from costs alone and so for any kind of travel.

Small cases go to `enumeration`, and all others to the search in `placement`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from ...arrays import NO_CENTER, Floats, Ints, sums_by
from ...errors import NoPacking
from ...model.candidates import list_usable_candidates
from ...model.options import Options
from ...model.problem import Problem
from ...model.sites import Status
from ...model.solution import Solution
from ...model.travel import Block
from ...progress import Progress
from ...travel.costs import Costs
from ..cost_table import allow_estimates
from ..site_samples import sample_around, shortlist_sites
from . import tuning
from .allocation.dual_prices import Shipments
from .allocation.exact import allocate_exactly
from .allocation.transportation import Amounts
from .enumeration import can_enumerate, choose_best_sites
from .movers import CenterSet, movable_centers
from .placement import Movers, Start, coreset_sizes, place_centers
from .rows import build_allocated_solution, unmerged_demand


def place_within_capacity(
    problem: Problem, plan: Solution, options: Options, share: float, progress: Progress
) -> Solution:
    """Solve the problem, starting from `plan`, a solution that lacks room or centers."""
    rng, existing = np.random.default_rng(options.seed), problem.sites.existing
    rows = Costs.uncapped(problem, unmerged_demand(problem, plan.distances, progress))
    amounts = Amounts.of(problem, rows.demand)
    usable = list_usable_candidates(problem, capped=True) if problem.new_count else plan.new
    if can_enumerate(problem, len(rows), usable):
        return _solve_by_enumeration(rows, amounts, np.append(existing, usable), progress)
    by_mass = Costs.uncapped(problem, replace(rows.demand, weights=amounts.masses))
    # If `plan` had no use for some of the new centers, those start on any free sites.
    extra = np.setdiff1d(usable, plan.new)[: problem.new_count - len(plan.new)]
    start = np.append(plan.sites, extra)
    (coarse_cells, coarse_starts), (fine_cells, fine_starts) = (
        _build_coreset(by_mass, size, plan.labels, progress) for size in coreset_sizes(len(start))
    )
    sites = np.concatenate([existing, start, _pick_sites(coarse_cells, usable)])
    if len(coarse_cells) < len(rows):
        coarse_cells = allow_estimates(coarse_cells)
    coarse = SiteMover.of(coarse_cells, amounts.merge(coarse_starts), sites, progress)

    def build_fine(centers: CenterSet) -> SiteMover:
        new = np.setdiff1d(centers.sites, existing)
        nearby = sample_around(problem, new, usable, rng) if len(new) else new
        nearby = rng.permutation(nearby)[: tuning.FINE_TABLE_ENTRIES // len(fine_cells)]
        sites = np.concatenate([existing, new, nearby])
        return SiteMover.of(fine_cells, amounts.merge(fine_starts), sites, progress)

    def build_for_rows(centers: CenterSet) -> SiteMover:
        if len(rows) == len(coarse_cells) and np.isin(centers.sites, coarse.sites).all():
            return coarse
        if len(rows) == len(fine_cells):
            return build_fine(centers)
        return SiteMover(rows, amounts, np.sort(centers.sites), np.empty((0, 0)))

    movers = Movers(coarse, build_fine, build_for_rows, usable, coarse.sites)
    first = Start(SiteMover.centers_at(start), len(extra), share)
    found = place_centers(problem, movers, first, options, progress)
    return _build_solution(rows, found.centers.sites, found.allocation.labels, progress)


@dataclass(frozen=True)
class SiteMover:
    """The `Mover` for centers that stand on some of the problem's sites."""

    costs: Costs
    amounts: Amounts
    sites: Ints  # (c,) They are in ascending order.
    table: Floats  # (n, c) It is empty if the rows are too many, and then no center moves.

    @classmethod
    def of(cls, costs: Costs, amounts: Amounts, sites: Ints, progress: Progress) -> SiteMover:
        """Compute the table of costs to these sites."""
        sites = np.unique(sites)
        return cls(costs, amounts, sites, costs.table(sites, progress))

    def cost_table(self, centers: CenterSet) -> Floats:
        return self.table.T[np.searchsorted(self.sites, centers.sites)]

    def cost_blocks(self, centers: CenterSet, progress: Progress) -> Iterator[Block]:
        if not self.table.size:
            yield from self.costs.blocks(centers.sites, self.costs.existing_distance, progress)
        else:
            rows, columns = np.arange(len(self.costs)), np.arange(len(centers.sites))
            yield Block(rows, columns, self.cost_table(centers).T)

    def restrict(
        self, problem: Problem, rows: Ints, shares: Floats, centers: CenterSet, taken: Ints
    ) -> SiteMover:
        table = self.table[rows]
        free = np.flatnonzero((self._status == Status.CANDIDATE) & ~np.isin(self.sites, taken))
        nearest = np.argsort(table[:, free], axis=1, kind="stable")[:, : tuning.GROUP_SITES_PER_ROW]
        columns = np.union1d(free[nearest], np.searchsorted(self.sites, centers.sites))
        costs = replace(self.costs.subset(rows), problem=problem)
        return SiteMover(
            costs, self.amounts.take(rows, shares), self.sites[columns], table[:, columns]
        )

    @staticmethod
    def centers_at(sites: Ints) -> CenterSet:
        return CenterSet(sites, np.empty((len(sites), 0)))

    def propose_near(self, rows: Ints, taken: Ints, rng: np.random.Generator) -> CenterSet:
        is_free = self._status == Status.CANDIDATE
        is_free[np.searchsorted(self.sites, taken)] = False
        free = np.flatnonzero(is_free)
        if len(free) > len(rows):
            # Each row proposes its nearest site and a random one, which may be larger or cheaper.
            costs = self.table[np.ix_(rows, free)].T
            noise = rng.exponential(size=costs.shape) ** tuning.PROPOSAL_NOISE
            free = free[np.union1d(costs.argmin(axis=0), (costs * noise).argmin(axis=0))]
        return self.centers_at(self.sites[free])

    def recenter(
        self, centers: CenterSet, shipments: Shipments, progress: Progress, *, converge: bool
    ) -> CenterSet:
        """Match the centers to sites of their own status that are large enough, at least cost."""
        problem = self.costs.problem
        movable = movable_centers(problem, centers.sites)
        if not self.table.size or not len(movable):
            return centers
        count, own = len(centers.sites), np.searchsorted(self.sites, centers.sites[movable])
        rows, labels, shares = shipments.subset(shipments.shares > tuning.MIN_SHARE)
        weights = self.amounts.weights[rows] * shares
        served = sparse.csr_matrix((weights, (labels, rows)), (count, len(self.amounts)))
        totals = (served @ self.table)[movable] + problem.fees(self.sites)
        capacities = problem.sites.capacities[self.sites]
        loads = sums_by(labels, self.amounts.loads[rows] * shares, count)[movable]
        too_small = capacities < np.minimum(loads, capacities[own])[:, None]
        totals[too_small | (self._status != self._status[own, None])] = np.inf
        totals[np.arange(len(own)), own] *= 1 - tuning.TIE  # In a tie, a center stays.
        sites = self.sites[linear_sum_assignment(totals)[1]]
        return centers.substitute(movable, self.centers_at(sites))

    @cached_property
    def _status(self) -> Ints:
        return self.costs.problem.sites.status[self.sites]


def _solve_by_enumeration(
    rows: Costs, amounts: Amounts, sites: Ints, progress: Progress
) -> Solution:
    """Find the optimum among these sites. Its value is also its bound."""
    problem, costs = rows.problem, rows.table(sites, progress)
    columns = choose_best_sites(problem, sites, costs, amounts, progress)
    chosen, costs = sites[columns], costs[:, columns]
    labels = allocate_exactly(costs, amounts, problem.sites.capacity(chosen), progress)
    if amounts.must_fit and np.isfinite(costs[labels == NO_CENTER]).any():
        raise NoPacking(proven=True)
    found = _build_solution(rows, chosen, labels, progress)
    return replace(found, bound=found.value)


def _build_solution(rows: Costs, chosen: Ints, labels: Ints, progress: Progress) -> Solution:
    centers = SiteMover.centers_at(chosen)
    return build_allocated_solution(rows.problem, centers, rows.demand.rows, labels, progress)


def _build_coreset(rows: Costs, size: int, labels: Ints, progress: Progress) -> tuple[Costs, Ints]:
    """Return about `size` cells, and the first row of each.

    A cell's trips start from one of its rows. Every center in `labels` gets at least one of those
    rows, so that a small island with a center of its own is not overlooked.
    """
    cells, starts = rows.coreset(size, progress)
    centers, firsts = np.unique(labels[rows.demand.rows], return_index=True)
    missed = firsts[~np.isin(centers, labels[cells.demand.rows]) & (centers != NO_CENTER)]
    origins = cells.demand.rows.copy()
    origins[np.searchsorted(starts, missed, "right") - 1] = rows.demand.rows[missed]
    return replace(cells, demand=replace(cells.demand, rows=origins)), starts


def _pick_sites(cells: Costs, usable: Ints) -> Ints:
    """Pick the sites for the annealing: those near the demand, the largest and the cheapest."""
    problem, most = cells.problem, tuning.ANNEALING_SITES
    rankings = (-problem.sites.capacities[usable], problem.fees(usable))
    best = [
        usable[np.argsort(ranking, kind="stable")[: most // 2]]
        for ranking in rankings
        if len(usable) > most and ranking.min() < ranking.max()
    ]
    return np.concatenate([shortlist_sites(cells, usable, most), *best])
