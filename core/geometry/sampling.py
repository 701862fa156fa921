"""Deterministic weighted samples of polygons, lines and multipoints.

A grid is laid over each shape, and what a cell holds of it becomes one sample at its centroid.
So the samples have the shape's exact size and centroid, and err only in the second order.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Mask, expand, run_starts, squared_lengths, sums_by

POINTS, LINE, POLYGON = 0, 1, 2  # a shape's dimension
EMPTY = 1e-9  # a cell that holds a smaller share holds only rounding
CELLS_PER_LENGTH = 2**0.5  # that a line crosses at most, on the diagonal
PROBE = 0.25  # in cells: the step that measures how a cell is stretched on the ground

# Flat (n, 2) coordinates of these shapes as points of the space in which lengths are true.
ToSpace = Callable[[Floats, Ints], Floats]


class Samples(NamedTuple):
    """Points that stand for parts of shapes."""

    xy: Floats  # (n, 2)
    sizes: Floats  # of each part; only those of one shape compare
    owners: Ints


@dataclass(frozen=True)
class Outlines:
    """Shapes as segments in flat coordinates, each with at least one.

    A polygon lies to the left of its segments. Those of a multipoint have no length.
    """

    starts: Floats  # (s, 2)
    ends: Floats
    owners: Ints  # (s,) ascending
    dimensions: Ints  # (m,)

    def boxes(self) -> tuple[Floats, Floats]:
        """Each shape's lower left corner, and its width and height."""
        firsts = run_starts(self.owners)
        low = np.minimum.reduceat(np.minimum(self.starts, self.ends), firsts)
        return low, np.maximum.reduceat(np.maximum(self.starts, self.ends), firsts) - low

    def cell_sides(self, counts: Floats, scales: Floats) -> Floats:
        """The side of the cells that give about so many samples, where x and y have `scales`."""
        low, scale = self.boxes()[0][self.owners], scales[self.owners]
        starts, ends = (self.starts - low) * scale, (self.ends - low) * scale
        filled = self.dimensions == POLYGON
        areas = filled * sums_by(self.owners, signed_areas(starts, ends))
        lengths = sums_by(self.owners, np.sqrt(squared_lengths(ends - starts)))
        # A polygon's area already counts half of the cells on its outline.
        edge = CELLS_PER_LENGTH * np.where(filled, lengths / 2, lengths)
        return (edge + np.sqrt(edge**2 + 4 * counts * np.abs(areas))) / (2 * counts)


class _Pieces(NamedTuple):
    """Segments that lie within one cell each, sorted by shape, row and column."""

    starts: Floats  # (p, 2) from 0 to 1 within the cell
    ends: Floats
    cell_of: Ints  # (p,) a row of the following
    corners: Floats  # (c, 2) each cell's column and row
    owners: Ints  # (c,)


def signed_areas(starts: Floats, ends: Floats) -> Floats:
    """Each segment's term in the shoelace formula."""
    return (starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0]) / 2


def sample(outlines: Outlines, steps: Floats, to_space: ToSpace) -> Samples:
    """On cells that are at most (m, 2) `steps` large, by shape. A sliver may get no sample."""
    low, spans = outlines.boxes()
    across = np.maximum(np.ceil(spans / steps), 1)
    steps, kinds = np.where(spans > 0, spans / across, steps), outlines.dimensions[outlines.owners]

    def placed(cells: Floats, owners: Ints) -> Floats:
        return to_space(low[owners] + cells * steps[owners], owners)

    dots = kinds == POINTS
    found = [Samples(outlines.starts[dots], np.ones(dots.sum()), outlines.owners[dots])]
    for kind in np.setdiff1d(kinds, POINTS):
        pieces = _cut(outlines, kinds == kind, low, steps)
        if kind == LINE:
            cells, sizes, owners = _along(pieces, placed)
        else:
            cells, sizes, owners = _within(pieces)
            sizes = sizes * _stretch(cells, owners, across, placed)
        found.append(Samples(low[owners] + cells * steps[owners], sizes, owners))
    xy, sizes, owners = map(np.concatenate, zip(*found))
    order = np.argsort(owners, kind="stable")
    order = order[sizes[order] > 0]
    return Samples(xy[order], sizes[order], owners[order])


