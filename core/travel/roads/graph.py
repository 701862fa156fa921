"""The road graph: a node for each junction, and an edge for each stretch of road between two.

A route may use access-only edges at its beginning and at its end, but not in between. So each of
their nodes is split into three copies, joined by free one-way arcs:

    departing  →  public  →  arriving

An access-only edge runs between the departing copies and again between the arriving ones, and a
public edge between the public copies. No route can then leave a public road and return to one.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, Mask, expand, least_by
from ...geometry.segments import SegmentIndex
from ...geometry.space import Space
from ...progress import Progress
from ..hierarchy import Hierarchies, contract

KEPT = -1  # This labels an edge that is in no *scrap*, a small component that no point snaps to.
BETWEEN_COMPONENTS = -2  # This labels a one-way edge from one component to another.
NO_EDGE = -1  # This marks an arc between two copies of one node.


@dataclass(frozen=True)
class Graph:
    """Roads as e edges, each with its shape and with constant paces."""

    space: Space
    nodes: Ints  # (e, 2) Each edge's tail and head. Nodes are numbered in Morton order.
    paces: Floats  # (2, e) Forward and backward, with delays. Infinity forbids a direction.
    leg_paces: Floats  # (e,) The pace of a leg to the edge. If infinite, no point may snap there.
    vertices: Floats  # (v, d) The vertices of all edges, one edge after the other.
    mileage: Floats  # (v,) The summed length of all segments, of any edge, before each vertex.
    first_vertices: Ints  # (e + 1,) The index of each edge's first vertex, and then v.
    metre: float  # One metre in the unit of the lengths.
    walking: float  # The pace off the road.
    slowest: float  # The highest pace on land, without delays.
    scraps: Ints  # (e,) The number of the edge's scrap, or KEPT or BETWEEN_COMPONENTS.
    access_only: Mask  # (e,) Whether a route may use the edge only at its beginning or its end.
    ferry: Mask  # (e,)

    @cached_property
    def resolution(self) -> float:
        """The length under which two offsets differ only by rounding."""
        return max(self.space.resolution(self.vertices), 1e-13 * float(self.lengths.sum()))

    @cached_property
    def lengths(self) -> Floats:
        return self.mileage[self.first_vertices[1:] - 1] - self.mileage[self.first_vertices[:-1]]

    @cached_property
    def closed(self) -> Mask:
        """Which edges carry nobody: roads at a barrier, and ferries that are left out."""
        return np.isinf(self.paces.min(axis=0))

    @cached_property
    def snappable(self) -> Ints:
        """The edges that points may snap to."""
        return np.flatnonzero(np.isfinite(self.leg_paces) & (self.scraps == KEPT))

    def without_snapping_to_closed(self) -> Graph:
        """The graph in which no point snaps to a closed road."""
        if not self.closed[self.snappable].any():
            return self
        return replace(self, leg_paces=np.where(self.closed, np.inf, self.leg_paces))

    @cached_property
    def arcs(self) -> Arcs:
        return _build_arcs(self.nodes, self.paces * self.lengths, self.access_only)

    @cached_property
    def reverse(self) -> Graph:
        """A copy in which the two directions of every edge are exchanged."""
        return replace(self, paces=self.paces[::-1])

    def list_vertices(self, edges: Ints | Mask, skip_last: bool = False) -> tuple[Ints, Ints]:
        """List the edge and the index of every vertex of some edges."""
        edges = np.arange(len(self.nodes))[edges]
        rows, nth = expand(np.diff(self.first_vertices)[edges] - skip_last)
        return edges[rows], self.first_vertices[edges[rows]] + nth

    @cached_property
    def snappable_segments(self) -> tuple[Ints, Ints, SegmentIndex]:
        """The edge and the first vertex of each snappable segment, and a spatial index of them."""
        edges, starts = self.list_vertices(self.snappable, skip_last=True)
        return edges, starts, SegmentIndex.of(self.vertices[starts], self.vertices[starts + 1])

    def to_mileage(self, edges: Ints, offsets: Floats) -> Floats:
        """Convert offsets to positions on one line, along which all edges lie end to end."""
        return self.mileage[self.first_vertices[edges]] + offsets

    def to_offsets(self, edges: Ints, vertices: Ints, fractions: Floats) -> Floats:
        """Convert fractions of the segments that start at `vertices` to offsets."""
        offsets = self.mileage[vertices] - self.mileage[self.first_vertices[edges]]
        return offsets + fractions * (self.mileage[vertices + 1] - self.mileage[vertices])

    def locate(self, edges: Ints, offsets: Floats) -> tuple[Ints, Floats]:
        """Find the vertex before each offset, and the fraction of the way to the next vertex."""
        first, last = self.first_vertices[edges], self.first_vertices[edges + 1] - 1
        mileage = self.to_mileage(edges, offsets)
        before = (np.searchsorted(self.mileage, mileage, "right") - 1).clip(first, last - 1)
        span = np.maximum(self.mileage[before + 1] - self.mileage[before], 1e-300)
        return before, (mileage - self.mileage[before]).clip(0, span) / span

    def interpolate(self, edges: Ints, offsets: Floats, vertices: Floats) -> Floats:
        """Find the coordinates of the offsets, given the graph's `vertices` in any CRS."""
        before, fractions = self.locate(edges, offsets)
        return vertices[before] + fractions[:, None] * (vertices[before + 1] - vertices[before])


