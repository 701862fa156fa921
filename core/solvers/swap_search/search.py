"""The swap search on a table: greedy choice, best swaps, and perturbation.

The model is to choose a set number of columns so that the total cost is least.

1. `choose_greedily` adds the column that saves most, again and again.
2. `descend` swaps until no swap helps. This is Teitz and Bart's interchange heuristic.
3. `perturb` forces a few random swaps, descends again, and keeps the result if it is no worse.
   This is iterated local search.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, chunks
from ...model.options import Effort
from ...progress import Progress
from ..quotas import Quotas
from .prices import NearestPrices, Prices, SwapPrices

PERTURBATIONS = 300  # With this many, all of OR-Library's p-median instances are solved.
PERTURBATIONS_PER_CENTER = 20  # A few centers have few ways to go wrong, and so need fewer.
# On a large table, the perturbations are at most this number divided by the entries of one swap.
PERTURBATION_WORK = 8_000_000


def sum_savings(costs: Floats, paid: Floats) -> Floats:
    """Sum for each column what the rows would save there against what they have `paid`."""
    savings = np.zeros(costs.shape[1])
    for rows in chunks(*costs.shape):
        # This takes one pass fewer than forming the positive differences.
        savings += paid[rows].sum() - np.minimum(costs[rows], paid[rows, None]).sum(axis=0)
    return savings


def choose_greedily(costs: Floats, start: Ints, quotas: Quotas, progress: Progress) -> Ints:
    """Add the column that saves most to `start`, until the quotas are met. Costs are finite."""
    paid = costs[:, start].min(axis=1) if len(start) else costs.max(axis=1)
    savings, sites = sum_savings(costs, paid) - quotas.fees, start
    while len(allowed := quotas.addable(sites)):
        progress()
        sites = np.append(sites, site := allowed[savings[allowed].argmax()])
        rows = np.flatnonzero(costs[:, site] < paid)
        table, now = costs[rows], costs[rows, site]
        savings -= sum_savings(table, paid[rows]) - sum_savings(table, now)
        paid[rows] = now
    return sites


def descend(prices: Prices, progress: Progress) -> Prices:
    """Swap, in place, until no swap helps."""
    while True:
        progress()
        if (swap := prices.find_swap()) is None:
            return prices
        before = prices.rank
        prices.swap(*swap)
        if prices.rank >= before:  # The promised saving was only rounding.
            return prices


def perturb(start: SwapPrices, effort: Effort, progress: Progress) -> Ints:
    """Run the iterated local search, and return sites that cost no more than those of `start`."""
    rng, best = np.random.default_rng(effort.seed), descend(start, progress)
    if len(best.sites) in (1, best.width):  # One swap reaches every other choice.
        return best.sites
    affordable = PERTURBATION_WORK // best.swap_work + 1
    rounds = min(PERTURBATIONS, PERTURBATIONS_PER_CENTER * len(best.sites), affordable)
    for _ in range(round(effort.multiple * rounds)):
        trial = best.copy()
        trial.force_swaps(rng)
        if descend(trial, progress).rank <= best.rank:
            best = trial
    return best.sites


def search_table(
    costs: Floats, start: Ints, quotas: Quotas, effort: Effort, progress: Progress
) -> Ints:
    """Improve on `start`, when each row pays its least among the chosen of these finite costs."""
    if len(start) == 1:
        return quotas.best(-costs.sum(axis=0) - quotas.fees)
    return perturb(NearestPrices(costs, start, quotas), effort, progress)
