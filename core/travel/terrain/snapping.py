"""Finding the cell at which a point counts."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints, chunks
from ...geometry.segments import SegmentIndex
from ...geometry.vectors import norm
from ...progress import Progress
from .grid import NO_NODE, Grid

# A point that must move tries this many cells. Beside a barrier, half are on its other side.
CELLS_TRIED = 16


def snap(grid: Grid, points: Floats, limit: float, progress: Progress) -> Ints:
    """Find the node of each of the (n, d) points, or NO_NODE.

    A point counts at its own cell. If that is not open, it moves to the nearest open cell that
    comes within `limit` of it, but never out of a barrier or across one.
    """
    coordinates = grid.surface.to_grid(points)
    nodes = grid.find_nodes(coordinates)
    rows = np.flatnonzero(nodes == NO_NODE)
    if grid.open_ground is not None:
        rows = rows[grid.open_ground.contains(points[rows], progress)]
    if not (len(rows) and len(grid)):
        return nodes
    edge = np.flatnonzero(grid.on_edge)
    tree, bound = cKDTree(grid.points[edge]), limit + grid.surface.measure_sides(grid.cells).max()
    for some in chunks(len(rows), CELLS_TRIED):
        progress()
        pending = rows[some]
        for rank in range(1, 2 if grid.open_ground is None else CELLS_TRIED + 1):
            lengths, found = tree.query(points[pending], [rank], distance_upper_bound=bound)
            near = np.isfinite(lengths[:, 0])
            pending, tried = pending[near], edge[found[near, 0]]
            if not len(pending):
                break
            starts, cells = points[pending], grid.cells[tried]
            nearest = grid.surface.to_space(coordinates[pending].clip(cells, cells + 1))
            allowed = norm(nearest - starts) <= limit
            if grid.open_ground is not None:
                legs = SegmentIndex.of(starts, grid.points[tried])
                allowed[legs.find_crossings(grid.open_ground.border, progress)[0]] = False
            nodes[pending[allowed]], pending = tried[allowed], pending[~allowed]
    return nodes
