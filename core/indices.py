"""How well the clusters stand apart: the Davies-Bouldin index and the silhouette.

A weight counts as that many repeated points. Both are None with fewer than two clusters.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from .arrays import Floats, Ints, chunks, group_sums, run_starts, squared_lengths
from .problem import Problem
from .progress import Progress
from .result import Result

# Above this many places, the silhouette is the mean over a sample of this size.
SILHOUETTE_SAMPLE = 4000


@dataclass(frozen=True)
class Indices:
    """The two indices, and whether the silhouette comes from a sample."""

    davies_bouldin: float | None
    silhouette: float | None
    sampled: bool


def indices(problem: Problem, result: Result, seed: int, progress: Progress) -> Indices:
    """Both indices, over the clusters that have demand."""
    # One entry for each cluster and place: a capacity can share a place between centers.
    counted, places = problem.place_of_row >= 0, len(problem.demand)
    keys = result.labels[counted].astype(np.int64) * places + problem.place_of_row[counted]
    order = np.argsort(keys)
    progress(0.2)
    keys = keys[order]
    starts = run_starts(keys)
    weights = np.add.reduceat(problem.weights[counted][order], starts)
    owners, rows = np.divmod(keys[starts], places)
    del keys, order, starts
    progress(0.3)
    labels = np.concatenate([[0], np.cumsum(owners[1:] != owners[:-1])])
    if labels[-1] == 0:
        return Indices(None, None, sampled=False)
    points = problem.demand.points.take(rows, axis=0)
    points -= points[0].copy()
    rng = np.random.default_rng(seed)
    return Indices(
        davies_bouldin(points, weights, labels, progress.part(0.4, 0.6)),
        silhouette(points, weights, labels, rng, progress.part(0.6, 1)),
        sampled=len(points) > SILHOUETTE_SAMPLE,
    )


def davies_bouldin(points: Floats, weights: Floats, labels: Ints, progress: Progress) -> float:
    """Lower is better. As in its definition, it measures from each cluster's mean."""
    count, sizes = labels[-1] + 1, np.bincount(labels, weights)
    means = group_sums(labels, points * weights[:, None], count) / sizes[:, None]
    progress()
    radii = np.sqrt(squared_lengths(points - means.take(labels, axis=0)))
    spreads = np.bincount(labels, weights * radii) / sizes
    worst = np.empty(count)
    for rows in chunks(count, count):
        progress(rows.start / count)
        apart = cdist(means[rows], means)
        apart[apart == 0] = np.inf
        worst[rows] = ((spreads[rows, None] + spreads) / apart).max(axis=1)
    return float(worst.mean())


def silhouette(
    points: Floats, weights: Floats, labels: Ints, rng: np.random.Generator, progress: Progress
) -> float | None:
    """From -1 to 1, higher is better. `labels` ascend from 0 without gaps."""
    sizes = np.bincount(labels, weights)
    # A point is not its own neighbour. With fractional weights, the lightest is one point.
    others = sizes - min(weights.min(), 1)
    if not others.any():
        return None
    if len(points) > SILHOUETTE_SAMPLE:
        running = np.cumsum(weights)
        each = max(SILHOUETTE_SAMPLE // len(sizes), 8)
        asked = _evenly(running, np.array([0, len(points)]), SILHOUETTE_SAMPLE, rng)
        peers = _evenly(running, np.append(run_starts(labels), len(points)), each, rng)
        shares, peer_shares = np.ones(len(asked)), np.full(len(peers), 1 / each)
    else:
        asked = peers = np.arange(len(points))
        shares, peer_shares = weights, weights / sizes[labels]

    starts, peer_points, scores = run_starts(labels[peers]), points[peers], np.zeros(len(asked))
    for rows in chunks(len(asked), len(peers)):
        progress(rows.start / len(asked))
        own = labels[asked[rows]]
        means = np.add.reduceat(cdist(points[asked[rows]], peer_points) * peer_shares, starts, 1)
        inside = means[np.arange(len(own)), own] * sizes[own] / np.maximum(others[own], 1e-300)
        means[np.arange(len(own)), own] = np.inf
        outside = means.min(axis=1)
        scores[rows] = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)
    return float(np.average(scores * (others[labels[asked]] > 0), weights=shares))


def _evenly(running: Floats, edges: Ints, count: int, rng: np.random.Generator) -> Ints:
    """From each stretch of rows, one row out of each of `count` slices of equal weight."""
    low, high = np.where(edges[:-1], running[edges[:-1] - 1], 0), running[edges[1:] - 1]
    fractions = (np.arange(count) + rng.random((len(low), count))) / count
    rows = np.searchsorted(running, low[:, None] + fractions * (high - low)[:, None])
    return np.clip(rows, edges[:-1, None], edges[1:, None] - 1).ravel()
