"""Free centers in straight lines, for the objectives that Lloyd's algorithm cannot lower.

1. Make two starts: the plan with the least travel, and the best choice among the places of demand.
   So the answer is no worse than either.
2. Let the centers of the better start move freely.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution, score_solution
from ..progress import Progress
from ..travel.costs import Costs
from .kmeans.solver import KMeansSolver, finish_with_lloyd
from .on_sites import SiteSolver
from .relocation import find_least_travel
from .spots import with_places_as_spots
from .swap_search.free_centers import measure_trips, move_centers


class AnywhereSolver:
    """Places free centers, and closes facilities, for any objective."""

    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        self._problem, self._options = problem, options
        self._least_travel = KMeansSolver(problem, options)
        among = with_places_as_spots(problem, progress)
        self._on_places = SiteSolver(among, options, progress)
        self._last: Solution | None = None

    def solve(self, progress: Progress) -> Solution:
        """Solve the whole problem."""
        problem = self._problem
        least_travel = find_least_travel(problem, self._options, progress)
        starts = [least_travel, self._on_places.solve(progress)]
        return self._improve_best(problem, starts, progress)

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for one more new center than in the last call. The answer is never worse."""
        among = self._on_places.problem.with_new_count(problem.new_count)
        starts = [
            self._least_travel.solve_next(problem, progress),
            self._on_places.solve_next(among, progress),
        ]
        if self._last is not None:
            starts.append(place_at(problem, add_at_worst_off(problem, self._last), progress))
        self._last = self._improve_best(problem, starts, progress)
        return self._last

    def _improve_best(
        self, problem: Problem, plans: list[Solution], progress: Progress
    ) -> Solution:
        """Take the best of the plans, and move its new centers as far as that helps."""
        rank = partial(score_solution, problem)
        # A plan may have been valued by another objective, or as a choice among candidates.
        lefts = [problem.after_closing(plan.closed(problem)) for plan in plans]
        placed = [place_at(left, plan.new_centers, progress) for left, plan in zip(lefts, plans)]
        best, left = min(zip(placed, lefts), key=lambda pair: rank(pair[0]))
        moved = move_freely(left, best.new_centers, self._options.seed, progress)
        return min(best, moved, key=rank)


def move_freely(problem: Problem, centers: Floats, seed: int, progress: Progress) -> Solution:
    """Move the new centers of a problem without closures, for its objective and its tie-break."""
    existing = Costs.of(problem, problem.demand, progress).existing_distance
    demand, rng = replace(problem.demand, existing_distance=existing), np.random.default_rng(seed)
    # The tie-break gets no allowance for rounding, or a center that is free would use it up.
    trips = measure_trips(demand, centers)
    objective = problem.objective.with_tie_break(demand.weights, trips, resolution=0)
    return place_at(problem, move_centers(demand, objective, centers, rng, progress), progress)


def add_at_worst_off(problem: Problem, plan: Solution) -> Floats:
    """List the plan's new centers, and one more on the place with the longest trip."""
    demand, centers = problem.demand, plan.new_centers
    worst_off = demand.points[measure_trips(demand, centers).argmax()]
    return np.vstack([centers, demand.space.confine(worst_off)])


def place_at(problem: Problem, centers: Floats, progress: Progress) -> Solution:
    """Build the solution of a problem without closures, with new centers just here."""
    return replace(finish_with_lloyd(problem, centers, 0, progress), converged=True)
