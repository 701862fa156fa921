"""The p-center problem on a table of distances, as a series of set covers.

The model is to choose p columns so that the largest of the rows' least distances is least.

1. Take a radius a little under the longest trip of the best choice so far.
2. Look for p columns that cover every row within it, by a tabu search over swaps. Rows that stay
   uncovered grow heavier (after Zhang and others, IJCAI 2020).
3. If there are some, go back to step 1. Otherwise try a radius nearer to the best.

A radius is proven too small when the bound of the maximal covering problem leaves a row out.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...progress import Progress
from ..cost_table import TABLE_ERROR
from ..covering.cover import Cover
from ..covering.max_cover import Covering, relax
from ..effort import Effort
from ..quotas import Quotas
from ..subgradient import PROVEN

# Each stage has a share by which a set cover shortens the radius, and a share of the swaps that it
# may take. Long strides get near the optimum quickly, and the last two stages try every radius.
STAGES = ((0.05, 0.01), (0.01, 0.1), (1e-12, 0.1), (1e-12, 1))
SWAPS = 30_000  # One set cover may take this many swaps, which last a few seconds.
SWAPS_PER_PAIR = 2  # Small tables need only this many for each row and center.
PROOF_FIRST = 5000  # Before more swaps than this, it pays to try to prove that they would fail.
TABU = 1e9  # This penalty is more than any weight that the rows can gather.
BISECTIONS = 8  # Each bound that is tried halves the range of radii that is left unproven.
PROOF_TARGET = 0.998  # The subgradient steps of a proof aim at covering this share of the rows.


def longest_trip(distances: Floats, sites: Ints) -> float:
    """The longest distance from any row to the nearest of these columns."""
    return float(distances[:, sites].min(axis=1).max(initial=0))


def p_center(
    distances: Floats, quotas: Quotas, start: Ints, effort: Effort, progress: Progress
) -> Ints:
    """Return columns whose longest trip is no longer than that of `start`, which reaches all."""
    rng, best, floor = np.random.default_rng(effort.seed), start, _with_all_open(distances)
    most_swaps = effort.multiple * min(SWAPS, SWAPS_PER_PAIR * len(distances) * len(start))
    for cut, share in STAGES:
        while (radius := longest_trip(distances, best) * (1 - cut)) > floor:
            covers, swaps = distances < radius, int(share * most_swaps) + 1
            if swaps > PROOF_FIRST and _proven_impossible(covers, quotas, progress):
                break
            found = _find_set_cover(covers, quotas, best, swaps, rng, progress)
            if found is None:
                break
            best = found
    return best


def least_radius(distances: Floats, quotas: Quotas, known: float, progress: Progress) -> float:
    """A lower bound on the longest trip of any choice. `known` is that of some choice."""
    possible = (distances >= _with_all_open(distances)) & (distances < known * (1 - TABLE_ERROR))
    radii = np.append(np.unique(distances[possible]), known)
    low, high = 0, len(radii) - 1
    middle = high - 1  # The known radius is often provably the best, so that is tried first.
    for _ in range(BISECTIONS):
        if low == high:
            break
        if _proven_impossible(distances <= radii[middle], quotas, progress):
            low = middle + 1
        else:
            high = middle
        middle = (low + high) // 2
    return float(radii[low])


def _with_all_open(distances: Floats) -> float:
    return float(distances.min(axis=1).max(initial=0))


def _proven_impossible(covers: Mask, quotas: Quotas, progress: Progress) -> bool:
    rows = len(covers)
    covering, enough = Covering(covers, np.ones(rows), quotas), rows * (1 - PROVEN)
    return relax(covering, rows * PROOF_TARGET, enough, progress).bound <= enough


def _find_set_cover(
    covers: Mask,
    quotas: Quotas,
    start: Ints,
    swaps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Ints | None:
    """Return columns that cover every row, or None if this many swaps find none."""
    cover = Cover(covers, np.ones(len(covers)), start)
    held, sites, slots = cover.held, cover.sites, np.arange(len(start))
    barred = quotas.barred()[quotas.groups[sites]]
    # A tie goes to the column that has rested longest, and undoing the last swap is tabu.
    last_moved, last_slot, last_site = np.zeros(covers.shape[1]), 0, int(start[0])
    uncovered = (cover.counts == 0).nonzero()[0]
    for step, (to_cover, to_weigh) in enumerate(rng.random((swaps, 2)).tolist(), 1):
        if not len(uncovered):
            break
        progress()
        options = covers[uncovered[int(to_cover * len(uncovered))]].nonzero()[0]
        offered = held.take(options, axis=1)
        losses = held[slots, sites] + last_moved[sites]
        losses[last_slot] += TABU * (step > 1)
        gains = offered[:-2] - losses[:, None]
        gains += offered[-1] - last_moved[options] - TABU * (options == last_site)
        gains -= barred.take(options, axis=1)
        last_slot, option = divmod(int(gains.argmax()), len(options))
        last_site, site = int(sites[last_slot]), int(options[option])
        last_moved[last_site] = last_moved[site] = step / swaps / 2
        cover.swap(last_slot, site)
        uncovered = (cover.counts == 0).nonzero()[0]
        if len(uncovered):
            cover.add_weight(uncovered[int(to_weigh * len(uncovered))])
    return None if len(uncovered) else sites
