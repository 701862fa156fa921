"""Solving a problem whose centers can fill up.

1. Solve it without capacity. If that overloads no center, it is the answer. This is left
   out where the existing facilities or a rough plan show that it would overload some.
2. Otherwise hand it to the capacity solver as a start, which finds the least travel.
3. For the most demand covered or the shortest longest trip, search on from both plans.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...errors import NoPacking, TooFewPlaces, TooFewSites
from ...model.candidates import list_usable_candidates
from ...model.options import Effort, Options, Search
from ...model.problem import Problem
from ...model.solution import Solution
from ...objectives.base import LloydObjective
from ...objectives.total_distance import TOTAL_DISTANCE
from ...progress import Progress
from ...unserved import with_unserved_penalty
from ..choice import count_useful_centers, places_free_centers, solve_without_capacity
from ..kmeans.solver import finish_with_lloyd
from ..spots import has_free_centers
from . import anywhere, on_sites
from .allocation.packing import check_capacity
from .islands import check_islands
from .limits.solver import place_with_limit
from .overflow import cannot_relieve, check_fits, is_overcrowded, overloads
from .tuning import (
    BINDING_SHARE,
    BINDING_TRAVEL_SHARE,
    FEW_NEW_CENTERS,
    ROUGH_LLOYD_STEPS,
    START_SHARE,
)


def solve_with_capacity(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Open the new centers and make the closures so that no center is overloaded."""
    problem = with_needed_shortfall(problem)
    count, free = problem.new_count, has_free_centers(problem)
    if not free and count > (sites := len(list_usable_candidates(problem, capped=True))):
        raise TooFewSites(count, sites)
    # Beside a full center there is use for another on the same place, but only under a capacity.
    useful = min(count, count_useful_centers(problem))
    is_sum, found = isinstance(problem.objective, LloydObjective), None
    if not free and (today := _find_overflowing_today(problem, options, progress)):
        check_fits(problem, today)
        if is_sum:
            return minimize_travel(problem, today, options, 1, progress)
        return _solve_with_limit(problem, today, options, progress)
    if is_sum and free and useful == count > 0 and not problem.close_count:
        if rough := _find_overcrowded_start(problem, options, progress):
            return _solve_from_rough_start(problem, rough, options, progress)
    elif covers_with_few(problem) and useful == count > 0:
        found = _cover_from_rough_start(problem, options, progress)
        if found and diverts_many(problem, found):
            return found
    uncapped = solve_without_capacity(problem.with_new_count(useful), options, progress)
    if check_fits(problem, uncapped):
        if useful == count:
            return uncapped
        if free:
            raise TooFewPlaces(count, useful)
    if is_sum:
        found = minimize_travel(problem, uncapped, options, 1, progress)
    else:
        found = _solve_with_limit(problem, uncapped, options, progress, found)
    more_sites = len(list_usable_candidates(problem, capped=True)) > len(
        list_usable_candidates(problem)
    )
    return replace(found, forced=uncapped.forced and not (count and more_sites))


def with_needed_shortfall(problem: Problem) -> Problem:
    """The most demand covered always allows a shortfall, since it need not serve everybody."""
    return replace(problem, shortfall=True) if problem.objective.MAXIMIZED else problem


def covers_with_few(problem: Problem) -> bool:
    """Whether the aim is coverage, with so few new centers that any start will do."""
    return problem.objective.MAXIMIZED and problem.new_count <= FEW_NEW_CENTERS


def for_least_travel(problem: Problem, progress: Progress) -> Problem:
    """Return the problem with the least total distance as its aim."""
    travel = replace(problem, objective=TOTAL_DISTANCE, unserved_cost=None, unserved_penalty=None)
    return with_unserved_penalty(travel, progress)


