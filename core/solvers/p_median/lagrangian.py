"""The Lagrangian bound of the p-median problem.

Let each row offer a price for being served. A site earns the sum of the prices less its costs,
over the rows where that is positive. Whatever the prices, no selection costs less than their sum
minus the largest earnings, net of fees, that the quotas allow.

Each round of `raise_bound` does this:

1. Compute the bound at the present prices, over all sites.
2. Rule out every site that would lift the bound past the best known total if it had to open. The
   rest are the *core*.
3. Start a swap search from the *leaders*, the sites that earn most. It often finds a better
   selection.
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
from ..swap_search.search import descend
from .sparse_prices import SparsePrices
from .tables import AnyTable

ROUNDS, STEPS_PER_ROUND = 60, 25  # A standard search has at most this many rounds and steps.
WORK = 3_000_000_000  # The steps may read this many entries in all, which takes a few seconds.
# Prices start this share of the way from a row's cheapest open site to its second, as optimal
# prices tend to be.
FIRST_PRICE = 0.3
LEAST_SCALE = 1e-3  # This share of the mean lets the price of a row that pays nothing move too.
# A rough search stops at this gap, since cells and samples of sites are off by more anyway.
ROUGH_GAP = 5e-4
# While a round raises the bound by more than this share, the leaders are still bunched together.
# Spreading them takes many swaps, so a rough search skips step 3 until then.
STEEP_RISE = 0.02
# A rough core takes in the first number of the sites that earn most, or the second for each center
# if that is more.
ROUGH_CORE, ROUGH_CORE_PER_CENTER = 400, 8
# It also keeps this share of its last sites, and starts with every fifth. With only the richest,
# which stand in a few clumps, the prices everywhere else would rise without limit.
CORE_KEPT, FIRST_CORE_STRIDE = 0.7, 5


@dataclass(frozen=True)
class Selection:
    """Chosen columns of a cost table, and how good they are.

    Attributes:
        total: The cost of the rows that reach one of the `sites`, with the fees.
        bound: No selection that reaches as much weight costs less.
        prices: (n,) The prices that gave the bound.
        core: The columns that were not ruled out at the end.
        unserved: The weight that reaches none of the `sites`, but could reach another column.
    """

    sites: Ints
    total: float
    bound: float
    prices: Floats
    core: Ints
    unserved: float = 0.0

    @property
    def gap(self) -> float:
        """The most by which the selection can miss the optimum, as a share of its total."""
        return (self.total - self.bound) / self.total if self.total else 0


def compute_bound(prices: Floats, earned: Floats, quotas: Quotas) -> float:
    """Compute the least that any selection costs, if the sites have `earned` this at `prices`."""
    net = earned - quotas.fees
    return float(prices.sum() - net[quotas.best(net)].sum())


def raise_bound(
    table: AnyTable,
    sites: Ints,
    quotas: Quotas,
    prices: Floats | None,
    effort: float,
    progress: Progress,
    *,
    rough: bool,
) -> Selection:
    """Improve the `sites` and the `prices` in turn.

    A `rough` search is for a table that only approximates the problem. It keeps its core small, and
    stops at `ROUGH_GAP`.
    """
    core = np.union1d(sites, np.arange(0, len(quotas.fees), FIRST_CORE_STRIDE if rough else 1))
    found = _descend_in_core(table.take(core) if rough else table, quotas, core, sites, progress)
    best = Selection(core[found.sites], found.total, -np.inf, found.first, core)
    if prices is None:
        prices = found.first + FIRST_PRICE * (found.second - found.first)
    scale = found.second + LEAST_SCALE * found.second.mean() + 1e-300
    ascent = SubgradientAscent(scale, table.caps)
    rounds, work = round(ROUNDS * effort), 0
    for done in range(rounds + 1):
        earned = table.sum_earnings(prices)
        bound = compute_bound(prices, earned, quotas)
        rise = bound - best.bound
        if rise < PROVEN * best.total:
            ascent.stride /= 2
        if rise > 0:
            best = replace(best, bound=bound, prices=prices)

        net = earned - quotas.fees
        leaders = quotas.best(net)
        possible = np.flatnonzero(bound + quotas.forcing_losses(net) <= best.total)
        if rough:
            possible = _narrow_core(possible, core, net, quotas)
        core = np.unique(np.concatenate([possible, best.sites, leaders]))
        core_table, core_quotas = table.take(core), quotas.take(core)

        work += STEPS_PER_ROUND * core_table.size
        is_last = done == rounds or work > WORK * effort or ascent.stuck
        if not rough or is_last or rise < STEEP_RISE * best.total:
            found = _descend_in_core(core_table, quotas, core, leaders, progress)
            if found.total < best.total:
                best = replace(best, sites=core[found.sites], total=found.total)

        if is_last or best.gap <= (ROUGH_GAP if rough else PROVEN):
            break
        evaluate = partial(_evaluate_prices, core_table, core_quotas, progress)
        # The first of the steps only repeats the prices that this round began with.
        steps = islice(ascent.climb(evaluate, prices, best.total), 1, STEPS_PER_ROUND)
        prices = max(steps, key=lambda step: step[1])[0]
    return replace(best, bound=min(best.bound, best.total), core=core)


def _descend_in_core(
    core_table: AnyTable, quotas: Quotas, core: Ints, sites: Ints, progress: Progress
) -> NearestPrices | SparsePrices:
    """Swap `sites` for other columns of the `core`. The result's sites are positions in it."""
    prices = core_table.price_swaps(np.searchsorted(core, sites), quotas.take(core))
    descend(prices, progress)
    return prices


def _narrow_core(possible: Ints, last: Ints, net: Floats, quotas: Quotas) -> Ints:
    """Keep the `possible` sites that earn most, and the better part of the `last` core."""
    richest = quotas.best(net, max(ROUGH_CORE // quotas.count, ROUGH_CORE_PER_CENTER))
    staying = last[np.argsort(-net[last], kind="stable")[: int(CORE_KEPT * len(last))]]
    return np.append(np.intersect1d(possible, richest), staying)


def _evaluate_prices(
    table: AnyTable, quotas: Quotas, progress: Progress, prices: Floats
) -> tuple[float, Floats]:
    """Return the bound and its subgradient.

    A price should rise if no leader wants to serve its row, and fall if several do.
    """
    progress()
    net = table.sum_earnings(prices) - quotas.fees
    leaders = quotas.best(net)
    return float(prices.sum() - net[leaders].sum()), 1.0 - table.count_willing(leaders, prices)
