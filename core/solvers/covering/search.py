"""The most demand within a distance, on any number of places.

1. Make a 0/1 table of which site covers which cell of demand.
2. Solve the maximal covering problem on it.
3. For a bound on the real places, let each offer the same share of its weight as its cell does.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...model.options import Effort
from ...model.problem import Problem
from ...progress import Progress
from ..cost_table import CostTable
from ..quotas import Quotas
from ..specialist import SearchResult, SiteSearch, Specialist
from .max_cover import Covering, max_cover
from .screening import ScreenedCoverageSearch, find_covers, find_limits

COVER_ENTRIES = 16_000_000  # With so many, 4,000 places that are all sites are searched exactly.
CELLS_PER_CIRCLE = 300  # Where the places do not fit, this many cells trace one center's circle.


@dataclass(frozen=True)
class CoverageSearch:
    """Which of a cost table's sites cover which cells."""

    table: CostTable
    radius: float
    starts: Ints  # The first place of each cell.
    weights: Floats  # The weight of each cell.
    wanted: Ints  # The cells that some column covers, but no required site.
    covers: Mask  # (wanted, columns)

    @classmethod
    def of(cls, table: CostTable, progress: Progress) -> CoverageSearch:
        """Make the 0/1 table. Its entries are small and quick, so its cells can be finer."""
        places, problem, width = table.places, table.places.problem, len(table.columns)
        radius, size = problem.objective.radius + problem.resolution, COVER_ENTRIES // width
        if len(places) > size:
            size = min(size, CELLS_PER_CIRCLE * (problem.new_count + problem.kept_count))
        if min(size, len(places)) <= len(table.cells):
            cells, starts, covers = table.cells, table.starts, table.distances <= radius
        else:
            cells, starts = places.coreset(size, progress)
            covers = find_covers(cells, table.columns, radius, progress)
        wanted = np.flatnonzero((cells.existing_distance > radius) & covers.any(axis=1))
        return cls(table, radius, starts, cells.weights, wanted, covers[wanted])

    def __call__(
        self, problem: Problem, start: Ints, effort: Effort, progress: Progress
    ) -> SearchResult:
        columns, weights = self.table.columns, self.weights[self.wanted]
        quotas = Quotas.of(problem, columns)
        first = quotas.best(np.isin(columns, start) * 1.0)
        sites, relaxed = max_cover(Covering(self.covers, weights, quotas), first, effort, progress)
        offered = np.zeros(len(self.weights))
        offered[self.wanted] = relaxed.prices / weights
        prove = partial(self._bound, problem, offered)
        return SearchResult(columns[sites] if len(weights) else start, prove)

    def _bound(self, problem: Problem, offered: Floats, progress: Progress) -> float:
        """The Lagrangian bound on the places, if each cell has `offered` this share of weight."""
        places, usable, radius = self.table.places, self.table.usable, self.radius
        coverable = places.existing_distance <= radius
        prices = places.weights * np.repeat(offered, np.diff(self.starts, append=len(places)))
        prices[coverable] = 0
        earned = np.zeros(len(usable))
        limits = find_limits(places, radius)
        for rows, columns, distances in places.blocks(usable, limits, progress):
            covers = distances <= radius
            earned[columns] += np.einsum("n,nc->c", prices[rows], covers)
            coverable[rows] |= covers.any(axis=1)
        best = earned[Quotas.of(problem, usable).best(earned)].sum()
        bound = (places.weights - prices)[coverable].sum() + best
        bound = min(bound, places.weights[coverable].sum())
        # If all weights are whole, so is any covered weight. The factor allows for rounding.
        whole = (places.weights % 1 == 0).all()
        return float(np.floor(bound * (1 + 1e-12)) if whole else bound)


def prepare_search(table: CostTable, progress: Progress) -> SiteSearch:
    """Screen the sites if the table holds estimates for centers that may stand anywhere."""
    places, problem = table.places, table.places.problem
    radius = problem.objective.radius + problem.resolution
    uncovered = places.existing_distance > radius
    if table.estimated and problem.sites.anywhere and problem.new_count and uncovered.any():
        return ScreenedCoverageSearch.of(table, places.subset(uncovered), radius, progress)
    return CoverageSearch.of(table, progress)


COVERING = Specialist(prepare_search, rim_radius=lambda problem, _: problem.objective.radius)
