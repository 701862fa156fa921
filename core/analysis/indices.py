"""How well the clusters stand apart: the Davies-Bouldin index and the silhouette.

A weight counts as that many repeated points. Both are None with fewer than two clusters. Both
measure in straight lines, whatever the travel, and leave out demand without a center.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints, chunks, group_sums, run_starts, squared_lengths, sums_by
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress

# Above this many places, the silhouette is the mean over a sample of this size.
SILHOUETTE_SAMPLE = 4000


@dataclass(frozen=True)
class Indices:
    """The two indices, and whether the silhouette comes from a sample."""

    davies_bouldin: float | None
    silhouette: float | None
    sampled: bool


@dataclass(frozen=True)
class Clusters:
    """The demand sorted by cluster. A place that a capacity shares out is in each of its own."""

    points: Floats  # of all the places
    rows: Ints  # among `points`
    weights: Floats
    labels: Ints  # ascending from 0 without gaps

    def positions(self, entries: Ints | slice) -> Floats:
        """Near the origin, where sums lose least to rounding."""
        return self.points.take(self.rows[entries], axis=0) - self.points[0]


def indices(problem: Problem, solution: Solution, seed: int, progress: Progress) -> Indices:
    """Both indices, over the clusters that have demand."""
    clusters = _clusters(problem, solution, progress.part(0, 0.4))
    if clusters.labels[-1] == 0:
        return Indices(None, None, sampled=False)
    return Indices(
        davies_bouldin(clusters, progress.part(0.4, 0.6)),
        silhouette(clusters, np.random.default_rng(seed), progress.part(0.6, 1)),
        sampled=len(clusters.rows) > SILHOUETTE_SAMPLE,
    )


def davies_bouldin(clusters: Clusters, progress: Progress) -> float:
    """Lower is better. As in its definition, it measures from each cluster's mean."""
    labels, weights = clusters.labels, clusters.weights
    sizes = sums_by(labels, weights)
    count = len(sizes)
    means, spreads = np.zeros((count, clusters.points.shape[1])), np.zeros(count)
    for some in chunks(len(labels)):
        progress()
        shares = weights[some] / sizes[labels[some]]
        means += group_sums(labels[some], clusters.positions(some) * shares[:, None], count)
    for some in chunks(len(labels)):
        progress()
        radii = np.sqrt(squared_lengths(clusters.positions(some) - means[labels[some]]))
        spreads += sums_by(labels[some], weights[some] * radii, count) / sizes
    worst = np.empty(count)
    for rows in chunks(count, count):
        progress(rows.start / count)
        apart = cdist(means[rows], means)
        apart[apart == 0] = np.inf
        worst[rows] = ((spreads[rows, None] + spreads) / apart).max(axis=1)
    return float(worst.mean())


def silhouette(clusters: Clusters, rng: np.random.Generator, progress: Progress) -> float | None:
    """From -1 to 1, higher is better."""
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
        asked = _evenly(running, np.array([0, len(labels)]), SILHOUETTE_SAMPLE, rng)
        peers = _evenly(running, np.append(run_starts(labels), len(labels)), each, rng)
        shares, peer_shares = np.ones(len(asked)), np.full(len(peers), 1 / each)
    else:
        asked = peers = np.arange(len(labels))
        shares, peer_shares = weights, weights / sizes[labels]

    starts, scores = run_starts(labels[peers]), np.zeros(len(asked))
    points, peer_points = clusters.positions(asked), clusters.positions(peers)
    for rows in chunks(len(asked), len(peers)):
        progress(rows.start / len(asked))
        own = labels[asked[rows]]
        means = np.add.reduceat(cdist(points[rows], peer_points) * peer_shares, starts, axis=1)
        inside = means[np.arange(len(own)), own] * sizes[own] / np.where(others, others, 1)[own]
        means[np.arange(len(own)), own] = np.inf
        outside = means.min(axis=1)
        scores[rows] = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)
    return float(np.average(np.where(others[labels[asked]] > 0, scores, 0), weights=shares))


def _clusters(problem: Problem, solution: Solution, progress: Progress) -> Clusters:
    counted, places = (problem.place_of_row >= 0) & solution.served, len(problem.demand)
    keys = solution.labels[counted].astype(np.int64) * places + problem.place_of_row[counted]
    order = np.argsort(keys)
    progress(0.5)
    keys, weights = keys[order], problem.given.weights[counted][order]
    del order
    starts = run_starts(keys)
    keys, weights = keys[starts], np.add.reduceat(weights, starts)
    del starts
    progress(0.8)
    labels = np.zeros(len(keys), np.int32)
    np.cumsum(np.diff(keys // places) > 0, out=labels[1:])
    return Clusters(problem.demand.points, (keys % places).astype(np.int32), weights, labels)


def _evenly(running: Floats, edges: Ints, count: int, rng: np.random.Generator) -> Ints:
    """From each stretch of rows, one row out of each of `count` slices of equal weight."""
    low, high = np.where(edges[:-1], running[edges[:-1] - 1], 0), running[edges[1:] - 1]
    fractions = (np.arange(count) + rng.random((len(low), count))) / count
    rows = np.searchsorted(running, low[:, None] + fractions * (high - low)[:, None])
    return np.clip(rows, edges[:-1, None], edges[1:, None] - 1).ravel()
