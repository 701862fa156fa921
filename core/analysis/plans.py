"""Judging plans: a proposal against the best, what each closure harms, and what to build first."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..anywhere import with_spots
from ..arrays import NO_CENTER, Floats, Ints, sums_by
from ..errors import TooFewPlaces, TooFewSites
from ..model.objectives import TOTAL_DISTANCE
from ..model.options import Options
from ..model.problem import Problem
from ..model.sites import Status
from ..model.solution import NO_SITE, Solution, solution_of, standing
from ..model.travel import Trips
from ..progress import Progress
from ..solve import solve, stands_free
from ..travel.costs import Costs

ORDER_TABLE = 10_000_000  # pairs of a place and a new center; more places than fit become cells
CELLS_PER_CENTER = 3  # the fewest that tell the centers apart
CONTENDERS = 64  # centers measured for each rank, those that did best when last measured


@dataclass(frozen=True)
class Closure:
    """What closing one facility does, given the rest of the plan."""

    site: int
    demand: float  # the weight that it serves today
    harm: float  # how much worse the objective's value is than with this one kept
    stranded: float  # the weight that has no center, and would have one with this one kept
    goes_to: Floats  # (k,) how much of its demand each of the plan's centers takes
    lengthening: float  # the harm as a change in the mean trip, whatever the objective


@dataclass(frozen=True)
class BuildOrder:
    """One value for each new center, in the solution's order."""

    ranks: Ints  # from 1
    gains: Floats  # in the objective's value, over those before it; NaN with nothing to compare
    reached: Floats  # the weight that had no center before it
    shortening: Floats  # the gain as a change in the mean trip, whatever the objective


def proposal(problem: Problem, options: Options, progress: Progress) -> Solution:
    """The existing facilities, and the proposed sites in their own order as the new centers."""
    built = problem.keeping_all().keeping(problem.sites.proposed).asking(0)
    found = solve(built, options, progress)
    planned = solution_of(problem, found.centers, found.sites, Trips(found.labels, found.distances))
    return replace(found, existing_count=planned.existing_count, value=planned.value, forced=True)


def best_rival(
    problem: Problem, proposed: Solution, options: Options, progress: Progress
) -> Solution:
    """The best plan with as many new centers. It may use the proposed sites that are not barred.

    If none is, it is never worse than the proposal.
    """
    rival = problem.asking(len(proposed.new)).keeping_all()
    allowed = np.setdiff1d(proposed.new, problem.sites.barred).astype(np.intp)
    if not stands_free(problem):
        rival = replace(rival, sites=rival.sites.marking(allowed, Status.CANDIDATE))
    try:
        found = solve(rival, options, progress)
    except (TooFewPlaces, TooFewSites) as error:  # some of the proposed centers are of no use
        if not (error.most or len(problem.sites.existing)):
            raise
        found = solve(rival.asking(error.most), options, progress)
    if len(allowed) == len(proposed.new) and standing(problem, proposed) < standing(problem, found):
        return replace(proposed, bound=found.bound, forced=found.forced)
    return found


def closures(
    problem: Problem, before: Solution, after: Solution, options: Options, progress: Progress
) -> list[Closure]:
    """One for each facility that closes, in the sites' order. `before` is the `baseline`."""
    closed, weights, found = after.closed(problem), problem.given.weights, []
    built, new = _on_sites(problem, after)
    built = built.keeping(new).asking(0)
    for site, stretch in zip(closed, progress.split(len(closed))):
        kept = solve(built.without(closed[closed != site]), options, stretch)
        own = weights * (before.served & (before.sites[before.labels] == site))
        moved = sums_by(after.labels - NO_CENTER, own, len(after.sites) + 1)[1:]
        harm, stranded = _gain(problem, weights, after.distances, kept.distances)
        # Where capacity is short the two plans serve different demand, but closing is no gain.
        harms = np.maximum(
            [harm, _shortening(weights, after.distances, kept.distances)], 0
        ).tolist()
        found.append(Closure(int(site), float(own.sum()), harms[0], stranded, moved, harms[1]))
    return found


def demand_before(before: Solution, after: Solution, weights: Floats) -> Floats:
    """What each of the centers `after` served `before`. A new one served nothing."""
    loads = sums_by(before.labels - NO_CENTER, weights, len(before.sites) + 1)[1:]
    return np.append(loads[np.searchsorted(before.kept, after.kept)], np.zeros(len(after.new)))


def build_order(problem: Problem, solution: Solution, progress: Progress) -> BuildOrder:
    """Each new center in turn is the one that adds most. All demand goes to its nearest."""
    built, new = _on_sites(problem.without(solution.closed(problem)), solution)
    # The lengths themselves, which every objective judges.
    places = Costs.of(built, replace(built.demand, objective=TOTAL_DISTANCE), progress.at(0))
    order = _greedy_order(problem, places, new, progress.part(0, 0.5))
    result = BuildOrder(order.argsort() + 1, *np.zeros((3, len(new))))
    before = places.fallback
    for center, stretch in zip(order, progress.part(0.5, 1).split(len(new))):
        after = np.minimum(before, places.nearest(new[center, None], stretch)[1])
        result.gains[center], result.reached[center] = _gain(problem, places.weights, before, after)
        result.shortening[center] = _shortening(places.weights, before, after)
        before = after
    return result


def _greedy_order(problem: Problem, places: Costs, new: Ints, progress: Progress) -> Ints:
    if len(new) < 2:
        return np.arange(len(new))
    size = max(ORDER_TABLE // len(new), CELLS_PER_CENTER * len(new))
    cells = places.coreset(size, progress.at(0))[0]
    table, paid = np.ascontiguousarray(cells.table(new, progress.part(0, 0.5)).T), cells.fallback
    judge = partial(problem.demand.objective.standing, cells.weights, resolution=problem.resolution)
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


def _on_sites(problem: Problem, solution: Solution) -> tuple[Problem, Ints]:
    """The problem with a site for each new center, and those sites."""
    if NO_SITE not in solution.new:
        return problem, solution.new
    built = with_spots(problem, solution.centers[solution.existing_count :])
    return built, built.sites.candidates


def _shortening(weights: Floats, before: Floats, after: Floats) -> float:
    """How much shorter the mean trip is `after`, for the demand that has a center both times."""
    both = np.isfinite(before) & np.isfinite(after) & (weights > 0)
    if not both.any():
        return np.nan
    return float(np.average(before[both] - after[both], weights=weights[both]))


def _gain(problem: Problem, weights: Floats, before: Floats, after: Floats) -> tuple[float, float]:
    """How much better the value is `after`, and how much more weight has a center then.

    Trips that are new would add to a sum of trips, so only a value that is maximized counts them.
    """
    objective, resolution = problem.demand.objective, problem.resolution
    had, has = np.isfinite(before), np.isfinite(after)
    reached = float(weights[has].sum() - weights[had].sum())
    if not objective.MAXIMIZED:
        had = has = had & has
        if not weights[had].any():
            return np.nan, reached
    old = objective.value(weights[had], before[had], resolution)
    new = objective.value(weights[has], after[has], resolution)
    return new - old if objective.MAXIMIZED else old - new, reached
