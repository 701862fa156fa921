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
from ..travel.straight import straight_problem
from .indices import indices

CONTENDERS = {
    **{method.value: (method, Search.NONE) for method in Method},
    "Default search": (Method.FC_KMEANS, Search.STANDARD),
}


@dataclass(frozen=True)
class Statistic:
    """The mean and sample standard deviation over the runs. None where undefined."""

    mean: float | None
    deviation: float | None


@dataclass(frozen=True)
class Record:
    """One method at one count."""

    method: str
    new_count: int
    k: int
    sse: Statistic
    davies_bouldin: Statistic
    silhouette: Statistic
    seconds: Statistic
    stopped: int  # runs that the iteration limit ended

    @property
    def fixed_ratio(self) -> float:
        """The setting's share of fixed centers. K-means and K-means++ leave those free too."""
        return (self.k - self.new_count) / self.k


def compare(
    problem: Problem, counts: list[int], runs: int, options: Options, progress: Progress
) -> list[Record]:
    """A record for each count and contender, over the seeds from `options.seed` on."""
    fixed_count, demand = len(problem.sites.required), problem.demand
    most = max(min(problem.asking(max(counts)).max_new, len(demand) - fixed_count), 0)
    if max(counts) > most:
        raise TooFewPlaces(max(counts), most)
    free = straight_problem(
        problem.given, Sites.of(demand.points[:0]), demand.objective, progress.at(0)
    )
    jobs = list(product(counts, CONTENDERS))
    records = []
    for job, (count, name) in enumerate(jobs):
        method, search = CONTENDERS[name]
        keeps_fixed = method in (Method.FC_KMEANS, Method.FC_KMEANS2)
        question = problem.asking(count) if keeps_fixed else free.asking(fixed_count + count)
        figures, stopped = [], 0
        for run in range(runs):
            here, seed = progress.at((job + run / runs) / len(jobs)), options.seed + run
            began = time.perf_counter()
            solution = solve(
                question, replace(options, search=search, seed=seed, method=method), here
            )
            seconds = time.perf_counter() - began
            judged = indices(question, solution, seed, here)
            figures.append((solution.value, judged.davies_bouldin, judged.silhouette, seconds))
            stopped += not solution.converged
        sse, davies_bouldin, silhouette, times = map(_statistic, zip(*figures))
        records.append(
            Record(
                name, count, fixed_count + count, sse, davies_bouldin, silhouette, times, stopped
            )
        )
    return records


def _statistic(values: tuple[float | None, ...]) -> Statistic:
    known = [value for value in values if value is not None]
    return Statistic(fmean(known) if known else None, stdev(known) if len(known) > 1 else None)
