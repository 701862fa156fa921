"""The `Travel` of a problem over terrain. A step costs the same both ways, and so does a trip."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ...arrays import NO_CENTER, Floats, Ints
from ...errors import Unreachable
from ...geometry.places import Places
from ...model.problem import Problem, prepare_problem
from ...model.sites import Sites
from ...model.travel import Block, Trips
from ...objectives.base import Objective
from ...progress import Progress
from ..shortest_paths import Forest, Terminals, search_from_all, search_from_each
from .grid import NO_NODE, Grid
from .sketch import sketch_graph

# Friction is stored to seven digits, so a trip of a day is known to this many minutes.
RESOLUTION = 1e-4
# Each origin starts this much later than the one before. So of equal trips, which a grid has many
# of, the one to the lower label wins, whatever the rounding.
HEAD_START = 1e-10
# Up to this many sites are searched from one by one, since a solver asks about the same ones in
# many combinations.
FEW_SITES = 8
REMEMBERED = 2 * FEW_SITES  # The results of this many searches are kept.
# Even an estimate is exact if it takes no more than this many searches of the whole grid.
FEW_SEARCHES = 40
SKETCH_NODES = 6000  # A sketch has about this many nodes besides the ends of its trips.


@dataclass(frozen=True)
class Terrain:
    """The rows and the sites of a problem, each at a node of the grid or at NO_NODE."""

    grid: Grid
    rows: Ints
    sites: Ints
    # This gives each node's trip to the nearest of some nodes, and remembers recent answers.
    search: Callable[[tuple[int, ...]], Trips]
    exact: bool = True  # If false, `blocks` may give estimates, which are far quicker.
    by_position = True

    @classmethod
    def of(cls, grid: Grid, rows: Ints, sites: Ints) -> Terrain:
        return cls(grid, rows, sites, lru_cache(REMEMBERED)(partial(_search, grid.steps)))

    @property
    def is_large(self) -> bool:
        """Whether a search of the grid takes much longer than one of a sketch."""
        return len(self.grid) > 3 * SKETCH_NODES

    def resolution(self, length: float) -> float:
        return RESOLUTION

    def nearest(self, places: Places, sites: Ints, progress: Progress) -> Trips:
        ends, starts = self.rows[places.rows], self.sites[sites]
        labels, best = np.full(len(ends), NO_CENTER, np.int32), np.full(len(ends), np.inf)
        usable = np.flatnonzero(starts != NO_NODE)
        if not (len(usable) and len(ends)):
            return Trips(labels, best)
        for group in usable[:, None] if len(usable) <= FEW_SITES else [usable]:
            progress()
            found = self.search(tuple(starts[group].tolist()))
            distances = np.where(ends == NO_NODE, np.inf, found.distances.take(ends))
            nearer = distances < best - HEAD_START
            labels[nearer] = group[found.labels[ends[nearer]]] if len(group) > 1 else group
            np.minimum(best, distances, out=best)
        return Trips(labels, best)

    def blocks(
        self, places: Places, sites: Ints, within: Floats, progress: Progress
    ) -> Iterator[Block]:
        ends, starts = self.rows[places.rows], self.sites[sites]
        rows = np.flatnonzero((ends != NO_NODE) & (within > 0))
        columns = np.flatnonzero(starts != NO_NODE)
        if not (len(rows) and len(columns)):
            return
        graph, ends, starts = self.grid.steps, ends[rows], starts[columns]
        if len(columns) <= FEW_SITES:
            for column, node in zip(columns[:, None], starts.tolist()):
                progress()
                yield Block(rows, column, self.search((node,)).distances[ends, None])
            return
        searches = min(len(rows), len(columns))
        if not self.exact and searches > FEW_SEARCHES:
            graph, nodes = sketch_graph(self.grid, np.append(ends, starts), SKETCH_NODES, progress)
            ends, starts = nodes[: len(rows)], nodes[len(rows) :]
        at_rows, at_sites, zeros = Terminals.at(ends), Terminals.at(starts), np.zeros(len(columns))
        search = partial(
            search_from_each, graph, margin=RESOLUTION, progress=progress, reverse=graph
        )
        # Each origin costs a search, so the searches start from the smaller side.
        if len(rows) < len(columns):
            for origins, targets, values in search(at_rows, at_sites, (within[rows], zeros)):
                yield Block(rows[origins], columns[targets], values)
        else:
            for origins, targets, values in search(at_sites, at_rows, (zeros, within[rows])):
                yield Block(rows[targets], columns[origins], values.T)


def build_terrain_problem(
    given: Places, sites: Sites, objective: Objective, terrain: Terrain, progress: Progress
) -> Problem:
    """Build the problem in which the `given` rows travel over the terrain.

    If centers may stand anywhere, every open cell in the allowed region is added to the `sites`.
    """
    grid, on_grid = terrain.grid, terrain.rows != NO_NODE
    if not given.weights[on_grid].any():
        raise Unreachable
    if sites.anywhere:
        # The quickest cells come first, since samples of sites prefer a low index.
        nodes = np.argsort(grid.friction, kind="stable")
        if (region := given.space.region) is not None:
            nodes = nodes[region.contains(grid.points, progress)[nodes]]
        sites = sites.with_candidates(grid.points[nodes])
        terrain = replace(terrain, sites=np.append(terrain.sites, nodes))
    # The rows of one cell make the same trips, so they become one place, at its middle.
    middles = np.where(on_grid[:, None], grid.points[terrain.rows], given.points)
    problem = prepare_problem(replace(given, points=middles), sites, objective, terrain, progress)
    return replace(problem, given=given)


def search_from_nodes(graph: sparse.csr_matrix, nodes: Ints) -> Forest:
    """Find the shortest path to every node from the nearest of these. The first wins a tie."""
    delays = HEAD_START * np.arange(len(nodes))
    forest = search_from_all(graph, Terminals(nodes[None], delays[None]))
    return forest._replace(distances=forest.distances - delays[forest.labels])


def _search(graph: sparse.csr_matrix, nodes: tuple[int, ...]) -> Trips:
    """Find each node's trip to the nearest of some. To a single one, the labels are left empty."""
    if len(nodes) == 1:
        return Trips(np.empty(0, np.int32), dijkstra(graph, indices=nodes[0]))
    forest = search_from_nodes(graph, np.array(nodes))
    return Trips(forest.labels.astype(np.int32), forest.distances)
