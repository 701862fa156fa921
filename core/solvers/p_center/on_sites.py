"""The shortest longest trip among sites: candidates, spots on roads, or a matrix's columns.

1. Start from any choice that serves as much demand as it can. The search keeps serving that.
2. Shorten the longest trip by relaxation.
3. Lower the travel by swaps that keep the longest trip.
4. If a remote place makes that trip whatever the choice, most centers are free to lower the
   travel. So also solve the p-median problem, with a surcharge on longer trips.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Ints
from ...model.options import Effort, Options
from ...model.problem import Problem
from ...model.solution import Solution
from ...objectives.coverage import surcharge_beyond
from ...objectives.total_distance import TOTAL_DISTANCE
from ...progress import Progress
from ..cost_table import TABLE_ENTRIES, TABLE_ERROR, WIDEST_TABLE, CostTable
from ..on_sites import (
    SERIES_OBJECTIVE_EFFORT,
    TIE_BREAK_EFFORT,
    build_choice,
    list_usable_sites,
    with_one_more,
)
from ..p_median.search import PMedianSearch
from ..quotas import Quotas
from ..swap_search.on_sites import improve_by_swaps
from .many_places import search_many_places
from .relaxation import shorten_longest_trip
from .table import TableModel, bound_longest_trip, find_undominated
from .tie_break import lower_travel

# Up to this many entries, one table of all the sites is quicker to search than samples of them.
WHOLE_TABLE = 12_000_000
BUDGET = 80_000  # Step 2 may take this many swaps on a whole table, where they are quickest.
START_EFFORT = 0.01  # The start is soon left behind, so it gets this share of the usual work.
TIE_BREAK_SITES = 1000  # The tie-break tries this many random sites, and those that cover most.


class PCenterOnSites:
    """Chooses new sites and closures together, for any kind of travel."""

    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        self._problem, self._effort = problem, Effort(options.seed, options.effort)
        usable, places = list_usable_sites(problem), len(problem.demand)
        if places <= min(WHOLE_TABLE // len(usable), TABLE_ENTRIES // WIDEST_TABLE):
            # `CostTable` shortlists no sites if the caller seems to have named them.
            problem = replace(problem, sites=replace(problem.sites, anywhere=False))
        self._table = CostTable.of(problem, usable, progress)
        self._least_travel = PMedianSearch(self._table, TOTAL_DISTANCE, options.seed)
        # No choice has a shorter longest trip than all the sites together.
        self._unavoidable = float(self._table.places.trips(usable, progress).max())
        self._last = usable[:0]

    def solve(self, progress: Progress) -> Solution:
        """Solve the whole problem. Where the caller named the sites, the answer has a bound."""
        problem = self._problem
        start = self._choose_start(problem, progress)
        chosen, model = self._improve(problem, start, self._effort, progress)
        solution = build_choice(problem, chosen, self._table.usable, progress)
        # Where demand is left out, another choice might leave out other demand instead.
        if (problem.sites.anywhere and problem.new_count) or not self._serves_all(chosen, progress):
            return solution
        bound = bound_longest_trip(model.distances, model.quotas, solution.value, progress)
        return replace(solution, bound=bound)

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for one more new center than in the last call. The answer is never worse."""
        table, effort = self._table, self._effort.scaled(SERIES_OBJECTIVE_EFFORT)
        start = with_one_more(self._last, table.columns)
        if not (len(self._last) and self._serves_all(start, progress)):
            rank = partial(table.places.score, problem.objective, progress=progress)
            start = min(start, self._choose_start(problem, progress), key=rank)
        self._last = self._improve(problem, start, effort, progress)[0]
        return build_choice(problem, self._last, self._table.usable, progress)

    def _choose_start(self, problem: Problem, progress: Progress) -> Ints:
        """Take step 1. On a large input, short trips at the start spare many long searches."""
        table = self._table
        if table.fine is None and np.isfinite(table.distances).all():
            quotas = Quotas.of(problem, table.columns)
            return table.columns[quotas.best(-table.distances.max(axis=0))]
        quick = self._least_travel.choose(problem, self._effort.scaled(START_EFFORT), progress)
        # Which islands to serve is an easy choice, but the gaps of a matrix can have any pattern.
        if problem.travel.by_position or self._serves_all(quick, progress):
            return quick
        return self._least_travel.choose(problem, self._effort, progress)

    def _improve(
        self, problem: Problem, start: Ints, effort: Effort, progress: Progress
    ) -> tuple[Ints, TableModel]:
        """Take steps 2 to 4. Also return the table on which the longest trip was decided."""
        table, places = self._table, self._table.places
        rank = partial(places.score, problem.objective, progress=progress)
        search = _search_whole_table if table.fine is None else search_many_places
        found, model = search(table, problem, start, effort, progress)
        best = min(start, found, key=rank)
        # Plain swaps lower the travel. Perturbing pays only if it might serve more demand.
        share = 0 if self._serves_all(best, progress) else 1
        best = improve_by_swaps(table, problem, best, effort.scaled(share), progress)
        trips = places.trips(best, progress)
        if trips.max() <= self._unavoidable:
            travel = surcharge_beyond(trips.max() * (1 + TABLE_ERROR), places.weights, trips)
            p_median = PMedianSearch(table, travel, effort.seed)
            found = p_median.choose(problem, effort.scaled(TIE_BREAK_EFFORT), progress)
            best = min(best, found, key=rank)
        return best, model

    def _serves_all(self, chosen: Ints, progress: Progress) -> bool:
        """Whether every place that could reach a site has a center."""
        return bool(np.isfinite(self._table.places.trips(chosen, progress)).all())


def _search_whole_table(
    table: CostTable, problem: Problem, start: Ints, effort: Effort, progress: Progress
) -> tuple[Ints, TableModel]:
    """Shorten the longest trip, and then lower the travel among some of the columns."""
    plan, quotas = table.find_columns(start), Quotas.of(problem, table.columns)
    served = np.isfinite(table.distances[:, plan]).any(axis=1)
    model = TableModel(table.distances if served.all() else table.distances[served], quotas)
    critical = np.zeros(len(model.distances), bool)
    budget = BUDGET * effort.multiple
    plan = shorten_longest_trip(model, plan, critical, effort, budget, progress)[0]

    trips, weights = model.measure(plan, progress).distances, table.places.weights[served]
    covers, rng = model.distances <= trips.max(), np.random.default_rng(effort.seed)
    useful = find_undominated(covers[critical], quotas.groups, progress)
    drawn = rng.permutation(len(table.columns))[:TIE_BREAK_SITES]
    some = np.unique(np.concatenate([plan, useful, drawn]))
    travel, covers = surcharge_beyond(trips.max(), weights, trips), covers[:, some]
    costs = np.where(covers, model.distances[:, some], travel.cost_of_unserved(trips.max()))
    first = np.flatnonzero(np.isin(some, plan))
    plan = lower_travel(
        weights[:, None] * costs, covers, first, quotas.take(some), effort, progress
    )
    return table.columns[some[plan]], model
