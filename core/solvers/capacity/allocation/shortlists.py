"""Building a transportation problem from blocks of costs, in bounded memory."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ....arrays import Floats, Ints
from ....model.travel import Block
from .. import tuning
from .transportation import Amounts, Transportation, dummy_penalty


def build_transportation(
    blocks: Iterable[Block],
    amounts: Amounts,
    capacities: Floats,
    prices: Floats,
    labels: Ints | None = None,
    surcharge: float = 0.0,
) -> Transportation:
    """Collect blocks of costs per unit of weight, in bounded memory.

    If the whole table is too large, each row's shortlist holds the centers that are cheapest at
    these prices, and its own center in `labels`.
    """
    count, dummy = len(amounts), len(capacities)
    width = max(tuning.MAX_TABLE_ENTRIES // count, tuning.MIN_SHORTLIST)
    if width >= dummy:
        table = np.full((dummy, count), np.inf)
        for rows, columns, costs in blocks:
            table[np.ix_(columns, rows)] = costs.T
        return with_dummy(table, amounts, capacities, surcharge)

    centers, table = np.full((count, width), dummy, np.int32), np.full((count, width), np.inf)
    priced_table, load_per_weight = table.copy(), amounts.loads / amounts.weights
    rng = np.random.default_rng(0)
    for rows, columns, costs in (block for block in blocks if block.values.size):
        priced = costs + load_per_weight[rows, None] * prices[columns]
        # Prices and surcharges can dwarf every trip, so they must not set the size of the noise.
        trips = np.where(np.isfinite(costs), costs, 0)
        typical = (trips - surcharge * (trips >= surcharge)).mean(axis=1, keepdims=True)
        priced += tuning.SHORTLIST_JITTER * np.minimum(priced, typical) * rng.random(priced.shape)
        if labels is not None:
            priced[labels[rows, None] == columns] = -np.inf
        better = priced.min(axis=1, initial=np.inf) < priced_table[rows].max(axis=1)
        rows, costs, priced = rows[better], costs[better], priced[better]
        best = np.argpartition(np.hstack([priced_table[rows], priced]), width - 1)[:, :width]
        for kept, new in ((centers, columns), (table, costs), (priced_table, priced)):
            both = np.hstack([kept[rows], np.broadcast_to(new, costs.shape)])
            kept[rows] = np.take_along_axis(both, best, axis=1)
    # Which of several unreachable centers was kept is arbitrary, so they all become the dummy.
    centers[np.isinf(table)] = dummy
    transport = with_dummy(table.T, amounts, capacities, surcharge)
    return replace(transport, shortlists=np.vstack([centers.T, np.full(count, dummy, np.int32)]))


def with_dummy(
    table: Floats, amounts: Amounts, capacities: Floats, surcharge: float
) -> Transportation:
    """Under a `surcharge`, the dummy costs just one long trip more, so coverage comes first."""
    penalty = dummy_penalty(table)
    if surcharge:
        penalty = max(penalty / tuning.DUMMY_PENALTY, surcharge) + surcharge / tuning.DUMMY_PENALTY
    return replace(Transportation.of(table, amounts, capacities, penalty), surcharge=surcharge)
