"""Building the graph from road lines."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, chunks
from ...geometry.space import Space
from ...progress import Progress
from .components import find_access_only, find_scraps
from .graph import Graph, Paces
from .lines import Lines, Segments, Ways, join_lines
from .obstacles import Obstacles, apply_obstacles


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
    segments = join_lines(lines, space, tolerance, progress)
    if obstacles is not None and len(segments.tails):
        segments = apply_obstacles(segments, obstacles, space, metre, progress)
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
    lengths = np.maximum(
        mileage[first_vertices[1:] - 1] - mileage[first_vertices[:-1]], 1e-9 * metre
    )

    progress()
    ways = segments.ways.subset(starts)
    delay_paces = np.where(ways.closed, np.inf, _find_delays(nodes, ways) / lengths)
    on_land = np.append(ways.forward[~ways.ferry], ways.backward[~ways.ferry])
    return Graph(
        space=space,
        nodes=nodes,
        paces=Paces(ways.forward + delay_paces[0], ways.backward + delay_paces[1], ways.leg),
        vertices=segments.vertices[np.insert(heads, starts, tails[starts])],
        mileage=mileage,
        first_vertices=first_vertices,
        metre=metre,
        walking=walking,
        slowest=float(on_land[np.isfinite(on_land)].max(initial=walking)),
        scraps=find_scraps(nodes, ways, lengths, metre),
        access_only=find_access_only(nodes, ways, lengths),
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
