"""Swaps on more places than a table can hold, among the sites near the chosen ones.

Every swap is priced as in `swaps`, but in one pass over the blocks of costs that matter: those
under what a place would pay at its second choice.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints, run_starts, sums_by
from ..model.objectives import charged
from ..progress import Progress
from ..travel.costs import Costs
from . import tuning
from .quotas import Quotas


class Score(NamedTuple):
    """Lower is better, and `unserved` outranks `total`."""

    unserved: float  # 0 where a penalty in the total stands for it
    total: float


def score(costs: Costs, chosen: Ints, progress: Progress) -> Score:
    """How good a choice is for these places."""
    paid = costs.paid(chosen, progress)
    total = (costs.weights * charged(paid, costs.penalty)).sum() + costs.problem.fees(chosen).sum()
    unserved = costs.weights[np.isinf(paid)].sum() if np.isinf(costs.penalty) else 0
    return Score(float(unserved), float(total))


def polish(
    costs: Costs, chosen: Ints, among: Ints, rng: np.random.Generator, progress: Progress
) -> Ints:
    """Sites `among` the usable ones that score no worse than `chosen`."""
    best, failures = score(costs, chosen, progress.at(0)), 0
    for stretch in progress.split(tuning.POLISH_ROUNDS):
        here = stretch.at(0)
        labels, first, second = _two_cheapest(costs, chosen, here)
        sites = np.union1d(
            costs.neighbours(chosen, among, rng), _rescuers(costs, first, among, rng, here)
        )
        exhaustive = len(sites) == len(among)
        sites = np.setdiff1d(sites, chosen)
        if not len(sites):
            break
        slots, entering = _best_swaps(costs, (labels, first, second), chosen, sites, stretch)
        failures += 1
        # Each swap was priced as if it were the only one, so fewer are tried until they gain.
        while len(slots):
            trial = chosen.copy()
            trial[slots] = sites[entering]
            scored = score(costs, trial, stretch.at(1))
            if scored < (best.unserved, best.total * (1 - tuning.LEAST_SAVING)):
                chosen, best, failures = trial, scored, 0
                break
            slots, entering = slots[: len(slots) // 2], entering[: len(slots) // 2]
        if failures >= (1 if exhaustive else tuning.POLISH_PATIENCE):
            break
    return chosen


def _two_cheapest(costs: Costs, chosen: Ints, progress: Progress) -> tuple[Ints, Floats, Floats]:
    """Each place's cheapest chosen site, what it pays, and what it would pay without that one."""
    labels, first = costs.nearest(chosen, progress)
    second = np.minimum(costs.runner_up(chosen, labels, progress), costs.fallback)
    return np.maximum(labels, 0), np.minimum(first, costs.fallback), second


def _rescuers(
    costs: Costs, paid: Floats, among: Ints, rng: np.random.Generator, progress: Progress
) -> Ints:
    """The cheapest site of each of a few places that have no center, drawn by their weight."""
    unserved = np.flatnonzero(np.isinf(paid))
    if not len(unserved):
        return among[:0]
    turns = rng.exponential(size=len(unserved)) / costs.weights[unserved]
    drawn = np.sort(unserved[np.argsort(turns)[: tuning.RESCUED]])
    return among[costs.subset(drawn).table(among, progress).argmin(axis=1)]


def _best_swaps(
    costs: Costs, ranks: tuple[Ints, Floats, Floats], chosen: Ints, sites: Ints, progress: Progress
) -> tuple[Ints, Ints]:
    """Slots and the distinct `sites` that should take their place, the largest saving first."""
    (labels, first, second), count = ranks, len(chosen)
    leaving, arriving = Quotas.of(costs.problem, chosen), Quotas.of(costs.problem, sites)
    penalty, weights = costs.penalty, costs.weights
    if np.isinf(penalty):
        penalty = tuning.PENALTIES[-1] * (first[np.isfinite(first)].max(initial=0) or 1)
    first = charged(first, penalty)
    second = np.maximum(charged(second, penalty), first)
    gain, entries = -arriving.fees, []
    for rows, columns, offers in costs.blocks(sites, second, progress):
        order = np.argsort(labels[rows], kind="stable")
        rows, starts = rows[order], run_starts(labels[rows[order]])
        # What a place saves against its second choice: in part anyway, in part if it must move.
        saving = np.maximum(second[rows, None] - offers[order], 0) * weights[rows, None]
        if_closed = np.minimum(saving, (weights * (second - first))[rows, None])
        gain[columns] += (saving - if_closed).sum(axis=0)
        regained = np.add.reduceat(if_closed, starts)
        slot, column = np.nonzero(regained)
        entries.append((regained[slot, column], labels[rows[starts]][slot], columns[column]))

    # The site that gains most is an option for every slot, even one whose places it cannot serve.
    leaders = (gain - arriving.barred()).argmax(axis=1)[leaving.groups]
    entries.append((np.zeros(count), np.arange(count), leaders))
    amounts, slots, entering = (np.concatenate(each) for each in zip(*entries))
    pairs = sparse.coo_matrix((amounts, (slots, entering)))
    pairs.sum_duplicates()
    removal_loss = sums_by(labels, weights * (second - first), count) - leaving.fees
    savings = gain[pairs.col] + pairs.data - removal_loss[pairs.row]
    ranked = np.argsort(-savings, kind="stable")
    ranked = ranked[
        ((savings > 0) & (leaving.groups[pairs.row] == arriving.groups[pairs.col]))[ranked]
    ]
    for key in (pairs.row, pairs.col):
        ranked = ranked[np.sort(np.unique(key[ranked], return_index=True)[1])]
    return pairs.row[ranked], pairs.col[ranked]
