"""The order in which to build a plan's new centers: each in turn is the one that gains most."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..model.problem import Problem
from ..model.solution import Solution
from ..objectives.base import MultiCenterObjective, Score
from ..objectives.total_distance import TOTAL_DISTANCE
from ..progress import Progress
from ..solvers.spots import place_on_sites
from ..travel.costs import Costs
from .build_order_capacity import is_ever_overloaded, order_within_capacity
from .change import Change, TripsAndStates, can_reallocate, measure_change

# With more pairs of a place and a new center than this, the places are merged into cells.
TABLE_ENTRIES = 10_000_000
MOST_CELLS = 200_000  # Cutting more cells takes seconds, and they are fine enough by then.
CELLS_PER_CENTER = 3  # With fewer cells than this, the centers could not be told apart.
CONTENDERS = 64  # For each rank, only this many centers are measured: the best when last measured.


@dataclass(frozen=True)
class BuildOrder:
    """One value for each new center, in the solution's order.

    Attributes:
        ranks: The place of each center in the order, from 1.
        gains: What each adds to the objective's value, beside the facilities that stay and the
            centers of lower rank.
        reached: How much more weight has a center once it opens.
        shortening: By how much it shortens the mean trip of those who had a center before.
    """

    ranks: Ints
    gains: Floats
    reached: Floats
    shortening: Floats

    @classmethod
    def of(cls, order: Ints, changes: Iterable[Change]) -> BuildOrder:
        """Build it from the centers in the order of building, and what each changes."""
        positions = order.argsort()
        return cls(positions + 1, *np.reshape(list(changes), (-1, 3))[positions].T)


def find_build_order(
    problem: Problem, solution: Solution, progress: Progress, today: Solution | None = None
) -> BuildOrder | None:
    """Find the order, or return None if a capacity bears on it and the centers are too many.

    `today` is the solution with the existing facilities alone, if that is at hand.
    """
    closed = solution.closed(problem)
    built, new = place_on_sites(problem.after_closing(closed), solution)
    today = None if len(closed) else today
    if today is None or problem.has_capacity or isinstance(problem.objective, MultiCenterObjective):
        places = Costs.of(built, built.demand, progress).priced_by(TOTAL_DISTANCE)
    else:  # Everyone goes to the nearest facility today, so those trips are measured already.
        places = Costs(built, built.demand, today.distances[built.demand.rows], TOTAL_DISTANCE)
    order = _order_greedily(problem, places, new, progress)
    if not (problem.has_capacity and len(new) and is_ever_overloaded(built, new[order], progress)):
        return BuildOrder.of(order, _measure_changes(problem, places, new[order], progress))
    if not can_reallocate(problem, solution, len(new)):
        return None
    return BuildOrder.of(*order_within_capacity(built, new, today, solution, progress))


def _order_greedily(problem: Problem, places: Costs, new: Ints, progress: Progress) -> Ints:
    """Order the centers by lazy greedy search, which measures only those that gained most last."""
    if len(new) < 2:
        return np.arange(len(new))
    size = TABLE_ENTRIES // len(new)
    if len(places) > size:
        size = max(min(size, MOST_CELLS), CELLS_PER_CENTER * len(new))
    cells, objective = places.coreset(size, progress)[0], problem.objective
    distances, sizes = cells.distances(new, progress), cells.problem.sites.size(new)

    def score(current: TripsAndStates) -> Score:
        value = objective.value(cells.weights, current.states, problem.resolution, problem.penalty)
        return objective.score(cells.weights, current.distances, value, problem.penalty)

    current, order = _measure_today(problem, cells, progress), list[int]()
    left, changes = list(range(len(new))), [(-np.inf,)] * len(new)
    while left:
        now, scores = score(current), {}
        for center in left[: CONTENDERS if order else None]:
            progress()
            scores[center] = score(_add_center(problem, current, distances[center], sizes[center]))
            changes[center] = tuple(np.subtract(scores[center], now))
        order.append(best := min(scores, key=scores.__getitem__))
        left.remove(best)
        left.sort(key=changes.__getitem__)
        current = _add_center(problem, current, distances[best], sizes[best])
    return np.array(order, np.intp)


def _measure_changes(
    problem: Problem, places: Costs, sites: Ints, progress: Progress
) -> Iterator[Change]:
    """Measure what each of the sites changes in turn, if no center fills up."""
    before = _measure_today(problem, places, progress)
    for site, size in zip(sites, places.problem.sites.size(sites)):
        after = _add_center(problem, before, places.nearest(np.array([site]), progress)[1], size)
        yield measure_change(problem, places.weights, before, after)
        before = after


def _measure_today(problem: Problem, places: Costs, progress: Progress) -> TripsAndStates:
    states = places.states(problem.sites.required[:0], progress)
    return TripsAndStates(places.existing_distance, states)


def _add_center(
    problem: Problem, current: TripsAndStates, distances: Floats, size: float
) -> TripsAndStates:
    states = problem.objective.add_centers(current.states, distances[:, None], size)
    return TripsAndStates(np.minimum(current.distances, distances), states)
