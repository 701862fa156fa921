"""Building the graph from road lines and the obstacles on them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints, Mask, chunks, least_by, sums_by
from ...geometry.space import Region, Space
from ...progress import Progress
from .graph import BETWEEN_COMPONENTS, KEPT, Graph
from .lines import Lines, Segments, Ways, join_lines, label_components, split_segments

STUB_METRES = 0.5  # A bollard or a gate affects this much of each segment that meets it.
# A *scrap* is a component that is under both of these lengths, such as a cut-off car park. No
# point snaps to one, since it would be stranded there. A larger component is a network of its own.
SCRAP_SHARE = 0.01
SCRAP_METRES = 10_000


@dataclass(frozen=True)
class Obstacles:
    """What blocks the roads. Bollards and gates count only where they are on a vertex."""

    bollards: Floats  # (b, d) Nobody passes these.
    gates: Floats  # (g, d) Only trips that begin or end behind them pass these.
    open_ground: Region | None = None  # The ground outside the barriers. Other roads are closed.


def build_graph(
    lines: Lines,
    space: Space,
    progress: Progress,
    *,
    tolerance: float,
    metre: float = 1,
    walking: float = 1,
    obstacles: Obstacles | None = None,
) -> Graph:
    """Build the graph of the lines. `metre` is a metre in their unit, and `walking` is a pace.

    1. Join the lines at shared vertices, and where an end is within `tolerance` of another line.
    2. Cut or close the segments at the obstacles.
    3. Contract the vertices of degree 2, so that each chain of like segments becomes one edge.
    4. Spread the delays at junctions and ferries over their edges.
    5. Find the strongly connected components, to mark the scraps and the access-only edges.
    """
    segments = join_lines(lines, tolerance, progress)
    if obstacles is not None and len(segments.tails):
        segments = _apply_obstacles(segments, obstacles, space, metre, progress)
    tails, heads = segments.tails, segments.heads
    starts = _find_edge_starts(segments)
    ends = np.append(starts, len(tails))[1:]
    segment_lengths = np.empty(len(tails))
    for rows in chunks(len(tails), 4):
        progress()
        start, end = segments.vertices[np.array([tails[rows], heads[rows]])]
        segment_lengths[rows] = space.distance(start, end)
    junctions = np.append(tails[starts], heads[ends - 1])
    nodes = np.unique(junctions, return_inverse=True)[1].reshape(2, -1).T.astype(np.intp, order="C")
    mileage = np.cumsum(np.insert(segment_lengths, starts, 0))
    first_vertices = np.append(starts, len(tails)) + np.arange(len(starts) + 1)
    # The floor prevents a division by 0 for an edge whose length is lost in rounding.
    lengths = np.maximum(np.diff(mileage[first_vertices[1:] - 1], prepend=0), 1e-9 * metre)

    progress()
    ways = segments.ways.subset(starts)
    delay_paces = np.where(ways.closed, np.inf, _find_delays(nodes, ways) / lengths)
    paces = np.array([ways.forward, ways.backward])
    return Graph(
        space=space,
        nodes=nodes,
        paces=paces + delay_paces,
        leg_paces=ways.leg,
        vertices=segments.vertices[np.insert(heads, starts, tails[starts])],
        mileage=mileage,
        first_vertices=first_vertices,
        metre=metre,
        walking=walking,
        slowest=float(paces.max(where=np.isfinite(paces) & ~ways.ferry, initial=walking)),
        scraps=_find_scraps(nodes, ways, lengths, metre),
        access_only=_find_access_only(nodes, ways, lengths),
        ferry=ways.ferry,
    )


def _find_edge_starts(segments: Segments) -> Ints:
    """Find the first segment of each edge. An edge ends at a junction or where `ways` change."""
    tails, heads = segments.tails, segments.heads
    continues = (tails[1:] == heads[:-1]) & (segments.degrees[tails[1:]] == 2)
    for column in segments.ways:
        continues &= column[1:] == column[:-1]
    return np.flatnonzero(np.append(True, ~continues)[: len(tails)])


def _find_delays(nodes: Ints, ways: Ways) -> Floats:
    """Find the (2, e) fixed costs of travelling each edge forward and backward.

    A road has its delay where it must give way to a faster one at a junction. A ferry has its
    delay where it leaves the land, so a ferry that is drawn in pieces has it only once.
    """
    count = nodes.max(initial=-1) + 1
    is_landing = np.bincount(nodes[~ways.ferry].ravel(), minlength=count) > 0
    pace = np.minimum(ways.forward, ways.backward)
    # Only roads with a delay count here. The others have a speed that already includes it.
    roads = np.flatnonzero((ways.delay > 0) & ~ways.ferry)
    ends, fastest = nodes[roads].ravel(), np.full(count, np.inf)
    np.minimum.at(fastest, ends, np.repeat(pace[roads], 2))
    is_junction = np.bincount(ends, minlength=count) > 2
    starts, stops = nodes.T, nodes.T[::-1]
    gives_way = is_junction[stops] & (fastest[stops] < pace * (1 - 1e-9))
    return ways.delay * np.where(ways.ferry, is_landing[starts], gives_way)


def _apply_obstacles(
    segments: Segments, obstacles: Obstacles, space: Space, metre: float, progress: Progress
) -> Segments:
    """Remove the road at each bollard, make it access-only at each gate, close it at barriers."""
    if len(obstacles.gates):
        segments, stubs = _cut_stubs(segments, obstacles.gates, space, metre, progress)
        ways = segments.ways._replace(access_only=segments.ways.access_only | stubs)
        segments = replace(segments, ways=ways)
    if len(obstacles.bollards):
        segments, stubs = _cut_stubs(segments, obstacles.bollards, space, metre, progress)
        segments = segments.subset(~stubs)
    if (open_ground := obstacles.open_ground) is None:
        return segments
    cuts = segments.build_index().find_crossings(open_ground.border, progress)
    split = split_segments(segments, *cuts, progress)[0]
    middles = (split.vertices[split.tails] + split.vertices[split.heads]) / 2
    closed = split.ways.closed | ~open_ground.contains(middles, progress)
    return replace(split, ways=split.ways._replace(closed=closed))


def _cut_stubs(
    segments: Segments, points: Floats, space: Space, metre: float, progress: Progress
) -> tuple[Segments, Mask]:
    """Split a short stub off each segment that ends on one of the points, and mark the stubs."""
    vertices, ends = segments.vertices, np.array([segments.tails, segments.heads])
    distances = cKDTree(points).query(vertices, distance_upper_bound=1e-3 * metre)[0]
    is_hit = np.isfinite(distances)
    at_head, which = np.nonzero(is_hit[ends])
    lengths = space.distance(*vertices[ends[:, which]])
    shares = np.minimum(STUB_METRES * metre / lengths, 1 / 3)
    fractions = np.where(at_head, 1 - shares, shares)
    split, renumbered, _ = split_segments(segments, which, fractions, progress)
    hit = renumbered[is_hit]
    return split, np.isin(split.tails, hit) | np.isin(split.heads, hit)


def _find_scraps(nodes: Ints, ways: Ways, lengths: Floats, metre: float) -> Ints:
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


def _find_access_only(nodes: Ints, ways: Ways, lengths: Floats) -> Mask:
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
    """Label the strongly connected components of the `usable` edges, and sum their `lengths`."""
    forward, backward = usable & np.isfinite(ways.forward), usable & np.isfinite(ways.backward)
    arcs = np.vstack([nodes[forward], nodes[backward, ::-1]])
    labels = label_components(arcs[:, 0], arcs[:, 1], nodes.max(initial=0) + 1, "strong")
    tails, heads = labels[nodes.T]
    return labels, sums_by(tails, lengths * (usable & (tails == heads)), len(labels))
