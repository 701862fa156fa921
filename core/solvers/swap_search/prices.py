"""The prices of swapping an open site for a closed one.

An open site has a *slot*, which is its position in the array of open sites.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from copy import copy
from typing import ClassVar, TypeVar

import numpy as np

from ...arrays import Floats, Ints, chunks, run_starts
from ..quotas import Quotas

LEAST_SAVING = 1e-10  # A saving of a smaller share of the total may be due to rounding.
# A perturbation makes 2 to 6 swaps. One would be undone at once, and more would lose what was good.
FORCED_SWAPS = (2, 7)

Prices = TypeVar("Prices", bound="SwapPrices")


class SwapPrices(ABC):
    """Open sites among c columns, and what swaps would do. The searches need no more.

    Attributes:
        CHANGING: The attributes that a swap changes in place, and that `copy` must copy.
        sites: (p,) The open columns.
        width: The number of columns.
        swap_work: About how many entries of the table it takes to find and make one swap.
        last_slot: `find_swap` goes on after this slot.
    """

    CHANGING: ClassVar[tuple[str, ...]]

    sites: Ints
    width: int
    swap_work: int
    last_slot = -1

    @property
    @abstractmethod
    def total(self) -> float:
        """The cost of all rows, and of the open sites."""

    @property
    def rank(self) -> tuple[float, ...]:
        """The total, and then whatever breaks ties. Lower is better."""
        return (self.total,)

    @abstractmethod
    def price_slot(self, slot: int) -> Floats:
        """Compute what opening each column in this slot adds to the total.

        It is infinite if the quotas forbid the swap, and may be if another swap is better.
        """

    @abstractmethod
    def price_site(self, site: int) -> Floats:
        """Compute what opening this column in each slot adds; infinite where it is forbidden."""

    @abstractmethod
    def swap(self, slot: int, site: int) -> None:
        """Open `site` in place of the one in `slot`, and bring the prices up to date."""

    def find_slot(self, site: int) -> int:
        """Find the slot in which opening this column costs least."""
        return int(self.price_site(site).argmin())

    def find_site(self, slot: int) -> int | None:
        """Find the best column for this slot, or None if none is better than its own."""
        changes = self.price_slot(slot)
        changes[self.sites] = np.inf
        site = int(changes.argmin())
        return site if changes[site] < -LEAST_SAVING * self.total else None

    def find_swap(self) -> tuple[int, int] | None:
        """Find a slot and a better column for it, or None. The slots take turns."""
        for _ in self.sites:
            self.last_slot = (self.last_slot + 1) % len(self.sites)
            if (site := self.find_site(self.last_slot)) is not None:
                return self.last_slot, site
        return None

    def force_swaps(self, rng: np.random.Generator) -> None:
        """Open a few random columns, each in the slot where that costs least."""
        for _ in range(rng.integers(*FORCED_SWAPS)):
            site = self.draw_site(rng)
            self.swap(self.find_slot(site), site)

    def draw_site(self, rng: np.random.Generator) -> int:
        """Draw a column that is not open."""
        return int(rng.choice(np.delete(np.arange(self.width), self.sites)))

    def copy(self: Prices) -> Prices:
        """Make a copy whose swaps leave this one alone."""
        other = copy(self)
        for name in self.CHANGING:
            setattr(other, name, getattr(self, name).copy())
        return other


class TabledPrices(SwapPrices):
    """Prices that are kept for every swap: column j in slot s adds `loss[s, j] - gain[j]`.

    Attributes:
        gain: (c,) What opening a column saves while all the open sites stay.
        loss: (p, c) What closing a slot then adds. It is infinite if the quotas forbid the swap.
    """

    gain: Floats
    loss: Floats

    def price_slot(self, slot: int) -> Floats:
        return self.loss[slot] - self.gain

    def price_site(self, site: int) -> Floats:
        return self.loss[:, site] - self.gain[site]

    def find_slot(self, site: int) -> int:
        return int(self.loss[:, site].argmin())

    def find_swap(self) -> tuple[int, int] | None:
        """Find the best swap of all, or None if it does not help."""
        changes = self.loss.min(axis=0) - self.gain
        changes[self.sites] = np.inf
        site = int(changes.argmin())
        return (self.find_slot(site), site) if changes[site] < -LEAST_SAVING * self.total else None


def price_rows(extra: Floats, if_closed: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """Compute what some rows add to `gain` and `loss`, if each goes to its cheapest open site.

    `extra` is (n, c): how much more than now each row would pay at each column. It is overwritten.
    `if_closed` is how much more each would pay at its second choice. The rows are sorted by slot,
    and `starts` says where each slot's rows begin. The loss has a line for each of those slots.
    """
    zeros = np.zeros(extra.shape[1])  # NumPy compares with a row twice as fast as with a scalar.
    gain = -np.minimum(extra, zeros).sum(axis=0)
    np.maximum(extra, zeros, out=extra)
    np.minimum(extra, if_closed[:, None], out=extra)
    return gain, np.add.reduceat(extra, starts)


class NearestPrices(TabledPrices):
    """Swap prices when each row goes to its cheapest open site (Resende and Werneck 2007).

    The (n, c) `costs` are finite and include the rows' weights. At least two sites are open. A swap
    reprices only the rows whose first or second choice it changes.
    """

    CHANGING = ("sites", "gain", "loss", "slots", "first", "second")

    def __init__(self, costs: Floats, sites: Ints, quotas: Quotas) -> None:
        self.costs, self.fees, self.sites = costs, quotas.fees, sites.copy()
        self.width, self.swap_work = costs.shape[1], costs.size // len(sites) + 1
        self.gain = -quotas.fees
        self.loss = quotas.barred()[quotas.groups[sites]] - quotas.fees[sites, None]
        self.slots, self.first, self.second = self._find_choices(np.arange(len(costs)))
        self._add_rows(np.arange(len(costs)), +1)

    @property
    def total(self) -> float:
        return float(self.first.sum() + self.fees[self.sites].sum())

    def swap(self, slot: int, site: int) -> None:
        closed, opened = self.costs[:, self.sites[slot]], self.costs[:, site]
        rows = np.flatnonzero((closed <= self.second) | (opened < self.second))
        self.loss[slot] += self.fees[self.sites[slot]] - self.fees[site]
        self.sites[slot] = site
        slots, first, second = self._find_choices(rows)
        # Costs that are capped tie, so many of those rows keep their part in the prices.
        changed = rows[
            (slots != self.slots[rows])
            | (first != self.first[rows])
            | (second != self.second[rows])
        ]
        self._add_rows(changed, -1)
        self.slots[rows], self.first[rows], self.second[rows] = slots, first, second
        self._add_rows(changed, +1)

    def _find_choices(self, rows: Ints) -> tuple[Ints, Floats, Floats]:
        """Find the slot of each row's cheapest open site, its cost, and that of the next."""
        costs = self.costs[np.ix_(rows, self.sites)]
        each, slots = np.arange(len(rows)), costs.argmin(axis=1)
        first = costs[each, slots]
        costs[each, slots] = np.inf
        return slots, first, costs.min(axis=1)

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
