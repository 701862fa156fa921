"""What placing under capacity asks of an engine. Only the engine knows where a center stands."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from ...arrays import Floats, Ints
from ...model.travel import Block
from ...progress import Progress
from .dual_prices import Parts
from .transportation import Amounts


class Centers(NamedTuple):
    """Some centers, existing or new."""

    sites: Ints  # (k,) NO_SITE for one that stands free
    spots: Floats  # (k, d) for the engine's own use

    def taken(self, which: Ints) -> Centers:
        """Some of the centers."""
        return Centers(self.sites[which], self.spots[which])

    def replaced(self, slots: Ints, others: Centers) -> Centers:
        """The same centers, with others in some slots."""
        sites, spots = self.sites.copy(), self.spots.copy()
        sites[slots], spots[slots] = others
        return Centers(sites, spots)

    @property
    def key(self) -> frozenset[tuple[int, bytes]]:
        """Equal for the same centers in any order."""
        return frozenset(zip(self.sites.tolist(), map(np.ndarray.tobytes, self.spots)))


class Mover(Protocol):
    """Costs between centers and one set of places, and how the new centers move among those."""

    @property
    def amounts(self) -> Amounts:
        """The places' weights and loads."""

    def table(self, centers: Centers) -> Floats:
        """(k, n) costs for a unit of weight. Only asked where that is small."""

    def blocks(self, centers: Centers, progress: Progress) -> Iterator[Block]:
        """The same costs in blocks of places by centers, at any size."""

    def part(self, rows: Ints, shares: Floats, taken: Ints) -> Mover:
        """The same for shares of some places, where the `taken` sites are not to be had."""

    def closed(self, taken: Ints) -> Centers:
        """Centers on the closable sites that are not `taken`."""

    def on(self, sites: Ints) -> Centers:
        """Centers on these sites."""

    def near(self, places: Ints, taken: Ints, rng: np.random.Generator) -> Centers:
        """Choices for a new center near these places, on none of the `taken` sites."""

    def recentered(
        self, centers: Centers, parts: Parts, progress: Progress, *, exactly: bool
    ) -> Centers:
        """Each new center on the best spot for the parts that it serves, or on its way there."""

    def searched(
        self, centers: Centers, weights: Floats, rng: np.random.Generator, progress: Progress
    ) -> Centers:
        """The new centers improved for other weights, capacity aside."""
