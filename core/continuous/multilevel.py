"""The multilevel search: local search on ever finer coresets."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..model.coreset import cells, coreset
from ..model.demand import Demand
from ..model.problem import Problem
from ..progress import Progress
from . import tuning
from .lloyd import lloyd
from .local_search import local_search


def levels_of(problem: Problem, progress: Progress) -> list[Demand]:
    """The coresets, the coarsest first."""
    size = (
        tuning.BASE_CELLS
        + tuning.CELLS_PER_NEW * problem.new_count
        + tuning.CELLS_PER_REQUIRED * len(problem.sites.required)
    )
    cuts = cells(problem.demand, [size * finer for finer, _ in tuning.LEVELS], progress)
    return [coreset(problem.demand, starts) for starts in cuts]


def allowance(problem: Problem) -> float:
    """How many times the levels' sweeps this problem gets."""
    places, count = len(problem.demand), problem.new_count
    small = max((tuning.FULL_SIZE / places) ** tuning.SIZE_EXPONENT, 1)
    few = min(tuning.LEAST_SHARE + count / tuning.COUNT_PER_SHARE, 1)
    many = min((tuning.MANY_CENTERS / count) ** tuning.MANY_EXPONENT, 1)
    useful = min(max(places / tuning.PLACES_PER_ALLOWANCE, 1), tuning.MOST_ALLOWANCE)
    return float(min(few * small, useful) * many)


def multilevel_search(
    levels: list[Demand],
    centers: Floats,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Search on each level in turn, with `effort` times its sweeps."""
    for level, (_, sweeps), stretch in zip(levels, tuning.LEVELS, progress.split(len(levels))):
        centers = local_search(level, centers, round(effort * sweeps), rng, stretch)
    return lloyd(levels[-1], centers, tuning.LAST_LEVEL_STEPS, progress.at(1)).centers
