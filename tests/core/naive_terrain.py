"""Trips over a friction surface, cell by cell with a heap."""

import heapq
import math

import numpy as np


def spread_from(friction, cell, length=math.dist):
    """The minutes from a (row, column) to every cell. `length` measures between two cells."""
    height, width = friction.shape
    minutes, heap = np.full(friction.shape, np.inf), [(0.0, tuple(cell))]
    while heap:
        cost, here = heapq.heappop(heap)
        if cost >= minutes[here]:
            continue
        minutes[here] = cost
        for row in range(max(here[0] - 1, 0), min(here[0] + 2, height)):
            for column in range(max(here[1] - 1, 0), min(here[1] + 2, width)):
                there = row, column
                if friction[there] > 0 and np.isinf(minutes[there]):
                    mean = (float(friction[here]) + float(friction[there])) / 2
                    heapq.heappush(heap, (cost + mean * length(here, there), there))
    return minutes


def make_friction(seed, height, width):
    """Rough ground in minutes per metre, with two roads and a tenth of the cells missing."""
    rng = np.random.default_rng(seed)
    friction = rng.uniform(0.01, 0.04, (height, width))
    friction[rng.random(friction.shape) < 0.1] = np.nan
    friction[height // 3], friction[:, width // 4] = 0.002, 0.003
    return friction.astype(np.float32)


def draw_cells(friction, count, seed):
    """Distinct (row, column)s that can be crossed."""
    return np.random.default_rng(seed).permutation(np.argwhere(friction > 0))[:count]
