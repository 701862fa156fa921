"""Bin completion (Korf 2002): an exhaustive search for a packing, and so a proof that none exists.

The heaviest row left picks a center, which is then filled. What the centers leave empty must stay
within what all have to spare. Of rows that are alike, and of centers, only one is tried.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Optional

import numpy as np

from ...arrays import NO_CENTER, Floats, Mask
from ...errors import NoPacking
from ...progress import Progress
from . import tuning

# A node of the search yields its children. None is a packing.
Node = Optional[Iterator[Any]]


def bin_completion(falling: Floats, limits: Floats, ways: Mask, progress: Progress) -> list[int]:
    """A center for each load, among its (n, k) `ways`. Raises `NoPacking` otherwise."""
    search = Search(falling, limits, ways)
    spare = sum(search.room) * (1 + tuning.ROUNDING / 2) - sum(search.loads)
    # Generators on a stack, since recursion would run too deep.
    stack = [search.opening(list(range(len(falling))), spare)]
    for _ in range(tuning.PROOF_WORK // (len(falling) + tuning.PROOF_OVERHEAD)):
        progress()
        node = next(stack[-1], stack[-1])
        if node is None:
            return search.labels
        if node is stack[-1]:
            stack.pop()
        else:
            stack.append(node)
        if not stack:
            raise NoPacking(proven=True)
    raise NoPacking(proven=False)


class Search:
    """The packing so far."""

    def __init__(self, falling: Floats, limits: Floats, ways: Mask) -> None:
        self.loads: list[float] = falling.tolist()
        self.room: list[float] = np.minimum(limits, falling.sum()).tolist()
        self.ways: list[list[bool]] = ways.tolist()
        self.row_kinds = list(zip(self.loads, map(np.ndarray.tobytes, ways)))
        self.center_kinds = list(zip(self.room, map(np.ndarray.tobytes, ways.T)))
        self.labels, self.unused = [NO_CENTER] * len(falling), [True] * len(limits)

    def opening(self, left: list[int], spare: float) -> Iterator[Node]:
        """The ways to give the first of the rows `left` an empty center."""
        row, load = left[0], self.loads[left[0]]
        able = (c for c, room in enumerate(self.room) if self.unused[c] and room >= load)
        for center in {self.center_kinds[c]: c for c in able if self.ways[row][c]}.values():
            self.labels[row], self.unused[center] = center, False
            yield self.filling(center, self.room[center] - load, left[1:], 0, spare)
            self.unused[center] = True

    def filling(
        self, center: int, gap: float, left: list[int], first: int, spare: float
    ) -> Iterator[Node]:
        """The ways to add one of the rows `left`, from the `first` on, or to leave the `gap`."""
        loads, ways, previous = self.loads, self.ways, None
        fitting = [at for at, row in enumerate(left) if loads[row] <= gap and ways[row][center]]
        later = [at for at in fitting if at >= first]
        rest = sum(loads[left[at]] for at in later)
        for at in later:
            row = left[at]
            if gap - rest > spare:
                return
            if self.row_kinds[row] != previous:
                self.labels[row], previous = center, self.row_kinds[row]
                yield self.filling(center, gap - loads[row], left[:at] + left[at + 1 :], at, spare)
            rest -= loads[row]
        if not left:
            yield None
        elif not fitting and gap <= spare:  # a center that could take more never does better
            yield self.opening(left, spare - gap)
