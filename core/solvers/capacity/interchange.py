"""Choosing a few sites among many centers that stay, while a row may be divided among several.

One swap then changes the prices little, so its effect can be predicted for every site at once.
This is vertex substitution (Teitz and Bart 1968), with that prediction as a filter.

1. Take the next center that can move, and send its rows to their second choices.
2. At the current prices, a knapsack bounds what each site would save in its place (`swaps`).
3. That is too hopeful, since the prices respond to the load that shifts. Subtract the dual's
   second-order term, which its Hessian gives.
4. Solve for the prices of the most promising sites, and keep the first that gains.
5. Go to 1, until every center has been tried since the last gain.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np
from scipy import sparse

from ...arrays import Floats, sums_by
from ...progress import Progress
from . import tuning
from .allocation.dual_prices import invert_hessian
from .movers import movable_centers
from .multi_source import MultiSourceSearch, PricedCenters
from .swaps import SwapProposer


def interchange_sites(
    search: MultiSourceSearch,
    start: PricedCenters,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> PricedCenters:
    """Return centers that no promising swap of one site improves."""
    best, dual = search.evaluate(start.centers, start.prices, progress)
    movable = rng.permutation(movable_centers(search.problem, start.centers.sites))
    tries, failures = int(np.ceil(tuning.INTERCHANGE_TRIES * effort)), 0
    for center in cycle(movable):
        progress()
        if failures == len(movable):
            break
        if not failures:
            proposer, response = search.build_proposer(best), invert_hessian(dual)
        failures += 1
        doubt = tuning.PREDICTION_ERROR * effort * best.travel / len(best.centers.sites)
        for swap in islice(_rank_swaps(proposer, response, center, -doubt, rng), tries):
            if swap.centers.key not in search.evaluated:
                trial, priced = search.evaluate(swap.centers, swap.prices, progress, best.value)
                if trial.value < best.value:
                    best, dual, failures = trial, priced, 0
                    break
    return best


def _rank_swaps(
    proposer: SwapProposer,
    response: Floats,
    closing: int,
    least_gain: float,
    rng: np.random.Generator,
) -> Iterator[PricedCenters]:
    """Yield the swaps of one center that promise `least_gain`, the best first (steps 1 to 3)."""
    transport, is_own = proposer.transport, proposer.labels == closing
    choices = proposer.propose(closing, np.arange(len(transport)), rng)
    if not len(choices.sites):
        return
    paid, labels = np.where(is_own, proposer.second, proposer.first), proposer.labels.copy()
    labels[is_own] = proposer.others[:, is_own].argmin(axis=0)
    openings = proposer.estimate_openings(choices, paid)
    bounds = openings.gains - proposer.bound_losses()[closing]

    # Each center is relieved of what the new site takes from it, and gets some of the closed one's.
    (rows, choice, shares), shape = openings.shipments, (len(bounds), len(response))
    taken = sparse.csr_matrix((transport.loads[rows] * shares, (choice, labels[rows])), shape)
    released = sums_by(labels[is_own], transport.loads[is_own], len(response))
    price_falls = taken @ response - np.einsum("i,ij->j", released, response)
    gains = bounds - np.einsum("ij,ij->i", taken.toarray() - released, price_falls) / 2
    ranked = np.argsort(-gains, kind="stable")
    for each in ranked[(gains[ranked] > least_gain) & (bounds[ranked] > 0)]:
        prices = proposer.prices.copy()
        prices[closing] = openings.prices[each]
        yield PricedCenters(proposer.centers.substitute(closing, choices.subset(each)), prices)
