"""Travel by road.

A trip is a straight leg to the road, the route, and a leg at the other end. Between two points
that are both off the road, it may be a straight walk instead.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Callable, NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Mask, chunks, members
from ...errors import OffRoad, Unreachable
from ...geometry.places import Places
from ...geometry.regions import Region
from ...model.problem import Problem, prepare_problem
from ...model.sites import Sites, Status
from ...model.travel import Block, Trips
from ...objectives.base import Objective
from ...progress import SILENT, Progress
from .graph import Graph
from .search import Forest, arrivals, blocks_between, forest_of
from .spots import Spots, everywhere, islets, join, join_around_barriers, on_border
from .walks import Walkers, add_walks, find_walkers, prefer_walks


@dataclass(frozen=True)
class Roads:
    """A graph, and how it is used."""

    graph: Graph
    point_tolerance: float  # a point that is farther from every road is not on the network
    to_center: bool  # whether the demand travels, or the center
    open_ground: Region | None = None  # what the barriers leave; None without any


class Journeys(NamedTuple):
    """How each of some rows gets to the nearest of some sites."""

    forest: Forest
    trips: Trips
    entries: Ints  # by road, how the route gets onto the row's spot: TAIL, HEAD or ALONG
    walked: Mask  # which rows walk straight there instead


@dataclass(frozen=True)
class Network:
    """The caller's rows and the sites, on the roads."""

    graph: Graph  # turned so that every search runs from the sites to the rows
    rows: Spots
    sites: Spots
    walking_rows: Walkers
    walking_sites: Walkers
    by_position = True

    @property
    def off_road(self) -> Mask:
        """Which rows are too far from every road."""
        return np.isinf(self.rows.legs)

    def resolution(self, length: float) -> float:
        return length * self.graph.slowest

    def nearest(self, places: Places, sites: Ints, progress: Progress) -> Trips:
        return self.find_journeys(places.rows, sites, progress).trips

    def find_journeys(self, rows: Ints, sites: Ints, progress: Progress) -> Journeys:
        """One search from all the `sites`, which the labels index."""
        progress()
        forest = forest_of(self.graph, self.sites[sites])
        by_road, entries = arrivals(self.graph, forest, self.rows[rows])
        walkers = self.walking_sites.among(sites), self.walking_rows.among(rows)
        trips, walked = prefer_walks(self.graph, by_road, *walkers, progress.at(0))
        return Journeys(forest, trips, entries, walked)

    def blocks(
        self, places: Places, sites: Ints, within: Floats, progress: Progress
    ) -> Iterator[Block]:
        ends, starts, nothing = self.rows[places.rows], self.sites[sites], np.zeros(len(sites))
        walkers = self.walking_rows.among(places.rows), self.walking_sites.among(sites)
        # Each origin costs a search, so the fewer side is taken for the origins.
        if len(ends) < len(starts):
            by_road = blocks_between(self.graph.reverse, ends, starts, (within, nothing), progress)
            yield from add_walks(self.graph, by_road, *walkers)
        else:
            by_road = blocks_between(self.graph, starts, ends, (nothing, within), progress)
            for block in add_walks(self.graph, by_road, *reversed(walkers)):
                yield Block(block.columns, block.rows, block.values.T)


def road_problem(
    given: Places, sites: Sites, objective: Objective, roads: Roads, progress: Progress = SILENT
) -> Problem:
    """The problem in which the `given` rows travel by road. Anywhere means on the open roads."""
    graph = _usable(roads, sites, progress.at(0))
    points = np.vstack([given.points, sites.points])
    spots = join_around_barriers(
        graph, points, roads.point_tolerance, roads.open_ground, progress.part(0, 0.8)
    )
    rows, at_sites = spots[: len(given)], spots[len(given) :]
    if np.isinf(rows.legs[given.weights > 0]).all():
        raise Unreachable
    if (off_road := np.isinf(at_sites.legs) & (sites.status != Status.CLOSED)).any():
        raise OffRoad(np.flatnonzero(off_road).tolist())
    walkers = find_walkers(graph, points, spots.gaps, len(given), progress.at(0.8))
    if sites.anywhere:
        open_roads = graph.joining_open_roads()
        free = everywhere(open_roads, rows[given.weights > 0], progress.at(0.8))
        here = progress.at(0.85)
        if (region := given.space.region) is not None:
            # A border ends a road as a junction does, so it may be the best spot.
            inside = region.contains(_positions(graph, free, here), here)
            free = on_border(open_roads, region.border, here) + free[inside]
        positions = _positions(graph, free, here)
        sites, at_sites = sites.with_candidates(positions), at_sites + free
    network = Network(graph, rows, at_sites, *walkers)
    return prepare_problem(given, sites, objective, network, progress.part(0.9, 1))


def find_reach(
    roads: Roads, sites: Sites, progress: Progress
) -> tuple[Callable[[Floats], Mask], Floats]:
    """A test of which points would join the roads, and the vertices of the roads that they join."""
    graph = _usable(roads, sites, progress)

    def includes(points: Floats) -> Mask:
        return np.isfinite(join(graph, points, roads.point_tolerance, progress).legs)

    return includes, graph.vertices[members(np.diff(graph.firsts), graph.joinable)[1]]


def _usable(roads: Roads, sites: Sites, progress: Progress) -> Graph:
    """The graph as a `Network` searches it, with the islets that have a facility or site."""
    graph = roads.graph.reverse if roads.to_center else roads.graph
    if not len(graph.nodes):
        raise Unreachable
    return graph.keeping(islets(graph, sites.points[sites.status != Status.CLOSED], progress))


def _positions(graph: Graph, spots: Spots, progress: Progress) -> Floats:
    positions = np.empty((len(spots), graph.vertices.shape[1]))
    for some in chunks(len(spots), 4):
        progress()
        on_edges = graph.positions(spots.edges[some], spots.offsets[some], graph.vertices)
        positions[some] = graph.space.project(on_edges)
    return positions