def _cut(outlines: Outlines, which: Mask, low: Floats, steps: Floats) -> _Pieces:
    """Some of the segments, cut at every grid line."""
    owners = outlines.owners[which]
    starts, ends = (
        (each[which] - low[owners]) / steps[owners] for each in (outlines.starts, outlines.ends)
    )
    segments, fractions = [np.arange(len(owners))], [np.zeros(len(owners))]
    for start, end in zip(starts.T, ends.T):
        first = np.floor(np.minimum(start, end)) + 1
        rows, nth = expand(np.maximum(np.ceil(np.maximum(start, end)) - first, 0).astype(np.intp))
        segments.append(rows)
        fractions.append((first[rows] + nth - start[rows]) / (end - start)[rows])
    rows, begins = np.concatenate(segments), np.concatenate(fractions)
    order = np.lexsort((begins, rows))
    rows, begins = rows[order], begins[order]
    stops = np.where(np.diff(rows, append=-1) == 0, np.roll(begins, -1), 1)
    tails, heads = (starts[rows] + at[:, None] * (ends - starts)[rows] for at in (begins, stops))

    keys = np.column_stack([np.floor((tails + heads) / 2), owners[rows]])
    order = np.lexsort(keys.T)
    keys, corners = keys[order], keys[order, :2]
    new = np.append(True, (keys[1:] != keys[:-1]).any(axis=1))
    tails, heads = tails[order] - corners, heads[order] - corners
    return _Pieces(tails, heads, np.cumsum(new) - 1, corners[new], owners[rows[order]][new])


def _along(pieces: _Pieces, placed: ToSpace) -> Samples:
    """The length of line in each cell, and its centroid."""
    corners, owners = pieces.corners[pieces.cell_of], pieces.owners[pieces.cell_of]
    tails, heads = (placed(corners + each, owners) for each in (pieces.starts, pieces.ends))
    lengths = np.sqrt(squared_lengths(heads - tails))
    sizes, middles = sums_by(pieces.cell_of, lengths), (pieces.starts + pieces.ends) / 2
    moments = np.add.reduceat(middles * lengths[:, None], run_starts(pieces.cell_of))
    centroids = moments / np.where(sizes > 0, sizes, 1)[:, None]
    return Samples(pieces.corners + centroids, sizes, pieces.owners)


def _within(pieces: _Pieces) -> Samples:
    """The area of polygon in each cell, and its centroid, by Green's theorem.

    A piece adds what lies left of it in its row: part of its own cell, and all of those before.
    """
    (x0, y0), (x1, y1) = pieces.starts.T, pieces.ends.T
    rise = y1 - y0
    own = (
        (x0 + x1) / 2,
        (x0**2 + x0 * x1 + x1**2) / 6,
        (x0 * (2 * y0 + y1) + x1 * (y0 + 2 * y1)) / 6,
    )
    before = (1, 1 / 2, (y0 + y1) / 2)
    # Rings are closed, so each row sums to nothing, and what follows a cell is minus the rest.
    beyond = [-np.cumsum(sums_by(pieces.cell_of, rise * each)) for each in before]
    areas, *moments = (sums_by(pieces.cell_of, rise * a) + b for a, b in zip(own, beyond))
    held = areas > EMPTY
    centroids = (np.column_stack(moments)[held] / areas[held, None]).clip(0, 1)

    gaps = np.diff(pieces.corners[:, 0], append=0) - 1
    cells, nth = expand(np.where(beyond[0] > 1 / 2, gaps, 0).astype(np.intp))
    inner = pieces.corners[cells] + 1 / 2
    inner[:, 0] += nth + 1
    return Samples(
        np.vstack([pieces.corners[held] + centroids, inner]),
        np.append(areas[held], np.ones(len(cells))),
        np.append(pieces.owners[held], pieces.owners[cells]),
    )


def _stretch(cells: Floats, owners: Ints, across: Floats, placed: ToSpace) -> Floats:
    """The true area of a cell at each of these spots, but for a common factor."""
    inward = np.where(cells < across[owners] / 2, PROBE, -PROBE)  # the CRS may end at the shape
    here = placed(cells, owners)
    east, north = (placed(cells + inward * axis, owners) - here for axis in np.eye(2))
    skew = np.einsum("ni,ni->n", east, north)
    return np.sqrt(np.maximum(squared_lengths(east) * squared_lengths(north) - skew**2, 0))
