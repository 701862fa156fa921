"""Shortest paths between many origins and many targets in any directed graph, by Dijkstra.

A graph is a sparse matrix of the arcs' costs, in which a stored 0 is a free arc. A table of
distances takes many searches, so it is given the graph's `Hierarchies` instead. Searches are
fastest if nodes that lie close have close numbers.

Origins and targets are *terminals*. They are linked to nodes but are no part of the graph, so a
million of them do not enlarge it. A search starts at an added node that has an origin's links.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ..arrays import NO_CENTER, Floats, Ints
from ..model.travel import Block
from ..progress import Progress
from .hierarchy import Hierarchies, Hierarchy, Terminals

# This many origins share a subgraph. Fewer would pay more often for the search that finds it, and
# more would make it larger.
GROUP_SIZE = 48
# One call of Dijkstra computes about this many distances, in 0.2 s. It cannot be canceled.
MAX_DISTANCES = 1 << 20


class Forest(NamedTuple):
    """The shortest path to every node from its nearest origin."""

    distances: Floats
    labels: Ints  # That origin, wherever the distance is finite.
    parents: Ints  # The previous node on the path. A root is its own parent.


def search_from_all(graph: sparse.csr_matrix, origins: Terminals) -> Forest:
    """Run multi-source Dijkstra: one search from all the origins together."""
    nodes, costs, count = origins.nodes.T.ravel(), origins.costs.T.ravel(), graph.shape[0]
    least, arcs = _add_common_source(graph, nodes, costs)
    distances, parents = dijkstra(arcs, indices=count, return_predecessors=True)
    parents = parents[:-1]
    parents = np.where((parents < 0) | (parents == count), np.arange(count), parents)
    # Of equally good links to a node, that of the first origin counts.
    links = np.flatnonzero(costs == least[nodes])
    linked, firsts = np.unique(nodes[links], return_index=True)
    labels = np.full(count, NO_CENTER)
    labels[linked] = links[firsts] // len(origins.nodes)
    return Forest(distances[:-1], labels[find_roots(parents)], parents)


def find_roots(parents: Ints) -> Ints:
    """Find the root of each node in a forest, by pointer jumping."""
    while ((higher := parents.take(parents)) != parents).any():
        parents = higher
    return parents


def search_second_nearest(graph: sparse.csr_matrix, origins: Terminals, forest: Forest) -> Floats:
    """Find each node's distance from the nearest origin other than its own in the `forest`.

    Such a path enters the node's Voronoi region for a last time, from a node whose own origin is
    another. So one search does for all regions: it starts on their borders, and stays inside each.
    """
    labels = np.where(np.isfinite(forest.distances), forest.labels, NO_CENTER)
    tails = np.repeat(np.arange(graph.shape[0]), np.diff(graph.indptr))
    crosses = labels[tails] != labels[graph.indices]
    is_foreign = labels[origins.nodes] != np.arange(origins.nodes.shape[1])
    nodes = np.append(graph.indices[crosses], origins.nodes[is_foreign])
    entering = forest.distances[tails[crosses]] + graph.data[crosses]
    # An arc across a border becomes a loop, which no shortest path takes.
    heads = np.where(crosses, tails, graph.indices)
    regions = sparse.csr_matrix((graph.data, heads, graph.indptr), graph.shape)
    return _search_with_limit(
        regions, nodes, np.append(entering, origins.costs[is_foreign]), np.inf
    )


def search_from_each(
    graph: Hierarchies,
    origins: Terminals,
    targets: Terminals,
    radii: tuple[Floats, Floats],
    margin: float,
    progress: Progress,
    extra_nodes: Ints | None = None,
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

    Each origin is in exactly one block, which may have no columns. `extra_nodes` has a column of
    nodes for each origin. A target that is linked to one of those is in that block, however far.
    """
    # No path is longer than this, so it can stand for an infinite radius.
    links = np.append(origins.costs, targets.costs)
    longest = sum(each.upward.data.sum() for each in graph)
    longest += 2 * links.max(where=np.isfinite(links), initial=0)
    radii = np.minimum(radii[0], longest), np.minimum(radii[1], longest)
    # Each point is charged what its radius lacks of the largest, so that one limit does for all.
    limit = margin + sum(each.max(initial=0) for each in radii)
    origin_charges, target_charges = (each.max(initial=0) - each for each in radii)
    charged = targets._replace(costs=targets.costs + target_charges)
    potentials = search_hierarchy(graph.backward, charged, limit)
    # No wanted path passes these nodes. An infinite potential would give NaN as an arc's rise.
    potentials[potentials > limit] = 2 * limit + 1
    start_costs = origins.costs + origin_charges + potentials[origins.nodes]
    forward = graph.forward
    if forward.tiers:  # Most nodes lie above no origin and no target, and so are of no use.
        above = graph.backward.mark_above(origins.nodes), forward.mark_above(targets.nodes)
        forward, numbers = forward.restrict(*above)
        potentials = np.append(potentials[above[0] | above[1]], 0)
        origins = origins._replace(nodes=numbers[origins.nodes])
        targets = targets._replace(nodes=numbers[targets.nodes])
        extra_nodes = None if extra_nodes is None else numbers[extra_nodes]
    guided = _GuidedGraph.of(forward, potentials, limit)

    order = np.argsort(origins.nodes[0], kind="stable")
    for first in range(0, len(order), GROUP_SIZE):
        progress()
        group = order[first : first + GROUP_SIZE]
        starts = Terminals(origins.nodes[:, group], start_costs[:, group])
        extra = starts.nodes[:0] if extra_nodes is None else extra_nodes[:, group]
        for rows, columns, table in guided.search_group(starts, targets, extra, progress):
            table -= origin_charges[group[rows], None]
            yield Block(group[rows], columns, np.maximum(table, 0, out=table))


