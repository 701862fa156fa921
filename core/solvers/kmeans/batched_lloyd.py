"""Lloyd's algorithm from many starts for the same few centers, in one set of array operations.

It may work in single precision and it stops early, so its result is only a proposal. The caller
measures that exactly.
"""

from __future__ import annotations

from math import prod

import numpy as np

from ...arrays import Floats, squared_lengths
from ...geometry.centers import OVER_RELAXATION
from ...model.demand import Demand
from ...progress import Progress

# Each round has this many iterations. They are few, since a start's rank is clear early.
ROUND_STEPS = (3, 4, 6)
SURVIVORS = 0.3  # Only this share of the starts goes on after each round.
PRODUCT_ROWS = 2048  # BLAS multiplies this many rows on one thread, so its rounding never varies.


def run_batched_lloyd(demand: Demand, starts: Floats, progress: Progress) -> Floats:
    """Iterate each of the (trials, k, d) `starts`, and return the (k, d) end that costs least."""
    if not len(demand):
        return starts[0]
    space, objective = demand.space, demand.trip_sum
    weights = demand.weights / demand.weights.sum()
    unit = float(objective.reach(np.array(demand.total(starts[0]) / demand.weights.sum())))
    if unit**2 == 0:  # The first start costs nothing, or too little to be squared.
        return starts[0]
    # Coordinates lose least to rounding when taken from the mean, in units of a typical trip.
    origin = (weights[:, None] * demand.points).sum(axis=0)
    points = (demand.points - origin) / unit
    lengths = squared_lengths(points)
    compact = (weights * lengths).sum() < objective.SINGLE_PRECISION_VARIANCE
    real = np.float32 if compact else np.float64  # Single precision is twice as fast.
    # |p - c|² is (p, 1, |p|²) · (-2c, |c|², 1), so one product gives every squared distance.
    table = np.vstack([points.T, np.ones(len(points)), lengths]).astype(real)
    moments = (table[:-1] * weights).astype(real)
    to_fixed = np.minimum((demand.existing_distance / unit) ** 2, 1e30).astype(real)
    scratch = np.empty(starts[..., 0].size * min(len(points), PRODUCT_ROWS), real)

    def step(centers: Floats) -> tuple[Floats, Floats]:
        """Find each trial's cost, and the steps from the (k, trials, d) centers to their means."""
        progress()
        factors = np.ones((*centers.shape[:2], len(table)), real)
        factors[..., :-2], factors[..., -2] = -2 * centers, squared_lengths(centers)
        costs, sums = np.zeros(centers.shape[1]), np.zeros(factors[..., 1:].shape)
        for first in range(0, len(points), PRODUCT_ROWS):
            rows = slice(first, first + PRODUCT_ROWS)
            shape = (*centers.shape[:2], len(to_fixed[rows]))
            pairs = np.matmul(factors, table[:, rows], out=scratch[: prod(shape)].reshape(shape))
            least = np.minimum(pairs.min(axis=0), to_fixed[rows])
            memberships = np.equal(pairs, least, out=pairs)
            paid = objective.reweigh(memberships, least)
            sums += memberships @ moments[:, rows].T
            costs += np.einsum("tn,n->t", paid, moments[-1, rows])
        load = sums[..., -1:]
        return costs, (sums[..., :-1] - load * centers) / np.maximum(load, 1e-30)

    def confine(centers: Floats) -> Floats:
        return space.confine(space.project(origin + unit * centers))

    centers = (starts.transpose(1, 0, 2) - origin) / unit
    for steps in ROUND_STEPS:
        for remaining in reversed(range(steps - 1)):
            # Within a region, a step past the mean may land on the wrong shore of a lake.
            free = space.region is None
            centers = centers + (OVER_RELAXATION if remaining and free else 1) * step(centers)[1]
            if remaining and not free:
                centers = (confine(centers) - origin) / unit
        centers = (confine(centers) - origin) / unit
        costs, moves = step(centers)
        kept = np.argsort(costs, kind="stable")[: int(len(costs) * SURVIVORS) + 1]
        centers = (centers + moves)[:, kept]
    return confine(centers[:, 0])
