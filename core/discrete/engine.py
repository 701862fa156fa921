"""From a problem to a solution: select on a table of a bounded size, and polish on the places."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..errors import TooFewPlaces, TooFewSites
from ..model.objectives import charged
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..travel.costs import opened, usable_candidates
from . import tuning
from .aims import Aim, Pursuit
from .instance import Instance
from .lagrangian import Selection, lower_bound, profits
from .polish import score
from .quotas import Quotas
from .selection import Effort, select


def place(
    problem: Problem, options: Options, progress: Progress, aim: Aim | None = None
) -> Solution:
    """Choose the new sites and the closures, capacity aside. An `aim` starts from least travel."""
    count, candidates = problem.new_count, usable_candidates(problem)
    if count > len(candidates):
        raise TooFewSites(count, len(candidates))
    if problem.sites.anywhere and count > problem.max_new:
        raise TooFewPlaces(count, problem.max_new)
    if not len(usable := _usable(problem, candidates)):
        return replace(opened(problem, usable, progress), forced=True)
    first, second = progress.split(2) if aim else (progress, progress.at(1))
    instance = Instance.of(problem, usable, first.part(0, 0.25))
    effort, rng = Effort(options.seed, options.effort), np.random.default_rng(options.seed)
    quotas = Quotas.of(problem, instance.columns)
    table, weights = instance.penalized, instance.cells.weights
    found = select(table, quotas, weights, effort, first.part(0.25, 0.55))
    chosen = instance.refined(instance.columns[found.sites], rng, first.part(0.55, 0.85))
    if aim:
        pursuit = Pursuit(instance, aim(instance, first.part(0.85, 1)))
        chosen, _, prove = pursuit(problem, chosen, effort, second.part(0, 0.9))
    here, last = (
        (second.at(0.9), second.part(0.9, 1)) if aim else (first.at(0.85), first.part(0.85, 1))
    )
    solution = replace(opened(problem, chosen, here), forced=len(chosen) == len(usable))
    if problem.sites.anywhere and count:
        return solution
    if aim:
        return _with_bound(solution, prove(last), 0)
    bound = found.bound if instance.fine is None else _bound(instance, found, chosen, last)
    return _with_bound(solution, bound, instance.unavoidable)


def improve(
    problem: Problem, start: Ints, aim: Aim, effort: Effort, progress: Progress
) -> Solution:
    """Pursue an aim from these sites, which meet the problem's counts."""
    usable = _usable(problem, usable_candidates(problem))
    instance = Instance.of(problem, usable, progress.part(0, 0.2))
    pursuit = Pursuit(instance, aim(instance, progress.part(0.2, 0.3)))
    chosen = pursuit(problem, start, effort, progress.part(0.3, 1)).sites
    return opened(problem, chosen, progress.at(1))


def series(
    problem: Problem, options: Options, progress: Progress, aim: Aim | None = None
) -> Iterator[Solution]:
    """A solution for each count from 1, until sites run out. Each starts from the one before."""
    usable = usable_candidates(problem)
    room = problem.max_new if problem.sites.anywhere else len(usable)
    if not (most := min(problem.new_count, room, len(usable))):
        return
    instance = Instance.of(problem.asking(most), usable, progress.part(0, 0.1))
    pursuit = Pursuit(instance, aim(instance, progress.at(0.1))) if aim else None
    effort = Effort(options.seed, options.effort * tuning.SERIES_EFFORT)
    rng, shortest, chosen = np.random.default_rng(options.seed), usable[:0], usable[:0]
    for count, stretch in enumerate(progress.part(0.1, 1).split(most), 1):
        step, (first, second) = problem.asking(count), stretch.split(2)
        quotas, here = Quotas.of(step, instance.columns), second.at(0)
        table, weights = instance.penalized, instance.cells.weights
        found = select(table, quotas, weights, effort, first.part(0, 0.5))
        effort, fresh = replace(effort, start=found), instance.columns[found.sites]
        fresh = instance.refined(fresh, rng, first.part(0.5, 1))
        # Judged on the real places, no count can end worse than the one before.
        grown = np.append(shortest, np.setdiff1d(fresh, shortest)[0])
        shortest = min(fresh, grown, key=lambda sites: score(instance.places, sites, here))
        grown, chosen = np.append(chosen, np.setdiff1d(shortest, chosen)[0]), shortest
        if pursuit:
            start = min(shortest, grown, key=lambda sites: instance.standing(sites, here))
            multiple = options.effort * tuning.AIM_SERIES_EFFORT
            chosen = pursuit(step, start, Effort(options.seed, multiple), second).sites
        yield replace(opened(problem, chosen, second.at(1)), forced=count == len(usable))


def _with_bound(solution: Solution, bound: float | None, unavoidable: float) -> Solution:
    """The solution with a bound that left the `unavoidable` penalty out."""
    if bound is None:
        return solution
    bound += unavoidable
    # The table's lengths may differ from the reported ones in the seventh digit.
    if abs(bound - solution.value) <= tuning.TABLE_ERROR * (solution.value - unavoidable):
        bound = solution.value
    return replace(solution, bound=bound, unavoidable=unavoidable)


def _usable(problem: Problem, candidates: Ints) -> Ints:
    """The sites to choose from. A group of which none is chosen has no part."""
    closable = problem.sites.closable if problem.kept_count else candidates[:0]
    return np.append(closable, candidates if problem.new_count else candidates[:0])


def _bound(instance: Instance, found: Selection, chosen: Ints, progress: Progress) -> float | None:
    """A bound for the places. The cells' prices prove nothing there, but suggest some that do."""
    places, cells, here = instance.places, instance.cells, progress.at(0)
    if found.unserved or score(places, chosen, here).unserved:
        return None
    sizes = np.diff(instance.starts, append=len(places))
    paid = places.paid(instance.columns[found.sites], here)
    cell_paid = instance.table[:, found.sites].min(axis=1) / cells.weights
    more = charged(paid, places.penalty) - np.repeat(charged(cell_paid, places.penalty), sizes)
    even = np.repeat(found.prices / cells.weights, sizes)
    # No place offers more than it would pay without any of the chosen sites.
    most = np.where(np.isinf(places.fallback), places.penalty, places.fallback)
    offers = [np.minimum(even + share * more, most) for share in tuning.PRICE_SHARES]
    earned = np.zeros((len(offers), len(instance.usable)))
    for rows, columns, costs in places.blocks(instance.usable, np.max(offers, axis=0), progress):
        weights = places.weights[rows]
        for total, prices in zip(earned, offers):
            total[columns] += profits(weights[:, None] * costs, weights * prices[rows])
    return max(
        lower_bound(places.weights * prices, total, Quotas.of(places.problem, instance.usable))
        for total, prices in zip(earned, offers)
    )
