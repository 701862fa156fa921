"""The prices of swaps when each row lists only the few columns that are near it."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, run_starts, sums_by
from ..quotas import Quotas
from ..swap_search.prices import LEAST_SAVING, SwapPrices

CLOSED = -1  # This is the slot of a column that is not open.


class SparsePrices(SwapPrices):
    """Swap prices for a sparse table. A swap takes as long among a thousand centers as among ten.

    Each row pays its cap, less the largest of its `savings` at an open column. Both include the
    row's weight. A slot is priced from its own rows, as in Whitaker's fast interchange (1983).
    """

    CHANGING = ("sites", "slots", "gain", "choices", "best", "next_best", "unsettled")

    def __init__(
        self, savings: sparse.csc_matrix, caps: Floats, sites: Ints, quotas: Quotas
    ) -> None:
        self.by_row, self.by_column, self.sites = savings.tocsr(), savings, sites.copy()
        self.width, self.swap_work = savings.shape[1], savings.nnz // len(sites) + 1
        self.quotas, self.barred, self.caps = quotas, quotas.barred(), caps
        self.slots = np.full(self.width, CLOSED)
        self.slots[sites] = np.arange(len(sites))
        self.choices = np.full(len(caps), CLOSED)  # Each row goes to the site in this slot.
        # These are each row's two largest savings at open columns.
        self.best, self.next_best = np.zeros(len(caps)), np.zeros(len(caps))
        self._find_choices(np.arange(len(caps)), self.by_row)
        self.gain = self._sum_above(self.by_row, self.best) - quotas.fees
        # A slot is priced again only after a swap has touched its rows.
        self.unsettled = np.ones(len(sites), bool)

    @property
    def first(self) -> Floats:
        """What each row pays now."""
        return self.caps - self.best

    @property
    def second(self) -> Floats:
        """What each row would pay if its site closed."""
        return self.caps - self.next_best

    @property
    def total(self) -> float:
        return float(self.first.sum() + self.quotas.fees[self.sites].sum())

    def price_slot(self, slot: int) -> Floats:
        site, rows = self.sites[slot], np.flatnonzero(self.choices == slot)
        table, best, next_best = self.by_row[rows], self.best[rows], self.next_best[rows]
        # A column wins back part of the loss. What it saves beyond `best` is in its gain.
        np.minimum(table.data, np.repeat(best, np.diff(table.indptr)), out=table.data)
        loss = (best - next_best).sum() - self._sum_above(table, next_best)
        return loss - self.quotas.fees[site] - self.gain + self.barred[self.quotas.groups[site]]

    def price_site(self, site: int) -> Floats:
        savings = np.zeros(len(self.best))
        rows, values = self._get_column(site)
        savings[rows] = values
        losses = self.best - savings.clip(self.next_best, self.best)
        loss = sums_by(self.choices + 1, losses, len(self.sites) + 1)[1:]
        barred = self.barred[self.quotas.groups[self.sites], site]
        return loss - self.quotas.fees[self.sites] - self.gain[site] + barred

    def find_swap(self) -> tuple[int, int] | None:
        """Find a better column for an unsettled slot, or a slot for the column that gains most."""
        slots = np.flatnonzero(self.unsettled)
        for slot in np.roll(slots, -np.searchsorted(slots, self.last_slot + 1)).tolist():
            self.unsettled[slot], self.last_slot = False, slot
            if (site := self.find_site(slot)) is not None:
                return slot, site
        site = int(np.where(self.slots == CLOSED, self.gain, -np.inf).argmax())
        changes = self.price_site(site)
        if self.slots[site] == CLOSED and changes.min() < -LEAST_SAVING * self.total:
            return int(changes.argmin()), site
        return None

    def list_replacements(self, count: int) -> Ints:
        """List for each slot the `count` columns that would do best in it, its own among them."""
        nth = min(count, self.width) - 1
        slots = range(len(self.sites))
        return np.unique([self.price_slot(slot).argpartition(nth)[: nth + 1] for slot in slots])

    def swap(self, slot: int, site: int) -> None:
        closed, opened = self._get_column(self.sites[slot]), self._get_column(site)
        rows, savings = np.append(closed[0], opened[0]), np.append(closed[1], opened[1])
        rows = np.unique(rows[savings >= self.next_best[rows]])
        self.slots[self.sites[slot]], self.slots[site], self.sites[slot] = CLOSED, slot, site
        before = self.best[rows]
        self._find_choices(rows, self.by_row[rows])
        choices = self.choices[rows]
        self.unsettled[choices[choices != CLOSED]] = self.unsettled[slot] = True
        changed = before != self.best[rows]
        table, after = self.by_row[rows[changed]], self.best[rows[changed]]
        self.gain += self._sum_above(table, after) - self._sum_above(table, before[changed])

    def _get_column(self, site: int) -> tuple[Ints, Floats]:
        entries = slice(*self.by_column.indptr[site : site + 2])
        return self.by_column.indices[entries], self.by_column.data[entries]

    def _find_choices(self, rows: Ints, table: sparse.csr_matrix) -> None:
        """Find the two largest savings at open columns for some rows, whose `table` this is."""
        entries = np.flatnonzero((self.slots != CLOSED).take(table.indices))
        self.choices[rows], self.best[rows], self.next_best[rows] = CLOSED, 0, 0
        if not len(entries):
            return
        owners = rows[np.searchsorted(table.indptr, entries, "right") - 1]
        savings, starts = table.data[entries], run_starts(owners)
        self.best[owners[starts]] = np.maximum.reduceat(savings, starts)
        best = np.flatnonzero(savings == self.best[owners])
        best = best[run_starts(owners[best])]
        self.choices[owners[best]], savings[best] = self.slots[table.indices[entries[best]]], 0
        self.next_best[owners[starts]] = np.maximum.reduceat(savings, starts)

    def _sum_above(self, table: sparse.csr_matrix, floors: Floats) -> Floats:
        """For each column, sum by how much its entries exceed the `floors` of their rows."""
        excess = table.data - np.repeat(floors, np.diff(table.indptr))
        return sums_by(table.indices, np.maximum(excess, 0, out=excess), self.width)
