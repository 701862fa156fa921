"""The `Travel` of a problem on roads.

A trip is a leg to the road, a route along it, and a leg at the other end. Between two points that
are both off the road, it may be a straight walk instead.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Callable, NamedTuple

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints, Mask
from ...errors import OffRoad, Unreachable
from ...geometry.places import Places
from ...geometry.space import Region
from ...model.problem import Problem, prepare_problem
from ...model.sites import Sites, Status
from ...model.travel import Block, Trips
from ...objectives.base import Objective
from ...progress import SILENT, Progress
from ..second_nearest import measure_to_others
from ..shortest_paths import Forest, transpose
from .candidates import generate_candidates
from .graph import Graph
from .search import find_nearest_by_road, find_road_blocks, find_second_by_road, measure_from_one
from .snapping import EdgePoints, keep_islets, snap, snap_around_barriers
from .walks import Walkers, add_walks, find_walkers, prefer_walks


@dataclass(frozen=True)
class Roads:
    """A road graph, and the user's settings for trips on it."""

    graph: Graph
    point_tolerance: float  # A point that is farther from every road is not snapped.
    to_center: bool  # Whether trips run from the demand to the center, and not the other way.
    open_ground: Region | None = None  # The ground outside the barriers, if there are any.


class Journeys(NamedTuple):
    """How each of some rows gets to the nearest of some sites."""

    trips: Trips
    walked: Mask  # Whether the row walks straight there.
    entries: Ints  # How the route by road enters the row's edge: TAIL, HEAD or SAME_EDGE.
    forest: Forest


@dataclass(frozen=True)
class Network:
    """The rows and the sites of a problem, snapped to the roads."""

    graph: Graph  # Reversed if need be, so that every search runs from the sites to the rows.
    rows: EdgePoints
    sites: EdgePoints
    walking_rows: Walkers
    walking_sites: Walkers
    by_position = True

    @property
    def off_road(self) -> Mask:
        """Which rows are too far from every road."""
        return np.isinf(self.rows.legs)

    def mark_junctions(self) -> Mask:
        """Mark the sites at a node where three or more edges meet."""
        graph, sites = self.graph, self.sites
        at_head = sites.offsets == graph.lengths[sites.edges]
        nodes = graph.nodes[sites.edges, at_head.astype(np.intp)]
        return (at_head | (sites.offsets == 0)) & (np.bincount(graph.nodes.ravel()) > 2)[nodes]

    def resolution(self, length: float) -> float:
        return length * self.graph.slowest

    def nearest(self, places: Places, sites: Ints, progress: Progress) -> Trips:
        # The hierarchy gives no labels and no routes, but a single site without walks needs none.
        if len(sites) > 1 or len(self.walking_sites.among(sites)):
            return self.find_journeys(places.rows, sites, progress).trips
        progress()
        trips = measure_from_one(self.graph, self.sites[sites], self.rows[places.rows], progress)
        return Trips(np.where(np.isinf(trips), NO_CENTER, 0).astype(np.int32), trips)

    def find_journeys(self, rows: Ints, sites: Ints, progress: Progress) -> Journeys:
        """Find each row's journey to the nearest of the `sites`, which the labels index."""
        progress()
        origins, targets = self.sites[sites], self.rows[rows]
        by_road, entries, forest = find_nearest_by_road(self.graph, origins, targets)
        walkers = self.walking_sites.among(sites), self.walking_rows.among(rows)
        return Journeys(*prefer_walks(self.graph, by_road, *walkers, progress), entries, forest)

    def second_nearest(
        self, places: Places, sites: Ints, labels: Ints, progress: Progress
    ) -> Floats:
        """Each place's trip to the nearest of `sites`, other than the one that its label names."""
        progress()
        trips = find_second_by_road(self.graph, self.sites[sites], self.rows[places.rows], labels)
        if not len(self.walking_sites.among(sites)):
            return trips
        walkers = self.walking_rows.among(places.rows)
        no_trips = Trips(np.full(len(places), NO_CENTER), np.full(len(places), np.inf))

        def measure_walks(some: Ints) -> Floats:
            origins = self.walking_sites.among(sites[some])
            return prefer_walks(self.graph, no_trips, origins, walkers, progress)[0].distances

        return np.minimum(trips, measure_to_others(measure_walks, len(sites), labels))

    def blocks(
        self, places: Places, sites: Ints, within: Floats, progress: Progress
    ) -> Iterator[Block]:
        starts, ends = self.sites[sites], self.rows[places.rows]
        walkers = self.walking_rows.among(places.rows), self.walking_sites.among(sites)
        # Each origin costs a search, so the searches start from the smaller side.
        backward = len(ends) < len(starts)
        by_road = find_road_blocks(self.graph, starts, ends, within, progress, backward=backward)
        if backward:
            return add_walks(self.graph, by_road, *walkers)
        return map(transpose, add_walks(self.graph, by_road, *reversed(walkers)))


def build_road_problem(
    given: Places, sites: Sites, objective: Objective, roads: Roads, progress: Progress = SILENT
) -> Problem:
    """Build the problem in which the `given` rows travel by road.

    If centers may stand anywhere, candidates along the open roads are added to the `sites`.
    """
    graph = _prepare_graph(roads, sites, progress)
    points, limit = np.vstack([given.points, sites.points]), roads.point_tolerance
    snapped = snap_around_barriers(graph, points, limit, roads.open_ground, progress)
    rows, at_sites = snapped[: len(given)], snapped[len(given) :]
    if np.isinf(rows.legs[given.weights > 0]).all():
        raise Unreachable
    if (off_road := np.isinf(at_sites.legs) & (sites.status != Status.CLOSED)).any():
        raise OffRoad(np.flatnonzero(off_road).tolist())
    walkers = find_walkers(graph, points, snapped.leg_lengths, len(given), progress)
    if sites.anywhere:
        demand, region = rows[given.weights > 0], given.space.region
        candidates, positions = generate_candidates(graph, demand, region, progress)
        sites, at_sites = sites.with_candidates(positions), at_sites + candidates
    network = Network(graph, rows, at_sites, *walkers)
    return prepare_problem(given, sites, objective, network, progress)


def find_reach(
    roads: Roads, sites: Sites, progress: Progress
) -> tuple[Callable[[Floats], Mask], Floats]:
    """Return a test of which points can snap to a road, and the vertices of those roads."""
    graph = _prepare_graph(roads, sites, progress)

    def includes(points: Floats) -> Mask:
        return np.isfinite(snap(graph, points, roads.point_tolerance, progress).legs)

    return includes, graph.vertices[graph.list_vertices(graph.snappable)[1]]


def _prepare_graph(roads: Roads, sites: Sites, progress: Progress) -> Graph:
    """Orient the graph from the sites to the rows, and keep the islets that have a site."""
    graph = roads.graph.reverse if roads.to_center else roads.graph
    if not len(graph.nodes):
        raise Unreachable
    return keep_islets(graph, sites.points[sites.status != Status.CLOSED], progress)
