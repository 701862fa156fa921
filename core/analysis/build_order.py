"""The order in which to build a plan's new centers: each in turn is the one that adds most."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints
from ..model.objectives import TOTAL_DISTANCE
from ..model.options import Options, Search
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..solve import baseline
from ..solvers.capacity.on_sites import DivisibleCosts
from ..solvers.capacity.packing import overfull
from ..solvers.capacity.tuning import EXACT_ROWS
from ..travel.costs import Costs
from ..unserved import long_trip
from .change import Change, can_reallocate, change, on_sites

ORDER_TABLE = 10_000_000  # pairs of a place and a new center; more places than fit become cells
CELLS_PER_CENTER = 3  # the fewest that tell the centers apart
CONTENDERS = 64  # centers measured for each rank, those that did best when last measured
# Divisible demand ranks centers only roughly. So up to three are allocated in full, if their
# gains come within a tenth of the best.
FINALISTS, CLOSE_CALL = 3, 0.9
QUICKLY = Options(Search.NONE)


@dataclass(frozen=True)
class BuildOrder:
    """One value for each new center, in the solution's order. See `Change` for the last three."""

    ranks: Ints  # from 1
    gains: Floats  # over the existing facilities that stay and the centers before it
    reached: Floats
    shortening: Floats

    @classmethod
    def of(cls, order: Ints, changes: Iterable[Change]) -> BuildOrder:
        """From the centers in the order of building, and what each changes."""
        places = order.argsort()
        return cls(places + 1, *np.reshape(list(changes), (-1, 3))[places].T)


def build_order(
    problem: Problem, solution: Solution, progress: Progress, today: Solution | None = None
) -> BuildOrder | None:
    """The order, or None if capacity bears on it and the centers are too many for that.

    `today` is the `baseline`, if that is at hand.
    """
    closed = solution.closed(problem)
    built, new = on_sites(problem.without(closed), solution)
    first, second = progress.split(2) if problem.capped else (progress, progress.at(1))
    # Every objective judges the lengths themselves.
    places = Costs.of(built, replace(built.demand, objective=TOTAL_DISTANCE), first.at(0))
    order = _greedy_order(problem, places, new, first.part(0, 0.5))
    if not (problem.capped and len(new) and _ever_overloaded(built, new[order], first.at(0.5))):
        return BuildOrder.of(order, _changes(problem, places, new[order], first.part(0.5, 1)))
    if not can_reallocate(problem, solution, len(new)):
        return None
    if today is None or len(closed):
        today = baseline(built, QUICKLY, second.at(0))
    return _within_capacity(built, new, _trips(built, today), solution.distances, second)


def _greedy_order(problem: Problem, places: Costs, new: Ints, progress: Progress) -> Ints:
    if len(new) < 2:
        return np.arange(len(new))
    size = max(ORDER_TABLE // len(new), CELLS_PER_CENTER * len(new))
    cells = places.coreset(size, progress.at(0))[0]
    table, paid = np.ascontiguousarray(cells.table(new, progress.part(0, 0.5)).T), cells.fallback
    standing = problem.demand.objective.standing
    judge = partial(standing, cells.weights, resolution=problem.resolution, penalty=problem.penalty)
    order: list[int] = []
    left, gains = list(range(len(new))), [(-np.inf,)] * len(new)
    for stretch in progress.part(0.5, 1).split(len(new)):
        now, standings = judge(paid), {}
        for center in left[: CONTENDERS if order else None]:
            stretch()
            standings[center] = judge(np.minimum(paid, table[center]))
            gains[center] = tuple(np.subtract(standings[center], now))
        order.append(best := min(standings, key=standings.__getitem__))
        left.remove(best)
        left.sort(key=gains.__getitem__)
        paid = np.minimum(paid, table[best])
    return np.array(order, np.intp)


def _changes(problem: Problem, places: Costs, sites: Ints, progress: Progress) -> Iterator[Change]:
    """What each of the sites changes in turn, if everybody goes to the nearest center."""
    before = places.fallback
    for site, stretch in zip(sites, progress.split(len(sites))):
        after = np.minimum(before, places.nearest(np.array([site]), stretch)[1])
        yield change(problem, places.weights, before, after)
        before = after


def _ever_overloaded(built: Problem, new: Ints, progress: Progress) -> bool:
    """Whether a center overflows at any stage of building, if everybody goes to the nearest."""
    rows, existing = built.given, built.sites.required
    capacities = built.sites.capacity(np.append(existing, new))
    labels, trips = np.full(len(rows), NO_CENTER), np.full(len(rows), np.inf)
    if len(existing):
        labels, trips = built.travel.nearest(rows, existing, progress)
    for center, site in enumerate(new, len(existing)):
        if overfull(labels, built.loads, capacities).any():
            return True
        to_new = built.travel.nearest(rows, np.array([site]), progress).distances
        labels, trips = np.where(to_new < trips, center, labels), np.minimum(to_new, trips)
    return bool(overfull(labels, built.loads, capacities).any())


def _within_capacity(
    built: Problem, new: Ints, before: Floats, final: Floats, progress: Progress
) -> BuildOrder:
    """The order if every stage serves as much as fits. The trips go from `before` to `final`."""
    penalty, weights = long_trip(built, progress.at(0)), built.given.weights
    built = replace(built, unserved_cost=penalty, unserved_penalty=penalty, shortfall=True)
    existing, objective = built.sites.required, built.demand.objective
    divisible = DivisibleCosts.of(built, np.append(existing, new), final, progress.at(0))
    order: list[int] = []
    changes = []
    for stretch in progress.split(len(new)):
        here, left = stretch.at(0), np.setdiff1d(np.arange(len(new)), order)
        trips = {int(left[0]): final}
        if len(left) > 1:
            if len(weights) > EXACT_ROWS:
                left = left[_finalists(divisible, np.append(existing, new[order]), new[left], here)]
            stages = {center: built.keeping(new[[*order, center]]) for center in left.tolist()}
            trips = {key: _trips(built, baseline(at, QUICKLY, here)) for key, at in stages.items()}
        values = {key: objective.value(weights, each, 0, penalty) for key, each in trips.items()}
        order.append(best := min(values, key=values.__getitem__))
        changes.append(change(built, weights, before, trips[best]))
        before = trips[best]
    return BuildOrder.of(np.array(order), _never_negative(changes))


def _finalists(divisible: DivisibleCosts, built: Ints, left: Ints, progress: Progress) -> Ints:
    """Which of the sites `left` may be the best to add to those that are `built`."""
    gains = divisible.gains(built, left, progress)
    ranked = np.argsort(-gains, kind="stable")[:FINALISTS]
    return ranked[gains[ranked] >= min(gains.max(), CLOSE_CALL * gains.max())]


def _trips(problem: Problem, solution: Solution | None) -> Floats:
    return np.full(len(problem.given), np.inf) if solution is None else solution.distances


def _never_negative(changes: list[Change]) -> list[Change]:
    """The same gains in all. Allocation is a search, so a stage may seem worse than the last."""
    running = np.nancumsum([each.gain for each in changes])
    running = np.minimum(np.maximum.accumulate(np.append(0, running)), max(running[-1], 0))
    return [
        each if np.isnan(each.gain) else each._replace(gain=float(gain))
        for each, gain in zip(changes, np.diff(running))
    ]
