"""How many new centers: what each count achieves, and rules for choosing one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..arrays import Floats, Ints
from ..geometry.nearest import squared_distances
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..solve import series
from .service import Loads, Money, Service, covered, loads, money, overall, reach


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
    value: float  # the solution's
    money: Money
    numbers: Ints  # for each new center, from 0 and all different; one that stays keeps its own


def steps_of(
    problem: Problem, options: Options, service_distance: float | None, progress: Progress
) -> list[Step]:
    """A step for each count up to the problem's, or until places or sites run out."""
    weights = problem.given.weights
    steps: list[Step] = []
    for solution in series(problem, options, progress):
        step = Step(
            len(solution.new),
            solution.centers,
            solution.sites,
            loads(problem, solution),
            overall(solution, weights),
            float(reach(solution, weights, np.array([0.95]))[0]),
            None if service_distance is None else covered(problem, solution, service_distance),
            solution.converged,
            solution.value,
            money(problem, solution),
            _numbers(solution, steps[-1] if steps else None),
        )
        steps.append(step)
    return steps


def cheapest(steps: list[Step]) -> Step:
    """The first step that costs least, among those that serve as much as the last."""
    return min(_serving_most(steps), key=lambda step: step.money.total)


def reaching(steps: list[Step], share: float) -> list[Step]:
    """The steps that have at least `share` of the demand within the service distance."""
    return [step for step in steps if (step.covered or 0) >= share - 1e-12]


def knee(steps: list[Step], *, longest: bool = False) -> Step:
    """The step whose mean or `longest` trip lies farthest below the line from first to last.

    Up to it a center saves more than the series' average, and after it less. Steps that leave
    more demand unserved than the last have means that do not compare, and are passed over.
    """
    steps = _serving_most(steps)
    means = np.array([step.service.longest if longest else step.service.mean for step in steps])
    if len(steps) == 2 and means[1] < means[0]:
        return steps[1]
    return steps[int(np.argmax(np.linspace(means[0], means[-1], len(means)) - means))]


def _serving_most(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.service.unserved <= steps[-1].service.unserved]


def _numbers(solution: Solution, last: Step | None) -> Ints:
    """A center that stays keeps its number, and one that moves takes that of one nearby."""
    first, numbers = solution.existing_count, np.full(len(solution.new), len(solution.new) - 1)
    if last is not None and last.count:
        apart = np.sqrt(squared_distances(solution.centers[first:], last.centers[first:]))
        stays = (solution.new[:, None] == last.sites[first:]) & (apart == 0)
        rows, columns = linear_sum_assignment(apart - stays * (1 + apart.sum()))
        numbers[rows] = last.numbers[columns]
    return numbers
