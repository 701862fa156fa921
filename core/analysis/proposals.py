"""Judging somebody's proposal against the best plan with as many new centers."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..errors import NoPacking, Shortfall, TooFewPlaces, TooFewSites, TooHeavy
from ..model.options import Options
from ..model.problem import Problem
from ..model.sites import Status
from ..model.solution import Solution, solution_of, standing
from ..model.travel import Trips
from ..progress import Progress
from ..solve import solve, stands_free


def proposal(problem: Problem, options: Options, progress: Progress) -> Solution:
    """The existing facilities, and the proposed sites in their own order as the new centers."""
    built = problem.keeping_all().keeping(problem.sites.proposed).asking(0)
    found = solve(built, options, progress)
    planned = solution_of(problem, found.centers, found.sites, Trips(found.labels, found.distances))
    return replace(planned, nearest=found.nearest, converged=found.converged, forced=True)


def best_rival(
    problem: Problem, proposed: Solution, options: Options, progress: Progress
) -> Solution:
    """The best plan with as many new centers. It may use the proposed sites that are not barred.

    If none is, it is never worse than the proposal.
    """
    rival = problem.asking(len(proposed.new)).keeping_all()
    allowed = np.setdiff1d(proposed.new, problem.sites.barred).astype(np.intp)
    if not stands_free(problem):
        rival = replace(rival, sites=rival.sites.marking(allowed, Status.CANDIDATE))
    found = _best(rival, options, progress)
    if len(allowed) == len(proposed.new) and standing(problem, proposed) < standing(problem, found):
        return replace(with_bound_of(proposed, found), forced=found.forced)
    return found


def with_gap(problem: Problem, proposed: Solution, best: Solution) -> Solution:
    """The proposal with the best plan's bound, unless it saves travel by serving less."""
    if standing(problem, proposed).unserved > standing(problem, best).unserved:
        return proposed
    return with_bound_of(proposed, best)


def with_bound_of(solution: Solution, other: Solution) -> Solution:
    """A bound holds for every choice of sites, whichever plan it was found with."""
    return replace(solution, bound=other.bound, unavoidable=other.unavoidable)


def _best(rival: Problem, options: Options, progress: Progress) -> Solution:
    try:
        return solve(rival, options, progress)
    except (TooFewPlaces, TooFewSites) as error:  # Some of the proposed centers are of no use.
        if not (error.most or len(rival.sites.existing)):
            raise
        return _best(rival.asking(error.most), options, progress)
    except (Shortfall, TooHeavy, NoPacking):  # The proposal may fit only because few reach it.
        if rival.shortfall:
            raise
        return _best(replace(rival, shortfall=True), options, progress)
