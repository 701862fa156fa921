"""How many new centers: what each count achieves, and rules for choosing one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..model.options import Options
from ..model.problem import Problem
from ..progress import Progress
from ..solve import series
from .service import Loads, Service, covered, loads, overall, reach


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


def steps_of(
    problem: Problem, options: Options, service_distance: float | None, progress: Progress
) -> list[Step]:
    """A step for each count up to the problem's, or until places or sites run out."""
    weights = problem.given.weights
    return [
        Step(
            len(solution.centers) - solution.existing_count,
            solution.centers,
            solution.sites,
            loads(solution, weights),
            overall(solution, weights),
            float(reach(solution, weights, np.array([0.95]))[0]),
            None if service_distance is None else covered(problem, solution, service_distance),
            solution.converged,
        )
        for solution in series(problem, options, progress)
    ]


def first_reaching(steps: list[Step], share: float) -> Step | None:
    """The first step that has at least `share` of the demand within the service distance."""
    return next((step for step in steps if (step.covered or 0) >= share - 1e-12), None)


def knee(steps: list[Step]) -> Step:
    """The step whose mean distance lies farthest below the line from the first to the last.

    Up to it a center saves more than the series' average, and after it less. Steps that leave
    more demand unserved than the last have means that do not compare, and are passed over.
    """
    steps = [step for step in steps if step.service.unserved <= steps[-1].service.unserved]
    means = np.array([step.service.mean for step in steps])
    if len(steps) == 2 and means[1] < means[0]:
        return steps[1]
    return steps[int(np.argmax(np.linspace(means[0], means[-1], len(means)) - means))]
