"""Open columns of a 0/1 table, and what every swap would do to the weight that they cover."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, Mask, chunks


class Cover:
    """Opening column j in slot s gains `held[-1, j] + held[s, j] - held[s, sites[s]]`.

    `held[s, j]` is the weight in column j that only slot s covers, and `held[-1, j]` the weight
    there that none does. Weights are whole numbers, so every sum is exact in any order.
    """

    def __init__(self, covers: Mask, weights: Floats, sites: Ints) -> None:
        self.covers, self.weights, self.sites = covers, weights.copy(), sites.copy()
        self._columns = np.ascontiguousarray(covers.T)
        self.counts = covers[:, sites].sum(axis=1)
        self._slot_sums = covers[:, sites] @ np.arange(len(sites))  # names a sole slot
        # The last row but one takes the weight that several slots cover, and is never read.
        self.held = np.zeros((len(sites) + 2, covers.shape[1]))
        self._owners = self._owners_of(np.arange(len(covers)))
        order = np.argsort(self._owners, kind="stable")
        for some in chunks(len(order), covers.shape[1] // 4):
            rows = order[some]
            self._book(rows, self._owners[rows], self.weights[rows])

    def swap(self, slot: int, site: int) -> int:
        """Open `site` in place of the one in `slot`. Returns how many entries that read."""
        opened = self._columns[site]
        rows = (opened != self._columns[self.sites[slot]]).nonzero()[0]
        change = 2 * opened[rows] - 1
        self.sites[slot] = site
        self.counts[rows] += change
        self._slot_sums[rows] += change * slot
        before, after = self._owners[rows], self._owners_of(rows)
        self._owners[rows] = after
        moved = before != after
        rows, each = rows[moved], np.arange(np.count_nonzero(moved))
        amounts = np.zeros((len(self.held), len(rows)))
        amounts[after[moved], each] = weights = self.weights[rows]
        amounts[before[moved], each] = -weights
        amounts[-2] = 0
        touched = np.nonzero(amounts.any(axis=1))[0]
        self.held[touched] += amounts[touched] @ self.covers[rows].astype(float)
        return len(rows) * self.covers.shape[1]

    def stress(self, row: int) -> None:
        """Add 1 to the weight of a row that is not covered."""
        self.weights[row] += 1
        self.held[-1] += self.covers[row]

    def _owners_of(self, rows: Ints) -> Ints:
        counts = self.counts[rows]
        return np.where(counts == 1, self._slot_sums[rows], len(self.sites) + (counts == 0))

    def _book(self, rows: Ints, owners: Ints, weights: Floats) -> None:
        touched = np.unique(owners)
        amounts = (touched[:, None] == owners) * weights
        self.held[touched] += amounts @ self.covers[rows].astype(float)
