"""Shortest trips by road between snapped points.

`shortest_paths` finds the routes that pass a node, with each point linked to both nodes of its
edge. This module adds the trips between two points on one edge, which need not pass any.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints
from ...model.travel import Block, Trips
from ...progress import Progress
from ..hierarchy import Terminals
from ..second_nearest import measure_to_others
from ..shortest_paths import (
    Forest,
    search_from_all,
    search_from_each,
    search_hierarchy,
    search_second_nearest,
    transpose,
)
from .graph import Graph
from .snapping import EdgePoints

# A route enters its target's edge at the tail or at the head, or it started on that edge.
TAIL, HEAD, SAME_EDGE = 0, 1, 2


def link_origins(graph: Graph, points: EdgePoints) -> Terminals:
    """Link each point to the tail and the head of its edge, for trips that start at it."""
    return Terminals(graph.arcs.departures.take(points.edges, 1), _cost_to_nodes(graph, points))


def _link_targets(graph: Graph, points: EdgePoints) -> Terminals:
    """Link the tail and the head of each point's edge to it, for trips that end at it."""
    costs = _cost_to_nodes(graph.reverse, points)
    return Terminals(graph.arcs.arrivals.take(points.edges, 1), costs)


def find_nearest_by_road(
    graph: Graph, origins: EdgePoints, targets: EdgePoints
) -> tuple[Trips, Ints, Forest]:
    """Find each target's trip from its nearest origin.

    Also returns how each route enters the target's edge (TAIL, HEAD or SAME_EDGE), and the forest
    of shortest paths, from which the routes can be traced.
    """
    forest = search_from_all(graph.arcs.costs, link_origins(graph, origins))
    nodes, last_costs = _link_targets(graph, targets)
    costs, labels = forest.distances[nodes] + last_costs, forest.labels[nodes]
    best_costs, best_labels, entries = costs[TAIL], labels[TAIL], np.full(len(targets), TAIL)

    def keep_better(entry: int, rows: Ints, cost: Floats, label: Ints) -> None:
        wins_tie = (cost == best_costs[rows]) & (label < best_labels[rows])
        better = (cost < best_costs[rows]) | wins_tie
        rows = rows[better]
        best_costs[rows], best_labels[rows], entries[rows] = cost[better], label[better], entry

    keep_better(HEAD, np.arange(len(targets)), costs[HEAD], labels[HEAD])
    sharing = _find_sharing(graph, targets, origins)
    for upstream, cost in _search_own_edges(graph, origins, targets[sharing]):
        keep_better(SAME_EDGE, sharing, cost, upstream)
    best_labels[np.isinf(best_costs)] = NO_CENTER
    return Trips(best_labels.astype(np.int32), best_costs), entries, forest


def measure_from_one(
    graph: Graph, origin: EdgePoints, targets: EdgePoints, progress: Progress
) -> Floats:
    """Find each target's trip from a single origin, which is quicker than finding its routes."""
    hierarchy = graph.arcs.contract(progress).forward
    nodes, last_costs = _link_targets(graph, targets)
    trips = (search_hierarchy(hierarchy, link_origins(graph, origin))[nodes] + last_costs).min(0)
    sharing = _find_sharing(graph, targets, origin)
    trips[sharing] = np.minimum(trips[sharing], _cost_on_same_edge(graph, origin, targets[sharing]))
    return trips


def find_second_by_road(
    graph: Graph, origins: EdgePoints, targets: EdgePoints, labels: Ints
) -> Floats:
    """Find each target's trip from its nearest origin other than the one that its label names."""
    starts, (nodes, last_costs) = link_origins(graph, origins), _link_targets(graph, targets)
    forest = search_from_all(graph.arcs.costs, starts)
    seconds = search_second_nearest(graph.arcs.costs, starts, forest)
    # Where a node's nearest origin is the one to leave out, its second-nearest counts.
    to_nodes = np.where(forest.labels[nodes] == labels, seconds[nodes], forest.distances[nodes])
    trips = (to_nodes + last_costs).min(axis=0)
    sharing = _find_sharing(graph, targets, origins)

    def measure_on_edge(some: Ints) -> Floats:
        found = [costs for _, costs in _search_own_edges(graph, origins[some], targets[sharing])]
        return np.minimum(*found) if found else np.full(len(sharing), np.inf)

    on_edge = measure_to_others(measure_on_edge, len(origins), labels[sharing])
    trips[sharing] = np.minimum(trips[sharing], on_edge)
    return trips


