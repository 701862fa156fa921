"""Filling the centers with whole rows one after another, guided by the dual prices.

Room that a full center leaves unused costs its price, which is usually far more than the detour of
a row on its border. So each center is filled as exactly as its rows allow.

1. Order the centers from the middle of a full region to its edge. Each then has a later neighbour
   that can make up for what it takes or leaves.
2. Fill each center in turn by a knapsack problem. A row is worth what it saves there, compared
   with its cheapest priced center among the later ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np

from ....arrays import Floats, Ints, Mask
from ....progress import Progress
from .. import tuning
from .dual_prices import DualSolution, measure_depths
from .exact import subset_members
from .transportation import Transportation


def fill_in_turn(
    transport: Transportation, dual: DualSolution, width: float, progress: Progress
) -> Ints:
    """Return labels that overfill no center. The rows that none takes go to the dummy."""
    order = np.lexsort((dual.room[:-1], -measure_depths(dual)[:-1]))
    labels, priced = np.full(len(transport), transport.dummy), transport.priced_costs(dual.prices)
    least, limits = priced.min(axis=0), transport.capacities * (1 + tuning.ROUNDING / 2)
    for center, entries, rows in _list_arcs(transport, order, progress):
        is_waiting = labels[rows] == transport.dummy
        entries, rows = entries[is_waiting], rows[is_waiting]
        preferring = rows[priced[entries, rows] == least[rows]]
        priced[entries, rows] = np.inf
        least[preferring] = priced[:, preferring].min(axis=0)
        # In a tie the center takes the row, since the later one may have no room for it.
        savings = least[rows] + tuning.TIE_WIDTHS * width - transport.costs[entries, rows]
        rows, savings = rows[savings > 0], savings[savings > 0]
        taken = pack_knapsack(
            savings * transport.masses[rows], transport.loads[rows], limits[center]
        )
        labels[rows[taken]] = center
    return labels


def pack_knapsack(values: Floats, loads: Floats, room: float) -> Mask:
    """Choose the items that fit into `room` and are worth most, or nearly so.

    The items are taken greedily by value per load. Those for which that choice is closest form the
    core (Balas and Zemel 1980), which is solved exactly by meeting in the middle.
    """
    if loads.sum() <= room:
        return np.ones(len(loads), bool)
    order = np.argsort(loads / values, kind="stable")
    count = np.searchsorted(np.cumsum(loads[order])[:-1], room, "right")
    taken, rate = np.zeros(len(loads), bool), values[order[count]] / loads[order[count]]
    taken[order[:count]] = True
    core = np.argsort(np.abs(values - rate * loads), kind="stable")[: tuning.KNAPSACK_CORE]
    taken[core] = False
    room = max(room - loads[taken].sum(), 0)

    left, right = core[::2], core[1::2]
    right_loads, right_values = _sum_subsets(loads[right]), _sum_subsets(values[right])
    lightest = np.argsort(right_loads, kind="stable")
    fitting = np.searchsorted(right_loads[lightest], room - _sum_subsets(loads[left]), "right")
    most = np.append(-np.inf, np.maximum.accumulate(right_values[lightest]))
    best = (_sum_subsets(values[left]) + most[fitting]).argmax()
    partners = lightest[: fitting[best]]
    taken[left] = subset_members(len(left))[best]
    taken[right] = subset_members(len(right))[partners[right_values[partners].argmax()]]
    return taken


def _sum_subsets(values: Floats) -> Floats:
    return np.einsum("ij,j->i", _tabulate_subsets(len(values)), values)


@cache
def _tabulate_subsets(count: int) -> Floats:
    return subset_members(count).astype(float)


def _list_arcs(
    transport: Transportation, centers: Ints, progress: Progress
) -> Iterator[tuple[int, Ints, Ints]]:
    """Yield each of the `centers`, with the indices of its entries in `transport.costs`."""
    if not transport.has_shortlists:
        for center in centers:
            progress()
            yield center, np.full(len(transport), center), np.arange(len(transport))
        return
    listed = transport.shortlists.ravel().astype(np.min_scalar_type(transport.dummy))
    ends = np.cumsum(np.bincount(listed, minlength=transport.dummy))
    by_center = np.split(np.argsort(listed, kind="stable"), ends)
    for center in centers:
        progress()
        yield (center, *np.divmod(by_center[center], len(transport)))
