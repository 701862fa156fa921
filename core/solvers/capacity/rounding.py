"""Giving each whole row to one center, with no center over its capacity."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Callable, NamedTuple

import numpy as np

from ...arrays import GOLDEN, NO_CENTER, Floats, Ints, Mask, run_starts, sums_by
from ...errors import NoPacking
from ...model.travel import Block
from ...progress import Progress
from . import tuning
from .dual_prices import Flow, balance, typical_lead
from .exact import allocate_exactly
from .exchanges import exchanged
from .packing import Reach, check_reach, first_fit_decreasing, packed, usable
from .repair import evicted, filled, reseated
from .transportation import Amounts, Transportation, shortlisted


class Allocation(NamedTuple):
    """Labels that fit."""

    labels: Ints  # NO_CENTER for a row that is not served
    prices: Floats
    cost: float  # of the rows that are served
    reaching: Mask  # which rows have a route to some center
    short: bool  # whether their loads exceed the capacity in all

    @property
    def complete(self) -> bool:
        """Whether every row is served that has a route."""
        return bool((self.labels[self.reaching] != NO_CENTER).all())


class Start(NamedTuple):
    """A first guess."""

    prices: Floats
    labels: Ints | None = None


@dataclass(frozen=True)
class Assignment:
    """Rows to give to some centers."""

    blocks: Callable[[Progress], Iterator[Block]]  # of costs for a unit of weight
    amounts: Amounts
    capacities: Floats


def allocate(
    task: Assignment, start: Start, steps: int, rng: np.random.Generator, progress: Progress
) -> Allocation:
    """Round the fractional optimum, or take the start's labels, and search for `steps`.

    What does not fit is left out, and `completed` can then try harder.
    """
    capacities = usable(task.capacities, task.amounts.loads)
    problem = shortlisted(task.blocks(progress.part(0, 0.3)), task.amounts, capacities, *start)
    labels, prices = _rounded(problem, start.prices, steps, rng, progress.at(0.3))
    if start.labels is not None:
        labels = np.where(start.labels == NO_CENTER, problem.dummy, start.labels)
        labels[np.isinf(problem.paid(labels))] = problem.dummy
    searching = progress.part(0.4, 0.9)
    if not problem.short:
        strict = problem.strict()
        nearest = strict.centers[strict.priced(prices).argmin(axis=0), np.arange(len(strict))]
        tried = np.where(labels == problem.dummy, nearest, labels)
        tried = exchanged(strict, tried, prices, steps, rng, searching)
        if problem.room(tried).min() >= 0:
            return _finished(problem, tried, prices, rng, progress.at(0.9))
        searching = searching.at(1)
    labels = filled(problem, evicted(problem, labels), searching.at(0))
    labels = exchanged(problem, labels, prices, steps, rng, searching)
    return _finished(problem, evicted(problem, labels), prices, rng, progress.at(0.9))


def allocate_few(task: Assignment, prices: Floats, progress: Progress) -> Allocation:
    """The optimum for at most `EXACT_ROWS` rows. The `prices` are only passed on."""
    problem = shortlisted(task.blocks(progress), task.amounts, task.capacities, prices)
    costs = (problem.costs[:-1] * problem.sizes / task.amounts.weights).T
    labels = allocate_exactly(costs, task.amounts, task.capacities, progress)
    return _allocation(problem, np.where(labels == NO_CENTER, problem.dummy, labels), prices)


def completed(
    task: Assignment, partial: Allocation, rng: np.random.Generator, progress: Progress
) -> Allocation:
    """Pack the rows whatever it costs, and then mend the cost. Raises `NoPacking` otherwise."""
    here, reach, prices = progress.at(0.2), _reach(task, progress.part(0, 0.2)), partial.prices
    reaching = np.zeros(len(task.amounts), bool)
    for center in range(len(task.capacities)):
        reaching |= reach(center)
    loads, capacities = task.amounts.loads * reaching, usable(task.capacities, task.amounts.loads)
    check_reach(loads, capacities, reach, prices[:-1])

    # The least harm is done if the rows that were left out fit in somewhere, however far.
    out = partial.labels == NO_CENTER
    room = capacities - sums_by(partial.labels[~out], loads[~out], len(capacities))
    labels = np.where(out, first_fit_decreasing(loads * out, room, reach, here), partial.labels)
    try:
        if (labels[loads > 0] == NO_CENTER).any():
            labels = packed(loads, capacities, reach, here)
    except NoPacking as error:
        if error.proven:
            raise
        labels = _shuffled_in(task, capacities, prices, rng, here)
    problem = shortlisted(task.blocks(here), task.amounts, capacities, prices, labels)
    labels = filled(problem, np.where(labels == NO_CENTER, problem.dummy, labels), here)
    problem = problem.strict()
    labels = reseated(problem, labels, prices, rng, here)
    labels = exchanged(problem, labels, prices, tuning.STEPS, rng, progress.part(0.4, 0.9))
    return _finished(problem, labels, prices, rng, progress.at(0.9))


def _shuffled_in(
    task: Assignment,
    capacities: Floats,
    prices: Floats,
    rng: np.random.Generator,
    progress: Progress,
) -> Ints:
    """Labels that fit, from searches in which random costs put other rows near the borders."""
    problem = shortlisted(task.blocks(progress), task.amounts, capacities, prices).strict()
    labels, free = None, np.zeros(len(prices))
    for _ in range(tuning.SHUFFLES):
        noise = np.where(np.isinf(problem.costs), np.inf, rng.random(problem.costs.shape))
        shuffled = replace(problem, costs=noise * tuning.TIED)
        if labels is None:
            labels = _rounded(problem, prices, tuning.STEPS, rng, progress)[0]
        labels = exchanged(shuffled, labels, free, tuning.PACKING_STEPS, rng, progress)
        if problem.room(labels).min() >= 0:
            return labels
    raise NoPacking(proven=False)


def _rounded(
    problem: Transportation,
    prices: Floats,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Ints, Floats]:
    """Labels that nearly fit, and the dual prices.

    No exchange of a few light rows makes up for a very heavy one. So those are placed first, at
    the prices, and the light rows then flow around them.
    """
    width = tuning.FINAL_TEMPERATURE * typical_lead(problem, prices)
    labels, rows, rest = np.empty(len(problem), np.intp), np.arange(len(problem)), problem
    while True:
        flow = balance(rest, prices, width, tuning.FINAL_SLACK * rest.loads.mean(), progress)
        labels[rows], prices = _drawn(flow), flow.prices
        usual = rest.loads[rest.loads > 0].mean() if rest.loads.any() else 0
        if len(rest) <= tuning.FEW_ROWS or rest.loads.max() <= tuning.LUMPY * usual:
            return labels, prices
        heavy = rest.loads > tuning.HEAVY * usual
        lumps = rest.subset(heavy)
        lumps = replace(lumps, costs=lumps.priced(prices))
        labels[rows[heavy]] = exchanged(
            lumps, labels[rows[heavy]], 0 * prices, steps, rng, progress
        )
        room = np.maximum(lumps.vacancies(labels[rows[heavy]]), 0)
        rows, rest = rows[~heavy], replace(rest.subset(~heavy), capacities=room)


def _drawn(flow: Flow) -> Ints:
    """A center for each row, by its shares. Rows that are alike draw evenly, so errors cancel."""
    order = np.argsort(flow.parts.rows, kind="stable")
    rows, centers, shares = flow.parts.subset(order)
    starts = run_starts(rows)
    ends = np.append(starts[1:], len(rows)) - 1
    alike = np.lexsort((sums_by(rows, shares * centers), centers[ends], centers[starts]))
    draws = np.empty(len(starts))
    draws[alike] = (0.5 + np.arange(len(starts)) * GOLDEN) % 1
    drawn = np.searchsorted(np.cumsum(shares), np.arange(len(starts)) + draws)
    return centers[np.clip(drawn, starts, ends)]


def _finished(
    problem: Transportation,
    labels: Ints,
    prices: Floats,
    rng: np.random.Generator,
    progress: Progress,
) -> Allocation:
    labels = filled(problem, reseated(problem, labels, prices, rng, progress), progress)
    return _allocation(problem, labels, prices)


def _allocation(problem: Transportation, labels: Ints, prices: Floats) -> Allocation:
    served = labels != problem.dummy
    cost = float((problem.paid(labels) * problem.sizes)[served].sum())
    labels = np.where(served, labels, NO_CENTER)
    return Allocation(labels, prices, cost, problem.reaching, problem.short)


def _reach(task: Assignment, progress: Progress) -> Reach:
    """Which rows reach which center, kept in a bit for each pair."""
    bits = np.zeros((len(task.amounts), len(task.capacities) // 8 + 1), np.uint8)
    for rows, columns, costs in task.blocks(progress):
        ways = np.zeros((len(rows), 8 * bits.shape[1]), bool)
        ways[:, columns] = np.isfinite(costs)
        bits[rows] |= np.packbits(ways, axis=1)

    def reach(center: int) -> Mask:
        progress(1)
        return bits[:, center // 8] & (128 >> int(center) % 8) > 0

    return reach
