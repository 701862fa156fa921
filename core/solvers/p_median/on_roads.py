"""The p-median problem when new centers may stand anywhere on the roads.

A table of every place and every spot would have billions of entries. But a place matters only to
the spots that are about as near as its second-nearest center, so each step measures a sparse table
of just those trips. The steps begin with a choice on the coarse cost table.

1. Choose again by the Lagrangian bound, on finer cells. The columns are the promising ones of the
   coarse table, and the junctions around the centers. Among many centers the coarse table has too
   few cells to tell what is promising, so this is first done with spots from all over.
2. Swap centers for junctions around them, and go on around those that moved.
3. Do the same on still finer cells, with the junctions that came closest to winning, and with the
   nearest spots, which may lie between junctions.
"""

from __future__ import annotations

from functools import partial
from typing import Callable, cast

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...model.options import Effort
from ...model.sites import Status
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
# Spots from all over are chosen among with so many cells and so many spots for each center.
WIDE_CELLS, WIDE_SPOTS = 100, 40
SPOTS_PER_ANCHOR = 4  # Those spots follow the demand: so many are taken around each of some cells.
# Junctions are tried with so many cells for each center, and the nearest spots with so many.
JUNCTION_CELLS, NEAREST_CELLS = 750, 2500
MOST_JUNCTION_CELLS = 30_000  # Each cell lists about 150 junctions, so this bounds the memory.
NEAREST_JUNCTIONS, NEAREST_SPOTS = 10, 6  # The last step tries so many of each around a center.
# A place lists the sites that cost up to this many times its second choice, since that may move.
REACH = 1.15
NO_SECOND_CHOICE = 4  # Without one, and without a penalty, it lists up to so many longest trips.
BOUND_EFFORT = 0.2  # The bound finds no better choice after this share of its usual rounds.
RUNNERS_UP = 5  # So many of a center's best replacements are tried again, since cells can mislead.
ROUNDS = 8  # Centers settle in about three rounds of a step.
LEAST_GAIN = 1e-4  # A step ends after a round that saves a smaller share of the total.


