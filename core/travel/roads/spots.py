"""Spots on the roads: where points join them, and where a new center may stand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask, expand, least_by, sums_by
from ...geometry.segments import SegmentIndex
from ...progress import Progress
from .graph import KEPT, Graph

# Spots between the junctions, for objectives whose best center is not on one: so many for an
# edge of mean length, and on a small network at least so many in all.
BETWEEN_JUNCTIONS = 2
LEAST_BETWEEN = 1000
# A scrap this far from every other road is an islet, not a gap in the data.
ISLET_METRES = 1000


@dataclass(frozen=True)
class Spots:
    """Each lies on an edge. A point that is too far from every road has an infinite leg."""

    edges: Ints
    offsets: Floats  # the length from the edge's tail
    legs: Floats  # the cost between the point itself and its spot

    def __len__(self) -> int:
        return len(self.edges)

    def __getitem__(self, which: Ints | Mask | slice) -> Spots:
        return Spots(self.edges[which], self.offsets[which], self.legs[which])

    def __add__(self, more: Spots) -> Spots:
        offsets, legs = np.append(self.offsets, more.offsets), np.append(self.legs, more.legs)
        return Spots(np.append(self.edges, more.edges), offsets, legs)


def on_road(edges: Ints, offsets: Floats) -> Spots:
    """Spots without a leg."""
    return Spots(edges, offsets, np.zeros(len(edges)))


def cost_along(graph: Graph, edges: Ints, starts: Floats, ends: Floats) -> Floats:
    """From one offset of an edge to another. Infinite against a one-way street."""
    paces = np.where(ends > starts, graph.paces.forward[edges], graph.paces.backward[edges])
    lengths = np.abs(ends - starts)
    return np.where(lengths > graph.resolution, paces, 0) * lengths


def to_nodes(graph: Graph, spots: Spots) -> Floats:
    """(2, n): the cost from each point to the tail and to the head of its edge.

    On the reversed graph, that is the cost from those nodes to the point.
    """
    ends = np.array([np.zeros(len(spots)), graph.lengths[spots.edges]])
    return spots.legs + cost_along(graph, spots.edges, spots.offsets, ends)


def join(graph: Graph, points: Floats, limit: float, progress: Progress) -> Spots:
    """Each point's nearest spot on a road that may be joined, if one is within `limit`."""
    if not len(graph.joinable) or not len(points):
        return Spots(
            np.zeros(len(points), np.intp), np.zeros(len(points)), np.full(len(points), np.inf)
        )
    edges, vertices, index = _segments(graph)
    segments, fractions, distances = index.nearest(points, limit, progress.part(0.2, 1))
    edges, vertices = edges[segments], vertices[segments]
    offsets = _offsets(graph, edges, vertices, fractions)
    return Spots(edges, offsets, distances * graph.paces.leg[edges])


def on_border(graph: Graph, border: SegmentIndex, progress: Progress) -> Spots:
    """Where the roads that may be joined cross a border."""
    edges, vertices, index = _segments(graph)
    segments, fractions = index.cuts(border, progress)
    return on_road(edges[segments], _offsets(graph, edges[segments], vertices[segments], fractions))


def _segments(graph: Graph) -> tuple[Ints, Ints, SegmentIndex]:
    """The segments that may be joined: the edge and the first vertex of each, and their index."""
    joinable = graph.joinable
    rows, nth = expand(np.diff(graph.firsts)[joinable] - 1)
    edges, vertices = joinable[rows], graph.firsts[joinable[rows]] + nth
    return edges, vertices, SegmentIndex.of(graph.vertices[vertices], graph.vertices[vertices + 1])


def _offsets(graph: Graph, edges: Ints, vertices: Ints, fractions: Floats) -> Floats:
    mileage = graph.mileage
    offsets = mileage[vertices] - mileage[graph.firsts[edges]]
    return offsets + fractions * (mileage[vertices + 1] - mileage[vertices])


def islets(graph: Graph, facilities: Floats, progress: Progress) -> Ints:
    """The scraps that are far from all other roads and have one of the `facilities`.

    Such a facility serves its own islet. Its leg to the mainland would cross the sea.
    """
    apart, scraps = ISLET_METRES * graph.metre, np.unique(graph.scraps[graph.scraps > KEPT])
    remote = facilities[np.isinf(join(graph, facilities, apart, progress).legs)]
    spots = join(graph.keeping(scraps), remote, apart, progress)
    scraps = np.unique(graph.scraps[spots.edges[np.isfinite(spots.legs)]])
    of_vertex = np.repeat(graph.scraps, np.diff(graph.firsts))
    own = np.isin(of_vertex, scraps)
    near = np.isfinite(join(graph, graph.vertices[own], apart, progress).legs)
    return np.setdiff1d(scraps, of_vertex[own][near])


def everywhere(graph: Graph, demand: Spots, progress: Progress) -> Spots:
    """Spots that stand for anywhere on the roads, the most promising first.

    The least total distance is always reached on junctions and demand (Hakimi 1964). So the
    junctions of quick roads come first, then where the `demand` joins, and then spots between.
    """
    joinable = graph.joinable
    lengths, nodes = graph.lengths[joinable], graph.nodes[joinable].T.ravel()
    ends = on_road(np.tile(joinable, 2), np.append(np.zeros(len(joinable)), lengths))
    speeds = sums_by(
        graph.nodes.ravel(), np.repeat(1 / graph.paces.forward + 1 / graph.paces.backward, 2)
    )
    distinct = least_by(nodes, np.zeros(len(nodes)))
    junctions = ends[distinct[np.argsort(-speeds[nodes[distinct]], kind="stable")]]

    progress()
    inner = np.minimum(demand.offsets, graph.lengths[demand.edges] - demand.offsets)
    demand = demand[np.isfinite(demand.legs) & (inner > graph.resolution)]
    marks = graph.mileage[graph.firsts[demand.edges]] + demand.offsets
    demand = demand[np.unique(marks, return_index=True)[1]]

    progress()
    spacing = lengths.sum() / max(BETWEEN_JUNCTIONS * len(joinable), LEAST_BETWEEN)
    parts = 2 * np.round(lengths / spacing / 2).astype(np.intp)  # even, so one is in the middle
    rows, nth = expand(np.maximum(parts - 1, 0))
    between = on_road(joinable[rows], lengths[rows] * (nth + 1) / parts[rows])
    return junctions + on_road(demand.edges, demand.offsets) + between