def _find_overflowing_today(
    problem: Problem, options: Options, progress: Progress
) -> Solution | None:
    """Return today's plan without capacity, if it proves that step 1 can be left out."""
    has_choice = 0 < problem.new_count < len(list_usable_candidates(problem))
    if not (has_choice and len(problem.sites.existing)):
        return None
    if problem.close_count or problem.new_count > FEW_NEW_CENTERS:
        return None
    today = solve_without_capacity(problem.with_new_count(0), options, progress)
    return today if today.served.all() and cannot_relieve(problem, today) else None


def _find_overcrowded_start(
    problem: Problem, options: Options, progress: Progress
) -> Solution | None:
    """Return a quick plan for a sum of trips without capacity, if that is far from fitting."""
    quickly = replace(options, search=Search.NONE, max_iterations=ROUGH_LLOYD_STEPS)
    rough = solve_without_capacity(problem, quickly, progress)
    return rough if is_overcrowded(problem, rough) and not check_fits(problem, rough) else None


def _cover_from_rough_start(
    problem: Problem, options: Options, progress: Progress
) -> Solution | None:
    """Cover the most without first solving the problem without capacity, which takes longer."""
    rough = _find_overcrowded_start(for_least_travel(problem, progress), options, progress)
    return _solve_with_limit(problem, rough, options, progress) if rough else None


def diverts_many(problem: Problem, found: Solution) -> bool:
    """Whether capacity plainly binds, since much demand finds no room at its nearest center."""
    weights = problem.given.weights
    return bool(weights[found.left_out | (found.detours > 0)].sum() > BINDING_SHARE * weights.sum())


def _solve_with_limit(
    problem: Problem,
    start: Solution,
    options: Options,
    progress: Progress,
    fitting: Solution | None = None,
) -> Solution:
    """Search for an aim with a limit, from a `start` that need not fit and any `fitting` plan."""
    if fitting is None:
        travel = for_least_travel(problem, progress)
        fitting = minimize_travel(travel, start, options, START_SHARE, progress)
    effort = Effort(options.seed, options.effort)
    return place_with_limit(problem, fitting, [start], effort, progress)


def _solve_from_rough_start(
    problem: Problem, rough: Solution, options: Options, progress: Progress
) -> Solution:
    """Place free centers, where even a `rough` placement is far from fitting.

    The best placement without capacity takes long to find, and would most likely not fit either.
    It is looked for only if the answer leaves it in doubt that capacity costs anything.
    """
    found = anywhere.place_within_capacity(problem, rough, options, 1, progress)
    released = finish_with_lloyd(problem, found.new_centers, ROUGH_LLOYD_STEPS, progress)
    if released.value < (1 - BINDING_TRAVEL_SHARE) * found.value:
        return found
    uncapped = solve_without_capacity(problem, options, progress)
    return found if overloads(problem, uncapped) else uncapped


def minimize_travel(
    problem: Problem, uncapped: Solution, options: Options, share: float, progress: Progress
) -> Solution:
    """Find the least sum of trips that overloads no center, with this `share` of the usual work.

    Without a shortfall, all demand that can reach a center must fit. Sites that few people can
    reach would meet that rule easily. So a plan is refused if it serves clearly less than one
    with a shortfall would: by over half of what a center serves on average.
    """
    free, weights = places_free_centers(problem), problem.given.weights
    place = anywhere.place_within_capacity if free else on_sites.place_within_capacity
    if not problem.shortfall:
        check_islands(problem, progress)
    if problem.shortfall or np.isinf(problem.penalty):
        return place(problem, uncapped, options, share, progress)
    short = place(replace(problem, shortfall=True), uncapped, options, share, progress)
    if not short.left_out.any():
        return short
    enough, proven = weights[short.served].sum() * (1 - 0.5 / len(short.sites)), False
    try:
        complete = place(problem, short, options, share, progress)
        if weights[complete.served].sum() >= enough:
            return complete
    except NoPacking as error:
        proven = error.proven
    check_capacity(problem.loads * short.reaching, problem.sites.capacity(short.sites))
    raise NoPacking(proven)
