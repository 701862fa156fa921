"""A tabu search for a plan that covers every row, after Zhang and others (IJCAI 2020).

1. Add weight to one uncovered row, so that the rows that are hard to cover come first in the end.
2. Draw a row that is not covered.
3. Of all the swaps that cover it, make the one that leaves the least weight uncovered.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any, Callable, NamedTuple

import numpy as np

from ...arrays import Ints, Mask, sum_marked
from ...progress import Progress

PlanArray = Any  # It is an array of columns or of positions, with one entry for each slot.

TABU = 1e9  # This penalty is more than any weight that the rows can gather.


class CoveringCenters(NamedTuple):
    """Some centers, open or not, and the rows that they cover."""

    sites: PlanArray
    groups: Ints  # (k,) A center can only replace one of its own group, as in `Quotas`.
    rows: Ints  # (m,) None of the centers covers any other row.
    covers: Mask  # (m, k)


@dataclass
class SetCoverSearch:
    """Looks for one cover after another, and counts the work that they take."""

    rng: np.random.Generator
    progress: Progress
    work: float = 0  # A swap counts as 1, and other steps as the swaps that last as long.

    def find_cover(
        self, start: CoveringCenters, list_covering: Callable[[int], CoveringCenters], swaps: int
    ) -> PlanArray | None:
        """Return a plan that covers every row, or None if this many swaps find none.

        `start` lists all the rows. `list_covering` gives the centers that would cover one of them.
        """
        rng, list_covering = self.rng, cache(list_covering)
        plan, covered, count = start.sites.copy(), start.covers.T.copy(), len(start.sites)
        # Where only one slot covers a row, the sum of the covering slots is that slot.
        counts, slot_sums = covered.sum(axis=0), np.arange(count) @ covered
        weights, last_moved, slot = np.ones(len(counts)), np.zeros(count), None
        has_groups = start.groups.any()
        for step in range(1, swaps + 1):
            if not len(uncovered := (counts == 0).nonzero()[0]):
                break
            self.progress()
            self.work += 1
            weights[uncovered[int(rng.random() * len(uncovered))]] += 1
            row = int(uncovered[int(rng.random() * len(uncovered))])
            sites, groups, rows, covers = list_covering(row)
            if not len(sites):
                break
            # `held[s, j]` is the weight that option j covers of the rows that only slot s covers.
            # Its last line is for the uncovered rows, and the one before for those covered twice.
            lines = np.where(counts == 1, slot_sums, count + (counts == 0))
            # The weights are small whole numbers, whose sums are exact in single precision too.
            by_line = np.zeros((count + 2, len(rows)), np.float32)
            by_line[lines[rows], np.arange(len(rows))] = weights[rows]
            held = sum_marked(by_line, covers)
            # A tie goes to the slot that has rested longest, and the last one to move is tabu.
            losses = np.bincount(lines, weights, count)[:count] + last_moved
            if slot is not None:
                losses[slot] += TABU
            gains = held[:-2] - losses[:, None] + (held[-1] + rng.random(len(sites)) / 4)
            if has_groups:
                gains[start.groups[:, None] != groups] = -np.inf
            slot, option = divmod(int(gains.argmax()), len(sites))
            change = -covered[slot].astype(np.intp)
            change[rows] += covers[:, option]
            counts += change
            slot_sums += slot * change
            covered[slot] ^= change != 0
            plan[slot], last_moved[slot] = sites[option], step / swaps / 2
        return plan if counts.all() else None

    def find_columns(
        self, covers: Mask, groups: Ints, start: Ints, swaps: int, useful: Ints | None = None
    ) -> Ints | None:
        """Search a 0/1 table, and open any of its columns or only the `useful` ones."""
        among = np.arange(len(groups)) if useful is None else useful

        def list_covering(row: int) -> CoveringCenters:
            columns = among[covers[row, among]]
            table = covers.take(columns, axis=1)
            rows = np.flatnonzero(table.any(axis=1))
            return CoveringCenters(columns, groups[columns], rows, table[rows])

        first = CoveringCenters(start, groups[start], np.arange(len(covers)), covers[:, start])
        return self.find_cover(first, list_covering, swaps)
