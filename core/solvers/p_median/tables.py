"""The two forms of a table of costs that the Lagrangian bound works on. Costs include weights."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Union

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...progress import Progress
from ...travel.costs import Costs
from ..quotas import Quotas
from ..swap_search.prices import NearestPrices
from ..swap_search.search import sum_savings
from .sparse_prices import SparsePrices


@dataclass(frozen=True)
class DenseTable:
    """What every row pays at every column."""

    costs: Floats  # (n, c)
    caps = np.inf

    @property
    def size(self) -> int:
        return self.costs.size

    def take(self, columns: Ints) -> DenseTable:
        return DenseTable(self.costs.take(columns, axis=1))

    def sum_earnings(self, prices: Floats) -> Floats:
        """For each column, sum by how much the rows' prices exceed its costs."""
        return sum_savings(self.costs, prices)

    def count_willing(self, columns: Ints, prices: Floats) -> Ints:
        """For each row, count those of the columns that cost less than its price."""
        return np.count_nonzero(self.costs.take(columns, axis=1) < prices[:, None], axis=1)

    def price_swaps(self, sites: Ints, quotas: Quotas) -> NearestPrices:
        return NearestPrices(self.costs, sites, quotas)


@dataclass(frozen=True)
class SparseTable:
    """The most that each row pays, and how much less it pays at the few columns near it."""

    savings: sparse.csc_matrix  # (n, c)
    caps: Floats  # (n,)

    @classmethod
    def of(cls, cells: Costs, sites: Ints, caps: Floats, progress: Progress) -> SparseTable:
        """Measure the costs that are under the `caps`, which are for one unit of demand."""
        found = [(np.empty(0), np.empty(0, np.int32), np.empty(0, np.int32))]
        for rows, columns, costs in cells.blocks(sites, caps, progress):
            row, column = np.nonzero(costs < caps[rows, None])
            savings = (caps[rows][row] - costs[row, column]) * cells.weights[rows][row]
            found.append((savings, rows.astype(np.int32)[row], columns.astype(np.int32)[column]))
        savings, rows, columns = map(np.concatenate, zip(*found))
        matrix = sparse.csc_matrix((savings, (rows, columns)), (len(cells), len(sites)))
        return cls(matrix, caps * cells.weights)

    @property
    def size(self) -> int:
        return int(self.savings.nnz)

    @cached_property
    def _rows(self) -> Ints:
        """The row of each entry, in the type that NumPy indexes with fastest."""
        return self.savings.indices.astype(np.intp)

    def take(self, columns: Ints) -> SparseTable:
        return SparseTable(self.savings[:, columns], self.caps)

    def sum_earnings(self, prices: Floats) -> Floats:
        """For each column, sum by how much the rows' prices exceed its costs."""
        excess = (prices - self.caps).take(self._rows)
        excess += self.savings.data
        earned, firsts = np.zeros(self.savings.shape[1]), self.savings.indptr
        listed = np.flatnonzero(np.diff(firsts))
        earned[listed] = np.add.reduceat(excess.clip(0, out=excess), firsts[listed])
        return earned

    def count_willing(self, columns: Ints, prices: Floats) -> Ints:
        """For each row, count those of the columns that cost less than its price."""
        some = self.savings[:, columns]
        willing = some.data > (self.caps - prices)[some.indices]
        return np.bincount(some.indices[willing], minlength=len(prices))

    def price_swaps(self, sites: Ints, quotas: Quotas) -> SparsePrices:
        return SparsePrices(self.savings, self.caps, sites, quotas)


AnyTable = Union[DenseTable, SparseTable]
