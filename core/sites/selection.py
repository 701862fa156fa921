"""The p-median problem as a function of costs alone: a selection, and a proof of its quality.

The proof is Lagrangian. Let each row offer a price for being served. A site's profit is the
sum of the prices less the costs, over the rows where that is positive. Whatever the prices,
no selection costs less than their sum minus the p largest profits. Raising that bound also
points to good sites, and rules out most of the others.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, chunks
from ..progress import SILENT, Progress
from .swaps import descend, open_sites, swap

ROUNDS = 60  # each looks at every site, and then takes STEPS on the hopeful ones
STEPS = 25
PRICE_WORK = 3_000_000_000  # table entries that the steps may read in all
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
    count, ledger = len(sites), descend(open_sites(costs, sites), progress.at(0))
    best = Selection(ledger.sites, ledger.total, -np.inf, ledger.first)
    prices = ledger.first + 0.3 * (ledger.second - ledger.first)
    # Rows differ in weight and remoteness by orders of magnitude, and so must their steps.
    scale = ledger.second + 1e-3 * ledger.second.mean() + 1e-300
    direction, stride, work = np.zeros(len(costs)), 1.0, 0
    for done in range(ROUNDS + 1):
        here, earned = progress.at(done / ROUNDS), profits(costs, prices)
        bound = lower_bound(prices, earned, count)
        if bound < best.bound + 1e-6 * best.total:
            stride /= 2
        if bound > best.bound:
            best = replace(best, bound=bound, prices=prices)
        # Forcing a site open lifts the bound; if past the total, no optimum holds that site.
        ranked = np.argsort(-earned, kind="stable")
        hopeful = np.flatnonzero(bound + earned[ranked[count - 1]] - earned <= best.total)
        hopeful = np.union1d(np.union1d(hopeful, best.sites), ranked[:count])
        table = costs.take(hopeful, axis=1)
        ledger = descend(open_sites(table, np.searchsorted(hopeful, ranked[:count])), here)
        if ledger.total < best.total:
            best = replace(best, sites=hopeful[ledger.sites], total=ledger.total)
        work += STEPS * table.size
        if _proven(best.total, best.bound) or stride < 1e-3 or work > PRICE_WORK:
            break

        trial, highest = prices, -np.inf
        for step in range(STEPS):
            here()
            earned = profits(table, trial)
            bound = lower_bound(trial, earned, count)
            if step and bound > highest:
                prices, highest = trial, bound
            offers = table.take(np.argsort(-earned, kind="stable")[:count], axis=1)
            direction = 1 - np.count_nonzero(offers < trial[:, None], axis=1) + 0.7 * direction
            length = stride * (best.total - bound) / max((scale * direction**2).sum(), 1e-300)
            trial = np.maximum(trial + length * scale * direction, 0)
    return replace(best, bound=min(best.bound, best.total)), hopeful
