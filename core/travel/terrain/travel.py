"""The `Travel` of a problem over terrain. A step costs the same both ways, and so does a trip."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints
from ...errors import Unreachable
from ...geometry.places import Places
from ...model.problem import Problem, prepare_problem
from ...model.sites import Sites
from ...model.travel import Block, Trips
from ...objectives.base import Objective
from ...progress import Progress
from ..hierarchy import Hierarchies, Hierarchy, Terminals
from ..shortest_paths import search_from_each, transpose
from .grid import NO_NODE, Grid
from .sketch import sketch_graph
from .wavefront import DELAY, search_from_nodes

# Friction is stored to seven digits, so a trip of a day is known to this many minutes.
RESOLUTION = 1e-4
# Up to this many sites are searched from one by one, since a solver asks about the same ones in
# many combinations.
FEW_SITES = 8
REMEMBERED = 2 * FEW_SITES  # The results of this many searches are kept.
# Up to this many searches of the whole grid take less time than preparing a sketch or potentials.
FEW_SEARCHES = 40
SKETCH_NODES = 6000  # A sketch has about this many nodes besides the ends of its trips.


@dataclass(frozen=True)
class Terrain:
    """The rows and the sites of a problem, each at a node of the grid or at NO_NODE."""

    grid: Grid
    rows: Ints
    sites: Ints
    exact: bool = True  # If false, `blocks` may give estimates, which are far quicker.
    # Each node's trip to the nearest of some nodes, for the latest searches. Copies share this.
    searched: dict[bytes, Trips] = field(default_factory=dict)
    by_position = True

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
            found = self._search(starts[group], progress)
            distances = found.distances.take(ends)
            nearer = distances < best - DELAY
            np.copyto(
                labels, group.take(found.labels.take(ends)), where=nearer, casting="same_kind"
            )
            np.minimum(best, distances, out=best)
        off_grid = ends == NO_NODE
        labels[off_grid], best[off_grid] = NO_CENTER, np.inf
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
            for column, node in zip(columns[:, None], starts[:, None]):
                yield Block(rows, column, self._search(node, progress).distances[ends, None])
            return
        searches = min(len(rows), len(columns))
        if searches <= FEW_SEARCHES and np.isinf(within[rows]).all():
            for origins, targets, values in _search_all_pairs(self.grid, ends, starts, progress):
                yield Block(rows[origins], columns[targets], values)
            return
        if not self.exact and searches > FEW_SEARCHES:
            graph, nodes = sketch_graph(self.grid, np.append(ends, starts), SKETCH_NODES, progress)
            ends, starts = nodes[: len(rows)], nodes[len(rows) :]
        at_rows, at_sites, zeros = Terminals.at(ends), Terminals.at(starts), np.zeros(len(columns))
        # Contraction does not pay on a grid, where every node has eight neighbours.
        flat = Hierarchies(Hierarchy(graph), Hierarchy(graph))
        search = partial(search_from_each, flat, margin=RESOLUTION, progress=progress)
        # Each origin costs a search, so the searches start from the smaller side.
        if len(rows) < len(columns):
            for origins, targets, values in search(at_rows, at_sites, (within[rows], zeros)):
                yield Block(rows[origins], columns[targets], values)
        else:
            for origins, targets, values in search(at_sites, at_rows, (zeros, within[rows])):
                yield Block(rows[targets], columns[origins], values.T)

    def _search(self, nodes: Ints, progress: Progress) -> Trips:
        """Find each node's trip to the nearest of these, unless that was done lately."""
        progress()
        key = nodes.astype(np.int32).tobytes()
        if (found := self.searched.pop(key, None)) is None:
            forest = search_from_nodes(self.grid, nodes, progress)
            found = Trips(forest.labels, forest.distances)
        self.searched[key] = found
        if len(self.searched) > REMEMBERED:
            del self.searched[next(iter(self.searched))]
        return found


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


def _search_all_pairs(grid: Grid, rows: Ints, columns: Ints, progress: Progress) -> Iterator[Block]:
    """Yield every trip between two sets of nodes, with a search from each of the smaller."""
    if len(rows) > len(columns):
        yield from map(transpose, _search_all_pairs(grid, columns, rows, progress))
        return
    for row, node in enumerate(rows[:, None]):
        distances = search_from_nodes(grid, node, progress).distances.take(columns)
        reached = np.flatnonzero(np.isfinite(distances))
        yield Block(np.array([row]), reached, distances[None, reached])
