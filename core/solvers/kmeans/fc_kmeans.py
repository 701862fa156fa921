"""FC-Kmeans and FC-Kmeans 2: k-means in which some centers are fixed.

After Ay, Özbakır, Kulluk, Gülmez, Öztürk and Özer, "FC-Kmeans: Fixed-centered K-means algorithm",
Expert Systems with Applications 211 (2023) 118656. docs/methods.md says what was reconstructed.

There are n points with weights, m fixed centers, and p new ones, so k = m + p. The model is to
place the new centers so that the weighted sum of squared distances from each point to its nearest
center (SSE) is least. Both methods have two phases, and they differ only in the first.

Phase 1 gives the new centers a start: `start_fc_kmeans` or `start_fc_kmeans2`.
Phase 2 is k-means in which only the new centers move: `run_lloyd`.

By default `solver.py` puts a search between the two phases. `Search.NONE` leaves it out.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints, Mask, chunks, run_starts
from ...geometry.nearest import find_nearest, squared_distances
from ...geometry.places import morton_codes
from ...model.demand import Demand
from ...model.options import Method, Options
from ...progress import Progress
from .seeding import draw_by_weight, draw_kmeans_plus_plus

FIXED_BLOCKS = 64  # More blocks give closer bounds on a mean distance, but take longer.
BOUND_MARGIN = 1e-6  # Rounding moves those bounds by far less than this share.


class Clustering(NamedTuple):
    """Where Lloyd's algorithm stopped.

    Attributes:
        centers: (p, d) The new centers.
        labels: (n,) Each place's new center, or NO_CENTER if a fixed one is at least as near.
    """

    centers: Floats
    labels: Ints
    converged: bool


def start_fc_kmeans(
    demand: Demand,
    fixed: Floats,
    count: int,
    limit: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Run phase 1 of FC-Kmeans. Return the (p, d) start of the `count` new centers."""
    # 1. Run ordinary k-means with all k centers free, started by k-means++.
    free = demand.ignoring_existing()
    centers = draw_kmeans_plus_plus(free, min(len(fixed) + count, len(demand)), rng, progress)
    centers = run_lloyd(free, centers, limit, progress).centers
    # 2. Measure the mean distance from each of those centers to the fixed ones. One that bounds
    #    rule out for step 3 need not be measured.
    centers = centers[_mark_possibly_farthest(centers, fixed, count, progress)]
    remoteness = np.empty(len(centers))
    for rows in chunks(len(centers), len(fixed)):
        progress()
        remoteness[rows] = np.sqrt(squared_distances(centers[rows], fixed)).mean(axis=1)
    # 3. Keep the p farthest. The fixed centers take the place of the other m.
    return centers[np.argsort(-remoteness, kind="stable")[:count]]


def start_fc_kmeans2(
    demand: Demand, count: int, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Run phase 1 of FC-Kmeans 2. Return the (p, d) start of the `count` new centers."""
    # The fixed centers count as the first m centers of k-means++, which then draws p more. They
    # enter through `demand.existing_distance`.
    return draw_kmeans_plus_plus(demand, count, rng, progress)


def run_lloyd(demand: Demand, centers: Floats, limit: int, progress: Progress) -> Clustering:
    """Run phase 2 of both methods, which is Lloyd's algorithm, for at most `limit` iterations."""
    iterations = 0
    while True:
        # 1. Assign each point to its nearest center, fixed or new.
        centers, labels = _assign_leaving_none_empty(demand, centers, progress)
        # 2. Move each new center to the weighted mean of its points. The fixed ones stay. For the
        #    least total distance, this is a step toward the geometric median instead.
        moved = demand.trip_sum.recenter(demand, labels, centers)
        # 3. Stop when no center moves.
        converged = np.array_equal(moved, centers)
        if converged or iterations == limit:
            return Clustering(centers, labels, converged)
        centers, iterations = moved, iterations + 1


def start_centers(
    demand: Demand,
    fixed: Floats,
    count: int,
    options: Options,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Run phase 1 of the chosen method. Without fixed centers, both FC methods are k-means++."""
    if options.method is Method.KMEANS:
        return draw_by_weight(demand, count, rng)
    if options.method is Method.FC_KMEANS and len(fixed):
        return start_fc_kmeans(demand, fixed, count, options.max_iterations, rng, progress)
    return start_fc_kmeans2(demand, count, rng, progress)


def _mark_possibly_farthest(centers: Floats, fixed: Floats, count: int, progress: Progress) -> Mask:
    """Rule out the centers that cannot be among the `count` farthest from `fixed` on average.

    This changes no result, and spares most of a k × m table. The mean distance to a block of fixed
    centers is at least the distance to their mean, and at most the root mean square distance.
    """
    blocks = np.array_split(fixed[np.argsort(morton_codes(fixed))], min(len(fixed), FIXED_BLOCKS))
    means = np.array([block.mean(axis=0) for block in blocks])
    variances = np.array([block.var(axis=0).sum() for block in blocks])
    shares = np.array([len(block) for block in blocks]) / len(fixed)
    lower, upper = np.empty((2, len(centers)))
    for rows in chunks(len(centers), len(blocks)):
        progress()
        squares = squared_distances(centers[rows], means)
        lower[rows], upper[rows] = np.sqrt(squares) @ shares, np.sqrt(squares + variances) @ shares
    return upper >= np.sort(lower)[-count:][0] * (1 - BOUND_MARGIN)


def _assign_leaving_none_empty(
    demand: Demand, centers: Floats, progress: Progress
) -> tuple[Floats, Ints]:
    """Assign the places. A center that gets none is moved to the place where it saves most."""
    while True:
        labels = demand.assign(centers, progress)
        runs = np.bincount(labels[run_starts(labels)] - NO_CENTER, minlength=len(centers) + 1)
        empty = np.flatnonzero(runs[1:] == 0)
        if not len(empty):
            return centers, labels
        distances = find_nearest(demand.points, centers, progress)[1]
        if demand.space.region is None:
            spots, savings = demand.points, demand.costs(distances)
        else:
            spots, savings = demand.useful_spots(distances, progress)
        best = np.argsort(-savings, kind="stable")[: len(empty)]
        if len(best) < len(empty) or savings[best[-1]] == 0:
            return centers, labels
        centers = centers.copy()
        centers[empty] = spots[best]
