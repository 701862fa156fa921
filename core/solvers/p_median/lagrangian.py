"""The Lagrangian bound of the p-median problem.

Let each row offer a price for being served. A site earns the sum of the prices less its costs,
over the rows where that is positive. Whatever the prices, no selection costs less than their sum
minus the largest earnings, net of fees, that the quotas allow.

Each round of `raise_bound` does this:

1. Compute the bound at the present prices, over all sites.
2. Rule out every site that would lift the bound past the best known total if it had to open. The
   rest are the *core*.
3. Start a swap search from the sites that earn most, which often finds a better selection.
4. Improve the prices by subgradient steps, on the core alone.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from ...arrays import Floats, Ints
from ...progress import Progress
from ..quotas import Quotas
from ..subgradient import PROVEN, SubgradientAscent
from ..swap_search.prices import NearestPrices
from ..swap_search.search import column_savings, descend

ROUNDS = 60
STEPS_PER_ROUND = 25
WORK = 3_000_000_000  # The steps may read this many entries in all, which takes a few seconds.
# Prices start this share of the way from a row's cheapest open site to its second, as optimal
# prices tend to be.
FIRST_PRICE = 0.3
LEAST_SCALE = 1e-3  # This share of the mean lets the price of a row that pays nothing move too.


@dataclass(frozen=True)
class Selection:
    """Chosen columns of a cost table, and how good they are."""

    sites: Ints
    total: float  # The cost of the rows that reach one of them, with the fees.
    bound: float  # No selection that reaches as much weight costs less.
    prices: Floats  # (n,) The prices that gave the bound.
    unserved: float = 0.0  # The weight that reaches none of them, but could reach another site.

    @property
    def proven(self) -> bool:
        """Whether the bound shows that the selection is optimal."""
        return self.total - self.bound <= PROVEN * self.total


def lower_bound(prices: Floats, earned: Floats, quotas: Quotas) -> float:
    """No selection serves the rows for less, if the sites have `earned` this at these prices."""
    net = earned - quotas.fees
    return float(prices.sum() - net[quotas.best(net)].sum())


def raise_bound(
    start: NearestPrices, quotas: Quotas, prices: Floats | None, effort: float, progress: Progress
) -> tuple[Selection, Ints]:
    """Improve the sites and the `prices` in turn. Returns the best selection, and the core."""
    costs, found = start.costs, descend(start, progress)
    best = Selection(found.sites, found.total, -np.inf, found.first)
    if prices is None:
        prices = found.first + FIRST_PRICE * (found.second - found.first)
    ascent = SubgradientAscent(found.second + LEAST_SCALE * found.second.mean() + 1e-300)
    rounds, work = round(ROUNDS * effort), 0
    for done in range(rounds + 1):
        earned = column_savings(costs, prices)
        bound = lower_bound(prices, earned, quotas)
        if bound < best.bound + PROVEN * best.total:
            ascent.stride /= 2
        if bound > best.bound:
            best = replace(best, bound=bound, prices=prices)

        net = earned - quotas.fees
        leaders = quotas.best(net)
        possible = np.flatnonzero(bound + quotas.forcing_losses(net) <= best.total)
        core = np.unique(np.concatenate([possible, best.sites, leaders]))
        core_costs, core_quotas = costs.take(core, axis=1), quotas.take(core)

        found = NearestPrices(core_costs, np.searchsorted(core, leaders), core_quotas)
        if descend(found, progress).total < best.total:
            best = replace(best, sites=core[found.sites], total=found.total)

        work += STEPS_PER_ROUND * core_costs.size
        if best.proven or done == rounds or work > WORK * effort or ascent.stuck:
            break
        evaluate = partial(_bound_and_subgradient, core_costs, core_quotas, progress)
        # The first of the steps only repeats the prices that this round began with.
        steps = islice(ascent.climb(evaluate, prices, best.total), 1, STEPS_PER_ROUND)
        prices = max(steps, key=lambda step: step[1])[0]
    return replace(best, bound=min(best.bound, best.total)), core


def _bound_and_subgradient(
    costs: Floats, quotas: Quotas, progress: Progress, prices: Floats
) -> tuple[float, Floats]:
    """A price should rise if no leading site wants to serve its row, and fall if several do."""
    progress()
    net = column_savings(costs, prices) - quotas.fees
    leaders = quotas.best(net)
    willing = np.count_nonzero(costs.take(leaders, axis=1) < prices[:, None], axis=1)
    return float(prices.sum() - net[leaders].sum()), 1.0 - willing
