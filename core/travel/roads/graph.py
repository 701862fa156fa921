"""The road graph: a node for each junction, and an edge for each stretch of road between two."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...geometry.space import Space
from .arcs import Arcs, build_arcs
from .parts import KEPT


class Paces(NamedTuple):
    """The cost of a unit of length on each edge. Infinite where there is no way."""

    forward: Floats  # an edge's delays are spread over its length
    backward: Floats
    leg: Floats  # between the edge and a point beside it; infinite where no point may join


@dataclass(frozen=True)
class Graph:
    """Each edge has the same paces all along."""

    space: Space
    nodes: Ints  # (e, 2) each edge's tail and head, numbered in Morton order
    paces: Paces
    vertices: Floats  # (v, d) of all the edges, one edge after the other
    mileage: Floats  # (v,) the length of all the segments before each vertex
    firsts: Ints  # (e + 1,) each edge's first vertex
    metre: float  # in the unit of lengths
    walking: float  # the pace off the road
    slowest: float  # the highest pace at which anyone travels on land, delays aside
    scraps: Ints  # (e,) the scrap that each edge lies in, from 0; or KEPT, or TRAP
    access_only: Mask  # (e,) the edges that a route may use only at its beginning and its end
    ferry: Mask  # (e,)

    @cached_property
    def resolution(self) -> float:
        """Offsets that differ by less are the same spot. Their sums round more than positions."""
        return max(self.space.resolution(self.vertices), 1e-13 * float(self.lengths.sum()))

    @cached_property
    def lengths(self) -> Floats:
        """Of each edge."""
        return self.mileage[self.firsts[1:] - 1] - self.mileage[self.firsts[:-1]]

    @cached_property
    def closed(self) -> Mask:
        """Which edges carry nobody: roads at a barrier, and ferries that are left out."""
        return np.isinf(self.paces.forward) & np.isinf(self.paces.backward)

    @property
    def joinable(self) -> Ints:
        """The edges that a point may join."""
        return np.flatnonzero(np.isfinite(self.paces.leg) & (self.scraps == KEPT))

    def keeping(self, scraps: Ints) -> Graph:
        """The same roads, where points may join these scraps too."""
        return replace(self, scraps=np.where(np.isin(self.scraps, scraps), KEPT, self.scraps))

    def joining_open_roads(self) -> Graph:
        """The same roads, where no point may join one that is closed."""
        legs = np.where(self.closed, np.inf, self.paces.leg)
        return replace(self, paces=self.paces._replace(leg=legs))

    @cached_property
    def arcs(self) -> Arcs:
        """The graph as SciPy searches it."""
        costs = np.array([self.paces.forward, self.paces.backward]) * self.lengths
        return build_arcs(self.nodes, costs, self.access_only)

    @cached_property
    def reverse(self) -> Graph:
        """The same roads with every one-way street turned round."""
        forward, backward, leg = self.paces
        return replace(self, paces=Paces(backward, forward, leg))

    def locate(self, edges: Ints, offsets: Floats) -> tuple[Ints, Floats]:
        """The vertex before each offset along an edge, and the fraction of the way to the next."""
        first, last = self.firsts[edges], self.firsts[edges + 1] - 1
        marks = self.mileage[first] + offsets
        before = (np.searchsorted(self.mileage, marks, "right") - 1).clip(first, last - 1)
        span = np.maximum(self.mileage[before + 1] - self.mileage[before], 1e-300)
        return before, (marks - self.mileage[before]).clip(0, span) / span

    def positions(self, edges: Ints, offsets: Floats, vertices: Floats) -> Floats:
        """Where those offsets are, between the graph's `vertices` in any coordinates."""
        before, fractions = self.locate(edges, offsets)
        return vertices[before] + fractions[:, None] * (vertices[before + 1] - vertices[before])
