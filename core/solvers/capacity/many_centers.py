"""Moving hundreds of centers, while a row may be divided among several of them.

Pricing them all takes too long to do after every swap, as `multi_source` does. So:

1. Move new centers from the regions that have room to those that lack it, with no prices.
2. Swap centers between regions in batches, and halve the batch whenever it does not gain.
3. Take groups of neighbouring centers with the demand that they serve, and anneal each alone.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, Mask, sums_by
from ...model.sites import Status
from ...progress import Progress
from . import tuning
from .movers import center_status, movable_centers
from .multi_source import BY_VALUE, MultiSourceSearch, PricedCenters


def swap_between_regions(
    search: MultiSourceSearch,
    start: PricedCenters,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> PricedCenters:
    """Move centers between regions (steps 1 and 2)."""
    for _ in range(tuning.BALANCE_ROUNDS):
        progress()
        relieved = search.build_proposer(start).relieve(rng)
        if relieved.key == start.centers.key:
            break
        start = start._replace(centers=relieved)
    best = search.descend(start, progress)
    count = len(movable_centers(search.problem, start.centers.sites))
    swaps = count // tuning.CENTERS_PER_BATCH_SWAP
    affordable = tuning.BATCH_WORK // (len(search.mover.amounts) * len(start.centers.sites))
    for _ in range(int(np.ceil(min(tuning.TRIALS_PER_CENTER * count, affordable) * effort))):
        if swaps > 1:
            trial = PricedCenters(*search.build_proposer(best).swap_many(swaps, rng))
        else:
            trial = search.propose_swap(best, rng)
        trial = search.descend(trial, progress, best.value)
        best, swaps = (trial, swaps) if trial.value < best.value else (best, swaps // 2)
    return best


def anneal_in_groups(
    search: MultiSourceSearch,
    start: PricedCenters,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> PricedCenters:
    """Anneal each group alone (step 3). It keeps its demand, so the whole plan gains too."""
    problem = search.problem.with_close_count(0)  # A facility's rival may lie in another group.
    best = start
    for _ in range(tuning.GROUP_SWEEPS):
        best, dual = search.evaluate(best.centers, best.prices, progress)
        centers, prices = best.centers, best.prices.copy()
        table = search.mover.cost_table(centers)
        rows, labels, shares = dual.served
        # Demand without a center stays with its nearest, so that a group can come to serve it.
        every = np.arange(table.shape[1])
        rest = np.maximum(1 - sums_by(rows, shares, len(every)), 0)
        ends = np.append(labels, table.argmin(axis=0)), np.append(rows, every)
        served = sparse.csr_matrix((np.append(shares, rest), ends), table.shape)
        is_new = center_status(problem, centers.sites) == Status.CANDIDATE
        for group in _form_groups(served @ table.T, is_new, rng):
            own = np.asarray(served[group].sum(axis=0)).ravel()
            rows = np.flatnonzero(own > tuning.MIN_SHARE)
            if not search.mover.amounts.loads[rows].any():
                continue
            others = np.setdiff1d(centers.sites, centers.sites[group])
            mover = search.mover.restrict(problem, rows, own[rows], centers.subset(group), others)
            local = PricedCenters(centers.subset(group), np.append(prices[group], 0))
            within = MultiSourceSearch.of(problem, mover, local, tuning.COARSE_WIDTH)
            found = within.anneal(local, effort * tuning.GROUP_EFFORT, rng, progress)[0]
            centers = centers.substitute(group, found.centers)
        found = search.descend(PricedCenters(centers, prices), progress)
        best = min(best, found, key=BY_VALUE)
    return best


def _form_groups(apart: Floats, is_new: Mask, rng: np.random.Generator) -> Iterator[Ints]:
    """Yield disjoint groups around new centers. `apart` is what one's demand pays at another."""
    is_left = np.ones(len(is_new), bool)
    for seed in rng.permutation(np.flatnonzero(is_new)):
        if is_left[seed]:
            near = np.argsort(apart[seed], kind="stable")[: 2 * tuning.GROUP_SIZE]
            group = np.union1d(seed, near[is_left[near]][: tuning.GROUP_SIZE])
            is_left[group] = False
            yield group
