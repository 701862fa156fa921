"""Solving a problem. This is the one place that chooses between the engines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Callable, NamedTuple

from .allocation.placement import fits
from .continuous import capacity as continuous_capacity
from .continuous import engine as continuous
from .discrete import capacity as discrete_capacity
from .discrete import engine as discrete
from .errors import TooFewPlaces, TooFewSites, TooHeavy
from .model.options import Options
from .model.problem import Problem
from .model.solution import Solution
from .progress import SILENT, Progress
from .travel.straight import Straight

DEFAULTS = Options()


class Engine(NamedTuple):
    """What each engine offers."""

    place: Callable[[Problem, Options, Progress], Solution]
    place_within_capacity: Callable[[Problem, Solution, Options, Progress], Solution]
    series: Callable[[Problem, Options, Progress], Iterator[Solution]]


CONTINUOUS = Engine(continuous.place, continuous_capacity.place_within_capacity, continuous.series)
DISCRETE = Engine(discrete.place, discrete_capacity.place_within_capacity, discrete.series)


def solve(problem: Problem, options: Options = DEFAULTS, progress: Progress = SILENT) -> Solution:
    """Open the new centers. Raises a `CoreError` where that cannot be done."""
    if not len(problem.sites.required) + problem.new_count:
        raise ValueError("there must be at least one center, fixed or new")
    engine, count = _engine(problem), problem.new_count
    if not problem.capped:
        return engine.place(problem, options, progress)

    # A full center leaves room for another on the same place, which only capacity can use.
    apart = min(count, problem.max_new) if engine is CONTINUOUS else count
    uncapped = engine.place(problem.asking(apart), options, progress.part(0, 0.2))
    if not fits(problem, uncapped):
        return engine.place_within_capacity(problem, uncapped, options, progress.part(0.2, 1))
    if apart < count:
        raise TooFewPlaces(count, apart)
    return uncapped


def baseline(problem: Problem, options: Options, progress: Progress) -> Solution | None:
    """As much as the existing facilities alone can serve. None if that is nothing."""
    if not len(problem.sites.required):
        return None
    try:
        today = solve(replace(problem.asking(0), shortfall=True), options, progress)
    except TooHeavy:
        return None
    return today if problem.given.weights[today.served].any() else None


def series(problem: Problem, options: Options, progress: Progress) -> Iterator[Solution]:
    """A solution for each count up to the problem's, or until places or sites run out.

    It starts at 0 if there are existing facilities. Capacity is left aside.
    """
    engine, any_yet = _engine(problem), bool(len(problem.sites.required))
    if any_yet:
        yield engine.place(problem.asking(0), options, progress.at(0))
    for solution in engine.series(problem, options, progress):
        any_yet = True
        yield solution
    if not any_yet:
        raise TooFewSites(problem.new_count, 0)


def _engine(problem: Problem) -> Engine:
    return (
        CONTINUOUS if problem.sites.anywhere and isinstance(problem.travel, Straight) else DISCRETE
    )
