"""The maximal covering problem (Church and ReVelle 1974) on a sparse 0/1 table.

The model is to choose p columns so that the rows with a 1 in any of them have the most weight.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...model.travel import Block
from ...progress import Progress
from ..quotas import Quotas

ROUNDING = 1e-12  # Sums that differ by this share of all the weight are equal.


@dataclass(frozen=True)
class Covering:
    """Rows with a weight, and the columns that cover each."""

    covers: sparse.csc_matrix  # (n, c)
    weights: Floats  # (n,)
    quotas: Quotas

    @cached_property
    def by_column(self) -> sparse.csr_matrix:
        """The transposed table. Its product with the rows' weights is what each column covers."""
        return self.covers.T

    @cached_property
    def rounding(self) -> float:
        """The weight by which two equally good choices may differ."""
        return ROUNDING * float(self.weights.sum())

    def count_covers(self, sites: Ints) -> Ints:
        """Count how many of these columns cover each row."""
        rows, bounds = self.covers.indices, self.covers.indptr
        covered = [rows[bounds[site] : bounds[site + 1]] for site in sites.tolist()]
        return np.bincount(np.concatenate([rows[:0], *covered]), minlength=len(self.weights))

    def sum_covered(self, sites: Ints) -> float:
        """Sum the weight that these columns cover."""
        return float(self.weights[self.count_covers(sites) > 0].sum())

    def weigh_left(self, sites: Ints) -> Floats:
        """Return the weight of each row that these columns leave uncovered, and 0 for the rest."""
        return self.weights * (self.count_covers(sites) == 0)

    def leaves_nothing(self, sites: Ints) -> bool:
        """Whether these columns cover every row that any column covers."""
        return bool(self.count_covers(sites)[self.covers.indices].all())

    def find_gains(self, sites: Ints, slot: int) -> Floats:
        """Find what each column would add in place of the one in `slot`; -inf if it may not."""
        others, groups = np.delete(sites, slot), self.quotas.groups
        gains = self.by_column @ self.weigh_left(others)
        gains[groups != groups[sites[slot]]] = gains[others] = -np.inf
        return gains

    def complete(self, sites: Ints, progress: Progress) -> Ints:
        """Add the column that gains most, again and again, until the quotas are met."""
        while len(allowed := self.quotas.addable(sites)):
            progress()
            gains = self.by_column @ self.weigh_left(sites)
            sites = np.append(sites, allowed[gains[allowed].argmax()])
        return sites

    def descend(self, sites: Ints, progress: Progress) -> Ints:
        """Let each slot in turn take the column that gains most, until none moves."""
        sites, slot, settled = sites.copy(), 0, 0
        while settled < len(sites):
            progress()
            gains = self.find_gains(sites, slot)
            if gains.max() > gains[sites[slot]] + self.rounding:
                sites[slot], settled = gains.argmax(), 0
            slot, settled = (slot + 1) % len(sites), settled + 1
        return sites


def collect_covers(
    blocks: Iterable[Block], radius: float, shape: tuple[int, int]
) -> sparse.csc_matrix:
    """Make the 0/1 table of the trips that are no longer than `radius`."""
    rows, columns = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    for block in blocks:
        row, column = np.divmod(np.flatnonzero(block.values <= radius), len(block.columns) or 1)
        rows.append(block.rows.astype(np.int32)[row])
        columns.append(block.columns.astype(np.int32)[column])
    pairs = np.concatenate(rows), np.concatenate(columns)
    return sparse.csc_matrix((np.ones(len(pairs[0]), bool), pairs), shape).astype(float)