def is_too_coarse(table: CostTable, count: int) -> bool:
    """Whether the table has too few cells for a search for so many centers to be worth its time."""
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
            cells = self._cut(WIDE_CELLS * count, progress)
            chosen, promising = self._choose(cells, chosen, spots, effort, progress)
        size = max(min(JUNCTION_CELLS * count, MOST_JUNCTION_CELLS), WIDE_CELLS * count)
        cells = self._cut(size, progress)
        spots = np.append(promising, self._sample_junctions(chosen[self._is_new[chosen]]))
        chosen, promising = self._choose(cells, chosen, spots, effort, progress)
        chosen, runners_up = self._move(cells, chosen, promising, self._sample_junctions, progress)
        cells = self._cut(min(NEAREST_CELLS * count, POLISH_PLACES), progress)
        return self._move(cells, chosen, runners_up, self._find_nearest, progress)[0]

    def _spread_spots(self, count: int, progress: Progress) -> Ints:
        """List about so many spots near the demand. Most of them are junctions."""
        anchors = self._cut(count // SPOTS_PER_ANCHOR, progress)
        junctions = shortlist_sites(anchors, self._junctions, count)
        return np.append(junctions, shortlist_sites(anchors, self._spots, len(anchors)))

    def _sample_junctions(self, centers: Ints) -> Ints:
        return sample_around(self._places.problem, centers, self._junctions, self._rng)

    def _find_nearest(self, centers: Ints) -> Ints:
        find = partial(find_nearest_sites, self._places.problem, centers)
        return np.append(find(self._junctions, NEAREST_JUNCTIONS), find(self._spots, NEAREST_SPOTS))

    def _cut(self, size: int, progress: Progress) -> Costs:
        """Cut the places into so many cells, but never fewer than the coarse table has."""
        return self._places.coreset(max(size, len(self._table.cells)), progress)[0]

    def _choose(
        self, cells: Costs, chosen: Ints, spots: Ints, effort: Effort, progress: Progress
    ) -> tuple[Ints, Ints]:
        """Choose afresh among the `chosen` and these spots. Also returns the promising ones."""
        unserved = np.isinf(cells.trips(chosen, progress))
        islands = sample_for_unserved(cells, unserved, self._spots, self._rng, progress)
        sites, table, quotas = self._measure(cells, chosen, np.append(spots, islands), progress)
        # A series of counts asks for less effort, but each of its choices here starts afresh.
        start, share = np.searchsorted(sites, chosen), BOUND_EFFORT * max(effort.multiple, 1)
        found = raise_bound(table, start, quotas, None, share, progress, rough=True)
        return _keep_better(cells, chosen, sites[found.sites], progress), sites[found.core]

    def _move(
        self,
        cells: Costs,
        chosen: Ints,
        runners_up: Ints,
        sample: Callable[[Ints], Ints],
        progress: Progress,
    ) -> tuple[Ints, Ints]:
        """Swap centers for `runners_up` or a `sample` of spots around them, until they settle.

        Also returns the new runners-up, which are each center's best replacements.
        """
        moved = chosen
        for _ in range(ROUNDS):
            if not len(moved := moved[self._is_new[moved]]):
                break
            spots = np.append(runners_up, sample(moved))
            sites, table, quotas = self._measure(cells, chosen, spots, progress)
            prices = table.price_swaps(np.searchsorted(sites, chosen), quotas)
            before = prices.total
            found = _keep_better(cells, chosen, sites[descend(prices, progress).sites], progress)
            chosen, moved = found, np.setdiff1d(found, chosen)
            runners_up = sites[prices.list_replacements(RUNNERS_UP)]
            if prices.total > before * (1 - LEAST_GAIN):
                break
        return chosen, runners_up

    def _measure(
        self, cells: Costs, chosen: Ints, spots: Ints, progress: Progress
    ) -> tuple[Ints, SparseTable, Quotas]:
        """Measure a table whose columns are the chosen sites, these spots and the closable ones."""
        sites = np.unique(np.concatenate([chosen, spots, self._closable]))
        caps, found = _choose_caps(cells, chosen, progress), [(np.empty(0), sites[:0], sites[:0])]
        for rows, columns, costs in cells.blocks(sites, caps, progress):
            row, column = np.nonzero(costs < caps[rows, None])
            savings = (caps[rows][row] - costs[row, column]) * cells.weights[rows][row]
            found.append((savings, rows.astype(np.int32)[row], columns.astype(np.int32)[column]))
        savings, rows, columns = map(np.concatenate, zip(*found))
        matrix = sparse.csc_matrix((savings, (rows, columns)), (len(cells), len(sites)))
        # In a series of counts, the cells belong to the problem with the highest.
        problem = cells.problem.with_new_count(int(self._is_new[chosen].sum()))
        return sites, SparseTable(matrix, caps * cells.weights), Quotas.of(problem, sites)


def _choose_caps(cells: Costs, chosen: Ints, progress: Progress) -> Floats:
    """Choose the most that a unit of demand in each cell is taken to pay."""
    labels, first = cells.nearest(chosen, progress)
    caps = np.minimum(REACH * cells.second_nearest(chosen, labels, progress), cells.existing_cost)
    paid, penalty = np.where(np.isfinite(first), first, 0), cells.penalty
    if np.isinf(penalty):
        penalty = NO_SECOND_CHOICE * paid.max() or 1
    return np.where(np.isinf(caps), np.maximum(penalty, paid), caps)


def _keep_better(cells: Costs, chosen: Ints, found: Ints, progress: Progress) -> Ints:
    """Check a choice by its whole trips, since a sparse table understates those past the caps."""
    if np.isin(found, chosen).all():
        return chosen
    return min(chosen, found, key=partial(cells.score, cells.trip_sum, progress=progress))
