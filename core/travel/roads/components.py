"""The strongly connected components of the roads, in which every node can reach every other."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...arrays import Floats, Ints, Mask, least_by, sums_by
from .lines import Ways

# A *scrap* is a component that is under both of these lengths, such as a cut-off car park. No
# point snaps to one, since it would be stranded there. A larger component is a network of its own.
SCRAP_SHARE = 0.01
SCRAP_METRES = 10_000
KEPT = -1  # This labels the edges of a component that is no scrap.
BETWEEN_COMPONENTS = -2  # This labels a one-way edge from one component to another.


def find_scraps(nodes: Ints, ways: Ways, lengths: Floats, metre: float) -> Ints:
    """Label each edge with the number of its scrap, or as KEPT or BETWEEN_COMPONENTS.

    Closed edges count as open here. Otherwise a village behind a closed bridge would become a
    scrap, and its homes would snap to the roads across the river.
    """
    on_land = lengths * ~ways.ferry
    labels, sizes = _find_components(nodes, ways, on_land, np.ones(len(nodes), bool))
    tails, heads = labels[nodes.T]
    min_length = min(SCRAP_SHARE * on_land.sum(), SCRAP_METRES * metre)
    scraps = np.where(sizes[tails] < min_length, tails, KEPT)
    scraps[tails != heads] = BETWEEN_COMPONENTS
    # Where no trip has a way back, as on a river, there is no better road to prefer.
    return scraps if KEPT in scraps else np.full(len(nodes), KEPT)


def find_access_only(nodes: Ints, ways: Ways, lengths: Floats) -> Mask:
    """Mark the access-only edges, and the public ones that cannot be reached or left without them.

    A street behind a private gate is one of those. It must count as access-only too, or no trip
    to it could pass the gate. In each component, only the largest public component stays public.
    """
    if not ways.access_only.any():
        return ways.access_only
    labels = _find_components(nodes, ways, lengths, ~ways.closed)[0]
    on_land = lengths * ~ways.ferry
    public_labels, sizes = _find_components(nodes, ways, on_land, ~ways.closed & ~ways.access_only)
    main_public = public_labels[least_by(labels, -sizes[public_labels])]
    on_main = public_labels == main_public[labels]
    tails, heads = labels[nodes.T]
    return ways.access_only | ((tails == heads) & ~on_main[nodes].all(axis=1))


def _find_components(nodes: Ints, ways: Ways, lengths: Floats, usable: Mask) -> tuple[Ints, Floats]:
    """Label the nodes by the components of the `usable` edges, and sum the `lengths` in each."""
    forward, backward = usable & np.isfinite(ways.forward), usable & np.isfinite(ways.backward)
    arcs, size = np.vstack([nodes[forward], nodes[backward, ::-1]]), nodes.max(initial=0) + 1
    links = sparse.csr_matrix((np.ones(len(arcs)), tuple(arcs.T)), (size, size))
    count, labels = connected_components(links, connection="strong")
    tails, heads = labels[nodes.T]
    return labels, sums_by(tails, lengths * (usable & (tails == heads)), count)
