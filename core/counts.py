"""How many new centers: the best placement for each count, and a rule for choosing one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats, Ints
from .errors import TooFewPlaces, TooFewSites
from .location import Limits, locate
from .nearest import nearest
from .problem import Problem
from .progress import Progress
from .result import Result
from .service import Loads, Travel, covered, loads, overall, reach
from .sites.candidates import free_sites
from .solver import Search, Settings, allowance, assign_to, climb, finish, summaries
from .starts import plus_plus


@dataclass(frozen=True)
class Step:
    """What one count achieves. It keeps no labels, so a long series stays small."""

    count: int
    centers: Floats  # the fixed ones, then the new
    sites: Ints | None
    loads: Loads
    travel: Travel
    p95: float
    covered: float | None
    converged: bool


def series(
    problem: Problem,
    most: int,
    settings: Settings,
    candidates: Floats | None,
    service_distance: float | None,
    progress: Progress,
) -> list[Step]:
    """A step for each count up to `most`, or until places or sites run out."""
    room = problem.room if candidates is None else len(free_sites(problem, candidates))
    if not room and not len(problem.fixed):
        raise (TooFewPlaces if candidates is None else TooFewSites)(most, room)
    counts = range(0 if len(problem.fixed) else 1, min(most, room) + 1)
    if candidates is None:
        results = _anywhere(problem, counts, settings, progress)
    else:
        results = (
            locate(
                problem,
                count,
                settings,
                Limits(candidates),
                progress=_share(progress, count, counts),
            )
            for count in counts
        )
    weights = problem.weights
    return [
        Step(
            count,
            result.centers,
            result.sites,
            loads(result, weights),
            overall(result, weights),
            float(reach(result, weights, np.array([0.95]))[0]),
            None if service_distance is None else covered(result, weights, service_distance),
            result.converged,
        )
        for count, result in zip(counts, results)
    ]


def first_reaching(steps: list[Step], share: float) -> Step | None:
    """The first step that has at least `share` of the demand within the service distance."""
    return next((step for step in steps if (step.covered or 0) >= share - 1e-12), None)


def knee(steps: list[Step]) -> Step:
    """The step whose mean distance lies farthest below the line from the first to the last.

    Up to it a center saves more than the series' average, and after it less.
    """
    means = np.array([step.travel.mean for step in steps])
    if len(steps) == 2 and means[1] < means[0]:
        return steps[1]
    return steps[int(np.argmax(np.linspace(means[0], means[-1], len(means)) - means))]


def _share(progress: Progress, count: int, counts: range) -> Progress:
    return progress.part(
        (count - counts.start) / len(counts), (count + 1 - counts.start) / len(counts)
    )


def _anywhere(
    problem: Problem, counts: range, settings: Settings, progress: Progress
) -> Iterator[Result]:
    """Each count starts from the one before plus a center, so it needs less search."""
    rng, demand = np.random.default_rng(settings.seed), problem.demand
    centers, limit = problem.fixed[:0], settings.max_iterations
    for count in counts:
        stretch = _share(progress, count, counts)
        if count == 0:
            yield assign_to(problem, centers, stretch)
            continue
        left = demand
        if len(centers):
            distances = nearest(demand.points, centers, stretch.at(0))[1]
            left = replace(demand, ceiling=np.minimum(demand.ceiling, distances))
        start = np.vstack([centers, plus_plus(left, 1, rng, stretch.at(0))])
        if settings.search is not Search.NONE:
            effort = settings.effort * max(allowance(problem, count) / 2.5, 0.7)
            ladder = summaries(problem, count, stretch.at(0))
            searched = climb(ladder, start, effort, rng, stretch.part(0, 0.8))
            # Judged on the real places, no count can end worse than the one before.
            start = min(searched, start, key=demand.total)
        result = finish(problem, start, limit, stretch.part(0.8, 1))
        centers = result.centers[result.fixed_count :]
        yield result
