"""The Lagrangian bound of the maximal covering problem.

Each row offers a price, at most its weight, to every column that covers it. No choice covers more
than the weight that is not offered plus the largest earnings.
"""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...progress import Progress
from ..subgradient import PROVEN, SubgradientAscent
from .model import Covering

MOST_STEPS = 1500  # After this many steps the bound is within 0.1% of the linear program's.
PATIENCE = 20  # The stride is halved after this many steps without a better bound.
ONES_PER_STEP = 330_000  # A table with more 1s than this gets fewer steps, in proportion.
USAGE_DECAY = 0.01  # A column's usage is then an average over about the last hundred steps.


class CoverBound(NamedTuple):
    """The lowest bound that was found, and how it came about.

    Attributes:
        bound: No choice covers more weight than this.
        prices: (n,) The prices that gave the bound.
        earned: (c,) What each column earns at those prices.
        usage: (c,) How often each column was among the best in the last steps. This tends to its
            value in the linear program.
    """

    bound: float
    prices: Floats
    earned: Floats
    usage: Floats

    @property
    def merits(self) -> Floats:
        """How promising each column is."""
        return self.earned * (1 + self.usage)


def tighten_cover_bound(
    covering: Covering,
    prices: Floats,
    known: float,
    steps: int,
    progress: Progress,
    enough: float = 0,
) -> CoverBound:
    """Take subgradient steps from these `prices`, toward the weight of a `known` choice.

    They end early if the bound proves that choice optimal, or is as low as `enough`.
    """
    columns, weights, quotas = covering.by_column, covering.weights, covering.quotas
    usage, enough = np.zeros(columns.shape[0]), max(enough, known * (1 + PROVEN))
    groups = [(np.flatnonzero(quotas.groups == g), n) for g, n in enumerate(quotas.counts) if n]

    def evaluate(prices: Floats) -> tuple[float, Floats]:
        """The ascent maximizes, so this gives it the negative of the bound."""
        progress()
        earned = columns @ prices
        chosen = np.concatenate([each[_find_largest(earned[each], n)] for each, n in groups])
        usage[:] *= 1 - USAGE_DECAY
        usage[chosen] += USAGE_DECAY
        bound = float((weights - prices).sum() + earned[chosen].sum())
        return -bound, 1.0 - covering.count_covers(chosen)

    ascent = SubgradientAscent(scale=weights, highest=weights)
    steps = min(steps, steps * ONES_PER_STEP // (columns.nnz + 1) + PATIENCE)
    lowest, best_prices, stalled = np.inf, prices, 0
    for tried, value in islice(ascent.climb(evaluate, prices, -known), steps):
        stalled = 0 if -value < lowest else stalled + 1
        if not stalled:
            lowest, best_prices = -value, tried
        elif stalled % min(PATIENCE, steps // 20 + 1) == 0:
            ascent.stride /= 2
        if lowest <= enough or ascent.stuck:
            break
    return CoverBound(lowest, best_prices, columns @ best_prices, usage)


def _find_largest(values: Floats, count: int) -> Ints:
    """Find the positions of the `count` largest values. A tie goes to the lower position."""
    if len(values) <= count:
        return np.arange(len(values))
    leading = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return leading[np.argsort(-values[leading], kind="stable")[:count]]
