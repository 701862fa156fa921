"""How well the clusters stand apart: the Davies-Bouldin index and the silhouette.

A weight counts as that many repeated points. Both are None with fewer than two clusters. Both
measure in straight lines, whatever the travel, and leave out demand without a center.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints, chunks, group_sums, members, run_starts, sums_by
from ..geometry.places import morton_codes
from ..geometry.vectors import norm
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress

# Above this many places, the silhouette is the mean over a sample of this size.
SILHOUETTE_SAMPLE = 4000
# These three change the time that it takes, but not the result.
NEIGHBOURS = 7  # This is a cluster and the six that usually surround it.
SCATTER_BAND = 4  # Clusters whose scatters are within this factor are searched together.
BLOCK = 32  # This many points share one table of distances, which then stays in the cache.
TINY = 1e-100  # This stands for a length of 0, and overflows nothing that it divides.


@dataclass(frozen=True)
class Indices:
    """The two indices, and whether the silhouette comes from a sample."""

    davies_bouldin: float | None
    silhouette: float | None
    sampled: bool


@dataclass(frozen=True)
class Clusters:
    """The demand as entries sorted by cluster. A place that a capacity splits has several.

    Attributes:
        points: The positions of all the places.
        rows: Each entry's index in `points`.
        labels: Each entry's cluster. They ascend from 0 without gaps.
    """

    points: Floats
    rows: Ints
    weights: Floats
    labels: Ints

    def get_positions(self, entries: Ints | slice) -> Floats:
        """Return the entries' positions, moved near the origin so that sums round least."""
        return self.points.take(self.rows[entries], axis=0) - self.points[0]

    def measure(self, progress: Progress) -> tuple[Floats, Floats]:
        """Find each cluster's mean, and its *scatter*, which is the mean distance from that."""
        labels, weights = self.labels, self.weights
        count, sizes = labels[-1] + 1, sums_by(labels, weights)
        means, scatters = np.zeros((count, self.points.shape[1])), np.zeros(count)
        for some in chunks(len(labels)):
            progress()
            shares = weights[some] / sizes[labels[some]]
            means += group_sums(labels[some], self.get_positions(some) * shares[:, None], count)
        for some in chunks(len(labels)):
            progress()
            radii = norm(self.get_positions(some) - means[labels[some]])
            scatters += sums_by(labels[some], weights[some] * radii, count) / sizes
        return means, scatters


def compute_indices(problem: Problem, solution: Solution, seed: int, progress: Progress) -> Indices:
    """Compute both indices, over the clusters that have demand."""
    clusters = _sort_into_clusters(problem, solution, progress)
    if clusters.labels[-1] == 0:
        return Indices(None, None, sampled=False)
    rng, sampled = np.random.default_rng(seed), len(clusters.rows) > SILHOUETTE_SAMPLE
    return Indices(
        compute_davies_bouldin(clusters, progress),
        compute_silhouette(clusters, rng, progress),
        sampled,
    )


def compute_davies_bouldin(clusters: Clusters, progress: Progress) -> float:
    """Average each cluster's worst ratio of two scatters to the distance between the two means.

    Only a neighbour or a wide cluster can give it. So after the nearest, clusters of like scatter
    are searched together, and outward only while the widest of them could still give more.
    """
    means, scatters = clusters.measure(progress)
    order = np.argsort(morton_codes(means))  # A tree answers faster if neighbours ask in turn.
    means, scatters = means[order], scatters[order]
    worst, everyone = np.zeros(len(means)), np.arange(len(means))

    def compare_nearest(rows: Ints, others: Ints, tree: cKDTree, count: int) -> Floats:
        """Compare with the nearest of `others`, and return how far off the rest are at least."""
        count, horizons = min(count, len(others)), np.empty(len(rows))
        for some in chunks(len(rows), count):
            progress()
            own = rows[some]
            apart, found = (each.reshape(len(own), -1) for each in tree.query(means[own], count))
            horizons[some] = apart[:, -1] if count < len(others) else np.inf
            both = scatters[own, None] + scatters[others[found]]
            ratios = both / np.where(apart, apart, np.inf)
            worst[own] = np.maximum(worst[own], ratios.max(axis=1))
        return np.maximum(horizons, TINY)

    horizons = compare_nearest(everyone, everyone, cKDTree(means, balanced_tree=False), NEIGHBOURS)
    bands = np.log(np.maximum(scatters, TINY)) // np.log(SCATTER_BAND)
    for band in np.unique(bands)[::-1]:
        others = np.flatnonzero(bands == band)
        tree, widest = cKDTree(means[others], balanced_tree=False), scatters[others].max()
        rows, beyond, count = everyone, horizons, 1
        while len(rows := rows[(scatters[rows] + widest) / beyond > worst[rows]]):
            beyond, count = compare_nearest(rows, others, tree, count), 4 * count
    return float(worst.mean())


