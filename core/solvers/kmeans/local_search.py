"""Local search by decomposition: re-solve a few centers at a time, and keep the best seen.

Each sweep does this:

1. If the last sweeps have stalled, perturb the best placement by moving a few centers at random.
2. Split the centers into groups of neighbours. Each group finds out what one more center would
   save it and what one fewer would cost, and centers are traded between groups accordingly.
3. Split them anew, and let each group try to rearrange itself.
4. Run a few of Lloyd's iterations on all centers, to settle the borders between the groups.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, draw
from ...geometry.nearest import find_nearest
from ...model.demand import Demand
from ...progress import Progress
from .batched_lloyd import batched_lloyd
from .fc_kmeans import lloyd
from .groups import (
    LARGEST_GROUP,
    gather_group,
    partition,
    starts_rearranged,
    starts_with_one_fewer,
    starts_with_one_more,
)

SWEEP_STEPS = 4  # A sweep ends with this many of Lloyd's iterations.
STALL = 1e-5  # A sweep that saves a smaller share of the total has stalled.
PATIENCE = 3  # This many stalled sweeps come before a perturbation, since each has other groups.
PERTURBED = 4  # A perturbation moves this many centers, which is more than one sweep undoes.
PERTURBATION_STEPS = 8  # They start far from any good spot, so they get more iterations.


def local_search(
    demand: Demand, centers: Floats, sweeps: int, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Return centers that cost no more than `centers`."""
    best, least, stalled = centers, np.inf, 0
    for sweep in range(sweeps):
        if stalled and stalled % PATIENCE == 0:
            centers = lloyd(
                demand, _perturb(demand, best, rng), PERTURBATION_STEPS, progress
            ).centers
        if sweep and len(centers) > LARGEST_GROUP:
            centers = _trade(demand, centers, rng, progress)
        centers = lloyd(
            demand, _rearrange(demand, centers, rng, progress), SWEEP_STEPS, progress
        ).centers
        total = demand.total(centers)
        stalled = 0 if total < least * (1 - STALL) else stalled + 1
        if total < least:
            best, least = centers, total
        if least == 0:
            break
    return best


def _rearrange(
    demand: Demand, centers: Floats, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Let each group in turn try other positions for its own centers."""
    centers, labels = centers.copy(), find_nearest(demand.points, centers)[0]
    for members in partition(centers, rng):
        progress()
        group = gather_group(demand, labels, centers, members)
        if group.total:
            winner = batched_lloyd(group.demand, starts_rearranged(group, rng), progress)
            if group.demand.total(winner) < group.total:
                centers[members] = winner
                labels[group.rows] = find_nearest(group.demand.points, centers)[0]
    return centers


def _trade(demand: Demand, centers: Floats, rng: np.random.Generator, progress: Progress) -> Floats:
    """Move centers between groups wherever the saving is larger than the loss."""
    labels = find_nearest(demand.points, centers)[0]
    parts, larger, smaller, savings, losses = [], [], [], [], []
    for members in partition(centers, rng):
        group = gather_group(demand, labels, centers, members)
        local = group.demand
        parts.append(group.centers)
        # A group that pays nothing has no use for another center.
        larger.append(
            batched_lloyd(local, starts_with_one_more(group, rng), progress)
            if group.total
            else parts[-1]
        )
        smaller.append(batched_lloyd(local, starts_with_one_fewer(group), progress))
        savings.append(group.total - local.total(larger[-1]) if group.total else -np.inf)
        losses.append(local.total(smaller[-1]) - group.total)

    profit = np.subtract.outer(savings, losses)
    np.fill_diagonal(profit, -np.inf)
    while profit.max() > 0:
        buyer, seller = pair = [*divmod(int(profit.argmax()), len(parts))]
        parts[buyer], parts[seller] = larger[buyer], smaller[seller]
        profit[pair] = profit[:, pair] = -np.inf
    # Neighbouring groups priced their changes as if the other stood still.
    return min(centers, np.vstack(parts), key=demand.total)


def _perturb(demand: Demand, centers: Floats, rng: np.random.Generator) -> Floats:
    """Move a few centers at random, whatever it costs, to get out of a dead end."""
    costs = demand.costs(find_nearest(demand.points, centers)[1])
    moved = rng.permutation(len(centers))[:PERTURBED]
    kicked = centers.copy()
    kicked[moved] = demand.space.confine(demand.points[draw(costs, len(moved), rng)])
    return kicked
