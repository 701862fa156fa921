"""Tolls that steer demand away from full centers.

With the right toll on each center, everyone picks the least cost plus toll and no center
overflows: the tolls are the dual of the transportation problem. Letting a place hedge between
nearly equal centers makes that dual smooth, so a quasi-Newton method solves it in a few passes.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ..arrays import Floats, Ints, chunks, sums_by
from ..demand import Demand
from ..nearest import squared_distances
from ..progress import Progress

OPTIONS = 10  # centers that a place considers at a time


@dataclass(frozen=True)
class Flow:
    """How each place's demand divides among its options, if it could be divided."""

    options: Ints  # (options, n) centers
    costs: Floats  # (options, n) for one unit of demand
    shares: Floats  # (options, n) each column sums to 1
    tolls: Floats  # (k,)
    total: float


def shortlist(
    demand: Demand, centers: Floats, tolls: Floats, size: int, progress: Progress
) -> tuple[Ints, Floats]:
    """Each place's `size` cheapest centers with tolls, cheapest first, and the costs without."""
    size = min(size, len(centers))
    options, costs = np.empty((size, len(demand)), np.intp), np.empty((size, len(demand)))
    for rows in chunks(len(demand), len(centers)):
        progress()
        table = demand.objective.cost(np.sqrt(squared_distances(demand.points[rows], centers)))
        best = np.argsort(table + tolls, axis=1, kind="stable")[:, :size]
        options[:, rows], costs[:, rows] = best.T, np.take_along_axis(table, best, axis=1).T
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

    Places hedge between centers that differ by `hedging` times the usual lead of the nearest.
    """
    whole = demand.weights.sum()
    weights, limits = demand.weights / whole, np.minimum(capacities / whole, 1)
    for _ in range(8):
        options, costs = shortlist(demand, centers, tolls, OPTIONS, progress)
        leads = np.ptp(costs[:2] + tolls[options[:2]], axis=0)
        width = hedging * (np.median(leads[leads > 0]) if leads.any() else 1.0)
        # Shortlists may leave no way to fit, so tolls rise only so far before they are redrawn.
        highest = tolls.max() + 2 * costs.max() + 50 * width
        scaled = minimize(
            _dual,
            tolls / width,
            args=(options, costs / width, weights, limits, progress),
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, highest / width)] * len(centers),
            options={"gtol": 0.02 * hedging / len(centers), "ftol": 0, "maxfun": 200},
        ).x
        change, tolls = np.ptp(scaled * width - tolls), scaled * width
        if len(options) == len(centers) or change < 20 * width:
            break
    priced = costs + tolls[options]
    # The dual's value makes layouts comparable even before their loads fit exactly.
    total = (weights * priced.min(axis=0)).sum() - (tolls * limits).sum()
    return Flow(options, costs, _hedge(priced / width)[0], tolls, float(total * whole))


def _dual(
    tolls: Floats, options: Ints, costs: Floats, weights: Floats, limits: Floats, progress: Progress
) -> tuple[float, Floats]:
    """The dual's value, negated, and its gradient: each center's spare capacity."""
    value, spare = (tolls * limits).sum(), limits.copy()
    for rows in chunks(len(weights), len(options)):
        progress()
        shares, paid = _hedge(costs[:, rows] + tolls.take(options[:, rows]))
        value -= (weights[rows] * paid).sum()
        shares *= weights[rows]
        spare -= sums_by(options[:, rows].ravel(), shares.ravel(), len(tolls))
    return float(value), spare


def _hedge(prices: Floats) -> tuple[Floats, Floats]:
    """The soft minimum down each column, and the shares that go with it."""
    least = prices.min(axis=0)
    shares = np.exp(np.maximum(least - prices, -40))
    sums = shares.sum(axis=0)
    return shares / sums, least - np.log(sums)
