"""Which sites centers may take and move to when trips have a limit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....arrays import Floats, Ints
from ....model.candidates import list_usable_candidates
from ....model.solution import Solution
from ....model.travel import Block
from ....progress import Progress
from ....travel.costs import Costs
from ...site_samples import sample_around, shortlist_sites
from .. import tuning
from ..allocation.dual_prices import Shipments
from ..allocation.transportation import Amounts
from ..movers import CenterSet
from ..on_sites import SiteMover
from .cover_search import CoverSearch


@dataclass(frozen=True)
class SitePlacer:
    """Centers that stand on the problem's sites."""

    rows: Costs
    amounts: Amounts

    @cached_property
    def weights(self) -> Floats:
        """The rows' own weights. Those in `amounts` give a token weight to a row that has none."""
        return self.rows.problem.given.weights[self.rows.demand.rows]

    def centers_at(self, sites: Ints) -> CenterSet:
        """Return centers on these sites."""
        return SiteMover.centers_at(sites)

    def centers_of(self, solution: Solution) -> CenterSet:
        """Return the centers of a solution."""
        return self.centers_at(solution.sites)

    def blocks(
        self, places: Costs, centers: CenterSet, within: float, progress: Progress
    ) -> Iterator[Block]:
        """Yield blocks that hold every trip from the places to the centers, up to `within`."""
        limits = np.full(len(places), np.nextafter(within, np.inf))
        return places.problem.travel.blocks(places.demand, centers.sites, limits, progress)

    def build_search(
        self, size: int, choices: CenterSet, within: float, progress: Progress
    ) -> CoverSearch:
        """Measure the trips from at most `size` cells of the rows with weight to the `choices`."""
        weighted = self.weights > 0
        cells, starts = self.rows.subset(weighted).coreset(size, progress)
        loads = np.add.reduceat(self.amounts.loads[weighted], starts)
        trips = self.tabulate(cells, choices, within, progress)
        return CoverSearch(self.rows.problem, choices.sites, trips, cells.weights, loads)

    def tabulate(
        self, places: Costs, centers: CenterSet, within: float, progress: Progress
    ) -> Floats:
        """The (centers, places) trips. Those longer than `within` are infinite."""
        trips = np.full((len(centers.sites), len(places)), np.inf)
        for rows, columns, values in self.blocks(places, centers, within, progress):
            trips[np.ix_(columns, rows)] = np.where(values <= within, values, np.inf).T
        return trips

    def propose(
        self, count: int, limit: float, rng: np.random.Generator, progress: Progress
    ) -> CenterSet:
        """Return about `count` choices for new centers from all over the area."""
        problem = self.rows.problem
        usable = list_usable_candidates(problem, capped=True)
        if len(usable) > count:
            largest = usable[np.argsort(-problem.sites.capacities[usable], kind="stable")]
            near = shortlist_sites(self.rows.coreset(count, progress)[0], usable, count)
            uneven = len(np.unique(problem.sites.capacities[usable])) > 1
            usable = np.union1d(
                near, largest[: max(count // 2 if uneven else 0, problem.new_count)]
            )
        return self.centers_at(usable)

    def propose_near(
        self, centers: CenterSet, count: int, limit: float, rng: np.random.Generator
    ) -> CenterSet:
        """Return at most `count` choices for new centers around those among the `centers`."""
        problem = self.rows.problem
        new = np.setdiff1d(centers.sites, problem.sites.existing)
        usable = list_usable_candidates(problem, capped=True)
        nearby = sample_around(problem, new, usable, rng) if len(new) else new
        return self.centers_at(rng.permutation(nearby)[:count])

    def recenter(
        self, centers: CenterSet, labels: Ints, limits: Floats, shorten: bool, progress: Progress
    ) -> CenterSet:
        """Move the centers to suit their rows, and take no row beyond its one of the `limits`.

        They lower the travel, or else `shorten` the longest trip of the rows that have a limit.
        """
        problem, weights = self.rows.problem, self.amounts.weights
        count = tuning.FINE_TABLE_ENTRIES // len(weights) - len(centers.sites)
        if count <= 0:
            return centers
        count = min(count, tuning.ANNEALING_SITES, tuning.SPOTS_PER_CENTER * problem.new_count)
        nearby = self.propose_near(centers, count, 0, np.random.default_rng(0)).sites
        sites = np.concatenate([centers.sites, problem.sites.closable, nearby])
        mover = SiteMover.of(self.rows, self.amounts, sites, progress)
        trips = mover.table
        if shorten:
            # A high power lets the longest trip outweigh all others.
            relative = np.minimum(trips, tuning.FAR) / np.maximum(limits, tuning.TIE)[:, None]
            costs = np.minimum(relative, 2) ** tuning.LONGEST_POWER / weights[:, None]
            trips = np.where(np.isinf(trips), np.inf, costs)
        columns = np.searchsorted(mover.sites, centers.sites)
        own = mover.table[np.arange(len(labels)), columns[labels]]
        limits = np.where(own <= limits, limits, np.inf)
        mover = replace(mover, table=np.where(mover.table <= limits[:, None], trips, np.inf))
        start = mover.centers_at(centers.sites)
        return self.centers_at(
            mover.recenter(start, Shipments.whole(labels), progress, converge=True).sites
        )
