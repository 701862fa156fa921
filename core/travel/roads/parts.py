"""The strongly connected parts of the roads, in which every node can reach every other."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...arrays import Floats, Ints, Mask, least_by, sums_by
from .lines import Ways

# A part that is under both is a scrap, such as a cut-off car park or a one-way trap. Anything
# larger, such as an island, is a network of its own.
SCRAP_SHARE = 0.01
SCRAP_METRES = 10_000
KEPT, TRAP = -1, -2  # an edge of a larger part, and a one-way edge from one part to another


def find_scraps(nodes: Ints, ways: Ways, lengths: Floats, metre: float) -> Ints:
    """The scrap that each edge lies in, from 0; or KEPT, or TRAP.

    Closed edges count as open here. Otherwise a village behind a closed bridge would become a
    scrap, and its homes would join the roads across the river.
    """
    on_land = lengths * ~ways.ferry
    parts, sizes = _find_parts(nodes, ways, on_land, np.ones(len(nodes), bool))
    tails, heads = parts[nodes.T]
    least = min(SCRAP_SHARE * on_land.sum(), SCRAP_METRES * metre)
    scraps = np.where(tails != heads, TRAP, np.where(sizes[tails] < least, tails, KEPT))
    # Where no trip has a way back, as on a river, there is no better road to prefer.
    return scraps if KEPT in scraps else np.full(len(nodes), KEPT)


def find_access_only(nodes: Ints, ways: Ways, lengths: Floats) -> Mask:
    """The access-only edges, and the public ones that cannot be reached or left without them.

    A street behind a private gate is one of those. It must count as access-only too, or no trip
    to it could pass the gate.
    """
    if not ways.access_only.any():
        return ways.access_only
    parts = _find_parts(nodes, ways, lengths, ~ways.closed)[0]
    on_land = lengths * ~ways.ferry
    public_parts, sizes = _find_parts(nodes, ways, on_land, ~ways.closed & ~ways.access_only)
    main_of_part = public_parts[least_by(parts, -sizes[public_parts])]
    on_main = public_parts == main_of_part[parts]
    tails, heads = parts[nodes.T]
    return ways.access_only | ((tails == heads) & ~on_main[nodes].all(axis=1))


def _find_parts(nodes: Ints, ways: Ways, lengths: Floats, usable: Mask) -> tuple[Ints, Floats]:
    """Each node's part if only the `usable` edges exist, and the length of those in each part."""
    forward, backward = usable & np.isfinite(ways.forward), usable & np.isfinite(ways.backward)
    arcs, size = np.vstack([nodes[forward], nodes[backward, ::-1]]), nodes.max(initial=0) + 1
    links = sparse.csr_matrix((np.ones(len(arcs)), tuple(arcs.T)), (size, size))
    count, parts = connected_components(links, connection="strong")
    tails, heads = parts[nodes.T]
    return parts, sums_by(tails, lengths * (usable & (tails == heads)), count)
