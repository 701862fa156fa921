"""The interchange heuristic: open one and close another while that lowers the total."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks, run_starts
from ..progress import Progress
from . import tuning
from .quotas import Quotas


@dataclass(frozen=True)
class SwapTable:
    """Open sites and the price of every swap, after Resende and Werneck (2007).

    Opening site j in place of `sites[s]` changes the total by `loss[s, j] - gain[j]`.
    A swap updates the arrays in place, and only for the rows that it touches.
    """

    costs: Floats  # (n, c)
    fees: Floats  # (c,)
    sites: Ints  # (p,)
    slots: Ints  # (n,) each row's cheapest open site, as an index into `sites`
    first: Floats  # (n,) its cost there
    second: Floats  # (n,) its cost at the next cheapest
    gain: Floats  # (c,)
    loss: Floats  # (p, c) infinite where the quotas forbid the swap

    @property
    def total(self) -> float:
        """The cost of serving every row from its cheapest open site, and of the sites."""
        return float(self.first.sum() + self.fees[self.sites].sum())

    def copy(self) -> SwapTable:
        """A table whose swaps leave this one alone."""
        state = (self.sites, self.slots, self.first, self.second, self.gain, self.loss)
        return SwapTable(self.costs, self.fees, *(array.copy() for array in state))  # type: ignore[arg-type]


def swap_table(costs: Floats, sites: Ints, quotas: Quotas | None = None) -> SwapTable:
    """The table for finite `costs` and at least two open `sites`."""
    rows, columns = costs.shape
    quotas = quotas or Quotas.plain(len(sites), columns)
    table = SwapTable(
        costs,
        quotas.fees,
        sites.copy(),
        np.zeros(rows, np.intp),
        np.zeros(rows),
        np.zeros(rows),
        -quotas.fees,
        quotas.barred()[quotas.groups[sites]] - quotas.fees[sites, None],
    )
    _rank(table, np.arange(rows))
    _book(table, np.arange(rows), +1)
    return table


def swap(table: SwapTable, slot: int, site: int) -> None:
    """Open `site` in place of the one in `slot`."""
    closed, opened = table.costs[:, table.sites[slot]], table.costs[:, site]
    rows = np.flatnonzero((closed <= table.second) | (opened < table.second))
    _book(table, rows, -1)
    table.loss[slot] += table.fees[table.sites[slot]] - table.fees[site]
    table.sites[slot] = site
    _rank(table, rows)
    _book(table, rows, +1)


def descend(table: SwapTable, progress: Progress) -> SwapTable:
    """Make the best swap until none helps."""
    while True:
        progress()
        change = table.loss.min(axis=0) - table.gain
        change[table.sites] = np.inf
        site, before = int(change.argmin()), table.total
        if change[site] >= -tuning.LEAST_SAVING * before:
            return table
        swap(table, int(table.loss[:, site].argmin()), site)
        if table.total >= before:  # the promised saving was rounding
            return table


def _rank(table: SwapTable, rows: Ints) -> None:
    offers = table.costs[np.ix_(rows, table.sites)]
    each, slots = np.arange(len(rows)), offers.argmin(axis=1)
    table.slots[rows], table.first[rows] = slots, offers[each, slots]
    offers[each, slots] = np.inf
    table.second[rows] = offers.min(axis=1)


def _book(table: SwapTable, rows: Ints, sign: int) -> None:
    """Add the rows' part in every swap's price, or take it out."""
    rows = rows[np.argsort(table.slots[rows], kind="stable")]
    zeros = np.zeros(len(table.gain))  # NumPy compares with a row twice as fast as with a scalar
    for some in chunks(len(rows), len(table.gain)):
        part = rows[some]
        extra = table.costs[part] - table.first[part, None]
        table.gain[:] -= sign * np.minimum(extra, zeros).sum(axis=0)
        np.maximum(extra, zeros, out=extra)
        np.minimum(extra, (table.second[part] - table.first[part])[:, None], out=extra)
        starts = run_starts(table.slots[part])
        table.loss[table.slots[part[starts]]] += sign * np.add.reduceat(extra, starts)
