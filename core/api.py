"""The methods as plain functions of arrays, for use without QGIS."""

from __future__ import annotations

import operator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Floats, Ints
from .geometry.places import Places
from .model.capacity import Capacity, with_capacity
from .model.options import Method, Options, Search
from .model.problem import Problem, prepare_problem
from .model.sites import Sites
from .objectives.base import Objective
from .objectives.squared_distance import SQUARED_DISTANCE
from .objectives.total_distance import TOTAL_DISTANCE
from .progress import Callback, Progress
from .result import Result
from .solve import solve
from .travel.matrix import Matrix
from .travel.straight import build_straight_problem
from .unserved import with_unserved_penalty

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class CostMatrix:
    """(n, s) distances, times or fares from each of n points to each of s sites, for `locate`.

    Infinity or NaN means that the point cannot reach the site.
    """

    costs: ArrayLike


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
    options = _options(search, seed, Method.FC_KMEANS)
    return _cluster(_demand(points, weights), fixed, new_count, options, Progress(progress))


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
    options = _options(search, seed, Method.FC_KMEANS2)
    return _cluster(_demand(points, weights), fixed, new_count, options, Progress(progress))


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
    options = _options(search, seed, Method.KMEANS_PLUS_PLUS)
    return _cluster(_demand(points, weights), (), k, options, Progress(progress))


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
            The last three take the least total distance among equals, and no capacity.
        unserved_cost: the length of trip that a unit of weight without a center counts as. By
            default it is about twice the longest trip. `LongestDistance` takes no notice of it,
            and first reaches as much weight as it can.

    The other arguments are those of `fc_kmeans`.

    Raises:
        CoreError: there are too few places or sites, or the demand does not fit the capacity.
        ValueError: an argument has the wrong shape or a value that is not allowed.
    """
    options, bar = _options(search, seed, Method.FC_KMEANS2), Progress(progress)
    if isinstance(demand, CostMatrix):
        costs = np.asarray(demand.costs, float)
        columns, sites = _columns(costs, fixed, candidates)
        given, listed = _weighted(costs[:, :0], weights), costs.shape[1]
        problem = prepare_problem(given, sites, objective, _matrix(costs[:, columns]), bar)
    else:
        given = _demand(demand, weights)
        width = given.points.shape[1]
        allowed = None if candidates is None else _positions(candidates, "candidates", width)
        sites = Sites.of(_positions(fixed, "fixed", width), allowed)
        listed = len(sites.candidates)
        columns = np.arange(len(sites.points)) - len(sites.required)
        problem = build_straight_problem(given, sites, objective, bar)
    problem = with_capacity(problem, capacity, columns[sites.candidates], listed)
    if unserved_cost is not None and not 0 <= unserved_cost < np.inf:
        raise ValueError("unserved_cost must be finite and not negative")
    problem = replace(problem, unserved_cost=unserved_cost)
    result = _answer(problem, new_count, options, bar)
    return result if result.sites is None else replace(result, sites=columns[result.sites])


def _cluster(
    given: Places, fixed: ArrayLike, count: int, options: Options, progress: Progress
) -> Result:
    sites = Sites.of(_positions(fixed, "fixed", given.points.shape[1]))
    problem = build_straight_problem(given, sites, SQUARED_DISTANCE, progress)
    return _answer(problem, count, options, progress)


def _answer(problem: Problem, count: int, options: Options, progress: Progress) -> Result:
    if operator.index(count) < 0:
        raise ValueError("the number of centers must not be negative")
    problem = with_unserved_penalty(problem.with_new_count(count), progress)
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


def _options(search: Search | int, seed: int, method: Method) -> Options:
    if isinstance(search, bool):  # False would pass for 0, the standard search
        raise TypeError("search must be Search.STANDARD, Search.THOROUGH or Search.NONE")
    return Options(Search(search), seed, method=method)


def _demand(points: ArrayLike, weights: ArrayLike | None) -> Places:
    return _weighted(_positions(points, "points"), weights)


def _weighted(points: Floats, weights: ArrayLike | None) -> Places:
    if not len(points):
        raise ValueError("points is empty")
    amounts = np.ones(len(points)) if weights is None else np.asarray(weights, float)
    if amounts.shape != (len(points),):
        raise ValueError("weights must hold one number for each point")
    if not (np.isfinite(amounts).all() and amounts.min() >= 0 and amounts.any()):
        raise ValueError("weights must be finite, not negative, and not all zero")
    return Places.of(points, amounts)


def _positions(values: ArrayLike, name: str, dimensions: int | None = None) -> Floats:
    """`values` as an (n, d) array of finite numbers."""
    array = np.ascontiguousarray(values, float)
    if dimensions and not array.size:
        return array.reshape(0, dimensions)
    if array.ndim != 2 or not array.shape[1] or dimensions not in (None, array.shape[1]):
        raise ValueError(f"{name} must have the shape (n, {dimensions or 'd'}), not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def _columns(costs: Floats, fixed: ArrayLike, candidates: ArrayLike | None) -> tuple[Ints, Sites]:
    """The matrix's columns that are in use, the fixed ones first, and those as sites."""
    if costs.ndim != 2:
        raise ValueError(f"costs must have the shape (n, s), not {costs.shape}")
    every, required = np.arange(costs.shape[1]), np.ravel(fixed)
    allowed = every if candidates is None else np.ravel(candidates)
    if "b" in (required.dtype.kind, allowed.dtype.kind):
        raise TypeError("fixed and candidates must be column numbers, not masks")
    if not np.isin(np.append(required, allowed), every).all():
        raise ValueError(f"fixed and candidates must be columns from 0 to {len(every) - 1}")
    allowed = np.setdiff1d(allowed, required)
    sites = Sites.of(np.empty((len(required), 0)), np.empty((len(allowed), 0)))
    return np.append(required, allowed).astype(np.intp), sites


def _matrix(costs: Floats) -> Matrix:
    if (costs < 0).any():
        raise ValueError("costs must not be negative")
    rows, sites = np.nonzero(np.isfinite(costs))
    return Matrix.of(rows, sites, costs[rows, sites], (len(costs), costs.shape[1]))
