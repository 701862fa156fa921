"""Travel by the caller's own table."""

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

# Blocks are cut as if at most this wide, since a table of many sites lists few for each row.
BLOCK_WIDTH = 256
ROUNDING = 1e-9  # of a short trip. Positions say nothing here: the unit may be hours, or money.


@dataclass(frozen=True)
class Matrix:
    """A distance for each listed pair of one of the caller's rows and a site."""

    pairs: sparse.csr_matrix  # a stored 0 is a distance; what is not stored is unreachable
    by_position = False

    @classmethod
    def of(cls, rows: Ints, sites: Ints, distances: Floats, shape: tuple[int, int]) -> Matrix:
        """From distinct pairs."""
        return cls(sparse.csr_matrix((distances, (rows, sites)), shape=shape))

    def resolution(self, length: float) -> float:
        return ROUNDING * self._short_trip

    @cached_property
    def _short_trip(self) -> float:
        """A low quantile, since some tables give a huge cost where there is no way."""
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
            progress(some.start / len(places))
            listed = wanted[places.rows[some]].tocoo()
            if listed.nnz:
                used = np.bincount(listed.col) > 0
                distances = np.full((listed.shape[0], np.count_nonzero(used)), np.inf)
                distances[listed.row, (np.cumsum(used) - 1)[listed.col]] = listed.data
                rows = np.arange(some.start, some.start + len(distances))
                yield Block(rows, np.flatnonzero(used), distances)
