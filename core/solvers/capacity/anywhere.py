"""Placing free centers under capacity, with travel in straight lines. `placement` has the steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, chunks
from ...model.coreset import build_coreset, split_into_cells
from ...model.demand import Demand
from ...model.options import Options
from ...model.problem import Problem
from ...model.solution import NO_SITE, Solution
from ...model.travel import Block
from ...progress import Progress
from . import tuning
from .allocation.dual_prices import Shipments
from .allocation.packing import find_overfull
from .allocation.transportation import Amounts
from .movers import CenterSet
from .placement import Movers, Start, coreset_sizes, place_centers
from .rows import build_allocated_solution, unmerged_demand


def place_within_capacity(
    problem: Problem, plan: Solution, options: Options, share: float, progress: Progress
) -> Solution:
    """Solve the problem, starting from `plan`, a solution that lacks room or centers."""
    # If `plan` has too few centers for want of distinct places, the rest join overloaded ones.
    overloaded = find_overfull(plan.labels, problem.loads, problem.sites.capacity(plan.sites))
    doubled = np.resize(np.flatnonzero(overloaded), problem.new_count - len(plan.new))
    sites = np.append(plan.sites, np.full(len(doubled), NO_SITE))
    extra = problem.given.space.confine(plan.centers[doubled])
    start = CenterSet(sites, np.vstack([plan.centers, extra]))

    demand = unmerged_demand(problem, plan.distances, progress)
    if demand.needs_geodesics(problem.given.weights, np.where(plan.served, plan.distances, 0)):
        demand = demand.on_geodesics()
    for_rows = FreeMover(problem, demand, Amounts.of(problem, demand))
    by_mass = replace(demand, weights=for_rows.amounts.masses)
    coarse, fine = map(
        for_rows.merge, split_into_cells(by_mass, coreset_sizes(len(sites)), progress)
    )
    movers = Movers(coarse, lambda _: fine, lambda _: for_rows, sites[:0], problem.sites.existing)
    found = place_centers(problem, movers, Start(start, len(doubled), share), options, progress)
    solution = build_allocated_solution(
        problem, found.centers, demand.rows, found.allocation.labels, progress
    )
    return replace(solution, converged=found.converged)


@dataclass(frozen=True)
class FreeMover:
    """The `Mover` for new centers that may stand anywhere."""

    problem: Problem
    demand: Demand
    amounts: Amounts

    def merge(self, starts: Ints) -> FreeMover:
        """Return the mover for a coreset, whose cells begin at the rows `starts`."""
        amounts = self.amounts.merge(starts)
        demand = build_coreset(replace(self.demand, weights=self.amounts.masses), starts)
        return FreeMover(self.problem, replace(demand, weights=amounts.weights), amounts)

    def cost_table(self, centers: CenterSet) -> Floats:
        return self.demand.trip_sum.table(centers.positions, self.demand.points)

    def cost_blocks(self, centers: CenterSet, progress: Progress) -> Iterator[Block]:
        demand, columns = self.demand, np.arange(len(centers.sites))
        for some in chunks(len(demand), len(columns)):
            progress()
            costs = demand.trip_sum.table(demand.points[some], centers.positions)
            yield Block(np.arange(some.start, some.start + len(costs)), columns, costs)

    def restrict(
        self, problem: Problem, rows: Ints, shares: Floats, centers: CenterSet, taken: Ints
    ) -> FreeMover:
        amounts = self.amounts.take(rows, shares)
        return FreeMover(
            problem, replace(self.demand.subset(rows), weights=amounts.weights), amounts
        )

    def centers_at(self, sites: Ints) -> CenterSet:
        return CenterSet(sites, self.problem.sites.points[sites])

    def propose_near(self, rows: Ints, taken: Ints, rng: np.random.Generator) -> CenterSet:
        positions = self.demand.space.confine(self.demand.points[np.unique(rows)])
        return CenterSet(np.full(len(positions), NO_SITE), positions)

    def recenter(
        self, centers: CenterSet, shipments: Shipments, progress: Progress, *, converge: bool
    ) -> CenterSet:
        is_free = centers.sites[shipments.centers] == NO_SITE
        rows, labels, shares = shipments.subset(is_free & (shipments.shares > tuning.MIN_SHARE))
        if not len(rows):
            return centers
        demand, positions = self.demand.subset(rows), centers.positions
        demand = replace(demand, weights=demand.weights * shares)
        for _ in range(tuning.RECENTER_STEPS if converge else 1):
            progress()
            positions, before = demand.trip_sum.recenter(demand, labels, positions), positions
            if np.array_equal(positions, before):
                break
        return centers._replace(positions=positions)
