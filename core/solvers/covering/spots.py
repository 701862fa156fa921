"""The positions for free centers that are worth trying, and the cells that they are tried on."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints
from ...geometry.circles import RIM_MARGIN, find_allowed_intersections
from ...geometry.rims import RimSweep
from ...model.coreset import build_coreset, split_into_cells
from ...model.demand import Demand
from ...progress import Progress
from ...travel.costs import Costs
from ...travel.straight import Straight
from .model import collect_covers

LEAST_CELLS = 2500  # Up to this many places are searched as they are.
CELLS_PER_CENTER = 100  # Many centers get more cells, up to `MOST_FOR_CENTERS`.
MOST_FOR_CENTERS = 30_000
MOST_CELLS = 100_000  # Small circles need small cells, and get up to this many.
LEAST_GROWTH = 1.3  # The cells are not split again to grow by less than this factor.
# The cells grow by at most this factor at a time, since a few pairs of neighbours are a poor guide.
MOST_GROWTH = 5
SWEEP_PAIRS = 300_000  # The sweep takes pivots until they have this many neighbours in all.
# The pool starts with this many random spots on rims, some of whose circles only just hold a pair.
RIM_SPOTS = 300
BORDER_SPOTS = 2000  # The sweep misses the best spots on a region's border, so more are drawn.


@dataclass(frozen=True)
class SpotFinder:
    """Finds the spots that cover the most of some weights on the cells.

    The sweep's circles are a little too small, so it misses one that just holds a ring of a
    regular grid. The spots on the cells themselves make up for that.

    Attributes:
        cells: The places that no required site covers, merged into cells if they are many.
        reach: The longest trip that is covered, with an allowance for rounding.
        first_spots: The closable facilities, and then enough spots for all new centers.
        sweep: Turns a circle about some of the cells, its *pivots*. It is None if the radius is 0
            or no cell is left.
        on_cells: The allowed spots that are nearest to the pivots.
        covers: (cells, on_cells) Which of those spots cover which cells.
    """

    cells: Demand
    reach: float
    first_spots: Floats
    sweep: RimSweep | None
    on_cells: Floats
    covers: sparse.csc_matrix

    @classmethod
    def of(cls, places: Costs, rng: np.random.Generator, progress: Progress) -> SpotFinder:
        """Prepare for up to the problem's number of new centers."""
        problem, space = places.problem, places.demand.space
        radius, count = problem.objective.radius, problem.new_count
        reach = radius + problem.resolution
        uncovered = places.demand.subset(places.existing_distance > reach)
        cells = _group_places(uncovered, radius, count, progress)
        points, shuffled, sweep = cells.points, rng.permutation(len(cells)), None
        pairs = np.cumsum(_count_neighbours(points, radius)[shuffled], dtype=float)
        pivots = np.sort(shuffled[pairs <= SWEEP_PAIRS])
        spare = space.confine(places.demand.points[:count], progress)
        first = np.vstack([problem.sites.points[problem.sites.closable], spare])
        if radius and len(cells):
            inner = radius * (1 - RIM_MARGIN)
            limit = RIM_SPOTS if space.region is None else BORDER_SPOTS
            first = np.vstack([first, find_allowed_intersections(space, points, inner, limit, rng)])
            progress()
            sweep = RimSweep.of(points, pivots, space, inner)
        on_cells = space.confine(points[pivots], progress)
        covers = measure_spots(cells, on_cells, reach, progress)
        return cls(cells, reach, first, sweep, on_cells, covers)

    def find_best(self, weights: Floats, count: int, parts: int = 0) -> Floats:
        """Find the `count` best spots on cells, and those that `RimSweep.find_heaviest` does."""
        best = self.on_cells[np.argsort(-(weights @ self.covers), kind="stable")[:count]]
        if self.sweep is None:
            return best
        return np.vstack([best, self.sweep.find_heaviest(weights, count, parts)])


def measure_spots(
    cells: Demand, spots: Floats, reach: float, progress: Progress
) -> sparse.csc_matrix:
    """Make the 0/1 table of which cells are within `reach` of which spots."""
    limits = np.full(len(cells), reach)
    blocks = Straight(spots).blocks(cells, np.arange(len(spots)), limits, progress)
    return collect_covers(blocks, reach, (len(cells), len(spots)))


def measure_travel_to_spots(cells: Costs, spots: Floats) -> Floats:
    """Measure the (cells, spots) weighted trips, capped at that to the nearest required site."""
    trips = cells.demand.space.table(cells.demand.points, spots)
    return cells.weights[:, None] * np.minimum(trips, cells.existing_distance[:, None])


def _group_places(places: Demand, radius: float, count: int, progress: Progress) -> Demand:
    """Group the places into about as many cells as the sweep can afford."""
    size = min(max(LEAST_CELLS, CELLS_PER_CENTER * count), MOST_FOR_CENTERS)
    while size < len(places):
        cells = build_coreset(places, split_into_cells(places, [size], progress)[0])
        # The pairs of neighbours grow with the square of the number of cells.
        pairs = _count_neighbours(cells.points, radius).sum(dtype=float) - len(cells)
        growth = min(np.sqrt(SWEEP_PAIRS / (pairs + 1)), MOST_CELLS / size, MOST_GROWTH)
        if growth < LEAST_GROWTH:
            return replace(cells, points=cells.space.project(cells.points))
        size = int(size * growth)
    return places


def _count_neighbours(points: Floats, radius: float) -> Ints:
    """Count for each point how many could share a circle with it, itself included."""
    if not len(points):
        return np.zeros(0, np.intp)
    return cKDTree(points).query_ball_point(points, 2 * radius, return_length=True)
