"""Positions for free centers that cover the most, by column generation.

The *pool* is a 0/1 table of cells against the closable facilities and some positions.

1. Start the pool with places of demand, and with spots from which two places lie on a rim.
2. Lower the pool's Lagrangian bound. Add the circles that earn most at its prices, and repeat.
3. Choose from the pool by annealing.
4. Add the best circles for each center while the others stay, and swap while that helps.
"""

from __future__ import annotations

from dataclasses import replace
from math import ceil

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints
from ...geometry.circles import RIM_MARGIN, find_allowed_intersections
from ...geometry.rims import RimSweep
from ...model.coreset import build_coreset, split_into_cells
from ...model.demand import Demand
from ...model.problem import Problem
from ...progress import Progress
from ...travel.costs import Costs
from ...travel.straight import Straight
from ..quotas import Quotas
from .annealing import anneal_cover, choose_core
from .bound import lower_cover_bound
from .model import Covering, collect_covers
from .ties import swap_ties

LEAST_CELLS = 2500  # Up to this many places are searched as they are.
CELLS_PER_CENTER = 100  # Many centers get more cells.
MOST_CELLS = 30_000  # Small circles need small cells, and get up to this many.
SWEEP_PAIRS = 300_000  # The sweep takes pivots until they have this many neighbours in all.
FIRST_SPOTS = 300  # The pool starts with this many places, and as many spots on rims.
BORDER_SPOTS = 2000  # The sweep misses the best spots on a region's border, so more are drawn.
PASSES = 4  # Steps 2 to 4 run at most this often,
PATIENCE = 2  # and end when this many passes in a row have found nothing better.
FEW_CENTERS = 10  # More centers take long to anneal, so the passes share that work.
ROUNDS = 3  # Step 2 adds circles this often in each pass.
STEPS_PER_ROUND = 60  # After this many subgradient steps, the prices favour other circles.
CIRCLES_PER_CENTER = 5  # A round adds this many of the best circles for each center.
PARTS = 100  # It also adds the best circle in each of this many parts of the demand.


