"""Building the graph from road lines."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, chunks
from ...geometry.space import Space
from ...progress import Progress
from .graph import Graph, Paces
from .lines import Lines, Segments, Ways, segments_of
from .obstacles import Obstacles, apply_obstacles
from .parts import find_access_only, find_scraps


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
    """The graph of the lines, which join where an end is within `tolerance` of another.

    A `metre` is so many units of length, and `walking` is the pace off the road.
    """
    segments = segments_of(lines, space, tolerance, progress.part(0, 0.7))
    if obstacles is not None and len(segments.tails):
        segments = apply_obstacles(segments, obstacles, space, metre, progress.at(0.7))
    tails, heads = segments.tails, segments.heads
    starts = _find_edge_starts(segments)
    ends = np.append(starts, len(tails))[1:]
    spans = np.empty(len(tails))
    for rows in chunks(len(tails), 4):
        progress(0.7 + 0.2 * rows.start / len(tails))
        spans[rows] = space.distance(*segments.vertices[np.array([tails[rows], heads[rows]])])
    junctions = np.append(tails[starts], heads[ends - 1])
    nodes = np.unique(junctions, return_inverse=True)[1].reshape(2, -1).T.astype(np.intp, order="C")
    mileage = np.cumsum(np.insert(spans, starts, 0))
    firsts = np.append(starts, len(tails)) + np.arange(len(starts) + 1)
    # An edge so short that the mileage rounds it away still has a pace.
    lengths = np.maximum(mileage[firsts[1:] - 1] - mileage[firsts[:-1]], 1e-9 * metre)

    progress(0.95)
    ways = segments.ways.of(starts)
    added = np.where(ways.closed, np.inf, _find_delays(nodes, ways) / lengths)
    on_land = np.append(ways.forward[~ways.ferry], ways.backward[~ways.ferry])
    return Graph(
        space=space,
        nodes=nodes,
        paces=Paces(ways.forward + added[0], ways.backward + added[1], ways.leg),
        vertices=segments.vertices[np.insert(heads, starts, tails[starts])],
        mileage=mileage,
        firsts=firsts,
        metre=metre,
        walking=walking,
        slowest=float(on_land[np.isfinite(on_land)].max(initial=walking)),
        scraps=find_scraps(nodes, ways, lengths, metre),
        access_only=find_access_only(nodes, ways, lengths),
        ferry=ways.ferry,
    )


def _find_edge_starts(segments: Segments) -> Ints:
    """The first segment of each edge, which runs on until a junction or any other change."""
    tails, heads = segments.tails, segments.heads
    onward = (tails[1:] == heads[:-1]) & (segments.degrees[tails[1:]] == 2)
    for column in segments.ways:
        onward &= column[1:] == column[:-1]
    return np.flatnonzero(np.append(True, ~onward)[: len(tails)])


def _find_delays(nodes: Ints, ways: Ways) -> Floats:
    """(2, e): what it costs to travel each edge forward and backward, besides its length.

    A road has its delay where it comes to a junction with a faster one, and must give way. A
    ferry has its delay where it leaves the land, so one that is drawn in pieces has it only once.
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
