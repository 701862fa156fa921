"""Tolls that steer demand away from full centers.

With the right toll on each center, everyone picks the least cost plus toll and no center
overflows: the tolls are the dual of the transportation problem. Letting a place hedge between
nearly equal centers makes that dual smooth, so Newton's method solves it in a few passes.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Callable

import numpy as np
from scipy.linalg import lapack

from ..arrays import Floats, Ints, chunks, sums_by
from ..demand import Demand
from ..progress import Progress

REACH = 12  # in widths: a center that is dearer by more gets no share worth counting

# From tolls: the dual's value, negated; its gradient, each center's spare capacity; its curvature.
Dual = Callable[[Floats], tuple[float, Floats, Floats]]


@dataclass(frozen=True)
class Flow:
    """How each place's demand divides among its cheapest centers, if it could be divided."""

    options: Ints  # (options, n) centers, the cheapest with its toll first
    costs: Floats  # (options, n) for one unit of demand, without tolls
    shares: Floats  # (options, n) each column sums to 1
    tolls: Floats  # (k,)
    total: float

    @property
    def leads(self) -> Floats:
        """How much more a unit of each place's demand would pay at its second choice."""
        return np.ptp(self.costs[:2] + self.tolls[self.options[:2]], axis=0)


def shortlist(
    demand: Demand, centers: Floats, tolls: Floats, size: int, progress: Progress
) -> tuple[Ints, Floats]:
    """Each place's `size` cheapest centers with tolls, cheapest first, and the costs without."""
    size = min(size, len(centers))
    options, costs = np.empty((size, len(demand)), np.intp), np.empty((size, len(demand)))
    for rows in chunks(len(demand), len(centers)):
        progress()
        table = demand.objective.table(demand.points[rows], centers)
        priced, each = table + tolls, np.arange(len(table))
        for rank in range(size):
            best = options[rank, rows] = priced.argmin(axis=1)
            costs[rank, rows], priced[each, best] = table[each, best], np.inf
    return options, costs


def balance(
    demand: Demand,
    centers: Floats,
    capacities: Floats,
    tolls: Floats,
    hedging: float,
    progress: Progress,
) -> Flow:
    """Adjust `tolls` until the loads fit.

    Places hedge between centers that differ by `hedging` times the usual lead of the cheapest.
    """
    options, costs = shortlist(demand, centers, tolls, 2, progress)
    leads = np.ptp(costs + tolls[options], axis=0)
    width = hedging * (np.median(leads[leads > 0]) if leads.any() else 1.0)
    limits = np.minimum(capacities, demand.weights.sum())
    average = demand.weights.sum() / len(centers)
    # Far from the answer, wider hedging shows Newton's method more of the way.
    misfit = (sums_by(options[0], demand.weights, len(centers)) - limits).max() / average
    for wider in (25, 5, 1) if misfit > 0.5 else (1,):
        dual = partial(_dual, demand, centers, limits, wider * width, progress)
        tolls = _newton(dual, tolls, average / width / wider, 0.05 * hedging * wider * average)

    options, costs = shortlist(demand, centers, tolls, 3, progress)
    priced = costs + tolls[options]
    odds = np.exp(np.maximum((priced[0] - priced) / width, -40))
    # The dual's value makes layouts comparable even before their loads fit exactly.
    total = (demand.weights * priced[0]).sum() - (tolls * limits).sum()
    return Flow(options, costs, odds / odds.sum(axis=0), tolls, float(total))


def _newton(dual: Dual, tolls: Floats, stiffness: float, tolerance: float) -> Floats:
    """Damped steps, until no center is overfull and none with a toll has room."""
    value, spare, curvature = dual(tolls)
    damping = 3e-3
    for _ in range(80):
        free = np.flatnonzero((spare < 0) | (tolls > 0))
        if np.abs(spare[free]).max(initial=0) < tolerance or damping > 1e6:
            break
        system = curvature[np.ix_(free, free)] + damping * stiffness * np.eye(len(free))
        trial = tolls.copy()
        # The packed Cholesky solver uses one thread, so its rounding never varies.
        lower = system[np.tri(len(free), dtype=bool)]
        trial[free] -= lapack.dppsv(len(free), lower, spare[free, None])[0][:, 0]
        trial = np.maximum(trial - trial.min().clip(0), 0)
        if (tried := dual(trial))[0] < value:
            tolls, (value, spare, curvature), damping = trial, tried, max(damping / 4, 1e-12)
        else:
            damping *= 8
    return tolls


def _dual(
    demand: Demand, centers: Floats, limits: Floats, width: float, progress: Progress, tolls: Floats
) -> tuple[float, Floats, Floats]:
    count, value, spare = len(tolls), (tolls * limits).sum(), limits.copy()
    links = np.zeros(count * count)  # how readily demand passes between each two centers
    for rows in chunks(len(demand), count // 4):
        progress()
        weights = demand.weights[rows]
        priced = demand.objective.table(centers, demand.points[rows])
        priced += tolls[:, None]
        least = priced.min(axis=0)
        within = np.flatnonzero(priced <= least + REACH * width)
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
