"""Capacity as the public functions take it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from .problem import Problem

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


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
