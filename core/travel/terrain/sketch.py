"""A small graph whose trips are close to the grid's, for tables with thousands of searches.

1. Take as *hubs* the ends of the wanted trips, and the quickest cell of every patch of the grid.
   So the hubs follow the roads.
2. Give each cell to its nearest hub, with one search.
3. Join the hubs of neighbouring cells by the shortest path through such a pair (Mehlhorn 1988).

A route must now pass through hubs, which makes it a little longer than the real one.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ...arrays import Ints, run_starts
from ...progress import Progress
from .grid import STEPS, Grid
from .wavefront import search_from_nodes


def sketch_graph(
    grid: Grid, ends: Ints, patches: int, progress: Progress
) -> tuple[sparse.csr_matrix, Ints]:
    """Return the graph of the hubs, and the hub of each of the `ends`."""
    size = len(grid) // patches  # Nodes with close numbers lie close, so a run of them is a patch.
    quickest = grid.friction[: size * patches].reshape(patches, size).argmin(axis=1)
    hubs = np.union1d(ends, size * np.arange(patches) + quickest)
    distances, labels, _ = search_from_nodes(grid, hubs, progress)
    # The last four steps of each cell are the first four of its neighbours, backward.
    half = len(STEPS) // 2
    tails, steps = np.nonzero(labels[grid.neighbours[:, :half]] != labels[:, None])
    heads = grid.neighbours[tails, steps]
    costs = distances[tails] + grid.steps.data[len(STEPS) * tails + steps] + distances[heads]
    pairs = np.sort([labels[tails], labels[heads]], axis=0).astype(np.int64)
    keys = pairs[0] * len(hubs) + pairs[1]
    progress()
    order = np.argsort(keys)
    firsts = run_starts(keys[order])[: len(keys)]
    joins = np.minimum.reduceat(costs[order], firsts), tuple(pairs[:, order[firsts]])
    graph = sparse.csr_matrix(joins, (len(hubs), len(hubs)))
    return graph + graph.T, np.searchsorted(hubs, ends)
