"""Snapping points to the roads."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, Mask, chunks
from ...geometry.places import morton_codes
from ...geometry.segments import SegmentIndex
from ...geometry.space import Region
from ...progress import Progress
from .graph import KEPT, Graph

ISLET_METRES = 1000  # A scrap this far from every other road is an islet, not a gap in the data.
DRIVEWAY_METRES = 100  # This much of a leg takes the road's leg pace. The rest is walked.


@dataclass(frozen=True)
class EdgePoints:
    """Points that are snapped to edges. One that is too far from every road has an infinite leg."""

    edges: Ints
    offsets: Floats
    legs: Floats  # The cost of each point's leg.
    leg_lengths: Floats

    @classmethod
    def on_road(cls, edges: Ints, offsets: Floats) -> EdgePoints:
        return cls(edges, offsets, *np.zeros((2, len(edges))))

    def __len__(self) -> int:
        return len(self.edges)

    def __getitem__(self, which: Ints | Mask | slice) -> EdgePoints:
        return EdgePoints(*(column[which] for column in vars(self).values()))

    def __add__(self, more: EdgePoints) -> EdgePoints:
        return EdgePoints(*map(np.append, vars(self).values(), vars(more).values()))


def snap(graph: Graph, points: Floats, limit: float, progress: Progress) -> EdgePoints:
    """Snap each of the (n, d) points to the nearest snappable edge within `limit`."""
    if not len(graph.snappable) or not len(points):
        no_legs = np.full((2, len(points)), np.inf)
        return EdgePoints(np.zeros(len(points), np.intp), np.zeros(len(points)), *no_legs)
    edges, vertices, index = graph.snappable_segments
    # The index answers twice as fast if each point is close to the one before.
    order = np.argsort(morton_codes(points))
    segments, (fractions, lengths) = np.empty_like(order), np.empty((2, len(order)))
    segments[order], fractions[order], lengths[order] = index.nearest(
        points[order], limit, progress
    )
    offsets = graph.to_offsets(edges[segments], vertices[segments], fractions)
    edges, offsets = _prefer_public_roads(graph, edges[segments], offsets)
    driven = np.minimum(lengths, DRIVEWAY_METRES * graph.metre)
    legs = driven * np.minimum(graph.leg_paces[edges], graph.walking)
    return EdgePoints(edges, offsets, legs + (lengths - driven) * graph.walking, lengths)


def snap_around_barriers(
    graph: Graph, points: Floats, limit: float, open_ground: Region | None, progress: Progress
) -> EdgePoints:
    """Snap the points, and move those on a closed road to the nearest open one.

    A point stays on its closed road if it lies in a barrier, or if its new leg would cross one.
    """
    snapped = snap(graph, points, limit, progress)
    rows = np.flatnonzero(graph.closed[snapped.edges] & np.isfinite(snapped.legs))
    if open_ground is None or not len(rows):
        return snapped
    rows = rows[open_ground.contains(points[rows], progress)]
    moved = snap(graph.without_snapping_to_closed(), points[rows], limit, progress)
    allowed = np.isfinite(moved.legs)
    if len(tested := np.flatnonzero(allowed & (moved.leg_lengths > graph.resolution))):
        starts = points[rows[tested]]
        ends = graph.interpolate(moved.edges[tested], moved.offsets[tested], graph.vertices)
        # The open road often begins right at the barrier, so the leg's very end does not count.
        legs = SegmentIndex.of(starts, starts + 0.999 * (ends - starts))
        allowed[tested[legs.find_crossings(open_ground.border, progress)[0]]] = False
    chosen = np.arange(len(snapped))
    chosen[rows[allowed]] = len(snapped) + np.flatnonzero(allowed)
    return (snapped + moved)[chosen]


def keep_islets(graph: Graph, sites: Floats, progress: Progress) -> Graph:
    """Let points snap to the islets: the scraps that have a site and are far from other roads.

    Otherwise a site there would snap to the mainland, by a leg across the sea.
    """

    def keep(scraps: Ints) -> Graph:
        return replace(graph, scraps=np.where(np.isin(graph.scraps, scraps), KEPT, graph.scraps))

    limit = ISLET_METRES * graph.metre
    remote = sites[np.isinf(snap(graph, sites, limit, progress).legs)]
    if not len(remote):
        return graph
    snapped = snap(keep(np.unique(graph.scraps[graph.scraps > KEPT])), remote, limit, progress)
    scraps = np.unique(graph.scraps[snapped.edges[np.isfinite(snapped.legs)]])
    edges, vertices = graph.list_vertices(np.isin(graph.scraps, scraps) & ~graph.ferry)
    near_mainland = np.isfinite(snap(graph, graph.vertices[vertices], limit, progress).legs)
    return keep(np.setdiff1d(scraps, graph.scraps[edges[near_mainland]]))


def _prefer_public_roads(graph: Graph, edges: Ints, offsets: Floats) -> tuple[Ints, Floats]:
    """Move the points at the very end of an access-only edge onto a public edge that meets it.

    Such a point is not on the access-only edge, and so has no right to drive through it.
    """
    at_head = graph.lengths[edges] - offsets <= graph.resolution
    rows = np.flatnonzero(graph.access_only[edges] & (at_head | (offsets <= graph.resolution)))
    if not len(rows):
        return edges, offsets
    public = graph.snappable[~graph.access_only[graph.snappable]]
    end_at_node = np.full(graph.nodes.max() + 1, -1)  # An end is 2 × edge, plus 1 for its head.
    end_at_node[graph.nodes[public]] = 2 * public[:, None] + np.arange(2)
    ends = end_at_node[graph.nodes[edges[rows], at_head[rows].astype(np.intp)]]
    rows, ends, edges, offsets = rows[ends >= 0], ends[ends >= 0], edges.copy(), offsets.copy()
    edges[rows], offsets[rows] = ends // 2, ends % 2 * graph.lengths[ends // 2]
    return edges, offsets


def to_coordinates(graph: Graph, points: EdgePoints, progress: Progress) -> Floats:
    """Find the (n, d) positions on the roads that the points are snapped to."""
    coordinates = np.empty((len(points), graph.vertices.shape[1]))
    for some in chunks(len(points), 4):
        progress()
        on_chords = graph.interpolate(points.edges[some], points.offsets[some], graph.vertices)
        coordinates[some] = graph.space.project(on_chords)
    return coordinates
