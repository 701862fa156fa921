"""Giving each whole point to one center, with no center over its capacity."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, sums_by
from ..demand import Demand
from ..errors import NoPacking
from ..progress import Progress
from .programs import assign
from .tolls import balance, shortlist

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
    priced = flow.costs + flow.tolls[flow.options]
    labels = flow.options[priced.argmin(axis=0), np.arange(len(rows))]
    if not flow.tolls.any() and not overflow(labels, rows.weights, capacities).any():
        return labels, flow.tolls
    priced.sort(axis=0)
    doubt = np.argsort(priced[min(1, len(priced) - 1)] - priced[0], kind="stable")
    hedged = int(np.count_nonzero(flow.shares.max(axis=0) < 0.99))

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
    labels, kept_whole = settle(doubt, hedged + UNDECIDED, whole=False)
    split = np.flatnonzero(kept_whole < 1 - 1e-9)
    if len(split) or overflow(labels, rows.weights, capacities).any():
        doubt = np.concatenate([doubt[split], np.delete(doubt, split)])
        labels = settle(doubt, len(split) + UNDECIDED, whole=True)[0]
    return labels, flow.tolls
