"""Dual prices that steer demand away from full centers.

With the right price on each center, everyone picks the least cost plus price and no center
overflows: the prices are the dual of the transportation problem. Sharing a place between nearly
equal centers by a softmin makes that dual smooth, so Newton's method solves it in a few passes.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ...arrays import Floats, Ints, Mask, chunks, sums_by
from ...progress import Progress
from . import tuning
from .transportation import Transportation


class Parts(NamedTuple):
    """Shares of rows, and the center that each goes to."""

    rows: Ints
    centers: Ints
    shares: Floats

    def subset(self, which: Ints | Mask) -> Parts:
        """Some of the parts."""
        return Parts(self.rows[which], self.centers[which], self.shares[which])


class Flow(NamedTuple):
    """How the rows would divide among the centers at some prices, if they could be divided."""

    prices: Floats  # (k + 1,) for a unit of load
    parts: Parts
    paid: Floats  # (n,) each row's least cost with prices, for a unit of size
    bound: float  # no allocation costs less; near the least once the loads fit
    smoothed: float  # the same under the softmin, which Newton's method raises
    spare: Floats  # (k + 1,) each center's capacity less its load
    links: Floats  # (k + 1, k + 1) how readily load passes between two centers


def typical_lead(problem: Transportation, prices: Floats) -> float:
    """How much more a row usually pays at its second choice: the scale of a temperature."""
    priced = problem.priced(prices, slice(None, None, len(problem) // tuning.LEAD_SAMPLE + 1))
    priced = np.sort(priced[:-1, np.isfinite(priced[:-1]).any(axis=0)], axis=0)
    leads = priced[1:2] - priced[:1]
    for lengths in (leads[leads > tuning.TIED * priced[1:2]], priced[priced > 0]):
        if np.isfinite(lengths).any():
            return float(np.median(lengths[np.isfinite(lengths)]))
    return 1.0


def balance(
    problem: Transportation, prices: Floats, width: float, slack: float, progress: Progress
) -> Flow:
    """Adjust `prices` until the loads fit to within `slack`, under a softmin this wide."""
    for hotter in (1,) if prices.any() else tuning.ANNEALING:
        flow = _flow(problem, _lifted(problem, prices), hotter * width, progress)
        flow = _newton(problem, flow, hotter * width, hotter * slack, progress)
        prices = flow.prices
    return flow


def _lifted(problem: Transportation, prices: Floats) -> Floats:
    """Where capacity is short, all prices shifted until the dummy takes just the excess."""
    excess = problem.loads.sum() - problem.capacities[:-1].sum()
    if excess <= tuning.ROUNDING * problem.loads.sum():
        return prices
    priced, loaded = problem.priced(prices), np.flatnonzero(problem.loads)
    margins = (priced[-1] - priced[:-1].min(axis=0))[loaded] / problem.ratios[loaded]
    order = np.argsort(margins, kind="stable")
    last = np.searchsorted(np.cumsum(problem.loads[loaded[order]])[:-1], excess)
    return np.append(np.maximum(prices[:-1] + margins[order[last]], 0), 0)


def _newton(
    problem: Transportation, flow: Flow, width: float, slack: float, progress: Progress
) -> Flow:
    """Damped steps, until no center is overfull and none with a price has room.

    Each center is damped by its own misfit, so that no price moves much beyond a trust radius.
    """
    total, radius = problem.loads.sum(), tuning.FIRST_RADIUS
    unit = width * problem.sizes.sum() / total  # the softmin's width as a price
    for _ in range(tuning.NEWTON_STEPS):
        free = np.flatnonzero((flow.spare < 0) | (flow.prices > 0))
        misfits, links = flow.spare[free], flow.links[free]
        if np.abs(misfits).max(initial=0) < slack or radius < tuning.LEAST_RADIUS:
            break
        damping = (np.abs(misfits) + tuning.LEAST_MISFIT * slack) / (radius * unit)
        system, prices = np.diag(links.sum(axis=1) + damping) - links[:, free], flow.prices.copy()
        # With its least workspace this solver is unblocked, so its rounding never varies.
        step = lapack.dsysv(system, misfits[:, None])[2][:, 0]
        prices[free] -= step
        if flow.spare[:-1].sum() >= 0 and flow.spare[-1] > tuning.NO_LIMIT * total - slack:
            prices[:-1] -= max(prices[:-1].min(), 0)  # all are served, so only differences count
        trial = _flow(problem, np.maximum(prices, 0), width, progress)
        kept = (trial.smoothed - flow.smoothed) / (misfits * step).sum()  # a half on a parabola
        if kept > tuning.GOOD_STEP:
            radius = min(radius * tuning.WIDEN, tuning.MOST_RADIUS)
        elif kept < tuning.POOR_STEP:
            radius = min(radius, np.abs(step).max() / unit) / tuning.NARROW
        flow = trial if kept > 0 else flow
    return flow


def _flow(problem: Transportation, prices: Floats, width: float, progress: Progress) -> Flow:
    count, paid, pieces = len(prices), np.empty(len(problem)), []
    spare = np.minimum(problem.capacities, tuning.NO_LIMIT * problem.loads.sum())
    rent, blur, links = (prices * spare).sum(), 0.0, np.zeros(count * count)
    for rows in chunks(len(problem), len(problem.costs) // 4):
        progress()
        priced = problem.priced(prices, rows)
        least = paid[rows] = priced.min(axis=0)
        within = np.flatnonzero(priced <= least + tuning.NEGLIGIBLE * width)
        option, row = np.divmod(within, len(least))
        center = option if problem.options.shape[1] == 1 else problem.options[:, rows][option, row]
        odds = np.exp((least[row] - priced.ravel()[within]) / width)
        sums = sums_by(row, odds)
        shares = odds / sums[row]
        loads = shares * problem.loads[rows][row]
        blur += width * (problem.sizes[rows] * np.log(sums)).sum()
        spare -= sums_by(center, loads, count)
        favourite, top = np.empty(len(least), np.intp), odds == 1
        favourite[row[top]] = center[top]
        readiness = loads * (problem.ratios[rows] / sums / width)[row]
        links += sums_by(favourite[row] * count + center, readiness, count**2)
        pieces.append((row + rows.start, center, shares))
    bound = float((problem.sizes * paid).sum() - rent)
    links[:: count + 1] = 0
    square, parts = links.reshape(count, count), Parts(*map(np.concatenate, zip(*pieces)))
    return Flow(prices, parts, paid, bound, bound - blur, spare, square + square.T)
