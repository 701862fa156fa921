"""The most demand within a distance, with free centers in straight lines.

1. Keep the places that no required site covers. If they are many, group them into cells.
2. Choose the positions, and the closures, that cover most of those.
3. Slide each center to cover more of the real places, and then to shorten the travel.
4. If nothing is left to cover, very many plans tie. So find the plan with the least travel too.
   If that covers less, run the swap search for the cover and the travel together.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...model.options import Effort, Options
from ...model.problem import Problem
from ...model.solution import Solution, score_solution
from ...progress import Progress
from ...travel.costs import Costs
from ..anywhere import add_at_worst_off, place_at
from ..cost_table import CostTable
from ..kmeans.solver import KMeansSolver
from ..on_sites import TIE_BREAK_EFFORT, list_usable_sites
from ..relocation import find_least_travel
from ..spots import check_enough_places, with_spots
from ..swap_search.on_sites import improve_by_swaps
from .free_centers import slide_centers
from .pool import SpotPool
from .ties import coarsen_for_travel

SERIES_EFFORT = 0.5  # A count that starts from the one before needs only this share of the work.
TRAVEL_SPOTS = 400  # The swap search of step 4 tries this many spots among the demand.


class CoverAnywhere:
    """Places at least one free center, and closes facilities."""

    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        check_enough_places(problem)
        self._problem, self._options = problem, options
        self._effort = Effort(options.seed, options.effort)
        self._rng = np.random.default_rng(options.seed)
        self._places = Costs.of(problem, problem.demand, progress)
        self._travel_cells = coarsen_for_travel(self._places, progress)
        self._pool = SpotPool(self._places, self._travel_cells, self._rng, progress)
        self._least_travel = KMeansSolver(problem, options)
        self._last: Solution | None = None
        self._all_covered = False  # Once it is true, the plan with the least travel is tried first.

    def solve(self, progress: Progress) -> Solution:
        """Solve the whole problem."""
        return self._place(self._problem, self._effort, progress)

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for one more new center than in the last call. The answer is never worse."""
        rank, last = partial(score_solution, problem), self._last
        found = self._place(problem, self._effort.scaled(SERIES_EFFORT), progress)
        if last is not None and rank(found) > rank(last):
            centers = add_at_worst_off(problem, last)
            found = min(found, self._slide(problem, last.kept, centers, progress), key=rank)
        self._last = found
        return found

    def _place(self, problem: Problem, effort: Effort, progress: Progress) -> Solution:
        """Take steps 2 to 4 for the problem's counts."""
        rank, shortest = partial(score_solution, problem), None
        if self._all_covered:
            shortest = self._place_for_travel(problem, progress)
            if rank(shortest).loss <= 0:
                return shortest
        kept, centers, self._all_covered = self._pool.choose(problem, effort.multiple, progress)
        best = self._slide(problem, kept, centers, progress)
        if not self._all_covered:
            return best
        shortest = shortest or self._place_for_travel(problem, progress)
        if rank(shortest).loss > 0:
            shortest = self._slide(problem, shortest.kept, shortest.new_centers, progress)
        if rank(shortest) <= rank(best):
            return shortest
        swapped = self._swap(problem, [best, shortest], effort.scaled(TIE_BREAK_EFFORT), progress)
        return min(best, swapped, key=rank)

    def _place_for_travel(self, problem: Problem, progress: Progress) -> Solution:
        """Find the plan with the least travel. In a series, it starts from the one before."""
        if self._last is None:
            plan = find_least_travel(problem, self._options, progress)
        else:
            plan = self._least_travel.solve_next(problem, progress)
        return place_at(problem.after_closing(plan.closed(problem)), plan.new_centers, progress)

    def _swap(
        self, problem: Problem, plans: list[Solution], effort: Effort, progress: Progress
    ) -> Solution:
        """Improve the first plan by swaps, among the plans' centers and spots among the demand."""
        spread = self._travel_cells.coreset(TRAVEL_SPOTS, progress)[0].demand
        spots = spread.space.confine(spread.space.project(spread.points))
        among = with_spots(problem, np.vstack([*(plan.new_centers for plan in plans), spots]))
        table = CostTable.of(among, list_usable_sites(among), progress)
        kept = np.intersect1d(plans[0].kept, problem.sites.closable)
        start = np.append(kept, among.sites.candidates[: problem.new_count])
        chosen = improve_by_swaps(table, among, start, effort, progress)
        is_new = np.isin(chosen, among.sites.candidates)
        return self._slide(problem, chosen[~is_new], among.sites.points[chosen[is_new]], progress)

    def _slide(self, problem: Problem, kept: Ints, centers: Floats, progress: Progress) -> Solution:
        """Take step 3, beside the required facilities and the `kept` ones."""
        radius, closable = problem.objective.radius, problem.sites.closable
        staying = np.intersect1d(kept, closable)
        places, cells = (
            replace(each.demand, existing_distance=each.trips(staying, progress))
            for each in (self._places, self._travel_cells)
        )
        uncovered = places.subset(places.existing_distance > radius + problem.resolution)
        # The slide gets no allowance for rounding, so a trip that it covers is surely covered.
        moved = slide_centers(uncovered, cells, centers, radius, self._rng, progress)
        left = problem.after_closing(np.setdiff1d(closable, kept))
        plans = (place_at(left, each, progress) for each in (centers, moved))
        return min(plans, key=partial(score_solution, problem))
