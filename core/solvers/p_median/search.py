"""The p-median problem on any number of places.

1. Select sites on the cost table, whose rows may be cells of many places.
2. If they are, polish the selection by swaps on the places. Anywhere on roads, `on_roads` does so.
3. The cells' prices prove nothing about the places. So derive prices for the places from them, and
   compute the bound again from those.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...model.options import Effort
from ...model.problem import Problem
from ...objectives.base import TripSum, charge_unserved
from ...progress import Progress
from ..cost_table import CostTable
from ..quotas import Quotas
from ..swap_search.polish import polish
from ..swap_search.search import sum_savings
from .lagrangian import Selection, compute_bound
from .on_roads import RoadSearch, is_too_coarse, needs_road_search
from .selection import select, select_greedily

# A place's price is its cell's, plus one of these shares of what it pays more than its cell does.
# Which gives the better bound depends on the objective, so both are tried.
PRICE_SHARES = (0.25, 1)
WIDE = 1000  # A table of cells that has more columns than this is searched only roughly.


class PMedianSearch:
    """Chooses sites for a sum of trips. Each search starts from the one before, if there is one."""

    def __init__(self, table: CostTable, trip_sum: TripSum, seed: int) -> None:
        self._table, self._places = table, table.places.priced_by(trip_sum)
        self._rng, self.trip_sum = np.random.default_rng(seed), trip_sum
        self._selection: Selection | None = None

    @cached_property
    def _costs(self) -> Floats:
        # A solver that is given its start never asks for these.
        return self._table.weighted_costs(self.trip_sum, self._places.penalty)

    @cached_property
    def _on_roads(self) -> RoadSearch | None:
        table = self._table
        return RoadSearch(table, self._places, self._rng) if needs_road_search(table) else None

    def choose(self, problem: Problem, effort: Effort, progress: Progress) -> Ints:
        """Choose sites for the problem's counts, which are no lower than in the last call."""
        table, quotas = self._table, Quotas.of(problem, self._table.columns)
        if self._on_roads and is_too_coarse(table, quotas.count):
            chosen = table.columns[select_greedily(self._costs, quotas, progress)]
            return self._on_roads.improve(chosen, table.columns, effort, progress)
        weights, rough = table.cells.weights, table.fine is not None and len(table.columns) > WIDE
        found = select(self._costs, quotas, weights, effort, progress, self._selection, rough=rough)
        self._selection, chosen = found, table.columns[found.sites]
        if self._on_roads:
            return self._on_roads.improve(chosen, table.columns[found.core], effort, progress)
        # Where exact trips are slow to measure, another objective's start is not worth a polish.
        is_start = self.trip_sum is not problem.objective
        if table.fine is None or (is_start and table.estimated):
            return chosen
        return polish(
            table.fine.priced_by(self.trip_sum), chosen, table.usable, self._rng, progress
        )

    def bound(self, chosen: Ints, progress: Progress) -> float | None:
        """Find a lower bound on the cost of the table's places, from the last choice's prices."""
        table, places, found = self._table, self._places, self._selection
        if found is None:
            return None
        if table.fine is None:
            return found.bound
        if found.unserved or places.score(self.trip_sum, chosen, progress).unserved:
            return None
        sizes = np.diff(table.starts, append=len(places))
        place_trips = places.trips(table.columns[found.sites], progress)
        cell_trips = np.repeat(table.distances[:, found.sites].min(axis=1), sizes)
        place_paid, cell_paid = (
            charge_unserved(self.trip_sum.cost(trips), places.penalty)
            for trips in (place_trips, cell_trips)
        )
        cell_prices = np.repeat(found.prices / table.cells.weights, sizes)
        # No place offers more than it would pay without any of the chosen sites.
        most = np.where(np.isinf(places.existing_cost), places.penalty, places.existing_cost)
        more = place_paid - cell_paid
        offers = [np.minimum(cell_prices + share * more, most) for share in PRICE_SHARES]
        earned = np.zeros((len(offers), len(table.usable)))
        for rows, columns, costs in places.blocks(table.usable, np.max(offers, axis=0), progress):
            weights = places.weights[rows]
            for total, prices in zip(earned, offers):
                total[columns] += sum_savings(weights[:, None] * costs, weights * prices[rows])
        quotas = Quotas.of(places.problem, table.usable)
        return max(
            compute_bound(places.weights * prices, total, quotas)
            for total, prices in zip(earned, offers)
        )
