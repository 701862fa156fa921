"""Summarising many places as a few weighted cells, for the search to work on."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .arrays import Floats, Ints, squared_lengths
from .demand import Demand, Objective
from .progress import Progress


def split(demand: Demand, codes: Ints, sizes: list[int], progress: Progress) -> list[Ints]:
    """For each of the ascending `sizes`, the first rows of that many cells.

    The cells with the largest SSE are halved again and again, which keeps far outliers apart.
    A half is a half of the cell's box, and so a stretch of the curve that `codes` follows.
    """
    if len(demand) <= sizes[0]:
        return [np.arange(len(demand))] * len(sizes)
    # Running sums give any stretch's SSE at once. They are taken around the bulk of the demand.
    middle = np.median(demand.points[:: len(demand) // 256 + 1], axis=0)
    running = np.zeros((len(middle) + 3, len(demand) + 1))
    for axis, column in enumerate(demand.points.T):
        progress()
        running[axis, 1:] = (column - middle[axis]) * demand.weights
        running[-3, 1:] += (column - middle[axis]) * running[axis, 1:]
    running[-2, 1:] = demand.weights
    if has_fixed := np.isfinite(demand.ceiling[0]):
        running[-1, 1:] = demand.weights * demand.ceiling**2
    np.cumsum(running, axis=1, out=running)

    edges, found = np.array([0, len(demand)]), []
    for size in sizes:
        while len(edges) <= size < len(demand):
            progress()
            sums = np.diff(running.take(edges, axis=1))
            sse = sums[-3] - (sums[:-3] ** 2).sum(axis=0) / np.maximum(sums[-2], 1e-300)
            if has_fixed:  # detail is wasted where the fixed centers leave little to gain
                sse = np.minimum(sse, sums[-1])
            if demand.objective is Objective.DISTANCE:  # the summed distance, roughly
                sse = np.sqrt(np.maximum(sse * sums[-2], 0))
            sse = np.where(np.diff(edges) > 1, np.maximum(sse, 0), -1)
            worst = np.flatnonzero(sse >= sse.max() / 2)
            worst = worst[np.argsort(-sse[worst], kind="stable")[: size + 1 - len(edges)]]
            edges = np.sort(np.append(edges, _halfway(codes, edges[worst], edges[worst + 1])))
        found.append(edges[:-1] if size < len(demand) else np.arange(len(demand)))
    return found


def summarise(demand: Demand, starts: Ints) -> Demand:
    """One place at the mean of each cell."""
    if len(starts) == len(demand):
        return demand
    sums = np.add.reduceat(demand.moments, starts, axis=1)
    weights = sums[-1]
    means = demand.points[0] + np.ascontiguousarray((sums[:-1] / weights).T)
    ceiling: Floats = np.full(len(starts), np.inf)
    if np.isfinite(demand.ceiling[0]):
        # Without the cell's own spread, the ceiling compares with distances from its mean.
        offsets = np.repeat(means, np.diff(starts, append=len(demand)), axis=0)
        offsets -= demand.points
        excess = demand.weights * (demand.ceiling**2 - squared_lengths(offsets))
        ceiling = np.sqrt(np.maximum(np.add.reduceat(excess, starts) / weights, 0))
    return replace(demand, points=means, weights=weights, ceiling=ceiling)


def _halfway(codes: Ints, starts: Ints, ends: Ints) -> Ints:
    """The row where the highest bit that differs within each stretch turns on."""
    last = codes[ends - 1]
    below = codes[starts] ^ last
    for shift in (1, 2, 4, 8, 16, 32):
        below |= below >> shift
    cuts = np.searchsorted(codes, last & ~(below >> 1))
    return np.where(below > 0, cuts, (starts + ends) // 2)
