"""Travel by a table of distances that the user supplies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..arrays import NO_CENTER, Floats, Ints, chunks
from ..geometry.places import Places
from ..model.travel import Block, Trips
from ..progress import Progress

# A block's height is chosen for at most this many columns, since a row lists few of many sites.
BLOCK_WIDTH = 256


@dataclass(frozen=True)
class Matrix:
    """A sparse table of distances from the rows to the sites."""

    pairs: sparse.csr_matrix  # A stored 0 is a distance. A pair that is not stored is unreachable.
    by_position = False

    @classmethod
    def of(cls, rows: Ints, sites: Ints, distances: Floats, shape: tuple[int, int]) -> Matrix:
        """Build the table from distinct pairs of a row and a site."""
        return cls(sparse.csr_matrix((distances, (rows, sites)), shape=shape))

    def resolution(self, length: float) -> float:
        # Positions say nothing about the rounding here, since the unit may be hours or money.
        return 1e-9 * self._short_trip

    @cached_property
    def _short_trip(self) -> float:
        """The lowest decile, since some tables give a huge cost where there is no way."""
        costs = self.pairs.data
        return float(np.quantile(costs, 0.1)) if len(costs) else 0

    def nearest(self, places: Places, sites: Ints, progress: Progress) -> Trips:
        trips = Trips(np.full(len(places), NO_CENTER, np.int32), np.full(len(places), np.inf))
        for rows, columns, distances in self.blocks(places, sites, trips.distances, progress):
            least = trips.distances[rows] = distances.min(axis=1)
            trips.labels[rows] = np.where(np.isinf(least), NO_CENTER, columns[distances.argmin(1)])
        return trips

    def blocks(
        self, places: Places, sites: Ints, within: Floats, progress: Progress
    ) -> Iterator[Block]:
        wanted = self.pairs[:, sites]
        for some in chunks(len(places), min(len(sites), BLOCK_WIDTH)):
            progress()
            listed = wanted[places.rows[some]].tocoo()
            if listed.nnz:
                used = np.bincount(listed.col) > 0
                distances = np.full((listed.shape[0], np.count_nonzero(used)), np.inf)
                distances[listed.row, (np.cumsum(used) - 1)[listed.col]] = listed.data
                rows = np.arange(some.start, some.start + len(distances))
                yield Block(rows, np.flatnonzero(used), distances)
