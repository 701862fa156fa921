"""Nearest-neighbour search from (n, d) points to (k, d) centers, without an n × k table.

Places that are assigned again and again get a ball tree. They are in Morton order, so its finest
level has a bounding ball for every four places, the next for every four of those balls, and so on.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import vq
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from ..arrays import NO_CENTER, Floats, Ints, chunks
from ..progress import SILENT, Progress
from .vectors import norm

MIN_TREE_CENTERS = 128  # From this many centers on, a k-d tree is faster than brute force.
MIN_TREE_POINTS = 32  # For fewer points than this, building the tree takes longer than it saves.
BRANCHES = 4  # Each ball has this many children.
MIN_PLACES = 4096  # Up to this many places, measuring each is as fast as using a tree.
MIN_PLACES_PER_CENTER = 8  # With fewer, nearly every ball touches a border, so the tree is skipped.
MAX_TOP_BALLS = 1024  # A coarser level is wasted, since nearly all its balls touch a border.


def squared_distances(points: Floats, centers: Floats) -> Floats:
    """Compute the (n, k) table from differences, so that it is exact far from the origin too."""
    return cdist(points, centers, "sqeuclidean")


def find_nearest(
    points: Floats, centers: Floats, progress: Progress = SILENT
) -> tuple[Ints, Floats]:
    """Find each point's nearest center and the distance to it. A tie goes to the lower index."""
    labels, distances = np.empty(len(points), np.int32), np.empty(len(points))
    if len(centers) < MIN_TREE_CENTERS or len(points) < MIN_TREE_POINTS:
        for rows in chunks(len(points)):
            progress()
            labels[rows], distances[rows] = vq(points[rows], centers, check_finite=False)
        return labels, distances

    # A k-d tree breaks ties arbitrarily, so duplicate centers are dropped, and points with any
    # other tie are measured again by brute force.
    distinct = np.sort(np.unique(centers, axis=0, return_index=True)[1])
    tree = cKDTree(centers[distinct])
    for rows in chunks(len(points)):
        progress()
        found, index = tree.query(points[rows], 2)
        labels[rows], distances[rows] = distinct[index[:, 0]], found[:, 0]
        tied = np.flatnonzero(found[:, 0] == found[:, 1]) + rows.start
        for some in chunks(len(tied), len(centers) // 256):
            progress()
            labels[tied[some]] = vq(points[tied[some]], centers, check_finite=False)[0]
    return labels, distances


def find_two_nearest(points: Floats, centers: Floats) -> tuple[Ints, Floats, Floats]:
    """Find each point's nearest center, the distance to it, and that to the second nearest."""
    if len(centers) >= MIN_TREE_CENTERS:
        found, index = cKDTree(centers).query(points, 2)
        return index[:, 0], found[:, 0], found[:, 1]
    labels = np.empty(len(points), np.intp)
    first, second = np.empty((2, len(points)))
    for rows in chunks(len(points), len(centers)):
        table = squared_distances(points[rows], centers)
        flat, starts = table.ravel(), np.arange(0, table.size, len(centers))
        labels[rows] = table.argmin(axis=1)
        first[rows] = flat[starts + labels[rows]]
        flat[starts + labels[rows]] = np.inf
        second[rows] = flat[starts + table.argmin(axis=1)]
    return labels, np.sqrt(first), np.sqrt(second)


@dataclass(frozen=True)
class BallLevel:
    """One level of a ball tree. Each ball bounds the same number of consecutive places.

    Attributes:
        middles, radii: The (b, d) middles and (b,) radii of the balls.
        min_existing, max_existing: The range of `existing_distance` among each ball's places.
    """

    middles: Floats
    radii: Floats
    min_existing: Floats
    max_existing: Floats


def build_ball_tree(points: Floats, existing_distance: Floats) -> list[BallLevel]:
    """Build the ball tree of (n, d) points, coarsest level first. A few points get no levels."""
    levels: list[BallLevel] = []
    low = high = points
    finer = BallLevel(points, np.zeros(len(points)), existing_distance, existing_distance)
    while len(low) > (MAX_TOP_BALLS if levels else MIN_PLACES):
        low, high = _reduce_children(np.minimum, low), _reduce_children(np.maximum, high)
        middles = (low + high) / 2
        offsets = finer.middles - np.repeat(middles, BRANCHES, axis=0)[: len(finer.radii)]
        around_children = _reduce_children(np.maximum, norm(offsets) + finer.radii)
        around_box = norm(np.maximum(high - middles, middles - low))
        finer = BallLevel(
            middles,
            np.minimum(around_children, around_box),
            _reduce_children(np.minimum, finer.min_existing),
            _reduce_children(np.maximum, finer.max_existing),
        )
        levels.insert(0, finer)
    return levels


def assign_to_nearest(
    points: Floats,
    existing_distance: Floats,
    tree: list[BallLevel],
    centers: Floats,
    progress: Progress,
) -> Ints:
    """Label each point with its nearest center, or NO_CENTER if an existing facility is as near.

    1. Find the two nearest centers to the middle of each ball of the coarsest level.
    2. If the triangle inequality gives every point in a ball the same label, the ball is done.
    3. Repeat with the children of the other balls, and at last measure single points.

    The work grows with the length of the Voronoi borders, not with the number of points.
    """
    tree = tree if len(points) >= MIN_PLACES_PER_CENTER * len(centers) else []
    labels = np.empty(len(tree[0].radii) if tree else len(points), np.int32)
    pending = np.arange(len(labels))
    for level in tree:
        pending = pending[pending < len(level.radii)]
        done = np.empty(len(pending), bool)
        for rows in chunks(len(pending)):
            progress()
            balls = pending[rows]
            closest, first, second = find_two_nearest(level.middles.take(balls, axis=0), centers)
            radii = level.radii[balls] + 1e-12 * first  # Rounding must not decide a tie.
            all_existing = first - radii > level.max_existing[balls]
            all_closest = first + radii < np.minimum(second - radii, level.min_existing[balls])
            done[rows] = all_existing | all_closest
            labels[balls] = np.where(all_existing, NO_CENTER, closest)
        labels = np.repeat(labels, BRANCHES)
        pending = (pending[~done, None] * BRANCHES + np.arange(BRANCHES)).ravel()
    pending = pending[pending < len(points)]
    closest, distances = find_nearest(points.take(pending, axis=0), centers, progress)
    labels[pending] = np.where(distances < existing_distance[pending], closest, NO_CENTER)
    return labels[: len(points)]


def _reduce_children(combine: np.ufunc, values: Floats) -> Floats:
    """Combine every BRANCHES consecutive rows into one. `reduceat` does that more slowly."""
    reduced = values[::BRANCHES].copy()
    for branch in range(1, BRANCHES):
        part = values[branch::BRANCHES]
        combine(reduced[: len(part)], part, out=reduced[: len(part)])
    return reduced
