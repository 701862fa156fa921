"""Solving a problem whose centers can fill up.

1. Solve it without capacity. If that overloads no center, it is the answer.
2. Otherwise hand it to the capacity solver as a start.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..errors import NoPacking, TooFewPlaces, TooFewSites
from ..model.candidates import usable_candidates
from ..model.options import Options, Search
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from .capacity import anywhere, on_sites
from .capacity.packing import check_capacity
from .capacity.placement import check_fits, is_overcrowded, overloads
from .capacity.tuning import BINDING_TRAVEL_SHARE, ROUGH_LLOYD_STEPS
from .choice import (
    count_useful_centers,
    has_free_centers,
    places_free_centers,
    solve_without_capacity,
)
from .kmeans.solver import finish


def solve_with_capacity(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Open the new centers and make the closures so that no center is overloaded."""
    count, free = problem.new_count, has_free_centers(problem)
    if not free and count > (sites := len(usable_candidates(problem, capped=True))):
        raise TooFewSites(count, sites)
    # Beside a full center there is use for another on the same place, but only under a capacity.
    useful = min(count, count_useful_centers(problem))
    if free and useful == count > 0 and not problem.close_count:
        quickly = replace(options, search=Search.NONE, max_iterations=ROUGH_LLOYD_STEPS)
        rough = solve_without_capacity(problem, quickly, progress)
        if is_overcrowded(problem, rough) and not check_fits(problem, rough):
            return _solve_from_rough_start(problem, rough, options, progress)
    uncapped = solve_without_capacity(problem.with_new_count(useful), options, progress)
    if check_fits(problem, uncapped):
        if useful == count:
            return uncapped
        if free:
            raise TooFewPlaces(count, useful)
    found = _solve_from(problem, uncapped, options, progress)
    more_sites = len(usable_candidates(problem, capped=True)) > len(usable_candidates(problem))
    return replace(found, forced=uncapped.forced and not (count and more_sites))


def _solve_from_rough_start(
    problem: Problem, rough: Solution, options: Options, progress: Progress
) -> Solution:
    """Place free centers, where even a `rough` placement is far from fitting.

    The best placement without capacity takes long to find, and would most likely not fit either.
    It is looked for only if the answer leaves it in doubt that capacity costs anything.
    """
    found = anywhere.place_within_capacity(problem, rough, options, progress)
    released = finish(problem, found.new_centers, ROUGH_LLOYD_STEPS, progress)
    if released.value < (1 - BINDING_TRAVEL_SHARE) * found.value:
        return found
    uncapped = solve_without_capacity(problem, options, progress)
    return found if overloads(problem, uncapped) else uncapped


def _solve_from(
    problem: Problem, uncapped: Solution, options: Options, progress: Progress
) -> Solution:
    """Find the best plan that overloads no center.

    Without a shortfall, all demand that can reach a center must fit. Sites that few people can
    reach would meet that rule easily. So a plan is refused if it serves clearly less than one
    with a shortfall would: by over half of what a center serves on average.
    """
    free, weights = places_free_centers(problem), problem.given.weights
    place = anywhere.place_within_capacity if free else on_sites.place_within_capacity
    if problem.shortfall or np.isinf(problem.penalty):
        return place(problem, uncapped, options, progress)
    short = place(replace(problem, shortfall=True), uncapped, options, progress)
    if not short.left_out.any():
        return short
    enough, proven = weights[short.served].sum() * (1 - 0.5 / len(short.sites)), False
    try:
        complete = place(problem, short, options, progress)
        if weights[complete.served].sum() >= enough:
            return complete
    except NoPacking as error:
        proven = error.proven
    check_capacity(problem.loads * short.reaching, problem.sites.capacity(short.sites))
    raise NoPacking(proven)
