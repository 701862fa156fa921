"""The roads as a directed graph, in which access-only edges carry no through traffic.

A route may use access-only edges at its beginning and at its end, but not in between. So each of
their nodes is split into three copies, joined by free one-way arcs:

    departing  →  public  →  arriving

An access-only edge runs between the departing copies and again between the arriving ones, and a
public edge between the public copies. No route can then leave a public road and return to one.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, Mask, least_by
from ..shortest_paths import Digraph

NO_EDGE = -1  # This marks an arc between two copies of one node.


@dataclass(frozen=True)
class Arcs(Digraph):
    """The arcs between the split nodes. Of parallel arcs, only the cheapest is kept."""

    keys: Ints  # (a,) Each arc as tail × node_count + head, ascending.
    edges: Ints  # (a,) The edge of each arc.
    forward: Mask  # (a,) Whether the arc runs from its edge's tail to its head.
    departures: Ints  # (2, e) The copies of tail and head for a route that begins on the edge.
    arrivals: Ints  # (2, e) The copies of tail and head for a route that ends on the edge.

    def find(self, tails: Ints, heads: Ints) -> Ints:
        """Find the arc from each tail to its head."""
        return np.searchsorted(self.keys, tails.astype(np.int64) * self.node_count + heads)


def build_arcs(nodes: Ints, costs: Floats, access_only: Mask) -> Arcs:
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
