"""Bin completion (Korf 2002): a depth-first search that finds a packing or proves that none exists.

1. Give the heaviest remaining row to an empty center.
2. Fill that center with further rows in every way that leaves no room for another.
3. Backtrack once the room wasted in the filled centers exceeds the spare capacity of all.

Of several identical rows, or identical centers, only one is tried.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Optional

import numpy as np

from ....arrays import NO_CENTER, Floats, Mask
from ....errors import NoPacking
from ....progress import Progress
from .. import tuning

# A node of the search tree is an iterator over its children. None stands for a complete packing.
Node = Optional[Iterator[Any]]


def complete_bins(loads: Floats, limits: Floats, routes: Mask, progress: Progress) -> list[int]:
    """Find a center for each of the descending `loads`, or raise `NoPacking`.

    `routes` is (n, k), and tells which rows can reach which center.
    """
    packing = PartialPacking(loads, limits, routes)
    spare = sum(packing.room) * (1 + tuning.ROUNDING / 2) - sum(packing.loads)
    # The nodes are kept on a stack, since recursion would run too deep.
    stack = [packing.open_center(list(range(len(loads))), spare)]
    for _ in range(tuning.BIN_COMPLETION_WORK // (len(loads) + tuning.BIN_COMPLETION_OVERHEAD)):
        progress()
        node = next(stack[-1], stack[-1])
        if node is None:
            return packing.labels
        if node is stack[-1]:
            stack.pop()
        else:
            stack.append(node)
        if not stack:
            raise NoPacking(proven=True)
    raise NoPacking(proven=False)


class PartialPacking:
    """The state of the search. Its methods get the rows `left` and the room still to `spare`."""

    def __init__(self, loads: Floats, limits: Floats, routes: Mask) -> None:
        self.loads: list[float] = loads.tolist()
        self.room: list[float] = np.minimum(limits, loads.sum()).tolist()
        self.routes: list[list[bool]] = routes.tolist()
        self.row_kinds = list(zip(self.loads, map(np.ndarray.tobytes, routes)))
        self.center_kinds = list(zip(self.room, map(np.ndarray.tobytes, routes.T)))
        self.labels, self.unused = [NO_CENTER] * len(loads), [True] * len(limits)

    def open_center(self, left: list[int], spare: float) -> Iterator[Node]:
        """Yield a node for each kind of empty center that can take the heaviest row left."""
        row, load = left[0], self.loads[left[0]]
        able = (c for c, room in enumerate(self.room) if self.unused[c] and room >= load)
        for center in {self.center_kinds[c]: c for c in able if self.routes[row][c]}.values():
            self.labels[row], self.unused[center] = center, False
            yield self.fill(center, self.room[center] - load, left[1:], 0, spare)
            self.unused[center] = True

    def fill(
        self, center: int, room: float, left: list[int], first: int, spare: float
    ) -> Iterator[Node]:
        """Yield a node for each row of `left[first:]` that fits, or go on to the next center."""
        loads, routes, previous = self.loads, self.routes, None
        fitting = [at for at, row in enumerate(left) if loads[row] <= room and routes[row][center]]
        later = [at for at in fitting if at >= first]
        rest = sum(loads[left[at]] for at in later)
        for at in later:
            row = left[at]
            if room - rest > spare:
                return
            if self.row_kinds[row] != previous:
                self.labels[row], previous = center, self.row_kinds[row]
                yield self.fill(center, room - loads[row], left[:at] + left[at + 1 :], at, spare)
            rest -= loads[row]
        if not left:
            yield None
        elif not fitting and room <= spare:
            yield self.open_center(left, spare - room)
