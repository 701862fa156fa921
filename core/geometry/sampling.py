"""Deterministic weighted samples of polygons, lines and multipoints.

A grid is laid over each shape, and the part of the shape in each cell becomes one sample, at that
part's centroid. So the samples have the shape's exact size and centroid, and the error of a mean
distance falls with the square of the cell size. A position "in cells" is measured from the lower
left corner of the shape's bounding box, with a cell as the unit.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Mask, expand, run_starts, squared_lengths, sums_by
from .vectors import dot, norm

POINTS, LINE, POLYGON = 0, 1, 2  # These are the dimensions that a shape can have.

# This converts (n, 2) coordinates of the given (n,) shapes to the space, where lengths are true.
ToSpace = Callable[[Floats, Ints], Floats]


class Samples(NamedTuple):
    """Points that stand for parts of shapes.

    Attributes:
        xy: (n, 2) The positions.
        sizes: The area or length of each part, which is comparable only within one shape.
        owners: The shape of each sample.
    """

    xy: Floats
    sizes: Floats
    owners: Ints


@dataclass(frozen=True)
class Outlines:
    """The segments of m shapes, in flat coordinates. Every shape has at least one.

    A polygon lies to the left of its segments. A multipoint has segments of length 0.

    Attributes:
        starts, ends: (s, 2) The two ends of each segment.
        owners: (s,) The shape of each segment, in ascending order.
        dimensions: (m,) POINTS, LINE or POLYGON for each shape.
    """

    starts: Floats
    ends: Floats
    owners: Ints
    dimensions: Ints

    def find_boxes(self) -> tuple[Floats, Floats]:
        """Find the (m, 2) lower left corners and (m, 2) extents of the bounding boxes."""
        firsts = run_starts(self.owners)
        low = np.minimum.reduceat(np.minimum(self.starts, self.ends), firsts)
        return low, np.maximum.reduceat(np.maximum(self.starts, self.ends), firsts) - low

    def find_cell_sides(self, counts: Floats, scales: Floats) -> Floats:
        """Find the cell side that gives each shape about its `counts` of samples.

        This solves count = area / side² + outline / side. The (m, 2) `scales` are the true lengths
        of one unit of x and of y.
        """
        low, scale = self.find_boxes()[0][self.owners], scales[self.owners]
        starts, ends = (self.starts - low) * scale, (self.ends - low) * scale
        filled = self.dimensions == POLYGON
        areas = filled * sums_by(self.owners, signed_areas(starts, ends))
        lengths = sums_by(self.owners, norm(ends - starts))
        # A unit of line crosses up to √2 cells. A polygon's area already counts half of those.
        outline = 2**0.5 * np.where(filled, lengths / 2, lengths)
        return (outline + np.sqrt(outline**2 + 4 * counts * np.abs(areas))) / (2 * counts)


class _Pieces(NamedTuple):
    """Segments that lie within one cell each, sorted by shape, row and column.

    Attributes:
        starts, ends: (p, 2) The two ends of each piece, from 0 to 1 within its cell.
        cell_of: (p,) Each piece's cell, as an index into `corners` and `owners`.
        corners: (c, 2) The column and row of each cell.
        owners: (c,) The shape that each cell belongs to.
    """

    starts: Floats
    ends: Floats
    cell_of: Ints
    corners: Floats
    owners: Ints


def signed_areas(starts: Floats, ends: Floats) -> Floats:
    """Compute each segment's term in the shoelace formula."""
    return (starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0]) / 2


def sample_shapes(outlines: Outlines, steps: Floats, to_space: ToSpace) -> Samples:
    """Sample the shapes on cells no larger than their (m, 2) `steps`. A sliver may get none."""
    low, spans = outlines.find_boxes()
    across = np.maximum(np.ceil(spans / steps), 1)
    steps, kinds = np.where(spans > 0, spans / across, steps), outlines.dimensions[outlines.owners]

    def cells_to_space(cells: Floats, owners: Ints) -> Floats:
        return to_space(low[owners] + cells * steps[owners], owners)

    dots = kinds == POINTS
    found = [Samples(outlines.starts[dots], np.ones(dots.sum()), outlines.owners[dots])]
    for kind in np.setdiff1d(kinds, POINTS):
        pieces = _cut_at_grid(outlines, kinds == kind, low, steps)
        if kind == LINE:
            cells, sizes, owners = _sample_lines(pieces, cells_to_space)
        else:
            cells, sizes, owners = _sample_polygons(pieces)
            sizes = sizes * _measure_cell_areas(cells, owners, across, cells_to_space)
        found.append(Samples(low[owners] + cells * steps[owners], sizes, owners))
    xy, sizes, owners = map(np.concatenate, zip(*found))
    order = np.argsort(owners, kind="stable")
    order = order[sizes[order] > 0]
    return Samples(xy[order], sizes[order], owners[order])


