"""Locating facilities: the solver's question, with candidate sites and capacity added."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats, Ints
from .capacity.allocation import overflow
from .capacity.planning import check_capacity, plan
from .capacity.relocation import Network
from .errors import NoPacking, Shortfall, TooFewPlaces, TooHeavy
from .nearest import nearest
from .problem import Problem
from .progress import SILENT, Progress
from .result import Result, by_falling_demand, travel
from .sites.candidates import choose, free_sites
from .solver import Settings, assign_to, solve
from .starts import Method


@dataclass(frozen=True)
class Limits:
    """Where new centers may go, and how much each center can serve."""

    candidates: Floats | None = None  # (c, d), or anywhere
    capacity: float = np.inf  # of each new center
    fixed_capacities: Floats | float = np.inf  # (m,), or one for all

    def capacities(self, fixed_count: int, new_count: int) -> Floats:
        """One for each center, the fixed ones first."""
        fixed = np.broadcast_to(self.fixed_capacities, fixed_count)
        return np.append(fixed, np.full(new_count, self.capacity))


NO_LIMITS = Limits()


def locate(
    problem: Problem,
    count: int,
    settings: Settings,
    limits: Limits = NO_LIMITS,
    method: Method = Method.FC_KMEANS2,
    progress: Progress = SILENT,
) -> Result:
    """Add `count` centers within `limits`. Raises a `CoreError` where that cannot be done."""
    capacities = limits.capacities(len(problem.fixed), count)
    capped = bool(np.isfinite(capacities).any())
    if capped:
        check_capacity(problem.weights, capacities)
    first, usable = progress.part(0, 0.2) if capped else progress, None
    if limits.candidates is not None and count:
        usable = free_sites(problem, limits.candidates, limits.fixed_capacities)
        result = _among(problem, limits.candidates, usable, count, settings, first)
    else:
        # A full center leaves room for another on the same place.
        apart = min(count, problem.room) if capped else count
        result = solve(problem, apart, method, settings, first)
    if overflow(result.labels, problem.weights, capacities).any():
        return _within(problem, result, count, limits, usable, settings, progress.part(0.2, 1))
    if len(result.centers) < len(capacities):
        raise TooFewPlaces(count, problem.room)
    return result


def today(
    problem: Problem, settings: Settings, limits: Limits, progress: Progress
) -> Result | None:
    """The fixed centers alone. None if there are none, or if they cannot hold the demand."""
    if not len(problem.fixed):
        return None
    try:
        return locate(problem, 0, settings, limits, progress=progress)
    except (Shortfall, TooHeavy, NoPacking):
        return None


def _among(
    problem: Problem,
    candidates: Floats,
    usable: Ints,
    count: int,
    settings: Settings,
    progress: Progress,
) -> Result:
    choice = choose(problem, candidates[usable], count, settings.seed, settings.effort, progress)
    sites = usable[choice.sites]
    labels = problem.demand.assign(candidates[sites], progress.at(1))
    sites = sites[by_falling_demand(candidates[sites], labels, problem.demand.weights)]
    result = assign_to(problem, candidates[sites], progress.at(1))
    total = float((problem.weights * problem.demand.objective.cost(result.distances)).sum())
    if total - choice.bound <= 1e-12 * total:
        return replace(result, sites=sites, gap=0.0)
    return replace(result, sites=sites, gap=total / choice.bound - 1 if choice.bound > 0 else None)


def _within(
    problem: Problem,
    free: Result,
    count: int,
    limits: Limits,
    usable: Ints | None,
    settings: Settings,
    progress: Progress,
) -> Result:
    """The answer when `free`, the best without capacity, overloads a center."""
    fixed_count, capacities = free.fixed_count, limits.capacities(free.fixed_count, count)
    allowed = None if limits.candidates is None or usable is None else limits.candidates[usable]
    network = Network(problem.fixed, capacities, allowed)
    # Centers that had no place of their own start on the overloaded ones.
    overloaded = free.centers[np.flatnonzero(overflow(free.labels, problem.weights, capacities))]
    spare = np.resize(overloaded, (len(capacities) - len(free.centers), overloaded.shape[1]))
    start = np.vstack([free.centers[fixed_count:], spare])
    rng = np.random.default_rng(settings.seed)
    found = plan(problem, network, start, settings.effort, settings.max_iterations, rng, progress)

    counted = problem.weights > 0
    order = by_falling_demand(found.centers, found.labels - fixed_count, problem.weights[counted])
    centers = np.vstack([problem.fixed, found.centers[order]])
    labels = np.empty(len(counted), np.int32)
    labels[counted] = np.append(np.arange(fixed_count), fixed_count + order.argsort())[found.labels]
    labels[~counted] = nearest(problem.points[~counted], centers)[0]
    distances = travel(problem.demand.space, problem.points, centers, labels, progress.at(1))
    sse = float((problem.weights * distances**2).sum())
    sites = None
    if usable is not None and network.sites is not None:
        sites = usable[nearest(centers[fixed_count:], network.sites)[0]]
    return Result(
        centers, labels, distances, sse, fixed_count, found.converged, sites, nearest_served=False
    )
