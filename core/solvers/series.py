"""Solving a problem for one count of new centers after another."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..errors import TooFewSites
from ..model.candidates import list_usable_candidates
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..unserved import with_unserved_penalty
from .capacity.series import CapacitySeries
from .choice import (
    check_capacity_supported,
    check_opening_costs,
    choose_solver,
    count_useful_centers,
    solve_without_capacity,
)
from .spots import has_free_centers


def solve_series(problem: Problem, options: Options, progress: Progress) -> Iterator[Solution]:
    """Yield a solution for each count up to the problem's, or until places or sites run out.

    The series starts at 0 if there are existing facilities. It leaves closures aside. Where a count
    is too small to hold the demand, its solution serves as much as fits.
    """
    problem = with_unserved_penalty(problem.without_closures(), progress)
    check_opening_costs(problem)
    check_capacity_supported(problem)
    most = min(problem.new_count, count_possible_centers(problem))
    useful = min(most, count_useful_centers(problem))
    if not has_free_centers(problem):
        most, useful = (min(each, len(problem.sites.candidates)) for each in (most, useful))
    first = 0 if len(problem.sites.required) else 1
    if first > useful:
        raise TooFewSites(problem.new_count, 0)
    series = CapacitySeries(_solve_uncapped(problem, first, useful, options, progress), options)
    if not first:
        yield series.solve_next(problem.with_new_count(0), progress)
    for count in progress.over(range(1, most + 1)) if most else ():
        if count > useful and series.is_finished:
            return
        yield series.solve_next(problem.with_new_count(count), progress)


def count_possible_centers(problem: Problem) -> int:
    """Count the new centers that could be of use. Beside a full center, another one is."""
    if not problem.has_capacity:
        return count_useful_centers(problem)
    if has_free_centers(problem):
        return int(np.count_nonzero(problem.given.weights))
    return len(list_usable_candidates(problem, capped=True))


def _solve_uncapped(
    problem: Problem, first: int, last: int, options: Options, progress: Progress
) -> Iterator[Solution]:
    """Yield a solution for each count from `first` to `last`, as if no center ever filled up."""
    if not first:
        yield solve_without_capacity(problem.with_new_count(0), options, progress)
    if last:
        solver = choose_solver(problem.with_new_count(last), options, progress)
        for count in range(1, last + 1):
            yield solver.solve_next(problem.with_new_count(count), progress)
