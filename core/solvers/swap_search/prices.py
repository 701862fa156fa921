"""The price of every swap of an open site for a closed one.

An open site has a *slot*, which is its position in the array of open sites. Opening column j in
slot s changes the total cost by `loss[s, j] - gain[j]`.
"""

from __future__ import annotations

from copy import copy
from typing import Protocol

import numpy as np

from ...arrays import Floats, Ints, chunks, run_starts
from ...objectives.base import SharedObjective
from ..quotas import Quotas


class SwapPrices(Protocol):
    """Open sites among c columns, and what each swap would do. The searches need no more."""

    sites: Ints  # (p,)
    gain: Floats  # (c,) What opening a column saves while all the open sites stay.
    loss: Floats  # (p, c) What closing a slot then adds; infinite if the quotas forbid the swap.
    swap_work: int  # About how many entries of the table one swap reads.

    @property
    def total(self) -> float:
        """The cost of all rows, and of the open sites."""

    def swap(self, slot: int, site: int) -> None:
        """Open `site` in place of the one in `slot`, and bring the prices up to date."""

    def copy(self) -> SwapPrices:
        """A copy whose swaps leave this one alone."""


def price_rows(extra: Floats, if_closed: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """What some rows add to `gain` and `loss`, if each goes to its cheapest open site.

    `extra` is (n, c): how much more than now each row would pay at each column. It is overwritten.
    `if_closed` is how much more each would pay at its second choice. The rows are sorted by slot,
    and `starts` says where each slot's rows begin. The loss has a line for each of those slots.
    """
    zeros = np.zeros(extra.shape[1])  # NumPy compares with a row twice as fast as with a scalar.
    gain = -np.minimum(extra, zeros).sum(axis=0)
    np.maximum(extra, zeros, out=extra)
    np.minimum(extra, if_closed[:, None], out=extra)
    return gain, np.add.reduceat(extra, starts)


class NearestPrices:
    """Swap prices when each row goes to its cheapest open site (Resende and Werneck 2007).

    The (n, c) `costs` are finite and include the rows' weights. At least two sites are open. A swap
    reprices only the rows whose first or second choice it changes.
    """

    def __init__(self, costs: Floats, sites: Ints, quotas: Quotas | None = None) -> None:
        quotas = quotas or Quotas.plain(len(sites), costs.shape[1])
        self.costs, self.fees, self.sites = costs, quotas.fees, sites.copy()
        self.swap_work = costs.size // len(sites) + 1
        self.gain = -quotas.fees
        self.loss: Floats = quotas.barred()[quotas.groups[sites]] - quotas.fees[sites, None]
        self.slots = np.zeros(len(costs), np.intp)  # The slot of each row's cheapest open site.
        self.first, self.second = np.zeros(len(costs)), np.zeros(len(costs))
        self._find_choices(np.arange(len(costs)))
        self._add_rows(np.arange(len(costs)), +1)

    @property
    def total(self) -> float:
        return float(self.first.sum() + self.fees[self.sites].sum())

    def swap(self, slot: int, site: int) -> None:
        closed, opened = self.costs[:, self.sites[slot]], self.costs[:, site]
        rows = np.flatnonzero((closed <= self.second) | (opened < self.second))
        self._add_rows(rows, -1)
        self.loss[slot] += self.fees[self.sites[slot]] - self.fees[site]
        self.sites[slot] = site
        self._find_choices(rows)
        self._add_rows(rows, +1)

    def copy(self) -> NearestPrices:
        other = copy(self)
        for name in ("sites", "gain", "loss", "slots", "first", "second"):
            setattr(other, name, getattr(self, name).copy())
        return other

    def _find_choices(self, rows: Ints) -> None:
        costs = self.costs[np.ix_(rows, self.sites)]
        each, slots = np.arange(len(rows)), costs.argmin(axis=1)
        self.slots[rows], self.first[rows] = slots, costs[each, slots]
        costs[each, slots] = np.inf
        self.second[rows] = costs.min(axis=1)

    def _add_rows(self, rows: Ints, sign: int) -> None:
        """Add these rows' part in every price, or with a `sign` of -1 take it out."""
        rows = rows[np.argsort(self.slots[rows], kind="stable")]
        for some in chunks(len(rows), len(self.gain)):
            part = rows[some]
            first, starts = self.first[part], run_starts(self.slots[part])
            extra = self.costs[part] - first[:, None]
            gain, loss = price_rows(extra, self.second[part] - first, starts)
            self.gain += sign * gain
            self.loss[self.slots[part[starts]]] += sign * loss


class SharedPrices:
    """Swap prices when every open site pulls on every row, so that a swap changes them all.

    `pulls` is (n, c), and `existing` is the pull of the required sites on each row.
    """

    def __init__(
        self,
        objective: SharedObjective,
        weights: Floats,
        existing: Floats,
        pulls: Floats,
        sites: Ints,
        quotas: Quotas,
    ) -> None:
        self.objective, self.weights, self.existing = objective, weights, existing
        self.pulls, self.sites, self.swap_work = pulls, sites.copy(), pulls.size * len(sites)
        self._barred = quotas.barred()[quotas.groups[sites]]
        self._reprice()

    def swap(self, slot: int, site: int) -> None:
        self.sites = self.sites.copy()
        self.sites[slot] = site
        self._reprice()

    def copy(self) -> SharedPrices:
        return copy(self)  # A swap replaces the arrays that it changes, so they can be shared.

    def _reprice(self) -> None:
        states = self.existing + self.pulls[:, self.sites].sum(axis=1)
        self.total = float(self.weights @ self.objective.cost(states))
        with_one_more = self._totals_with_each_column(states)
        # Summing anew is exact, where taking a strong pull from the sum would round the rest away.
        others = (np.delete(self.sites, slot) for slot in range(len(self.sites)))
        without = (self.existing + self.pulls[:, each].sum(axis=1) for each in others)
        swapped = np.array([self._totals_with_each_column(each) for each in without])
        self.gain, self.loss = self.total - with_one_more, swapped - with_one_more + self._barred

    def _totals_with_each_column(self, states: Floats) -> Floats:
        totals = np.zeros(self.pulls.shape[1])
        for rows in chunks(*self.pulls.shape):
            costs = self.objective.cost(states[rows, None] + self.pulls[rows])
            totals += np.einsum("n,nc->c", self.weights[rows], costs)
        return totals
