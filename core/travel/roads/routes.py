"""The routes of a solution: their shapes, and the roads of each center."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints, chunks, expand, sums_by
from ...model.solution import Solution
from ...progress import Progress
from .graph import NO_EDGE, Graph
from .network import Journeys, Network
from .search import SAME_EDGE, find_nearest_by_road, link_origins
from .snapping import EdgePoints


class Stretches(NamedTuple):
    """Parts of edges, from one offset to another, in either direction."""

    edges: Ints
    starts: Floats
    ends: Floats


class Routes(NamedTuple):
    """The route from its center to each of some rows. A row that walks has no stretches."""

    rows: Ints
    owners: Ints  # The index into `rows` of each stretch, ascending.
    stretches: Stretches


@dataclass(frozen=True)
class Catchments:
    """Stretches of road, each with one center."""

    graph: Graph
    stretches: Stretches
    labels: Ints
    distances: Floats  # The trip between the center and the stretch's farthest point.
    flows: Floats  # The weight that travels on any part of the stretch.


def trace_routes(network: Network, solution: Solution, progress: Progress) -> Iterator[Routes]:
    """Trace the route of every row that has a center, in batches."""
    served = np.flatnonzero(solution.served)
    groups = [(solution.sites, served)]
    if not solution.nearest_served:
        groups = [
            (solution.sites[[center]], served[solution.labels[served] == center])
            for center in np.unique(solution.labels[served])
        ]
    for sites, rows in groups:
        journeys, origins = network.find_journeys(rows, sites, progress), network.sites[sites]
        for some in chunks(len(rows), 32):  # A route has about 32 edges.
            progress()
            targets = network.rows[rows[some]]
            yield Routes(rows[some], *_trace_back(network.graph, journeys, some, origins, targets))


def build_catchments(
    network: Network, solution: Solution, weights: Floats, progress: Progress
) -> Catchments:
    """Divide the roads that reach a center among the centers.

    1. Cut the edges into stretches where the nearest center changes.
    2. Add the weight of each row to the flow of every stretch on its route.
    3. If some rows do not go to their nearest center, as under capacity, give each stretch with a
       flow to the center that has the most of it.
    4. Drop the ferries that nobody takes.
    """
    graph = network.graph
    stretches, labels, distances = _split_by_nearest(graph, network.sites[solution.sites])
    flows, top_flow, center_flow = np.zeros((3, len(labels)))
    owners, previous = labels.copy(), NO_CENTER
    for rows, indices, travelled in trace_routes(network, solution, progress):
        which, stretch = _find_overlaps(graph, travelled, stretches)
        added = sums_by(stretch, weights[rows[indices[which]]], len(flows))
        flows += added
        if not solution.nearest_served:
            # The batches of one center follow each other.
            center = solution.labels[rows[0]]
            center_flow, previous = added + center_flow * (center == previous), center
            owners[center_flow > top_flow], top_flow = center, np.maximum(top_flow, center_flow)
    for center in np.unique(owners[owners != labels]):
        progress()
        taken = np.flatnonzero((owners == center) & (labels != center))
        edges, *offsets = (column[taken] for column in stretches)
        ends = EdgePoints.on_road(np.tile(edges, 2), np.concatenate(offsets))
        trips = find_nearest_by_road(graph, network.sites[solution.sites[[center]]], ends)[0]
        distances[taken] = trips.distances.reshape(2, -1).max(axis=0)
    kept = (owners != NO_CENTER) & ((flows > 0) | ~graph.ferry[stretches.edges])
    stretches = Stretches._make(column[kept] for column in stretches)
    return Catchments(graph, stretches, owners[kept], distances[kept], flows[kept])


def to_polylines(graph: Graph, stretches: Stretches, vertices: Floats) -> tuple[Floats, Ints]:
    """List the points along the stretches, and the stretch that each point belongs to.

    `vertices` are those of the graph, in the CRS that the points should have.
    """
    edges, starts, ends = stretches
    first, last = graph.locate(edges, starts)[0], graph.locate(edges, ends)[0]
    counts = np.abs(last - first) + 2
    owners, nth = expand(counts)
    # Backward, the first vertex passed is the one before the start; forward, the one after.
    points = vertices[first[owners] + np.where((last >= first)[owners], nth, 1 - nth)]
    stops = np.cumsum(counts)
    points[stops - counts] = graph.interpolate(edges, starts, vertices)
    points[stops - 1] = graph.interpolate(edges, ends, vertices)
    return points, owners


def _trace_back(
    graph: Graph, journeys: Journeys, some: slice, origins: EdgePoints, targets: EdgePoints
) -> tuple[Ints, Stretches]:
    """Trace `some` of the journeys back from their targets. Return each stretch and its target.

    1. Take the part of the target's edge from where the route enters it.
    2. Follow the parents in the shortest-path forest to a root, one edge of every route at a time.
    3. Take the part of the origin's edge that leads to that root.
    """
    arcs, by_road = graph.arcs, np.flatnonzero(~journeys.walked[some])
    entries, targets = journeys.entries[some][by_road], targets[by_road]
    origins = origins[journeys.trips.labels[some][by_road]]
    starts = np.where(entries == SAME_EDGE, origins.offsets, entries * graph.lengths[targets.edges])
    parts = [(np.arange(len(targets)), targets.edges, starts, targets.offsets)]

    tracing = via_node = np.flatnonzero(entries != SAME_EDGE)
    nodes, roots = arcs.arrivals[entries[tracing], targets.edges[tracing]], np.zeros_like(by_road)
    while len(tracing):
        roots[tracing], parents = nodes, journeys.forest.parents[nodes]
        tracing, nodes, parents = (each[parents != nodes] for each in (tracing, nodes, parents))
        arc = arcs.find(parents, nodes)
        on_edge = arcs.edges[arc] != NO_EDGE
        edges, forward = arcs.edges[arc[on_edge]], arcs.forward[arc[on_edge]]
        lengths = graph.lengths[edges]
        parts.append((tracing[on_edge], edges, lengths * ~forward, lengths * forward))
        nodes = parents

    # A loop has the root at both ends, so the route leaves by the cheaper end.
    links = link_origins(graph, origins)
    exits = np.where(links.nodes == roots, links.costs, np.inf).argmin(axis=0)
    ends = exits * graph.lengths[origins.edges]
    parts.append((via_node, origins.edges[via_node], origins.offsets[via_node], ends[via_node]))
    owners, *columns = map(np.concatenate, zip(*reversed(parts)))
    order = np.argsort(owners, kind="stable")
    return by_road[owners[order]], Stretches._make(column[order] for column in columns)


def _split_by_nearest(graph: Graph, centers: EdgePoints) -> tuple[Stretches, Ints, Floats]:
    """Compute the network Voronoi diagram: ordered stretches, their centers and longest trips.

    1. Cut the edges into intervals at the centers, and find the nearest center of every cut.
    2. Trips enter an interval from both ends. Find the point where they cost the same.
    3. Cut the interval there, if the two come from different centers.
    """
    every, on_road = np.arange(len(graph.nodes)), EdgePoints.on_road
    marks = on_road(every, np.zeros(len(every))) + on_road(every, graph.lengths)
    marks += on_road(centers.edges, centers.offsets)
    marks = marks[np.lexsort((marks.offsets, marks.edges))]
    labels, distances = find_nearest_by_road(graph, centers, marks)[0]
    left = np.flatnonzero((np.diff(marks.edges) == 0) & (np.diff(marks.offsets) > graph.resolution))
    edges, starts, ends = marks.edges[left], marks.offsets[left], marks.offsets[left + 1]

    # In these (2, intervals) arrays, row 0 is for trips that enter at the start.
    paces, both = graph.paces[:, edges], np.array([left, left + 1])
    costs, sides = distances[both], labels[both]
    closed = np.isinf(paces) | np.isinf(costs)
    (ahead, back), (from_start, from_end) = np.where(closed, 1, paces), np.where(closed, 0, costs)
    lengths = ends - starts
    meeting = ((from_end + back * lengths - from_start) / (ahead + back)).clip(0, lengths)
    meeting = np.where(closed[1], lengths, np.where(closed[0], 0, meeting))
    farthest = np.array([from_start + ahead * meeting, from_end + back * (lengths - meeting)])

    sides = np.where(closed, NO_CENTER, sides)
    whole = (sides[0] == sides[1]) | (lengths - meeting <= graph.resolution)
    cuts = np.array([starts, starts + np.where(whole, lengths, meeting), ends])
    kept = (np.diff(cuts, axis=0) > graph.resolution).T
    stretches = Stretches(np.repeat(edges, 2)[kept.ravel()], cuts[:2].T[kept], cuts[1:].T[kept])
    return stretches, sides.T[kept], farthest.T[kept]


def _find_overlaps(graph: Graph, travelled: Stretches, stretches: Stretches) -> tuple[Ints, Ints]:
    """Pair each `travelled` stretch with those of the ordered `stretches` that it overlaps."""
    starts = graph.to_mileage(stretches.edges, stretches.starts)
    low, high = graph.to_mileage(travelled.edges, np.sort(travelled[1:], axis=0))
    # Rounding must not carry a route over the point where it ends.
    first = np.maximum(np.searchsorted(starts, low + graph.resolution, "right") - 1, 0)
    after = np.searchsorted(starts, high - graph.resolution)
    which, nth = expand(np.where(high - low > 2 * graph.resolution, after - first, 0))
    return which, first[which] + nth
