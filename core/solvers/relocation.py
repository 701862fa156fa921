"""Closing facilities and placing free centers together, for a sum of trips.

1. Choose closures and new sites among the places of demand.
2. Do that again with each of a few of those facilities kept open, since a runner-up among sites
   may win once the new centers move freely.
3. For each set of closures, place the free centers by k-means. Keep the best plan.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ..geometry.places import Places
from ..model.coreset import build_coreset, split_into_cells
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution, score_solution
from ..progress import Progress
from ..travel.straight import build_straight_problem
from .kmeans.solver import KMeansSolver, finish_with_lloyd
from .on_sites import SiteSolver
from .spots import with_places_as_spots

RUNNERS_UP = 3  # Step 2 tries keeping this many of the closed facilities.
RUNNER_UP_EFFORT = 0.25  # It only decides the closures, for which this share of the work is enough.
CELLS_PER_CENTER = 50  # This many cells of spread demand tell what closing a center costs.
LEAST_CELLS = 10_000  # Up to this many samples are searched as they are.


def find_least_travel(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Place free centers, and make any closures, for the problem's `demand.trip_sum`."""
    if problem.close_count:
        return _close_and_place(problem, options, progress)
    return KMeansSolver(problem, options).solve(progress)


def _close_and_place(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Take steps 1 to 3."""
    among = with_places_as_spots(_with_coarser_samples(problem, progress), progress)
    plans = [SiteSolver(among, options, progress).solve(progress)]
    for site in plans[0].closed(among)[: RUNNERS_UP if problem.kept_count else 0]:
        kept = among.requiring(np.array([site]))
        plans.append(SiteSolver(kept, options, progress).solve(progress, RUNNER_UP_EFFORT))
    found = []
    for plan in plans:
        left = problem.after_closing(plan.closed(problem))
        found.append(finish_with_lloyd(left, plan.new_centers, options.max_iterations, progress))
        if left.new_count <= left.max_new:
            found.append(KMeansSolver(left, options).solve(progress))
    return min(found, key=partial(score_solution, problem))


def _with_coarser_samples(problem: Problem, progress: Progress) -> Problem:
    """Replace the samples of spread demand by cells. Unlike real places, they need not be kept."""
    demand, centers = problem.demand, len(problem.sites.existing) + problem.new_count
    size = max(CELLS_PER_CENTER * centers, LEAST_CELLS)
    if problem.spread is not None and len(demand) > size:
        cells = build_coreset(demand, split_into_cells(demand, [size], progress)[0])
        given = Places.of(demand.space.project(cells.points), cells.weights, demand.space)
        coarse = build_straight_problem(given, problem.sites, demand.trip_sum, progress)
        coarse = coarse.with_new_count(problem.new_count).with_close_count(problem.close_count)
        if coarse.max_new >= problem.new_count:
            return coarse
    return replace(problem, objective=demand.trip_sum)
