"""Shortest paths between many origins and many targets in any directed graph, by Dijkstra.

A graph is a sparse matrix of the arcs' costs, in which a stored 0 is a free arc. Searches are
fastest if nodes that lie close have close numbers.

Origins and targets are *terminals*. They are linked to nodes but are no part of the graph, so a
million of them do not enlarge it. A search starts at an added node that has an origin's links.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ..arrays import NO_CENTER, Floats, Ints, least_by
from ..model.travel import Block
from ..progress import Progress

# This many origins share a subgraph. Fewer would pay more often for the search that finds it, and
# more would make it larger.
GROUP_SIZE = 48
# One call of Dijkstra computes about this many distances, in 0.2 s. It cannot be canceled.
MAX_DISTANCES = 1 << 20


class Terminals(NamedTuple):
    """The links between n origins or targets and the graph. Each has the same number of them."""

    nodes: Ints  # (links, n)
    costs: Floats  # (links, n) From an origin to the node, or from the node to a target.

    @classmethod
    def at(cls, nodes: Ints) -> Terminals:
        """Terminals that stand right on these nodes."""
        return cls(nodes[None], np.zeros((1, len(nodes))))


class Forest(NamedTuple):
    """The shortest path to every node from its nearest origin."""

    distances: Floats
    labels: Ints  # That origin, wherever the distance is finite.
    parents: Ints  # The previous node on the path. A root is its own parent.


def search_from_all(graph: sparse.csr_matrix, origins: Terminals) -> Forest:
    """Run multi-source Dijkstra: one search from all the origins together."""
    nodes, costs, count = origins.nodes.T.ravel(), origins.costs.T.ravel(), graph.shape[0]
    links = least_by(nodes, costs)
    arcs = _add_sources(graph, nodes[links, None], costs[links, None])
    distances, parents = dijkstra(arcs, indices=count, return_predecessors=True)
    parents = parents[:-1]
    parents = np.where((parents < 0) | (parents == count), np.arange(count), parents)
    labels = np.full(count, NO_CENTER)
    labels[nodes[links]] = links // len(origins.nodes)
    return Forest(distances[:-1], labels[find_roots(parents)], parents)


def find_roots(parents: Ints) -> Ints:
    """Find the root of each node in a forest, by pointer jumping."""
    while ((higher := parents[parents]) != parents).any():
        parents = higher
    return parents


def search_from_each(
    graph: sparse.csr_matrix,
    origins: Terminals,
    targets: Terminals,
    radii: tuple[Floats, Floats],
    margin: float,
    progress: Progress,
    keep: Ints | None = None,
    reverse: sparse.csr_matrix | None = None,
) -> Iterator[Block]:
    """Yield blocks of the table of distances from each origin to each target.

    A pair is wanted if its distance is at most the sum of its origin's and its target's `radii`,
    plus a `margin` for rounding. Any other pair may be left out or given as too far.

    1. Search backward from all targets, for each node's least distance to one minus its radius.
       That is the node's *potential*, as in A*.
    2. Add to each arc's cost the rise in potential along it. A search with a limit then stops
       exactly where no wanted path can go on.
    3. Search in that way from a group of neighbouring origins together, for the nodes they need.
    4. Search that small subgraph from each origin of the group, and go on with the next group.

    `keep` has (any, origins) more nodes whose targets get a column in that origin's block. Each
    origin is in exactly one block, which may have no columns. `reverse` is the graph's transpose,
    if that is at hand.
    """
    # No path is longer than this, so it can stand for an infinite radius.
    links = np.append(origins.costs, targets.costs)
    longest = graph.data.sum() + 2 * links.max(where=np.isfinite(links), initial=0)
    # Costs are counted from the largest radius of each side, so that equal radii round nothing.
    spare = [np.minimum(each, longest) for each in radii]
    limit = margin + sum(each.max(initial=0) for each in spare)
    spare = [each.max(initial=0) - each for each in spare]
    reverse = graph.T.tocsr() if reverse is None else reverse
    potentials = search_with_limit(reverse, targets.nodes, targets.costs + spare[1], limit)
    potentials = np.minimum(potentials, 2 * limit + 1)
    rises = potentials.take(graph.indices) - np.repeat(potentials, np.diff(graph.indptr))
    arcs = np.maximum(graph.data + rises, 0), graph.indices, graph.indptr
    guided = sparse.csr_matrix(arcs, graph.shape)
    start_costs = origins.costs + spare[0] + potentials[origins.nodes]
    kept = origins.nodes if keep is None else np.vstack([origins.nodes, keep])
    order = np.argsort(origins.nodes[0], kind="stable")
    for first in range(0, len(order), GROUP_SIZE):
        progress()
        group = order[first : first + GROUP_SIZE]
        starts = origins.nodes[:, group]
        inside = np.isfinite(search_with_limit(guided, starts, start_costs[:, group], limit))
        inside[kept[:, group]] = True
        nodes, columns = np.flatnonzero(inside), np.flatnonzero(inside[targets.nodes].any(axis=0))
        if not len(columns):
            yield Block(group, columns, np.empty((len(group), 0)))
            continue
        local, ends = np.cumsum(inside) - 1, targets.nodes[:, columns]
        subgraph = _add_sources(guided[nodes][:, nodes], local[starts], start_costs[:, group])
        last_costs = np.where(inside[ends], targets.costs[:, columns] - potentials[ends], np.inf)
        size = max(MAX_DISTANCES // (len(nodes) + len(columns)), 1)
        for batch in np.split(np.arange(len(group)), range(size, len(group), size)):
            progress()
            found = dijkstra(subgraph, indices=len(nodes) + batch, limit=limit)
            tables = (found.take(end, axis=1) + cost for end, cost in zip(local[ends], last_costs))
            table = reduce(np.minimum, tables) - spare[0][group[batch], None]
            yield Block(group[batch], columns, np.maximum(table, 0))


def search_with_limit(graph: sparse.csr_matrix, nodes: Ints, costs: Floats, limit: float) -> Floats:
    """Find each node's least cost from `nodes` with these starting `costs`, up to `limit`."""
    nodes, costs = nodes.ravel(), costs.ravel()
    links = least_by(nodes, costs)
    arcs = _add_sources(graph, nodes[links, None], costs[links, None])
    return dijkstra(arcs, indices=arcs.shape[0] - 1, limit=limit)[:-1]


def _add_sources(arcs: sparse.csr_matrix, nodes: Ints, costs: Floats) -> sparse.csr_matrix:
    """Append a node for each column of the (links, sources) arrays, with arcs to those `nodes`."""
    usable, size = np.isfinite(costs.T), arcs.shape[0] + nodes.shape[1]
    data = np.append(arcs.data, costs.T[usable])
    indices = np.append(arcs.indices, nodes.T[usable].astype(np.int32))
    indptr = np.append(arcs.indptr, arcs.nnz + np.cumsum(usable.sum(axis=1)))
    return sparse.csr_matrix((data, indices, indptr), (size, size))
