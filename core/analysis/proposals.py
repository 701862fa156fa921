"""Judging somebody's proposal against the best plan with as many new centers."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..errors import NoPacking, Shortfall, TooFewPlaces, TooFewSites, TooHeavy
from ..model.options import Options
from ..model.problem import Problem
from ..model.sites import Status
from ..model.solution import Solution, score_solution, solution_from_trips
from ..model.travel import Trips
from ..progress import Progress
from ..solve import solve
from ..solvers.spots import has_free_centers


def evaluate_proposal(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Open the existing facilities, and the proposed sites in their order as the new centers."""
    built = problem.without_closures().requiring(problem.sites.proposed).with_new_count(0)
    found = solve(built, options, progress)
    planned = solution_from_trips(
        problem, found.centers, found.sites, Trips(found.labels, found.distances)
    )
    return replace(planned, nearest=found.nearest, converged=found.converged, forced=True)


def solve_best_alternative(
    problem: Problem, proposed: Solution, options: Options, progress: Progress
) -> Solution:
    """Find the best plan with as many new centers. It may use any proposed site that is allowed.

    If all of those are allowed, it is never worse than the proposal.
    """
    alternative = problem.with_new_count(len(proposed.new)).without_closures()
    allowed = np.setdiff1d(proposed.new, problem.sites.barred).astype(np.intp)
    if not has_free_centers(problem):
        alternative = replace(
            alternative, sites=alternative.sites.with_status(allowed, Status.CANDIDATE)
        )
    found = _solve_leniently(alternative, options, progress)
    is_allowed = len(allowed) == len(proposed.new)
    if is_allowed and score_solution(problem, proposed) < score_solution(problem, found):
        return replace(_with_bound_of(proposed, found), forced=found.forced)
    return found


def with_gap(problem: Problem, proposed: Solution, best: Solution) -> Solution:
    """Give the proposal the best plan's bound, unless it saves travel by serving less."""
    if score_solution(problem, proposed).unserved > score_solution(problem, best).unserved:
        return proposed
    return _with_bound_of(proposed, best)


def _with_bound_of(solution: Solution, other: Solution) -> Solution:
    """Copy a bound, which holds for every choice of sites whichever plan it was found with."""
    return replace(solution, bound=other.bound, unavoidable=other.unavoidable)


def _solve_leniently(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Solve, with fewer centers or for less of the demand if there is no other answer."""
    try:
        return solve(problem, options, progress)
    except (TooFewPlaces, TooFewSites) as error:  # Some of the proposed centers are of no use.
        if not (error.most or len(problem.sites.existing)):
            raise
        return _solve_leniently(problem.with_new_count(error.most), options, progress)
    except (Shortfall, TooHeavy, NoPacking):  # The proposal may fit only because few reach it.
        if problem.shortfall:
            raise
        return _solve_leniently(replace(problem, shortfall=True), options, progress)
