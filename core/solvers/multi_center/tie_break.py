"""Swap prices under which, of two choices that are equally good, the one with less travel wins."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, chunks, sums_by
from ...objectives.base import charge_unserved
from ...travel.costs import Costs
from ..swap_search.prices import LEAST_SAVING, SwapPrices

TOTAL_DIGITS = 13  # Totals that agree to this many digits differ only by the order of their terms.


class ThenTravel(SwapPrices):
    """Wraps other prices, and measures travel only for the swaps that leave their total alone."""

    CHANGING = ("_prices",)

    def __init__(self, prices: SwapPrices, cells: Costs, distances: Floats) -> None:
        self._prices, self._cells, self._distances = prices, cells, distances
        self.sites, self.width, self.swap_work = prices.sites.copy(), prices.width, distances.size

    @property
    def total(self) -> float:
        return self._prices.total

    @property
    def rank(self) -> tuple[float, ...]:
        travel = self._sum_travel(self._measure_trips(self.sites))
        return float(f"{self.total:.{TOTAL_DIGITS}g}"), float(travel)

    def price_slot(self, slot: int) -> Floats:
        return self._prices.price_slot(slot)

    def price_site(self, site: int) -> Floats:
        return self._prices.price_site(site)

    def swap(self, slot: int, site: int) -> None:
        self._prices.swap(slot, site)
        self.sites = self._prices.sites.copy()

    def find_site(self, slot: int) -> int | None:
        changes = self.price_slot(slot)
        changes[self.sites] = np.inf
        if changes.min() < -LEAST_SAVING * self.total:
            return int(changes.argmin())
        if not (changes <= 0).any():
            return None
        tied = np.append(self.sites[slot], np.flatnonzero(changes <= 0))
        without, travel = self._measure_trips(np.delete(self.sites, slot)), np.empty(len(tied))
        for some in chunks(len(tied), len(without)):
            travel[some] = self._sum_travel(np.minimum(self._distances[tied[some]], without))
        return int(tied[travel.argmin()]) if travel.min() < travel[0] * (1 - LEAST_SAVING) else None

    def find_slot(self, site: int) -> int:
        """Find the slot that costs least, and of those the one whose closing adds least travel."""
        trips = np.vstack([self._distances[self.sites], self._measure_trips(np.array([site]))])
        first, second = charge_unserved(
            np.partition(trips, 1, axis=0)[:2], self._cells.problem.penalty
        )
        detours = sums_by(trips.argmin(axis=0), self._cells.weights * (second - first), len(trips))
        return int(np.lexsort((detours[:-1], self.price_site(site)))[0])

    def _measure_trips(self, sites: Ints) -> Floats:
        trips = self._distances[sites].min(axis=0, initial=np.inf)
        return np.minimum(trips, self._cells.existing_distance)

    def _sum_travel(self, trips: Floats) -> Floats:
        charged = charge_unserved(trips, self._cells.problem.penalty)
        return np.einsum("...n,n->...", charged, self._cells.weights)
