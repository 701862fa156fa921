"""Nearest-neighbour search from (n, d) points to (k, d) centers, without an n × k table."""

from __future__ import annotations

import numpy as np
from scipy.cluster.vq import vq
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints, chunks
from ..progress import SILENT, Progress

MIN_TREE_CENTERS = 128  # From this many centers on, a k-d tree is faster than brute force.


def squared_distances(points: Floats, centers: Floats) -> Floats:
    """Compute the (n, k) table from differences, so that it is exact far from the origin too."""
    return cdist(points, centers, "sqeuclidean")


def find_nearest(
    points: Floats, centers: Floats, progress: Progress = SILENT
) -> tuple[Ints, Floats]:
    """Find each point's nearest center and the distance to it. A tie goes to the lower index."""
    labels, distances = np.empty(len(points), np.int32), np.empty(len(points))
    if len(centers) < MIN_TREE_CENTERS:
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
