"""The graph in the form that SciPy's Dijkstra searches.

A route may use access-only edges at its beginning and at its end, but not in between. So each of
their nodes becomes three, joined by free one-way arcs:

    departing  →  public  →  arriving

An access-only edge runs between the departing copies and again between the arriving ones, and a
public edge between the public copies. No route can then leave a public road and return to one.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, Mask, least_by

NO_EDGE = -1  # an arc between two copies of one node


@dataclass(frozen=True)
class Arcs:
    """The cheapest edge from each node to each neighbour. Nodes are numbered with their copies."""

    costs: sparse.csr_matrix
    keys: Ints  # tail × nodes + head, ascending
    edges: Ints
    forward: Mask  # whether the arc runs the way that its edge is drawn
    departures: Ints  # (e, 2) the tail and head by which a route leaves the edge that it begins on
    arrivals: Ints  # (e, 2) those by which it enters the edge that it ends on

    @property
    def node_count(self) -> int:
        """How many nodes a search has."""
        return int(self.costs.shape[0])

    @cached_property
    def transposed(self) -> sparse.csr_matrix:
        """The costs with every arc turned round."""
        return self.costs.T.tocsr()

    def find(self, tails: Ints, heads: Ints) -> Ints:
        """The arc from each tail to its head."""
        return np.searchsorted(self.keys, tails.astype(np.int64) * self.node_count + heads)


def build_arcs(nodes: Ints, costs: Floats, access_only: Mask) -> Arcs:
    """From each edge's (e, 2) `nodes` and its (2, e) `costs`, forward and backward."""
    is_copied = np.zeros(nodes.max(initial=-1) + 1, bool)
    is_copied[nodes[access_only]] = True
    # Copies get neighbouring numbers, so that nodes stay in Morton order.
    public = np.cumsum(1 + 2 * is_copied, dtype=np.intp) - 1 - is_copied
    departures, arrivals = (public[nodes] + side * access_only[:, None] for side in (-1, 1))

    edges = np.append(np.arange(len(nodes)), np.flatnonzero(access_only))
    ends = np.vstack([departures, arrivals[access_only]])
    free = np.append(public[is_copied] - 1, public[is_copied])
    tails = np.concatenate([ends[:, 0], ends[:, 1], free])
    heads = np.concatenate([ends[:, 1], ends[:, 0], free + 1])
    # No route leads through a dead end, and a spot on its edge is reached from the other node.
    # Leaving out the arcs into dead ends saves every search those nodes.
    into_dead_end = (np.bincount(nodes.ravel()) == 1)[nodes.T[::-1]]
    values = np.append(np.where(into_dead_end, np.inf, costs)[:, edges], np.zeros(len(free)))
    owners = np.concatenate([edges, edges, np.full(len(free), NO_EDGE)])

    count = len(public) + len(free)
    keys, usable = tails.astype(np.int64) * count + heads, np.isfinite(values) & (tails != heads)
    arcs = np.flatnonzero(usable)[least_by(keys[usable], values[usable])]
    rows = np.searchsorted(tails[arcs], np.arange(count + 1))
    matrix = sparse.csr_matrix((values[arcs], heads[arcs], rows), (count, count))
    return Arcs(matrix, keys[arcs], owners[arcs], arcs < len(edges), departures, arrivals)