@dataclass
class Arcs:
    """The arcs between the split nodes. Of parallel arcs, only the cheapest is kept."""

    costs: sparse.csr_matrix  # (nodes, nodes)
    keys: Ints  # (a,) Each arc as tail × nodes + head, ascending.
    edges: Ints  # (a,) The edge of each arc.
    forward: Mask  # (a,) Whether the arc runs from its edge's tail to its head.
    departures: Ints  # (2, e) The copies of tail and head for a route that begins on the edge.
    arrivals: Ints  # (2, e) The copies of tail and head for a route that ends on the edge.
    _contracted: Hierarchies | None = None  # `contract` keeps its result here.

    def find(self, tails: Ints, heads: Ints) -> Ints:
        """Find the index of the arc from each tail to its head, which must exist."""
        return np.searchsorted(self.keys, tails.astype(np.int64) * self.costs.shape[0] + heads)

    def contract(self, progress: Progress) -> Hierarchies:
        """Build the hierarchies, unless that was done before. It takes as long as 15 searches."""
        if self._contracted is None:
            self._contracted = contract(self.costs, progress)
        return self._contracted


def _build_arcs(nodes: Ints, costs: Floats, access_only: Mask) -> Arcs:
    """Build the arcs from the edges' (e, 2) `nodes` and (2, e) `costs`, forward and backward."""
    is_copied = np.zeros(nodes.max(initial=-1) + 1, bool)
    is_copied[nodes[access_only]] = True
    # Copies get neighbouring numbers, so that nodes stay in Morton order.
    public = np.cumsum(1 + 2 * is_copied, dtype=np.intp) - 1 - is_copied
    departures, arrivals = (public[nodes.T.copy()] + side * access_only for side in (-1, 1))

    edges = np.append(np.arange(len(nodes)), np.flatnonzero(access_only))
    ends = np.hstack([departures, arrivals[:, access_only]])
    free = np.append(public[is_copied] - 1, public[is_copied])
    tails = np.concatenate([ends[0], ends[1], free])
    heads = np.concatenate([ends[1], ends[0], free + 1])
    # Arcs into dead ends are left out, which makes every search faster. No route passes through a
    # dead end, and a point on its edge is reached from the other node.
    into_dead_end = (np.bincount(nodes.ravel()) == 1)[nodes.T[::-1]]
    values = np.append(np.where(into_dead_end, np.inf, costs)[:, edges], np.zeros(len(free)))
    edge_of_arc = np.concatenate([edges, edges, np.full(len(free), NO_EDGE)])

    count = len(public) + len(free)
    keys, usable = tails.astype(np.int64) * count + heads, np.isfinite(values) & (tails != heads)
    arcs = np.flatnonzero(usable)[least_by(keys[usable], values[usable])]
    rows = np.searchsorted(tails[arcs], np.arange(count + 1))
    matrix = sparse.csr_matrix((values[arcs], heads[arcs], rows), (count, count))
    return Arcs(matrix, keys[arcs], edge_of_arc[arcs], arcs < len(edges), departures, arrivals)
