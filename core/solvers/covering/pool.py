"""The positions for free centers that cover the most, by column generation.

The *pool* is a 0/1 table of cells against the closable facilities and some spots. Each pass over
these steps makes it larger:

1. Add the spots that earn most at the prices of the pool's Lagrangian bound, and lower that bound.
2. Choose from the pool by annealing.
3. Add the best spots for each center while the others stay, and swap while that helps.
"""

from __future__ import annotations

from math import ceil
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...model.problem import Problem
from ...progress import Progress
from ...travel.costs import Costs
from ..quotas import Quotas
from .annealing import MOST_ANNEALINGS, anneal_cover, choose_core
from .bound import CoverBound, tighten_cover_bound
from .model import Covering
from .spots import SpotFinder, measure_spots, measure_travel_to_spots
from .ties import swap_ties

PASSES = 4  # A standard search makes at most this many passes.
PATIENCE = 2  # It ends when this many in a row have found nothing better.
# With more centers than this, annealing is slow, so each pass gets only a share of the work.
FEW_CENTERS = 10
LATER_ANNEALINGS = 3  # A later pass gains by its new spots, which the first few annealings find.
ROUNDS = 3  # Step 1 is taken this often in each pass.
STEPS_PER_ROUND = 60  # After this many subgradient steps, the prices favour other spots.
SPOTS_PER_CENTER = 4  # A round adds this many of the best spots of each kind for each center.
PARTS = 100  # It also adds the best spot in each of this many parts of the demand.


class PoolChoice(NamedTuple):
    """The best choice from the pool.

    Attributes:
        kept: The closable facilities that stay.
        centers: The positions of the new centers.
        all_covered: Whether they cover all that any spot of the pool does.
    """

    kept: Ints
    centers: Floats
    all_covered: bool


class SpotPool:
    """Keeps its promising spots, and its prices, from one count of new centers to the next."""

    def __init__(
        self, places: Costs, travel_cells: Costs, rng: np.random.Generator, progress: Progress
    ) -> None:
        self._problem, self._travel_cells, self._rng = places.problem, travel_cells, rng
        self._finder = finder = SpotFinder.of(places, rng, progress)
        self._spots = finder.first_spots
        self._covers = measure_spots(finder.cells, self._spots, finder.reach, progress)
        self._lasting = np.arange(len(self._spots))  # These columns are never dropped.
        self._prices: Floats = finder.cells.weights / 2
        self._best: Ints = self._lasting[:0]

    def choose(self, problem: Problem, multiple: float, progress: Progress) -> PoolChoice:
        """Choose for the problem's counts, with a `multiple` of the standard work."""
        self._problem, count = problem, SPOTS_PER_CENTER * problem.new_count
        heaviest = self._finder.find_best(self._finder.cells.weights, count, PARTS)
        covering = self._add(heaviest, progress)
        best, failures = covering.complete(self._best, progress), 0
        share = multiple * float(np.clip(FEW_CENTERS / len(best), 1 / PASSES, 1))
        for turn in range(ceil(multiple * PASSES)):
            before = covering.sum_covered(best)
            for _ in range(ROUNDS):
                covering, best, relaxed = self._price(best, count, progress)
            most = LATER_ANNEALINGS if turn else MOST_ANNEALINGS
            best = anneal_cover(covering, best, relaxed, share, self._rng, progress, most)
            core = choose_core(covering, relaxed, best)
            covering, best = self._descend(covering, best, progress)
            failures = failures + 1 if covering.sum_covered(best) <= before else 0
            if failures >= multiple * PATIENCE or covering.leaves_nothing(best):
                break
        best = swap_ties(covering, best, self._measure_travel, self._rng, progress)
        is_new = covering.quotas.groups[best] == 0
        kept, centers = problem.sites.closable[best[~is_new]], self._spots[best[is_new]]
        # Only the promising spots stay in the pool for the next count.
        left = np.unique(np.concatenate([self._lasting, core, best]))
        self._spots, self._covers = self._spots[left], self._covers[:, left]
        self._best = np.searchsorted(left, best)
        return PoolChoice(kept, centers, covering.leaves_nothing(best))

    def _price(
        self, best: Ints, count: int, progress: Progress
    ) -> tuple[Covering, Ints, CoverBound]:
        """Take step 1 once. Return the pool's model, the best choice so far and the bound."""
        covering = self._add(self._finder.find_best(self._prices, count, PARTS), progress)
        best = covering.descend(best, progress)
        known = covering.sum_covered(best)
        relaxed = tighten_cover_bound(covering, self._prices, known, STEPS_PER_ROUND, progress)
        self._prices = relaxed.prices
        return covering, best, relaxed

    def _descend(self, covering: Covering, best: Ints, progress: Progress) -> tuple[Covering, Ints]:
        """Take step 3. Return the pool's model and the best choice."""
        while True:
            known, spots = covering.sum_covered(best), []
            for slot in range(len(best)):
                progress()
                spots.append(self._finder.find_best(covering.weigh_left(np.delete(best, slot)), 2))
            covering = self._add(np.vstack(spots), progress)
            best = covering.descend(best, progress)
            if covering.sum_covered(best) <= known:
                return covering, best

    def _add(self, spots: Floats, progress: Progress) -> Covering:
        """Add those of the spots that are new, and return the pool's model."""
        problem, finder, both = self._problem, self._finder, np.vstack([self._spots, spots])
        firsts = np.unique(both, axis=0, return_index=True)[1]
        spots = both[np.sort(firsts[firsts >= len(self._spots)])]
        covers = measure_spots(finder.cells, spots, finder.reach, progress)
        self._spots = np.vstack([self._spots, spots])
        self._covers = sparse.hstack([self._covers, covers], format="csc")
        groups = (np.arange(len(self._spots)) < len(problem.sites.closable)).astype(np.intp)
        quotas = Quotas(groups, (problem.new_count, problem.kept_count), np.zeros(len(groups)))
        return Covering(self._covers, finder.cells.weights, quotas)

    def _measure_travel(self, columns: Ints) -> Floats:
        return measure_travel_to_spots(self._travel_cells, self._spots[columns])
