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
from ..shortest_paths import Forest, Terminals, search_from_all, search_from_each
from .graph import Graph
from .snapping import EdgePoints

# A route enters its target's edge at the tail or at the head, or it started on that edge.
TAIL, HEAD, SAME_EDGE = 0, 1, 2


def link_origins(graph: Graph, points: EdgePoints) -> Terminals:
    """Link each point to the tail and the head of its edge, for trips that start at it."""
    return Terminals(graph.arcs.departures.take(points.edges, 1), _cost_to_nodes(graph, points))


def _link_targets(graph: Graph, points: EdgePoints) -> Terminals:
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
    sharing = np.flatnonzero(np.bincount(origins.edges, minlength=len(graph.nodes))[targets.edges])
    for sign, paces in zip((1, -1), graph.paces):
        upstream = _find_best_upstream(graph, origins, targets[sharing], sign, paces)
        cost = _cost_on_same_edge(graph, origins[upstream], targets[sharing])
        keep_better(SAME_EDGE, sharing, cost, upstream)
    best_labels[np.isinf(best_costs)] = NO_CENTER
    return Trips(best_labels.astype(np.int32), best_costs), entries, forest


def find_road_blocks(
    graph: Graph,
    origins: EdgePoints,
    targets: EdgePoints,
    radii: tuple[Floats, Floats],
    progress: Progress,
) -> Iterator[Block]:
    """Yield blocks of trips from each origin to each target, as `search_from_each` describes."""
    ends, margin = (link_origins(graph, origins), _link_targets(graph, targets)), graph.resolution
    # A target on an origin's own edge may be near it, however far both are from any node.
    keep = graph.arcs.arrivals[:, origins.edges]
    for block in search_from_each(graph.arcs.costs, *ends, radii, margin, progress, keep):
        rows, columns, table = block
        row, column = np.nonzero(origins.edges[rows, None] == targets.edges[columns])
        direct = _cost_on_same_edge(graph, origins[rows[row]], targets[columns[column]])
        table[row, column] = np.minimum(table[row, column], direct)
        yield block


def _cost_along(graph: Graph, edges: Ints, starts: Floats, ends: Floats) -> Floats:
    """Find the cost from one offset of each edge to another, infinite against a one-way street."""
    paces = np.where(ends > starts, *graph.paces.take(edges, axis=1))
    lengths = np.abs(ends - starts)
    return np.where(lengths > graph.resolution, paces, 0) * lengths


def _cost_to_nodes(graph: Graph, points: EdgePoints) -> Floats:
    """Find the (2, n) costs from each point to the tail and to the head of its edge."""
    ends = np.array([np.zeros(len(points)), graph.lengths[points.edges]])
    return points.legs + _cost_along(graph, points.edges, points.offsets, ends)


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
