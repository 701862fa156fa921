"""Plans: centers with whole rows, and the search among them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import NO_CENTER, Mask
from ...model.options import Options, Search
from ...model.problem import Problem
from ...objectives.base import SHARE_DIGITS
from ...progress import Progress
from . import tuning
from .dual_prices import Parts
from .movers import Centers, Mover
from .relocation import Layout, Level, movable
from .rounding import Allocation, Assignment, Start, allocate, allocate_few
from .transportation import Amounts


class Plan(NamedTuple):
    """Centers, and whole rows that fit into them."""

    centers: Centers
    allocation: Allocation
    rank: tuple[float, float]  # see `rank_of`
    converged: bool = True


def rank_of(
    problem: Problem, amounts: Amounts, served: Mask, reaching: Mask, cost: float
) -> tuple[float, float]:
    """How a plan compares with those on other sites. Lower is better.

    First comes the share of the demand that it should have served and did not. Then comes its
    `cost`, plus the problem's penalty for all the demand that it does not serve.
    """
    penalty, missed = problem.demand.trip_sum.cost_of_unserved(problem.penalty), ~served
    if np.isfinite(penalty):
        cost += penalty * float(amounts.weights[missed].sum())
        missed = missed & reaching & amounts.must_fit
    # Rounded, so that plans that miss as much are told apart by their cost.
    return round(float(amounts.claims[missed].sum() / amounts.claims.sum()), SHARE_DIGITS), cost


@dataclass(frozen=True)
class Whole:
    """The search on the caller's own rows."""

    problem: Problem
    mover: Mover
    options: Options
    rng: np.random.Generator
    exactly: bool = False  # whether to allocate by `allocate_few`

    @property
    def effort(self) -> float:
        """How many times the standard work. It falls where a row is a small part of a center."""
        sites, loads = self.problem.sites, self.mover.amounts.loads
        count = len(sites.required) + self.problem.kept_count + self.problem.new_count
        # A load drawn with odds of its size, against a center's
        grain = count * float(np.square(loads / loads.sum()).sum())
        return self.options.effort * min(grain / tuning.COARSE_GRAIN, 1)

    @property
    def last_steps(self) -> int:
        """How long the last allocations are searched."""
        count = len(self.mover.amounts)
        affordable = tuning.LAST_WORK // (count + tuning.LAST_OVERHEAD)
        return max(round(min(tuning.STEPS_PER_ROW * count, affordable) * self.effort), tuning.STEPS)

    def task(self, centers: Centers) -> Assignment:
        """Giving the rows to these centers."""
        capacities = self.problem.sites.capacity(centers.sites)
        return Assignment(partial(self.mover.blocks, centers), self.mover.amounts, capacities)

    def plan(self, centers: Centers, found: Allocation) -> Plan:
        """These centers with this allocation."""
        cost = found.cost + float(self.problem.fees(centers.sites).sum())
        served = found.labels != NO_CENTER
        rank = rank_of(self.problem, self.mover.amounts, served, found.reaching, cost)
        return Plan(centers, found, rank)

    def better(self, one: Plan, other: Plan) -> Plan:
        """The better plan, or the first of equals. Given centers must serve as much as fits."""

        def as_allocation(plan: Plan) -> tuple[float, float]:
            claims, left_out = self.mover.amounts.claims, plan.allocation.labels == NO_CENTER
            share = float(claims[left_out].sum() / claims.sum())
            return round(share, SHARE_DIGITS), plan.allocation.cost

        return min(one, other, key=as_allocation if one.centers.key == other.centers.key else _rank)

    def allocate(self, centers: Centers, start: Start, steps: int, progress: Progress) -> Plan:
        """These centers with the best allocation that so many steps find."""
        if self.exactly:
            return self.plan(centers, allocate_few(self.task(centers), start.prices, progress))
        return self.plan(centers, allocate(self.task(centers), start, steps, self.rng, progress))

    def settled(self, centers: Centers, start: Start, steps: int, progress: Progress) -> Plan:
        """Alternate allocating and moving, until a round saves next to nothing."""
        share = steps / (steps + tuning.STEPS + 1)
        best = self.allocate(centers, start, steps, progress.part(0, share))
        progress = progress.part(share, 1)
        for turn in range(1, self.options.max_iterations + 1):
            stretch = progress.part(1 - 1 / turn, 1 - 1 / (turn + 1))
            labels, prices = best.allocation.labels, best.allocation.prices
            rows = np.flatnonzero(labels != NO_CENTER)
            parts = Parts(rows, labels[rows], np.ones(len(rows)))
            centers = self.mover.recentered(best.centers, parts, stretch.at(0), exactly=True)
            if centers.key == best.centers.key:
                return best
            # Exchanges move a few rows at a time. Many follow the centers sooner by new prices.
            start = Start(prices, labels if len(labels) <= tuning.WARM_ROWS else None)
            moved = self.allocate(centers, start, min(steps, tuning.STEPS), stretch)
            before, best = best, self.better(best, moved)
            if before.rank[1] - best.rank[1] <= tuning.LEAST_SAVING * moved.allocation.cost:
                return best
        return best._replace(converged=False)

    def finished(self, centers: Centers, start: Start, progress: Progress) -> Plan:
        """The same with two long searches, if the rows are few enough to gain by them."""
        count = len(self.mover.amounts)
        if count <= tuning.EXACT_ROWS:
            return replace(self, exactly=True).settled(centers, start, tuning.STEPS, progress)
        if count > tuning.WARM_ROWS or self.options.search is Search.NONE:
            return self.settled(centers, start, tuning.STEPS, progress)
        # The first is long too, or the centers would settle on a poor allocation and hold it fast.
        plan = self.settled(centers, start, self.last_steps, progress.part(0, 0.5))
        return self.resumed(plan, self.last_steps, progress.part(0.5, 1))

    def resumed(self, plan: Plan, steps: int, progress: Progress) -> Plan:
        """A plan after a further search."""
        start = Start(plan.allocation.prices, plan.allocation.labels)
        return self.better(self.settled(plan.centers, start, steps, progress), plan)

    def annealed(self, level: Level, layouts: list[Layout], progress: Progress) -> Plan:
        """The best of these layouts and of swaps from them, where single rows matter."""
        count, size = len(movable(self.problem, layouts[0].centers.sites)), len(self.mover.amounts)
        affordable = tuning.WHOLE_WORK // (size + tuning.WHOLE_OVERHEAD)
        trials = round(min(tuning.WHOLE_PER_CENTER * count, affordable) * self.effort)
        layouts, penalty = layouts[: tuning.WHOLE_LAYOUTS], level.penalty
        tried: dict[object, Plan] = {}

        def value(plan: Plan) -> float:
            missed, cost = plan.rank
            return cost + penalty * missed * self.mover.amounts.claims.sum()

        def whole(layout: Layout, here: Progress) -> Plan:
            plan = self.settled(layout.centers, Start(layout.prices), tuning.TRIAL_STEPS, here)
            return tried.setdefault(layout.centers.key, plan)

        current = whole(layouts[0], progress.at(0))
        level.seen.clear()
        for turn, stretch in enumerate(progress.split(trials), 1):
            heat = tuning.HEAT * (1 - turn / trials) * current.allocation.cost / count
            rival, here = value(current) + heat * self.rng.exponential(), stretch.at(0)
            if turn < len(layouts):
                layout = layouts[turn]
            else:
                layout = self._neighbour(level, current, rival, here)
            # Divisible demand never costs more, so its value rules most layouts out.
            if layout.value < rival and layout.centers.key not in tried:
                plan = whole(layout, here)
                current = plan if value(plan) < rival else current

        distinct = {each.centers.key: each for each in sorted(tried.values(), key=_rank)[::-1]}
        finalists = sorted(distinct.values(), key=_rank)[: tuning.FINALISTS]
        steps = min(tuning.FINALIST_STEPS, tuning.STEPS_PER_ROW * size)
        return min((self.resumed(each, steps, progress.at(1)) for each in finalists), key=_rank)

    def _neighbour(self, level: Level, plan: Plan, rival: float, progress: Progress) -> Layout:
        """A swap as it is if it could beat `rival`, or else after the centers have settled."""
        layout = level.relocated(Layout(plan.centers, plan.allocation.prices), self.rng)
        if layout.centers.key in level.seen:
            return layout
        layout = level.priced(layout.centers, layout.prices, progress)[0]
        return layout if layout.value < rival else level.relaxed(layout, progress, rival)


def _rank(plan: Plan) -> tuple[float, float]:
    return plan.rank
