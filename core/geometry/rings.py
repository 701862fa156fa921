"""Closed rings on a flat chart, and which points they enclose by the even-odd rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Mask, expand, run_starts

LEAST_CUTS = 4096  # times that edges cross from slab to slab, so that a few rings get thin ones
MOST_SLABS = 1 << 30  # and columns in each, so that a key fits 64 bits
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

    @property
    def edges(self) -> Ints:
        """The first vertex of each edge."""
        return np.flatnonzero(self.owners[1:] == self.owners[:-1])

    def split(self) -> list[Floats]:
        """The vertices of each ring."""
        return np.split(self.xy, run_starts(self.owners)[1:])

    def divided(self, lengths: Floats) -> Rings:
        """The same rings, where each of the `edges` is in equal parts of at most 1 of `lengths`."""
        counts, ways = np.ones(len(self.xy), np.intp), np.diff(self.xy, axis=0, append=0)
        counts[self.edges] = np.maximum(np.ceil(lengths), 1)
        old, nth = expand(counts)
        return Rings(self.xy[old] + ways[old] * (nth / counts[old])[:, None], self.owners[old])


def turns(starts: Floats, ends: Floats) -> Floats:
    """Degrees between (n, 2) longitudes and latitudes on a Mercator map.

    A line that is straight on one map strays from that on another by the square of this.
    """
    across, up = np.abs(ends - starts).T
    polemost = np.radians(np.maximum(np.abs(starts[:, 1]), np.abs(ends[:, 1])))
    return np.maximum(across, up / np.maximum(np.cos(polemost), 1 / POLAR_STRETCH))


@dataclass(frozen=True)
class Slabs:
    """The edges by horizontal slab, and in each from left to right.

    Edges that overlap in x make a run. The gap between two runs is inside or outside as a whole,
    so a point counts only the edges of its own run, and most points count none.
    """

    origin: Floats
    cell: Floats  # a column's width and a slab's height
    keys: Ints  # (r + 1,) where each run begins; the first is empty and stands before all
    last_keys: Ints
    firsts: Ints  # (r + 2,) each run's first row of `edges`
    odd: Mask  # (r + 2,) whether the gap before each run is inside
    edges: Floats  # (e, 4) x and y of the lower end, the upper y, and dx / dy

    @classmethod
    def of(cls, rings: Rings) -> Slabs:
        """For rings that enclose something."""
        low, high = rings.xy[rings.edges], rings.xy[rings.edges + 1]
        falling = (low[:, 1] > high[:, 1])[:, None]
        low, high = np.where(falling, high, low), np.where(falling, low, high)
        (run, rise), origin = (high - low).T, rings.xy.min(axis=0)
        cell = np.ptp(rings.xy, axis=0) / (MOST_SLABS - 4)
        cell[1] = max(cell[1], rise.sum() / (len(rise) + LEAST_CUTS))
        origin = origin - cell * (2, 0.5)
        bottom, top = (
            ((each[:, 1] - origin[1]) / cell[1]).astype(np.int64) for each in (low, high)
        )
        rows, nth = expand((top - bottom + 1).astype(np.intp))
        slabs, slopes = bottom[rows] + nth, run / np.where(rise > 0, rise, np.inf)
        edges = np.column_stack([low, high[:, 1], slopes])[rows]

        floors = origin[1] + slabs * cell[1]
        entry = np.where(nth == 0, edges[:, 0], _x_at(edges, floors))
        leaving = np.where(slabs == top[rows], high[rows, 0], _x_at(edges, floors + cell[1]))
        left, right = (
            slabs * MOST_SLABS + ((x - origin[0]) / cell[0]).astype(np.int64)
            for x in (np.minimum(entry, leaving), np.maximum(entry, leaving))
        )
        order = np.argsort(left, kind="stable")
        left, right = left[order] - 1, np.maximum.accumulate(right[order]) + 1  # for rounding
        firsts = np.flatnonzero(np.append(True, left[1:] > right[:-1]))
        ends = np.append(firsts[1:], len(left))
        # Every slab's middle line crosses an even number of edges, so one sum serves them all.
        crossed = np.cumsum(_spans(edges, floors + cell[1] / 2)[order])
        before = np.iinfo(np.int64).min
        return cls(
            origin,
            cell,
            np.append(before, left[firsts]),
            np.append(before, right[ends - 1]),
            np.append([0, 0], ends),
            np.append([False, False], crossed[ends - 1] % 2 == 1),
            edges[order],
        )

    def enclose(self, xy: Floats) -> Mask:
        """Which of the (n, 2) points are inside. One on an edge may be either."""
        cells = np.minimum(np.maximum((xy - self.origin) / self.cell, 0), MOST_SLABS - 1)
        columns, slabs = cells.astype(np.int64).T
        keys = slabs * MOST_SLABS + columns
        runs = self.keys.searchsorted(keys, "right") - 1
        past = keys > self.last_keys[runs]
        inside, unsure = self.odd[runs + past], np.flatnonzero(~past)
        if len(unsure):
            firsts = self.firsts[runs[unsure]]
            rows, nth = expand(self.firsts[runs[unsure] + 1] - firsts)
            edges, (x, y) = self.edges.take(firsts[rows] + nth, 0), xy.take(unsure[rows], 0).T
            crossed = _spans(edges, y) & (_x_at(edges, y) < x)
            inside[unsure] ^= np.bincount(rows[crossed], minlength=len(unsure)) % 2 == 1
        return inside


def _spans(edges: Floats, y: Floats) -> Mask:
    return (edges[:, 1] <= y) & (y < edges[:, 2])


def _x_at(edges: Floats, y: Floats) -> Floats:
    return edges[:, 0] + (y.clip(edges[:, 1], edges[:, 2]) - edges[:, 1]) * edges[:, 3]
