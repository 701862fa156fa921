"""Placing free centers that can serve only so much."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...model.coreset import split_into_cells
from ...model.loads import allocated, unmerged
from ...model.options import Options
from ...model.problem import Problem
from ...model.solution import NO_SITE, Solution
from ...progress import Progress
from ...travel.straight import measure_to_nearest
from .free_mover import FreeCenters
from .movers import Centers
from .packing import overfull
from .placement import Levels, level_sizes, place
from .transportation import Amounts


def place_within_capacity(
    problem: Problem, uncapped: Solution, options: Options, progress: Progress
) -> Solution:
    """The answer when `uncapped`, the best without capacity, overloads a center."""
    here, end = progress.at(0), progress.at(1)
    # Centers that had no place of their own start on the overloaded ones.
    overloaded = overfull(uncapped.labels, problem.loads, problem.sites.capacity(uncapped.sites))
    spare = np.resize(np.flatnonzero(overloaded), problem.new_count - len(uncapped.new))
    sites = np.append(uncapped.sites, np.full(len(spare), NO_SITE))
    beside = problem.given.space.confine(uncapped.centers[spare])
    start = Centers(sites, np.vstack([uncapped.centers, beside]))

    places = unmerged(problem, uncapped.distances, here)
    if places.needs_geodesics(problem.given.weights, uncapped.distances):
        places = places.on_geodesics()
    rows = FreeCenters(problem, places, Amounts.of(problem, places), problem.sites.closable)
    blended = replace(places, weights=rows.amounts.sizes)
    coarse, fine = (
        rows.merged(each) for each in split_into_cells(blended, level_sizes(len(sites)), here)
    )
    levels = Levels(coarse, lambda *_: fine, lambda *_: rows, sites[:0])
    plan = place(problem, levels, start, options, progress)
    sites, spots = plan.centers
    solution = allocated(
        problem,
        sites,
        (places.rows, plan.allocation.labels),
        lambda some, among: measure_to_nearest(some, spots[among], end),
        spots,
    )
    return replace(solution, converged=plan.converged)
