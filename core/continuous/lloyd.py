"""Lloyd's algorithm: assign each place to its nearest center, move the centers, and repeat."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, run_starts
from ..geometry.nearest import nearest
from ..model.demand import Demand
from ..progress import Progress
from . import tuning


class Iterate(NamedTuple):
    """Where Lloyd's algorithm stopped."""

    centers: Floats  # (p, d)
    labels: Ints  # (n,) NO_CENTER where the fallback is at least as near
    converged: bool


def lloyd(demand: Demand, centers: Floats, limit: int, progress: Progress) -> Iterate:
    """Iterate until no center moves, or `limit` times. No center is left without demand."""
    step = 0
    while True:
        here = progress.at(step / (step + tuning.TYPICAL_STEPS))
        centers, labels = _assign_all(demand, centers, here)
        moved = demand.objective.recenter(demand, labels, centers)
        converged = np.array_equal(moved, centers)
        if converged or step == limit:
            return Iterate(centers, labels, converged)
        centers, step = moved, step + 1


def _assign_all(demand: Demand, centers: Floats, progress: Progress) -> tuple[Floats, Ints]:
    """Assign, moving any center that serves nobody to the place that it saves most."""
    while True:
        labels = demand.assign(centers, progress)
        runs = np.bincount(labels[run_starts(labels)] - NO_CENTER, minlength=len(centers) + 1)
        idle = np.flatnonzero(runs[1:] == 0)
        if not len(idle):
            return centers, labels
        distances = nearest(demand.points, centers, progress)[1]
        if demand.space.region is None:
            spots, savings = demand.points, demand.costs(distances)
        else:
            spots, savings = demand.openings(distances, progress)
        best = np.argsort(-savings, kind="stable")[: len(idle)]
        if len(best) < len(idle) or savings[best[-1]] == 0:
            return centers, labels
        centers = centers.copy()
        centers[idle] = spots[best]
