"""Candidate sites along the roads, for new centers that may stand on any road."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, expand, least_by, sums_by
from ...geometry.space import Region
from ...progress import Progress
from .graph import Graph
from .snapping import EdgePoints, to_coordinates

# An edge of mean length gets about this many evenly spaced candidates, and a small network at
# least this many in all. Without them, only the total distance could reach its optimum.
SPACED_PER_EDGE = 2
MIN_SPACED = 1000


def generate_candidates(
    graph: Graph, demand: EdgePoints, region: Region | None, progress: Progress
) -> tuple[EdgePoints, Floats]:
    """List candidates on the open roads in a `region`, the likeliest first, and their coordinates.

    The nodes and the demand contain an optimum for the total distance (Hakimi 1964). The order is:

    1. the points where roads leave the region, which end a road as a node does;
    2. the nodes, those of fast roads first;
    3. the positions that the demand is snapped to;
    4. evenly spaced points between the nodes.
    """
    graph = graph.without_snapping_to_closed()
    if not len(graph.snappable):
        return demand[:0], graph.vertices[:0]
    found = _list_nodes(graph)
    progress()
    found += _list_demand(graph, demand) + _space_evenly(graph)
    if region is not None:
        inside = region.contains(to_coordinates(graph, found, progress), progress)
        edges, vertices, index = graph.snappable_segments
        segments, fractions = index.find_crossings(region.border, progress)
        offsets = graph.to_offsets(edges[segments], vertices[segments], fractions)
        found = EdgePoints.on_road(edges[segments], offsets) + found[inside]
    return found, to_coordinates(graph, found, progress)


def _list_nodes(graph: Graph) -> EdgePoints:
    """Give each node as the end of one edge, which is a public edge if the node has any."""
    edges = graph.snappable
    nodes, offsets = graph.nodes[edges].T.ravel(), np.outer([0, 1], graph.lengths[edges]).ravel()
    ends = EdgePoints.on_road(np.tile(edges, 2), offsets)
    edge_speeds = (1 / graph.paces).sum(axis=0)
    node_speeds = sums_by(graph.nodes.ravel(), np.repeat(edge_speeds, 2))
    distinct = least_by(nodes, graph.access_only[ends.edges] * 1.0)
    return ends[distinct[np.argsort(-node_speeds[nodes[distinct]], kind="stable")]]


def _list_demand(graph: Graph, demand: EdgePoints) -> EdgePoints:
    """Find the distinct positions of the demand that are on an open road and not at a node."""
    to_node = np.minimum(demand.offsets, graph.lengths[demand.edges] - demand.offsets)
    on_open_road = np.isfinite(demand.legs) & ~graph.closed[demand.edges]
    demand = demand[on_open_road & (to_node > graph.resolution)]
    distinct = np.unique(graph.to_mileage(demand.edges, demand.offsets), return_index=True)[1]
    return EdgePoints.on_road(demand.edges[distinct], demand.offsets[distinct])


def _space_evenly(graph: Graph) -> EdgePoints:
    """Cut each edge into an even number of parts, so that one candidate is at its middle."""
    edges = graph.snappable
    lengths = graph.lengths[edges]
    spacing = lengths.sum() / max(SPACED_PER_EDGE * len(edges), MIN_SPACED)
    parts = 2 * np.round(lengths / spacing / 2).astype(np.intp)
    rows, nth = expand(np.maximum(parts - 1, 0))
    return EdgePoints.on_road(edges[rows], lengths[rows] * (nth + 1) / parts[rows])
