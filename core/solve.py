"""Solving a problem: the entry that the public functions and the algorithms share."""

from __future__ import annotations

from dataclasses import replace

from .errors import TooFewClosable, TooHeavy
from .model.options import Options
from .model.problem import Problem
from .model.solution import Solution
from .progress import SILENT, Progress
from .solvers.capacity.solver import solve_with_capacity
from .solvers.choice import check_capacity_supported, check_opening_costs, solve_without_capacity
from .unserved import with_unserved_penalty

DEFAULTS = Options()


def solve(problem: Problem, options: Options = DEFAULTS, progress: Progress = SILENT) -> Solution:
    """Open the new centers and make the closures. Raises a `CoreError` if that cannot be done."""
    centers = len(problem.sites.existing) + problem.new_count
    if not centers:
        raise ValueError("there must be at least one center, fixed or new")
    if problem.close_count > (most := min(len(problem.sites.closable), centers - 1)):
        raise TooFewClosable(problem.close_count, most)
    check_opening_costs(problem)
    check_capacity_supported(problem)
    if not problem.close_count:
        problem = problem.without_closures()
    problem = with_unserved_penalty(problem, progress)
    if problem.has_capacity:
        return solve_with_capacity(problem, options, progress)
    return solve_without_capacity(problem, options, progress)


def solve_existing(problem: Problem, options: Options, progress: Progress) -> Solution | None:
    """Serve as much as the existing facilities alone can. Returns None if that is nothing."""
    if not len(problem.sites.existing):
        return None
    problem = problem.without_closures()
    try:
        today = solve(replace(problem.with_new_count(0), shortfall=True), options, progress)
    except TooHeavy:
        return None
    return today if problem.given.weights[today.served].any() else None
