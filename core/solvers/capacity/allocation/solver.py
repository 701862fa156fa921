"""The generalized assignment problem: give each row whole to one of the centers, which stand still.

The sum of weight × cost is minimized, with no center's loads over its capacity.

1. Solve the transportation problem, in which rows may be divided (`dual_prices`).
2. Round it to whole rows (`rounding`). With many rows and centers, that is usually the answer, once
   any rows that it leaves out are fitted in (`chains`). Where each of many centers holds only a few
   rows, belief propagation packs them better (`beliefs`).
3. Otherwise remove any overflow and lower the cost by tabu search (`tabu_search`).
4. Evict what still overflows, and polish by cyclic exchanges (`repair`).
5. If rows are left out, `allocate_by_packing` can fit them in by bin packing (`packing`).
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Callable, NamedTuple

import numpy as np

from ....arrays import NO_CENTER, Floats, Ints, Mask, sums_by
from ....model.travel import Block
from ....progress import Progress
from .. import tuning
from .beliefs import allocate_by_beliefs, packs_by_beliefs
from .exact import allocate_exactly
from .improvement import Improver
from .packing import RowsReaching, check_routes, first_fit_decreasing, pack, tighten_capacities
from .repair import exchange_in_cycles, fill_room
from .rounding import needs_tabu_search, solve_and_round
from .shortlists import build_transportation
from .tabu_search import run_tabu_search
from .transportation import Amounts, Transportation


class AllocationTask(NamedTuple):
    """The rows, the centers' capacities, and the costs between them, which may be of any kind."""

    cost_blocks: Callable[[Progress], Iterable[Block]]  # Costs are per unit of weight.
    amounts: Amounts
    capacities: Floats
    surcharge: float = 0.0  # The costs include this for a trip beyond a limit, if there is one.
    # The next three apply where the centers are many, so that a tabu search is not the rule.
    good_gap: float = tuning.GOOD_GAP  # Labels this close to the bound are not searched further.
    most_steps: int = tuning.FILLED_TABU_STEPS  # Others are searched for at most so many steps.
    is_trial: bool = False  # If so, a row that no ejection chain fits in stays out.


class WarmStart(NamedTuple):
    """A guess at the dual prices, and perhaps labels to start from in place of rounding."""

    prices: Floats
    labels: Ints | None = None


class Allocation(NamedTuple):
    """Labels that overfill no center."""

    labels: Ints  # A row that is not served has NO_CENTER.
    prices: Floats
    cost: float  # It counts only the rows that are served.
    has_route: Mask  # These rows can reach some center.
    lacks_capacity: bool  # It is true if those rows need more than all centers hold together.

    @property
    def complete(self) -> bool:
        """Whether every row that has a route is served."""
        return bool((self.labels[self.has_route] != NO_CENTER).all())


def allocate(
    task: AllocationTask, start: WarmStart, steps: int, rng: np.random.Generator, progress: Progress
) -> Allocation:
    """Allocate with so many `steps` of tabu search, if any. Rows that do not fit are left out."""
    capacities = tighten_capacities(task.capacities, task.amounts.loads)
    blocks = task.cost_blocks(progress)
    transport = build_transportation(blocks, task.amounts, capacities, *start, task.surcharge)
    rounded, prices, bound = solve_and_round(transport, start.prices, steps, rng, progress)
    search, starts = Improver(transport, prices, steps, rng, progress), [rounded]
    if start.labels is not None:
        given = np.where(start.labels == NO_CENTER, transport.dummy, start.labels)
        starts.append(np.where(np.isinf(transport.assigned_costs(given)), transport.dummy, given))
    shape = len(transport), len(capacities)
    if by_beliefs := steps > 0 and packs_by_beliefs(*shape):
        starts += allocate_by_beliefs(transport, prices, steps, rng, progress)
    labels = min(map(search.make_fit, starts), key=transport.total_cost)
    if _is_close_to_bound(transport, labels, bound):
        return _build_allocation(transport, labels, prices)
    if steps and needs_tabu_search(*shape):
        labels = search.improve(starts[-1])
    elif by_beliefs and np.isfinite(task.good_gap):
        labels = _finish_beliefs(task, search, labels)
    else:
        labels = _finish_rounded(task, search, labels, bound)
    return _build_allocation(transport, labels, prices)


def _is_close_to_bound(transport: Transportation, labels: Ints, bound: float) -> bool:
    """Whether no search could gain a share of the travel that matters. Penalties are no travel."""
    paid = transport.assigned_costs(labels) * transport.masses
    is_trip = transport.is_plain_trip(labels, paid)
    return bool(paid.sum() - bound <= tuning.CLOSE_GAP * paid[is_trip].sum())


def _finish_beliefs(task: AllocationTask, search: Improver, labels: Ints) -> Ints:
    """Search on at length if rows are left out, as beliefs do badly with so little room."""
    transport = search.transport
    is_short = ((labels == transport.dummy) & transport.has_route).any()
    if is_short and not task.surcharge:
        return min(search.make_room(labels), search.improve(labels), key=transport.total_cost)
    labels = search.make_room(labels)
    if search.steps < tuning.STEPS_PER_BELIEF_RUN or task.surcharge:
        return labels
    return search.improve_briefly(labels, task.most_steps)


