"""One knapsack for each center, all solved at once by dynamic programming.

Belief propagation needs more than each optimum. It needs the best value with and without each
item, which follows from two tables: one that adds the items from first to last, and one that adds
them from last to first.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....arrays import Floats, Ints, expand, sums_by
from .. import tuning
from .transportation import Transportation

TOO_FULL = -1e30  # This is the value of items that do not fit, where infinity would give NaN.


class KnapsackValues(NamedTuple):
    """The most that the items of each of k knapsacks are worth."""

    by_room: Floats  # (k, units) The last column is the optimum, and each before has a unit less.
    without: Floats  # (items, k) This is the optimum if that item is left out.
    beside: Floats  # (items, k) If that item is taken, the others are worth this.


class Knapsacks:
    """Keeps the tables between calls, since making them takes longer than filling them."""

    def __init__(self, count: int, items: int, units: int) -> None:
        """Prepare for `count` knapsacks of `items` each, whose sizes are under `units`."""
        # The tables of both directions lie side by side. Each row of them is padded on the left,
        # so that a window into it is the row shifted by an item's size.
        padded = np.full((items + 1, 2 * count, 2 * units), TOO_FULL, np.float32)
        self._windows = sliding_window_view(padded, units, axis=2)
        self._tables = padded[:, :, units:]
        self._shifted = np.empty((items, 2 * count, units), np.float32)

    def solve(self, values: Floats, sizes: Ints, rooms: Ints) -> KnapsackValues:
        """Solve for (items, k) `values` and `sizes`. The `rooms` are under `units`."""
        tables, shifted, count = self._tables, self._shifted, len(rooms)
        units, every = tables.shape[2], np.arange(2 * count)
        values = np.hstack([values, values[::-1]]).astype(np.float32)
        starts = units - np.hstack([sizes, sizes[::-1]])
        tables[0, :count] = np.where(np.arange(units)[::-1] <= rooms[:, None], 0, TOO_FULL)
        tables[0, count:] = 0
        for item, table in enumerate(tables[:-1]):
            shifted[item] = self._windows[item][every, starts[item]]
            np.maximum(table, shifted[item] + values[item, :, None], out=tables[item + 1])
        # The items after each one get the room that those before it leave.
        later = tables[-2::-1, count:, ::-1].copy()
        without, beside = (_find_maxima(each[:, :count] + later) for each in (tables[:-1], shifted))
        return KnapsackValues(tables[-1, :count].astype(float), without, beside)


def _find_maxima(sums: Floats) -> Floats:
    """Do what `sums.max(axis=2)` does, which takes three times as long for such short rows."""
    starts = np.arange(0, sums.size, sums.shape[2])
    return np.maximum.reduceat(sums.ravel(), starts).reshape(sums.shape[:2])


class CenterKnapsacks:
    """Each center's knapsack, whose items are the rows that have an arc to it."""

    def __init__(self, transport: Transportation, centers: Ints, units: int) -> None:
        """The arcs lead to these (m, n) `centers`, and each capacity is cut into `units`."""
        count = len(transport.capacities)
        loads = transport.loads / np.where(transport.capacities, transport.capacities, 1)[centers]
        self._centers, self._units = centers, units
        self._loads = np.minimum(loads, 1) * (units - 1)
        owners, slots = expand(np.bincount(centers.ravel(), minlength=count))
        self._shape = tuning.KNAPSACK_ITEMS, count
        self._is_item = slots < tuning.KNAPSACK_ITEMS
        self._items = slots[self._is_item], owners[self._is_item]
        self._knapsacks = Knapsacks(count, tuning.KNAPSACK_ITEMS, units)

    def weigh(self, bids: Floats, beliefs: Floats) -> tuple[Floats, Floats, Floats]:
        """Return each knapsack's worth, and for each arc its worth without and beside that row."""
        centers, items, count = self._centers, self._items, self._shape[1]
        # A center's items are the rows that like it best. Any other only asks what its room costs.
        regrets = beliefs - beliefs.min(axis=0)
        keys = 2 * centers + regrets / (regrets.max() or 1)
        arcs = np.argsort(keys, axis=None)[self._is_item]

        # Sizes are rounded down, so what the present rows lose by that is taken off the room.
        uncounted, picked = self._loads.copy(), (beliefs.argmin(axis=0), np.arange(bids.shape[1]))
        uncounted.flat[arcs] %= 1
        used = np.ceil(sums_by(centers[picked], uncounted[picked], count) - tuning.TIE)
        rooms = np.maximum(self._units - 1 - used, 1).astype(np.intp)
        sizes = np.minimum(self._loads.astype(np.intp), rooms[centers])  # Each row fits alone.

        item_values, item_sizes = np.zeros(self._shape), np.zeros(self._shape, np.intp)
        item_values[items], item_sizes[items] = bids.flat[arcs], sizes.flat[arcs]
        found = self._knapsacks.solve(item_values, item_sizes, rooms)
        worths = found.by_room[:, -1]
        without, beside = worths[centers], found.by_room[centers, -1 - sizes]
        without.flat[arcs], beside.flat[arcs] = found.without[items], found.beside[items]
        return worths, without, beside
