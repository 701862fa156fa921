"""Moving free centers one at a time, for the aims that are no plain sum of trips.

A circle's edge must be exact, so lengths and fallbacks here run along the ground.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats, chunks
from ..geometry.borders import one_center_in
from ..geometry.nearest import two_nearest
from ..model.demand import Demand
from ..model.objectives import Surcharged
from ..progress import Progress
from . import tuning


def trips(demand: Demand, centers: Floats) -> Floats:
    """How far each place is from its nearest center, required or new."""
    paid = demand.fallback.copy()
    for rows in chunks(len(demand), len(centers)):
        nearest = demand.space.table(demand.points[rows], centers).min(axis=1, initial=np.inf)
        paid[rows] = np.minimum(paid[rows], nearest)
    return paid


def centered(demand: Demand, centers: Floats, progress: Progress) -> Floats:
    """Centers whose longest trip is no longer: each in the middle of the places that it serves."""
    best, least, stalled = centers, trips(demand, centers).max(), 0
    for stretch in progress.split(tuning.CENTERING_SWEEPS):
        labels, first, _ = two_nearest(demand.points, centers)
        centers = centers.copy()
        for center, spot in enumerate(centers):
            stretch(center / len(centers))
            own = np.flatnonzero((labels == center) & (first < demand.fallback))
            if len(own):
                points, fallback = demand.points[own], demand.fallback[own]
                centers[center] = one_center_in(demand.space, points, fallback, spot)
        longest = trips(demand, centers).max()
        stalled = 0 if longest < least * (1 - tuning.STALL) else stalled + 1
        if longest < least:
            best, least = centers, longest
        if stalled == tuning.PATIENCE:
            break
    return best


def settled(
    demand: Demand, centers: Floats, radius: float, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Centers that hold more weight within `radius`, or as much with less travel."""
    paid, centers = trips(demand, centers), centers.copy()
    objective = Surcharged.past(radius, demand.weights, float(demand.weights @ paid))
    charged = replace(demand, objective=objective)
    for stretch in progress.split(tuning.SETTLING_SWEEPS):
        for center, spot in enumerate(centers):
            here = stretch.at(center / len(centers))
            away = demand.space.table(demand.points, spot[None])[:, 0]
            step = min(radius, away[away <= paid].max(initial=0)) * tuning.FIRST_STEP
            rows = np.flatnonzero(away <= paid + tuning.STEPS_AWAY * step)
            local, others = charged.subset(rows), np.delete(centers, center, axis=0)
            if step and len(rows):
                local = replace(local, fallback=trips(local, others))
                centers[center] = _pattern_search(local, spot, step, rng, here)
                paid[rows] = trips(local, centers[center, None])
    return centers


def _pattern_search(
    demand: Demand, spot: Floats, step: float, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Try spots around one center, and look closer whenever none is better."""
    objective, fallback = demand.objective, demand.objective.cost(demand.fallback)
    for _ in range(tuning.PATTERN_STEPS):
        progress()
        trials = spot + step * rng.standard_normal((tuning.PATTERN_SPOTS, len(spot)))
        trials = np.vstack([spot, demand.space.confine(demand.space.project(trials))])
        costs = np.minimum(objective.cost(demand.space.table(trials, demand.points)), fallback)
        winner = np.einsum("sn,n->s", costs - costs[0], demand.weights).argmin()
        spot, step = trials[winner], step if winner else step * tuning.PATTERN_SHRINK
    return spot
