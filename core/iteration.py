"""The one iteration: assign each place to its nearest center, then move the new centers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, group_sums, run_starts
from .blocks import FIXED
from .demand import Demand, Objective
from .medians import toward_medians
from .nearest import nearest
from .progress import Progress


@dataclass(frozen=True)
class Placement:
    """New centers, and the places' nearest among them."""

    centers: Floats  # (p, d)
    labels: Ints  # (n,) FIXED where a fixed center is at least as near
    converged: bool


def iterate(demand: Demand, centers: Floats, limit: int, progress: Progress) -> Placement:
    """Iterate until no center moves, or `limit` times. No center is left without demand."""
    step = 0
    while True:
        # The number of steps is unknown beforehand, so the bar slows down as it fills.
        centers, labels = _assign_all(demand, centers, progress.at(step / (step + 30)))
        moved = recenter(demand, labels, centers)
        converged = np.array_equal(moved, centers)
        if converged or step == limit:
            return Placement(centers, labels, converged)
        centers, step = moved, step + 1


def recenter(demand: Demand, labels: Ints, centers: Floats) -> Floats:
    """Move each center to a better spot for the places that it serves, if there are any."""
    if demand.objective is Objective.DISTANCE:
        return toward_medians(demand, labels, centers)
    # Neighbouring rows mostly share a label, so whole runs are summed first.
    starts = run_starts(labels)
    runs = np.add.reduceat(demand.moments, starts, axis=1)
    sums = group_sums(labels[starts] - FIXED, runs.T, len(centers) + 1)[1:]
    busy = sums[:, -1] > 0
    moved = centers.copy()
    moved[busy] = demand.space.hold(demand.points[0] + sums[busy, :-1] / sums[busy, -1:])
    return moved


def _assign_all(demand: Demand, centers: Floats, progress: Progress) -> tuple[Floats, Ints]:
    """Assign, moving any center that serves nobody onto the place that costs most."""
    while True:
        labels = demand.assign(centers, progress)
        runs = np.bincount(labels[run_starts(labels)] - FIXED, minlength=len(centers) + 1)
        idle = np.flatnonzero(runs[1:] == 0)
        if not len(idle):
            return centers, labels
        costs = demand.costs(nearest(demand.points, centers, progress)[1])
        costliest = np.argsort(-costs, kind="stable")[: len(idle)]
        if costs[costliest[-1]] == 0:
            return centers, labels
        centers = centers.copy()
        centers[idle] = demand.points[costliest]
