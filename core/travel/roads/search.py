"""Shortest paths between spots, by SciPy's Dijkstra.

Spots never become part of the graph, so a million homes make no search slower. A search starts
at an added node, and a spot is reached from the two nodes of its edge or along that edge.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ...arrays import NO_CENTER, Floats, Ints, least_by
from ...model.travel import Block, Trips
from ...progress import Progress
from .graph import Graph
from .spots import Spots, cost_along, to_nodes

NEIGHBOURS = 48  # origins that share a subgraph; finding it costs a search of its own
BATCH = 1 << 20  # distances from one call of Dijkstra, which cannot be canceled: 0.2 s of work
TAIL, HEAD, ALONG = 0, 1, 2  # the ways onto a spot


class Forest(NamedTuple):
    """The shortest path to every node from the nearest of some origins."""

    origins: Spots
    distances: Floats
    labels: Ints  # the origin, where the distance is finite
    parents: Ints  # the node before; a path's first node has itself


def forest_of(graph: Graph, origins: Spots) -> Forest:
    """One search from all the `origins` together."""
    nodes, costs = graph.arcs.departures[origins.edges].ravel(), to_nodes(graph, origins).T.ravel()
    best, count = least_by(nodes, costs), graph.arcs.node_count
    source = _with_sources(graph.arcs.costs, np.zeros(len(best), np.intp), nodes[best], costs[best])
    distances, parents = dijkstra(source, indices=count, return_predecessors=True)
    every, parents = np.arange(count), parents[:-1]
    roots = parents = np.where((parents < 0) | (parents == count), every, parents)
    while ((higher := roots[roots]) != roots).any():
        roots = higher
    labels = np.full(count, NO_CENTER)
    labels[nodes[best]] = best // 2
    return Forest(origins, distances[:-1], labels[roots], parents)


def arrivals(graph: Graph, forest: Forest, targets: Spots) -> tuple[Trips, Ints]:
    """Each target's trip from its nearest origin, and the way by which it arrives."""
    nodes = graph.arcs.arrivals[targets.edges].T
    costs, labels = forest.distances[nodes] + to_nodes(graph.reverse, targets), forest.labels[nodes]
    origins, least, winners = forest.origins, costs[TAIL], labels[TAIL]
    ways = np.full(len(targets), TAIL)

    def offer(way: int, rows: Ints, cost: Floats, label: Ints) -> None:
        """Take this way onto some targets if it is cheaper, or as cheap from an earlier origin."""
        better = (cost < least[rows]) | ((cost == least[rows]) & (label < winners[rows]))
        rows = rows[better]
        least[rows], winners[rows], ways[rows] = cost[better], label[better], way

    offer(HEAD, np.arange(len(targets)), costs[HEAD], labels[HEAD])
    sharing = np.flatnonzero(np.bincount(origins.edges, minlength=len(graph.nodes))[targets.edges])
    for sign, paces in ((1, graph.paces.forward), (-1, graph.paces.backward)):
        before = _best_before(graph, origins, targets[sharing], sign, paces)
        offer(ALONG, sharing, _direct(graph, origins[before], targets[sharing]), before)
    return Trips(np.where(np.isinf(least), NO_CENTER, winners).astype(np.int32), least), ways


