"""The search's last stage for free centers: move one at a time, for any cost of a trip.

Each center in turn does a pattern search. It tries random positions around its own, takes the best,
and looks closer whenever none is better. The edge of a service area must be exact, so all lengths
here run along the ground.
"""

from __future__ import annotations

from functools import partial
from typing import Callable

import numpy as np

from ...arrays import Floats, chunks
from ...geometry.space import Space
from ...model.demand import Demand
from ...objectives.base import Objective
from ...progress import Progress

SWEEPS = 2  # The second sweep uses the room that the neighbours' moves have made.
FIRST_STEP = 0.2  # The first step is this share of a center's radius. Swaps make longer moves.
LONGEST_DRIFT = 5  # Only the places that a center could win within this many first steps count.
TRIALS_PER_STEP = 15  # This gives enough directions to slide along the rim of a circle.
STEPS = 24  # About half of them find nothing and halve the step, so the last is very short.
HALVINGS = 14  # A center that is already in place stops after this many, when no move would show.


def measure_trips(demand: Demand, centers: Floats) -> Floats:
    """Measure how far each place is from its nearest center, required or new."""
    trips = np.empty(len(demand))
    for rows in chunks(len(demand), len(centers)):
        trips[rows] = demand.space.table(demand.points[rows], centers).min(axis=1, initial=np.inf)
    return np.minimum(trips, demand.existing_distance)


def move_centers(
    demand: Demand,
    objective: Objective,
    centers: Floats,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Return centers that cost no more."""
    trips, centers = measure_trips(demand, centers), centers.copy()
    for _ in range(SWEEPS):
        for center, spot in enumerate(centers):
            away = demand.space.table(demand.points, spot[None])[:, 0]
            step = FIRST_STEP * min(objective.radius, away[away <= trips].max(initial=0))
            rows = np.flatnonzero(away <= trips + LONGEST_DRIFT * step)
            if not (step and len(rows)):
                continue
            local, others = demand.subset(rows), np.delete(centers, center, axis=0)
            without = measure_trips(local, others)
            pick = partial(_pick_cheapest, local, objective, without)
            centers[center] = search_around(demand.space, spot, step, pick, rng, progress)
            trips[rows] = measure_trips(local, centers)
    return centers


def search_around(
    space: Space,
    spot: Floats,
    step: float,
    pick: Callable[[Floats], int],
    rng: np.random.Generator,
    progress: Progress,
    count: int = TRIALS_PER_STEP,
) -> Floats:
    """Run the pattern search of one center, and return its best position.

    `pick` gives the index of the best of some positions. The first is the present one, and
    `count` others are tried in each step.
    """
    shortest = step / 2**HALVINGS
    for _ in range(STEPS):
        progress()
        trials = spot + step * rng.standard_normal((count, len(spot)))
        trials = np.vstack([spot, space.confine(space.project(trials))])
        best = pick(trials)
        spot, step = trials[best], step if best else step / 2
        if step <= shortest:
            break
    return spot


def _pick_cheapest(demand: Demand, objective: Objective, without: Floats, trials: Floats) -> int:
    """Pick the trial that costs least. `without` holds the trips to the other centers."""
    costs = objective.cost(np.minimum(without, demand.space.table(trials, demand.points)))
    return int(np.einsum("sn,n->s", costs - costs[0], demand.weights).argmin())
