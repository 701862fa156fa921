"""The maximal covering problem (Church and ReVelle 1974) on a 0/1 table.

Let each row offer a price, at most its weight, to every column that covers it. No choice covers
more than the weight that is not offered plus the largest earnings. Lowering that Lagrangian
bound points to a core of good columns, and simulated annealing chooses among those.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints, Mask
from ..progress import Progress
from . import tuning
from .cover import Cover
from .quotas import Quotas
from .selection import Effort


class Covering(NamedTuple):
    """Rows with a weight, and the columns that cover each."""

    covers: Mask  # (n, c)
    weights: Floats  # (n,)
    quotas: Quotas

    def covered(self, sites: Ints) -> float:
        """The weight that these columns cover."""
        return float(self.weights[self.covers[:, sites].any(axis=1)].sum())


class Relaxation(NamedTuple):
    """The lowest bound that was found."""

    bound: float
    prices: Floats  # (n,)
    earned: Floats  # (c,)
    usage: Floats  # (c,) how often each column was among the best lately: nearly the LP's optimum


class Cooling(NamedTuple):
    """The heat falls steadily while the work is done, and then is 0 until nothing moves."""

    heat: float
    work: float  # in draws of a column


DESCENT = Cooling(0, 0)


def max_cover(
    covering: Covering, start: Ints, effort: Effort, progress: Progress
) -> tuple[Ints, Relaxation]:
    """Columns that cover no less than `start`, and a bound."""
    covers, weights, quotas = covering
    rng, here = np.random.default_rng(effort.seed), progress.at(0)
    best = _anneal(covering, start, DESCENT, rng, here)
    known = covering.covered(best)
    relaxed = relax(covering, known, known * (1 + tuning.PROVEN), progress.part(0, 0.2))
    merits = relaxed.earned * (1 + relaxed.usage)
    core = np.union1d(quotas.best(merits, max(tuning.CORE, tuning.LEAST_CORE // len(best))), best)
    narrow = Covering(covers[:, core], weights, quotas.take(core))
    # What the last center is worth sets the scale of the losses that are worth risking.
    worth = relaxed.earned[quotas.best(relaxed.earned)].min()
    worth += tuning.LEAST_WORTH * known / len(best)
    moves = effort.multiple * min(tuning.MOVES, tuning.MOVES_PER_PAIR * len(best) * len(core))
    cooling = Cooling(worth * tuning.HEAT, moves / tuning.ANNEALINGS)
    for stretch in progress.part(0.2, 1).split(tuning.ANNEALINGS):
        if covering.covered(best) * (1 + tuning.PROVEN) >= relaxed.bound:
            break
        found = core[_anneal(narrow, narrow.quotas.best(merits[core]), cooling, rng, stretch)]
        found = _anneal(covering, found, DESCENT, rng, stretch.at(1))
        best = max(best, found, key=covering.covered)
    return best, relaxed


def relax(covering: Covering, known: float, enough: float, progress: Progress) -> Relaxation:
    """Deflected subgradient steps toward a `known` cover, until the bound is low `enough`."""
    covers, weights, quotas = covering
    columns = sparse.csr_matrix(covers.T).astype(float)
    by_column = np.ascontiguousarray(covers.T)
    prices, direction, usage = weights / 2, np.zeros(len(weights)), np.zeros(covers.shape[1])
    best, stride, stalled = Relaxation(np.inf, prices, usage, usage), 1.0, 0
    steps = min(tuning.COVER_STEPS, tuning.COVER_WORK // (columns.nnz + 1) + tuning.COVER_STALL)
    for step in range(steps):
        progress(step / steps)
        earned = columns @ prices
        chosen = quotas.best(earned)
        bound = float((weights - prices).sum() + earned[chosen].sum())
        usage *= 1 - tuning.RECENT
        usage[chosen] += tuning.RECENT
        stalled = 0 if bound < best.bound else stalled + 1
        if not stalled:
            best = Relaxation(bound, prices, earned, usage)
        elif stalled % tuning.COVER_STALL == 0:
            stride /= 2
        if best.bound <= enough or stride < tuning.LEAST_STRIDE:
            break
        direction = (
            1 - by_column[chosen].sum(axis=0, dtype=np.int32) + tuning.DEFLECTION * direction
        )
        direction[np.where(direction > 0, prices >= weights, prices <= 0)] = 0
        length = stride * (bound - known) / max((weights * direction**2).sum(), 1e-300)
        prices = np.clip(prices + length * weights * direction, 0, weights)
    return best


def _anneal(
    covering: Covering, start: Ints, cooling: Cooling, rng: np.random.Generator, progress: Progress
) -> Ints:
    """A heat bath: each slot in turn draws its column, with odds of exp(gain / heat)."""
    covers, weights, quotas = covering
    unit = max(weights.sum(), 1e-300) / 2**50
    cover = Cover(covers, np.rint(weights / unit), start)
    held, sites, width = cover.held, cover.sites, covers.shape[1]
    barred, groups = quotas.barred(), quotas.groups[sites].tolist()
    barred[:, sites] = np.inf
    best, gained, most, noise = start, 0.0, 0.0, rng.gumbel(size=tuning.NOISE * width)
    work, heat, moved = 0.0, cooling.heat, True
    while heat or moved:
        progress(done := min(work / (cooling.work + 1), 1))
        heat, work = cooling.heat * tuning.COOLING**done * (done < 1), work + len(sites)
        luck, moved = noise * (heat / unit), False
        for slot, first in enumerate(rng.integers(len(noise) - width, size=len(sites)).tolist()):
            group, old, gains = groups[slot], sites[slot], held[-1] + held[slot]
            drawn = gains + luck[first : first + width] - barred[group]
            site = int(drawn.argmax())
            if drawn[site] > gains[old] + luck[first + old]:
                barred[group, old], barred[group, site], moved = 0, np.inf, True
                gained += gains[site] - gains[old]
                work += tuning.SWAP_DRAWS + cover.swap(slot, site) / tuning.ENTRIES_PER_DRAW
                if gained > most:
                    best, most = sites.copy(), gained
    return best
