"""Swaps on more places than a table can hold, for a sum of trips.

1. Find each place's two cheapest open sites.
2. Draw a sample of sites around the open ones.
3. Price every swap in one pass over the costs that matter, which are those under what a place
   would pay at its second choice.
4. Make many of the best swaps at once, and start again while that helps.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, run_starts, sums_by
from ...objectives.base import charge_unserved
from ...progress import Progress
from ...travel.costs import Costs
from ..quotas import Quotas
from ..site_samples import sample_for_unserved, sample_replacements
from .prices import LEAST_SAVING, price_rows

ROUNDS = 12  # Each round moves every center that gains, and they settle in about five.
PATIENCE = 2  # The search ends when this many samples of sites in a row hold nothing better.
# Where serving the most demand comes first, a place without a center pays this many longest trips.
UNSERVED_TRIPS = 4e6


def polish(
    places: Costs, chosen: Ints, among: Ints, rng: np.random.Generator, progress: Progress
) -> Ints:
    """Return sites `among` the usable ones that score no worse than `chosen`."""
    best, failures = places.score(places.trip_sum, chosen, progress), 0
    for _ in range(ROUNDS):
        labels, first, second = _find_two_cheapest(places, chosen, progress)
        sites = np.union1d(
            sample_replacements(places.problem, chosen, among, rng),
            sample_for_unserved(places, np.isinf(first), among, rng, progress),
        )
        exhaustive = len(sites) == len(among)
        sites = np.setdiff1d(sites, chosen)
        if not len(sites):
            break
        slots, entering = _find_best_swaps(places, (labels, first, second), chosen, sites, progress)
        failures += 1
        # Each swap was priced as if it were the only one, so fewer are tried until they gain.
        while len(slots):
            trial = chosen.copy()
            trial[slots] = sites[entering]
            score = places.score(places.trip_sum, trial, progress)
            if score[:2] < (best.unserved, best.loss * (1 - LEAST_SAVING)):
                chosen, best, failures = trial, score, 0
                break
            slots, entering = slots[: len(slots) // 2], entering[: len(slots) // 2]
        if failures >= (1 if exhaustive else PATIENCE):
            break
    return chosen


def _find_two_cheapest(
    places: Costs, chosen: Ints, progress: Progress
) -> tuple[Ints, Floats, Floats]:
    """Find each place's nearest chosen site, what it pays now, and what it would without that."""
    labels, first = places.nearest(chosen, progress)
    second = np.minimum(places.second_nearest(chosen, labels, progress), places.existing_cost)
    return np.maximum(labels, 0), np.minimum(first, places.existing_cost), second


def _find_best_swaps(
    places: Costs, paid: tuple[Ints, Floats, Floats], chosen: Ints, sites: Ints, progress: Progress
) -> tuple[Ints, Ints]:
    """Find distinct slots, and the `sites` that should take them, the largest saving first."""
    (labels, first, second), count = paid, len(chosen)
    leaving, arriving = Quotas.of(places.problem, chosen), Quotas.of(places.problem, sites)
    penalty, weights = places.penalty, places.weights
    if np.isinf(penalty):
        penalty = UNSERVED_TRIPS * (first[np.isfinite(first)].max(initial=0) or 1)
    first = charge_unserved(first, penalty)
    second = np.maximum(charge_unserved(second, penalty), first)
    if_closed = weights * (second - first)

    # Most sites are too far from most slots to matter. So the table of losses is kept sparse, as
    # what a site wins back of the loss from closing a slot with no replacement.
    gain, entries = -arriving.fees, []
    for rows, columns, costs in places.blocks(sites, second, progress):
        order = np.argsort(labels[rows], kind="stable")
        rows, starts = rows[order], run_starts(labels[rows[order]])
        extra = (costs[order] - first[rows, None]) * weights[rows, None]
        gained, lost = price_rows(extra, if_closed[rows], starts)
        gain[columns] += gained
        won_back = np.add.reduceat(if_closed[rows], starts)[:, None] - lost
        slot, column = np.nonzero(won_back > 0)
        entries.append((won_back[slot, column], labels[rows[starts]][slot], columns[column]))
    # The site that gains most is an option for every slot, even one whose places it cannot serve.
    leaders = (gain - arriving.barred()).argmax(axis=1)[leaving.groups]
    entries.append((np.zeros(count), np.arange(count), leaders))
    amounts, slots, entering = (np.concatenate(each) for each in zip(*entries))
    pairs = sparse.coo_matrix((amounts, (slots, entering)))
    pairs.sum_duplicates()

    closing_loss = sums_by(labels, if_closed, count) - leaving.fees
    savings = gain[pairs.col] + pairs.data - closing_loss[pairs.row]
    useful = (savings > 0) & (leaving.groups[pairs.row] == arriving.groups[pairs.col])
    ranked = np.argsort(-savings, kind="stable")
    ranked = ranked[useful[ranked]]
    for key in (pairs.row, pairs.col):  # Each slot, and then each site, keeps only its best swap.
        ranked = ranked[np.sort(np.unique(key[ranked], return_index=True)[1])]
    return pairs.row[ranked], pairs.col[ranked]
