"""From a problem to a solution: select on a table of a bounded size, and polish on the places."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..errors import TooFewPlaces, TooFewSites, Unreachable
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..travel.costs import Costs, opened, usable_candidates
from . import tuning
from .lagrangian import Selection, lower_bound, profits
from .polish import polish, score
from .selection import Effort, select


@dataclass(frozen=True)
class Instance:
    """A problem's costs, built once for any number of new centers."""

    places: Costs  # those that can reach some site
    usable: Ints  # the sites that may be chosen
    cells: Costs  # the table's rows
    starts: Ints  # each cell's first place
    columns: Ints  # the table's sites
    table: Floats  # weighted
    fine: Costs | None  # what a choice is polished on; None if the table holds everything

    def refined(self, chosen: Ints, rng: np.random.Generator, progress: Progress) -> Ints:
        """Sites that are at least as good for the places."""
        if self.fine is None:
            return chosen
        return polish(self.fine, chosen, self.usable, rng, progress)


def place(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Choose the new centers' sites, capacity aside."""
    count, usable = problem.new_count, usable_candidates(problem)
    if count > len(usable):
        raise TooFewSites(count, len(usable))
    if problem.sites.anywhere and count > problem.max_new and not problem.capped:
        raise TooFewPlaces(count, problem.max_new)
    if count == 0:
        return opened(problem, usable[:0], progress)
    instance = _instance(problem, usable, progress.part(0, 0.25))
    effort, rng = Effort(options.seed, options.effort), np.random.default_rng(options.seed)
    found = select(instance.table, count, instance.cells.weights, effort, progress.part(0.25, 0.55))
    chosen = instance.refined(instance.columns[found.sites], rng, progress.part(0.55, 0.8))
    solution = opened(problem, chosen, progress.part(0.8, 0.85))
    if problem.sites.anywhere:
        return solution
    if instance.fine is None:
        # The table's lengths may differ from the reported ones in the seventh digit.
        return replace(solution, bound=solution.value - (found.total - found.bound))
    return replace(solution, bound=_bound(instance, found, chosen, progress.part(0.85, 1)))


def series(problem: Problem, options: Options, progress: Progress) -> Iterator[Solution]:
    """A solution for each count from 1, until sites run out. Each starts from the one before."""
    usable = usable_candidates(problem)
    room = problem.max_new if problem.sites.anywhere else len(usable)
    if not (most := min(problem.new_count, room, len(usable))):
        return
    instance = _instance(problem.asking(most), usable, progress.part(0, 0.1))
    effort = Effort(options.seed, options.effort * tuning.SERIES_EFFORT)
    rng, chosen = np.random.default_rng(options.seed), usable[:0]
    for count, stretch in enumerate(progress.part(0.1, 1).split(most), 1):
        found = select(instance.table, count, instance.cells.weights, effort, stretch.part(0, 0.5))
        effort, fresh = replace(effort, start=found), instance.columns[found.sites]
        fresh, here = instance.refined(fresh, rng, stretch.part(0.5, 0.9)), stretch.at(0.9)
        # Judged on the real places, no count can end worse than the one before.
        grown = np.append(chosen, np.setdiff1d(fresh, chosen)[0])
        chosen = min(fresh, grown, key=lambda sites: score(instance.places, sites, here))
        yield opened(problem, chosen, here)


def _instance(problem: Problem, usable: Ints, progress: Progress) -> Instance:
    count, here = problem.new_count, progress.at(0)
    places = Costs.of(problem, problem.demand, here)
    if np.isinf(places.fallback).any():
        hopeless = np.isinf(np.minimum(places.fallback, places.nearest(usable, here)[1]))
        if hopeless.all():
            raise Unreachable
        places = places.subset(~hopeless) if hopeless.any() else places
    least = tuning.CELLS_PER_CENTER * count
    size = max(tuning.TABLE // min(len(usable), tuning.WIDEST), least)
    cells, starts = places.coreset(size, here)
    columns = usable
    if problem.sites.anywhere:
        columns = cells.shortlist(usable, max(tuning.SHORTLIST // len(cells), least))
        columns = np.union1d(columns, usable[:count])  # there must be enough to choose from
    table = cells.table(columns, progress)
    table *= cells.weights[:, None]
    whole = len(cells) == len(places) and len(columns) == len(usable)
    fine = None if whole else places.coreset(tuning.POLISH_PLACES, progress.at(1))[0]
    return Instance(places, usable, cells, starts, columns, table, fine)


def _bound(instance: Instance, found: Selection, chosen: Ints, progress: Progress) -> float | None:
    """A bound for the places. The cells' prices prove nothing there, but suggest some that do."""
    places, cells, here = instance.places, instance.cells, progress.at(0)
    if found.unserved or score(places, chosen, here).unserved:
        return None
    sizes = np.diff(instance.starts, append=len(places))
    paid = np.minimum(places.nearest(instance.columns[found.sites], here)[1], places.fallback)
    cell_paid = instance.table[:, found.sites].min(axis=1) / cells.weights
    more = np.where(np.isinf(paid), 0, paid) - np.repeat(np.nan_to_num(cell_paid, posinf=0), sizes)
    even = np.repeat(found.prices / cells.weights, sizes)
    offers = [np.minimum(even + share * more, places.fallback) for share in tuning.PRICE_SHARES]
    earned = np.zeros((len(offers), len(instance.usable)))
    for rows, columns, costs in places.blocks(instance.usable, np.max(offers, axis=0), progress):
        weights = places.weights[rows]
        for total, prices in zip(earned, offers):
            total[columns] += profits(weights[:, None] * costs, weights * prices[rows])
    return max(
        lower_bound(places.weights * prices, total, len(chosen))
        for total, prices in zip(earned, offers)
    )
