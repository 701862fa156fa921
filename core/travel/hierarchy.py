"""A contraction hierarchy (Geisberger and others 2008), which makes searches of roads quick.

Most junctions have few neighbours. Such a node can be removed if *shortcuts* join its neighbours
directly. That is done in rounds, and the nodes of one round, of which no two are neighbours, are a
*tier*. Every shortest path then has an equal that climbs through the tiers, crosses what is left
of the graph, and descends again. So a search has two parts, as in PHAST (Delling and others 2011):

1. Run Dijkstra's algorithm on the arcs that climb and on those that are left, which are few.
2. Descend tier by tier. That needs no heap, so NumPy does it for many origins at once.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import GOLDEN, Floats, Ints, Mask, chunks, ranks_within, run_starts
from ..progress import Progress

# Each round removes nodes that have at most this many arcs each way. A node with more would leave
# so many shortcuts that searches gained nothing.
MOST_ARCS = (3, 3, 4, 4, 5, 6, 7, 8, 10, 12, 14, 16, 16, 20, 20, 24, 24)


class Terminals(NamedTuple):
    """The links between n points and the nodes of a graph.

    Every point has the same number of links. A link that a point lacks has an infinite cost.
    """

    nodes: Ints  # (links, n)
    costs: Floats  # (links, n) A link leads from an origin to its node, or from there to a target.

    @classmethod
    def at(cls, nodes: Ints) -> Terminals:
        """Terminals that stand right on these nodes."""
        return cls(nodes[None], np.zeros((1, len(nodes))))

    def take(self, which: Ints) -> Terminals:
        return Terminals(self.nodes.take(which, axis=1), self.costs.take(which, axis=1))

    def measure(self, distances: Floats) -> Floats:
        """Find the (n, origins) distances to the points, from the (nodes, origins) `distances`."""
        least = np.empty((self.nodes.shape[1], distances.shape[1]))
        for some in chunks(len(least), len(self.nodes) * distances.shape[1]):
            offers = distances.take(self.nodes[:, some], axis=0)
            offers += self.costs[:, some, None]
            offers.min(axis=0, out=least[some])
        return least


class Tier(NamedTuple):
    """The nodes that one round removed, and the arcs that descend to them."""

    nodes: Ints
    # Each node's first link is a free one from itself, so that a descent never raises its distance.
    links: Terminals


@dataclass(frozen=True)
class Hierarchy:
    """A graph that is prepared for searches in one direction."""

    upward: sparse.csr_matrix  # These arcs climb, or join two nodes that are in no tier.
    tiers: tuple[Tier, ...] = ()  # The highest comes first.

    def __len__(self) -> int:
        return int(self.upward.shape[0])

    def descend(self, distances: Floats) -> None:
        """Complete, in place, the (nodes, origins) `distances` of searches on the upward arcs."""
        for nodes, links in self.tiers:
            distances[nodes] = links.measure(distances)

    def mark_above(self, nodes: Ints) -> Mask:
        """Mark these nodes, all from which a path descends to them, and all that are in no tier."""
        marked = np.ones(len(self), bool)
        for tier in self.tiers:
            marked[tier.nodes] = False
        marked[nodes] = True
        for tier in reversed(self.tiers):
            marked[tier.links.nodes.compress(marked[tier.nodes], axis=1)] = True
        return marked

    def restrict(self, searched: Mask, reached: Mask) -> tuple[Hierarchy, Ints]:
        """Keep the upward arcs among the `searched` nodes, and the descent to the `reached` ones.

        Also returns each node's new number. The nodes that are dropped all get the number of one
        added node, which comes last and which no search reaches.
        """
        kept = np.flatnonzero(searched | reached)
        numbers, tiers = np.full(len(self), len(kept), np.int32), []
        numbers[kept] = np.arange(len(kept))
        for nodes, links in self.tiers:
            if len(which := np.flatnonzero(reached[nodes])):
                tails, costs = links.take(which)
                tiers.append(Tier(numbers[nodes[which]], Terminals(numbers[tails], costs)))
        tails = np.flatnonzero(searched)
        arcs = self.upward[tails]
        inside = searched[arcs.indices]
        counts = np.zeros(len(kept) + 1, np.int32)
        counts[numbers[tails]] = np.diff(np.append(0, np.cumsum(inside))[arcs.indptr])
        arrays = arcs.data[inside], numbers[arcs.indices[inside]], np.append(0, np.cumsum(counts))
        upward = sparse.csr_matrix(arrays, (len(kept) + 1, len(kept) + 1))
        return Hierarchy(upward, tuple(tiers)), numbers


class Hierarchies(NamedTuple):
    """A graph that is prepared for searches along its arcs, and for searches against them."""

    forward: Hierarchy
    backward: Hierarchy

    @property
    def reverse(self) -> Hierarchies:
        return Hierarchies(self.backward, self.forward)


class _ArcList(NamedTuple):
    """Arcs in any order. Each leads from its tail to its head."""

    tails: Ints
    heads: Ints
    costs: Floats

    def take(self, which: Ints | Mask) -> _ArcList:
        return _ArcList._make(column[which] for column in self)

    def reverse(self) -> _ArcList:
        return _ArcList(self.heads, self.tails, self.costs)


def contract(graph: sparse.csr_matrix, progress: Progress) -> Hierarchies:
    """Build the hierarchies of a graph that has no loops."""
    count = graph.shape[0]
    tails = np.repeat(np.arange(count), np.diff(graph.indptr))
    # The arcs are between the nodes that are left, and number them by their position in `left`.
    arcs, left = _ArcList(tails, graph.indices.astype(np.intp), graph.data), np.arange(count)
    entering, leaving = list[Tier](), list[Tier]()
    for most in MOST_ARCS:
        progress()
        removed = _choose_tier(arcs, len(left), most)
        if not removed.any():
            continue
        into, out_of = _link_tier(arcs, removed), _link_tier(arcs.reverse(), removed)
        for tiers, links in ((entering, into), (leaving, out_of)):
            tiers.insert(0, Tier(left[removed], links._replace(nodes=left[links.nodes])))
        arcs, left = _bypass(arcs, removed, into, out_of), left[~removed]
    arcs = _ArcList(left[arcs.tails], left[arcs.heads], arcs.costs)
    # A forward search climbs on the arcs that leave a tier, and descends on those that enter one.
    return Hierarchies(
        Hierarchy(_join_upward(arcs, leaving, count), tuple(entering)),
        Hierarchy(_join_upward(arcs.reverse(), entering, count), tuple(leaving)),
    )


def _choose_tier(arcs: _ArcList, count: int, most: int) -> Mask:
    """Mark nodes of which no two are neighbours, preferring those that need few shortcuts."""
    tails, heads = arcs.tails, arcs.heads
    outs, ins = np.bincount(tails, minlength=count), np.bincount(heads, minlength=count)
    # The fractions break ties evenly. By number alone, only one node of a long street would win.
    added_arcs = outs * ins - outs - ins + np.arange(count) * GOLDEN % 1
    chosen, eligible = np.zeros(count, bool), np.maximum(outs, ins) <= most
    # A node wins if it adds fewer arcs than each eligible neighbour. Those neighbours then drop
    # out, which lets others win in a second pass. A third would find few more.
    for _ in range(2):
        clashes = np.flatnonzero(eligible[tails] & eligible[heads])
        tails, heads, winners = tails[clashes], heads[clashes], eligible.copy()
        winners[np.where(added_arcs[tails] > added_arcs[heads], tails, heads)] = False
        chosen |= winners
        eligible &= ~winners
        eligible[tails[winners[heads]]] = eligible[heads[winners[tails]]] = False
    return chosen


def _link_tier(arcs: _ArcList, removed: Mask) -> Terminals:
    """List the arcs into each removed node, after a free link from itself."""
    tails, heads, costs = arcs.take(np.flatnonzero(removed[arcs.heads]))
    columns = (np.cumsum(removed) - 1)[heads]
    rows = ranks_within(columns) + 1
    nodes = np.tile(np.flatnonzero(removed), (rows.max(initial=0) + 1, 1))
    links = Terminals(nodes, np.full(nodes.shape, np.inf))
    links.costs[0], links.nodes[rows, columns], links.costs[rows, columns] = 0, tails, costs
    return links


def _bypass(arcs: _ArcList, removed: Mask, into: Terminals, out_of: Terminals) -> _ArcList:
    """Replace the removed nodes by shortcuts, and number the other nodes afresh."""
    # Each arc into a removed node pairs with each arc out of it, in (into, out of, node) arrays.
    sums = into.costs[1:, None] + out_of.costs[1:]
    froms, tos = np.broadcast_arrays(into.nodes[1:, None], out_of.nodes[1:])
    shortcuts = _ArcList(froms.T, tos.T, sums.T).take((np.isfinite(sums) & (froms != tos)).T)
    kept = arcs.take(np.flatnonzero(~(removed[arcs.tails] | removed[arcs.heads])))
    tails, heads, costs = _ArcList._make(map(np.append, kept, shortcuts))

    # Of parallel arcs, only the cheapest stays.
    keys = tails.astype(np.int64) * len(removed) + heads
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])[: len(keys)]
    numbers, firsts = np.cumsum(~removed) - 1, order[starts]
    least = np.minimum.reduceat(costs[order], starts)
    return _ArcList(numbers[tails[firsts]], numbers[heads[firsts]], least)


def _join_upward(top: _ArcList, tiers: list[Tier], count: int) -> sparse.csr_matrix:
    """Make one graph of the `top` arcs, and of an arc from each tier's nodes along their links."""
    parts = [top]
    for nodes, links in tiers:
        rows, columns = np.nonzero(np.isfinite(links.costs[1:]))
        parts.append(
            _ArcList(nodes[columns], links.nodes[rows + 1, columns], links.costs[rows + 1, columns])
        )
    tails, heads, costs = map(np.concatenate, zip(*parts))
    return sparse.csr_matrix((costs, (tails, heads)), (count, count))