def compute_silhouette(
    clusters: Clusters, rng: np.random.Generator, progress: Progress
) -> float | None:
    """Compute the mean silhouette, which runs from -1 to 1. Higher is better."""
    labels, weights = clusters.labels, clusters.weights
    sizes = sums_by(labels, weights)
    # A point is not its own neighbour. With fractional weights, the lightest is one point.
    others = sizes - min(weights.min(), 1)
    if not others.any():
        return None
    shares: Floats
    peer_shares: Floats
    if len(labels) > SILHOUETTE_SAMPLE:
        running = np.cumsum(weights)
        each = max(SILHOUETTE_SAMPLE // len(sizes), 8)
        asked = _sample_evenly(running, np.array([0, len(labels)]), SILHOUETTE_SAMPLE, rng)
        peers = _sample_evenly(running, np.append(run_starts(labels), len(labels)), each, rng)
        shares, peer_shares = np.ones(len(asked)), np.full(len(peers), 1 / each)
    else:
        asked = peers = np.arange(len(labels))
        shares, peer_shares = weights, weights / sizes[labels]

    own = labels[asked]
    sample = Clusters(clusters.points, clusters.rows[peers], peer_shares, labels[peers])
    inside, outside = _find_mean_distances(clusters.get_positions(asked), own, sample, progress)
    inside *= sizes[own] / np.where(others[own], others[own], 1)
    scores = (outside - inside) / np.maximum(np.maximum(inside, outside), TINY)
    return float(np.average(np.where(others[own] > 0, scores, 0), weights=shares))


def _find_mean_distances(points: Floats, own: Ints, peers: Clusters, progress: Progress) -> Floats:
    """Find each point's mean distance to its `own` cluster, and the least to any other, as (2, n).

    A mean distance is at least the distance to the cluster's mean, and at most that plus its
    scatter. That rules out all but a few clusters. The weights of each cluster's peers sum to 1.
    """
    means, scatters = peers.measure(progress)
    sizes, positions = np.bincount(peers.labels), peers.get_positions(slice(None))
    tree, found = cKDTree(means, balanced_tree=False), np.empty((2, len(points)))
    apart, near = tree.query(points, min(NEIGHBOURS, len(means)))
    upper = np.where(near == own[:, None], np.inf, apart + scatters[near])
    most, likeliest = upper.min(axis=1), near[np.arange(len(points)), upper.argmin(axis=1)]
    for start in range(0, len(points), BLOCK):
        progress()
        rows = slice(start, start + BLOCK)
        within = tree.query_ball_point(points[rows], most[rows])
        others = np.unique(np.concatenate([own[rows], likeliest[rows], *within])).astype(np.intp)
        nth, chosen = members(sizes, others)
        table = cdist(points[rows], positions[chosen]) * peers.weights[chosen]
        table = np.add.reduceat(table, run_starts(nth), axis=1)
        is_own = others == own[rows, None]
        found[:, rows] = table[is_own], np.where(is_own, np.inf, table).min(axis=1)
    return found


def _sort_into_clusters(problem: Problem, solution: Solution, progress: Progress) -> Clusters:
    """Merge the rows of each place and cluster. Large arrays are freed early, to save memory."""
    counted, places = (problem.place_of_row >= 0) & solution.served, len(problem.demand)
    keys = solution.labels[counted].astype(np.int64) * places + problem.place_of_row[counted]
    order = np.argsort(keys)
    progress()
    keys, weights = keys[order], problem.given.weights[counted][order]
    del order
    starts = run_starts(keys)
    keys, weights = keys[starts], np.add.reduceat(weights, starts)
    del starts
    progress()
    labels = np.zeros(len(keys), np.int32)
    np.cumsum(np.diff(keys // places) > 0, out=labels[1:])
    return Clusters(problem.demand.points, (keys % places).astype(np.int32), weights, labels)


def _sample_evenly(running: Floats, edges: Ints, count: int, rng: np.random.Generator) -> Ints:
    """From each range of rows, draw one out of each of `count` slices of equal weight."""
    low, high = np.where(edges[:-1], running[edges[:-1] - 1], 0), running[edges[1:] - 1]
    fractions = (np.arange(count) + rng.random((len(low), count))) / count
    rows = np.searchsorted(running, low[:, None] + fractions * (high - low)[:, None])
    return np.clip(rows, edges[:-1, None], edges[1:, None] - 1).ravel()
