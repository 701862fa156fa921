"""Coresets: a few weighted cells that stand for many places, for the searches to work on."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, find_run_maxima, squared_lengths
from ..geometry.places import find_splits
from ..progress import Progress
from .demand import Demand

MEDIAN_SAMPLE = 256  # This many places are enough to tell where the bulk of the demand is.


def split_into_cells(demand: Demand, sizes: list[int], progress: Progress) -> list[Ints]:
    """Split the places into each of the ascending `sizes` of cells. Return the cells' starts.

    The cells that would cost most to serve from their own mean are halved again and again,
    which keeps far outliers apart. A cell is a box, and so a range of places in Morton order.
    """
    if len(demand) <= sizes[0]:
        return [np.arange(len(demand))] * len(sizes)
    # Running sums give the SSE of any range at once. Taken from the median, they round least.
    # Their rows are weighted sums of: the offset on each axis, the squared offset, 1, and the
    # squared distance to the nearest fixed center.
    middle = np.median(demand.points[:: len(demand) // MEDIAN_SAMPLE + 1], axis=0)
    running = np.zeros((len(middle) + 3, len(demand) + 1))
    for axis, column in enumerate(demand.points.T):
        progress()
        running[axis, 1:] = (column - middle[axis]) * demand.weights
        running[-3, 1:] += (column - middle[axis]) * running[axis, 1:]
    running[-2, 1:] = demand.weights
    if has_fixed := np.isfinite(demand.existing_distance[0]):
        running[-1, 1:] = demand.weights * demand.existing_distance**2
    np.cumsum(running, axis=1, out=running)

    edges, found = np.array([0, len(demand)], np.intp), []
    for size in sizes:
        while len(edges) <= size < len(demand):
            progress()
            *moments, squares, weights, fixed_sse = np.diff(running.take(edges, axis=1))
            weights = np.maximum(weights, 1e-300)
            sse = squares - np.square(moments).sum(axis=0) / weights
            if has_fixed:  # Detail is wasted where the fixed centers leave little to gain.
                sse = np.minimum(sse, fixed_sse)
            costs = weights * demand.trip_sum.cost(np.sqrt(np.maximum(sse, 0)) / np.sqrt(weights))
            costs = np.where(np.diff(edges) > 1, costs, -1)
            worst = np.flatnonzero(costs >= costs.max() / 2)
            worst = worst[np.argsort(-costs[worst], kind="stable")[: size + 1 - len(edges)]]
            cuts = find_splits(demand.codes, edges[worst], edges[worst + 1])
            edges = np.sort(np.append(edges, cuts))
        found.append(edges[:-1] if size < len(demand) else np.arange(len(demand)))
    return found


def build_coreset(demand: Demand, starts: Ints) -> Demand:
    """Replace each cell by one place at its mean. `starts` are the cells' first places."""
    if len(starts) == len(demand):
        return demand
    sums = np.add.reduceat(demand.moments, starts, axis=1)
    weights = sums[-1]
    means = demand.points[0] + np.ascontiguousarray((sums[:-1] / weights).T)
    existing: Floats = np.full(len(starts), np.inf)
    if np.isfinite(demand.existing_distance[0]):
        # Trips to new centers start at the cell's mean and so lack the cell's own variance. It is
        # taken out of the trips to the fixed centers too, or those would seem too long.
        excess = demand.weights * (
            demand.existing_distance**2 - squares_from_means(demand, starts, means)
        )
        existing = np.sqrt(np.maximum(np.add.reduceat(excess, starts) / weights, 0))
    rows, codes = demand.rows[starts], demand.codes[starts]
    return Demand(means, weights, rows, demand.space, codes, existing, demand.trip_sum)


def central_places(demand: Demand, starts: Ints, means: Floats) -> Ints:
    """Find in each cell the place nearest to its mean."""
    return find_run_maxima(-squares_from_means(demand, starts, means), starts)


def squares_from_means(demand: Demand, starts: Ints, means: Floats) -> Floats:
    """Measure each place's squared distance from the mean of its cell."""
    offsets = np.repeat(means, np.diff(starts, append=len(demand)), axis=0)
    offsets -= demand.points
    return squared_lengths(offsets)
