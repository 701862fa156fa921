"""The build order under a capacity, where every stage needs an allocation of its own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import NO_CENTER, Ints
from ..model.options import Options, Search
from ..model.problem import Problem
from ..model.solution import Solution
from ..objectives.base import LloydObjective, Score
from ..progress import Progress
from ..solve import solve_existing
from ..solvers.capacity.allocation.packing import find_overfull
from ..solvers.capacity.stages import CoverStages, LongestStages, TravelStages
from ..solvers.capacity.tuning import EXACT_ROWS, TABU_CENTERS
from ..unserved import unserved_trip_length
from .change import Change, TripsAndStates, measure_change

# Treating demand as divisible ranks the centers only roughly. So where few centers make the
# packing matter, up to three are allocated in full, if their gains come within a tenth of the best.
FINALISTS, CLOSE_CALL = 3, 0.9


def is_ever_overloaded(built: Problem, new: Ints, progress: Progress) -> bool:
    """Whether a center overflows at any stage of building, if everybody goes to the nearest."""
    rows, existing = built.given, built.sites.required
    capacities = built.sites.capacity(np.append(existing, new))
    labels, trips = np.full(len(rows), NO_CENTER), np.full(len(rows), np.inf)
    if len(existing):
        labels, trips = built.travel.nearest(rows, existing, progress)
    for center, site in enumerate(new, len(existing)):
        if find_overfull(labels, built.loads, capacities).any():
            return True
        to_new = built.travel.nearest(rows, np.array([site]), progress).distances
        labels, trips = np.where(to_new < trips, center, labels), np.minimum(to_new, trips)
    return bool(find_overfull(labels, built.loads, capacities).any())


def order_within_capacity(
    built: Problem, new: Ints, today: Solution | None, final: Solution, progress: Progress
) -> tuple[Ints, list[Change]]:
    """Order the `new` sites, and tell what each changes, if every stage serves all that fits."""
    before = TripsAndStates.of(today) if today else _solve_stage(built, progress)
    penalty, weights = unserved_trip_length(built, progress), built.given.weights
    built = replace(built, unserved_cost=penalty, unserved_penalty=penalty, shortfall=True)
    existing, objective = built.sites.required, built.objective
    sites = np.append(existing, new)
    stages: CoverStages | TravelStages | LongestStages
    if isinstance(objective, LloydObjective):
        stages = TravelStages.of(built, sites, final.distances, progress)
    elif objective.MAXIMIZED:
        stages = CoverStages.of(built, sites, today, final, progress)
    else:
        stages = LongestStages.of(built, sites, today, final, progress)
    # Few centers or rows get a full search at each stage. Others get a quicker allocation.
    is_searched = len(existing) <= TABU_CENTERS or len(weights) <= EXACT_ROWS
    count, share = (FINALISTS, CLOSE_CALL) if is_searched else (1, 1)
    if not objective.CHARGES_UNSERVED:
        built = replace(built, unserved_penalty=np.inf)

    def score(stage: TripsAndStates) -> Score:
        value = objective.value(weights, stage.states, built.resolution, built.penalty)
        return objective.score(weights, stage.distances, value, built.penalty)

    def allocate(opened: Ints) -> TripsAndStates:
        trips = None if is_searched else stages.allocate(np.append(existing, opened), progress)
        if trips is None:
            return _solve_stage(built.requiring(opened), progress)
        return TripsAndStates(trips, trips)

    order: list[int] = []
    changes, noise = [], built.resolution
    while len(left := np.setdiff1d(np.arange(len(new)), order)):
        options = {int(left[0]): TripsAndStates.of(final)}
        if len(left) > 1:
            if len(weights) > EXACT_ROWS:
                opened = np.append(existing, new[order])
                gains = stages.estimate_gains(opened, new[left], share, progress)
                ranked = np.argsort(-gains, kind="stable")[:count]
                left = left[ranked[gains[ranked] >= min(gains.max(), share * gains.max())]]
            options = {center: allocate(new[[*order, center]]) for center in left.tolist()}
        order.append(best := min(options, key=lambda center: score(options[center])))
        change = measure_change(built, weights, before, options[best])
        # Stages and plans measure the same trip in different ways, which differ by rounding.
        is_rounding = isinstance(stages, LongestStages) and abs(change.gain) <= noise
        changes.append(change._replace(gain=0.0) if is_rounding else change)
        before = options[best]
    return np.array(order), _without_negative_gains(changes)


def _solve_stage(stage: Problem, progress: Progress) -> TripsAndStates:
    """Serve as much as fits at the sites that are required at this stage."""
    found = solve_existing(stage, Options(Search.NONE), progress)
    nowhere = np.full(len(stage.given), np.inf)
    return TripsAndStates.of(found) if found else TripsAndStates(nowhere, nowhere)


def _without_negative_gains(changes: list[Change]) -> list[Change]:
    """Level out any gain below 0, keeping the total. Allocation is a search, so it may give one."""
    running = np.nancumsum([each.gain for each in changes])
    running = np.minimum(np.maximum.accumulate(np.append(0, running)), max(running[-1], 0))
    return [
        each if np.isnan(each.gain) else each._replace(gain=float(gain))
        for each, gain in zip(changes, np.diff(running))
    ]
