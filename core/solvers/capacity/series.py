"""One count of new centers after another, where centers can fill up.

1. Add a center to the last count's plan, and search on from there with part of the work. If the
   demand does not fit, serve as much as does.
2. Unless that plan shows that capacity plainly binds, look at the count's plan without capacity.
   If it overloads no center, it is the answer.

Where capacity hardly bound at the last count, step 2 comes first, and often spares step 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...arrays import NO_CENTER
from ...errors import NoPacking, Shortfall, TooHeavy
from ...model.options import Effort, Options
from ...model.problem import Problem
from ...model.solution import Solution, solution_from_trips
from ...model.travel import Trips
from ...objectives.base import LloydObjective
from ...progress import Progress
from . import tuning
from .limits.solver import place_with_limit
from .overflow import check_fits, overloads
from .solver import (
    covers_with_few,
    diverts_many,
    for_least_travel,
    minimize_travel,
    with_needed_shortfall,
)


class CapacitySeries:
    """Keeps the plans of the last count, for the next to start from."""

    def __init__(self, uncapped: Iterator[Solution], options: Options) -> None:
        """`uncapped` yields the series without capacity, and is followed only as far as needed."""
        self._series, self._options = uncapped, options
        self._uncapped: Solution | None = None
        self._last: Solution | None = None
        self._last_least_travel: Solution | None = None

    @property
    def is_finished(self) -> bool:
        """Whether in the last count's plan everybody has room at the nearest center."""
        return (
            self._last is not None and self._last.nearest_served and not self._last.left_out.any()
        )

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for one more center than in the last call."""
        last, is_sum = self._last, isinstance(problem.objective, LloydObjective)
        found = None
        if (
            last
            and self._uncapped
            and (is_sum or covers_with_few(problem))
            and diverts_many(problem, last)
        ):
            found = self._serve_most(problem, self._uncapped, progress)
            if diverts_many(problem, found):
                return found
        uncapped = self._catch_up(problem.new_count)
        if len(uncapped.new) == problem.new_count and not overloads(problem, uncapped):
            self._last = self._last_least_travel = uncapped
            return uncapped
        return found if found and is_sum else self._serve_most(problem, uncapped, progress)

    def _catch_up(self, count: int) -> Solution:
        """The plan without capacity. It has fewer new centers if it had no use for more."""
        solution = self._uncapped or next(self._series)
        while len(solution.new) < count and (following := next(self._series, None)):
            solution = following
        self._uncapped = solution
        return solution

    def _serve_most(self, problem: Problem, uncapped: Solution, progress: Progress) -> Solution:
        problem = with_needed_shortfall(problem)
        if problem.new_count and not problem.shortfall:
            with suppress(NoPacking, Shortfall, TooHeavy):
                return self._search(problem, uncapped, progress)
        try:
            return self._search(replace(problem, shortfall=True), uncapped, progress)
        except TooHeavy:  # No row fits anywhere, which new centers may yet change.
            if problem.new_count:
                raise
        rows = len(problem.given)
        nowhere = Trips(np.full(rows, NO_CENTER, np.int32), np.full(rows, np.inf))
        nobody = solution_from_trips(problem, uncapped.centers, uncapped.sites, nowhere)
        return replace(nobody, nearest=uncapped.distances)

    def _search(self, problem: Problem, uncapped: Solution, progress: Progress) -> Solution:
        check_fits(problem, uncapped)
        options, start = self._options, self._last_least_travel or uncapped
        share = tuning.SERIES_SHARE if problem.new_count else 1
        if isinstance(problem.objective, LloydObjective):
            found = fitting = minimize_travel(problem, start, options, share, progress)
        else:
            travel = for_least_travel(problem, progress)
            fitting = minimize_travel(travel, start, options, share * tuning.START_SHARE, progress)
            others = [uncapped, self._last] if self._last else [uncapped]
            effort = Effort(options.seed, options.effort * share)
            found = place_with_limit(problem, fitting, others, effort, progress)
        self._last, self._last_least_travel = found, fitting
        return found
