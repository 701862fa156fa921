"""The routes of a solution, and the roads cut into its catchments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints, chunks, expand, sums_by
from ...model.solution import Solution
from ...progress import Progress
from .arcs import NO_EDGE
from .graph import Graph
from .network import Journeys, Network
from .search import ALONG, Forest, arrivals, forest_of
from .spots import Spots, on_road, to_nodes

ROUTE_EDGES = 32  # about so many to a route, for cutting the rows into batches


class Stretches(NamedTuple):
    """Parts of edges, from one offset to another, in either direction."""

    edges: Ints
    starts: Floats
    ends: Floats


class Routes(NamedTuple):
    """The way from the center to each of some rows. A row that walks straight has no stretch."""

    rows: Ints
    owners: Ints  # for each stretch, an index into `rows`; ascending
    stretches: Stretches


@dataclass(frozen=True)
class Catchments:
    """Stretches of road, each with one center."""

    graph: Graph
    stretches: Stretches
    labels: Ints
    distances: Floats  # between the center and the stretch's farthest point
    flows: Floats  # the weight that travels on any part of it


def routes(network: Network, solution: Solution, progress: Progress) -> Iterator[Routes]:
    """The route of every row that has a center, in batches."""
    served, done = np.flatnonzero(solution.served), 0
    groups = [(solution.sites, served)]
    if not solution.nearest_served:
        groups = [
            (solution.sites[[center]], served[solution.labels[served] == center])
            for center in np.unique(solution.labels[served])
        ]
    for sites, rows in groups:
        journeys = network.find_journeys(rows, sites, progress.at(done / max(len(served), 1)))
        for some in chunks(len(rows), ROUTE_EDGES):
            progress(done / len(served))
            done += len(rows[some])
            yield Routes(
                rows[some], *_traced(network.graph, journeys, some, network.rows[rows[some]])
            )


def catchments(
    network: Network, solution: Solution, weights: Floats, progress: Progress
) -> Catchments:
    """Every road that reaches a center, cut where the nearest center changes, and the ferries used.

    Where capacity overrules nearness, a stretch goes to the center that most of its flow has.
    """
    graph = network.graph
    stretches, labels, distances = _by_nearest(
        graph, forest_of(graph, network.sites[solution.sites])
    )
    flows, strongest, own = np.zeros((3, len(labels)))
    owners, previous = labels.copy(), NO_CENTER
    for rows, indices, travelled in routes(network, solution, progress):
        which, stretch = _overlaps(graph, travelled, stretches)
        added = sums_by(stretch, weights[rows[indices[which]]], len(flows))
        flows += added
        if not solution.nearest_served:
            center = solution.labels[rows[0]]
            own, previous = added + own * (center == previous), center
            owners[own > strongest], strongest = center, np.maximum(strongest, own)
    for center in np.unique(owners[owners != labels]):
        progress(1)
        taken = np.flatnonzero((owners == center) & (labels != center))
        forest = forest_of(graph, network.sites[solution.sites[[center]]])
        ends = (on_road(stretches.edges[taken], offsets[taken]) for offsets in stretches[1:])
        distances[taken] = np.maximum(*(arrivals(graph, forest, end)[0].distances for end in ends))
    kept = (owners != NO_CENTER) & ((flows > 0) | ~graph.ferry[stretches.edges])
    stretches = Stretches._make(column[kept] for column in stretches)
    return Catchments(graph, stretches, owners[kept], distances[kept], flows[kept])


def polylines(graph: Graph, stretches: Stretches, vertices: Floats) -> tuple[Floats, Ints]:
    """The points along each stretch, between the graph's `vertices` in any coordinates.

    Also returns the stretch that each point belongs to.
    """
    edges, starts, ends = stretches
    first, last = graph.locate(edges, starts)[0], graph.locate(edges, ends)[0]
    counts = np.abs(last - first) + 2
    owners, nth = expand(counts)
    # Backward, the first vertex passed is the one before the start; forward, the one after.
    points = vertices[
        np.where((last >= first)[owners], first[owners] + nth, first[owners] + 1 - nth)
    ]
    stops = np.cumsum(counts)
    points[stops - counts] = graph.positions(edges, starts, vertices)
    points[stops - 1] = graph.positions(edges, ends, vertices)
    return points, owners


def _traced(
    graph: Graph, journeys: Journeys, some: slice, targets: Spots
) -> tuple[Ints, Stretches]:
    """Follow `some` of the journeys back from their `targets`, all at once, an edge at a time."""
    by_road = np.flatnonzero(~journeys.walked[some])
    forest, ways, targets = journeys.forest, journeys.entries[some][by_road], targets[by_road]
    origins, arcs = forest.origins[journeys.trips.labels[some][by_road]], graph.arcs
    entries = np.where(ways == ALONG, origins.offsets, ways * graph.lengths[targets.edges])
    parts = [(np.arange(len(targets)), targets.edges, entries, targets.offsets)]
    tracing, roots = np.flatnonzero(ways != ALONG), np.zeros(len(targets), np.intp)
    nodes = arcs.arrivals[targets.edges[tracing], ways[tracing]]
    while len(tracing):
        roots[tracing], parents = nodes, forest.parents[nodes]
        tracing, nodes, parents = (each[parents != nodes] for each in (tracing, nodes, parents))
        arc = arcs.find(parents, nodes)
        on_edge = arcs.edges[arc] != NO_EDGE
        edges, forward = arcs.edges[arc[on_edge]], arcs.forward[arc[on_edge]]
        lengths = graph.lengths[edges]
        parts.append((tracing[on_edge], edges, lengths * ~forward, lengths * forward))
        nodes = parents
    # A loop has the same node at both ends, so the cheaper one is the exit.
    exits = np.where(roots == arcs.departures[origins.edges].T, to_nodes(graph, origins), np.inf)
    left = np.flatnonzero(ways != ALONG)
    ends = exits.argmin(axis=0) * graph.lengths[origins.edges]
    parts.append((left, origins.edges[left], origins.offsets[left], ends[left]))
    owners, *columns = map(np.concatenate, zip(*reversed(parts)))
    order = np.argsort(owners, kind="stable")
    return by_road[owners[order]], Stretches._make(column[order] for column in columns)


def _by_nearest(graph: Graph, forest: Forest) -> tuple[Stretches, Ints, Floats]:
    """Forward stretches in the order of the edges, their centers, and their farthest distance."""
    every = np.arange(len(graph.nodes))
    marks = on_road(every, np.zeros(len(every))) + on_road(every, graph.lengths)
    marks += on_road(forest.origins.edges, forest.origins.offsets)
    marks = marks[np.lexsort((marks.offsets, marks.edges))]
    (labels, distances), _ = arrivals(graph, forest, marks)
    left = np.flatnonzero((np.diff(marks.edges) == 0) & (np.diff(marks.offsets) > graph.resolution))
    edges, starts, ends = marks.edges[left], marks.offsets[left], marks.offsets[left + 1]

    # Between two marks, trips come in from either side and meet where they cost the same.
    paces = np.array([graph.paces.forward[edges], graph.paces.backward[edges]])
    both = np.array([left, left + 1])
    costs, sides = distances[both], labels[both]
    closed = np.isinf(paces) | np.isinf(costs)
    (ahead, back), (from_start, from_end) = np.where(closed, 1, paces), np.where(closed, 0, costs)
    lengths = ends - starts
    meeting = ((from_end + back * lengths - from_start) / (ahead + back)).clip(0, lengths)
    meeting = np.where(closed[1], lengths, np.where(closed[0], 0, meeting))
    farthest = np.array([from_start + ahead * meeting, from_end + back * (lengths - meeting)])
    sides = np.where(closed, NO_CENTER, sides)
    whole = (sides[0] == sides[1]) | (lengths - meeting <= graph.resolution)
    meeting = np.where(whole, lengths, meeting)
    cuts = np.array([starts, starts + meeting, ends])
    kept = (np.diff(cuts, axis=0) > graph.resolution).T
    stretches = Stretches(np.repeat(edges, 2)[kept.ravel()], cuts[:2].T[kept], cuts[1:].T[kept])
    return stretches, sides.T[kept], farthest.T[kept]


def _overlaps(graph: Graph, travelled: Stretches, stretches: Stretches) -> tuple[Ints, Ints]:
    """Pairs of a `travelled` stretch and one of the ordered `stretches` that share some length."""
    starts = graph.mileage[graph.firsts[stretches.edges]] + stretches.starts
    low, high = np.sort(travelled[1:], axis=0) + graph.mileage[graph.firsts[travelled.edges]]
    # Rounding must not carry a route over the point where it ends.
    first = np.maximum(np.searchsorted(starts, low + graph.resolution, "right") - 1, 0)
    after = np.searchsorted(starts, high - graph.resolution)
    which, nth = expand(np.where(high - low > 2 * graph.resolution, after - first, 0))
    return which, first[which] + nth