class SpotSearch:
    """Keeps the pool and its prices from one count of new centers to the next."""

    def __init__(
        self, places: Costs, travel_cells: Costs, rng: np.random.Generator, progress: Progress
    ) -> None:
        problem, self._travel_cells, self._rng = places.problem, travel_cells, rng
        radius, space, closable = (
            problem.objective.radius,
            places.demand.space,
            problem.sites.closable,
        )
        self._reach = radius + problem.resolution
        self._closable = closable if problem.kept_count else closable[:0]
        uncovered = places.demand.subset(places.existing_distance > self._reach)
        self._cells = _group_places(uncovered, radius, problem.new_count, progress)
        points, count = self._cells.points, FIRST_SPOTS if space.region is None else BORDER_SPOTS
        shuffled = rng.permutation(len(points))
        # Few places may be uncovered, and each new center needs a spot even then.
        spots = np.vstack([points[shuffled[:count]], places.demand.points[: problem.new_count]])
        spots, self._sweep = space.confine(spots, progress), None
        if radius and len(points):
            rim = find_allowed_intersections(space, points, radius * (1 - RIM_MARGIN), count, rng)
            spots = np.vstack([spots, rim])
            pairs = np.cumsum(_count_neighbours(points, radius)[shuffled], dtype=float)
            progress()
            self._sweep = RimSweep.of(
                points, np.sort(shuffled[pairs <= SWEEP_PAIRS]), space, radius
            )
        self._spots: Floats = np.vstack([problem.sites.points[self._closable], spots])
        self._covers = self._measure(self._spots, progress)
        self._lasting = np.arange(len(self._spots))
        self._prices: Floats = self._cells.weights / 2
        self._best: Ints = self._lasting[:0]

    def choose(
        self, problem: Problem, multiple: float, progress: Progress
    ) -> tuple[Ints, Floats, bool]:
        """Choose the closable facilities that stay, and the positions of the new centers.

        Also returns whether they leave nothing to cover.
        """
        count = CIRCLES_PER_CENTER * problem.new_count
        covering = self._add(
            problem, self._find_circles(self._cells.weights, count, PARTS), progress
        )
        best, failures = covering.complete(self._best, progress), 0
        share = multiple * float(np.clip(FEW_CENTERS / len(best), 1 / PASSES, 1))
        for _ in range(ceil(multiple * PASSES)):
            before = covering.covered(best)
            for _ in range(ROUNDS):
                covering = self._add(
                    problem, self._find_circles(self._prices, count, PARTS), progress
                )
                best = covering.descend(best, progress)
                known = covering.covered(best)
                relaxed = lower_cover_bound(
                    covering, self._prices, known, STEPS_PER_ROUND, progress
                )
                self._prices = relaxed.prices
            best = anneal_cover(covering, best, relaxed, share, self._rng, progress)
            kept = np.union1d(self._lasting, choose_core(covering, relaxed, best))
            covering, best = self._descend(problem, covering, best, progress)
            failures = failures + 1 if covering.covered(best) <= before else 0
            if failures >= multiple * PATIENCE or covering.leaves_nothing(best):
                break
        best = swap_ties(covering, best, self._measure_travel, self._rng, progress)
        kept, all_covered = np.union1d(kept, best), covering.leaves_nothing(best)
        self._spots, self._covers = self._spots[kept], self._covers[:, kept]
        best = self._best = np.searchsorted(kept, best)
        is_new = best >= len(self._closable)
        return self._closable[best[~is_new]], self._spots[best[is_new]], all_covered

    def _descend(
        self, problem: Problem, covering: Covering, best: Ints, progress: Progress
    ) -> tuple[Covering, Ints]:
        """Step 4. Returns the grown pool's model too."""
        while True:
            known, circles = covering.covered(best), []
            for slot in range(len(best)):
                progress()
                is_open = covering.count_covers(np.delete(best, slot)) == 0
                circles.append(self._find_circles(covering.weights * is_open, 2))
            covering = self._add(problem, np.vstack(circles), progress)
            best = covering.descend(best, progress)
            if covering.covered(best) <= known:
                return covering, best

    def _find_circles(self, weights: Floats, count: int, parts: int = 0) -> Floats:
        return self._sweep.find_heaviest(weights, count, parts) if self._sweep else self._spots[:0]

    def _add(self, problem: Problem, spots: Floats, progress: Progress) -> Covering:
        """Add those of the spots to the pool that are new, and return the pool's model."""
        known, both = len(self._spots), np.vstack([self._spots, spots])
        firsts = np.unique(both, axis=0, return_index=True)[1]
        spots = both[np.sort(firsts[firsts >= known])]
        self._spots = np.vstack([self._spots, spots])
        self._covers = sparse.hstack([self._covers, self._measure(spots, progress)], format="csc")
        groups = (np.arange(len(self._spots)) < len(self._closable)).astype(np.intp)
        quotas = Quotas(groups, (problem.new_count, problem.kept_count), np.zeros(len(groups)))
        return Covering(self._covers, self._cells.weights, quotas)

    def _measure(self, spots: Floats, progress: Progress) -> sparse.csc_matrix:
        cells, sites = self._cells, np.arange(len(spots))
        blocks = Straight(spots).blocks(cells, sites, np.full(len(cells), self._reach), progress)
        return collect_covers(blocks, self._reach, (len(cells), len(spots)))

    def _measure_travel(self, columns: Ints) -> Floats:
        cells = self._travel_cells
        trips = cells.demand.space.table(cells.demand.points, self._spots[columns])
        return cells.weights[:, None] * np.minimum(trips, cells.existing_distance[:, None])


def _group_places(places: Demand, radius: float, count: int, progress: Progress) -> Demand:
    """Group the places into about as many cells as the sweep can afford."""

    def group(size: int) -> Demand:
        cells = build_coreset(places, split_into_cells(places, [size], progress)[0])
        return replace(cells, points=cells.space.project(cells.points))

    least = min(max(LEAST_CELLS, CELLS_PER_CENTER * count), MOST_CELLS)
    if len(places) <= least:
        return places
    cells = group(least)
    # The pairs of neighbours grow with the square of the number of cells.
    growth = np.sqrt(SWEEP_PAIRS / _count_neighbours(cells.points, radius).sum(dtype=float))
    size = min(int(least * growth), MOST_CELLS)
    return group(size) if size > least else cells


def _count_neighbours(points: Floats, radius: float) -> Ints:
    """For each point, how many could share a circle with it. That includes itself."""
    return cKDTree(points).query_ball_point(points, 2 * radius, return_length=True)
