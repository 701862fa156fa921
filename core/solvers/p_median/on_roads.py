"""The p-median problem when new centers may stand anywhere on the roads.

A table of every place and every spot would have billions of entries. But a place matters only to
the spots that are about as near as its second-nearest center, so each step measures a sparse table
of just those trips. The steps begin with a choice on the coarse cost table.

1. Choose again by the Lagrangian bound, on finer cells. The columns are the promising ones of the
   coarse table, and the junctions around the centers. Among many centers the coarse table has too
   few cells to tell what is promising, so this is first done with spots from all over.
2. Do so once more, with the junctions around the promising sites too.
3. Swap centers for junctions around them, and go on around those that moved.
4. Do the same on still finer cells, with the junctions that came closest to winning, and with the
   nearest spots, which may lie between junctions.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, cast

import numpy as np

from ...arrays import Floats, Ints
from ...model.options import Effort
from ...model.sites import Status
from ...objectives.base import charge_unserved
from ...progress import Progress
from ...travel.costs import Costs
from ...travel.roads.network import Network
from ..cost_table import POLISH_PLACES, CostTable
from ..quotas import Quotas
from ..site_samples import find_nearest_sites, sample_around, sample_for_unserved, shortlist_sites
from ..swap_search.search import descend
from .lagrangian import raise_bound
from .tables import SparseTable

# With fewer cells than this for each center, a choice on the coarse table is mostly noise.
TELLING_CELLS = 60
# The choice among spots from all over has this many cells, and spots, for each center.
WIDE_CELLS, WIDE_SPOTS = 100, 40
# Those spots follow the demand: this many lie around each cell of a small coreset.
SPOTS_PER_ANCHOR = 4
# Steps 1 to 3 have the first number of cells for each center, and step 4 the second.
JUNCTION_CELLS, NEAREST_CELLS = 750, 2500
MOST_JUNCTION_CELLS = 30_000  # Each cell lists about 150 junctions, so this bounds the memory.
# Beside a site, this many of the nearest junctions, and of the nearest spots, are tried.
NEAREST_JUNCTIONS, NEAREST_SPOTS = 10, 6
# A place lists the sites that cost up to this many times its second choice, since that may move.
REACH = 1.15
# Without a second choice or a penalty, it lists those within this many times the longest trip.
NO_SECOND_CHOICE = 4
BOUND_EFFORT = 0.2  # The bound finds no better choice after this share of its usual rounds.
# Step 2 tries the junctions near the first number of promising sites for each center. With more
# centers than the second, its gains are too small a share of the total, and it is left out.
NEAR_MISSES, FEW_CENTERS = 12, 80
# This many of a center's best replacements are tried again, since cells can mislead.
RUNNERS_UP = 5
ROUNDS = 8  # Centers settle in about three rounds of a step.
LEAST_GAIN = 1e-4  # A step ends after a round that saves a smaller share of the total.


def is_too_coarse(table: CostTable, count: int) -> bool:
    """Whether the table has too few cells to be worth searching for `count` centers."""
    return len(table.cells) < min(TELLING_CELLS * count, len(table.places))


def needs_road_search(table: CostTable) -> bool:
    """Whether the table holds only some of the places, or of the spots along a road network."""
    problem = table.places.problem
    on_roads = isinstance(problem.travel, Network) and problem.sites.anywhere
    return on_roads and problem.new_count > 0 and table.fine is not None


class RoadSearch:
    """Improves choices from a coarse table, for the `places` as their objective prices them."""

    def __init__(self, table: CostTable, places: Costs, rng: np.random.Generator) -> None:
        self._table, self._places, self._rng = table, places, rng
        self._is_new = places.problem.sites.status == Status.CANDIDATE
        self._spots = table.usable[self._is_new[table.usable]]
        self._closable = table.usable[~self._is_new[table.usable]]
        at_junction = cast(Network, places.problem.travel).mark_junctions()[self._spots]
        self._junctions = self._spots[at_junction] if at_junction.any() else self._spots

    def improve(self, chosen: Ints, promising: Ints, effort: Effort, progress: Progress) -> Ints:
        """Improve on the `chosen` sites. The `promising` ones nearly won on the coarse table."""
        count = len(chosen)
        if is_too_coarse(self._table, count):
            spots = np.append(promising, self._spread_spots(WIDE_SPOTS * count, progress))
            plan = _MeasuredPlan.of(self._cut(WIDE_CELLS * count, progress), chosen, progress)
            plan, promising = self._choose(plan, spots, effort, progress)
            chosen = plan.sites
        size = max(min(JUNCTION_CELLS * count, MOST_JUNCTION_CELLS), WIDE_CELLS * count)
        plan = _MeasuredPlan.of(self._cut(size, progress), chosen, progress)
        spots = np.append(promising, self._sample_junctions(chosen))
        plan, promising = self._choose(plan, spots, effort, progress)
        if count <= FEW_CENTERS:
            # Only the centers had their nearby junctions to choose from, so others get theirs too.
            chosen, some = plan.sites, self._rng.permutation(promising)[: NEAR_MISSES * count]
            near = self._find_nearest(some, self._junctions, NEAREST_JUNCTIONS)
            spots = np.concatenate([promising, near, self._sample_junctions(chosen)])
            plan, promising = self._choose(plan, spots, effort, progress)
        moved = np.setdiff1d(plan.sites, chosen)
        plan, runners_up = self._move(plan, moved, promising, self._sample_junctions, progress)
        cells = self._cut(min(NEAREST_CELLS * count, POLISH_PLACES), progress)
        plan = _MeasuredPlan.of(cells, plan.sites, progress)
        return self._move(plan, plan.sites, runners_up, self._list_neighbours, progress)[0].sites

    def _spread_spots(self, count: int, progress: Progress) -> Ints:
        """List about this many spots near the demand. Most of them are junctions."""
        anchors = self._cut(count // SPOTS_PER_ANCHOR, progress)
        junctions = shortlist_sites(anchors, self._junctions, count)
        return np.append(junctions, shortlist_sites(anchors, self._spots, len(anchors)))

    def _sample_junctions(self, centers: Ints) -> Ints:
        """Draw junctions around those of the centers that are new."""
        if not len(new := centers[self._is_new[centers]]):
            return new
        return sample_around(self._places.problem, new, self._junctions, self._rng)

    def _list_neighbours(self, centers: Ints) -> Ints:
        """List the nearest junctions and spots of those of the centers that are new."""
        new = centers[self._is_new[centers]]
        junctions = self._find_nearest(new, self._junctions, NEAREST_JUNCTIONS)
        return np.append(junctions, self._find_nearest(new, self._spots, NEAREST_SPOTS))

    def _find_nearest(self, sites: Ints, among: Ints, count: int) -> Ints:
        return find_nearest_sites(self._places.problem, sites, among, count)

    def _cut(self, size: int, progress: Progress) -> Costs:
        """Cut the places into this many cells, but never fewer than the coarse table has."""
        return self._places.coreset(max(size, len(self._table.cells)), progress)[0]

    def _choose(
        self, plan: _MeasuredPlan, spots: Ints, effort: Effort, progress: Progress
    ) -> tuple[_MeasuredPlan, Ints]:
        """Choose afresh among the plan's sites and these spots. Also returns the promising ones."""
        unserved = np.isinf(np.minimum(plan.costs, plan.cells.existing_cost))
        islands = sample_for_unserved(plan.cells, unserved, self._spots, self._rng, progress)
        sites, table, quotas = self._measure(plan, np.append(spots, islands), progress)
        # A series of counts asks for less effort, but each of its choices here starts afresh.
        start, share = np.searchsorted(sites, plan.sites), BOUND_EFFORT * max(effort.multiple, 1)
        found = raise_bound(table, start, quotas, None, share, progress, rough=True)
        return plan.move_if_better(sites[found.sites], progress), sites[found.core]

    def _move(
        self,
        plan: _MeasuredPlan,
        moved: Ints,
        runners_up: Ints,
        sample: Callable[[Ints], Ints],
        progress: Progress,
    ) -> tuple[_MeasuredPlan, Ints]:
        """Swap centers for `runners_up`, or for a `sample` around those that `moved` last.

        Also returns the new runners-up, which are each center's best replacements.
        """
        for _ in range(ROUNDS):
            spots = np.append(runners_up, sample(moved))
            sites, table, quotas = self._measure(plan, spots, progress)
            prices = table.price_swaps(np.searchsorted(sites, plan.sites), quotas)
            before, total = plan.sites, prices.total
            plan = plan.move_if_better(sites[descend(prices, progress).sites], progress)
            moved = np.setdiff1d(plan.sites, before)
            runners_up = sites[prices.list_replacements(RUNNERS_UP)]
            if not len(moved) or prices.total > total * (1 - LEAST_GAIN):
                break
        return plan, runners_up

    def _measure(
        self, plan: _MeasuredPlan, spots: Ints, progress: Progress
    ) -> tuple[Ints, SparseTable, Quotas]:
        """Measure a table whose columns are the plan's sites, these spots and the closable ones."""
        cells, sites = plan.cells, np.unique(np.concatenate([plan.sites, spots, self._closable]))
        # In a series of counts, the cells belong to the problem with the highest.
        problem = cells.problem.with_new_count(int(self._is_new[plan.sites].sum()))
        table = SparseTable.of(cells, sites, plan.choose_caps(progress), progress)
        return sites, table, Quotas.of(problem, sites)


