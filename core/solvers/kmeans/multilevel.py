"""The multilevel search: local search on ever finer coresets."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Mask, sums_by
from ...geometry.vectors import norm
from ...model.coreset import build_coreset, split_into_cells
from ...model.demand import Demand
from ...model.problem import Problem
from ...progress import Progress
from .fc_kmeans import run_lloyd
from .local_search import search_locally

LEAST_CELLS = 300  # The coarsest coreset needs this many cells to show the shape of a city.
# It gets this many more for each new center, which show where in its area that belongs.
CELLS_PER_NEW = 20
# It gets this many for each facility, which only mark where little is to be gained.
CELLS_PER_REQUIRED = 4
# Beside very many facilities, a few new centers relieve only the worst served. So only the areas of
# this many facilities, and this many more for each new center, are looked at in detail.
LEAST_DETAILED, DETAILED_PER_NEW = 300, 20
# Each level has a size, as a multiple of the coarsest, and a number of sweeps. Coarse levels find
# the layout cheaply, and fine ones tell close layouts apart.
LEVELS = ((1, 10), (3, 2), (12, 0))
LAST_ITERATIONS = 100  # Each iteration on the finest level saves a far slower one on the places.

FULL_SIZE = 200_000  # With fewer places the search is quick, and gets more sweeps.
SIZE_EXPONENT = 0.75  # This is under 1, so that a smaller problem is still a quicker one.
LARGEST_MULTIPLE = 6  # More sweeps than this multiple no longer find better placements.
PLACES_PER_MULTIPLE = 10  # A handful of places has few placements to try, and gets fewer sweeps.
LEAST_SHARE = 0.3  # A few centers have few ways to go wrong, and get only this share of the sweeps.
CENTERS_PER_SHARE = 25  # The share grows with each center, and is full at 18.
MANY_CENTERS = 100  # With more centers each sweep is long, so there are fewer.
MANY_EXPONENT = 0.4  # With this, 1,000 centers take about ten times as long as 50.


def build_coresets(problem: Problem, progress: Progress) -> list[Demand]:
    """Build a coreset for each level, the coarsest first.

    Beside very many facilities, the worst served places and the others are split apart. The cells
    of the others are far larger than one facility's area, but still show a gap that many share.
    """
    demand, required = problem.demand, len(problem.sites.required)
    detailed = LEAST_DETAILED + DETAILED_PER_NEW * problem.new_count
    if required <= 2 * detailed:  # Splitting apart doubles the cells, so it would save nothing.
        detailed = required
    size = LEAST_CELLS + CELLS_PER_NEW * problem.new_count + CELLS_PER_REQUIRED * detailed
    sizes = [size * finer for finer, _ in LEVELS]
    if detailed == required:
        return [build_coreset(demand, each) for each in split_into_cells(demand, sizes, progress)]
    is_worst = _mark_worst_served(problem, detailed, progress)
    worst, rest = np.flatnonzero(is_worst), np.flatnonzero(~is_worst)
    fine = split_into_cells(demand.subset(worst), sizes, progress)
    coarse = split_into_cells(demand.subset(rest), sizes, progress)
    both = demand.subset(np.append(worst, rest))
    return [build_coreset(both, np.append(a, len(worst) + b)) for a, b in zip(fine, coarse)]


def _mark_worst_served(problem: Problem, count: int, progress: Progress) -> Mask:
    """Mark the places of the `count` facilities whose demand could save most by a new center."""
    demand, facility = problem.demand, problem.nearest_required
    shortest = norm(demand.space.confine(demand.points, progress) - demand.points)
    by_place = demand.costs(demand.existing_distance) - demand.costs(shortest)
    savings = sums_by(facility, by_place, len(problem.sites.required))
    return savings[facility] >= np.sort(savings)[-count]


def choose_sweep_multiple(problem: Problem) -> float:
    """Choose how many times the sweeps of `LEVELS` this problem gets."""
    places, count = len(problem.demand), problem.new_count
    for_few_places = max((FULL_SIZE / places) ** SIZE_EXPONENT, 1)
    for_few_centers = min(LEAST_SHARE + count / CENTERS_PER_SHARE, 1)
    for_many_centers = min((MANY_CENTERS / count) ** MANY_EXPONENT, 1)
    useful = min(max(places / PLACES_PER_MULTIPLE, 1), LARGEST_MULTIPLE)
    return float(min(for_few_centers * for_few_places, useful) * for_many_centers)


def search_coresets(
    coresets: list[Demand],
    centers: Floats,
    multiple: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Search on each coreset in turn, with this `multiple` of its level's sweeps."""
    for coreset, (_, sweeps) in zip(coresets, LEVELS):
        centers = search_locally(coreset, centers, round(multiple * sweeps), rng, progress)
    return run_lloyd(coresets[-1], centers, LAST_ITERATIONS, progress).centers
