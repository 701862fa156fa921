"""Moving free centers a short way: to cover more of the real places, and then to shorten travel."""

from __future__ import annotations

from functools import partial

import numpy as np

from ...arrays import Floats
from ...model.demand import Demand
from ...progress import Progress
from ..swap_search.free_centers import TRIALS_PER_STEP, measure_trips, search_around
from .model import ROUNDING

SWEEPS = 3  # Each center moves this often. After two, one is now and then left on a lower peak.
FIRST_STEP = 0.15  # The first step is this share of the radius. Swaps make longer moves.
LONGEST_DRIFT = 0.7  # Only the places that a center could win within this many radii count.
# The cover of a few places has many small peaks, so a step then tries more positions.
STEP_WORK = 300_000  # It may measure this many pairs of a position and a place.
MOST_TRIALS = 100  # A step tries this many positions at most, since more find nothing better.


def slide_centers(
    uncovered: Demand,
    cells: Demand,
    centers: Floats,
    radius: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Let each center in turn do a pattern search.

    The cover is counted on the places that the existing facilities leave `uncovered`, and the
    travel on `cells` of all the demand.
    """
    space, centers = uncovered.space, centers.copy()

    def measure(spot: Floats) -> Floats:
        progress()
        return space.table(spot[None], uncovered.points)[0]

    drift, trips = LONGEST_DRIFT * radius, measure_trips(cells, centers)
    counts = np.zeros(len(uncovered), np.intp)
    for spot in centers:
        counts += measure(spot) <= radius
    for center in np.tile(np.arange(len(centers)), SWEEPS):
        spot, away = centers[center], measure(centers[center])
        counts -= away <= radius
        places = uncovered.subset(np.flatnonzero((counts == 0) & (away <= radius + drift)))
        near = np.flatnonzero(space.table(spot[None], cells.points)[0] <= trips + drift)
        served = cells.subset(near)
        without = measure_trips(served, np.delete(centers, center, axis=0))
        pick = partial(_pick_best, places, served, without, radius)
        trials = int(np.clip(STEP_WORK // (len(places) + 1), TRIALS_PER_STEP, MOST_TRIALS))
        step = FIRST_STEP * radius
        centers[center] = search_around(space, spot, step, pick, rng, progress, trials)
        counts += measure(centers[center]) <= radius
        trips[near] = measure_trips(served, centers)
    return centers


def _pick_best(
    places: Demand, cells: Demand, without: Floats, radius: float, trials: Floats
) -> int:
    """Pick the trial that covers most, and then has the least travel. A tie goes to the first."""
    space = places.space
    # Only a place near the rim of the first trial can be covered by one trial and not by another.
    spread, away = (space.table(trials[:1], ends)[0] for ends in (trials, places.points))
    rim = np.flatnonzero(np.abs(away - radius) <= spread.max())
    weights = places.weights[rim]
    covered = np.einsum("sn,n->s", space.table(trials, places.points[rim]) <= radius, weights)
    tied = np.flatnonzero(covered >= covered.max() - ROUNDING * weights.sum())
    tied = tied[: TRIALS_PER_STEP + 1]  # Travel is smooth, so a few directions are enough.
    if len(tied) == 1:
        return int(tied[0])
    trips = np.minimum(space.table(trials[tied], cells.points), without)
    return int(tied[np.einsum("sn,n->s", trips - trips[0], cells.weights).argmin()])
