"""Free centers for the least total or squared distance.

1. Summarize the places as coresets of three sizes.
2. Start the centers on the coarsest, by the chosen method of `fc_kmeans.py`.
3. Improve them by local search on each coreset in turn.
4. If the trips are so long that the Earth's curve matters, search again along geodesics.
5. Finish with Lloyd's algorithm on the real places.

With `Search.NONE`, only steps 2 and 5 run, both on the real places. That is the published method.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...arrays import NO_CENTER, Floats
from ...geometry.nearest import find_nearest
from ...model.demand import Demand
from ...model.options import Options, Search
from ...model.problem import Problem
from ...model.solution import NO_SITE, Solution, order_by_demand, solution_from_trips, trips_by_row
from ...progress import Progress
from ...travel.straight import measure_to_centers, measure_to_nearest
from ..spots import check_enough_places
from .fc_kmeans import Clustering, run_lloyd, start_centers
from .multilevel import build_coresets, choose_sweep_multiple, search_coresets
from .seeding import draw_kmeans_plus_plus

RESTART_LENGTH = 2  # A thorough search's further runs are this many times as long as its first.
SERIES_SHARE = 0.4  # A count that starts from the one before needs only this share of the sweeps.
SERIES_LEAST = 0.7  # With fewer sweeps than this multiple, the search would never perturb.
# Centers are renumbered this often at most, or ties could pass places back and forth for ever.
RENUMBERINGS = 10


class KMeansSolver:
    """Places free centers beside the required ones."""

    def __init__(self, problem: Problem, options: Options) -> None:
        check_enough_places(problem)
        self._problem, self._options = problem, options
        self._rng = np.random.default_rng(options.seed)
        self._last_centers = problem.demand.points[:0]

    def solve(self, progress: Progress) -> Solution:
        """Solve the whole problem."""
        problem, options, rng = self._problem, self._options, self._rng
        count, fixed, demand = problem.new_count, problem.required_points, problem.demand
        if count == 0:
            assigned = Clustering(fixed[:0], demand.assign(fixed[:0], progress), converged=True)
            return _build_solution(problem, assigned, progress)
        if options.search is Search.NONE:
            centers = start_centers(demand, fixed, count, options, rng, progress)
            return finish_with_lloyd(problem, centers, options.max_iterations, progress)

        coresets, multiple = build_coresets(problem, progress), choose_sweep_multiple(problem)
        found = []
        for run in range(options.effort):
            centers = start_centers(coresets[0], fixed, count, options, rng, progress)
            length = multiple * (RESTART_LENGTH if run else 1)
            found.append(search_coresets(coresets, centers, length, rng, progress))
        best = min(found, key=coresets[-1].total)
        demand, best = self._follow_curve(coresets, best, options.effort * multiple, progress)
        return finish_with_lloyd(problem, best, options.max_iterations, progress, demand)

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for more new centers than in the last call. The answer is never worse."""
        options, demand, centers = self._options, problem.demand, self._last_centers
        left = demand
        if len(centers):
            distances = find_nearest(demand.points, centers, progress)[1]
            distances = np.minimum(demand.existing_distance, distances)
            left = replace(demand, existing_distance=distances)
        added = draw_kmeans_plus_plus(left, problem.new_count - len(centers), self._rng, progress)
        centers = np.vstack([centers, added])
        if options.search is not Search.NONE:
            share = max(choose_sweep_multiple(problem) * SERIES_SHARE, SERIES_LEAST)
            multiple = options.effort * share
            coresets = build_coresets(problem, progress)
            found = search_coresets(coresets, centers, multiple, self._rng, progress)
            demand, found = self._follow_curve(coresets, found, multiple, progress)
            centers = min(found, centers, key=demand.total)
        solution = finish_with_lloyd(problem, centers, options.max_iterations, progress, demand)
        self._last_centers = solution.new_centers
        return solution

    def _follow_curve(
        self, coresets: list[Demand], centers: Floats, multiple: float, progress: Progress
    ) -> tuple[Demand, Floats]:
        """Do step 4. Return the demand with the costs to go by, and the best centers for those."""
        cells, demand = coresets[0], self._problem.demand
        trips = np.minimum(find_nearest(cells.points, centers)[1], cells.existing_distance)
        if not cells.needs_geodesics(cells.weights, trips):
            return demand, centers
        curved = [coreset.on_geodesics() for coreset in coresets]
        centers = search_coresets(curved, centers, multiple, self._rng, progress)
        return demand.on_geodesics(), centers


def finish_with_lloyd(
    problem: Problem, centers: Floats, limit: int, progress: Progress, demand: Demand | None = None
) -> Solution:
    """Run up to `limit` of Lloyd's iterations on the real places, and number the new centers.

    `demand` replaces the problem's, if its trips are to cost what they do along geodesics.
    """
    demand = problem.demand if demand is None else demand
    last = run_lloyd(demand, centers, limit, progress)
    # A tie goes to the lower number, so renumbering can hand a place to another center.
    for _ in range(RENUMBERINGS):
        order = order_by_demand(last.centers, last.labels, demand.weights)
        if np.array_equal(order, np.arange(len(centers))):
            break
        last = run_lloyd(demand, last.centers[order], limit if last.converged else 0, progress)
    found = _build_solution(problem, last, progress)
    if limit and len(centers) and demand.needs_geodesics(problem.given.weights, found.distances):
        return finish_with_lloyd(problem, last.centers, limit, progress, demand.on_geodesics())
    return found


def _build_solution(problem: Problem, last: Clustering, progress: Progress) -> Solution:
    first_new = len(problem.sites.required)
    labels = np.where(last.labels == NO_CENTER, problem.nearest_required, last.labels + first_new)
    centers = np.vstack([problem.required_points, last.centers])
    sites = np.append(problem.sites.required, np.full(len(last.centers), NO_SITE))
    trips = trips_by_row(
        problem,
        measure_to_centers(problem.demand, centers, labels, progress),
        measure_to_nearest(problem.weightless, centers, progress),
    )
    return replace(solution_from_trips(problem, centers, sites, trips), converged=last.converged)
