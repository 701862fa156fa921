"""Giving each whole row to one center, with no center over its capacity."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, run_starts, sums_by
from ..errors import NoPacking
from ..progress import Progress
from . import tuning
from .dual_prices import Flow, balance, cheapest
from .programs import Arcs, solve_assignment
from .transportation import Transportation, overflow


def allocate(problem: Transportation, prices: Floats, progress: Progress) -> tuple[Ints, Floats]:
    """Each row's center, and the dual prices that led there. `prices` is a first guess.

    A row that can reach no center gets NO_CENTER.
    """
    reaching = np.isfinite(problem.costs.min(axis=1))
    if not reaching.all():
        problem = problem.subset(reaching)
    flow = balance(problem, prices, tuning.FINAL_TEMPERATURE, progress)
    labels = np.full(len(reaching), NO_CENTER)
    labels[reaching] = round_assignment(problem, flow, progress)
    return labels, flow.prices


def round_assignment(problem: Transportation, flow: Flow, progress: Progress) -> Ints:
    """Rows far from any border follow the prices, and HiGHS settles the others."""
    weights, capacities = problem.weights, problem.capacities
    if not flow.prices.any() and not overflow(flow.options[0], weights, capacities).any():
        return flow.options[0]
    # The linear program splits at most one row for each center. Only then come the integers.
    order, undecided = _closest_to_a_border(flow)
    labels, largest_shares = _settle(problem, flow, order, undecided, progress, whole=False)
    split = np.flatnonzero(largest_shares < 1 - 1e-9)
    if not len(split) and not overflow(labels, weights, capacities).any():
        return labels
    order = np.concatenate([order[split], np.delete(order, split)])
    settled = replace(flow, options=labels[None])
    return _settle(problem, settled, order, len(split) + tuning.UNDECIDED, progress, whole=True)[0]


def _settle(
    problem: Transportation, flow: Flow, order: Ints, size: int, progress: Progress, *, whole: bool
) -> tuple[Ints, Floats]:
    """Solve for the first `size` rows of `order`, and for more until there is a solution."""
    labels, weights, capacities = flow.options[0], problem.weights, problem.capacities
    width, margin = tuning.FIRST_OPTIONS, np.zeros(len(capacities))
    while True:
        some, rest = order[:size], order[size:]
        options, costs = cheapest(problem.costs[some], flow.prices, width, progress)
        room = capacities - margin - sums_by(labels[rest], weights[rest], len(capacities))
        everything = not len(rest) and len(options) == len(capacities)
        nodes = tuning.PROOF_NODES if everything else tuning.NODES
        arcs = Arcs(options, costs, weights[some], room)
        outcome = solve_assignment(arcs, nodes, progress, whole=whole)
        if outcome.shares is None:
            if everything or (whole and options.size > tuning.MOST_PAIRS):
                raise NoPacking(proven=everything and outcome.impossible)
            size, width = 3 * size, 2 * width
            continue
        settled = labels.copy()
        settled[some] = options[outcome.shares.argmax(axis=0), np.arange(len(some))]
        excess = overflow(settled, weights, capacities)
        if not whole or not excess.any():
            return settled, outcome.shares.max(axis=0)
        margin += (excess > 0) * (margin + excess + tuning.MARGIN * weights[some].mean())


def _closest_to_a_border(flow: Flow) -> tuple[Ints, int]:
    """The rows, those closest to a border first, and how many of them are undecided.

    Even a sparse border has some among the first, or an overflow might find no way out.
    """
    order = np.argsort(flow.leads, kind="stable")
    undecided = np.count_nonzero(flow.shares[0] < tuning.DECIDED) + tuning.UNDECIDED
    borders = (flow.options[0] * len(flow.prices) + flow.options[:2][-1])[order]
    by_border, rank = np.argsort(borders, kind="stable"), np.arange(len(order))
    starts = run_starts(borders[by_border])
    along_border = rank - np.repeat(starts, np.diff(starts, append=len(order)))
    rank[by_border] = np.minimum(by_border, along_border * (undecided // tuning.SPARSE_BORDER))
    return order[np.argsort(rank, kind="stable")], int(np.count_nonzero(rank < undecided))
