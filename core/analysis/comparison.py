"""The paper's experiment: every method, many seeds, judged by SSE and two indices."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean, stdev

from ..errors import TooFewPlaces
from ..model.options import Method, Options, Search
from ..model.problem import Problem
from ..model.sites import Sites
from ..progress import Progress
from ..solve import solve
from ..travel.straight import build_straight_problem
from .indices import compute_indices

METHODS = {
    **{method.value: (method, Search.NONE) for method in Method},
    "Default search": (Method.FC_KMEANS, Search.STANDARD),
}


@dataclass(frozen=True)
class Statistic:
    """The mean and sample standard deviation over the runs. Each is None if undefined."""

    mean: float | None
    deviation: float | None


@dataclass(frozen=True)
class MethodResult:
    """How one method did at one count."""

    method: str
    new_count: int
    k: int  # This counts the fixed and the new centers.
    sse: Statistic
    davies_bouldin: Statistic
    silhouette: Statistic
    seconds: Statistic
    stopped: int  # The iteration limit ended this many runs.

    @property
    def fixed_ratio(self) -> float:
        """The setting's share of fixed centers. K-means and K-means++ leave those free too."""
        return (self.k - self.new_count) / self.k


def compare_methods(
    problem: Problem, counts: list[int], runs: int, options: Options, progress: Progress
) -> list[MethodResult]:
    """Run each method at each count, with the seeds from `options.seed` on."""
    fixed_count, demand = len(problem.sites.required), problem.demand
    most = max(min(problem.with_new_count(max(counts)).max_new, len(demand) - fixed_count), 0)
    if max(counts) > most:
        raise TooFewPlaces(max(counts), most)
    free = build_straight_problem(
        problem.given, Sites.of(demand.points[:0]), problem.objective, progress
    )
    rows = []
    for count, name in progress.over(list(product(counts, METHODS))):
        method, search = METHODS[name]
        posed = problem.with_new_count(count)
        if method not in (Method.FC_KMEANS, Method.FC_KMEANS2):
            posed = free.with_new_count(fixed_count + count)
        figures, stopped = [], 0
        for seed in range(options.seed, options.seed + runs):
            settings = replace(options, search=search, seed=seed, method=method)
            began = time.perf_counter()
            solution = solve(posed, settings, progress)
            seconds = time.perf_counter() - began
            judged = compute_indices(posed, solution, seed, progress)
            figures.append((solution.value, judged.davies_bouldin, judged.silhouette, seconds))
            stopped += not solution.converged
        sse, davies_bouldin, silhouette, times = map(_summarize, zip(*figures))
        k = fixed_count + count
        rows.append(MethodResult(name, count, k, sse, davies_bouldin, silhouette, times, stopped))
    return rows


def _summarize(values: tuple[float | None, ...]) -> Statistic:
    known = [value for value in values if value is not None]
    return Statistic(fmean(known) if known else None, stdev(known) if len(known) > 1 else None)
