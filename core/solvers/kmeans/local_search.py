"""Local search by decomposition: re-solve a few centers at a time, and keep the best seen.

Each sweep does this:

1. If the last sweeps have stalled, perturb the best placement by moving a few centers at random.
2. Split the centers into subproblems of neighbours. Find what one more center would save in each
   and what one fewer would cost, and trade centers between them accordingly.
3. Split them anew, and let each subproblem try to rearrange itself.
4. Run a few of Lloyd's iterations on all centers, to settle the borders between the subproblems.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, draw
from ...geometry.nearest import find_nearest
from ...model.demand import Demand
from ...progress import Progress
from .batched_lloyd import run_batched_lloyd
from .fc_kmeans import run_lloyd
from .subproblems import (
    MOST_MEMBERS,
    build_subproblem,
    draw_larger_starts,
    draw_rearranged_starts,
    list_smaller_starts,
    partition,
)

SWEEP_STEPS = 4  # A sweep ends with this many of Lloyd's iterations.
STALL = 1e-5  # A sweep that saves a smaller share of the total has stalled.
PATIENCE = 3  # This many stalled sweeps come before a perturbation, since each splits anew.
PERTURBED = 4  # A perturbation moves this many centers, which is more than one sweep undoes.
PERTURBATION_STEPS = 8  # They start far from any good spot, so they get more iterations.


def search_locally(
    demand: Demand, centers: Floats, sweeps: int, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Return centers that cost no more than `centers`."""
    best, least, stalled = centers, np.inf, 0
    for sweep in range(sweeps):
        if stalled and stalled % PATIENCE == 0:
            centers = _perturb(demand, best, rng)
            centers = run_lloyd(demand, centers, PERTURBATION_STEPS, progress).centers
        if sweep and len(centers) > MOST_MEMBERS:
            centers = _trade(demand, centers, rng, progress)
        centers = _rearrange(demand, centers, rng, progress)
        centers = run_lloyd(demand, centers, SWEEP_STEPS, progress).centers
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
    """Let each subproblem in turn try other positions for its own centers."""
    centers, labels = centers.copy(), find_nearest(demand.points, centers)[0]
    for members in partition(centers, rng):
        progress()
        sub = build_subproblem(demand, labels, centers, members)
        if sub.total:
            winner = run_batched_lloyd(sub.demand, draw_rearranged_starts(sub, rng), progress)
            if sub.demand.total(winner) < sub.total:
                centers[members] = winner
                labels[sub.rows] = find_nearest(sub.demand.points, centers)[0]
    return centers


def _trade(demand: Demand, centers: Floats, rng: np.random.Generator, progress: Progress) -> Floats:
    """Move centers between subproblems wherever the saving is larger than the loss."""
    labels = find_nearest(demand.points, centers)[0]
    parts, larger, smaller, savings, losses = [], [], [], [], []
    for members in partition(centers, rng):
        sub = build_subproblem(demand, labels, centers, members)
        local = sub.demand
        parts.append(sub.centers)
        if sub.total:
            larger.append(run_batched_lloyd(local, draw_larger_starts(sub, rng), progress))
            savings.append(sub.total - local.total(larger[-1]))
        else:  # A subproblem that pays nothing has no use for another center.
            larger.append(sub.centers)
            savings.append(-np.inf)
        smaller.append(run_batched_lloyd(local, list_smaller_starts(sub), progress))
        losses.append(local.total(smaller[-1]) - sub.total)

    profit = np.subtract.outer(savings, losses)
    np.fill_diagonal(profit, -np.inf)
    while profit.max() > 0:
        buyer, seller = divmod(int(profit.argmax()), len(parts))
        parts[buyer], parts[seller] = larger[buyer], smaller[seller]
        profit[[buyer, seller]] = profit[:, [buyer, seller]] = -np.inf
    # Neighbouring subproblems priced their changes as if the other stood still.
    return min(centers, np.vstack(parts), key=demand.total)


def _perturb(demand: Demand, centers: Floats, rng: np.random.Generator) -> Floats:
    """Move a few centers at random, whatever it costs, to get out of a dead end."""
    costs = demand.costs(find_nearest(demand.points, centers)[1])
    moved = rng.permutation(len(centers))[:PERTURBED]
    perturbed = centers.copy()
    perturbed[moved] = demand.space.confine(demand.points[draw(costs, len(moved), rng)])
    return perturbed
