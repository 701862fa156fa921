"""Open columns of a 0/1 table, and what every swap would do to the weight that they cover."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, Mask, chunks, sum_marked


class CoverPrices:
    """Swap prices for a 0/1 table, where they can be kept far more cheaply than for costs.

    An open column has a *slot*, which is its position in `sites`. `held[s, j]` is the weight of the
    rows in column j that only slot s covers, and `held[-1, j]` that of the rows there that no slot
    covers. So opening column j in slot s gains `held[-1, j] + held[s, j] - held[s, sites[s]]`.

    The weights must be whole numbers, so that every sum is exact in any order.
    """

    def __init__(self, covers: Mask, weights: Floats, sites: Ints) -> None:
        self.covers, self.weights, self.sites = covers, weights, sites.copy()
        self._columns = np.ascontiguousarray(covers.T)
        self.counts = covers[:, sites].sum(axis=1)  # How many slots cover each row.
        # Where only one slot covers a row, the sum of the covering slots is that slot.
        self._slot_sums = covers[:, sites] @ np.arange(len(sites))
        # The last line but one takes the weight that several slots cover, and is never read.
        self.held = np.zeros((len(sites) + 2, covers.shape[1]))
        self._lines = self._find_lines(np.arange(len(covers)))
        order = np.argsort(self._lines, kind="stable")
        for some in chunks(len(order), covers.shape[1] // 4):
            rows = order[some]
            lines = np.unique(self._lines[rows])
            amounts = (lines[:, None] == self._lines[rows]) * self.weights[rows]
            self.held[lines] += sum_marked(amounts, covers[rows])

    def swap(self, slot: int, site: int) -> int:
        """Open `site` in place of the one in `slot`. Returns how many entries that had to read."""
        opened = self._columns[site]
        rows = (opened != self._columns[self.sites[slot]]).nonzero()[0]
        change = 2 * opened[rows] - 1
        self.sites[slot] = site
        self.counts[rows] += change
        self._slot_sums[rows] += change * slot
        before, after = self._lines[rows], self._find_lines(rows)
        self._lines[rows] = after
        moved = before != after
        rows, each = rows[moved], np.arange(np.count_nonzero(moved))
        amounts = np.zeros((len(self.held), len(rows)))
        amounts[after[moved], each] = weights = self.weights[rows]
        amounts[before[moved], each] = -weights
        amounts[-2] = 0
        lines = np.nonzero(amounts.any(axis=1))[0]
        self.held[lines] += sum_marked(amounts[lines], self.covers[rows])
        return len(rows) * self.covers.shape[1]

    def _find_lines(self, rows: Ints) -> Ints:
        """The line of `held` that each of these rows counts in."""
        counts = self.counts[rows]
        return np.where(counts == 1, self._slot_sums[rows], len(self.sites) + (counts == 0))
