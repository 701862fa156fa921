"""The most demand within a distance, among sites: candidates, roads, terrain or a matrix.

1. Measure which sites cover which cells of the demand that no required site covers.
2. Solve the maximal covering problem on that table.
3. If the table is not complete, improve the choice on finer cells and more sites.
4. Make the swaps that shorten the travel and lose no cover.
5. If nothing is left to cover, very many choices tie. So solve the p-median problem too, and run
   the swap search for the cover and the travel together. Tiny problems always get this step.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...model.options import Effort, Options
from ...model.problem import Problem
from ...model.solution import Solution
from ...objectives.total_distance import TOTAL_DISTANCE
from ...progress import Progress
from ...travel.costs import Costs
from ..cost_table import CostTable
from ..on_sites import (
    QUICK_TABLE,
    SERIES_OBJECTIVE_EFFORT,
    TIE_BREAK_EFFORT,
    build_choice,
    list_usable_sites,
    with_one_more,
)
from ..p_median.search import PMedianSearch
from ..quotas import Quotas
from ..swap_search.on_sites import improve_by_swaps
from .annealing import search_cover
from .bound import tighten_cover_bound
from .model import Covering
from .refinement import CoverRefiner
from .table import CoverTable
from .ties import coarsen_for_travel, measure_travel, swap_ties

FINALISTS_PER_CENTER = 40  # This many of the table's sites go on to step 3.
GAP_STEPS = 500  # A bound that is reported gets this many more subgradient steps.


class CoverOnSites:
    """Chooses new sites and closures together. At least one site is to be chosen."""

    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        self._problem, self._effort = problem, Effort(options.seed, options.effort)
        self._rng, usable = np.random.default_rng(options.seed), list_usable_sites(problem)
        self._places = Costs.of(problem, problem.demand, progress).priced_by(TOTAL_DISTANCE)
        self._travel_cells = coarsen_for_travel(self._places, progress)
        self._table = table = CoverTable.of(self._places, usable, progress)
        self._refiner = None if table.complete else CoverRefiner(table, self._rng, progress)
        self._least_travel: tuple[CostTable, PMedianSearch] | None = None
        self._prices: Floats = table.cells.weights / 2
        self._last_columns = self._last = usable[:0]

    def solve(self, progress: Progress) -> Solution:
        """Solve the whole problem. Where the caller named the sites, the answer has a bound."""
        problem = self._problem
        chosen = self._choose(problem, self._effort, progress)
        solution = build_choice(problem, chosen, self._table.usable, progress)
        if problem.sites.anywhere and problem.new_count:
            return solution
        return replace(solution, bound=self._find_bound(progress))

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for one more new center than in the last call. The answer is never worse."""
        chosen = self._choose(problem, self._effort.scaled(SERIES_OBJECTIVE_EFFORT), progress)
        rank = partial(self._places.score, problem.objective, progress=progress)
        self._last = min(chosen, with_one_more(self._last, chosen), key=rank)
        return build_choice(problem, self._last, self._table.usable, progress)

    def _choose(self, problem: Problem, effort: Effort, progress: Progress) -> Ints:
        """Take steps 2 to 5, and return the chosen sites."""
        table, rng, sites = self._table, self._rng, self._table.columns
        covering = self._build_model(problem)
        start = covering.complete(self._last_columns, progress)
        best, relaxed = search_cover(covering, start, self._prices, effort.multiple, rng, progress)
        self._last_columns, self._prices = best, relaxed.prices
        all_covered = covering.leaves_nothing(best)
        if self._refiner:
            finalists = sites[covering.quotas.best(relaxed.merits, FINALISTS_PER_CENTER)]
            covering, sites, best = self._refiner.improve(
                problem, [sites[best], self._last], finalists, effort.multiple, progress
            )

        def measure(columns: Ints) -> Floats:
            return measure_travel(self._travel_cells, sites[columns], progress)

        chosen = sites[swap_ties(covering, best, measure, rng, progress)]
        if len(self._places) * len(table.usable) <= QUICK_TABLE:
            return self._shorten_travel(problem, chosen, effort, progress)
        if all_covered:
            return self._shorten_travel(problem, chosen, effort.scaled(TIE_BREAK_EFFORT), progress)
        return chosen

    def _build_model(self, problem: Problem) -> Covering:
        table = self._table
        return Covering(table.covers, table.cells.weights, Quotas.of(problem, table.columns))

    def _shorten_travel(
        self, problem: Problem, chosen: Ints, effort: Effort, progress: Progress
    ) -> Ints:
        """Take step 5. The result scores no worse than `chosen`."""
        if self._least_travel is None:
            table = CostTable.of(self._problem, self._table.usable, progress)
            self._least_travel = table, PMedianSearch(table, TOTAL_DISTANCE, effort.seed)
        table, p_median = self._least_travel
        rank = partial(self._places.score, problem.objective, progress=progress)
        start = min(chosen, p_median.choose(problem, effort, progress), key=rank)
        return improve_by_swaps(table, problem, start, effort, progress)

    def _find_bound(self, progress: Progress) -> float:
        """Find a weight that no choice of sites covers more than."""
        table, covering, places = self._table, self._build_model(self._problem), self._places
        known = covering.sum_covered(self._last_columns)
        prices = tighten_cover_bound(covering, self._prices, known, GAP_STEPS, progress).prices
        bound = places.weights[places.existing_distance <= table.radius].sum()
        bound += table.bound(self._problem, prices, progress)
        # If all weights are whole, so is any covered weight. The factor allows for rounding.
        return float(np.floor(bound * (1 + 1e-12)) if (places.weights % 1 == 0).all() else bound)
