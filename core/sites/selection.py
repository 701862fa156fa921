"""The p-median problem as a function of costs alone: a selection, and a proof of its quality.

The proof is Lagrangian. Let each row offer a price for being served. A site's profit is the
sum of the prices less the costs, over the rows where that is positive. Whatever the prices,
no selection costs less than their sum minus the p largest profits. Raising that bound also
points to good sites, and rules out most of the others.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks
from ..progress import SILENT, Progress
from .swaps import descend, open_sites, swap

PRICE_STEPS = 1200
PATIENCE = 25  # steps without a better bound before the step length is halved
SHAKES = 300
SHAKE_WORK = 8_000_000  # a swap reads about 1/p of the table, so big tables get fewer shakes


@dataclass(frozen=True)
class Selection:
    """Columns of a cost table, and how good they are."""

    sites: Ints
    total: float
    bound: float  # no selection costs less
    prices: Floats  # (n,) those that gave the bound


def select(
    costs: Floats, count: int, *, seed: int = 0, effort: int = 1, progress: Progress = SILENT
) -> Selection:
    """Choose `count` columns of the (n, c) `costs` so that the rows' minima have the least sum.

    A row's costs include its weight. Cap them at what the row pays today to keep existing
    facilities. `effort` multiplies the search that follows when the bound leaves a gap.
    """
    if count in (1, costs.shape[1]):
        sites = np.argsort(costs.sum(axis=0), kind="stable")[:count]
        paid = costs[:, sites].min(axis=1)
        prices = costs.max(axis=1) if count == 1 else paid
        return Selection(sites, float(paid.sum()), float(paid.sum()), prices)
    found, hopeful = _raise_bound(
        costs, _greedy(costs, count, progress.at(0)), progress.part(0, 0.7)
    )
    if _proven(found.total, found.bound) or len(hopeful) == count:
        return found

    # A gap is left, so shake the selection among the sites that the bound could not rule out.
    rng = np.random.default_rng(seed)
    best = open_sites(costs.take(hopeful, axis=1), np.searchsorted(hopeful, found.sites))
    shakes = effort * min(SHAKES, 20 * count, SHAKE_WORK * count // best.costs.size + 1)
    for shake in range(shakes):
        trial = best.copy()
        for _ in range(rng.integers(2, 7)):
            site = rng.choice(np.setdiff1d(np.arange(len(hopeful)), trial.sites))
            swap(trial, int(trial.loss[:, site].argmin()), site)
        if descend(trial, progress.at(0.7 + 0.3 * shake / shakes)).total <= best.total:
            best = trial
    return Selection(hopeful[best.sites], best.total, min(found.bound, best.total), found.prices)


def profits(costs: Floats, prices: Floats) -> Floats:
    """What each site would earn from the rows that offer more than it costs to serve them."""
    earned = np.zeros(costs.shape[1])
    for rows in chunks(*costs.shape):
        margins = prices[rows, None] - costs[rows]
        earned += np.maximum(margins, 0, out=margins).sum(axis=0)
    return earned


def lower_bound(prices: Floats, earned: Floats, count: int) -> float:
    """No `count` sites serve the rows for less."""
    return float(prices.sum() - np.sort(earned)[-count:].sum())


def _proven(total: float, bound: float) -> bool:
    return total - bound <= 1e-6 * total


def _greedy(costs: Floats, count: int, progress: Progress) -> Ints:
    """Open the site that saves most, `count` times."""
    paid = costs.max(axis=1)
    savings, sites = profits(costs, paid), np.empty(count, np.intp)
    for slot in range(count):
        progress()
        site = sites[slot] = savings.argmax()
        rows = np.flatnonzero(costs[:, site] < paid)
        savings -= profits(costs[rows], paid[rows]) - profits(costs[rows], costs[rows, site])
        paid[rows], savings[site] = costs[rows, site], -np.inf
    return sites


def _raise_bound(costs: Floats, sites: Ints, progress: Progress) -> tuple[Selection, Ints]:
    """Subgradient steps on the prices. Also returns the sites that may still be optimal."""
    count, hopeful = len(sites), np.arange(costs.shape[1])
    ledger = descend(open_sites(costs, sites), progress.at(0))
    sites, total = ledger.sites, ledger.total
    prices = best_prices = ledger.first + 0.3 * (ledger.second - ledger.first)
    # Rows differ in weight and remoteness by orders of magnitude, and so must their steps.
    scale = ledger.second + 1e-3 * ledger.second.mean() + 1e-300
    table, bound, stride, stalled = costs, -np.inf, 1.0, 0
    direction = np.zeros(len(costs))
    for step in range(PRICE_STEPS):
        progress(step / PRICE_STEPS)
        earned = profits(table, prices)
        chosen = np.argsort(-earned, kind="stable")[:count]
        value, offers = lower_bound(prices, earned, count), table.take(chosen, axis=1)
        stalled = 0 if value > bound + 1e-7 * total else stalled + 1
        if value > bound:
            bound, best_prices = value, prices
        if stalled == PATIENCE or offers.min(axis=1).sum() < total:
            ledger = descend(open_sites(table, chosen), progress.at(step / PRICE_STEPS))
            if ledger.total < total:
                sites, total = hopeful[ledger.sites], ledger.total
        if stalled == PATIENCE:
            stride, stalled = stride / 2, 0
        unmet = 1 - np.count_nonzero(offers < prices[:, None], axis=1)
        if _proven(total, bound) or stride < 1e-3 or not unmet.any():
            break
        direction = unmet + 0.7 * direction
        length = stride * (total - value) / max((scale * direction**2).sum(), 1e-300)
        prices = np.maximum(prices + length * scale * direction, 0)

        # Forcing a site open lifts the bound; if past the total, no optimum holds that site.
        kept = (value + earned[chosen[-1]] - earned <= total) | np.isin(hopeful, sites)
        if kept.mean() < 0.9:
            hopeful, table = hopeful[kept], table.compress(kept, axis=1)
    return Selection(sites, total, min(bound, total), best_prices), hopeful
