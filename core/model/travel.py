"""What the solvers ask of any kind of travel.

A distance is in the travel's own unit, whichever way the trip runs. Between a place and a site
with no way between them it is infinite.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from ..arrays import Floats, Ints
from ..geometry.places import Places
from ..progress import Progress


class Trips(NamedTuple):
    """One trip for each place. Without a center, its label is NO_CENTER and it is infinite."""

    labels: Ints
    distances: Floats


class Block(NamedTuple):
    """A dense part of the table of places by sites."""

    rows: Ints
    columns: Ints
    values: Floats


class Travel(Protocol):
    """Distances between places and sites. `sites` are indices into the problem's `Sites`."""

    @property
    def by_position(self) -> bool:
        """Whether distances follow from positions. In a matrix they belong to each row."""

    def resolution(self, length: float) -> float:
        """Return how far rounding can move a distance, if it can move a position by `length`."""

    def nearest(self, places: Places, sites: Ints, progress: Progress) -> Trips:
        """Find each place's trip to the nearest of at least one site. Labels index `sites`."""

    def blocks(
        self, places: Places, sites: Ints, within: Floats, progress: Progress
    ) -> Iterator[Block]:
        """Yield blocks that together hold each pair that is nearer than the place's `within`.

        No pair comes twice, and columns index `sites`. A block may hold farther pairs too, and
        may overstate their distances.
        """
