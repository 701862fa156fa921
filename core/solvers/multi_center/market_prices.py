"""Gains and swap prices for market share, on a table of odds.

With the required sites open, row i leaves the weight w[i] to others. More stores cut that to
w[i] / (1 + the sum of their odds). A store gains less the more others are open, so its gain alone
is a bound, and most columns need not be read (Minoux's lazy evaluation). The divisor is
called the row's *level*.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Ints, chunks
from ...objectives.market_share import MarketShare
from ...travel.costs import Costs
from ..quotas import Quotas
from ..swap_search.prices import SwapPrices


class MarketTable:
    """The odds of each column against the stores that are open in every plan."""

    def __init__(
        self, objective: MarketShare, cells: Costs, states: Floats, sites: Ints, distances: Floats
    ) -> None:
        self.weights, self.odds = cells.weights * objective.cost(states), np.empty_like(distances)
        sizes, self._alone = cells.problem.sites.size(sites), np.full(len(sites), np.inf)
        for some in chunks(*distances.shape):
            self.odds[some] = objective.odds(states, distances[some], sizes[some])
            self._alone[some] = _sum_gains(self.odds[some], self.weights, np.ones(len(cells)))

    def add_greedily(self, start: Ints, quotas: Quotas) -> Iterator[int]:
        """Yield the column that gains most, again and again, until the quotas are met."""
        bounds, sites = self._alone.copy(), start
        levels = 1 + self.odds[start].sum(axis=0)
        while len(allowed := quotas.addable(sites)):
            read, gains = self.find_best_gains(levels, allowed, 0, bounds)
            bounds[read] = gains
            yield (site := int(read[gains.argmax()]))
            sites, levels = np.append(sites, site), levels + self.odds[site]

    def find_best_gains(
        self, levels: Floats, columns: Ints, least: float, bounds: Floats | None = None
    ) -> tuple[Ints, Floats]:
        """Return some of the columns, and their gains. The best is among them if it gains `least`.

        No column gains more than its `bounds`, which default to what it gains alone.
        """
        bounds = self._alone if bounds is None else bounds
        columns = columns[np.argsort(-bounds[columns], kind="stable")]
        gains: list[Floats] = [np.empty(0)]
        left = self.weights / levels
        for some in chunks(len(columns), 2 * len(levels)):
            if bounds[columns[some.start]] < least:
                break
            gains.append(_sum_gains(self.odds[columns[some]], left, levels))
            least = max(least, gains[-1].max())
        found = np.concatenate(gains)
        return columns[: len(found)], found

    def price_swaps(self, sites: Ints, quotas: Quotas) -> SwapPrices:
        """Price the swaps, with these columns open."""
        return MarketPrices(self, sites, quotas)


class MarketPrices(SwapPrices):
    """Swap prices that are computed for one slot at a time, since each swap changes every row."""

    CHANGING = ("sites",)

    def __init__(self, table: MarketTable, sites: Ints, quotas: Quotas) -> None:
        self._table, self._groups, self.sites = table, quotas.groups, sites.copy()
        self.width, self.swap_work = len(table.odds), table.odds.size // 2 + 1
        self._sum_odds()

    @property
    def total(self) -> float:
        return self._total

    def price_slot(self, slot: int) -> Floats:
        table, levels, own = self._table, self._without[slot], self.sites[slot]
        allowed, changes = self._groups == self._groups[own], np.full(self.width, np.inf)
        allowed[self.sites] = False
        worth = _sum_gains(table.odds[own, None], table.weights / levels, levels)[0]
        read, gains = table.find_best_gains(levels, np.flatnonzero(allowed), worth)
        changes[read] = worth - gains
        return changes

    def price_site(self, site: int) -> Floats:
        totals = (self._table.weights / (self._without + self._table.odds[site])).sum(axis=1)
        allowed = self._groups[self.sites] == self._groups[site]
        return np.where(allowed, totals - self._total, np.inf)

    def swap(self, slot: int, site: int) -> None:
        self.sites[slot] = site
        self._sum_odds()

    def _sum_odds(self) -> None:
        """Find each row's level without each slot, from the sums of the slots before and after it.

        Subtracting a slot's odds from the whole sum would lose the rest where they are large.
        """
        odds = self._table.odds
        self._without = np.empty((len(self.sites), odds.shape[1]))
        before, after = np.ones(odds.shape[1]), np.zeros(odds.shape[1])
        for slot, site in enumerate(self.sites):
            self._without[slot] = before
            before += odds[site]
        for slot in reversed(range(len(self.sites))):
            self._without[slot] += after
            after += odds[self.sites[slot]]
        self._total = float((self._table.weights / before).sum())


def _sum_gains(odds: Floats, left: Floats, levels: Floats) -> Floats:
    """Sum what each line of `odds` wins of the weight that is `left` to others at these levels."""
    shares = odds + levels
    return np.einsum("cn,n->c", np.divide(odds, shares, out=shares), left)
