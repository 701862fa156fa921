"""Drawing places at random as starting centers."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, chunks, draw
from ...geometry.nearest import MIN_TREE_CENTERS, find_nearest
from ...model.demand import Demand
from ...progress import Progress

LEAST_BATCH = 8  # A batch has this many draws, plus two for each center so far. Few are rejected.
LARGEST_BATCH = 2048  # Each draw lists the batch's others near it, so batches stay small.


def draw_by_weight(demand: Demand, count: int, rng: np.random.Generator) -> Floats:
    """Draw distinct places, each as likely as its weight. This is plain k-means' start."""
    turns = rng.exponential(size=len(demand)) / demand.weights
    return demand.space.confine(demand.points[np.argsort(turns)[:count]])


def draw_kmeans_plus_plus(
    demand: Demand, count: int, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Draw each center with odds of what a place pays at the nearest center so far, fixed or drawn.

    Updating every place after every draw would take n × count steps. So this uses rejection
    sampling: a batch is drawn from the old odds, and each draw is kept with the chance
    (odds now) / (old odds). That gives exactly the same distribution.
    """
    points, trip_sum, distances = demand.points, demand.trip_sum, demand.existing_distance.copy()
    drawn = latest = draw(demand.weights, 1, rng) if np.isinf(distances[0]) else np.empty(0, int)
    while len(drawn) < count:
        if len(latest):
            _lower_distances(distances, points, points[latest], progress)
        rows = draw(demand.costs(distances), min(2 * len(drawn) + LEAST_BATCH, LARGEST_BATCH), rng)
        # A draw is rejected if one that this batch has kept lies within its radius.
        radii = trip_sum.reach(rng.random(len(rows)) * trip_sum.cost(distances[rows]))
        kept: set[int] = set()
        for turn, near in enumerate(cKDTree(points[rows]).query_ball_point(points[rows], radii)):
            if kept.isdisjoint(near):
                kept.add(turn)
        drawn = np.append(drawn, latest := rows[sorted(kept)])
    return demand.space.confine(points[drawn[:count]])


def _lower_distances(
    distances: Floats, points: Floats, centers: Floats, progress: Progress
) -> None:
    """Lower each of the points' `distances`, in place, to that of the nearest of the `centers`."""
    if len(centers) < MIN_TREE_CENTERS:
        np.minimum(distances, find_nearest(points, centers, progress)[1], out=distances)
        return
    # A center matters only if it is nearer than a point's present one, which keeps searches short.
    tree, open_to_gain = cKDTree(centers), np.flatnonzero(distances)
    for some in chunks(len(open_to_gain), 64):
        progress()
        rows = open_to_gain[some]
        found = tree.query(points[rows], distance_upper_bound=distances[rows].max())[0]
        distances[rows] = np.minimum(distances[rows], found)
