"""Solving a problem. This is the one place that chooses between the engines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Callable, NamedTuple

import numpy as np

from .allocation.packing import check_capacity
from .allocation.placement import fits, overcrowded, overloads
from .allocation.tuning import CLEAR_COST, ROUGH_STEPS
from .anywhere import Anywhere, place_and_close
from .continuous import capacity as continuous_capacity
from .continuous import engine as continuous
from .discrete import capacity as discrete_capacity
from .discrete import engine as discrete
from .discrete.aims import Aim
from .discrete.coverage import Coverage
from .discrete.minimax import Minimax
from .errors import NoPacking, TooFewClosable, TooFewPlaces, TooFewSites, TooHeavy, Unsupported
from .model.objectives import TOTAL_DISTANCE, CoveredDemand, LongestDistance
from .model.options import Options, Search
from .model.problem import Problem
from .model.solution import Solution
from .progress import SILENT, Progress
from .travel.costs import usable_candidates
from .travel.straight import Straight
from .unserved import with_unserved_penalty

DEFAULTS = Options()


class Engine(NamedTuple):
    """What each engine offers."""

    place: Callable[[Problem, Options, Progress], Solution]
    place_within_capacity: Callable[[Problem, Solution, Options, Progress], Solution]
    series: Callable[[Problem, Options, Progress], Iterator[Solution]]


CONTINUOUS = Engine(continuous.place, continuous_capacity.place_within_capacity, continuous.series)
DISCRETE = Engine(discrete.place, discrete_capacity.place_within_capacity, discrete.series)


def solve(problem: Problem, options: Options = DEFAULTS, progress: Progress = SILENT) -> Solution:
    """Open the new centers and make the closures. Raises a `CoreError` where that cannot be."""
    problem = with_unserved_penalty(_checked(problem), progress.at(0))
    engine, count = _engine(problem), problem.new_count
    if not problem.capped:
        return engine.place(problem, options, progress)

    if not stands_free(problem) and count > (free := len(usable_candidates(problem, capped=True))):
        raise TooFewSites(count, free)
    # A full center leaves room for another on the same place, which only capacity can use.
    apart = min(count, most_new(problem))
    fewer = problem.asking(apart)
    if engine is CONTINUOUS and apart == count > 0:
        quickly = replace(options, search=Search.NONE, max_iterations=ROUGH_STEPS)
        rough = engine.place(problem, quickly, progress.at(0))
        if overcrowded(problem, rough) and not fits(problem, rough):
            return _from_rough_start(problem, rough, options, progress)
    uncapped = _engine(fewer).place(fewer, options, progress.part(0, 0.2))
    if fits(problem, uncapped):
        if apart == count:
            return uncapped
        if stands_free(problem):
            raise TooFewPlaces(count, apart)
    found = _within_capacity(engine, problem, uncapped, options, progress.part(0.2, 1))
    return replace(found, forced=uncapped.forced and _no_twins(problem))


def baseline(problem: Problem, options: Options, progress: Progress) -> Solution | None:
    """As much as the existing facilities alone can serve. None if that is nothing."""
    if not len(problem.sites.existing):
        return None
    problem = problem.keeping_all()
    try:
        today = solve(replace(problem.asking(0), shortfall=True), options, progress)
    except TooHeavy:
        return None
    return today if problem.given.weights[today.served].any() else None


def series(problem: Problem, options: Options, progress: Progress) -> Iterator[Solution]:
    """A solution for each count up to the problem's, or until places or sites run out.

    It starts at 0 if there are existing facilities. Capacity and closures are left aside.
    """
    problem = with_unserved_penalty(problem.keeping_all(), progress.at(0))
    _check_opening_costs(problem)
    engine, any_yet = _engine(problem), bool(len(problem.sites.required))
    if any_yet:
        today = problem.asking(0)
        yield _engine(today).place(today, options, progress.at(0))
    for solution in engine.series(problem, options, progress):
        any_yet = True
        yield solution
    if not any_yet:
        raise TooFewSites(problem.new_count, 0)


def stands_free(problem: Problem) -> bool:
    """Whether new centers stand on no site, but anywhere in the space."""
    return problem.sites.anywhere and isinstance(problem.travel, Straight)


def most_new(problem: Problem) -> int:
    """How many new centers could be of use if none ever filled up."""
    return problem.max_new if problem.sites.anywhere else len(usable_candidates(problem))


def _no_twins(problem: Problem) -> bool:
    """Whether a capacity gives no more sites to choose from."""
    capped, plain = (usable_candidates(problem, capped=each) for each in (True, False))
    return not problem.new_count or len(capped) == len(plain)


def _from_rough_start(
    problem: Problem, rough: Solution, options: Options, progress: Progress
) -> Solution:
    """Free centers, where even a `rough` placement is far from fitting.

    The best placement without capacity takes long to find, and would most likely not fit either.
    It is looked for only if the answer leaves it in doubt that capacity costs anything.
    """
    found = CONTINUOUS.place_within_capacity(problem, rough, options, progress.part(0, 0.95))
    new = found.centers[found.existing_count :]
    released = continuous.finish(problem, new, ROUGH_STEPS, progress.at(0.95))
    if released.value < (1 - CLEAR_COST) * found.value:
        return found
    uncapped = CONTINUOUS.place(problem, options, progress.part(0.95, 1))
    return found if overloads(problem, uncapped) else uncapped


def _within_capacity(
    engine: Engine, problem: Problem, uncapped: Solution, options: Options, progress: Progress
) -> Solution:
    """The best plan that overloads no center.

    Without a shortfall, all demand that can reach a center must fit. Sites that few people can
    reach would meet that rule easily. So a plan is refused if it serves clearly less than one
    with a shortfall would: by over half of what a center serves on average.
    """
    place, weights = engine.place_within_capacity, problem.given.weights
    if problem.shortfall or np.isinf(problem.penalty):
        return place(problem, uncapped, options, progress)
    first, second = progress.split(2)
    short = place(replace(problem, shortfall=True), uncapped, options, first)
    if not short.left_out.any():
        return short
    enough, proven = weights[short.served].sum() * (1 - 0.5 / len(short.sites)), False
    try:
        complete = place(problem, short, options, second)
        if weights[complete.served].sum() >= enough:
            return complete
    except NoPacking as error:
        proven = error.proven
    check_capacity(problem.loads * short.reaching, problem.sites.capacity(short.sites))
    raise NoPacking(proven)


def _engine(problem: Problem) -> Engine:
    aim, objective = _aim(problem), problem.demand.objective
    if not stands_free(problem) or (problem.close_count and not problem.new_count):
        place, series = partial(discrete.place, aim=aim), partial(discrete.series, aim=aim)
        return DISCRETE._replace(place=place, series=series)
    if aim and problem.new_count:
        free = Anywhere(aim, objective.distance if isinstance(objective, CoveredDemand) else None)
        return CONTINUOUS._replace(place=free.place, series=free.series)
    return CONTINUOUS._replace(place=place_and_close) if problem.close_count else CONTINUOUS


def _aim(problem: Problem) -> Aim | None:
    """The search that follows the one for least travel, unless the objective is a sum of trips."""
    objective = problem.demand.objective
    if isinstance(objective, CoveredDemand):
        return partial(Coverage.of, objective.distance)
    return Minimax.of if isinstance(objective, LongestDistance) else None


def _checked(problem: Problem) -> Problem:
    """The problem, with every existing facility required if none is to close."""
    centers = len(problem.sites.existing) + problem.new_count
    if not centers:
        raise ValueError("there must be at least one center, fixed or new")
    if problem.close_count > (most := min(len(problem.sites.closable), centers - 1)):
        raise TooFewClosable(problem.close_count, most)
    _check_opening_costs(problem)
    if problem.capped and _aim(problem):
        raise Unsupported(problem.demand.objective.NAME, Unsupported.CAPACITY)
    return problem if problem.close_count else problem.keeping_all()


def _check_opening_costs(problem: Problem) -> None:
    """Money can be set against the total distance alone."""
    if problem.new_count and problem.sites.priced_apart:
        if problem.demand.objective != TOTAL_DISTANCE:
            raise Unsupported(problem.demand.objective.NAME, Unsupported.OPENING_COSTS)
        if not 0 < problem.travel_price < float("inf"):
            raise ValueError("the price of travel must be finite and above zero")
