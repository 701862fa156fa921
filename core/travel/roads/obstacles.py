"""Cutting the roads at bollards, gates and barriers."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, Mask
from ...geometry.regions import Region
from ...geometry.segments import SegmentIndex
from ...geometry.space import Space
from ...progress import Progress
from .lines import Segments, split_segments

STUB_METRES = 0.5  # A bollard or a gate affects this much of each segment that meets it.


@dataclass(frozen=True)
class Obstacles:
    """What blocks the roads. Bollards and gates count only where they are on a vertex."""

    bollards: Floats  # (b, d) Nobody passes these.
    gates: Floats  # (g, d) Only trips that begin or end behind them pass these.
    open_ground: Region | None = None  # The ground outside the barriers. Other roads are closed.


def apply_obstacles(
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
    if obstacles.open_ground is not None:
        segments = _close_outside(segments, obstacles.open_ground, progress)
    return segments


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
    split, renumbered, _ = split_segments(segments, which, fractions, space, progress)
    split, hit = split.subset(split.tails != split.heads), renumbered[is_hit]
    return split, np.isin(split.tails, hit) | np.isin(split.heads, hit)


def _close_outside(segments: Segments, open_ground: Region, progress: Progress) -> Segments:
    """Split the segments where they cross the border, and close the pieces beyond it."""
    index = SegmentIndex.of(segments.vertices[segments.tails], segments.vertices[segments.heads])
    cuts = index.find_crossings(open_ground.border, progress)
    split = split_segments(segments, *cuts, open_ground.space, progress)[0]
    split = split.subset(split.tails != split.heads)
    middles = (split.vertices[split.tails] + split.vertices[split.heads]) / 2
    closed = split.ways.closed | ~open_ground.contains(middles, progress)
    return replace(split, ways=split.ways._replace(closed=closed))
