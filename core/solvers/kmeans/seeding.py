"""Drawing places at random as starting centers."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, draw, squared_lengths
from ...geometry.nearest import find_nearest
from ...model.demand import Demand
from ...progress import Progress

LEAST_BATCH = 8  # A batch has this many draws, plus two for each center so far. Few are rejected.
LARGEST_BATCH = 2048  # Each draw is compared with the batch's earlier ones, so batches stay small.


def draw_by_weight(demand: Demand, count: int, rng: np.random.Generator) -> Floats:
    """Draw distinct places, each as likely as its weight. This is plain k-means' start."""
    turns = rng.exponential(size=len(demand)) / demand.weights
    return demand.space.confine(demand.points[np.argsort(turns)[:count]])


def kmeans_plus_plus(
    demand: Demand, count: int, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Draw each center with odds of what a place pays at the nearest center so far, fixed or drawn.

    Updating every place after every draw would take n × count steps. So this uses rejection
    sampling: a batch is drawn from the old odds, and each draw is kept with the chance
    (odds now) / (old odds). That gives exactly the same distribution.
    """
    centers, cost = np.empty((count, demand.points.shape[1])), demand.trip_sum.cost
    distances, done, measured = demand.existing_distance, 0, 0
    if np.isinf(distances[0]):
        centers[0], done = demand.points[draw(demand.weights, 1, rng)[0]], 1
    while done < count:
        if done > measured:
            latest = find_nearest(demand.points, centers[measured:done], progress)[1]
            distances, measured = np.minimum(distances, latest), done
        rows = draw(demand.costs(distances), min(2 * done + LEAST_BATCH, LARGEST_BATCH), rng)
        for row, chance in zip(rows, rng.random(len(rows))):
            now = squared_lengths(centers[measured:done] - demand.points[row]).min(initial=np.inf)
            if done < count and cost(np.sqrt(now)) >= chance * cost(distances[row]):
                centers[done], done = demand.points[row], done + 1
    return demand.space.confine(centers)
