"""The methods as plain functions of arrays, for use without QGIS."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from .arguments import (
    Capacity,
    CostMatrix,
    check_count,
    read_demand,
    read_options,
    read_positions,
    read_problem,
    with_capacity,
)
from .geometry.places import Places
from .model.options import Method, Options, Search
from .model.problem import Problem
from .model.sites import Sites
from .objectives.base import Objective
from .objectives.market_share import MarketShare
from .objectives.squared_distance import SQUARED_DISTANCE
from .objectives.total_distance import TOTAL_DISTANCE
from .progress import Callback, Progress
from .result import Result
from .solve import solve
from .travel.straight import build_straight_problem
from .unserved import with_unserved_penalty

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def fc_kmeans(
    points: ArrayLike,
    fixed: ArrayLike,
    new_count: int,
    *,
    weights: ArrayLike | None = None,
    seed: int = 0,
    search: Search | int = Search.STANDARD,
    progress: Callback | None = None,
) -> Result:
    """FC-Kmeans: cluster with all centers free, keep the farthest from `fixed`, and iterate.

    After Ay et al., Expert Systems with Applications 211 (2023) 118656.

    Args:
        points: (n, d) demand, in planar coordinates.
        fixed: (m, d) centers that stay where they are. May be empty.
        new_count: centers to add. 0 only assigns the points.
        weights: (n,) demand at each point, 1 by default.
        seed: the same seed gives the same result.
        search: how hard to improve on the method. `Search.NONE` is one run as published.
        progress: called often, with a number that rises to 1. Returning true raises `Canceled`.

    Raises:
        TooFewPlaces: some new center would have no demand of its own.
        ValueError: an argument has the wrong shape or a value that is not allowed.
    """
    options = read_options(search, seed, Method.FC_KMEANS)
    return _cluster(read_demand(points, weights), fixed, new_count, options, Progress(progress))


def fc_kmeans2(
    points: ArrayLike,
    fixed: ArrayLike,
    new_count: int,
    *,
    weights: ArrayLike | None = None,
    seed: int = 0,
    search: Search | int = Search.STANDARD,
    progress: Callback | None = None,
) -> Result:
    """FC-Kmeans 2: draw the new centers by K-means++ after `fixed`, and iterate.

    The arguments are those of `fc_kmeans`.
    """
    options = read_options(search, seed, Method.FC_KMEANS2)
    return _cluster(read_demand(points, weights), fixed, new_count, options, Progress(progress))


def kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int = 0,
    search: Search | int = Search.STANDARD,
    progress: Callback | None = None,
) -> Result:
    """K-means with `k` free centers, started by K-means++.

    The other arguments are those of `fc_kmeans`.
    """
    options = read_options(search, seed, Method.KMEANS_PLUS_PLUS)
    return _cluster(read_demand(points, weights), (), k, options, Progress(progress))


def locate(
    demand: ArrayLike | CostMatrix,
    fixed: ArrayLike,
    new_count: int,
    *,
    candidates: ArrayLike | None = None,
    capacity: ArrayLike | Capacity = np.inf,
    objective: Objective = TOTAL_DISTANCE,
    unserved_cost: float | None = None,
    weights: ArrayLike | None = None,
    seed: int = 0,
    search: Search | int = Search.STANDARD,
    progress: Callback | None = None,
) -> Result:
    """Add centers for an objective, anywhere or on candidate sites, within capacity.

    Args:
        demand: (n, d) points in planar coordinates, or a `CostMatrix`.
        fixed: (m, d) centers that stay where they are, or their columns of the matrix.
        new_count: centers to add. 0 only assigns the demand.
        candidates: (c, d) sites for the new centers, or their columns of the matrix. By
            default anywhere, or every column that is not fixed.
        capacity: the most weight that a center serves: one number for all, or one for each
            fixed center and then one for all the new. A `Capacity` can say more.
        objective: `TotalDistance()`, `SquaredDistance()`, `CoveredDemand(distance)` for the most
            weight within that distance, or `LongestDistance()` for the shortest longest trip.
            `Visits(distance)` is for the most visits, which fall evenly to none at that distance.
            `BackupCoverage(distance, backup_distance)` also counts a second center in reach.
            The last four take the least total distance among equals, and the last two take no
            capacity.
        unserved_cost: the length of trip that a unit of weight without a center counts as. By
            default it is about twice the longest trip. `LongestDistance` takes no notice of it,
            and first reaches as much weight as it can.

    The other arguments are those of `fc_kmeans`.

    Raises:
        CoreError: there are too few places or sites, or the demand does not fit the capacity.
        ValueError: an argument has the wrong shape or a value that is not allowed.
    """
    options, tracker = read_options(search, seed, Method.FC_KMEANS2), Progress(progress)
    if isinstance(objective, MarketShare):
        raise TypeError("market share needs competitors, which `compete` takes")
    problem, columns = read_problem(demand, fixed, candidates, weights, objective, tracker)
    usable = problem.sites.candidates
    listed = np.shape(demand.costs)[1] if isinstance(demand, CostMatrix) else len(usable)
    problem = with_capacity(problem, capacity, columns[usable], listed)
    if unserved_cost is not None and not 0 <= unserved_cost < np.inf:
        raise ValueError("unserved_cost must be finite and not negative")
    problem = replace(problem, unserved_cost=unserved_cost)
    result = _solve_for_result(problem, new_count, options, tracker)
    return result if result.sites is None else replace(result, sites=columns[result.sites])


def _cluster(
    given: Places, fixed: ArrayLike, count: int, options: Options, progress: Progress
) -> Result:
    sites = Sites.of(read_positions(fixed, "fixed", given.points.shape[1]))
    problem = build_straight_problem(given, sites, SQUARED_DISTANCE, progress)
    return _solve_for_result(problem, count, options, progress)


def _solve_for_result(problem: Problem, count: int, options: Options, progress: Progress) -> Result:
    problem = with_unserved_penalty(problem.with_new_count(check_count(count)), progress)
    found = solve(problem, options, progress)
    progress.finish()
    sse = (problem.given.weights * np.where(found.served, found.distances, 0) ** 2).sum()
    return Result(
        found.centers,
        found.labels,
        found.distances,
        float(sse),
        found.existing_count,
        found.converged,
        None if problem.sites.anywhere else found.sites[found.existing_count :],
        found.gap,
        found.nearest_served,
        problem.penalty if np.isfinite(problem.penalty) else None,
    )
