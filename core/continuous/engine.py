"""From a problem to a solution: seed, search on coresets, and finish on the real places."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import NO_CENTER, Floats
from ..errors import TooFewPlaces
from ..geometry.nearest import nearest
from ..model.demand import Demand
from ..model.options import Options, Search
from ..model.problem import Problem
from ..model.solution import NO_SITE, Solution, by_falling_demand, by_row, solution_of
from ..progress import Progress
from ..travel.straight import to_centers, to_nearest
from . import tuning
from .lloyd import Iterate, lloyd
from .multilevel import allowance, levels_of, multilevel_search
from .seeding import plus_plus, seed_centers


def place(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Add the new centers, capacity aside."""
    count, fixed = problem.new_count, problem.required_points
    if count > problem.max_new:
        raise TooFewPlaces(count, problem.max_new)
    if count == 0:
        nobody = problem.demand.assign(fixed[:0], progress)
        return _by_place(problem, Iterate(fixed[:0], nobody, converged=True), progress)
    rng = np.random.default_rng(options.seed)
    if options.search is Search.NONE:
        centers = seed_centers(problem.demand, fixed, count, options, rng, progress.part(0, 0.5))
        return finish(problem, centers, options.max_iterations, progress.part(0.5, 1))

    levels, found = levels_of(problem, progress.at(0)), []
    for turn, stretch in enumerate(progress.part(0, 0.85).split(options.effort)):
        centers = seed_centers(levels[0], fixed, count, options, rng, stretch.part(0, 0.1))
        effort = allowance(problem) * (tuning.RESTART_LENGTH if turn else 1)
        found.append(multilevel_search(levels, centers, effort, rng, stretch.part(0.1, 1)))
    best, demand = min(found, key=levels[-1].total), problem.demand
    if _bends(levels[0], best):
        effort, here = options.effort * allowance(problem), progress.at(0.85)
        best, demand = _searched_again(levels, best, effort, rng, here), demand.on_geodesics()
    return _finish(problem, demand, best, options.max_iterations, progress.part(0.85, 1))


def series(problem: Problem, options: Options, progress: Progress) -> Iterator[Solution]:
    """A solution for each count from 1, until places run out. Each starts from the one before."""
    rng, demand = np.random.default_rng(options.seed), problem.demand
    centers = demand.points[:0]
    for count, stretch in enumerate(progress.split(min(problem.new_count, problem.max_new)), 1):
        step, left, judged = problem.asking(count), demand, demand
        if len(centers):
            distances = nearest(demand.points, centers, stretch.at(0))[1]
            left = replace(demand, fallback=np.minimum(demand.fallback, distances))
        start = np.vstack([centers, plus_plus(left, 1, rng, stretch.at(0))])
        if options.search is not Search.NONE:
            effort = options.effort * max(
                allowance(step) * tuning.SERIES_SHARE, tuning.SERIES_LEAST
            )
            levels = levels_of(step, stretch.at(0))
            searched = multilevel_search(levels, start, effort, rng, stretch.part(0, 0.8))
            if _bends(levels[0], searched):
                judged = demand.on_geodesics()
                searched = _searched_again(levels, searched, effort, rng, stretch.at(0.8))
            # Judged on the real places, no count can end worse than the one before.
            start = min(searched, start, key=judged.total)
        solution = _finish(step, judged, start, options.max_iterations, stretch.part(0.8, 1))
        centers = solution.centers[solution.existing_count :]
        yield solution


def finish(problem: Problem, centers: Floats, limit: int, progress: Progress) -> Solution:
    """Iterate on the real places, and number the new centers by falling demand."""
    return _finish(problem, problem.demand, centers, limit, progress)


def _finish(
    problem: Problem, demand: Demand, centers: Floats, limit: int, progress: Progress
) -> Solution:
    """The same by this `demand`'s costs, and again by geodesics if the trips turn out long."""
    ascending = np.arange(len(centers))
    last = lloyd(demand, centers, limit, progress.part(0, 0.9))
    # A tie goes to the lower number, so renumbering can hand a place to another center.
    for _ in range(tuning.RENUMBERINGS):
        order = by_falling_demand(last.centers, last.labels, demand.weights)
        if np.array_equal(order, ascending):
            break
        last = lloyd(demand, last.centers[order], limit if last.converged else 0, progress.at(0.9))
    found = _by_place(problem, last, progress.part(0.9, 1))
    if limit and len(centers) and demand.bends(problem.given.weights, found.distances):
        return _finish(problem, demand.on_geodesics(), last.centers, limit, progress.at(1))
    return found


def _bends(cells: Demand, centers: Floats) -> bool:
    return cells.bends(cells.weights, np.minimum(nearest(cells.points, centers)[1], cells.fallback))


def _searched_again(
    levels: list[Demand],
    centers: Floats,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """By geodesics, the best layout may be another than by chords."""
    levels = [level.on_geodesics() for level in levels]
    return multilevel_search(levels, centers, effort, rng, progress)


def _by_place(problem: Problem, last: Iterate, progress: Progress) -> Solution:
    first = len(problem.sites.required)
    labels = np.where(last.labels == NO_CENTER, problem.nearest_required, last.labels + first)
    centers = np.vstack([problem.required_points, last.centers])
    sites = np.append(problem.sites.required, np.full(len(last.centers), NO_SITE))
    trips = by_row(
        problem,
        to_centers(problem.demand, centers, labels, progress),
        to_nearest(problem.weightless, centers, progress.at(1)),
    )
    return replace(solution_of(problem, centers, sites, trips), converged=last.converged)
