"""Local search by decomposition: re-solve a few centers at a time, and keep the best seen.

A sweep partitions the centers into groups of neighbours. Each group finds out what one more
center would save it and what one fewer would cost, and centers are traded accordingly. Then,
partitioned anew, each group tries to rearrange itself.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, draw
from ..geometry.nearest import nearest
from ..model.demand import Demand
from ..progress import Progress
from . import tuning
from .batched_lloyd import batched_lloyd
from .groups import gather, partition, rearranged, with_one_fewer, with_one_more
from .lloyd import lloyd


def local_search(
    demand: Demand, centers: Floats, sweeps: int, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Centers that cost no more than `centers`."""
    best, least, stalled = centers, np.inf, 0
    for sweep in range(sweeps):
        here = progress.at(sweep / sweeps)
        if stalled and stalled % tuning.PATIENCE == 0:
            centers = lloyd(demand, _kick(demand, best, rng), tuning.KICK_STEPS, here).centers
        if sweep and len(centers) > tuning.LARGEST_GROUP:
            centers = _trade(demand, centers, rng, here)
        centers = lloyd(
            demand, _rearrange(demand, centers, rng, here), tuning.SWEEP_STEPS, here
        ).centers
        total = demand.total(centers)
        stalled = 0 if total < least * (1 - tuning.STALL) else stalled + 1
        if total < least:
            best, least = centers, total
        if least == 0:
            break
    return best


def _rearrange(
    demand: Demand, centers: Floats, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Let each group in turn try other positions for its own centers."""
    centers, labels = centers.copy(), nearest(demand.points, centers)[0]
    for members in partition(centers, rng):
        progress()
        group = gather(demand, labels, centers, members)
        if group.total:
            winner = batched_lloyd(group.demand, rearranged(group, rng), progress)
            if group.demand.total(winner) < group.total:
                centers[members] = winner
                labels[group.rows] = nearest(group.demand.points, centers)[0]
    return centers


def _trade(demand: Demand, centers: Floats, rng: np.random.Generator, progress: Progress) -> Floats:
    """Move centers between groups wherever the saving is larger than the loss."""
    labels = nearest(demand.points, centers)[0]
    parts, larger, smaller, savings, losses = [], [], [], [], []
    for members in partition(centers, rng):
        group = gather(demand, labels, centers, members)
        local = group.demand
        parts.append(group.centers)
        # A group that pays nothing has no use for another center.
        larger.append(
            batched_lloyd(local, with_one_more(group, rng), progress) if group.total else parts[-1]
        )
        smaller.append(batched_lloyd(local, with_one_fewer(group), progress))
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


def _kick(demand: Demand, centers: Floats, rng: np.random.Generator) -> Floats:
    """Move a few centers at random, whatever it costs, to get out of a dead end."""
    costs = demand.costs(nearest(demand.points, centers)[1])
    moved = rng.permutation(len(centers))[: tuning.KICKED]
    kicked = centers.copy()
    kicked[moved] = demand.space.confine(demand.points[draw(costs, len(moved), rng)])
    return kicked
