"""Polygon rings in flat coordinates, and the point-in-polygon test by ray casting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, Mask, expand, run_starts

# A grid has about one cell for each edge, plus this many, so that simple rings get small cells too.
EXTRA_CELLS = 4096
MAX_CELLS = 1 << 30  # A row or column has at most this many cells, so that a key fits in 64 bits.


@dataclass(frozen=True)
class Rings:
    """Closed rings with straight edges. The last vertex of each repeats its first."""

    xy: Floats  # (v, 2)
    owners: Ints  # Each vertex has the number of its ring here, in ascending order.

    @classmethod
    def of(cls, rings: Sequence[Floats]) -> Rings:
        return cls(np.vstack(rings), np.repeat(np.arange(len(rings)), list(map(len, rings))))

    @cached_property
    def edges(self) -> Ints:
        """The index of the first vertex of each edge."""
        return np.flatnonzero(self.owners[1:] == self.owners[:-1])

    @property
    def spans(self) -> Floats:
        """The width or the height of each edge, whichever is larger."""
        return np.maximum(*np.abs(np.diff(self.xy, axis=0)[self.edges]).T)

    def split(self) -> list[Floats]:
        """Return the vertices of each ring."""
        return np.split(self.xy, run_starts(self.owners)[1:])

    def subdivide(self, lengths: Floats) -> Rings:
        """Cut each edge into equal pieces, as many as its entry in `lengths` rounded up."""
        counts, along = np.ones(len(self.xy), np.intp), np.diff(self.xy, axis=0, append=0)
        counts[self.edges] = np.maximum(np.ceil(lengths), 1)
        old, nth = expand(counts)
        return Rings(self.xy[old] + along[old] * (nth / counts[old])[:, None], self.owners[old])

    def densify_degrees(self, step: float) -> Rings:
        """Cut edges in degrees into pieces that are at most `step` long on a Mercator map."""
        # Whole degrees come first, or all of a long edge would get the scale of its polar end.
        rings = self.subdivide(self.spans)
        return rings.subdivide(
            measure_on_mercator(rings.xy[rings.edges], rings.xy[rings.edges + 1]) / step
        )


def measure_on_mercator(starts: Floats, ends: Floats) -> Floats:
    """Measure edges between (n, 2) longitudes and latitudes, in degrees of a Mercator map.

    A line that is straight in one projection bends in another by about the square of this. The
    map's scale is capped at 100, which it reaches at 89.4°.
    """
    across, up = np.abs(ends - starts).T
    polemost = np.radians(np.maximum(np.abs(starts[:, 1]), np.abs(ends[:, 1])))
    return np.maximum(across, up / np.maximum(np.cos(polemost), 1 / 100))


@dataclass(frozen=True)
class EdgeGrid:
    """A sparse grid that lists the edges in each cell, for ray casting by the even-odd rule.

    The ray to a point comes from the left along the midline of the point's row of cells, and turns
    up or down within the point's cell. The crossings left of each cell are counted in advance, so
    a point tests only the edges in its own cell. There is one entry for each edge in each cell.

    Attributes:
        keys: (e,) Each entry's cell as row × MAX_CELLS + column, in ascending order.
        edges: (e, 4) The x and y of the edge's lower end, and then those of its upper end.
        crosses: (e,) Whether the edge crosses the midline within this cell.
        odd: (e + 1,) Whether an odd number of the earlier entries do so.
    """

    origin: Floats
    size: float
    keys: Ints
    edges: Floats
    crosses: Mask
    odd: Mask

    @classmethod
    def of(cls, rings: Rings) -> EdgeGrid:
        """Index rings that enclose some area."""
        edges = np.hstack([rings.xy[rings.edges], rings.xy[rings.edges + 1]])
        edges = np.where((edges[:, 1] > edges[:, 3])[:, None], np.roll(edges, 2, axis=1), edges)
        length = np.abs(edges[:, 2:] - edges[:, :2]).sum()
        extent = np.ptp(rings.xy, axis=0).max()
        size = max(length / (len(edges) + EXTRA_CELLS), extent / (MAX_CELLS - 4))
        # The irrational margin keeps round coordinates off the grid lines.
        origin = rings.xy.min(axis=0) - 2**0.5 * size
        x0, y0, x1, y1 = ((edges - np.tile(origin, 2)) / size).T
        slopes = (x1 - x0) / np.where(y1 > y0, y1 - y0, np.inf)

        # Cut each edge into one piece for each row, and find the columns that each piece covers.
        edge_of, nth = expand(y1.astype(np.intp) - y0.astype(np.intp) + 1)
        x0, y0, x1, y1, slopes = (each[edge_of] for each in (x0, y0, x1, y1, slopes))
        rows = y0.astype(np.int64) + nth
        entry, mid, leaving = (x0 + ((rows + y).clip(y0, y1) - y0) * slopes for y in (0, 0.5, 1))
        leaving = np.where(y1 < rows + 1, x1, leaving)
        first, last = (pick(entry, leaving).astype(np.intp) for pick in (np.minimum, np.maximum))
        meets_midline = (y0 <= rows + 0.5) & (rows + 0.5 < y1)
        crossed = np.where(meets_midline, mid.astype(np.intp).clip(first, last), -1)

        # Make one entry for each of those columns.
        piece_of, nth = expand(last - first + 1)
        columns = first[piece_of] + nth
        keys = rows[piece_of] * MAX_CELLS + columns
        order = np.argsort(keys, kind="stable")
        crosses = (columns == crossed[piece_of])[order]
        # Every midline crosses an even number of edges, so one running count serves all rows.
        odd = np.logical_xor.accumulate(np.append(False, crosses))
        return cls(origin, size, keys[order], edges[edge_of[piece_of[order]]], crosses, odd)

    def contains(self, xy: Floats) -> Mask:
        """Test which of the (n, 2) points are inside. One on an edge may count as either."""
        cells = np.minimum(np.maximum((xy - self.origin) / self.size, 0), MAX_CELLS - 1)
        columns, rows = cells.astype(np.int64).T
        keys = rows * MAX_CELLS + columns
        firsts = self.keys.searchsorted(keys)
        points, nth = expand(self.keys.searchsorted(keys, "right") - firsts)
        if not len(points):
            return self.odd[firsts]
        tested = firsts[points] + nth
        (x0, y0, x1, y1), (x, y) = self.edges.take(tested, 0).T, xy.take(points, 0).T
        midline, term = self.origin[1] + (rows[points] + 0.5) * self.size, (x - x0) * (y1 - y0)
        # These say whether the ray's corner and the point lie to the right of the edge's line.
        corner_right, point_right = term > (midline - y0) * (x1 - x0), term > (y - y0) * (x1 - x0)
        crosses_vertical = ((x0 < x) != (x1 < x)) & (corner_right != point_right)
        crossed = (self.crosses[tested] & corner_right) ^ crosses_vertical
        return self.odd[firsts] ^ (np.bincount(points[crossed], minlength=len(xy)) % 2 == 1)
