"""How many new centers: what each count achieves, and rules for choosing one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..arrays import Floats, Ints
from ..geometry.nearest import squared_distances
from ..model.objectives import Standing, charged
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import NO_SITE, Solution, solution_of, standing
from ..progress import Progress
from ..solve import series
from ..travel.straight import to_nearest
from .service import Loads, Money, Service, covered, loads, money, overall, reach

SMALL_GAIN = 1 / 3  # A center that gains less than this share of the largest gain is one too many.


@dataclass(frozen=True)
class Step:
    """What one count achieves. It keeps no labels, so a long series stays small."""

    count: int
    centers: Floats
    sites: Ints
    loads: Loads
    service: Service
    p95: float
    covered: float | None
    converged: bool
    standing: Standing
    money: Money
    cost_of_all: float  # the money, if demand without a center pays for the problem's penalty
    numbers: Ints  # for each new center, from 0 and all different; one that stays keeps its own


def steps_of(
    problem: Problem, options: Options, service_distance: float | None, progress: Progress
) -> list[Step]:
    """A step for each count up to the problem's, or until places or sites run out."""
    weights = problem.given.weights
    steps: list[Step] = []
    for solution in series(problem, options, progress):
        spent = money(problem, solution)
        travel = float((weights * charged(solution.distances, problem.penalty)).sum())
        step = Step(
            len(solution.new),
            solution.centers,
            solution.sites,
            loads(problem, solution),
            overall(solution, weights),
            float(reach(solution, weights, np.array([0.95]))[0]),
            None if service_distance is None else covered(problem, solution, service_distance),
            solution.converged,
            standing(problem, solution),
            spent,
            spent.opening + problem.travel_price * travel,
            _numbers(solution, steps[-1] if steps else None),
        )
        steps.append(step)
    return steps


def solution_at(problem: Problem, step: Step, progress: Progress) -> Solution:
    """A step keeps no trips, so they are measured again."""
    if NO_SITE in step.sites:
        trips = to_nearest(problem.given, step.centers, progress)
    else:
        trips = problem.travel.nearest(problem.given, step.sites, progress)
    return solution_of(problem, step.centers, step.sites, trips)


def cheapest(steps: list[Step]) -> Step:
    """The first step that costs least."""
    return min(_comparable(steps), key=lambda step: step.cost_of_all)


def reaching(steps: list[Step], share: float) -> list[Step]:
    """The steps that have at least `share` of the demand within the service distance."""
    return [step for step in steps if (step.covered or 0) >= share - 1e-12]


def last_worthwhile(steps: list[Step]) -> Step | None:
    """The step before the first whose gain is small beside the largest so far.

    If no step gains anything, it is the first. None if the gains are still large at the end.
    """
    steps = _comparable(steps)
    gains = -np.diff([step.standing.loss for step in steps])
    if len(gains) and gains.max() <= 0:
        return steps[0]
    small = np.flatnonzero(gains < SMALL_GAIN * np.maximum.accumulate(gains))
    return steps[small[0]] if len(small) else None


def _comparable(steps: list[Step]) -> list[Step]:
    """Where no penalty stands for unserved demand, a step that serves less is out of the race."""
    return [step for step in steps if step.standing.unserved <= steps[-1].standing.unserved]


def _numbers(solution: Solution, last: Step | None) -> Ints:
    """A center that stays keeps its number, and one that moves takes that of one nearby."""
    first, numbers = solution.existing_count, np.full(len(solution.new), len(solution.new) - 1)
    if last is not None and last.count:
        apart = np.sqrt(squared_distances(solution.centers[first:], last.centers[first:]))
        stays = (solution.new[:, None] == last.sites[first:]) & (apart == 0)
        rows, columns = linear_sum_assignment(apart - stays * (1 + apart.sum()))
        numbers[rows] = last.numbers[columns]
    return numbers
