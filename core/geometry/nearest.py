"""The nearest centers of each point, without an n × k table."""

from __future__ import annotations

import numpy as np
from scipy.cluster.vq import vq
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints, chunks
from ..progress import SILENT, Progress

# From this many centers on, a k-d tree beats measuring them all.
TREE_FROM = 128


def squared_distances(points: Floats, centers: Floats) -> Floats:
    """The (n, k) table, from differences, so it is exact far from the origin too."""
    return cdist(points, centers, "sqeuclidean")


def nearest(points: Floats, centers: Floats, progress: Progress = SILENT) -> tuple[Ints, Floats]:
    """Each point's nearest center and the distance to it. A tie goes to the lower index."""
    labels, distances = np.empty(len(points), np.int32), np.empty(len(points))
    if len(centers) < TREE_FROM:
        for rows in chunks(len(points)):
            progress(rows.start / len(points))
            labels[rows], distances[rows] = vq(points[rows], centers, check_finite=False)
        return labels, distances

    # A tree breaks ties as it likes, so twins are dropped and other ties measured again.
    distinct = np.sort(np.unique(centers, axis=0, return_index=True)[1])
    tree = cKDTree(centers[distinct])
    for rows in chunks(len(points)):
        progress(rows.start / len(points))
        found, index = tree.query(points[rows], 2)
        labels[rows], distances[rows] = distinct[index[:, 0]], found[:, 0]
        tied = np.flatnonzero(found[:, 0] == found[:, 1]) + rows.start
        for some in chunks(len(tied), len(centers) // 256):
            progress(rows.start / len(points))
            labels[tied[some]] = vq(points[tied[some]], centers, check_finite=False)[0]
    return labels, distances


def two_nearest(points: Floats, centers: Floats) -> tuple[Ints, Floats, Floats]:
    """Each point's nearest center, the distance to it, and the distance to the runner-up."""
    if len(centers) >= TREE_FROM:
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
