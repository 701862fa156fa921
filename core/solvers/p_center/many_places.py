"""The shortest longest trip among sites, where a table cannot hold every place and site.

1. Measure some of the farthest places to the table's sites, and search those rows.
2. Add the places that this answer leaves too far, and search again, until there are none.
3. If the table lacks some sites, try samples around the best answer. Each starts from the critical
   places of the search before it, and goes on with step 2.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Floats, Ints, least_by
from ...model.options import Effort
from ...model.problem import Problem
from ...progress import Progress
from ..cost_table import TABLE_ERROR, CostTable
from ..quotas import Quotas
from ..site_samples import sample_replacements
from .relaxation import shorten_longest_trip
from .table import TableModel

BUDGET = 40_000  # All the searches together may take this many swaps.
ROUND_SHARE = 0.1  # A round may take this share of the swaps that are left.
ROUNDS = 40  # Step 2 is repeated this often at most. About ten rounds leave no place too far.
LEAST_ROWS = 50  # A round adds this many far places, and `ROWS_PER_CENTER` more for each center.
ROWS_PER_CENTER = 10  # It takes several places to pin down one circle.
HASTY_EFFORT = 0.05  # While rows are still missing, a search gets this share of the work.
SAMPLES = 4  # On a city's roads these samples of sites shorten the longest trip by about 1.5%.
SCATTERED_SITES = 2000  # A sample has this many from anywhere: a circle's middle is often empty.
BEYOND_RADIUS = 1.001  # Trips longer than this many radii are all alike, and need no measuring.


def search_many_places(
    table: CostTable, problem: Problem, start: Ints, effort: Effort, progress: Progress
) -> tuple[Ints, TableModel]:
    """Return sites that serve the places that `start` does, and the rows that step 2 ended with."""
    columns, rng = np.union1d(table.columns, start), np.random.default_rng(effort.seed)
    search = _RowSearch(table, problem, BUDGET * effort.multiple, start[:0], progress)
    best, model = search.improve(columns, start, effort)
    for _ in range(SAMPLES if len(columns) < len(table.usable) else 0):
        near = sample_replacements(problem, best, table.usable, rng)
        scattered = rng.permutation(table.usable)[:SCATTERED_SITES]
        columns = np.unique(np.concatenate([best, near, scattered]))
        found = search.improve(columns, best, effort.scaled(HASTY_EFFORT))[0]
        if np.array_equal(found, best):
            break
        best = found
    return best, model


@dataclass
class _RowSearch:
    """Takes steps 1 and 2 for one set of sites after another, out of one budget."""

    table: CostTable
    problem: Problem
    budget: float  # This many swaps are left.
    critical_places: Ints  # These decided the last search, so the next one starts with them.
    progress: Progress

    def improve(self, columns: Ints, best: Ints, effort: Effort) -> tuple[Ints, TableModel]:
        """Return some of the `columns` that are no worse than `best`, and the rows measured."""
        places, progress, rng = self.table.places, self.progress, np.random.default_rng(effort.seed)
        plan, trips = np.searchsorted(columns, best), places.trips(best, progress)
        served = np.isfinite(trips)
        radius, far = trips[served].max(initial=0), np.flatnonzero(served)
        measured, share = self.critical_places, HASTY_EFFORT
        critical = np.ones(len(measured), bool)
        distances: Floats = np.empty((0, len(columns)))
        if len(measured):
            distances, far = self._measure(measured, columns, radius), far[:0]
        model = TableModel(distances, Quotas.of(self.problem, columns))
        for _ in range(ROUNDS):
            if len(far):
                rows = _pick_farthest(self.table, far, trips[far], len(best), rng)
                more, measured = self._measure(rows, columns, radius), np.append(measured, rows)
                model = replace(model, distances=np.vstack([model.distances, more]))
                critical = np.append(critical, np.zeros(len(rows), bool))
            longest = partial(_find_longest, model.distances)
            plan = min(plan, np.searchsorted(columns, best), key=longest)
            plan, work = shorten_longest_trip(
                model, plan, critical, effort.scaled(share), ROUND_SHARE * self.budget, progress
            )
            self.budget -= work
            trips = np.where(served, places.trips(columns[plan], progress), 0)
            if trips.max() < radius:
                best, radius = columns[plan], trips.max()
            far = np.flatnonzero(trips > longest(plan) * (1 + TABLE_ERROR))
            if not len(far):
                # No row is missing, so it is time for one search with the full effort.
                if share == 1:
                    break
                share = 1
        self.critical_places = np.unique(measured[critical])
        return best, model

    def _measure(self, rows: Ints, columns: Ints, radius: float) -> Floats:
        """Measure the table of these places. Trips are cut off just beyond `radius`."""
        places = self.table.places.subset(rows)
        caps = np.minimum(places.existing_distance, radius * BEYOND_RADIUS)
        return replace(places, existing_distance=caps).table(columns, self.progress)


def _pick_farthest(
    table: CostTable, far: Ints, trips: Floats, count: int, rng: np.random.Generator
) -> Ints:
    """Of the `far` places, pick the farthest in some of the cells, and the farthest of all."""
    worst = least_by(np.searchsorted(table.starts, far, "right"), -trips)
    worst = worst[np.argsort(-trips[worst], kind="stable")]
    others = rng.permutation(worst[count:])[: LEAST_ROWS + ROWS_PER_CENTER * count]
    return np.sort(far[np.append(worst[:count], others)])


def _find_longest(distances: Floats, plan: Ints) -> float:
    """Find the longest distance from any row to the nearest of the plan's columns."""
    return float(distances[:, plan].min(axis=1).max(initial=0))
