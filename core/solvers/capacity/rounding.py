"""From the transportation problem, in which rows may be divided, to labels that nearly fit."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...arrays import GOLDEN, Floats, Ints, run_starts, sums_by
from ...progress import Progress
from . import tuning
from .dual_prices import Shipments, median_regret, solve_dual
from .tabu_search import run_tabu_search
from .transportation import Transportation


def solve_and_round(
    transport: Transportation,
    prices: Floats,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Ints, Floats]:
    """Return labels that nearly fit, and the dual prices.

    No exchange of a few light rows makes up for a very heavy one. So heavy rows are fixed first,
    and the rest are solved again in the room that is left. That saves 2% on ten among 60,000.
    """
    transport = _hold_back(transport)
    width = tuning.ROUNDING_WIDTH * median_regret(transport, prices)
    labels, rows, rest = np.empty(len(transport), np.intp), np.arange(len(transport)), transport
    while True:
        tolerance = tuning.ROUNDING_TOLERANCE * rest.loads.mean()
        dual = solve_dual(rest, prices, width, tolerance, progress)
        labels[rows], prices = _draw_centers(dual.shipments), dual.prices
        mean = rest.loads[rest.loads > 0].mean() if rest.loads.any() else 0
        if len(rest) <= tuning.FEW_ROWS or rest.loads.max() <= tuning.VERY_HEAVY * mean:
            return labels, prices
        is_heavy = rest.loads > tuning.HEAVY * mean
        heavy = rest.subset(is_heavy)
        heavy = replace(heavy, costs=heavy.priced_costs(prices))
        fixed = run_tabu_search(heavy, labels[rows[is_heavy]], 0 * prices, steps, rng, progress)
        labels[rows[is_heavy]], room = fixed, np.maximum(heavy.safe_room(fixed), 0)
        rows, rest = rows[~is_heavy], replace(rest.subset(~is_heavy), capacities=room)


def _draw_centers(shipments: Shipments) -> Ints:
    """Draw a center for each row, with its shares as the odds.

    Rows with similar shares get evenly spread draws, so that their rounding errors cancel.
    """
    rows, centers, shares = shipments.subset(np.argsort(shipments.rows, kind="stable"))
    starts = run_starts(rows)
    ends = np.append(starts[1:], len(rows)) - 1
    by_similarity = np.lexsort((sums_by(rows, shares * centers), centers[ends], centers[starts]))
    draws = np.empty(len(starts))
    draws[by_similarity] = (0.5 + np.arange(len(starts)) * GOLDEN) % 1
    # Each row's shares sum to 1, so those of row i span i to i + 1 in the running sum.
    drawn = np.searchsorted(np.cumsum(shares), np.arange(len(starts)) + draws)
    return centers[np.clip(drawn, starts, ends)]


def _hold_back(transport: Transportation) -> Transportation:
    """Keep a little of each of many centers free, if there is room to spare.

    Whole rows never fill hundreds of neighbouring centers exactly. What they waste would have to
    be passed on to the edge of that region, which takes the tabu search thousands of steps.
    """
    if not transport.has_many_centers:
        return transport
    loads, capacities = transport.loads, transport.capacities
    spare = max(capacities[:-1].sum() - loads[transport.has_route].sum(), 0) / transport.dummy
    held = min(tuning.HELD_BACK * loads.mean(), spare / 2)
    return replace(
        transport, capacities=capacities - np.minimum(held, tuning.MOST_HELD_BACK * capacities)
    )