def _finish_rounded(task: AllocationTask, search: Improver, labels: Ints, bound: float) -> Ints:
    """Fit in the rows that rounding left out, and search on only if it is far from the bound."""
    transport, labels = search.transport, search.make_room(labels)
    if search.misses_rows(labels) and not task.is_trial:
        labels = min(labels, search.serve_last_rows(labels), key=transport.total_cost)
    is_good = transport.total_cost(labels) / (1 + task.good_gap) <= max(bound, 0)
    if is_good or not search.steps or transport.has_many_centers or search.misses_rows(labels):
        return labels
    return search.improve_briefly(labels, task.most_steps)


def allocate_optimally(task: AllocationTask, prices: Floats, progress: Progress) -> Allocation:
    """Find the optimum for at most `EXACT_ROWS` rows. The `prices` are only passed on."""
    cost_blocks, amounts, capacities = task.cost_blocks, task.amounts, task.capacities
    transport = build_transportation(cost_blocks(progress), amounts, capacities, prices)
    costs = (transport.costs[:-1] * transport.masses / amounts.weights).T
    labels = allocate_exactly(costs, amounts, capacities, progress)
    labels = np.where(labels == NO_CENTER, transport.dummy, labels)
    return _build_allocation(transport, labels, prices)


def allocate_by_packing(
    task: AllocationTask, partial: Allocation, rng: np.random.Generator, progress: Progress
) -> Allocation:
    """Serve every row that has a route, whatever it costs, and then lower the cost.

    Raises `NoPacking` if no way is found.
    """
    reaching, prices = _index_routes(task, progress), partial.prices
    has_route = np.zeros(len(task.amounts), bool)
    for center in range(len(task.capacities)):
        has_route |= reaching(center)
    loads = task.amounts.loads * has_route
    capacities = tighten_capacities(task.capacities, task.amounts.loads)
    check_routes(loads, capacities, reaching, prices[:-1])

    # The rows that were left out may fit into centers beyond their shortlists. That keeps the
    # other rows where they are, whereas packing all of them anew can double the travel.
    out = partial.labels == NO_CENTER
    room = capacities - sums_by(partial.labels[~out], loads[~out], len(capacities))
    added = first_fit_decreasing(loads * out, room, reaching, progress)
    labels = np.where(out, added, partial.labels)
    if (labels[loads > 0] == NO_CENTER).any():
        labels = pack(loads, capacities, reaching, progress)

    blocks = task.cost_blocks(progress)
    transport = build_transportation(blocks, task.amounts, capacities, prices, labels)
    labels = fill_room(transport, np.where(labels == NO_CENTER, transport.dummy, labels), progress)
    strict = transport.forbid_dummy()
    labels = exchange_in_cycles(strict, labels, prices, rng, progress)
    labels = run_tabu_search(strict, labels, prices, tuning.TABU_STEPS, rng, progress)
    labels = Improver(strict, prices, 0, rng, progress).polish(labels)
    return _build_allocation(strict, labels, prices)


def serve_left_out(task: AllocationTask, labels: Ints, progress: Progress) -> Ints:
    """Give the room that is left to rows without a center, even beyond their shortlists."""
    labels, loads, count = labels.copy(), task.amounts.loads, len(task.capacities)
    while True:
        is_out = labels == NO_CENTER
        room = task.capacities - sums_by(labels[~is_out], loads[~is_out], count)
        if not (is_out & (loads <= room.max())).any():
            return labels
        blocks = (
            Block(
                rows[is_out[rows]],
                columns,
                np.where(loads[rows, None] <= room[columns], costs, np.inf)[is_out[rows]],
            )
            for rows, columns, costs in task.cost_blocks(progress)
        )
        left = build_transportation(
            blocks, task.amounts, room, np.zeros(count + 1), None, task.surcharge
        )
        added = fill_room(left, np.full(len(labels), left.dummy), progress)
        if not (is_added := added != left.dummy).any():
            return labels
        labels[is_added] = added[is_added]


def _build_allocation(transport: Transportation, labels: Ints, prices: Floats) -> Allocation:
    served = labels != transport.dummy
    cost = float((transport.assigned_costs(labels) * transport.masses)[served].sum())
    labels = np.where(served, labels, NO_CENTER)
    return Allocation(labels, prices, cost, transport.has_route, transport.lacks_capacity)


def _index_routes(task: AllocationTask, progress: Progress) -> RowsReaching:
    """Record which rows can reach which center, in one bit for each pair."""
    bits = np.zeros((len(task.amounts), len(task.capacities) // 8 + 1), np.uint8)
    for rows, columns, costs in task.cost_blocks(progress):
        routes = np.zeros((len(rows), 8 * bits.shape[1]), bool)
        routes[:, columns] = np.isfinite(costs)
        bits[rows] |= np.packbits(routes, axis=1)

    def rows_reaching(center: int) -> Mask:
        progress()
        return bits[:, center // 8] & (128 >> int(center) % 8) > 0

    return rows_reaching
