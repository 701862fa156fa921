"""The p-center problem on a table of distances, and a lower bound for it.

A radius is proven too small when the bound of the maximal covering problem leaves a row out.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, Mask
from ...model.travel import Trips
from ...progress import Progress
from ..cost_table import TABLE_ERROR
from ..covering.bound import MOST_STEPS, tighten_cover_bound
from ..covering.model import Covering
from ..quotas import Quotas
from ..subgradient import PROVEN
from .tabu_search import SetCoverSearch

# Most covers take fewer swaps than this, so dominated columns are dropped only after them.
QUICK_SWAPS = 10
# Dropping dominated columns counts as one swap for every this many entries of the table.
ENTRIES_PER_SWAP = 20_000
# Before a search of more swaps than this, it pays to try to prove that no cover exists.
PROOF_FIRST = 5000
BISECTIONS = 8  # Each bound that is tried halves the range of radii that is left unproven.
PROOF_TARGET = 0.998  # The subgradient steps of a proof aim at covering this share of the rows.
COMPARED_COLUMNS = 256  # The largest columns are compared with the rest in 4 words of 64 bits.


@dataclass(frozen=True)
class TableModel:
    """The `PCenterModel` whose places are the rows of a table, and whose plans are columns."""

    distances: Floats  # They are capped at each row's distance to the nearest required site.
    quotas: Quotas
    least_cut = 1e-12

    def measure(self, plan: Ints, progress: Progress) -> Trips:
        distances = self.distances[:, plan]
        return Trips(distances.argmin(axis=1), distances.min(axis=1))

    def recenter(self, plan: Ints, slot: int, places: Ints) -> float:
        groups, own = self.quotas.groups, plan[slot]
        # Only a column that is no farther from the farthest place can be better.
        farthest = self.distances[places[self.distances[places, own].argmax()]]
        allowed = (farthest <= farthest[own]) & (groups == groups[own])
        allowed[plan] = False
        columns = np.append(own, np.flatnonzero(allowed))
        longest = self.distances[np.ix_(places, columns)].max(axis=0)
        plan[slot] = columns[longest.argmin()]
        return float(longest.min())

    def cover(
        self, places: Ints, radius: float, start: Ints, swaps: int, search: SetCoverSearch
    ) -> Ints | None:
        covers, groups = self.distances[places] < radius, self.quotas.groups
        if not covers.any(axis=1).all():
            return None
        found = search.find_columns(covers, groups, start, min(swaps, QUICK_SWAPS))
        if found is not None or swaps <= QUICK_SWAPS:
            return found
        useful = find_undominated(covers, groups, search.progress)
        search.work += covers.size / ENTRIES_PER_SWAP
        if swaps > PROOF_FIRST and _is_impossible(covers, useful, self.quotas, search.progress):
            return None
        return search.find_columns(covers, groups, start, swaps, useful)


def find_undominated(covers: Mask, groups: Ints, progress: Progress) -> Ints:
    """Find the needed columns: those whose rows no other column of their group covers too."""
    # Two more rows keep a column from standing in for one of the other group.
    marked = np.vstack([covers, groups == 0, groups != 0])
    packed = np.ascontiguousarray(np.packbits(marked, axis=0).T)
    distinct = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)[1]
    left = distinct[np.argsort(-marked[:, distinct].sum(axis=0), kind="stable")]
    owners, rows = np.divmod(np.flatnonzero(marked.T[left]), len(marked))
    sizes, kept = np.bincount(owners), []  # `rows` lists the rows of each column that is left.
    while len(left):
        progress()
        # Each row gets a bit for each of the largest columns that covers it. A bit that all the
        # rows of a column share stands for a column that contains it.
        largest, bits = left[:COMPARED_COLUMNS], np.zeros((len(marked), COMPARED_COLUMNS), bool)
        bits[:, : len(largest)] = marked[:, largest]
        words, starts = np.packbits(bits, axis=1).view(np.uint64).T, np.cumsum(sizes) - sizes
        shared = np.column_stack([np.bitwise_and.reduceat(w.take(rows), starts) for w in words])
        containing = np.unpackbits(shared[: len(largest)].view(np.uint8), axis=1).sum(axis=1)
        kept.append(largest[containing == 1])  # Each of the largest contains itself.
        needed = ~shared.any(axis=1)
        left, rows, sizes = left[needed], rows[np.repeat(needed, sizes)], sizes[needed]
    return np.sort(np.concatenate(kept))


def bound_longest_trip(
    distances: Floats, quotas: Quotas, known: float, progress: Progress
) -> float:
    """Find a lower bound on the longest trip of any choice. `known` is that of some choice."""
    with_all_open = distances.min(axis=1).max(initial=0)
    possible = (distances >= with_all_open) & (distances < known * (1 - TABLE_ERROR))
    radii = np.append(np.unique(distances[possible]), known)
    low, high = 0, len(radii) - 1
    middle = high - 1  # The known radius is often provably the best, so that is tried first.
    for _ in range(BISECTIONS):
        if low == high:
            break
        covers = distances <= radii[middle]
        useful = find_undominated(covers, quotas.groups, progress)
        if _is_impossible(covers, useful, quotas, progress):
            low = middle + 1
        else:
            high = middle
        middle = (low + high) // 2
    return float(radii[low])


def _is_impossible(covers: Mask, useful: Ints, quotas: Quotas, progress: Progress) -> bool:
    """Whether the bound proves that no choice of the `useful` columns covers every row."""
    rows = len(covers)
    table = sparse.csc_matrix(covers[:, useful]).astype(float)
    covering, prices = Covering(table, np.ones(rows), quotas.take(useful)), np.full(rows, 0.5)
    target, enough = rows * PROOF_TARGET, rows * (1 - PROVEN)
    return (
        tighten_cover_bound(covering, prices, target, MOST_STEPS, progress, enough).bound <= enough
    )
