"""From a prepared problem to a result: start, search, and finish on the real points."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from .arrays import Floats
from .demand import Demand
from .errors import TooFewPlaces
from .iteration import Placement, iterate
from .problem import Problem
from .progress import SILENT, Progress
from .result import Result, by_falling_demand, from_places
from .search import improve
from .starts import Method, start
from .summary import split, summarise

# The search's summaries: how many times finer each is than the first, and its sweeps.
LADDER = ((1, 10), (3, 2), (12, 0))


class Search(IntEnum):
    """How hard to look for a better placement than the method's own."""

    STANDARD = 0
    THOROUGH = 1
    NONE = 2


@dataclass(frozen=True)
class Settings:
    """How to solve. Effort is counted in steps, so a seed gives one answer on any machine."""

    search: Search = Search.STANDARD
    seed: int = 0
    max_iterations: int = 300

    @property
    def effort(self) -> int:
        """How many times the standard search's work."""
        return 5 if self.search is Search.THOROUGH else 1


def solve(
    problem: Problem, count: int, method: Method, settings: Settings, progress: Progress = SILENT
) -> Result:
    """Add `count` centers to the fixed ones, anywhere in the space."""
    if count == 0:
        return assign_to(problem, problem.fixed[:0], progress)
    if count > problem.room:
        raise TooFewPlaces(count, problem.room)
    rng, limit = np.random.default_rng(settings.seed), settings.max_iterations
    if settings.search is Search.NONE:
        first = progress.part(0, 0.5)
        centers = start(method, problem.demand, problem.fixed, count, limit, rng, first)
        return finish(problem, centers, limit, progress.part(0.5, 1))

    ladder = summaries(problem, count, progress.at(0))
    found = []
    for turn in range(settings.effort):
        stretch = progress.part(0, 0.85).part(turn / settings.effort, (turn + 1) / settings.effort)
        centers = start(method, ladder[0], problem.fixed, count, limit, rng, stretch.part(0, 0.1))
        effort = allowance(problem, count) * min(1 + turn, 2)
        found.append(climb(ladder, centers, effort, rng, stretch.part(0.1, 1)))
    return finish(problem, min(found, key=ladder[-1].total), limit, progress.part(0.85, 1))


def summaries(problem: Problem, count: int, progress: Progress) -> list[Demand]:
    """Ever finer cells: coarse ones to find the layout, finer ones to tell close layouts apart."""
    size = 300 + 20 * count + 4 * len(problem.fixed)
    cuts = split(problem.demand, problem.codes, [size * finer for finer, _ in LADDER], progress)
    return [summarise(problem.demand, starts) for starts in cuts]


def allowance(problem: Problem, count: int) -> float:
    """A multiple of LADDER's sweeps.

    Small inputs get more, since they cost little. A few centers have few ways to go wrong and
    get less, and so do very many, whose sweeps are long.
    """
    places, few = len(problem.demand), min(1, 0.3 + count / 25)
    cheap = min(few * max((200_000 / places) ** 0.75, 1), 6, max(places / 10, 1))
    return float(cheap * min(1, (100 / count) ** 0.4))


def climb(
    ladder: list[Demand],
    centers: Floats,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Search on each summary in turn."""
    for rung, (cells, (_, sweeps)) in enumerate(zip(ladder, LADDER)):
        stretch = progress.part(rung / len(ladder), (rung + 1) / len(ladder))
        centers = improve(cells, centers, round(effort * sweeps), rng, stretch)
    return iterate(ladder[-1], centers, 100, progress.at(1)).centers


def finish(problem: Problem, centers: Floats, limit: int, progress: Progress) -> Result:
    """Iterate on the real places, and number the new centers by falling demand."""
    demand, ascending = problem.demand, np.arange(len(centers))
    placement = iterate(demand, centers, limit, progress.part(0, 0.9))
    # A tie goes to the lower number, so renumbering can hand a place to another center.
    for _ in range(10):
        order = by_falling_demand(placement.centers, placement.labels, demand.weights)
        if np.array_equal(order, ascending):
            break
        steps = limit if placement.converged else 0
        placement = iterate(demand, placement.centers[order], steps, progress.at(0.9))
    return from_places(problem, placement, progress.part(0.9, 1))


def assign_to(problem: Problem, centers: Floats, progress: Progress) -> Result:
    """Serve the demand from the fixed centers and these new ones, moving none."""
    if not len(problem.fixed) + len(centers):
        raise ValueError("there must be at least one center, fixed or new")
    labels = problem.demand.assign(centers, progress.at(0))
    return from_places(problem, Placement(centers, labels, converged=True), progress)
