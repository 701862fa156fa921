"""The road graph: a node for each junction, and an edge for each stretch of road between two."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Mask, expand
from ...geometry.segments import SegmentIndex
from ...geometry.space import Space
from .arcs import Arcs, build_arcs
from .components import KEPT


class Paces(NamedTuple):
    """The cost of a unit of length on each edge, including its delays. Infinity forbids a way."""

    forward: Floats
    backward: Floats
    leg: Floats  # The pace of a leg to this edge. If it is infinite, no point may snap there.


@dataclass(frozen=True)
class Graph:
    """Roads as e edges, each with its shape and with constant paces."""

    space: Space
    nodes: Ints  # (e, 2) Each edge's tail and head. Nodes are numbered in Morton order.
    paces: Paces
    vertices: Floats  # (v, d) The vertices of all edges, one edge after the other.
    mileage: Floats  # (v,) The summed length of all segments, of any edge, before each vertex.
    first_vertices: Ints  # (e + 1,) The index of each edge's first vertex, and then v.
    metre: float  # One metre in the unit of the lengths.
    walking: float  # The pace off the road.
    slowest: float  # The highest pace on land, without delays.
    scraps: Ints  # (e,) The labels that `find_scraps` gives.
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
        return np.isinf(self.paces.forward) & np.isinf(self.paces.backward)

    @cached_property
    def snappable(self) -> Ints:
        """The edges that points may snap to."""
        return np.flatnonzero(np.isfinite(self.paces.leg) & (self.scraps == KEPT))

    def keeping_scraps(self, scraps: Ints) -> Graph:
        """Return a copy in which points may snap to these scraps too."""
        return replace(self, scraps=np.where(np.isin(self.scraps, scraps), KEPT, self.scraps))

    def without_snapping_to_closed(self) -> Graph:
        """Return a copy in which no point may snap to a closed edge."""
        legs = np.where(self.closed, np.inf, self.paces.leg)
        return replace(self, paces=self.paces._replace(leg=legs))

    @cached_property
    def arcs(self) -> Arcs:
        costs = np.array([self.paces.forward, self.paces.backward]) * self.lengths
        return build_arcs(self.nodes, costs, self.access_only)

    @cached_property
    def reverse(self) -> Graph:
        """A copy in which the two directions of every edge are exchanged."""
        forward, backward, leg = self.paces
        return replace(self, paces=Paces(backward, forward, leg))

    def list_vertices(self, edges: Ints | Mask, skip_last: bool = False) -> tuple[Ints, Ints]:
        """List the edge and the index of every vertex of some edges."""
        edges = np.arange(len(self.nodes))[edges]
        rows, nth = expand(np.diff(self.first_vertices)[edges] - skip_last)
        return edges[rows], self.first_vertices[edges[rows]] + nth

    def index_snappable_segments(self) -> tuple[Ints, Ints, SegmentIndex]:
        """Return the edge and the first vertex of each snappable segment, and a spatial index."""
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
