"""The p-center problem on a table: a series of set covers with ever smaller radii.

Each is searched by swaps, and the rows that stay uncovered grow heavier (after Zhang and others,
IJCAI 2020). A radius is proven too small when the bound of `max_cover` leaves a row out.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..progress import Progress
from . import tuning
from .cover import Cover
from .max_cover import Covering, relax
from .quotas import Quotas
from .selection import Effort


def longest(costs: Floats, sites: Ints) -> float:
    """The most that any row pays at its cheapest of these columns."""
    return float(costs[:, sites].min(axis=1).max(initial=0))


def p_center(
    costs: Floats, quotas: Quotas, start: Ints, effort: Effort, progress: Progress
) -> Ints:
    """Columns whose longest trip is no longer than that of `start`, which reaches every row."""
    rng, best, floor = np.random.default_rng(effort.seed), start, _floor(costs)
    patience = effort.multiple * min(
        tuning.PATIENCE, tuning.PATIENCE_PER_PAIR * len(costs) * len(start)
    )
    for (cut, share), stretch in zip(tuning.CUTS, progress.split(len(tuning.CUTS))):
        while (radius := longest(costs, best)) * (1 - cut) > floor:
            covers = costs < radius * (1 - cut)
            steps, here = int(share * patience) + 1, stretch.at(0)
            if steps > tuning.PROOF_FIRST and _impossible(covers, quotas, here):
                break
            found = _set_cover(covers, quotas, best, steps, rng, here)
            if found is None:
                break
            best = found
    return best


def least_radius(costs: Floats, quotas: Quotas, known: float, progress: Progress) -> float:
    """No choice has a shorter longest trip than this. `known` is that of some choice."""
    radii = np.append(
        np.unique(costs[(costs >= _floor(costs)) & (costs < known * (1 - tuning.TABLE_ERROR))]),
        known,
    )
    low, high = 0, len(radii) - 1
    middle = high - 1  # the known radius is often provably the best
    for stretch in progress.split(tuning.BISECTIONS):
        if low == high:
            break
        if _impossible(costs <= radii[middle], quotas, stretch):
            low = middle + 1
        else:
            high = middle
        middle = (low + high) // 2
    return float(radii[low])


def _floor(costs: Floats) -> float:
    return float(costs.min(axis=1).max(initial=0))


def _impossible(covers: Mask, quotas: Quotas, progress: Progress) -> bool:
    rows = len(covers)
    enough = rows * (1 - tuning.PROVEN)
    covering = Covering(covers, np.ones(rows), quotas)
    return relax(covering, rows * (1 - tuning.AIM_BELOW), enough, progress).bound <= enough


def _set_cover(
    covers: Mask, quotas: Quotas, start: Ints, steps: int, rng: np.random.Generator, bar: Progress
) -> Ints | None:
    """Columns that cover every row, if so many swaps find some."""
    cover = Cover(covers, np.ones(len(covers)), start)
    held, sites, slots = cover.held, cover.sites, np.arange(len(start))
    barred = quotas.barred()[quotas.groups[sites]]
    # Ties go to what has rested longest, and what has just moved is tabu.
    moved, last_slot, last_site = np.zeros(covers.shape[1]), 0, int(start[0])
    bare = (cover.counts == 0).nonzero()[0]
    for step, (pick, stressed) in enumerate(rng.random((steps, 2)).tolist(), 1):
        if not len(bare):
            break
        bar()
        options = covers[bare[int(pick * len(bare))]].nonzero()[0]
        offered = held.take(options, axis=1)
        losses = held[slots, sites] + moved[sites]
        losses[last_slot] += tuning.TABU * (step > 1)
        gains = offered[:-2] - losses[:, None]
        gains += offered[-1] - moved[options] - tuning.TABU * (options == last_site)
        gains -= barred.take(options, axis=1)
        last_slot, option = divmod(int(gains.argmax()), len(options))
        last_site, site = int(sites[last_slot]), int(options[option])
        moved[last_site] = moved[site] = step / steps / 2
        cover.swap(last_slot, site)
        bare = (cover.counts == 0).nonzero()[0]
        if len(bare):
            cover.stress(bare[int(stressed * len(bare))])
    return None if len(bare) else sites