def blocks_between(
    graph: Graph, origins: Spots, targets: Spots, reach: tuple[Floats, Floats], progress: Progress
) -> Iterator[Block]:
    """Blocks of origins by targets, with every pair nearer than the sum of their `reach`.

    A node matters only if some origin gets there with enough reach left for some target. So a
    few neighbouring origins are searched on the small subgraph of those nodes. Each origin is in
    exactly one block, which has no columns if it reaches no target.
    """
    leaving, arriving = to_nodes(graph, origins), to_nodes(graph.reverse, targets)
    arcs, slack = graph.arcs, graph.resolution
    starts = arcs.departures[origins.edges].T
    ends = np.ascontiguousarray(arcs.arrivals[targets.edges].T)
    # No trip is longer than this, so it can stand for an infinite reach.
    legs = np.append(leaving, arriving)
    horizon = arcs.costs.data.sum() + 2 * legs.max(where=np.isfinite(legs), initial=0)
    outset = leaving - np.minimum(reach[0], horizon)
    needed = _spread(arcs.transposed, ends, arriving - np.minimum(reach[1], horizon), np.inf, slack)
    order = np.argsort(starts[0], kind="stable")
    for first in range(0, len(order), NEIGHBOURS):
        some = order[first : first + NEIGHBOURS]
        spent = _spread(arcs.costs, starts[:, some], outset[:, some], -needed.min(), slack)
        inside = spent + needed <= slack
        # A target on an origin's own edge may be near it, however far both are from any node.
        inside[starts[:, some]] = inside[arcs.arrivals[origins.edges[some]]] = True
        nodes, columns = np.flatnonzero(inside), np.flatnonzero(inside[ends[0]] | inside[ends[1]])
        if not len(columns):
            progress(first / len(order))
            yield Block(some, columns, np.empty((len(some), 0)))
            continue
        local = np.cumsum(inside) - 1
        subgraph = _with_sources(
            arcs.costs[nodes][:, nodes],
            np.repeat(np.arange(len(some)), 2),
            local[starts[:, some].T.ravel()],
            leaving[:, some].T.ravel(),
        )
        near, entries = targets[columns], local[ends[:, columns]]
        last = np.where(inside[ends[:, columns]], arriving[:, columns], np.inf)
        size = max(BATCH // (len(nodes) + len(columns)), 1)
        for batch in range(0, len(some), size):
            progress((first + batch) / len(order))
            rows = some[batch : batch + size]
            found = dijkstra(subgraph, indices=len(nodes) + batch + np.arange(len(rows)))
            table = np.minimum(*(found.take(entries[end], 1) + last[end] for end in (TAIL, HEAD)))
            row, column = np.nonzero(origins.edges[rows, None] == near.edges)
            direct = _direct(graph, origins[rows[row]], near[column])
            table[row, column] = np.minimum(table[row, column], direct)
            yield Block(rows, columns, table)


def _spread(
    arcs: sparse.csr_matrix, nodes: Ints, costs: Floats, limit: float, slack: float
) -> Floats:
    """The least cost at each node, from starting `costs` of any sign. Infinite past `limit`."""
    nodes, costs = nodes.ravel(), costs.ravel()
    best, lowest = least_by(nodes, costs), costs.min(initial=0)
    source = _with_sources(arcs, np.zeros(len(best), np.intp), nodes[best], costs[best] - lowest)
    limit = max(limit - lowest, 0) + slack
    return dijkstra(source, indices=arcs.shape[0], limit=limit)[:-1] + lowest


def _with_sources(
    arcs: sparse.csr_matrix, sources: Ints, nodes: Ints, costs: Floats
) -> sparse.csr_matrix:
    """The arcs, and more from added nodes. `sources` count those from 0 and ascend."""
    usable, count = np.isfinite(costs), int(sources.max(initial=0)) + 1
    rows = arcs.nnz + np.searchsorted(sources[usable], np.arange(1, count + 1))
    indices, rows = (
        np.append(arcs.indices, nodes[usable].astype(np.int32)),
        np.append(arcs.indptr, rows),
    )
    size = arcs.shape[0] + count
    return sparse.csr_matrix((np.append(arcs.data, costs[usable]), indices, rows), (size, size))


def _direct(graph: Graph, origins: Spots, targets: Spots) -> Floats:
    """From each origin to its target without leaving their edge; infinite if they have two."""
    costs = cost_along(graph, targets.edges, origins.offsets, targets.offsets)
    return np.where(origins.edges == targets.edges, origins.legs + costs + targets.legs, np.inf)


def _best_before(graph: Graph, origins: Spots, targets: Spots, sign: int, paces: Floats) -> Ints:
    """The cheapest origin behind each target on its edge, going one way. Any, if there is none."""

    def marks(spots: Spots) -> Floats:
        # One unit between edges keeps a head apart from the next edge's tail.
        return sign * (graph.mileage[graph.firsts[spots.edges]] + spots.offsets + spots.edges)

    pace = np.nan_to_num(paces[origins.edges], posinf=0)
    ranked = np.lexsort((origins.legs - sign * pace * origins.offsets, -sign * origins.edges))
    # Later edges rank first, so the running minimum starts afresh on each.
    order = np.argsort(marks(origins), kind="stable")
    best = ranked[np.minimum.accumulate(np.argsort(ranked)[order])]
    behind = np.searchsorted(marks(origins)[order], marks(targets) + graph.resolution, "right")
    return best[behind - 1]