@dataclass(frozen=True)
class _MeasuredPlan:
    """Chosen sites, and how some cells fare with them."""

    cells: Costs
    sites: Ints
    labels: Ints  # Each cell's nearest among the sites has this index.
    costs: Floats  # A unit of its demand would pay this there.

    @classmethod
    def of(cls, cells: Costs, sites: Ints, progress: Progress) -> _MeasuredPlan:
        return cls(cells, sites, *cells.nearest(sites, progress))

    @property
    def rank(self) -> tuple[float, float]:
        """The weight that must count as unserved, and the sum of costs. Lower is better."""
        weights, penalty = self.cells.weights, self.cells.penalty
        paid = np.minimum(self.costs, self.cells.existing_cost)
        unserved = float(weights[np.isinf(paid)].sum()) if np.isinf(penalty) else 0.0
        return unserved, float((weights * charge_unserved(paid, penalty)).sum())

    def move_if_better(self, sites: Ints, progress: Progress) -> _MeasuredPlan:
        """Check a choice by its whole trips, since a sparse table understates those past a cap."""
        if np.isin(sites, self.sites).all():
            return self
        return min(self, _MeasuredPlan.of(self.cells, sites, progress), key=lambda plan: plan.rank)

    def choose_caps(self, progress: Progress) -> Floats:
        """Choose the most that a unit of demand in each cell is taken to pay."""
        cells, paid = self.cells, np.where(np.isfinite(self.costs), self.costs, 0)
        second = cells.second_nearest(self.sites, self.labels, progress)
        caps, penalty = np.minimum(REACH * second, cells.existing_cost), cells.penalty
        if np.isinf(penalty):
            penalty = NO_SECOND_CHOICE * paid.max() or 1
        return np.where(np.isinf(caps), np.maximum(penalty, paid), caps)
