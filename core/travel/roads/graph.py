"""The road graph: a node for each junction, and an edge for each stretch of road between two."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...arrays import Floats, Ints, Mask, chunks, least_by, sums_by
from ...geometry.space import Space
from ...progress import Progress
from .lines import Lines, Paces, segments_of

# A strongly connected part that is under both is a scrap, such as a cut-off car park or a
# one-way trap. Anything larger, such as an island, is a network of its own.
SCRAP_SHARE = 0.01
SCRAP_METRES = 10_000
KEPT, TRAP = -1, -2  # an edge of a larger part, and a one-way edge from one part to another


class Arcs(NamedTuple):
    """The cheapest edge from each node to each neighbour."""

    costs: sparse.csr_matrix
    keys: Ints  # tail × nodes + head, ascending
    edges: Ints
    forward: Mask  # whether the arc runs the way that its edge is drawn


@dataclass(frozen=True)
class Graph:
    """Each edge has the same paces all along."""

    space: Space
    nodes: Ints  # (e, 2) each edge's tail and head, numbered in Morton order
    paces: Paces  # the leg's is infinite where no point may join
    vertices: Floats  # (v, d) of all the edges, one edge after the other
    mileage: Floats  # (v,) the length of all the segments before each vertex
    firsts: Ints  # (e + 1,) each edge's first vertex
    metre: float  # in the unit of lengths
    scraps: Ints  # (e,) the scrap that each edge lies in, from 0; or KEPT, or TRAP

    @cached_property
    def node_count(self) -> int:
        """How many junctions and dead ends there are."""
        return int(self.nodes.max(initial=-1)) + 1

    @cached_property
    def resolution(self) -> float:
        """Offsets that differ by less are the same spot. Their sums round more than positions."""
        return max(self.space.resolution(self.vertices), 1e-13 * float(self.lengths.sum()))

    @cached_property
    def slowest(self) -> float:
        """The highest pace at which anyone travels."""
        return max(float(each[np.isfinite(each)].max(initial=0)) for each in self.paces)

    @cached_property
    def lengths(self) -> Floats:
        """Of each edge."""
        return self.mileage[self.firsts[1:] - 1] - self.mileage[self.firsts[:-1]]

    @property
    def joinable(self) -> Ints:
        """The edges that a point may join."""
        return np.flatnonzero(np.isfinite(self.paces.leg) & (self.scraps == KEPT))

    def keeping(self, scraps: Ints) -> Graph:
        """The same roads, where points may join these scraps too."""
        return replace(self, scraps=np.where(np.isin(self.scraps, scraps), KEPT, self.scraps))

    @cached_property
    def arcs(self) -> Arcs:
        """The graph as SciPy searches it."""
        tails, heads = self.nodes.T.ravel(), self.nodes[:, ::-1].T.ravel()
        costs = np.append(self.paces.forward, self.paces.backward) * np.tile(self.lengths, 2)
        keys, usable = tails * self.node_count + heads, np.isfinite(costs) & (tails != heads)
        arcs = np.flatnonzero(usable)[least_by(keys[usable], costs[usable])]
        rows = np.searchsorted(tails[arcs], np.arange(self.node_count + 1))
        matrix = sparse.csr_matrix((costs[arcs], heads[arcs], rows), (self.node_count,) * 2)
        return Arcs(matrix, keys[arcs], arcs % len(self.nodes), arcs < len(self.nodes))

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


def graph_of(
    lines: Lines, space: Space, tolerance: float, metre: float, progress: Progress
) -> Graph:
    """The graph of the lines, on whose scraps no point may join. A `metre` is so many units."""
    segments = segments_of(lines, space, tolerance, progress.part(0, 0.7))
    tails, heads = segments.tails, segments.heads
    onward = (tails[1:] == heads[:-1]) & (segments.degrees[tails[1:]] == 2)
    for pace in segments.paces:
        onward &= pace[1:] == pace[:-1]
    starts = np.flatnonzero(np.append(True, ~onward)[: len(tails)])
    ends = np.append(starts, len(tails))[1:]
    lengths = np.empty(len(tails))
    for rows in chunks(len(tails), 4):
        progress(0.7 + 0.2 * rows.start / len(tails))
        lengths[rows] = space.distance(*segments.vertices[np.array([tails[rows], heads[rows]])])
    junctions = np.append(tails[starts], heads[ends - 1])
    graph = Graph(
        space,
        np.unique(junctions, return_inverse=True)[1].reshape(2, -1).T.astype(np.intp, order="C"),
        segments.paces.of(starts),
        segments.vertices[np.insert(heads, starts, tails[starts])],
        np.cumsum(np.insert(lengths, starts, 0)),
        np.append(starts, len(tails)) + np.arange(len(starts) + 1),
        metre,
        np.full(len(starts), KEPT),
    )
    progress(0.95)
    return replace(graph, scraps=_scraps(graph)) if len(starts) else graph


def _scraps(graph: Graph) -> Ints:
    count, parts = connected_components(graph.arcs.costs, connection="strong")
    tails, heads = parts[graph.nodes.T]
    sizes = sums_by(tails, graph.lengths * (tails == heads), count)
    least = min(SCRAP_SHARE * graph.lengths.sum(), SCRAP_METRES * graph.metre)
    scraps = np.where(tails != heads, TRAP, np.where(sizes[tails] < least, tails, KEPT))
    # Where no trip has a way back, as on a river, there is no better road to prefer.
    return scraps if KEPT in scraps else graph.scraps
