"""The search for the maximal covering problem: simulated annealing among promising columns.

1. Swap while that helps, for a first answer, and lower the Lagrangian bound toward it.
2. Keep the columns that earn most in the bound as a *core*.
3. Choose among those by simulated annealing, and swap among all columns while that helps.
4. Repeat step 3 until the bound is met, the best answer has come up a few times, or the work is
   spent.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...progress import Progress
from ..quotas import Quotas
from ..subgradient import PROVEN
from .bound import MOST_STEPS, CoverBound, tighten_cover_bound
from .model import Covering
from .prices import CoverPrices

STEPS_PER_CENTER = 20  # The bound ranks the columns well after this many subgradient steps.
CORE_PER_CENTER = 10  # Good choices use no more than this many columns for each center.
LEAST_CORE = 400  # A core of this many columns takes no longer to search than a smaller one.
CORE_ENTRIES = 30_000_000  # The core is a dense table, so it is narrower where there are many rows.

DRAWS_PER_PAIR = 60  # One annealing draws a column this often for each pair of centers.
DRAWS = 400_000  # All annealings together may draw this often, which takes a few seconds.
LEAST_ANNEALINGS = 2  # One long annealing is nearly as good, but now and then ends in a bad state.
MOST_ANNEALINGS = 8  # Few centers anneal quickly, but gain nothing from more than this many.
AGREEMENTS = 2  # The search ends when this many annealings have found the best answer again.
DRAWS_PER_SWAP = 7  # A swap takes as long as this many draws.
# A swap counts as one more draw for every this many entries that it reads.
ENTRIES_PER_DRAW = 10_000
# The first temperature is this share of what the least useful center earns, so centers move freely.
FIRST_TEMPERATURE = 0.1
COOLING = 0.05  # At this share of the first temperature, hardly any center moves.
# When nearly everything is covered, that center earns nothing. So this share of what the mean
# center covers is added.
LEAST_WORTH = 0.02
NOISE_ROWS = 8  # Random numbers are drawn once, this many for each column, and used in windows.


def search_cover(
    covering: Covering,
    start: Ints,
    prices: Floats,
    multiple: float,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Ints, CoverBound]:
    """Take all the steps, from these columns and `prices`. Returns columns and a bound."""
    best, steps = covering.descend(start, progress), min(STEPS_PER_CENTER * len(start), MOST_STEPS)
    relaxed = tighten_cover_bound(covering, prices, covering.sum_covered(best), steps, progress)
    return anneal_cover(covering, best, relaxed, multiple, rng, progress), relaxed


def choose_core(covering: Covering, relaxed: CoverBound, best: Ints) -> Ints:
    """List the `best` columns so far, and the most promising of those that could beat them."""
    quotas = covering.quotas
    affordable = CORE_ENTRIES // (len(covering.weights) * len(best) + 1)
    each = min(max(CORE_PER_CENTER, LEAST_CORE // len(best)), max(affordable, 2))
    core = quotas.best(relaxed.merits, each)
    room = relaxed.bound - covering.sum_covered(best)
    return np.union1d(core[quotas.forcing_losses(relaxed.earned)[core] < room], best)


def anneal_cover(
    covering: Covering,
    best: Ints,
    relaxed: CoverBound,
    multiple: float,
    rng: np.random.Generator,
    progress: Progress,
    most: int = MOST_ANNEALINGS,
) -> Ints:
    """Improve on the `best` columns by steps 2 to 4, with a `multiple` of the standard work."""
    core, known = choose_core(covering, relaxed, best), covering.sum_covered(best)
    if known * (1 + PROVEN) >= relaxed.bound or covering.leaves_nothing(best):
        return best
    quotas, table = covering.quotas.take(core), covering.covers[:, core]
    rows = np.unique(table.indices)
    covers, weights = table.astype(bool)[rows].toarray(order="C"), covering.weights[rows]
    first = quotas.best(relaxed.merits[core])
    # What the least useful center earns sets the scale of the losses that are worth risking.
    worth = relaxed.earned[core[first]].min() + LEAST_WORTH * known / len(best)
    draws = multiple * min(DRAWS_PER_PAIR * len(best) ** 2, DRAWS / LEAST_ANNEALINGS)
    schedule, agreements = (worth * FIRST_TEMPERATURE, draws), 0
    for _ in range(min(most, round(multiple * DRAWS / draws))):
        found = core[_anneal(covers, weights, quotas, first, schedule, rng, progress)]
        found = covering.descend(found, progress)
        gain = covering.sum_covered(found) - known
        if gain > covering.rounding:
            best, known, agreements = found, known + gain, 0
        agreements += abs(gain) <= covering.rounding
        if known * (1 + PROVEN) >= relaxed.bound or agreements == AGREEMENTS:
            break
    return best


def _anneal(
    covers: Mask,
    weights: Floats,
    quotas: Quotas,
    start: Ints,
    schedule: tuple[float, float],
    rng: np.random.Generator,
    progress: Progress,
) -> Ints:
    """Let each slot in turn draw a column, with odds of exp(gain / temperature).

    The `schedule` is the first temperature, and the number of draws over which it falls steadily.
    After those it is 0, so that only swaps that gain are made, until none is left.
    """
    (first_temperature, draws), unit = schedule, max(weights.sum(), 1e-300) / 2**50
    # In this unit the weights are whole numbers, whose sums are exact.
    prices = CoverPrices(covers, np.rint(weights / unit), start)
    held, sites, width = prices.held, prices.sites, covers.shape[1]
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
                work += DRAWS_PER_SWAP + prices.swap(slot, site) / ENTRIES_PER_DRAW
                if gained > most:
                    best, most = sites.copy(), gained
    return best
