"""Choosing sites for centers that can serve only so much."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from ..allocation.dual_prices import Flow
from ..allocation.programs import Arcs, solve_location
from ..allocation.relocation import Layout, level_sizes, promising_layouts
from ..allocation.rounding import allocate
from ..allocation.transportation import Transportation, overflow
from ..arrays import Floats, Ints
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..travel.costs import Costs, allocated, usable_candidates
from . import tuning
from .swaps import descend, swap_table


@dataclass(frozen=True)
class SiteCenters:
    """How centers move between sites, for one set of places. See `relocation.Mover`."""

    required: Floats  # (n, m) costs at the required sites
    optional: Floats  # (n, c) costs at `sites`
    sites: Ints  # (c,) ascending
    places: Costs

    @classmethod
    def of(cls, places: Costs, sites: Ints, progress: Progress) -> SiteCenters:
        """With a penalty in place of each cost that is infinite."""
        required = places.problem.sites.required
        table = places.table(np.append(required, sites), progress)
        reachable = np.isfinite(table)
        table[~reachable] = tuning.PENALTIES[1] * (table.max(where=reachable, initial=0) or 1)
        return cls(table[:, : len(required)], table[:, len(required) :], sites, places)

    def transportation(self, centers: Ints) -> Transportation:
        costs = np.hstack([self.required, self.optional[:, np.searchsorted(self.sites, centers)]])
        return Transportation(costs, self.places.weights, _capacities(self.places.problem, centers))

    def recentered(self, centers: Ints, flow: Flow) -> Ints:
        rows, labels, amounts = flow.parts(self.required.shape[1], self.places.weights)
        served = sparse.csr_matrix((amounts, (labels, rows)), (len(centers), len(self.places)))
        return self.sites[linear_sum_assignment(served @ self.optional)[1]]

    def moved(self, centers: Ints, which: int, place: int) -> Ints:
        taken, moved = np.isin(self.sites, np.delete(centers, which)), centers.copy()
        moved[which] = self.sites[np.where(taken, np.inf, self.optional[place]).argmin()]
        return moved

    def searched(
        self, centers: Ints, weights: Floats, rng: np.random.Generator, progress: Progress
    ) -> Ints:
        fallback = self.required.min(axis=1, initial=np.inf)
        costs = weights[:, None] * np.minimum(self.optional, fallback[:, None])
        if len(centers) == 1:
            return self.sites[[costs.sum(axis=0).argmin()]]
        table = swap_table(costs, np.searchsorted(self.sites, centers))
        return self.sites[descend(table, progress).sites]


def place_within_capacity(
    problem: Problem, uncapped: Solution, options: Options, progress: Progress
) -> Solution:
    """The answer when `uncapped`, the best without capacity, overloads a center."""
    here, first = progress.at(0), uncapped.existing_count
    rows, start = Costs.uncapped(problem, problem.unmerged()), uncapped.sites[first:]
    if not len(start):
        return _made_whole(rows, Layout(start, np.zeros(first)), progress)

    usable, rng = usable_candidates(problem), np.random.default_rng(options.seed)
    places = Costs.uncapped(problem, problem.demand).subset(uncapped.served[problem.demand.rows])
    coarse, fine = (places.coreset(size, here)[0] for size in level_sizes(len(uncapped.sites)))
    shortlist = np.union1d(coarse.shortlist(usable, tuning.CAPACITY_SITES), start)

    def near(centers: Ints) -> SiteCenters:
        sites = np.union1d(fine.around(centers, usable, rng), centers)
        return SiteCenters.of(fine, sites, progress.at(0.6))

    mover = SiteCenters.of(coarse, shortlist, here)
    layouts = promising_layouts(mover, near, start, len(rows), options, progress.part(0, 0.6))
    solutions = (
        _made_whole(rows, layout, stretch)
        for layout, stretch in zip(layouts, progress.part(0.6, 0.8).split(len(layouts)))
    )
    best = min(solutions, key=lambda each: (_unserved(problem, each), each.value))
    if len(rows) * (first + len(usable)) > tuning.EXACT_PAIRS:
        return best
    return solve_exact(rows, best, usable, tuning.EXACT_SLACK / options.effort, progress.at(0.8))


def solve_exact(
    rows: Costs, best: Solution, usable: Ints, slack: float, progress: Progress
) -> Solution:
    """Ask one integer program over all the sites for a plan that beats `best` by over `slack`."""
    problem, first = rows.problem, best.existing_count
    served = best.served[rows.demand.rows]
    costs = rows.subset(served).table(np.append(problem.sites.required, usable), progress).T
    options = np.repeat(np.arange(len(costs))[:, None], costs.shape[1], axis=1)
    arcs = Arcs(options, costs, rows.weights[served], _capacities(problem, usable))
    cutoff = best.value / (1 + slack)
    outcome = solve_location(arcs, len(usable), problem.new_count, cutoff, slack / 2, progress)
    if outcome.shares is None:
        return best
    chosen = usable[outcome.opened]
    labels = outcome.shares[np.append(np.arange(first), first + outcome.opened)].argmax(axis=0)
    if served.all() and not overflow(labels, arcs.weights, _capacities(problem, chosen)).any():
        found = allocated(rows, chosen, labels, progress)
    else:
        found = _made_whole(rows, Layout(chosen, np.zeros(len(best.sites))), progress)
    return min(best, found, key=lambda each: (_unserved(problem, each), each.value))


def _made_whole(rows: Costs, layout: Layout, progress: Progress) -> Solution:
    problem, here = rows.problem, progress.at(0)
    costs = rows.table(np.append(problem.sites.required, layout.centers), here)
    transportation = Transportation(costs, rows.weights, _capacities(problem, layout.centers))
    labels = allocate(transportation, layout.prices, here)[0]
    return allocated(rows, layout.centers, labels, progress)


def _capacities(problem: Problem, chosen: Ints) -> Floats:
    return problem.sites.capacities[np.append(problem.sites.required, chosen)]


def _unserved(problem: Problem, solution: Solution) -> float:
    return float(problem.given.weights[~solution.served].sum())
