"""From the transportation problem, in which rows may be divided, to whole rows.

1. Solve the transportation problem for the prices (`dual_prices`).
2. If the rows are few, let each draw a center, with its shares as the odds. Some centers overflow,
   but a tabu search does better from there than from labels that fit.
3. Otherwise fill the centers in turn (`filling`). Where no tabu search is sure to follow, repeat
   that under ever narrower softmins, and keep the best.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....arrays import GOLDEN, Floats, Ints, run_starts, sums_by
from ....progress import Progress
from .. import tuning
from .beliefs import packs_by_beliefs
from .dual_prices import DualSolution, Shipments, median_regret, solve_dual
from .filling import fill_in_turn
from .repair import fill_room
from .tabu_search import run_tabu_search
from .transportation import Transportation, measure_lumpiness


class Rounding(NamedTuple):
    """Rows that are given whole to the centers."""

    labels: Ints  # Centers overflow if these were drawn, and otherwise only by very heavy rows.
    prices: Floats
    bound: float  # No labels that fit cost less, with the very heavy rows where they are.


def solve_and_round(
    transport: Transportation,
    prices: Floats,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Rounding:
    """Round the transportation problem's optimum, which is sought from these `prices`.

    No exchange of a few light rows makes up for a very heavy one. So heavy rows are fixed first,
    and the rest are solved again in the room that is left. That saves 2% on ten among 60,000.
    """
    regret = median_regret(transport, prices)
    if not (steps and needs_tabu_search(len(transport), transport.dummy)):
        # High prices leave most rows nearly tied, and so narrow a softmin would not converge.
        regret = max(regret, median_regret(transport, 0 * prices))
    widths = [regret * each for each in _choose_widths(transport, steps)]
    labels, rows, rest = np.empty(len(transport), np.intp), np.arange(len(transport)), transport
    heavy_cost = 0.0
    while _has_very_heavy(rest.loads):
        dual = _solve_closely(rest, prices, widths[-1], progress)
        prices = dual.prices
        is_heavy = rest.loads > tuning.HEAVY * rest.loads[rest.loads > 0].mean()
        heavy = rest.subset(is_heavy)
        heavy = replace(heavy, costs=heavy.priced_costs(prices))
        drawn = _draw_centers(dual.shipments)[is_heavy]
        fixed = run_tabu_search(heavy, drawn, 0 * prices, steps, rng, progress)
        labels[rows[is_heavy]], room = fixed, np.maximum(heavy.safe_room(fixed), 0)
        heavy_cost += rest.subset(is_heavy).total_cost(fixed)
        rows, rest = rows[~is_heavy], replace(rest.subset(~is_heavy), capacities=room)
    fillings = []
    for width in widths:
        dual = _solve_closely(rest, prices, width, progress, is_rough=not steps)
        prices = dual.prices
        if len(transport) > tuning.FEW_ROWS or not steps:
            fillings.append(fill_room(rest, fill_in_turn(rest, dual, width, progress), progress))
    labels[rows] = min(fillings, key=rest.total_cost) if fillings else _draw_centers(dual.shipments)
    return Rounding(labels, prices, heavy_cost + dual.bound)


def needs_tabu_search(row_count: int, center_count: int) -> bool:
    """Whether a tabu search improves on rounded rows sooner than rounding them again does."""
    if packs_by_beliefs(row_count, center_count):
        return False
    return row_count <= tuning.FEW_ROWS or center_count <= tuning.TABU_CENTERS


def _choose_widths(transport: Transportation, steps: int) -> list[float]:
    """The softmin's width for each rounding, in median regrets. Large rows need a wide one."""
    if not steps:
        return [tuning.ROUGH_WIDTH]
    if needs_tabu_search(len(transport), transport.dummy):
        return [tuning.ROUNDING_WIDTH]
    if packs_by_beliefs(len(transport), transport.dummy):
        return [tuning.LUMPY_WIDTH]
    widest = tuning.LUMPY_WIDTH * measure_lumpiness(transport.loads, transport.dummy)
    count = steps // tuning.STEPS_PER_ROUNDING + 1
    widths = widest * np.geomspace(1, tuning.NARROWEST_SHARE, count)
    return sorted(set(np.maximum(widths, tuning.ROUNDING_WIDTH)), reverse=True)


def _has_very_heavy(loads: Floats) -> bool:
    if len(loads) <= tuning.FEW_ROWS or not loads.any():
        return False
    return bool(loads.max() > tuning.VERY_HEAVY * loads[loads > 0].mean())


def _solve_closely(
    transport: Transportation,
    prices: Floats,
    width: float,
    progress: Progress,
    is_rough: bool = False,
) -> DualSolution:
    tolerance = tuning.ROUNDING_TOLERANCE * transport.loads.mean()
    if is_rough:
        tolerance = max(
            tolerance, tuning.ROUGH_LOAD_SHARE * transport.loads.sum() / transport.dummy
        )
    all_links = not needs_tabu_search(len(transport), transport.dummy)
    return solve_dual(transport, prices, width, tolerance, progress, all_links=all_links)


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
