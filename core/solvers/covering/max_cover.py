"""The maximal covering problem (Church and ReVelle 1974) on a 0/1 table.

The model is to choose p columns so that the rows with a 1 in any of them have the most weight.

1. Swap while that helps, for a first answer.
2. Lower the Lagrangian bound. Each row offers a price, at most its weight, to every column that
   covers it. No choice covers more than the weight that is not offered plus the largest earnings.
3. Keep the columns that earn most as a *core*, and choose among those by simulated annealing.
4. Swap again among all columns.
"""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, Mask
from ...progress import Progress
from ..effort import Effort
from ..quotas import Quotas
from ..subgradient import PROVEN, SubgradientAscent
from .cover import Cover

BOUND_STEPS = 1500  # After this many subgradient steps the bound is within 0.1% of the LP's.
BOUND_WORK = 500_000_000  # The steps may read this many 1s in all, which takes about a second.
BOUND_PATIENCE = 20  # The stride is halved after this many steps without a better bound.
USAGE_DECAY = 0.01  # A column's usage is then an average over about the last hundred steps.
CORE_PER_CENTER = 10  # Good choices use no more than this many columns for each center.
LEAST_CORE = 1000  # A core of this many columns takes no longer to search than a smaller one.

ANNEALINGS = 2  # One long annealing is nearly as good, but now and then freezes in a bad state.
DRAWS = 400_000  # All annealings together draw a column this often, which takes a few seconds.
DRAWS_PER_PAIR = 10  # Small tables need only this many draws for each center and column.
DRAWS_PER_SWAP = 7  # A swap takes as long as this many draws.
ENTRIES_PER_DRAW = 10_000  # It takes as long as one more draw for this many entries that it reads.
FIRST_TEMPERATURE = 0.05  # At this share of what the last center is worth, centers move freely.
COOLING = 0.1  # At this share of the first temperature, hardly any center moves.
# When nearly everything is covered, the last center is worth nothing. So this share of the mean
# center's worth is added.
LEAST_WORTH = 0.02
NOISE_ROWS = 8  # Random numbers are drawn once, this many for each column, and used in windows.


class Covering(NamedTuple):
    """Rows with a weight, and the columns that cover each."""

    covers: Mask  # (n, c)
    weights: Floats  # (n,)
    quotas: Quotas

    def covered(self, sites: Ints) -> float:
        """The weight that these columns cover."""
        return float(self.weights[self.covers[:, sites].any(axis=1)].sum())


class Relaxation(NamedTuple):
    """The lowest bound that was found, and how it came about."""

    bound: float
    prices: Floats  # (n,)
    earned: Floats  # (c,)
    usage: Floats  # (c,) How often each column was among the best lately. It nears the LP's answer.


def max_cover(
    covering: Covering, start: Ints, effort: Effort, progress: Progress
) -> tuple[Ints, Relaxation]:
    """Return columns that cover no less than `start`, and a bound."""
    covers, weights, quotas = covering
    rng = np.random.default_rng(effort.seed)
    best = _anneal(covering, start, rng, progress)
    known = covering.covered(best)
    relaxed = relax(covering, known, known * (1 + PROVEN), progress)

    merits = relaxed.earned * (1 + relaxed.usage)
    core = np.union1d(quotas.best(merits, max(CORE_PER_CENTER, LEAST_CORE // len(best))), best)
    narrow = Covering(covers[:, core], weights, quotas.take(core))
    # What the last center is worth sets the scale of the losses that are worth risking.
    worth = relaxed.earned[quotas.best(relaxed.earned)].min() + LEAST_WORTH * known / len(best)
    draws = effort.multiple * min(DRAWS, DRAWS_PER_PAIR * len(best) * len(core)) / ANNEALINGS
    for _ in range(ANNEALINGS):
        if covering.covered(best) * (1 + PROVEN) >= relaxed.bound:
            break
        first = narrow.quotas.best(merits[core])
        found = core[_anneal(narrow, first, rng, progress, worth * FIRST_TEMPERATURE, draws)]
        best = max(best, _anneal(covering, found, rng, progress), key=covering.covered)
    return best, relaxed


def relax(covering: Covering, known: float, enough: float, progress: Progress) -> Relaxation:
    """Lower the bound toward the weight of a `known` cover, until it is low `enough`."""
    covers, weights, quotas = covering
    by_column = np.ascontiguousarray(covers.T)
    columns, usage = sparse.csr_matrix(by_column).astype(float), np.zeros(len(by_column))

    def evaluate(prices: Floats) -> tuple[float, Floats]:
        """The ascent maximizes, so this gives it the negative of the bound."""
        progress()
        earned = columns @ prices
        chosen = quotas.best(earned)
        usage[:] *= 1 - USAGE_DECAY
        usage[chosen] += USAGE_DECAY
        bound = float((weights - prices).sum() + earned[chosen].sum())
        return -bound, 1.0 - by_column[chosen].sum(axis=0, dtype=np.int32)

    ascent = SubgradientAscent(scale=weights, highest=weights)
    steps = min(BOUND_STEPS, BOUND_WORK // (columns.nnz + 1) + BOUND_PATIENCE)
    lowest, best_prices, stalled = np.inf, weights, 0
    for prices, value in islice(ascent.climb(evaluate, weights / 2, -known), steps):
        stalled = 0 if -value < lowest else stalled + 1
        if not stalled:
            lowest, best_prices = -value, prices
        elif stalled % BOUND_PATIENCE == 0:
            ascent.stride /= 2
        if lowest <= enough or ascent.stuck:
            break
    return Relaxation(lowest, best_prices, columns @ best_prices, usage)


def _anneal(
    covering: Covering,
    start: Ints,
    rng: np.random.Generator,
    progress: Progress,
    first_temperature: float = 0,
    draws: float = 0,
) -> Ints:
    """Let each slot in turn draw a column, with odds of exp(gain / temperature).

    The temperature falls steadily over the `draws`. After that it is 0, so that only swaps that
    gain are made, until none is left. Without a temperature this is a plain descent.
    """
    covers, weights, quotas = covering
    unit = max(weights.sum(), 1e-300) / 2**50
    cover = Cover(covers, np.rint(weights / unit), start)
    held, sites, width = cover.held, cover.sites, covers.shape[1]
    barred, groups = quotas.barred(), quotas.groups[sites].tolist()
    barred[:, sites] = np.inf
    # The largest of the gains plus Gumbel noise is a draw with just those odds.
    gumbel_noise = rng.gumbel(size=NOISE_ROWS * width)
    best, gained, most, work, temperature, moved = start, 0.0, 0.0, 0.0, first_temperature, True
    while temperature or moved:
        progress()
        done, work = min(work / (draws + 1), 1), work + len(sites)
        temperature = first_temperature * COOLING**done * (done < 1)
        noise, moved = gumbel_noise * (temperature / unit), False
        for slot, first in enumerate(rng.integers(len(noise) - width, size=len(sites)).tolist()):
            group, old, gains = groups[slot], sites[slot], held[-1] + held[slot]
            drawn = gains + noise[first : first + width] - barred[group]
            site = int(drawn.argmax())
            if drawn[site] > gains[old] + noise[first + old]:
                barred[group, old], barred[group, site], moved = 0, np.inf, True
                gained += gains[site] - gains[old]
                work += DRAWS_PER_SWAP + cover.swap(slot, site) / ENTRIES_PER_DRAW
                if gained > most:
                    best, most = sites.copy(), gained
    return best
