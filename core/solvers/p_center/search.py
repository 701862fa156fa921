"""The shortest longest trip, on any number of places and sites.

Few places decide the longest trip, so a large problem is solved by row generation:

1. Solve the p-center problem for some of the farthest places.
2. Add the places that this answer leaves too far, and solve again, until there are none.
3. If there were too many sites for the table, repeat that on samples around the best answer.

The search keeps serving the places that its start serves.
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
from ..specialist import SearchResult, Specialist
from .free_centers import center_circles
from .set_covers import least_radius, longest_trip, p_center

ROUNDS = 40  # About ten rounds of adding rows leave no place too far.
LEAST_ROWS = 50  # A round adds this many far places, and `ROWS_PER_CENTER` more for each center.
ROWS_PER_CENTER = 10  # It takes several places to pin down one circle.
HASTY_EFFORT = 0.05  # While rows are still missing, a good choice is as useful as the best.
SAMPLES = 4  # On a city's roads these samples of sites shorten the longest trip by about 1.5%.
SCATTERED_SITES = 2000  # A sample has this many from anywhere: a circle's middle is often empty.
BEYOND_RADIUS = 1.001  # Trips longer than this many radii are all alike, and need no measuring.
RIM_CUT = 1e-4  # Free centers try circles that are this share smaller than the best so far.


@dataclass(frozen=True)
class LongestTripSearch:
    """The search on one cost table."""

    table: CostTable

    def __call__(
        self, problem: Problem, start: Ints, effort: Effort, progress: Progress
    ) -> SearchResult:
        table, columns = self.table, self.table.columns
        served = np.isfinite(table.places.trips(start, progress))
        if table.fine is None:
            distances, quotas = table.distances[served], Quotas.of(problem, columns)
            best = columns[p_center(distances, quotas, table.find_columns(start), effort, progress)]
        else:
            columns = np.union1d(columns, start)
            best, distances = self._generate_rows(problem, columns, start, effort, progress)
            if len(columns) < len(table.usable):
                best = self._search_samples(problem, best, effort.scaled(HASTY_EFFORT), progress)
        if not served.all():  # Another choice might leave out other demand, so nothing is proven.
            return SearchResult(best, lambda _: None)
        radius = float(table.places.trips(best, progress).max())
        prove = partial(least_radius, distances, Quotas.of(problem, columns), radius)
        return SearchResult(best, prove)

    def _search_samples(
        self, problem: Problem, best: Ints, effort: Effort, progress: Progress
    ) -> Ints:
        usable, rng = self.table.usable, np.random.default_rng(effort.seed)
        for _ in range(SAMPLES):
            near = sample_replacements(problem, best, usable, rng)
            scattered = rng.permutation(usable)[:SCATTERED_SITES]
            columns = np.unique(np.concatenate([best, near, scattered]))
            found = self._generate_rows(problem, columns, best, effort, progress)[0]
            if np.array_equal(found, best):
                break
            best = found
        return best

    def _generate_rows(
        self, problem: Problem, columns: Ints, best: Ints, effort: Effort, progress: Progress
    ) -> tuple[Ints, Floats]:
        """The best choice among `columns`, and the distances of the places that decided it."""
        places, rng = self.table.places, np.random.default_rng(effort.seed)
        quotas, slots = Quotas.of(problem, columns), np.searchsorted(columns, best)
        trips = places.trips(best, progress)
        served = np.isfinite(trips)
        radius, far = trips[served].max(initial=0), np.flatnonzero(served)
        distances, used = np.empty((0, len(columns))), effort.scaled(HASTY_EFFORT)
        for _ in range(ROUNDS):
            if len(far):
                rows = places.subset(self._pick_farthest(far, trips[far], len(best), rng))
                caps = np.minimum(rows.existing_distance, radius * BEYOND_RADIUS)
                more = replace(rows, existing_distance=caps).table(columns, progress)
                distances = np.vstack([distances, more])
            slots = min(slots, np.searchsorted(columns, best), key=partial(longest_trip, distances))
            slots = p_center(distances, quotas, slots, used, progress)
            trips = np.where(served, places.trips(columns[slots], progress), 0)
            if trips.max() < radius:
                best, radius = columns[slots], trips.max()
            far = np.flatnonzero(trips > longest_trip(distances, slots) * (1 + TABLE_ERROR))
            if not len(far):
                if used is effort:
                    break
                used = effort
        return best, distances

    def _pick_farthest(
        self, far: Ints, trips: Floats, count: int, rng: np.random.Generator
    ) -> Ints:
        """Of the `far` places, pick the farthest in some of the cells, and the farthest of all."""
        worst = least_by(np.searchsorted(self.table.starts, far, "right"), -trips)
        worst = worst[np.argsort(-trips[worst], kind="stable")]
        others = rng.permutation(worst[count:])[: LEAST_ROWS + ROWS_PER_CENTER * count]
        return np.sort(far[np.append(worst[:count], others)])


P_CENTER = Specialist(
    prepare_search=lambda table, _: LongestTripSearch(table),
    rim_radius=lambda _, longest: longest * (1 - RIM_CUT),
    recenter=center_circles,
)
