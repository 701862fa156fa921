"""What the search needs to know about where centers stand, and what it costs to reach them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from ...arrays import Floats, Ints
from ...model.problem import Problem
from ...model.sites import Status
from ...model.solution import NO_SITE
from ...model.travel import Block
from ...progress import Progress
from . import tuning
from .allocation.dual_prices import Shipments
from .allocation.transportation import Amounts


class CenterSet(NamedTuple):
    """Some centers, existing or new."""

    sites: Ints  # (k,) A free center has NO_SITE.
    positions: Floats  # (k, d) Only a `Mover` reads them, and d is 0 if it needs only sites.

    def subset(self, which: Ints) -> CenterSet:
        """Keep only these centers."""
        return CenterSet(self.sites[which], self.positions[which])

    def substitute(self, which: Ints | int, others: CenterSet) -> CenterSet:
        """Return a copy in which `others` take the place of these centers."""
        sites, positions = self.sites.copy(), self.positions.copy()
        sites[which], positions[which] = others
        return CenterSet(sites, positions)

    def join(self, *others: CenterSet) -> CenterSet:
        """Return these centers, followed by the `others`."""
        return CenterSet(*map(np.concatenate, zip(self, *others)))

    def without_repeats(self, parts: list[CenterSet]) -> tuple[CenterSet, list[Ints]]:
        """Return the distinct centers, and the indices among those of each of the last `parts`."""
        both = np.column_stack([self.sites, self.positions])
        _, firsts, indices = np.unique(both, axis=0, return_index=True, return_inverse=True)
        ends = np.cumsum([len(part.sites) for part in parts])
        return self.subset(firsts), np.split(indices.ravel()[-ends[-1] :], ends[:-1])

    @property
    def key(self) -> tuple[tuple[int, bytes], ...]:
        """A hashable value that is equal for the same centers in any order.

        Free centers may share a spot, so it also tells how many do.
        """
        return tuple(sorted(zip(self.sites.tolist(), map(np.ndarray.tobytes, self.positions))))


class Mover(Protocol):
    """Gives the costs between centers and n rows or cells, and proposes where centers move."""

    @property
    def amounts(self) -> Amounts:
        """The weights and loads of the rows."""

    def cost_table(self, centers: CenterSet) -> Floats:
        """Return (k, n) costs per unit of weight. This is called only where that table is small."""

    def cost_blocks(self, centers: CenterSet, progress: Progress) -> Iterator[Block]:
        """Yield the costs per unit of weight in blocks of rows by centers, for any size."""

    def restrict(
        self, problem: Problem, rows: Ints, shares: Floats, centers: CenterSet, taken: Ints
    ) -> Mover:
        """Return the mover for these `shares` of some rows, and for the `centers` that serve them.

        It keeps off the `taken` sites.
        """

    def centers_at(self, sites: Ints) -> CenterSet:
        """Return centers on these sites."""

    def propose_near(self, rows: Ints, taken: Ints, rng: np.random.Generator) -> CenterSet:
        """Return choices for a new center near these rows, on none of the `taken` sites."""

    def recenter(
        self, centers: CenterSet, shipments: Shipments, progress: Progress, *, converge: bool
    ) -> CenterSet:
        """Move each center to the best position for its shipments, or one step toward it."""


def center_status(problem: Problem, sites: Ints) -> Ints:
    """The `Status` of the centers on these sites. A free center counts as on a candidate."""
    return np.append(problem.sites.status, Status.CANDIDATE)[sites]


def movable_centers(problem: Problem, sites: Ints) -> Ints:
    """The indices of those centers on `sites` that may be swapped for another."""
    status = center_status(problem, sites)
    closable = (status == Status.CLOSABLE) & (problem.close_count > 0)
    return np.flatnonzero((status == Status.CANDIDATE) | closable)


def can_move(problem: Problem, sites: Ints) -> bool:
    """Whether any of the centers on `sites` may be swapped for another."""
    return len(movable_centers(problem, sites)) > 0


def stays_mostly(problem: Problem, sites: Ints) -> bool:
    """Whether the centers are many and stand on sites, and at most a few of them can move."""
    moving, count = len(movable_centers(problem, sites)), len(sites)
    most = min(tuning.FEW_MOVING_SHARE * count, tuning.FEW_NEW_CENTERS)
    return NO_SITE not in sites and count > tuning.TABU_CENTERS and moving <= most
