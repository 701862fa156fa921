"""The shortest paths from some nodes to the whole grid, by delta-stepping (Meyer and Sanders 2003).

1. The *front* is the nodes whose cost has fallen since they last stepped to their neighbours.
2. All of them that cost at most `width` more than the cheapest take their steps together.
3. Each neighbour that gains joins the front, and step 2 is repeated until the front is empty.

The answer is Dijkstra's. But a grid's front has thousands of nodes, which NumPy moves in a fraction
of the time that a heap takes, and the search can be canceled on its way.
"""

from __future__ import annotations

from itertools import count

import numpy as np

from ...arrays import NO_CENTER, Ints
from ...progress import Progress
from ..shortest_paths import Forest, find_roots
from .grid import STEPS, Grid

# Each origin starts this much later than the one before. So of equal trips, which a grid has many
# of, the one to the lower label wins, whatever the rounding.
DELAY = 1e-10
# The front advances by this share of a typical diagonal step at a time. Less takes more rounds,
# and with more a node often has to step again.
WIDTH = 0.7
# In one round, the nodes that have just joined step on at most this often. Along a road, where
# steps are cheap, that spares going through the whole front for every cell.
STEPS_PER_ROUND = 4
SAMPLED_NODES = 1000  # The steps of so many nodes show what a typical one costs.
ROUNDS_PER_REPORT = 25  # So many rounds take under a tenth of a second.


def search_from_nodes(grid: Grid, origins: Ints, progress: Progress) -> Forest:
    """Find the shortest path to every node from the nearest of the `origins`."""
    neighbours, costs = grid.neighbours, grid.steps.data.reshape(-1, len(STEPS))
    width = WIDTH * np.median(costs[:: len(grid) // SAMPLED_NODES + 1].max(axis=1))
    distances, parents = np.full(len(grid), np.inf), np.arange(len(grid))
    labels, in_front = np.full(len(grid), NO_CENTER, np.int32), np.zeros(len(grid), bool)
    front, firsts = np.unique(origins, return_index=True)
    distances[front], labels[front], in_front[front] = DELAY * firsts, firsts, True

    def step_from(tails: Ints) -> Ints:
        """Offer each neighbour a path through these nodes. Return those that join the front."""
        in_front[tails] = False
        heads = neighbours.take(tails, axis=0).astype(np.intp).ravel()
        offers = costs.take(tails, axis=0).ravel()
        offers += distances.take(tails).repeat(len(STEPS))
        better = (offers < distances.take(heads)).nonzero()[0]
        heads, offers = heads.take(better), offers.take(better)
        np.minimum.at(distances, heads, offers)
        best = (distances.take(heads) == offers).nonzero()[0]
        heads, tails = heads.take(best), tails.take(better.take(best) // len(STEPS))
        parents[heads] = tails
        # Of equal offers to a node only one has become its parent, so the node joins once.
        joining = heads.compress((parents.take(heads) == tails) & ~in_front.take(heads))
        in_front[joining] = True
        return joining

    for turn in count():
        if turn % ROUNDS_PER_REPORT == 0:
            progress()
        if not len(front):
            break
        reached, waiting = distances.take(front), []
        limit = reached.min() + width
        for _ in range(STEPS_PER_ROUND):
            if not (due := reached <= limit).any():
                break
            waiting.append(front[~due])
            front = step_from(front.compress(due))
            reached = distances.take(front)
        front = np.concatenate([*waiting, front])
    if len(origins) == 1:
        return Forest(distances, np.zeros(len(grid), np.int32), parents)
    labels = labels.take(find_roots(parents))
    return Forest(distances - DELAY * labels, labels, parents)
