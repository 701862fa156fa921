"""Checking the arguments of the public functions, and turning them into a problem."""

from __future__ import annotations

import operator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Floats, Ints
from .geometry.places import Places
from .model.options import Method, Options, Search
from .model.problem import Problem, prepare_problem
from .model.sites import Sites
from .objectives.base import Objective
from .progress import Progress
from .travel.matrix import Matrix
from .travel.straight import build_straight_problem

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class CostMatrix:
    """(n, s) distances, times or fares from each of n points to each of s sites, for `locate`.

    Infinity or NaN means that the point cannot reach the site.
    """

    costs: ArrayLike


@dataclass(frozen=True)
class Capacity:
    """What the centers hold, for `locate`.

    Attributes:
        fixed: one number for all the fixed centers, or one for each.
        new: one number for all the new centers, or one for each row of `candidates`. On a cost
            matrix, one for each of its columns.
        loads: (n,) what each point uses of a capacity. By default its weight.
        shortfall: where capacity is short, serve as much as fits and label the rest -1.
    """

    fixed: ArrayLike = np.inf
    new: ArrayLike = np.inf
    loads: ArrayLike | None = None
    shortfall: bool = False


def read_problem(
    demand: ArrayLike | CostMatrix,
    fixed: ArrayLike,
    candidates: ArrayLike | None,
    weights: ArrayLike | None,
    objective: Objective,
    progress: Progress,
    rivals: ArrayLike = (),
) -> tuple[Problem, Ints]:
    """Build the problem. Also return each site's row among the candidates, or its column."""
    if isinstance(demand, CostMatrix):
        costs = np.asarray(demand.costs, float)
        columns, sites = _read_columns(costs, fixed, candidates, rivals)
        given, travel = _add_weights(costs[:, :0], weights), _build_matrix(costs[:, columns])
        return prepare_problem(given, sites, objective, travel, progress), columns
    given = read_demand(demand, weights)
    width = given.points.shape[1]
    allowed = None if candidates is None else read_positions(candidates, "candidates", width)
    sites = Sites.of(read_positions(fixed, "fixed", width), allowed)
    sites = sites.with_rivals(read_positions(rivals, "competitors", width))
    numbers = np.arange(len(sites.points)) - len(sites.required)
    return build_straight_problem(given, sites, objective, progress), numbers


def check_count(count: int) -> int:
    """Return the number of new centers, unless it is negative or not a whole number."""
    if operator.index(count) < 0:
        raise ValueError("the number of centers must not be negative")
    return count


def read_options(search: Search | int, seed: int, method: Method) -> Options:
    """Check the kind of search, and build its options."""
    if isinstance(search, bool):  # False would pass for 0, the standard search.
        raise TypeError("search must be Search.STANDARD, Search.THOROUGH or Search.NONE")
    return Options(Search(search), seed, method=method)


def read_demand(points: ArrayLike, weights: ArrayLike | None) -> Places:
    """Check the points and their weights, and make a row of demand of each."""
    return _add_weights(read_positions(points, "points"), weights)


def _add_weights(points: Floats, weights: ArrayLike | None) -> Places:
    if not len(points):
        raise ValueError("points is empty")
    amounts = np.ones(len(points)) if weights is None else np.asarray(weights, float)
    if amounts.shape != (len(points),):
        raise ValueError("weights must hold one number for each point")
    if not (np.isfinite(amounts).all() and amounts.min() >= 0 and amounts.any()):
        raise ValueError("weights must be finite, not negative, and not all zero")
    return Places.of(points, amounts)


def read_positions(values: ArrayLike, name: str, dimensions: int | None = None) -> Floats:
    """Return `values` as an (n, d) array of finite numbers."""
    array = np.ascontiguousarray(values, float)
    if dimensions and not array.size:
        return array.reshape(0, dimensions)
    if array.ndim != 2 or not array.shape[1] or dimensions not in (None, array.shape[1]):
        raise ValueError(f"{name} must have the shape (n, {dimensions or 'd'}), not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def _read_columns(
    costs: Floats, fixed: ArrayLike, candidates: ArrayLike | None, rivals: ArrayLike
) -> tuple[Ints, Sites]:
    """Return the matrix's columns that are in use, the fixed ones first, and those as sites."""
    if costs.ndim != 2:
        raise ValueError(f"costs must have the shape (n, s), not {costs.shape}")
    every, required, others = np.arange(costs.shape[1]), np.ravel(fixed), np.ravel(rivals)
    allowed = every if candidates is None else np.ravel(candidates)
    if "b" in (required.dtype.kind, allowed.dtype.kind, others.dtype.kind):
        raise TypeError("fixed and candidates must be column numbers, not masks")
    if not np.isin(np.append(required, allowed), every).all():
        raise ValueError(f"fixed and candidates must be columns from 0 to {len(every) - 1}")
    if not np.isin(others, np.setdiff1d(every, required)).all():
        raise ValueError("competitors must be columns of the matrix that are not fixed")
    allowed = np.setdiff1d(allowed, np.append(required, others) if candidates is None else required)
    sites = Sites.of(np.empty((len(required), 0)), np.empty((len(allowed), 0)))
    sites = sites.with_rivals(np.empty((len(others), 0)))
    return np.concatenate([required, allowed, others]).astype(np.intp), sites


def _build_matrix(costs: Floats) -> Matrix:
    if (costs < 0).any():
        raise ValueError("costs must not be negative")
    rows, sites = np.nonzero(np.isfinite(costs))
    return Matrix.of(rows, sites, costs[rows, sites], (len(costs), costs.shape[1]))


def with_capacity(
    problem: Problem, capacity: ArrayLike | Capacity, rows: Ints, listed: int
) -> Problem:
    """Return the problem with this capacity.

    The caller `listed` so many candidates, and the problem kept these `rows` of them. A plain array
    holds a capacity for each existing facility, and then one for all new centers.
    """
    count = len(problem.sites.existing)
    if not isinstance(capacity, Capacity):
        limits = _read_amounts(capacity, "capacity", count + 1)
        capacity = Capacity(limits[:-1], limits[-1])
    new = _read_amounts(capacity.new, "the new centers' capacity", listed or 1)
    fixed = _read_amounts(capacity.fixed, "the fixed centers' capacity", count)
    loads = None
    if capacity.loads is not None:
        loads = _read_amounts(capacity.loads, "loads", len(problem.given))
        if np.isinf(loads).any():
            raise ValueError("loads must be finite")
    sites = problem.sites.with_capacities(fixed, new[rows] if listed else float(new[0]))
    return replace(problem, sites=sites, row_loads=loads, shortfall=capacity.shortfall)


def _read_amounts(values: ArrayLike, name: str, count: int) -> Floats:
    amounts = np.ravel(np.asarray(values, float))
    if len(amounts) not in (1, count) or not (amounts >= 0).all():
        raise ValueError(f"{name} must be 1 or {count} numbers, none of them negative")
    return np.broadcast_to(amounts, count).copy()
