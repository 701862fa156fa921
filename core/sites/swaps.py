"""Local search over sites: open one and close another while that lowers the total."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks, run_starts
from ..progress import Progress


@dataclass(frozen=True)
class Ledger:
    """Open sites and the price of every swap, after Resende and Werneck (2007).

    Opening site j in place of `sites[s]` changes the total by `loss[s, j] - gain[j]`.
    A swap updates the arrays in place, and only for the rows that it touches.
    """

    costs: Floats  # (n, c)
    sites: Ints  # (p,)
    slots: Ints  # (n,) each row's cheapest open site, as an index into `sites`
    first: Floats  # (n,) its cost there
    second: Floats  # (n,) its cost at the next cheapest
    gain: Floats  # (c,)
    loss: Floats  # (p, c)

    @property
    def total(self) -> float:
        """The cost of serving every row from its cheapest open site."""
        return float(self.first.sum())

    def copy(self) -> Ledger:
        """A ledger whose swaps leave this one alone."""
        state = (self.sites, self.slots, self.first, self.second, self.gain, self.loss)
        return Ledger(self.costs, *(array.copy() for array in state))  # type: ignore[arg-type]


def open_sites(costs: Floats, sites: Ints) -> Ledger:
    """The ledger for at least two open `sites`."""
    rows, columns = costs.shape
    ledger = Ledger(
        costs,
        sites.copy(),
        np.zeros(rows, np.intp),
        np.zeros(rows),
        np.zeros(rows),
        np.zeros(columns),
        np.zeros((len(sites), columns)),
    )
    _rank(ledger, np.arange(rows))
    _book(ledger, np.arange(rows), +1)
    return ledger


def swap(ledger: Ledger, slot: int, site: int) -> None:
    """Open `site` in place of the one in `slot`."""
    closed, opened = ledger.costs[:, ledger.sites[slot]], ledger.costs[:, site]
    rows = np.flatnonzero((closed <= ledger.second) | (opened < ledger.second))
    _book(ledger, rows, -1)
    ledger.sites[slot] = site
    _rank(ledger, rows)
    _book(ledger, rows, +1)


def descend(ledger: Ledger, progress: Progress) -> Ledger:
    """Make the best swap until none helps."""
    while True:
        progress()
        change = ledger.loss.min(axis=0) - ledger.gain
        change[ledger.sites] = np.inf
        site, before = int(change.argmin()), ledger.total
        if change[site] >= -1e-10 * before:
            return ledger
        swap(ledger, int(ledger.loss[:, site].argmin()), site)
        if ledger.total >= before:  # the promised saving was rounding
            return ledger


def _rank(ledger: Ledger, rows: Ints) -> None:
    table = ledger.costs[np.ix_(rows, ledger.sites)]
    each, slots = np.arange(len(rows)), table.argmin(axis=1)
    ledger.slots[rows], ledger.first[rows] = slots, table[each, slots]
    table[each, slots] = np.inf
    ledger.second[rows] = table.min(axis=1)


def _book(ledger: Ledger, rows: Ints, sign: int) -> None:
    """Add the rows' part in every swap's price, or take it out."""
    rows = rows[np.argsort(ledger.slots[rows], kind="stable")]
    for some in chunks(len(rows), len(ledger.gain)):
        part = rows[some]
        extra = ledger.costs[part] - ledger.first[part, None]
        ledger.gain[:] -= sign * np.minimum(extra, 0).sum(axis=0)
        np.clip(extra, 0, (ledger.second[part] - ledger.first[part])[:, None], out=extra)
        starts = run_starts(ledger.slots[part])
        ledger.loss[ledger.slots[part[starts]]] += sign * np.add.reduceat(extra, starts)
