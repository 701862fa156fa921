"""Seeding, the first phase of each published method: where its new centers start."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, chunks, draw, squared_lengths
from ..geometry.nearest import nearest, squared_distances
from ..model.demand import Demand
from ..model.options import Method, Options
from ..progress import Progress
from . import tuning
from .lloyd import lloyd


def seed_centers(
    demand: Demand,
    fixed: Floats,
    count: int,
    options: Options,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """The (count, d) starting positions of the new centers."""
    if options.method is Method.KMEANS:
        # An exponential race draws distinct places, each as likely as its weight.
        arrivals = rng.exponential(size=len(demand)) / demand.weights
        return demand.space.confine(demand.points[np.argsort(arrivals)[:count]])
    if options.method is Method.FC_KMEANS and len(fixed):
        free = demand.without_fallback()
        total = min(len(fixed) + count, len(demand))
        centers = plus_plus(free, total, rng, progress.part(0, 0.2))
        centers = lloyd(free, centers, options.max_iterations, progress.part(0.2, 0.9)).centers
        return farthest_from(fixed, centers, count, progress.part(0.9, 1))
    return plus_plus(demand, count, rng, progress)


def farthest_from(fixed: Floats, centers: Floats, count: int, progress: Progress) -> Floats:
    """The `count` centers whose mean distance to the fixed ones is largest."""
    remoteness = np.empty(len(centers))
    for rows in chunks(len(centers), len(fixed)):
        progress(rows.start / len(centers))
        remoteness[rows] = np.sqrt(squared_distances(centers[rows], fixed)).mean(axis=1)
    return centers[np.argsort(-remoteness, kind="stable")[:count]]


def plus_plus(demand: Demand, count: int, rng: np.random.Generator, progress: Progress) -> Floats:
    """Draw places by the K-means++ rule, with the fixed centers as the first centers.

    Updating every place after every draw would take n × count steps. Instead a batch is
    drawn from the old odds, and each draw is kept with the chance (odds now) / (old odds),
    which gives exactly the same distribution.
    """
    centers = np.empty((count, demand.points.shape[1]))
    distances, done, known = demand.fallback, 0, 0
    if np.isinf(distances[0]):
        centers[0], done = demand.points[draw(demand.weights, 1, rng)[0]], 1
    while done < count:
        if done > known:
            latest = nearest(demand.points, centers[known:done], progress.at(done / count))[1]
            distances, known = np.minimum(distances, latest), done
        rows = draw(
            demand.costs(distances), min(2 * done + tuning.FIRST_DRAWS, tuning.MOST_DRAWS), rng
        )
        for row, chance in zip(rows, rng.random(len(rows))):
            now = squared_lengths(centers[known:done] - demand.points[row]).min(initial=np.inf)
            kept = demand.objective.cost(np.sqrt(now))
            if done < count and kept >= chance * demand.objective.cost(distances[row]):
                centers[done], done = demand.points[row], done + 1
    return demand.space.confine(centers)
