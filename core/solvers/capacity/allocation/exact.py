"""The optimal allocation of a few rows, by dynamic programming over their subsets.

It serves the most weight that fits, and of several ways to do so takes the cheapest. A subset is a
number whose bits say which rows it holds.

1. For one center, list the cost of serving each subset. It is infinite if the subset does not fit.
2. To add a center, split every subset in every way between it and the centers before.
3. Of the subsets that all the centers can serve, take the heaviest, and among those the cheapest.
4. Walk back through the splits to find each row's center.
"""

from __future__ import annotations

from functools import cache
from typing import Callable

import numpy as np

from ....arrays import NO_CENTER, Floats, Ints, Mask, run_starts
from ....objectives.base import SHARE_DIGITS
from ....progress import Progress
from .. import tuning
from .transportation import Amounts


def allocate_exactly(
    costs: Floats, amounts: Amounts, capacities: Floats, progress: Progress
) -> Ints:
    """Return the optimal labels for (n, k) `costs` per unit of weight."""
    alone = [subset_costs(column, amounts, limit) for column, limit in zip(costs.T, capacities)]
    return split_among(alone, lambda costs: best_subset(costs, amounts), progress)


def split_among(alone: list[Floats], pick: Callable[[Floats], int], progress: Progress) -> Ints:
    """Label the rows of the subset that is `pick`ed by its cost. `alone` is step 1's result."""
    row_count = len(alone[0]).bit_length() - 1
    together = [initial_costs(row_count)]
    for own in alone:
        progress()
        together.append(add_center(together[-1], own))
    labels, left = np.full(row_count, NO_CENTER), pick(together[-1])
    every = np.arange(len(together[0]))
    for center in reversed(range(len(alone))):
        parts = every[every & left == every]
        taken = int(parts[(alone[center][parts] + together[center][left ^ parts]).argmin()])
        labels[subset_members(row_count)[taken]] = center
        left ^= taken
    return labels


def initial_costs(row_count: int) -> Floats:
    """The cost of each subset before there is any center: only the empty one can be served."""
    return np.append(0.0, np.full(2**row_count - 1, np.inf))


def subset_costs(costs: Floats, amounts: Amounts, capacity: float) -> Floats:
    """The cost of serving each subset from one center, given each row's per unit of weight."""
    holds = subset_members(len(amounts))
    fits = (holds * amounts.loads).sum(axis=1) <= capacity * (1 + tuning.ROUNDING / 2)
    return np.where(fits, np.where(holds, costs * amounts.weights, 0).sum(axis=1), np.inf)


def add_center(others: Floats, own: Floats, join: np.ufunc = np.add) -> Floats:
    """The least cost of each subset, if split between one center and the `others` before it."""
    taken, left, starts = _splits(len(own).bit_length() - 1)
    return np.minimum.reduceat(join(own.take(taken), others.take(left)), starts)


def best_subset(costs: Floats, amounts: Amounts) -> int:
    """The heaviest subset that has a finite cost, and of several the cheapest."""
    possible = np.flatnonzero(np.isfinite(costs))
    shares = (subset_members(len(amounts))[possible] * amounts.weights).sum(axis=1)
    shares = np.round(shares / amounts.weights.sum(), SHARE_DIGITS)
    heaviest = possible[shares == shares.max()]
    return int(heaviest[costs[heaviest].argmin()])


@cache
def subset_members(row_count: int) -> Mask:
    """(subsets, rows): which rows each subset holds."""
    return (np.arange(2**row_count)[:, None] >> np.arange(row_count)) & 1 == 1


@cache
def _splits(row_count: int) -> tuple[Ints, Ints, Ints]:
    """List every pair of disjoint subsets, sorted by their union, and where each union starts."""
    taken = left = np.zeros(1, np.intp)
    for bit in 1 << np.arange(row_count):
        taken, left = np.hstack([taken, taken | bit, taken]), np.hstack([left, left, left | bit])
    order = np.argsort(taken | left, kind="stable")
    return taken[order], left[order], run_starts((taken | left)[order])
