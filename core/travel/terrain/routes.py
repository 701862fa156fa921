"""The routes of a solution over the cells: each row's own, and the paths that they share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Mask, chunks, sums_by
from ...model.solution import Solution
from ...progress import Progress
from ..shortest_paths import Forest, find_roots
from .grid import Grid
from .travel import Terrain
from .wavefront import search_from_nodes


class Polylines(NamedTuple):
    """Lines through the middles of cells. A straight run has only its two ends."""

    nodes: Ints  # (v,) The vertices of all lines, one line after the other.
    lines: Ints  # (v,) The number of each vertex's line, ascending.


class Paths(NamedTuple):
    """Stretches on which the same demand travels to the same center."""

    shapes: Polylines
    labels: Ints
    distances: Floats  # The trip between the center and the stretch's farthest point.
    flows: Floats  # The weight that travels on it.


def trace_routes(
    terrain: Terrain, solution: Solution, progress: Progress
) -> Iterator[tuple[Ints, Polylines]]:
    """Yield batches of the rows that have a center, and the route from each to that center."""
    for rows, _, forest in _search_by_center(terrain, solution, progress):
        is_root = _mark_roots(forest)
        corners = _skip_straight_runs(terrain.grid, forest.parents, is_root)
        for some in chunks(len(rows), 16):
            progress()
            yield rows[some], _follow(corners, terrain.rows[rows[some]], is_root)


def trace_paths(
    terrain: Terrain, solution: Solution, weights: Floats, progress: Progress
) -> Iterator[Paths]:
    """Yield batches of the stretches that anybody travels, cut wherever more demand joins."""
    for rows, labels, forest in _search_by_center(terrain, solution, progress):
        own = sums_by(terrain.rows[rows], weights[rows], len(terrain.grid))
        is_root = _mark_roots(forest)
        flows = _sum_subtrees(forest.parents, is_root, own, progress)
        arrivals = np.bincount(forest.parents[(flows > 0) & ~is_root], minlength=len(flows))
        is_end = (own > 0) | (arrivals > 1) | is_root
        corners = _skip_straight_runs(terrain.grid, forest.parents, is_end)
        starts = np.flatnonzero(is_end & ~is_root)
        for some in chunks(len(starts), 16):
            progress()
            nodes = starts[some]
            figures = labels[forest.labels[nodes]], forest.distances[nodes], flows[nodes]
            yield Paths(_follow(corners, nodes, is_end), *figures)


def _search_by_center(
    terrain: Terrain, solution: Solution, progress: Progress
) -> Iterator[tuple[Ints, Ints, Forest]]:
    """Yield some served rows, some centers, and a forest that leads each row to its own."""
    served = np.flatnonzero(solution.served)
    used = np.unique(solution.labels[served])
    for labels in [used] if solution.nearest_served else used[:, None]:
        forest = search_from_nodes(terrain.grid, terrain.sites[solution.sites[labels]], progress)
        yield served[np.isin(solution.labels[served], labels)], labels, forest


def _mark_roots(forest: Forest) -> Mask:
    return forest.parents == np.arange(len(forest.parents))


def _skip_straight_runs(grid: Grid, parents: Ints, is_end: Mask) -> Ints:
    """Find for each node the next one on its way at which the way turns or ends."""
    directions = grid.cells[parents] - grid.cells
    goes_on = (directions == directions[parents]).all(axis=1) & ~is_end[parents]
    return parents[find_roots(np.where(goes_on, parents, np.arange(len(parents))))]


def _follow(corners: Ints, starts: Ints, is_end: Mask) -> Polylines:
    """Go from each start from corner to corner, up to the first end after it."""
    nodes, lines = [starts], [np.arange(len(starts))]
    going = np.ones(len(starts), bool)
    while going.any():
        nodes.append(corners[nodes[-1][going]])
        lines.append(lines[-1][going])
        going = ~is_end[nodes[-1]]
    order = np.argsort(np.concatenate(lines), kind="stable")
    return Polylines(np.concatenate(nodes)[order], np.concatenate(lines)[order])


def _sum_subtrees(parents: Ints, is_root: Mask, values: Floats, progress: Progress) -> Floats:
    """Sum the values of each node and all below it. Each round doubles the depth that counts."""
    beyond = len(parents)  # This added node is above every root.
    above, sums = np.append(np.where(is_root, beyond, parents), beyond), np.append(values, 0)
    while (above != beyond).any():
        progress()
        sums, above = sums + sums_by(above, sums, len(sums)), above[above]
        sums[beyond] = 0
    return sums[:-1]
