"""The Lagrangian bound of the p-median problem.

Let each row offer a price for being served. A site's profit is the sum of the prices less the
costs, over the rows where that is positive. Whatever the prices, no selection costs less than
their sum minus the largest profits, net of fees, that the quotas allow. Raising that bound also
points to good sites, and rules out most of the others.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, chunks
from ..progress import Progress
from . import tuning
from .quotas import Quotas
from .swaps import SwapTable, descend, swap_table


@dataclass(frozen=True)
class Selection:
    """Columns of a cost table, and how good they are."""

    sites: Ints
    total: float  # of the rows that reach one of them, with the fees
    bound: float  # no selection that reaches as much costs less
    prices: Floats  # (n,) those that gave the bound
    unserved: float = 0.0  # the weight that reaches none of them, but could reach another site

    @property
    def proven(self) -> bool:
        """Whether the bound shows that it is optimal."""
        return self.total - self.bound <= tuning.PROVEN * self.total


def profits(costs: Floats, prices: Floats) -> Floats:
    """What each site would earn from the rows that offer more than it costs to serve them."""
    earned = np.zeros(costs.shape[1])
    for rows in chunks(*costs.shape):
        # The positive margins, in one pass fewer than it takes to form them.
        earned += prices[rows].sum() - np.minimum(costs[rows], prices[rows, None]).sum(axis=0)
    return earned


def lower_bound(prices: Floats, earned: Floats, quotas: Quotas) -> float:
    """No selection serves the rows for less."""
    net = earned - quotas.fees
    return float(prices.sum() - net[quotas.best(net)].sum())


def raise_bound(
    start: SwapTable, quotas: Quotas, prices: Floats | None, effort: float, progress: Progress
) -> tuple[Selection, Ints]:
    """Improve the sites and `prices` in turn. Also returns the core sites: those not ruled out."""
    costs, table = start.costs, descend(start, progress.at(0))
    best = Selection(table.sites, table.total, -np.inf, table.first)
    if prices is None:
        prices = table.first + tuning.FIRST_PRICE * (table.second - table.first)
    # Rows differ in weight and remoteness by orders of magnitude, and so must their steps.
    scale = table.second + tuning.LEAST_SCALE * table.second.mean() + 1e-300
    ascent, work = _Ascent(scale, np.zeros(len(costs))), 0
    rounds = round(tuning.ROUNDS * effort)
    for done in range(rounds + 1):
        here, earned = progress.at(done / rounds), profits(costs, prices)
        bound = lower_bound(prices, earned, quotas)
        if bound < best.bound + tuning.PROVEN * best.total:
            ascent.stride /= 2
        if bound > best.bound:
            best = replace(best, bound=bound, prices=prices)
        # Forcing a site open lifts the bound; if past the total, no optimum holds that site.
        net = earned - quotas.fees
        leaders = quotas.best(net)
        possible = np.flatnonzero(bound + quotas.shortfalls(net) <= best.total)
        core_sites = np.unique(np.concatenate([possible, best.sites, leaders]))
        core, narrow = costs.take(core_sites, axis=1), quotas.take(core_sites)
        table = descend(swap_table(core, np.searchsorted(core_sites, leaders), narrow), here)
        if table.total < best.total:
            best = replace(best, sites=core_sites[table.sites], total=table.total)
        work += tuning.STEPS * core.size
        spent = done == rounds or work > tuning.WORK * effort
        if best.proven or spent or ascent.stride < tuning.LEAST_STRIDE:
            break
        prices = ascent.climb(core, narrow, prices, best, here)
    return replace(best, bound=min(best.bound, best.total)), core_sites


@dataclass
class _Ascent:
    """Deflected subgradient steps of Polyak's length."""

    scale: Floats
    direction: Floats
    stride: float = 1.0

    def climb(
        self, costs: Floats, quotas: Quotas, prices: Floats, best: Selection, progress: Progress
    ) -> Floats:
        """The best prices met in one round of steps from `prices`."""
        trial, highest = prices, -np.inf
        for step in range(tuning.STEPS):
            progress()
            net = profits(costs, trial) - quotas.fees
            leaders = quotas.best(net)
            bound = float(trial.sum() - net[leaders].sum())
            if step and bound > highest:
                prices, highest = trial, bound
            offers = costs.take(leaders, axis=1)
            subgradient = 1 - np.count_nonzero(offers < trial[:, None], axis=1)
            self.direction = subgradient + tuning.DEFLECTION * self.direction
            norm = max((self.scale * self.direction**2).sum(), 1e-300)
            length = self.stride * (best.total - bound) / norm
            trial = np.maximum(trial + length * self.scale * self.direction, 0)
        return prices
