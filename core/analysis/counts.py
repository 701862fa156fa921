"""How many new centers: what each count achieves, and rules for choosing one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..arrays import Floats, Ints
from ..geometry.nearest import squared_distances
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import NO_SITE, Solution, score_solution, solution_from_trips
from ..objectives.base import Score, charge_unserved
from ..progress import Progress
from ..solvers.capacity.movers import CenterSet
from ..solvers.capacity.rows import build_allocated_solution
from ..solvers.series import solve_series
from ..travel.straight import measure_to_nearest
from .service import (
    Loads,
    Money,
    Service,
    find_trip_quantiles,
    measure_covered_share,
    measure_loads,
    measure_service,
    price_solution,
)

SMALL_GAIN = 1 / 3  # A center that gains less than this share of the largest gain is one too many.


@dataclass(frozen=True)
class CountResult:
    """What one count achieves. It keeps no trips, so a long series stays small.

    Attributes:
        p95: The trip within which 95% of the served demand is.
        covered: The share within the service distance, or None without one.
        value: The objective's value.
        cost_of_all: The total cost, in which demand without a center pays for the long trip.
        numbers: A number from 0 for each new center, carried over from the count before.
        left_out: The weight that has a route to a center, but finds no room.
        labels: Each row's center, kept only if a capacity decided it.
    """

    count: int
    centers: Floats
    sites: Ints
    loads: Loads
    service: Service
    p95: float
    covered: float | None
    converged: bool
    value: float
    score: Score
    money: Money
    cost_of_all: float
    numbers: Ints
    left_out: float
    labels: Ints | None


def solve_counts(
    problem: Problem, options: Options, service_distance: float | None, progress: Progress
) -> list[CountResult]:
    """Solve each count up to the problem's, or until places or sites run out."""
    weights = problem.given.weights
    results: list[CountResult] = []
    for solution in solve_series(problem, options, progress):
        spent = price_solution(problem, solution)
        travel = float((weights * charge_unserved(solution.distances, problem.penalty)).sum())
        covered = None
        if service_distance is not None:
            covered = measure_covered_share(problem, solution, service_distance)
        result = CountResult(
            count=len(solution.new),
            centers=solution.centers,
            sites=solution.sites,
            loads=measure_loads(problem, solution),
            service=measure_service(solution, weights),
            p95=float(find_trip_quantiles(solution, weights, np.array([0.95]))[0]),
            covered=covered,
            converged=solution.converged,
            value=solution.value,
            score=score_solution(problem, solution),
            money=spent,
            cost_of_all=spent.opening + problem.travel_price * travel,
            numbers=_number_centers(solution, results[-1] if results else None),
            left_out=float(weights[solution.left_out].sum()),
            labels=None if solution.nearest is None else _compress_labels(solution),
        )
        results.append(result)
    return results


def rebuild_solution(problem: Problem, result: CountResult, progress: Progress) -> Solution:
    """Measure the trips of a count's plan again, since its result does not keep them."""
    if result.labels is not None:
        centers, rows = CenterSet(result.sites, result.centers), np.arange(len(result.labels))
        return build_allocated_solution(
            problem, centers, rows, result.labels.astype(np.intp), progress
        )
    if NO_SITE in result.sites:
        trips = measure_to_nearest(problem.given, result.centers, progress)
    else:
        trips = problem.travel.nearest(problem.given, result.sites, progress)
    return solution_from_trips(problem, result.centers, result.sites, trips)


def pick_cheapest_count(results: list[CountResult]) -> CountResult:
    """Pick the cheapest count that has room for everyone, or the last if none has."""
    return min(_keep_comparable(results), key=lambda result: result.cost_of_all)


def list_counts_holding_all(results: list[CountResult]) -> list[CountResult]:
    """List the counts that have room for all the demand that can reach them."""
    return [result for result in results if not result.left_out]


def list_counts_reaching(
    results: list[CountResult], share: float, reached: list[float | None] | None = None
) -> list[CountResult]:
    """List the counts whose coverage, or whose entry in `reached`, is at least `share`."""
    reached = reached or [result.covered for result in results]
    return [result for result, own in zip(results, reached) if (own or 0) >= share - 1e-12]


def pick_last_worthwhile_count(results: list[CountResult]) -> CountResult | None:
    """Pick the count before the first whose gain is small beside the largest so far.

    If no count gains anything, pick the first. Return None if the gains are large to the end.
    """
    results = _keep_comparable(results)
    gains = -np.diff([result.score.loss for result in results])
    if len(gains) and gains.max() <= 0:
        return results[0]
    small = np.flatnonzero(gains < SMALL_GAIN * np.maximum.accumulate(gains))
    return results[small[0]] if len(small) else None


def _keep_comparable(results: list[CountResult]) -> list[CountResult]:
    """Drop the counts that lack room, and those that serve less and pay no penalty for it."""
    results = list_counts_holding_all(results) or results[-1:]
    return [result for result in results if result.score.unserved <= results[-1].score.unserved]


def _compress_labels(solution: Solution) -> Ints:
    """Store the labels in the smallest signed type that holds them."""
    return solution.labels.astype(np.min_scalar_type(-len(solution.sites)))


def _number_centers(solution: Solution, last: CountResult | None) -> Ints:
    """Number the new centers. One that stays keeps its number, and the rest take one nearby."""
    first, numbers = solution.existing_count, np.full(len(solution.new), len(solution.new) - 1)
    if last is not None and last.count:
        apart = np.sqrt(squared_distances(solution.centers[first:], last.centers[first:]))
        stays = (solution.new[:, None] == last.sites[first:]) & (apart == 0)
        rows, columns = linear_sum_assignment(apart - stays * (1 + apart.sum()))
        numbers[rows] = last.numbers[columns]
    return numbers
