"""Free centers in straight lines, for the objectives that Lloyd's algorithm cannot lower.

1. Make two starts: the plan with the least travel, and the best choice among the places of demand.
   So the answer is no worse than either.
2. Let the centers of the better start move freely.
3. If the objective is about circles, choose again among the positions from which two places lie on
   the rim of a circle, and go back to step 2.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..geometry.circles import find_allowed_intersections
from ..model.demand import Demand
from ..model.options import Effort, Options
from ..model.problem import Problem
from ..model.solution import Solution, score_solution
from ..progress import Progress
from ..travel.costs import Costs
from .kmeans.solver import KMeansSolver, finish
from .on_sites import SERIES_OBJECTIVE_EFFORT, SiteSolver
from .relocation import close_and_place
from .specialist import Specialist
from .spots import with_places_as_spots, with_spots
from .swap_search.free_centers import measure_trips, move_centers

RIM_SPOTS = 2500  # One round tries this many. That is every spot that matters for 50 places.
RIM_ROUNDS = 8  # Each round draws other spots, and later ones rarely gain.
RIM_WORK = 25_000_000  # The pairs of a place and a spot in all rounds. Dense places need no round.
RIM_EFFORT = 0.2  # A round starts from a good choice, so it needs only this share of the work.
RIM_MARGIN = 1e-6  # Circles are this share too small, so that rounding leaves their rims covered.


class AnywhereSolver:
    """Places free centers, and closes facilities, for any objective."""

    def __init__(
        self, problem: Problem, options: Options, specialist: Specialist | None, progress: Progress
    ) -> None:
        self._problem, self._options, self._specialist = problem, options, specialist
        self._effort = Effort(options.seed, options.effort)
        self._least_travel = KMeansSolver(problem, options)
        among = with_places_as_spots(problem, progress)
        self._on_places = SiteSolver(among, options, specialist, progress)
        self._last: Solution | None = None

    def solve(self, progress: Progress) -> Solution:
        """Solve the whole problem."""
        problem = self._problem
        if problem.close_count:
            least_travel = close_and_place(problem, self._options, progress)
        else:
            least_travel = self._least_travel.solve(progress)
        starts = [least_travel, self._on_places.solve(progress)]
        return self._improve(problem, starts, self._effort, progress)

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for one more new center than in the last call. The answer is never worse."""
        among = self._on_places.problem.with_new_count(problem.new_count)
        starts = [
            self._least_travel.solve_next(problem, progress),
            self._on_places.solve_next(among, progress),
        ]
        if self._last is not None:
            demand, centers = problem.demand, self._last.new_centers
            worst_off = demand.space.confine(demand.points[measure_trips(demand, centers).argmax()])
            starts.append(_place_at(problem, self._last, np.vstack([centers, worst_off]), progress))
        effort = self._effort.scaled(SERIES_OBJECTIVE_EFFORT)
        self._last = self._improve(problem, starts, effort, progress)
        return self._last

    def _improve(
        self, problem: Problem, starts: list[Solution], effort: Effort, progress: Progress
    ) -> Solution:
        rng, rank = np.random.default_rng(effort.seed), partial(score_solution, problem)
        demand, best = problem.demand, self._move_freely(problem, starts, rng, progress)
        if self._specialist is None:
            return best
        affordable = effort.multiple * RIM_WORK / (len(demand) * RIM_SPOTS)
        for _ in range(min(int(affordable), RIM_ROUNDS)):
            radius = self._specialist.rim_radius(problem, best.value) * (1 - RIM_MARGIN)
            far = demand.points[demand.existing_distance > radius]
            if not (len(far) and radius):
                break
            rim = find_allowed_intersections(demand.space, far, radius, RIM_SPOTS, rng)
            spots = np.vstack([best.new_centers, rim, demand.space.confine(far)])
            among = with_spots(problem, spots)
            kept = np.intersect1d(best.kept, problem.sites.closable)
            start = np.append(kept, among.sites.candidates[: problem.new_count])
            solver = SiteSolver(among, self._options, self._specialist, progress)
            chosen = solver.solve_from(start, effort.scaled(RIM_EFFORT), progress)
            found = self._move_freely(problem, [chosen], rng, progress)
            gained, best = rank(found)[:2] < rank(best)[:2], min(best, found, key=rank)
            if not gained and len(rim) < RIM_SPOTS:  # Another round would draw the same spots.
                break
        return best

    def _move_freely(
        self, problem: Problem, plans: list[Solution], rng: np.random.Generator, progress: Progress
    ) -> Solution:
        """Take the best of the plans, and move its new centers as far as that helps."""
        rank = partial(score_solution, problem)
        found = [_place_at(problem, plan, plan.new_centers, progress) for plan in plans]
        if self._specialist and (recenter := self._specialist.recenter):
            for plan in plans:
                demand = _measure_to_kept(problem, plan, progress)
                centers = recenter(demand, plan.new_centers, progress)
                found.append(_place_at(problem, plan, centers, progress))
        best = min(found, key=rank)
        demand = _measure_to_kept(problem, best, progress)
        centers = best.new_centers
        # The tie-break gets no allowance for rounding, so a trip that it covers is surely covered.
        objective = problem.objective.with_tie_break(
            demand.weights, measure_trips(demand, centers), resolution=0
        )
        centers = move_centers(demand, objective, centers, rng, progress)
        return min(best, _place_at(problem, best, centers, progress), key=rank)


def _measure_to_kept(problem: Problem, plan: Solution, progress: Progress) -> Demand:
    """The demand, with its trips along the ground to the facilities that the plan keeps."""
    places = Costs.of(problem.after_closing(plan.closed(problem)), problem.demand, progress)
    return replace(places.demand, existing_distance=places.existing_distance)


def _place_at(problem: Problem, plan: Solution, centers: Floats, progress: Progress) -> Solution:
    """The solution with the plan's closures, and with new centers at just these positions."""
    left = problem.after_closing(plan.closed(problem))
    return replace(finish(left, centers, 0, progress), converged=True)
