"""Solving a problem for one count of new centers after another."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import TooFewSites
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..unserved import with_unserved_penalty
from .choice import choose_solver, count_useful_centers, has_free_centers, solve_without_capacity
from .support import check_opening_costs


def solve_series(problem: Problem, options: Options, progress: Progress) -> Iterator[Solution]:
    """Yield a solution for each count up to the problem's, or until places or sites run out.

    The series starts at 0 if there are existing facilities. It leaves capacity and closures aside.
    """
    problem = with_unserved_penalty(problem.without_closures(), progress)
    check_opening_costs(problem)
    most = min(problem.new_count, count_useful_centers(problem))
    if not has_free_centers(problem):
        most = min(most, len(problem.sites.candidates))
    if len(problem.sites.required):
        yield solve_without_capacity(problem.with_new_count(0), options, progress)
    elif not most:
        raise TooFewSites(problem.new_count, 0)
    if most:
        solver = choose_solver(problem.with_new_count(most), options, progress)
        for count in progress.over(range(1, most + 1)):
            yield solver.solve_next(problem.with_new_count(count), progress)
