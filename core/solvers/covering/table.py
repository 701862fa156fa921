"""Which sites cover which cells of the demand that the required sites leave uncovered."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...model.problem import Problem
from ...progress import Progress
from ...travel.costs import Costs
from ..cost_table import allow_estimates, shortlist_columns
from ..quotas import Quotas
from .model import collect_covers

COVER_ENTRIES = 16_000_000  # A table of this size holds 4,000 places that are all sites.
WIDEST_TABLE = 4000  # With more sites the table grows instead, or its cells would be too coarse.
CELLS_PER_CENTER = 300  # Where the places do not fit, this many cells trace one center's circle.
LEAST_CELLS = 2000  # Fewer cells would hardly be quicker.
# A shortlist of sites grows until its table has this many 1s, or this many entries.
SPARSE_ONES = 2_500_000
SPARSE_ENTRIES = 80_000_000
PROBES = 50  # This many cells tell how full the table would be.


@dataclass(frozen=True)
class CoverTable:
    """A 0/1 table, measured once for any number of new centers.

    Where the problem is small, every uncovered place is a cell and every usable site a column.

    Attributes:
        radius: The longest trip that is covered, with an allowance for rounding.
        usable: The sites that may be chosen.
        uncovered: The places that no required site covers.
        cells: The table's rows.
        starts: The first of the uncovered places in each cell.
        columns: The sites that are the table's columns.
        covers: (cells, columns) The 0/1 table. Over terrain it may rest on estimates.
    """

    radius: float
    usable: Ints
    uncovered: Costs
    cells: Costs
    starts: Ints
    columns: Ints
    covers: sparse.csc_matrix

    @classmethod
    def of(cls, places: Costs, usable: Ints, progress: Progress) -> CoverTable:
        """Measure a table that serves for up to the problem's number of new centers."""
        problem = places.problem
        radius = problem.objective.radius + problem.resolution
        uncovered = places.subset(places.existing_distance > radius)
        size = COVER_ENTRIES // min(len(usable), WIDEST_TABLE)
        if len(uncovered) > size:
            chosen = problem.new_count + problem.kept_count
            size = min(size, max(CELLS_PER_CENTER * chosen, LEAST_CELLS))
        (cells, starts), columns = uncovered.coreset(size, progress), usable
        if problem.sites.anywhere and problem.new_count and len(cells):
            columns = _shortlist(cells, usable, radius, progress)
        complete = len(cells) == len(uncovered) and len(columns) == len(usable)
        rows = cells if complete else allow_estimates(cells)
        covers = measure_covers(rows, columns, radius, progress)
        return cls(radius, usable, uncovered, cells, starts, columns, covers)

    @property
    def complete(self) -> bool:
        """Whether the table tells exactly what any choice of sites covers."""
        return self.covers.shape == (len(self.uncovered), len(self.usable))

    def bound(self, problem: Problem, cell_prices: Floats, progress: Progress) -> float:
        """Bound the uncovered weight that any choice covers, from the cells' prices.

        Those prove nothing about the places. So each place offers the same share of its weight as
        its cell does, and the Lagrangian bound is computed again.
        """
        places, usable, weights = self.uncovered, self.usable, self.uncovered.weights
        if not len(places):
            return 0.0
        sizes = np.diff(self.starts, append=len(places))
        prices = weights * np.repeat(cell_prices / self.cells.weights, sizes)
        earned, coverable = np.zeros(len(usable)), np.zeros(len(places), bool)
        limits = np.full(len(places), np.nextafter(self.radius, np.inf))
        for rows, columns, distances in places.blocks(usable, limits, progress):
            covers = distances <= self.radius
            earned[columns] += np.einsum("n,nc->c", prices[rows], covers)
            coverable[rows] |= covers.any(axis=1)
        best = earned[Quotas.of(problem, usable).best(earned)].sum()
        return float(min((weights - prices)[coverable].sum() + best, weights[coverable].sum()))


def _shortlist(cells: Costs, usable: Ints, radius: float, progress: Progress) -> Ints:
    """List the closable facilities, and as many sites near the cells as the table has room for."""
    listed = shortlist_columns(cells, usable, COVER_ENTRIES // len(cells))
    # Exact searches start from the cells, so more sites cost little but the room for their 1s.
    if len(listed) < len(usable) and allow_estimates(cells) is cells:
        probes = cells.subset(np.arange(0, len(cells), len(cells) // PROBES + 1))
        filled = measure_covers(probes, listed, radius, progress).nnz / len(probes) / len(listed)
        entries = SPARSE_ONES / max(filled, SPARSE_ONES / SPARSE_ENTRIES)
        if entries > COVER_ENTRIES:
            listed = shortlist_columns(cells, usable, int(entries) // len(cells))
    return listed


def measure_covers(
    places: Costs, sites: Ints, radius: float, progress: Progress
) -> sparse.csc_matrix:
    """Make the 0/1 table of which sites cover which places. No longer trip is measured."""
    limits = np.full(len(places), np.nextafter(radius, np.inf))
    blocks = places.blocks(sites, limits, progress) if len(places) and len(sites) else ()
    return collect_covers(blocks, radius, (len(places), len(sites)))
