"""Who takes a ferry."""

from __future__ import annotations

import numpy as np

from ...arrays import NO_CENTER, Ints, Mask
from ...progress import Progress
from .arcs import NO_EDGE
from .network import Network
from .search import ALONG, HEAD


def find_ferry_riders(
    network: Network, sites: Ints, labels: Ints | None, progress: Progress
) -> Mask:
    """Which rows take a ferry to the one of the `sites` that their label names.

    Without `labels`, every row goes to its nearest.
    """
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
    """Which rows take a ferry to the nearest of the `sites`, and which site that is."""
    graph, arcs = network.graph, network.graph.arcs
    forest, trips, entries, walked = network.find_journeys(rows, sites, progress)
    ancestors = forest.parents
    children = np.flatnonzero(ancestors != np.arange(arcs.node_count))
    edges = arcs.edges[arcs.find(ancestors[children], children)]
    after_ferry = np.zeros(arcs.node_count, bool)
    after_ferry[children] = graph.ferry[edges] & (edges != NO_EDGE)
    # Each round doubles how far back along its path a node has looked.
    while ((higher := ancestors[ancestors]) != ancestors).any():
        after_ferry, ancestors = after_ferry | after_ferry[ancestors], higher
    last_nodes = arcs.arrivals[network.rows.edges[rows], (entries == HEAD).astype(np.intp)]
    routed = (trips.labels != NO_CENTER) & (entries != ALONG) & ~walked
    return after_ferry[last_nodes] & routed, trips.labels