@dataclass(frozen=True)
class _GuidedGraph:
    """A hierarchy in which the cost of each upward arc includes the rise in potential along it."""

    hierarchy: Hierarchy
    potentials: Floats
    limit: float  # A node is wanted if its distance and its potential sum to no more than this.

    @classmethod
    def of(cls, graph: Hierarchy, potentials: Floats, limit: float) -> _GuidedGraph:
        arcs = graph.upward
        rises = potentials.take(arcs.indices) - np.repeat(potentials, np.diff(arcs.indptr))
        arrays = np.maximum(arcs.data + rises, 0), arcs.indices, arcs.indptr
        return cls(replace(graph, upward=sparse.csr_matrix(arrays, arcs.shape)), potentials, limit)

    def search_group(
        self, starts: Terminals, targets: Terminals, extra_nodes: Ints, progress: Progress
    ) -> Iterator[Block]:
        """Run steps 3 and 4 of `search_from_each`. The costs of `starts` include the potentials."""
        graph, count = self.hierarchy, starts.nodes.shape[1]
        # The group needs the nodes that are `searched` on the way up, or `reached` on the way down.
        nearest = _search_with_limit(graph.upward, *starts, self.limit) - self.potentials
        searched = np.isfinite(nearest)
        graph.descend(nearest[:, None])
        reached = nearest + self.potentials <= self.limit
        searched[starts.nodes] = reached[extra_nodes] = True
        columns = np.flatnonzero(reached[targets.nodes].any(axis=0))
        if not len(columns):
            yield Block(np.arange(count), columns, np.empty((count, 0)))
            return
        part, numbers = graph.restrict(searched, reached)
        potentials = np.append(self.potentials[searched | reached], 0)[:, None]
        upward = _add_sources(part.upward, numbers[starts.nodes], starts.costs)
        ends = Terminals(numbers[targets.nodes[:, columns]], targets.costs[:, columns])
        size = max(MAX_DISTANCES // (len(part) + len(columns)), 1)
        for rows in np.split(np.arange(count), range(size, count, size)):
            progress()
            found = dijkstra(upward, indices=len(part) + rows, limit=self.limit)[:, : len(part)]
            distances = np.subtract(found.T, potentials, order="C")
            part.descend(distances)
            yield Block(rows, columns, ends.measure(distances).T)


def transpose(block: Block) -> Block:
    """Exchange a block's rows and columns. The two blocks share their values."""
    return Block(block.columns, block.rows, block.values.T)


def search_hierarchy(graph: Hierarchy, origins: Terminals, limit: float = np.inf) -> Floats:
    """Find each node's distance from the nearest origin. One over `limit` may be overstated."""
    distances = _search_with_limit(graph.upward, *origins, limit)
    graph.descend(distances[:, None])
    return distances


def _search_with_limit(
    graph: sparse.csr_matrix, nodes: Ints, costs: Floats, limit: float
) -> Floats:
    """Find each node's least cost from `nodes` with these starting `costs`, up to `limit`."""
    arcs = _add_common_source(graph, nodes.ravel(), costs.ravel())[1]
    return dijkstra(arcs, indices=graph.shape[0], limit=limit)[:-1]


def _add_common_source(
    graph: sparse.csr_matrix, nodes: Ints, costs: Floats
) -> tuple[Floats, sparse.csr_matrix]:
    """Find each node's least of the `costs`, and append one node that has an arc of each."""
    least = np.full(graph.shape[0], np.inf)
    np.minimum.at(least, nodes, costs)
    linked = np.flatnonzero(np.isfinite(least))
    return least, _add_sources(graph, linked[:, None], least[linked, None])


def _add_sources(arcs: sparse.csr_matrix, nodes: Ints, costs: Floats) -> sparse.csr_matrix:
    """Append a node for each column of the (links, sources) arrays, with arcs to those `nodes`."""
    usable, size = np.isfinite(costs.T), arcs.shape[0] + nodes.shape[1]
    data = np.append(arcs.data, costs.T[usable])
    indices = np.append(arcs.indices, nodes.T[usable].astype(np.int32))
    indptr = np.append(arcs.indptr, arcs.nnz + np.cumsum(usable.sum(axis=1)))
    return sparse.csr_matrix((data, indices, indptr), (size, size))
