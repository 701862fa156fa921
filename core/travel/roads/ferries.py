"""Which trips take a ferry."""

from __future__ import annotations

import numpy as np

from ...arrays import NO_CENTER, Ints, Mask
from ...progress import Progress
from ..shortest_paths import find_roots
from .graph import NO_EDGE
from .network import Network
from .search import HEAD, SAME_EDGE


def find_ferry_riders(
    network: Network, sites: Ints, labels: Ints | None, progress: Progress
) -> Mask:
    """Mark the rows that take a ferry to `sites[labels]`, or without labels to the nearest site."""
    riders, nearest = _ride_to_nearest(network, np.arange(len(network.rows)), sites, progress)
    if labels is None:
        return riders
    riders[labels == NO_CENTER] = False
    diverted = (labels != nearest) & (labels != NO_CENTER)
    for center in np.unique(labels[diverted]):
        rows = np.flatnonzero(diverted & (labels == center))
        riders[rows] = _ride_to_nearest(network, rows, sites[[center]], progress)[0]
    return riders


def _ride_to_nearest(
    network: Network, rows: Ints, sites: Ints, progress: Progress
) -> tuple[Mask, Ints]:
    """Mark the rows that take a ferry to the nearest of the `sites`, and label that site."""
    graph, arcs = network.graph, network.graph.arcs
    trips, walked, entries, forest = network.find_journeys(rows, sites, progress)
    nodes, by_ferry = np.arange(len(forest.parents)), np.zeros(len(forest.parents), bool)
    children = np.flatnonzero(forest.parents != nodes)
    edges = arcs.edges[arcs.find(forest.parents[children], children)]
    by_ferry[children] = graph.ferry[edges] & (edges != NO_EDGE)
    # Once the forest is cut at every ferry, a node that lies beyond one has a landing as its root.
    beyond_ferry = by_ferry[find_roots(np.where(by_ferry, nodes, forest.parents))]
    last_nodes = arcs.arrivals[(entries == HEAD).astype(np.intp), network.rows.edges[rows]]
    passes_node = (trips.labels != NO_CENTER) & (entries != SAME_EDGE) & ~walked
    return beyond_ferry[last_nodes] & passes_node, trips.labels
