"""Placing free centers that can serve only so much."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..allocation.dual_prices import Flow
from ..allocation.relocation import Layout, level_sizes, promising_layouts
from ..allocation.rounding import allocate
from ..allocation.transportation import Transportation, overflow
from ..arrays import NO_CENTER, Floats, Ints
from ..geometry.nearest import nearest
from ..model.coreset import cells, coreset
from ..model.demand import Demand
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution, by_falling_demand, renumbered
from ..progress import SILENT, Progress
from . import tuning
from .engine import served
from .local_search import local_search


@dataclass(frozen=True)
class FreeCenters:
    """How centers that may stand anywhere move among these places. See `relocation.Mover`."""

    places: Demand
    fixed: Floats
    capacities: Floats

    def transportation(self, centers: Floats) -> Transportation:
        costs = self.places.objective.table(np.vstack([self.fixed, centers]), self.places.points)
        return Transportation(costs.T, self.places.weights, self.capacities)

    def recentered(self, centers: Floats, flow: Flow) -> Floats:
        rows, labels, weights = flow.parts(len(self.fixed), self.places.weights)
        if not len(rows):
            return centers
        parts = replace(self.places.subset(rows), weights=weights)
        return _centered(parts, labels, centers, tuning.RECENTER_STEPS, SILENT)

    def moved(self, centers: Floats, which: int, place: int) -> Floats:
        moved = centers.copy()
        moved[which] = self.places.points[place]
        return moved

    def searched(
        self, centers: Floats, weights: Floats, rng: np.random.Generator, progress: Progress
    ) -> Floats:
        places = replace(self.places, weights=weights)
        if len(self.fixed):
            places = replace(places, fallback=nearest(places.points, self.fixed)[1])
        return local_search(places, centers, tuning.CROWDING_SWEEPS, rng, progress)


def place_within_capacity(
    problem: Problem, uncapped: Solution, options: Options, progress: Progress
) -> Solution:
    """The answer when `uncapped`, the best without capacity, overloads a center."""
    fixed, first = problem.required_points, uncapped.existing_count
    required = problem.sites.capacities[problem.sites.required]
    capacities = np.append(required, np.full(problem.new_count, problem.sites.new_capacity))
    rows = FreeCenters(problem.unmerged(), fixed, capacities)
    if not problem.new_count:
        return _made_whole(problem, rows, Layout(fixed[:0], np.zeros(first)), options, progress)

    # Centers that had no place of their own start on the overloaded ones.
    excess = overflow(uncapped.labels, problem.given.weights, capacities)
    overloaded = uncapped.centers[np.flatnonzero(excess)]
    spare = np.resize(overloaded, (len(capacities) - len(uncapped.centers), fixed.shape[1]))
    demand = problem.demand.without_fallback()
    coarse, fine = (
        FreeCenters(coreset(demand, starts), fixed, capacities)
        for starts in cells(demand, level_sizes(len(capacities)), progress.at(0))
    )
    start = np.vstack([uncapped.centers[first:], spare])
    layouts = promising_layouts(
        coarse, lambda _: fine, start, len(rows.places), options, progress.part(0, 0.6)
    )
    solutions = (
        _made_whole(problem, rows, layout, options, stretch)
        for layout, stretch in zip(layouts, progress.part(0.6, 1).split(len(layouts)))
    )
    return min(solutions, key=lambda solution: solution.value)


def _made_whole(
    problem: Problem, rows: FreeCenters, layout: Layout, options: Options, progress: Progress
) -> Solution:
    """Alternate whole allocations and moves until a round saves next to nothing."""
    places, first, here = rows.places, len(rows.fixed), progress.at(0)
    (centers, prices), best = layout, None
    for _ in range(options.max_iterations):
        labels, prices = allocate(rows.transportation(centers), prices, here)
        if len(centers):
            centers = _centered(places, labels - first, centers, options.max_iterations, here)
        order = by_falling_demand(centers, labels - first, places.weights)
        latest = served(problem, centers[order], places, renumbered(labels, first, order), here)
        settled = best is not None and latest.value >= best.value * (1 - tuning.LEAST_SAVING)
        if best is None or latest.value < best.value:
            best = latest
        if settled := settled or not len(centers):
            break
    return replace(best or latest, converged=settled, nearest_served=False)


def _centered(
    places: Demand, labels: Ints, centers: Floats, steps: int, progress: Progress
) -> Floats:
    """Each center on the best spot for its labels, as far as `steps` take it."""
    labels = np.maximum(labels, NO_CENTER)
    for _ in range(steps):
        progress()
        centers, before = places.objective.recenter(places, labels, centers), centers
        if np.array_equal(centers, before):
            break
    return centers
