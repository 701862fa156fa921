"""Location-allocation with whole rows, and simulated annealing over the centers around it.

Each row goes to exactly one center, and no center's loads exceed its capacity. Results are
compared first by the demand that they leave out, and then by their cost.

1. Allocate the rows to the centers (`allocation`).
2. Move each center to the best position for its rows, and go to 1 while that saves enough.
3. With few rows, the best centers depend on how the rows pack. So `anneal` repeats steps 1 and 2
   for the best results of `multi_source`, and then for swaps of one center.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...arrays import NO_CENTER, Mask
from ...model.options import Options, Search
from ...model.problem import Problem
from ...objectives.base import SHARE_DIGITS, Score
from ...progress import Progress
from . import tuning
from .allocation.dual_prices import Shipments
from .allocation.rounding import needs_tabu_search
from .allocation.solver import Allocation, AllocationTask, WarmStart, allocate, allocate_optimally
from .allocation.transportation import Amounts, measure_lumpiness
from .annealing import Cooling, anneal
from .movers import CenterSet, Mover, can_move, movable_centers, stays_mostly
from .multi_source import MultiSourceSearch, PricedCenters

BY_SCORE = attrgetter("score")


class AllocatedCenters(NamedTuple):
    """Centers, and whole rows that fit into them."""

    centers: CenterSet
    allocation: Allocation
    score: Score
    converged: bool = True


def compute_score(
    problem: Problem, amounts: Amounts, served: Mask, has_route: Mask, cost: float
) -> Score:
    """Rank a result among those with other centers. `cost` is its travel and opening costs.

    If the problem has a finite penalty, unserved rows add that to the loss. They then count as
    `unserved` only if they have a route and must fit.
    """
    penalty, missed = problem.demand.trip_sum.cost_of_unserved(problem.penalty), ~served
    if np.isfinite(penalty):
        cost += penalty * float(amounts.weights[missed].sum())
        missed = missed & has_route & amounts.must_fit
    return _build_score(amounts, missed, cost)


def _build_score(amounts: Amounts, missed: Mask, cost: float) -> Score:
    share = float(amounts.priorities[missed].sum() / amounts.priorities.sum())
    return Score(round(share, SHARE_DIGITS), cost, cost)


@dataclass(frozen=True)
class SingleSourceSearch:
    """Assigns each row to exactly one center, and moves the centers to suit."""

    problem: Problem
    mover: Mover
    options: Options
    rng: np.random.Generator
    share: float = 1  # It does this share of the work that the options ask for.
    exact: bool = False  # If this is true, it allocates by dynamic programming.

    @property
    def effort(self) -> float:
        """How many times the standard work to do. It falls if a row fills little of a center."""
        problem = self.problem
        count = len(problem.sites.required) + problem.kept_count + problem.new_count
        return self.share * self.options.effort * measure_lumpiness(self.mover.amounts.loads, count)

    @property
    def final_steps(self) -> int:
        """The steps of tabu search in each of the final allocations."""
        count = len(self.mover.amounts)
        affordable = tuning.FINAL_TABU_WORK // (count + tuning.TABU_STEP_OVERHEAD)
        steps = min(tuning.TABU_STEPS_PER_ROW * count, affordable)
        return max(round(steps * self.effort), tuning.TABU_STEPS)

    def build_task(self, centers: CenterSet) -> AllocationTask:
        """Describe the allocation of the rows to these centers."""
        blocks = partial(self.mover.cost_blocks, centers)
        capacities = self.problem.sites.capacity(centers.sites)
        task = AllocationTask(blocks, self.mover.amounts, capacities)
        if self._follow_rows(centers):
            return task._replace(good_gap=tuning.GOOD_MOVING_GAP, most_steps=self.final_steps)
        return task

    def build_result(self, centers: CenterSet, found: Allocation) -> AllocatedCenters:
        """Join centers and their allocation, with the score of the two."""
        cost = found.cost + float(self.problem.fees(centers.sites).sum())
        served = found.labels != NO_CENTER
        score = compute_score(self.problem, self.mover.amounts, served, found.has_route, cost)
        return AllocatedCenters(centers, found, score)

    def pick_better(self, one: AllocatedCenters, other: AllocatedCenters) -> AllocatedCenters:
        """Return the better result, or `one` in a tie.

        Of two allocations to the same centers, the one that serves more wins whatever the penalty.
        """

        def by_served(each: AllocatedCenters) -> Score:
            missed = each.allocation.labels == NO_CENTER
            return _build_score(self.mover.amounts, missed, each.allocation.cost)

        same_centers = one.centers.key == other.centers.key
        return min(one, other, key=by_served if same_centers else BY_SCORE)

    def descend(
        self, centers: CenterSet, start: WarmStart, steps: int, progress: Progress
    ) -> AllocatedCenters:
        """Alternate allocating and recentering, until a round saves next to nothing."""
        best = self._allocate(centers, start, steps, progress)
        is_large = len(centers.sites) > tuning.MANY_CENTERS
        for turn in range(1, self.options.max_iterations + 1):
            labels, prices = best.allocation.labels, best.allocation.prices
            shipments = Shipments.whole(labels)
            centers = self.mover.recenter(best.centers, shipments, progress, converge=True)
            if centers.key == best.centers.key:
                return best
            start = WarmStart(prices, labels if len(labels) <= tuning.WARM_START_ROWS else None)
            moved = self._allocate(centers, start, min(steps, tuning.TABU_STEPS), progress)
            before, best = best.score.loss, self.pick_better(best, moved)
            if before - best.score.loss <= tuning.MIN_SAVING * moved.allocation.cost:
                return best
            if is_large and turn == tuning.MANY_ALLOCATIONS:
                return best
        return best._replace(converged=False)

    def finish(self, centers: CenterSet, start: WarmStart, progress: Progress) -> AllocatedCenters:
        """Descend to the final result, with two long tabu searches if the rows are few enough."""
        count = len(self.mover.amounts)
        if count <= tuning.EXACT_ROWS:
            return replace(self, exact=True).descend(centers, start, tuning.TABU_STEPS, progress)
        if count > tuning.WARM_START_ROWS or self.options.search is Search.NONE:
            return self.descend(centers, start, tuning.TABU_STEPS, progress)
        # After a short first search, the centers would settle on a poor allocation and lock it in.
        found = self.descend(centers, start, self.final_steps, progress)
        if not (needs_tabu_search(count, len(centers.sites)) or self._follow_rows(centers)):
            return found
        return self.improve(found, self.final_steps, progress)

    def improve(self, found: AllocatedCenters, steps: int, progress: Progress) -> AllocatedCenters:
        """Descend again from a result, and keep the better of the two."""
        start = WarmStart(found.allocation.prices, found.allocation.labels)
        return self.pick_better(self.descend(found.centers, start, steps, progress), found)

    def anneal(
        self, relaxation: MultiSourceSearch, starts: list[PricedCenters], progress: Progress
    ) -> AllocatedCenters:
        """Return the best result among the first few `starts` and swaps from them."""
        count = len(movable_centers(self.problem, starts[0].centers.sites))
        amounts, starts = self.mover.amounts, starts[: tuning.SINGLE_SOURCE_STARTS]
        affordable = tuning.SINGLE_SOURCE_WORK // (len(amounts) + tuning.SINGLE_SOURCE_OVERHEAD)
        trials = round(min(tuning.SINGLE_SOURCE_TRIALS * count, affordable) * self.effort)
        tried: dict[object, AllocatedCenters] = {}

        def measure(found: AllocatedCenters) -> tuple[float, float]:
            unserved, loss, _ = found.score
            penalty = relaxation.penalty * unserved * amounts.priorities.sum()
            return loss + penalty, found.allocation.cost / count

        def run_trial(trial: PricedCenters) -> AllocatedCenters:
            start, steps = WarmStart(trial.prices), tuning.TRIAL_TABU_STEPS
            tried[trial.centers.key] = self.descend(trial.centers, start, steps, progress)
            return tried[trial.centers.key]

        def try_move(current: AllocatedCenters, limit: float) -> AllocatedCenters | None:
            trial = next(untried, None) or self._propose_swap(relaxation, current, limit, progress)
            # Dividing rows never costs more, so the trial's value is a bound that rules most out.
            if trial.value >= limit or trial.centers.key in tried:
                return None
            found = run_trial(trial)
            return found if measure(found)[0] < limit else None

        first, untried = run_trial(starts[0]), iter(starts[1:])
        relaxation.evaluated.clear()
        anneal(first, measure, try_move, Cooling(tuning.TEMPERATURE, trials), self.rng)
        return min(tried.values(), key=BY_SCORE)

    def _follow_rows(self, centers: CenterSet) -> bool:
        """Whether the centers are free, or many can move. A better allocation then gains twice."""
        problem, sites = self.problem, centers.sites
        return can_move(problem, sites) and not stays_mostly(problem, sites)

    def _propose_swap(
        self,
        relaxation: MultiSourceSearch,
        current: AllocatedCenters,
        limit: float,
        progress: Progress,
    ) -> PricedCenters:
        """Swap one center. The others follow only if the swap alone does not get below `limit`."""
        start = PricedCenters(current.centers, current.allocation.prices)
        trial = relaxation.propose_swap(start, self.rng)
        if trial.centers.key in relaxation.evaluated:
            return trial
        trial = relaxation.evaluate(trial.centers, trial.prices, progress)[0]
        return trial if trial.value < limit else relaxation.descend(trial, progress, limit)

    def _allocate(
        self, centers: CenterSet, start: WarmStart, steps: int, progress: Progress
    ) -> AllocatedCenters:
        task = self.build_task(centers)
        if self.exact:
            return self.build_result(centers, allocate_optimally(task, start.prices, progress))
        return self.build_result(centers, allocate(task, start, steps, self.rng, progress))
