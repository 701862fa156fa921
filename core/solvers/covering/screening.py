"""The most demand within a distance, where a cost table holds only estimates, as over terrain.

1. Keep the places that no required site covers, and add sites near them to the table's.
2. Solve the maximal covering problem on the estimates, which also ranks the sites.
3. Measure exactly what the best-ranked sites cover, on far finer cells, and solve it again.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...model.options import Effort
from ...model.problem import Problem
from ...progress import Progress
from ...travel.costs import Costs
from ..cost_table import CostTable
from ..quotas import Quotas
from ..site_samples import shortlist_sites
from ..specialist import SearchResult
from .max_cover import Covering, max_cover

SCREENING_CELLS = 2000  # So many cells rank the sites about as well as the estimates allow.
SCREENING_SITES = 4000  # This many sites near the uncovered demand join those of the table.
FINALISTS_PER_CENTER = 40  # This many sites for each center are measured exactly.
FINAL_ENTRIES = 4_000_000  # The exact table has this many entries, or a row for each place.
EFFORT = 0.1  # The polish moves every center anyway, so a short annealing does as well as a long.


@dataclass(frozen=True)
class ScreenedCoverageSearch:
    """Which sites seem to cover which cells of the demand that is not yet covered."""

    uncovered: Costs
    radius: float
    cells: Costs
    columns: Ints
    covers: Mask  # (cells, columns)

    @classmethod
    def of(
        cls, table: CostTable, uncovered: Costs, radius: float, progress: Progress
    ) -> ScreenedCoverageSearch:
        cells = uncovered.coreset(max(SCREENING_CELLS, len(table.cells)), progress)[0]
        columns = np.union1d(table.columns, shortlist_sites(cells, table.usable, SCREENING_SITES))
        covers = find_covers(replace(cells, problem=table.cells.problem), columns, radius, progress)
        return cls(uncovered, radius, cells, columns, covers)

    def __call__(
        self, problem: Problem, start: Ints, effort: Effort, progress: Progress
    ) -> SearchResult:
        quotas, effort = Quotas.of(problem, self.columns), effort.scaled(EFFORT)
        first = quotas.best(np.isin(self.columns, start) * 1.0)
        covering = Covering(self.covers, self.cells.weights, quotas)
        best, relaxed = max_cover(covering, first, effort, progress)
        finalists = np.union1d(best, quotas.best(relaxed.earned, FINALISTS_PER_CENTER))
        sites = self.columns[finalists]
        cells = self.uncovered.coreset(max(FINAL_ENTRIES // len(sites), len(self.cells)), progress)[
            0
        ]
        covers = find_covers(cells, sites, self.radius, progress)
        covering = Covering(covers, cells.weights, quotas.take(finalists))
        chosen = max_cover(covering, np.searchsorted(finalists, best), effort, progress)[0]
        return SearchResult(sites[chosen], lambda _: None)


def find_covers(cells: Costs, sites: Ints, radius: float, progress: Progress) -> Mask:
    """Mark which of the sites cover each cell. A cell that a required site covers may be blank."""
    covers = np.zeros((len(cells), len(sites)), bool)
    for rows, columns, distances in cells.blocks(sites, find_limits(cells, radius), progress):
        covers[np.ix_(rows, columns)] = distances <= radius
    return covers


def find_limits(places: Costs, radius: float) -> Floats:
    """How far to measure from each place: not at all if a required site covers it."""
    return np.where(places.existing_distance > radius, np.nextafter(radius, np.inf), 0)
