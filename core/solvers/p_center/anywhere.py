"""The shortest longest trip for free centers in straight lines, with closures.

1. Put each new center in turn on the place that is worst off.
2. Shorten the longest trip by relaxation.
3. Lower the travel by swaps that keep the longest trip, on a table of cells and critical places.
4. Let each center slide to where its places travel least.
5. If the longest trip is no constraint on travel, try the plan with the least travel too.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from ...arrays import Floats, Ints, Mask
from ...geometry.circles import find_rim_spots
from ...model.coreset import build_coreset, split_into_cells
from ...model.options import Effort, Options
from ...model.problem import Problem
from ...model.solution import Solution, score_solution
from ...progress import Progress
from ..anywhere import move_freely
from ..kmeans.solver import KMeansSolver, finish_with_lloyd
from ..quotas import Quotas
from ..spots import check_enough_places
from ..swap_search.free_centers import measure_trips
from .free_centers import FreeModel
from .relaxation import find_farthest, shorten_longest_trip
from .tabu_search import SetCoverSearch
from .tie_break import REPAIR_SWAPS, lower_travel

BUDGET = 20_000  # Step 2 may take this many swaps. Ten centers need far fewer.
CELLS_PER_CENTER = 15  # This many cells tell well enough which of two plans has less travel.
MOST_CELLS = 2000  # More cells would make the table of step 3 too large.
# Step 3 also tries the spots whose circle has a pair of critical places on its rim, for this many
# pairs.
RIM_PAIRS = 500
RIM_CUT = 1e-5  # Those circles are this share too small, since the Earth is no sphere.
SWAP_ROUNDS = 12  # The swaps are repeated this often at most, with more critical places.
SWAP_EFFORT = 0.5  # Their first round gets this share of the work, and each next one half as much.
ROUNDING = 1e-10  # Two trips that differ by this share are equally long.
RELEASE_STEPS = 5  # If this many of Lloyd's iterations keep the longest trip, step 5 is taken.


class PCenterAnywhere:
    """Places free centers, and closes facilities."""

    def __init__(self, problem: Problem, options: Options) -> None:
        check_enough_places(problem)
        self._problem, self._options = problem, options
        self._effort = Effort(options.seed, options.effort)
        self._critical = np.zeros(len(problem.demand), bool)
        self._last = problem.demand.points[:0]

    def solve(self, progress: Progress) -> Solution:
        """Solve the whole problem."""
        problem = self._problem
        plan = problem.sites.points[problem.sites.closable[: problem.kept_count]]
        return self._improve(problem, plan, progress)

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for one more new center than in the last call. The answer is never worse."""
        found = self._improve(problem, self._last, progress)
        self._last = found.new_centers
        return found

    def _improve(self, problem: Problem, plan: Floats, progress: Progress) -> Solution:
        """Add the centers that the plan lacks, and take all the steps from there."""
        demand, effort, rank = problem.demand, self._effort, partial(score_solution, problem)
        trips = measure_trips(demand, plan)
        while len(plan) < problem.new_count + problem.kept_count:
            progress()
            spot = demand.space.confine(demand.points[trips.argmax()])[None]
            plan, trips = np.vstack([spot, plan]), np.minimum(trips, measure_trips(demand, spot))

        closable = problem.sites.closable if problem.kept_count else problem.sites.closable[:0]
        model = FreeModel(demand, problem.new_count, problem.sites.points[closable])
        budget = BUDGET * effort.multiple
        found = shorten_longest_trip(model, plan, self._critical, effort, budget, progress)[0]
        found = _swap_for_travel(model, found, self._critical.copy(), effort, progress)
        best = min((_build_solution(problem, each, progress) for each in (plan, found)), key=rank)

        left = problem.after_closing(best.closed(problem))
        best = min(best, move_freely(left, best.new_centers, effort.seed, progress), key=rank)
        released = finish_with_lloyd(left, best.new_centers, RELEASE_STEPS, progress)
        keeps_longest_trip = rank(released)[:2] <= rank(best)[:2]
        if keeps_longest_trip and left.new_count <= left.max_new:
            least_travel = KMeansSolver(left, self._options).solve(progress)
            best = min(best, released, least_travel, key=rank)
        return replace(best, converged=True)


def _swap_for_travel(
    model: FreeModel, plan: Floats, critical: Mask, effort: Effort, progress: Progress
) -> Floats:
    """Take step 3. A place that the swaps leave too far becomes critical, and they go on."""
    demand, space, count = model.demand, model.demand.space, model.new_count
    rng, longest = np.random.default_rng(effort.seed), model.measure(plan, progress).distances.max()
    limit, size = longest * (1 + ROUNDING), min(CELLS_PER_CENTER * len(plan), MOST_CELLS)
    cells = build_coreset(demand, split_into_cells(demand, [size], progress)[0])
    unmet = demand.existing_distance > limit  # No required site is near enough to these places.

    # The sites are the plan's centers, the cells, some spots on rims, and the closable facilities.
    points = demand.points[critical & unmet]
    pairs = cKDTree(points).query_pairs(2 * longest, output_type="ndarray")
    ones, others = points[rng.permutation(pairs[np.lexsort(pairs.T)])[:RIM_PAIRS].T]
    rims = find_rim_spots(space, ones, others, longest * (1 - RIM_CUT), rng)
    new = np.vstack([plan[:count], space.confine(space.project(np.vstack([cells.points, rims])))])
    sites = np.vstack([new, model.closable])
    groups = np.repeat([0, 1], [len(new), len(model.closable)])
    quotas = Quotas(groups, (count, len(plan) - count), np.zeros(len(sites)))
    trips = np.minimum(cdist(cells.points, sites), cells.existing_distance[:, None])
    travel = cells.weights[:, None] * trips
    # Each critical place is one more row, and leaving it too far costs more than all the travel.
    surcharge = 2 * travel.max(axis=1).sum() or 1

    chosen = first = np.append(
        np.arange(count), len(new) + _find_kept(plan[count:], model.closable)
    )
    for turn in range(SWAP_ROUNDS):
        covers = cdist(demand.points[critical & unmet], sites) <= limit
        repaired = SetCoverSearch(rng, progress).find_columns(covers, groups, chosen, REPAIR_SWAPS)
        start, share = first if repaired is None else repaired, SWAP_EFFORT / 2**turn
        costs = np.vstack([travel, surcharge * ~covers])
        chosen = lower_travel(costs, covers, start, quotas, effort.scaled(share), progress)
        measured = model.measure(sites[chosen], progress)
        distances = measured.distances
        if distances.max() <= limit:
            # The cells may have misjudged a small difference.
            before = model.measure(plan, progress).distances
            return sites[chosen] if demand.weights @ (distances - before) < 0 else plan
        critical[find_farthest(measured, distances > limit)] = True
    return plan


def _find_kept(kept: Floats, closable: Floats) -> Ints:
    """Find a different one of the closable facilities at each of the `kept` positions."""
    taken = np.zeros(len(closable), bool)
    for position in kept:
        taken[np.flatnonzero((closable == position).all(axis=1) & ~taken)[0]] = True
    return np.flatnonzero(taken)


def _build_solution(problem: Problem, plan: Floats, progress: Progress) -> Solution:
    """Build the solution that has the plan's new centers and keeps its facilities."""
    closable, count = problem.sites.closable, problem.new_count
    closed = np.delete(closable, _find_kept(plan[count:], problem.sites.points[closable]))
    return finish_with_lloyd(problem.after_closing(closed), plan[:count], 0, progress)
