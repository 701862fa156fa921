"""Spots on the roads: where points join them, and where a new center may stand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask, expand, least_by, sums_by
from ...geometry.regions import Region
from ...geometry.segments import SegmentIndex
from ...progress import Progress
from .graph import Graph
from .parts import KEPT

# Spots between the junctions, for objectives whose best center is not on one: so many for an
# edge of mean length, and on a small network at least so many in all.
BETWEEN_JUNCTIONS = 2
LEAST_BETWEEN = 1000
# A scrap this far from every other road is an islet, not a gap in the data.
ISLET_METRES = 1000
# So much of a leg is a drive, a yard or a car park, and takes the road's pace. The rest is walked.
DRIVEWAY_METRES = 100


@dataclass(frozen=True)
class Spots:
    """Each lies on an edge. A point that is too far from every road has an infinite leg."""

    edges: Ints
    offsets: Floats  # the length from the edge's tail
    legs: Floats  # the cost between the point itself and its spot
    gaps: Floats  # the length of that leg

    def __len__(self) -> int:
        return len(self.edges)

    def __getitem__(self, which: Ints | Mask | slice) -> Spots:
        return Spots(self.edges[which], self.offsets[which], self.legs[which], self.gaps[which])

    def __add__(self, more: Spots) -> Spots:
        offsets, legs = np.append(self.offsets, more.offsets), np.append(self.legs, more.legs)
        return Spots(
            np.append(self.edges, more.edges), offsets, legs, np.append(self.gaps, more.gaps)
        )


def on_road(edges: Ints, offsets: Floats) -> Spots:
    """Spots without a leg."""
    return Spots(edges, offsets, *np.zeros((2, len(edges))))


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
        nowhere = np.full((2, len(points)), np.inf)
        return Spots(np.zeros(len(points), np.intp), np.zeros(len(points)), *nowhere)
    edges, vertices, index = _segments(graph)
    segments, fractions, gaps = index.nearest(points, limit, progress.part(0.2, 1))
    edges, vertices = edges[segments], vertices[segments]
    edges, offsets = _prefer_public_roads(graph, edges, _offsets(graph, edges, vertices, fractions))
    driven = np.minimum(gaps, DRIVEWAY_METRES * graph.metre)
    legs = driven * np.minimum(graph.paces.leg[edges], graph.walking)
    return Spots(edges, offsets, legs + (gaps - driven) * graph.walking, gaps)


def join_around_barriers(
    graph: Graph, points: Floats, limit: float, open_ground: Region | None, progress: Progress
) -> Spots:
    """Like `join`, but a point whose road is closed takes the nearest open one if it can.

    It cannot if it lies in a barrier, or its leg would cross one. It then stays on the closed road.
    """
    spots = join(graph, points, limit, progress)
    rows = np.flatnonzero(graph.closed[spots.edges] & np.isfinite(spots.legs))
    if open_ground is None or not len(rows):
        return spots
    here = progress.at(1)
    rows = rows[open_ground.contains(points[rows], here)]
    others = join(graph.joining_open_roads(), points[rows], limit, here)
    free = np.isfinite(others.legs)
    if len(tested := np.flatnonzero(free & (others.gaps > graph.resolution))):
        starts = points[rows[tested]]
        feet = graph.positions(others.edges[tested], others.offsets[tested], graph.vertices)
        # The open road often begins right at the barrier, so the leg's very end does not count.
        legs = SegmentIndex.of(starts, starts + 0.999 * (feet - starts))
        free[tested[legs.cuts(open_ground.border, here)[0]]] = False
    chosen = np.arange(len(spots))
    chosen[rows[free]] = len(spots) + np.flatnonzero(free)
    return (spots + others)[chosen]


def _prefer_public_roads(graph: Graph, edges: Ints, offsets: Floats) -> tuple[Ints, Floats]:
    """Move spots at the very mouth of an access-only way onto the public road that it meets.

    Such a point is not on that way, and so has no right to drive through it.
    """
    at_head = graph.lengths[edges] - offsets <= graph.resolution
    rows = np.flatnonzero(graph.access_only[edges] & (at_head | (offsets <= graph.resolution)))
    if not len(rows):
        return edges, offsets
    public = graph.joinable[~graph.access_only[graph.joinable]]
    end_at_node = np.full(graph.nodes.max() + 1, -1)  # 2 × edge, plus 1 for its head
    end_at_node[graph.nodes[public]] = 2 * public[:, None] + np.arange(2)
    ends = end_at_node[graph.nodes[edges[rows], at_head[rows].astype(np.intp)]]
    rows, ends, edges, offsets = rows[ends >= 0], ends[ends >= 0], edges.copy(), offsets.copy()
    edges[rows], offsets[rows] = ends // 2, ends % 2 * graph.lengths[ends // 2]
    return edges, offsets


def on_border(graph: Graph, border: SegmentIndex, progress: Progress) -> Spots:
    """Where the roads that may be joined cross a border."""
    if not len(graph.joinable):
        return on_road(graph.joinable, np.empty(0))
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


def islets(graph: Graph, sites: Floats, progress: Progress) -> Ints:
    """The scraps that are far from all other roads and have one of the `sites`.

    A center there serves its own islet. Its leg to the mainland would cross the sea.
    """
    apart, scraps = ISLET_METRES * graph.metre, np.unique(graph.scraps[graph.scraps > KEPT])
    remote = sites[np.isinf(join(graph, sites, apart, progress).legs)]
    spots = join(graph.keeping(scraps), remote, apart, progress)
    scraps = np.unique(graph.scraps[spots.edges[np.isfinite(spots.legs)]])
    of_vertex = np.repeat(graph.scraps, np.diff(graph.firsts))
    own = np.isin(of_vertex, scraps) & np.repeat(~graph.ferry, np.diff(graph.firsts))
    near = np.isfinite(join(graph, graph.vertices[own], apart, progress).legs)
    return np.setdiff1d(scraps, of_vertex[own][near])


def everywhere(graph: Graph, demand: Spots, progress: Progress) -> Spots:
    """Spots that stand for anywhere on the roads, the most promising first.

    The least total distance is always reached on junctions and demand (Hakimi 1964). So the
    junctions of quick roads come first, then where the `demand` joins, and then spots between.
    """
    joinable = graph.joinable
    if not len(joinable):
        return demand[:0]
    lengths, nodes = graph.lengths[joinable], graph.nodes[joinable].T.ravel()
    ends = on_road(np.tile(joinable, 2), np.append(np.zeros(len(joinable)), lengths))
    speeds = sums_by(
        graph.nodes.ravel(), np.repeat(1 / graph.paces.forward + 1 / graph.paces.backward, 2)
    )
    distinct = least_by(nodes, graph.access_only[ends.edges] * 1.0)  # on a public road, if any
    junctions = ends[distinct[np.argsort(-speeds[nodes[distinct]], kind="stable")]]

    progress()
    inner = np.minimum(demand.offsets, graph.lengths[demand.edges] - demand.offsets)
    demand = demand[
        np.isfinite(demand.legs) & ~graph.closed[demand.edges] & (inner > graph.resolution)
    ]
    marks = graph.mileage[graph.firsts[demand.edges]] + demand.offsets
    demand = demand[np.unique(marks, return_index=True)[1]]

    progress()
    spacing = lengths.sum() / max(BETWEEN_JUNCTIONS * len(joinable), LEAST_BETWEEN)
    parts = 2 * np.round(lengths / spacing / 2).astype(np.intp)  # even, so one is in the middle
    rows, nth = expand(np.maximum(parts - 1, 0))
    between = on_road(joinable[rows], lengths[rows] * (nth + 1) / parts[rows])
    return junctions + on_road(demand.edges, demand.offsets) + between
