"""Simulated annealing over the centers, while a row may be divided among several of them.

The value of a set of centers is the optimum of its transportation problem plus its opening costs.
That is quick to compute, and a lower bound on the cost of assigning rows whole.

1. Swap one center for another. The dual prices suggest which to close and where to open one.
2. Descend by location-allocation: solve for the prices, move each center toward the demand that
   it serves, and repeat.
3. Accept the result by Metropolis's rule, and go to 1.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...model.problem import Problem
from ...progress import Progress
from . import tuning
from .allocation.dual_prices import DualSolution, median_regret, solve_dual
from .allocation.transportation import Transportation, dummy_penalty
from .annealing import Cooling, anneal
from .movers import CenterSet, Mover, movable_centers
from .swaps import SwapProposer

BY_VALUE = attrgetter("value")


class PricedCenters(NamedTuple):
    """Centers and their dual prices. Until they are evaluated, the prices are a guess."""

    centers: CenterSet
    prices: Floats
    value: float = np.inf  # It sums travel, opening costs, and penalties for unserved demand.
    travel: float = np.inf  # The travel alone is the scale for gains and losses.


@dataclass(frozen=True)
class MultiSourceSearch:
    """Evaluates and moves centers for the rows or cells of one `Mover`."""

    problem: Problem
    mover: Mover
    penalty: float  # A unit of priority pays this if it must be served and is not.
    smoothing: float  # This is the softmin's width in median regrets.
    width: float  # This is that width as a cost.
    # Each set of centers that was evaluated is kept under its `CenterSet.key`.
    evaluated: dict[object, PricedCenters] = field(default_factory=dict)

    @classmethod
    def of(
        cls, problem: Problem, mover: Mover, start: PricedCenters, smoothing: float
    ) -> MultiSourceSearch:
        """Set up a search whose penalty and softmin are scaled to the costs at `start`."""
        sites, amounts = start.centers.sites, mover.amounts
        fee_range = float(np.ptp(problem.fees(np.append(problem.sites.candidates, sites))))
        table = mover.cost_table(start.centers)
        penalty = dummy_penalty(table) + fee_range / amounts.weights.mean()
        transport = Transportation.of(table, amounts, problem.sites.capacity(sites), penalty)
        width = smoothing * median_regret(transport, start.prices)
        return cls(problem, mover, penalty, smoothing, width)

    def anneal(
        self, start: PricedCenters, effort: float, rng: np.random.Generator, progress: Progress
    ) -> list[PricedCenters]:
        """Return the distinct sets of centers that the annealing meets, the cheapest first."""
        current, uneven = self.descend(start, progress), has_uneven_sites(self.problem)
        count = len(movable_centers(self.problem, start.centers.sites))
        wanted = tuning.TRIALS_PER_CENTER * count * (tuning.UNEVEN_TRIALS_FACTOR if uneven else 1)
        work = len(self.mover.amounts) * len(start.centers.sites) + tuning.TRIAL_OVERHEAD
        affordable = max(tuning.ANNEALING_WORK // work, tuning.MIN_TRIALS)
        trials = int(np.ceil(min(wanted, affordable) * effort))
        temperature = tuning.UNEVEN_TEMPERATURE if uneven else tuning.TEMPERATURE
        found, swaps = [current], max(count // tuning.CENTERS_PER_SWAP, 1)

        def try_move(trial: PricedCenters, limit: float) -> PricedCenters | None:
            nonlocal swaps
            progress()
            for _ in range(swaps + (rng.random() < tuning.DOUBLE_SWAP_SHARE)):
                trial = self.propose_swap(trial, rng)
            trial = self.evaluated.get(trial.centers.key) or self.descend(trial, progress, limit)
            found.append(trial)
            if trial.value < limit:
                return trial
            swaps = max(swaps // 2, 1)
            return None

        cooling = Cooling(temperature, trials)
        anneal(current, lambda each: (each.value, each.travel / count), try_move, cooling, rng)
        found.sort(key=BY_VALUE)
        gaps = np.diff([each.value for each in found], prepend=-np.inf)
        return [each for each, gap in zip(found, gaps) if gap > tuning.SAME_VALUE * each.travel]

    def relocate_last(
        self, start: PricedCenters, count: int, rng: np.random.Generator, progress: Progress
    ) -> PricedCenters:
        """Find good places for the last `count` centers, which were added at arbitrary ones."""
        best, total = self.evaluate(start.centers, start.prices, progress)[0], len(start.prices) - 1
        for center in range(total - min(count, tuning.FEW_NEW_CENTERS), total):
            tries = [
                self._swap_one(best, rng, center)
                for _ in range(max(tuning.ADDED_TRIES // count, 1))
            ]
            best = min((self.descend(each, progress) for each in tries), key=BY_VALUE)
        return best

    def descend(
        self, start: PricedCenters, progress: Progress, limit: float = np.inf
    ) -> PricedCenters:
        """Alternate pricing and recentering, until it gains little or cannot get below `limit`."""
        best, dual = self.evaluate(start.centers, start.prices, progress)
        least_share = tuning.DESCENT_TOLERANCE * self.smoothing
        is_large = len(start.centers.sites) > tuning.MANY_CENTERS
        for _ in range(tuning.MANY_DESCENT_STEPS if is_large else tuning.DESCENT_STEPS):
            moved = self.mover.recenter(best.centers, dual.served, progress, converge=False)
            if (known := self.evaluated.get(moved.key)) is not None:
                return min(best, known, key=BY_VALUE)
            latest, dual = self.evaluate(moved, best.prices, progress)
            gain = best.value - latest.value
            best = latest if gain > 0 else best
            if gain <= max(least_share * best.travel, (best.value - limit) / tuning.CATCH_UP_STEPS):
                break
        return best

    def evaluate(
        self, centers: CenterSet, prices: Floats, progress: Progress, cutoff: float = np.inf
    ) -> tuple[PricedCenters, DualSolution]:
        """Solve for the prices from a guess at them.

        A value of `cutoff` or more is only a rough one.
        """
        fees = float(self.problem.fees(centers.sites).sum())
        transport = self.build_transportation(centers)
        tolerance = tuning.LOAD_TOLERANCE * self.smoothing * transport.loads.sum() / transport.dummy
        tolerance *= tuning.MANY_TOLERANCE_FACTOR if transport.has_many_centers else 1
        is_wide = self.smoothing >= tuning.INTERCHANGE_WIDTH
        dual = solve_dual(
            transport, prices, self.width, tolerance, progress, cutoff - fees, is_wide
        )
        rows, labels, shares = dual.served
        travel = float((transport.costs[labels, rows] * transport.masses[rows] * shares).sum())
        # Prices that have not converged understate the cost, which must not let these centers win.
        residuals = np.where(dual.prices > 0, np.abs(dual.room), -dual.room)
        nonconvergence_penalty = np.maximum(residuals - tolerance, 0).sum() * dual.prices.max()
        value = float(dual.bound + nonconvergence_penalty + fees)
        found = self.evaluated[centers.key] = PricedCenters(centers, dual.prices, value, travel)
        return found, dual

    def propose_swap(self, start: PricedCenters, rng: np.random.Generator) -> PricedCenters:
        """Swap a center, and then others while the result is one that was already evaluated."""
        for _ in range(tuning.MAX_CHAINED_SWAPS):
            start = self._swap_one(start, rng)
            if start.centers.key not in self.evaluated:
                break
        return start

    def _swap_one(
        self, start: PricedCenters, rng: np.random.Generator, moving: int | None = None
    ) -> PricedCenters:
        proposer, least_odds = self.build_proposer(start), tuning.TIE * self.width
        return PricedCenters(*proposer.swap_one(moving, self.evaluated, least_odds, rng))

    def build_proposer(self, start: PricedCenters) -> SwapProposer:
        """Prepare to swap some of these centers."""
        transport = self.build_transportation(start.centers)
        return SwapProposer.of(self.problem, self.mover, start.centers, start.prices, transport)

    def build_transportation(self, centers: CenterSet) -> Transportation:
        """Set up the transportation problem of these centers."""
        problem, amounts, table = self.problem, self.mover.amounts, self.mover.cost_table(centers)
        penalty: Floats | float = self.penalty
        if np.isfinite(problem.penalty):
            # A far larger cost would rank the centers alike, and keep the prices from converging.
            cost = min(problem.demand.trip_sum.cost_of_unserved(problem.penalty), self.penalty / 2)
            penalty = cost
            if amounts.must_fit:
                has_route = np.isfinite(table).any(axis=0)
                without_route = cost * amounts.weights / amounts.priorities
                penalty = np.where(has_route, self.penalty, without_route)
        return Transportation.of(table, amounts, problem.sites.capacity(centers.sites), penalty)


def has_uneven_sites(problem: Problem) -> bool:
    """Whether the sites differ in capacity or in who can reach them.

    Neighbouring sites can then be worth very different amounts, and good choices lie far apart.
    """
    sites = problem.sites
    groups = ((sites.candidates, problem.new_count), (sites.closable, problem.close_count))
    differ = (len(np.unique(sites.capacities[rows])) > 1 for rows, count in groups if count)
    return bool(np.isfinite(problem.penalty)) or any(differ)