def find_road_blocks(
    graph: Graph,
    origins: EdgePoints,
    targets: EdgePoints,
    within: Floats,
    progress: Progress,
    *,
    backward: bool,
) -> Iterator[Block]:
    """Yield blocks that hold each trip from an origin that is no longer than its target's `within`.

    The searches start at the origins, or if `backward` at the targets. Those are a block's rows,
    and each of them is in exactly one block.
    """
    arcs, starts, ends = graph.arcs, link_origins(graph, origins), _link_targets(graph, targets)
    prepared, zeros, margin = arcs.contract(progress), np.zeros(len(origins)), graph.resolution
    # Two points on one edge may be near each other, however far both are from any node.
    if backward:
        own_edges = arcs.departures[:, targets.edges]
        blocks = search_from_each(
            prepared.reverse, ends, starts, (within, zeros), margin, progress, own_edges
        )
    else:
        own_edges = arcs.arrivals[:, origins.edges]
        blocks = search_from_each(
            prepared, starts, ends, (zeros, within), margin, progress, own_edges
        )
    for block in blocks:
        rows, columns, table = transpose(block) if backward else block
        row, column = np.nonzero(origins.edges[rows, None] == targets.edges[columns])
        direct = _cost_on_same_edge(graph, origins[rows[row]], targets[columns[column]])
        table[row, column] = np.minimum(table[row, column], direct)
        yield block


def _search_own_edges(
    graph: Graph, origins: EdgePoints, targets: EdgePoints
) -> Iterator[tuple[Ints, Floats]]:
    """Yield each target's best origin on its own edge and the cost, forward and then backward."""
    if not len(sharing := _find_sharing(graph, origins, targets)):
        return
    for sign, paces in zip((1, -1), graph.paces):
        upstream = sharing[_find_best_upstream(graph, origins[sharing], targets, sign, paces)]
        yield upstream, _cost_on_same_edge(graph, origins[upstream], targets)


def _find_sharing(graph: Graph, points: EdgePoints, others: EdgePoints) -> Ints:
    """Find the points that are on the same edge as one of the `others`."""
    is_taken = np.zeros(len(graph.nodes), bool)
    is_taken[others.edges] = True
    return np.flatnonzero(is_taken[points.edges])


def _cost_along(graph: Graph, edges: Ints, starts: Floats, ends: Floats) -> Floats:
    """Find the cost from one offset of each edge to another, infinite against a one-way street."""
    paces = np.where(ends > starts, *graph.paces.take(edges, axis=1))
    lengths = np.abs(ends - starts)
    return np.where(lengths > graph.resolution, paces, 0) * lengths


def _cost_to_nodes(graph: Graph, points: EdgePoints) -> Floats:
    """Find the (2, n) costs from each point to the tail and to the head of its edge."""
    lengths = np.array([points.offsets, graph.lengths[points.edges] - points.offsets])
    costs = graph.paces[::-1].take(points.edges, axis=1)
    costs[lengths <= graph.resolution] = 0
    costs *= np.abs(lengths)
    return costs + points.legs


def _cost_on_same_edge(graph: Graph, origins: EdgePoints, targets: EdgePoints) -> Floats:
    """Find the cost from each origin to its target, which is infinite if their edges differ."""
    costs = _cost_along(graph, targets.edges, origins.offsets, targets.offsets)
    return np.where(origins.edges == targets.edges, origins.legs + costs + targets.legs, np.inf)


def _find_best_upstream(
    graph: Graph, origins: EdgePoints, targets: EdgePoints, sign: int, paces: Floats
) -> Ints:
    """Find the cheapest origin behind each target on its edge, going forward (1) or backward (-1).

    1. Rank the origins of each edge by their cost to a point ahead of them all.
    2. Sort the origins by their position, and take the running minimum of the ranks.
    3. Look up that minimum at each target. One with no origin behind it gets an arbitrary origin.
    """

    def to_positions(points: EdgePoints) -> Floats:
        # Adding the edge's number keeps its head apart from the tail of the next edge.
        return sign * (graph.to_mileage(points.edges, points.offsets) + points.edges)

    pace = np.nan_to_num(paces[origins.edges], posinf=0)
    # Later edges rank first, so the running minimum starts afresh on each edge.
    ranked = np.lexsort((origins.legs - sign * pace * origins.offsets, -sign * origins.edges))
    positions = to_positions(origins)
    order = np.argsort(positions, kind="stable")
    best = ranked[np.minimum.accumulate(np.argsort(ranked)[order])]
    behind = np.searchsorted(positions[order], to_positions(targets) + graph.resolution, "right")
    return best[behind - 1]
