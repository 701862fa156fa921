"""Giving each whole point to one center, with no center over its capacity."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, run_starts, sums_by
from ..demand import Demand
from ..errors import NoPacking
from ..progress import Progress
from .programs import assign
from .tolls import Flow, balance, shortlist

HEDGING = 0.01
# Points left to the integer program at first. Those far from any border follow the tolls.
UNDECIDED = 80
# An integer program with more point-center pairs is not worth waiting for.
MOST_PAIRS = 40_000


def overflow(labels: Ints, weights: Floats, capacities: Floats) -> Floats:
    """How far each center is over its capacity, beyond the rounding of the sum."""
    excess = sums_by(labels, weights, len(capacities)) - capacities
    return np.where(excess > 1e-12 * capacities, excess, 0)


def allocate(
    rows: Demand, centers: Floats, capacities: Floats, tolls: Floats, progress: Progress
) -> tuple[Ints, Floats]:
    """Each row's center, and the tolls that led there. `tolls` is a first guess."""
    flow = balance(rows, centers, capacities, tolls, HEDGING, progress)
    labels = flow.options[0]
    if not flow.tolls.any() and not overflow(labels, rows.weights, capacities).any():
        return labels, flow.tolls
    doubt, hedged = _by_doubt(flow)

    def settle(order: Ints, size: int, *, whole: bool) -> tuple[Ints, Floats]:
        """Solve for the first `size` rows of `order`, and for more until there is a solution."""
        width, margin = 4, np.zeros(len(centers))
        while True:
            some, rest = order[:size], order[size:]
            options, costs = shortlist(rows.subset(some), centers, flow.tolls, width, progress)
            room = capacities - margin - sums_by(labels[rest], rows.weights[rest], len(centers))
            everything = not len(rest) and len(options) == len(centers)
            nodes = 20_000 if everything else 200
            outcome = assign(
                options, costs, rows.weights[some], room, progress, whole=whole, nodes=nodes
            )
            if outcome.shares is None:
                if everything or (whole and options.size > MOST_PAIRS):
                    raise NoPacking(proven=everything and outcome.impossible)
                size, width = 3 * size, 2 * width
                continue
            settled = labels.copy()
            settled[some] = options[outcome.shares.argmax(axis=0), np.arange(len(some))]
            excess = overflow(settled, rows.weights, capacities)
            if not whole or not excess.any():
                return settled, outcome.shares.max(axis=0)
            # HiGHS lets a millionth slip through, which a capacity must not.
            margin += (excess > 0) * (margin + excess + 2e-6 * rows.weights[some].mean())

    # The linear program splits at most one row for each center. Only then come the integers.
    labels, kept_whole = settle(doubt, hedged, whole=False)
    split = np.flatnonzero(kept_whole < 1 - 1e-9)
    if len(split) or overflow(labels, rows.weights, capacities).any():
        doubt = np.concatenate([doubt[split], np.delete(doubt, split)])
        labels = settle(doubt, len(split) + UNDECIDED, whole=True)[0]
    return labels, flow.tolls


def _by_doubt(flow: Flow) -> tuple[Ints, int]:
    """The rows, those closest to a border first, and how many of them are in doubt.

    Even a sparse border has some among the first, or an overflow might find no way out.
    """
    order = np.argsort(flow.leads, kind="stable")
    hedged = np.count_nonzero(flow.shares[0] < 0.99) + UNDECIDED
    borders = (flow.options[0] * len(flow.tolls) + flow.options[:2][-1])[order]
    by_border, rank = np.argsort(borders, kind="stable"), np.arange(len(order))
    starts = run_starts(borders[by_border])
    along_border = rank - np.repeat(starts, np.diff(starts, append=len(order)))
    rank[by_border] = np.minimum(by_border, along_border * (hedged // 16))
    return order[np.argsort(rank, kind="stable")], int(np.count_nonzero(rank < hedged))