def _cut_at_grid(outlines: Outlines, which: Mask, low: Floats, steps: Floats) -> _Pieces:
    """Cut the segments in `which` at every grid line."""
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

    # Sort the pieces by the cell that holds their midpoint.
    keys = np.column_stack([np.floor((tails + heads) / 2), owners[rows]])
    order = np.lexsort(keys.T)
    keys, corners = keys[order], keys[order, :2]
    new = np.append(True, (keys[1:] != keys[:-1]).any(axis=1))
    tails, heads = tails[order] - corners, heads[order] - corners
    return _Pieces(tails, heads, np.cumsum(new) - 1, corners[new], owners[rows[order]][new])


def _sample_lines(pieces: _Pieces, to_space: ToSpace) -> Samples:
    """Find the true length of line in each cell, and its centroid in cells."""
    corners, owners = pieces.corners[pieces.cell_of], pieces.owners[pieces.cell_of]
    tails, heads = (to_space(corners + each, owners) for each in (pieces.starts, pieces.ends))
    lengths = norm(heads - tails)
    sizes, middles = sums_by(pieces.cell_of, lengths), (pieces.starts + pieces.ends) / 2
    moments = np.add.reduceat(middles * lengths[:, None], run_starts(pieces.cell_of))
    centroids = moments / np.where(sizes > 0, sizes, 1)[:, None]
    return Samples(pieces.corners + centroids, sizes, pieces.owners)


def _sample_polygons(pieces: _Pieces) -> Samples:
    """Find the area of polygon in each cell, and its centroid in cells, by Green's theorem.

    1. Each piece adds the signed area and moments of the strip to its left: part of its own cell,
       and the full width of every earlier cell in its row.
    2. The cells between two that have pieces are either all inside or all outside. Those inside
       get a sample in their middle.
    """
    (x0, y0), (x1, y1) = pieces.starts.T, pieces.ends.T
    rise = y1 - y0
    # These are the area, x moment and y moment of a strip, for each unit of rise.
    y_moment = (x0 * (2 * y0 + y1) + x1 * (y0 + 2 * y1)) / 6
    own = ((x0 + x1) / 2, (x0**2 + x0 * x1 + x1**2) / 6, y_moment)
    full = (1, 1 / 2, (y0 + y1) / 2)
    # Rings are closed, so a row sums to 0, and its later pieces sum to minus the earlier ones.
    from_later = [-np.cumsum(sums_by(pieces.cell_of, rise * each)) for each in full]
    areas, *moments = (sums_by(pieces.cell_of, rise * a) + b for a, b in zip(own, from_later))
    held = areas > 1e-9  # Anything smaller is rounding.
    centroids = (np.column_stack(moments)[held] / areas[held, None]).clip(0, 1)

    gaps = np.diff(pieces.corners[:, 0], append=0) - 1
    cells, nth = expand(np.where(from_later[0] > 1 / 2, gaps, 0).astype(np.intp))
    inner = pieces.corners[cells] + 1 / 2
    inner[:, 0] += nth + 1
    return Samples(
        np.vstack([pieces.corners[held] + centroids, inner]),
        np.append(areas[held], np.ones(len(cells))),
        np.append(pieces.owners[held], pieces.owners[cells]),
    )


def _measure_cell_areas(cells: Floats, owners: Ints, across: Floats, to_space: ToSpace) -> Floats:
    """Measure the true area of a cell at each position in `cells`, up to a common factor."""
    # The probes go a quarter of a cell inward, because the CRS may end at the edge of the shape.
    inward = np.where(cells < across[owners] / 2, 0.25, -0.25)
    here = to_space(cells, owners)
    east, north = (to_space(cells + inward * axis, owners) - here for axis in np.eye(2))
    areas2 = squared_lengths(east) * squared_lengths(north) - dot(east, north) ** 2
    return np.sqrt(np.maximum(areas2, 0))
