"""Dual prices that steer demand away from full centers.

With the right price on each center, everyone picks the least cost plus price and no center
overflows: the prices are the dual of the transportation problem. Sharing a place between nearly
equal centers by a softmin makes that dual smooth, so Newton's method solves it in a few passes.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Callable

import numpy as np
from scipy.linalg import lapack

from ..arrays import Floats, Ints, chunks, sums_by
from ..progress import Progress
from . import tuning
from .transportation import Transportation

# From prices: the dual's value, negated; its gradient, each center's spare capacity; its Hessian.
Dual = Callable[[Floats], tuple[float, Floats, Floats]]


@dataclass(frozen=True)
class Flow:
    """How each place's demand divides among its cheapest centers, if it could be divided."""

    options: Ints  # (options, n) centers, the cheapest with its price first
    costs: Floats  # (options, n) for one unit of demand, without prices
    shares: Floats  # (options, n) each column sums to 1
    prices: Floats  # (k,)
    total: float

    @property
    def leads(self) -> Floats:
        """How much more a unit of each place's demand would pay at its second choice."""
        return _leads(self.options, self.costs, self.prices)

    def parts(self, first: int, weights: Floats) -> tuple[Ints, Ints, Floats]:
        """What goes to the centers from `first` on: the place, which of them, and how much."""
        option, place = np.nonzero((self.shares > tuning.LEAST_SHARE) & (self.options >= first))
        amounts = weights[place] * self.shares[option, place]
        return place, self.options[option, place] - first, amounts


def cheapest(costs: Floats, prices: Floats, count: int, progress: Progress) -> tuple[Ints, Floats]:
    """Each row's `count` cheapest centers with prices, cheapest first, and the costs without."""
    count = min(count, len(prices))
    options, paid = np.empty((count, len(costs)), np.intp), np.empty((count, len(costs)))
    for rows in chunks(*costs.shape):
        progress()
        table = np.array(costs[rows], order="C")
        priced, each = table + prices, np.arange(len(table))
        for rank in range(count):
            best = options[rank, rows] = priced.argmin(axis=1)
            paid[rank, rows] = table[each, best]
            priced[each, best] = table[each, best] = np.inf
    return options, paid


def balance(
    problem: Transportation, prices: Floats, temperature: float, progress: Progress
) -> Flow:
    """Adjust `prices` until the loads fit. Every row must reach some center."""
    weights, count = problem.weights, len(prices)
    options, costs = cheapest(problem.costs, prices, 2, progress)
    leads = _leads(options, costs, prices)
    leads = leads[(leads > 0) & np.isfinite(leads)]
    width = temperature * (float(np.median(leads)) if len(leads) else 1.0)
    limits, mean_load = np.minimum(problem.capacities, weights.sum()), weights.sum() / count
    misfit = (sums_by(options[0], weights, count) - limits).max() / mean_load
    for hotter in tuning.ANNEALING if misfit > tuning.FAR_OFF else (1,):
        dual = partial(_dual, problem, limits, hotter * width, progress)
        tolerance = tuning.LOAD_TOLERANCE * temperature * hotter * mean_load
        prices = _newton(dual, prices, mean_load / width / hotter, tolerance)

    options, costs = cheapest(problem.costs, prices, 3, progress)
    priced = costs + prices[options]
    odds = np.exp(np.maximum((priced[0] - priced) / width, -40))
    # The dual's value makes layouts comparable even before their loads fit exactly.
    total = (weights * priced[0]).sum() - (prices * limits).sum()
    return Flow(options, costs, odds / odds.sum(axis=0), prices, float(total))


def _leads(options: Ints, costs: Floats, prices: Floats) -> Floats:
    return np.ptp(costs[:2] + prices[options[:2]], axis=0)


def _newton(dual: Dual, prices: Floats, curvature: float, tolerance: float) -> Floats:
    """Damped steps, until no center is overfull and none with a price has room."""
    value, spare, hessian = dual(prices)
    damping = tuning.FIRST_DAMPING
    for _ in range(tuning.NEWTON_STEPS):
        free = np.flatnonzero((spare < 0) | (prices > 0))
        if np.abs(spare[free]).max(initial=0) < tolerance or damping > tuning.MOST_DAMPING:
            break
        system = hessian[np.ix_(free, free)] + damping * curvature * np.eye(len(free))
        trial = prices.copy()
        # The packed Cholesky solver uses one thread, so its rounding never varies.
        lower = system[np.tri(len(free), dtype=bool)]
        trial[free] -= lapack.dppsv(len(free), lower, spare[free, None])[0][:, 0]
        trial = np.maximum(trial - trial.min().clip(0), 0)
        if (tried := dual(trial))[0] < value:
            prices, (value, spare, hessian) = trial, tried
            damping = max(damping / tuning.EASE, tuning.LEAST_DAMPING)
        else:
            damping *= tuning.RAISE
    return prices


def _dual(
    problem: Transportation, limits: Floats, width: float, progress: Progress, prices: Floats
) -> tuple[float, Floats, Floats]:
    count, value, spare = len(prices), (prices * limits).sum(), limits.copy()
    links = np.zeros(count * count)  # how readily demand passes between each two centers
    for rows in chunks(len(problem), count // 4):
        progress()
        weights = problem.weights[rows]
        priced = np.add(problem.costs[rows].T, prices[:, None], order="C")
        least = priced.min(axis=0)
        within = np.flatnonzero(priced <= least + tuning.NEGLIGIBLE * width)
        center, place = np.divmod(within, len(least))
        extra = priced.ravel()[within] - least[place]
        odds = np.exp(-extra / width)
        sums = sums_by(place, odds)
        flows = odds * (weights / sums)[place]
        value -= (weights * (least - width * np.log(sums))).sum()
        spare -= sums_by(center, flows, count)
        favourite = np.empty(len(least), np.intp)
        favourite[place[extra == 0]] = center[extra == 0]
        links += sums_by(favourite[place] * count + center, flows / sums[place], count**2)
    both_ways = (links.reshape(count, count) + links.reshape(count, count).T) / width
    return float(value), spare, np.diag(both_ways.sum(axis=1)) - both_ways
