"""The graph of a friction surface: a node for each usable cell, and a step to each neighbour."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, Mask, chunks
from ...geometry.space import Region
from ...geometry.vectors import norm
from ...progress import Progress
from .barriers import find_closed_cells

NO_NODE = -1  # A cell that nobody can cross has this in place of a node.
# The rows and columns from a cell to its neighbours.
STEPS = np.array([(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])
# A point within this share of a cell from a grid line counts as on it, and so in the later cell.
# Otherwise rounding would decide, as for the middles of a raster with cells twice as large.
ON_LINE = 1e-5
SAMPLED_CELLS = 1000  # Cells change size so slowly that this many show the whole range.


@dataclass(frozen=True)
class Surface:
    """A raster of friction, and where its cells lie."""

    friction: Floats  # (rows, columns) A cell is usable if its value is above 0, which NaN is not.
    to_space: Callable[[Floats], Floats]  # This converts (n, 2) grid coordinates to points.
    to_grid: Callable[[Floats], Floats]  # This is its inverse.
    wraps: bool = False  # Whether the last column borders on the first, as around the Earth.
    even: bool = False  # Whether all cells have one shape, which spares measuring each step.

    def find_cells(self, coordinates: Floats) -> tuple[Ints, Ints]:
        """Find the rows and columns of (n, 2) grid coordinates, at most one past the surface."""
        cells = np.floor(coordinates + ON_LINE).clip(-1, self.friction.shape[::-1])
        return cells[:, 1].astype(np.intp), cells[:, 0].astype(np.intp)

    def can_cross(self, points: Floats) -> Mask:
        """Test which of the (n, d) points are on a usable cell."""
        # Both -1 and the index past the end fall on the added row or column.
        return np.pad(self.friction > 0, (0, 1))[self.find_cells(self.to_grid(points))]

    def measure_sides(self, cells: Ints) -> Floats:
        """Measure the widths and the heights of a sample of these (n, 2) columns and rows."""
        extremes = cells[np.append(cells.argmin(axis=0), cells.argmax(axis=0))]
        middles = np.vstack([extremes, cells[:: len(cells) // SAMPLED_CELLS + 1]]) + 0.5
        ends = (map(self.to_space, (middles - half, middles + half)) for half in np.eye(2) / 2)
        return np.array([norm(end - start) for start, end in ends])


@dataclass(frozen=True)
class Grid:
    """The n open cells of a surface. Nodes that lie close have close numbers."""

    surface: Surface
    open_ground: Region | None  # The ground outside the barriers, if there are any.
    closed_count: int  # How many usable cells the barriers close.
    node_of_cell: Ints  # (rows + 2, columns + 2) There is one more cell on every side.
    cells: Ints  # (n, 2) Each node's column and row.
    points: Floats  # (n, d) The middle of its cell.
    friction: Floats  # (n,)
    # (n, n) Each node has eight steps. In place of one to a missing neighbour it has a loop.
    steps: sparse.csr_matrix

    def __len__(self) -> int:
        return len(self.points)

    @property
    def neighbours(self) -> Ints:
        """The (n, 8) nodes that the steps lead to."""
        return self.steps.indices.reshape(-1, len(STEPS))

    @property
    def on_edge(self) -> Mask:
        """Which nodes lack a neighbour."""
        return (self.neighbours == np.arange(len(self))[:, None]).any(axis=1)

    def find_nodes(self, coordinates: Floats) -> Ints:
        """Find the node whose cell holds each of these (n, 2) grid coordinates, or NO_NODE."""
        rows, columns = self.surface.find_cells(coordinates)
        return self.node_of_cell[rows + 1, columns + 1]


def build_grid(surface: Surface, open_ground: Region | None, progress: Progress) -> Grid:
    """Build the graph of the usable cells that no barrier touches."""
    height, width = surface.friction.shape
    # Indices of 32 bits save memory, and with it much of the time.
    usable = _sort_by_tile(np.flatnonzero(surface.friction > 0).astype(np.int32), height, width)
    cells, count = np.array(np.divmod(usable, width)[::-1]).T, len(usable)
    progress()
    points = surface.to_space(cells + 0.5)
    if open_ground is not None and count:
        side = float(surface.measure_sides(cells).min())
        kept = ~find_closed_cells(cells, points, side, surface.to_grid, open_ground, progress)
        usable, cells, points = usable[kept], cells[kept], points[kept]
    friction = surface.friction.take(usable).astype(float, copy=False)
    node_of_cell = np.full((height + 2, width + 2), NO_NODE, np.int32)
    # This turns a flat index in the surface into one in the padded array.
    at = usable + 2 * cells[:, 1] + (width + 3)
    node_of_cell.ravel()[at] = np.arange(len(cells), dtype=np.int32)
    if surface.wraps and width > 2:  # With fewer columns, the first and the last are neighbours.
        node_of_cell[:, [0, -1]] = node_of_cell[:, [-2, 1]]
    steps = _build_steps(surface, node_of_cell, at, points, friction, progress)
    return Grid(
        surface, open_ground, count - len(cells), node_of_cell, cells, points, friction, steps
    )


def _sort_by_tile(cells: Ints, height: int, width: int) -> Ints:
    """Sort flat indices by square tiles in Morton order. With 16 bits, that takes linear time."""
    side = max(height, width) // 256 + 1
    spaced = np.sum([(np.arange(256) >> bit & 1) << 2 * bit for bit in range(8)], axis=0)
    across, down = (spaced[np.arange(size) // side].astype(np.uint16) for size in (width, height))
    rows = cells // width
    tiles = across.take(cells - rows * width) | down.take(rows) << 1
    return cells.take(np.argsort(tiles, kind="stable"))


def _build_steps(
    surface: Surface,
    node_of_cell: Ints,
    at: Ints,
    points: Floats,
    friction: Floats,
    progress: Progress,
) -> sparse.csr_matrix:
    """Price the steps of the nodes, which are `at` these flat indices of `node_of_cell`."""
    count, offsets = len(at), STEPS @ (node_of_cell.shape[1], 1)
    neighbours, costs = np.empty((count, len(STEPS)), np.int32), np.empty((count, len(STEPS)))
    nodes, axes = np.arange(count, dtype=np.int32), np.ascontiguousarray(points.T)
    if surface.even:
        around = surface.to_space(np.vstack([STEPS[:, ::-1], (0, 0)]) + 0.5)
        lengths = norm(around[:-1] - around[-1])[:, None]
    for some in chunks(count, 2 * len(STEPS)):
        progress()
        ends = node_of_cell.take(offsets[:, None] + at[some])
        np.copyto(ends, nodes[some], where=ends == NO_NODE)
        neighbours[some] = ends.T
        ends = ends.astype(np.intp)
        if not surface.even:
            lengths = np.sqrt(sum(np.square(axis.take(ends) - axis[some]) for axis in axes))
        np.multiply(lengths / 2, friction.take(ends) + friction[some], out=costs[some].T)
    firsts = np.arange(count + 1, dtype=np.int32) * len(STEPS)
    return sparse.csr_matrix((costs.ravel(), neighbours.ravel(), firsts), (count, count))
