"""Closed rings on a flat chart, and which points they enclose by the even-odd rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, Mask, expand, run_starts

LEAST_CUTS = 4096  # times that edges pass from cell to cell, so that a few rings get small ones
MOST_CELLS = 1 << 30  # in a row or a column, so that a key fits 64 bits
OFFSET = 2**0.5  # cells from the grid's corner to the rings: no round coordinate is on a grid line
POLAR_STRETCH = 100  # as much as a Mercator map stretches at 89.4°; nearer a pole it has no end


@dataclass(frozen=True)
class Rings:
    """Each ring's last vertex repeats its first. An edge is straight on the chart."""

    xy: Floats  # (v, 2)
    owners: Ints  # (v,) each vertex's ring, ascending

    @classmethod
    def of(cls, rings: Sequence[Floats]) -> Rings:
        """From at least one (v, 2) ring."""
        return cls(np.vstack(rings), np.repeat(np.arange(len(rings)), list(map(len, rings))))

    @cached_property
    def edges(self) -> Ints:
        """The first vertex of each edge."""
        return np.flatnonzero(self.owners[1:] == self.owners[:-1])

    @property
    def spans(self) -> Floats:
        """The width or the height of each edge, whichever is more."""
        return np.maximum(*np.abs(np.diff(self.xy, axis=0)[self.edges]).T)

    def split(self) -> list[Floats]:
        """The vertices of each ring."""
        return np.split(self.xy, run_starts(self.owners)[1:])

    def divided(self, lengths: Floats) -> Rings:
        """The same rings, where each of the `edges` is in equal parts of at most 1 of `lengths`."""
        counts, ways = np.ones(len(self.xy), np.intp), np.diff(self.xy, axis=0, append=0)
        counts[self.edges] = np.maximum(np.ceil(lengths), 1)
        old, nth = expand(counts)
        return Rings(self.xy[old] + ways[old] * (nth / counts[old])[:, None], self.owners[old])

    def followed(self, step: float) -> Rings:
        """Rings in degrees, with a vertex at every `step` of `turns`."""
        rings = self.divided(self.spans)  # or a long edge would count as all near its pole
        return rings.divided(turns(rings.xy[rings.edges], rings.xy[rings.edges + 1]) / step)


def turns(starts: Floats, ends: Floats) -> Floats:
    """Degrees between (n, 2) longitudes and latitudes on a Mercator map.

    A line that is straight on one map strays from that on another by the square of this.
    """
    across, up = np.abs(ends - starts).T
    polemost = np.radians(np.maximum(np.abs(starts[:, 1]), np.abs(ends[:, 1])))
    return np.maximum(across, up / np.maximum(np.cos(polemost), 1 / POLAR_STRETCH))


@dataclass(frozen=True)
class Grid:
    """The edges by the square cells that they touch. Only those cells are kept, by their key.

    A point's ray comes along the middle line of its row of cells, and then straight up or down.
    The crossings before its cell are counted once for all, so it tests only that cell's edges.
    """

    origin: Floats
    size: float
    keys: Ints  # (e,) ascending: row × MOST_CELLS + column
    edges: Floats  # (e, 4) x and y of the lower end, then of the upper
    crosses: Mask  # (e,) whether the edge crosses the middle line in this very cell
    odd: Mask  # (e + 1,) whether an odd number of those before do

    @classmethod
    def of(cls, rings: Rings) -> Grid:
        """For rings that enclose something."""
        edges = np.hstack([rings.xy[rings.edges], rings.xy[rings.edges + 1]])
        edges = np.where((edges[:, 1] > edges[:, 3])[:, None], np.roll(edges, 2, axis=1), edges)
        length = np.abs(edges[:, 2:] - edges[:, :2]).sum()
        size = max(
            length / (len(edges) + LEAST_CUTS), np.ptp(rings.xy, axis=0).max() / (MOST_CELLS - 4)
        )
        origin = rings.xy.min(axis=0) - OFFSET * size
        left, low, right, high = ((edges - np.tile(origin, 2)) / size).T
        slopes = (right - left) / np.where(high > low, high - low, np.inf)

        own, nth = expand(high.astype(np.intp) - low.astype(np.intp) + 1)
        left, low, right, high, slopes = (each[own] for each in (left, low, right, high, slopes))
        rows = low.astype(np.int64) + nth
        entry, middle, leaving = (
            left + ((rows + up).clip(low, high) - low) * slopes for up in (0, 0.5, 1)
        )
        leaving = np.where(high < rows + 1, right, leaving)
        first, last = (pick(entry, leaving).astype(np.intp) for pick in (np.minimum, np.maximum))
        spans = (low <= rows + 0.5) & (rows + 0.5 < high)
        crossed = np.where(spans, middle.astype(np.intp).clip(first, last), -1)

        parts, nth = expand(last - first + 1)
        columns = first[parts] + nth
        keys = rows[parts] * MOST_CELLS + columns
        order = np.argsort(keys, kind="stable")
        crosses = (columns == crossed[parts])[order]
        # Every middle line crosses an even number of edges, so one running count serves all rows.
        odd = np.logical_xor.accumulate(np.append(False, crosses))
        return cls(origin, size, keys[order], edges[own[parts[order]]], crosses, odd)

    def enclose(self, xy: Floats) -> Mask:
        """Which of the (n, 2) points are inside. One on an edge may be either."""
        cells = np.minimum(np.maximum((xy - self.origin) / self.size, 0), MOST_CELLS - 1)
        columns, rows = cells.astype(np.int64).T
        keys = rows * MOST_CELLS + columns
        firsts = self.keys.searchsorted(keys)
        points, nth = expand(self.keys.searchsorted(keys, "right") - firsts)
        if not len(points):
            return self.odd[firsts]
        tested = firsts[points] + nth
        (x0, y0, x1, y1), (x, y) = self.edges.take(tested, 0).T, xy.take(points, 0).T
        middle, ahead = self.origin[1] + (rows[points] + 0.5) * self.size, (x - x0) * (y1 - y0)
        past, point_past = ahead > (middle - y0) * (x1 - x0), ahead > (y - y0) * (x1 - x0)
        crossed = (self.crosses[tested] & past) ^ (((x0 < x) != (x1 < x)) & (past != point_past))
        return self.odd[firsts] ^ (np.bincount(points[crossed], minlength=len(xy)) % 2 == 1)
