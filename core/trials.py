"""Racing many starts for the same few centers, all in one set of array operations.

This only proposes. It rounds and cuts corners, and the search measures the winner exactly.
"""

from __future__ import annotations

from math import prod

import numpy as np

from .arrays import Floats, squared_lengths
from .demand import Demand, Objective
from .medians import STRIDE
from .progress import Progress

# Steps in each heat. After a heat the worse trials drop out.
HEATS = (3, 4, 6)
SURVIVORS = 0.3
# Products this small run on one thread in BLAS, so their rounding never varies.
PRODUCT_ROWS = 2048


def race(demand: Demand, starts: Floats, progress: Progress) -> Floats:
    """Iterate each of the (trials, k, d) `starts`, and return the (k, d) end that costs least."""
    if not len(demand):
        return starts[0]
    weights = demand.weights / demand.weights.sum()
    origin = (weights[:, None] * demand.points).sum(axis=0)
    points = demand.points - origin
    lengths = squared_lengths(points)
    spread = float((weights * lengths).sum())
    typical = demand.total(starts[0]) / demand.weights.sum()
    if demand.objective is Objective.DISTANCE:
        typical **= 2
    if not typical:
        return starts[0]
    # Single precision is twice as fast, and enough unless the groups are tiny for their spacing.
    squared = demand.objective is Objective.SQUARED
    real = np.float32 if squared and spread < 500 * typical else np.float64
    unit, ones = np.sqrt(typical), np.ones(len(points))
    table = np.vstack([points.T / unit, ones, lengths / typical]).astype(real)
    moments = (table[:-1] * weights).astype(real)
    ceiling = np.minimum(demand.ceiling**2 / typical, 1e30).astype(real)
    scratch = np.empty(starts[..., 0].size * min(len(points), PRODUCT_ROWS), real)

    def step(centers: Floats) -> tuple[Floats, Floats]:
        """For (k, trials, d) centers: each trial's cost, and each center's way to its mean."""
        progress()
        factors = np.ones((*centers.shape[:2], len(table)), real)
        factors[..., :-2], factors[..., -2] = -2 * centers, squared_lengths(centers)
        costs, sums = np.zeros(centers.shape[1]), np.zeros(factors[..., 1:].shape)
        for first in range(0, len(points), PRODUCT_ROWS):
            rows = slice(first, first + PRODUCT_ROWS)
            shape = (*centers.shape[:2], len(ceiling[rows]))
            pairs = np.matmul(factors, table[:, rows], out=scratch[: prod(shape)].reshape(shape))
            least = np.minimum(pairs.min(axis=0), ceiling[rows])
            members = np.equal(pairs, least, out=pairs)
            if not squared:
                least = np.sqrt(np.maximum(least, 1e-8))
                members /= least
            sums += members @ moments[:, rows].T
            costs += np.einsum("tn,n->t", least, moments[-1, rows])
        load = sums[..., -1:]
        return costs, (sums[..., :-1] - load * centers) / np.maximum(load, 1e-30)

    centers = (starts.transpose(1, 0, 2) - origin) / unit
    for steps in HEATS:
        for remaining in reversed(range(steps - 1)):
            centers = centers + (STRIDE if remaining else 1) * step(centers)[1]
        centers = (demand.space.hold(origin + unit * centers) - origin) / unit
        costs, way = step(centers)
        kept = np.argsort(costs, kind="stable")[: int(len(costs) * SURVIVORS) + 1]
        centers = (centers + way)[:, kept]
    return demand.space.hold(origin + unit * centers[:, 0])
