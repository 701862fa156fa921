"""The steps that the searches for coverage and for the longest trip share. `solver` lists them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....arrays import NO_CENTER, Ints
from ....model.solution import NO_SITE
from ....objectives.base import SHARE_DIGITS
from ....progress import Progress
from .. import tuning
from ..allocation.beliefs import holds_few_rows
from ..allocation.rounding import needs_tabu_search
from ..allocation.transportation import measure_lumpiness
from ..enumeration import list_choices
from ..movers import CenterSet, can_move, center_status
from .anywhere import FreePlacer
from .site_offer import SiteOffer
from .whole_rows import LimitAllocator, LimitPlan, count_rounds


@dataclass(frozen=True)
class LimitSearch:
    """The search for one problem with a limit."""

    allocator: LimitAllocator
    limit: float | None  # This is the service distance, or None for the longest trip.
    effort: float
    progress: Progress

    def try_every_choice(self, usable: Ints) -> LimitPlan:
        """Find the optimum (step 1). Free centers try all the spots among which one must lie."""
        allocator, placer, problem = self.allocator, self.allocator.placer, self.allocator.problem
        choices = placer.centers_at(np.append(problem.sites.existing, usable))
        sites, options = choices.sites, list(np.arange(len(choices.sites))[:, None])
        if isinstance(placer, FreePlacer):
            count, limit = tuning.COVER_SITES, self.limit or 0
            rims = placer.propose(count, limit, allocator.rng, self.progress)
            choices = choices.join(placer.propose_enclosing(), rims)
            options += [np.arange(len(sites), len(choices.sites))] * problem.new_count
            sites = np.append(sites, np.full(problem.new_count, NO_SITE))
        combinations = list_choices(problem, center_status(problem, sites))
        return allocator.solve_exactly(choices, options, combinations, self.limit, self.progress)

    def cover_most(self, first: LimitPlan, starts: list[CenterSet]) -> LimitPlan:
        """Return the plan that covers most, of `first` and those that steps 2 and 3 find."""
        limit = self.limit or 0
        finalists = self.choose_sites(starts, limit, None)
        plans = [self.allocator.cover_most(each, limit, None, self.progress) for each in finalists]
        return min([first, *plans], key=self.rank)

    def repack(self, best: LimitPlan) -> LimitPlan:
        """Where centers hold few rows, choose their sites with those, and allocate with care."""
        allocator = replace(self.allocator, steps=tuning.STEPS_PER_BELIEF_RUN)
        plans = [best]
        if self.limit is not None:
            runs = range(self.count_belief_runs(best))
            plans += [self.offer.choose(best.centers, self.limit, self.progress) for _ in runs]
        start = min(plans, key=self.rank)
        return self._reallocate(allocator, best, start.centers, start.labels)

    def lower_travel(self, best: LimitPlan) -> LimitPlan:
        """Step 4: alternate moving the centers and allocating, at no loss to the aim."""
        allocator, progress = self.allocator, self.progress
        for _ in range(count_rounds(len(best.labels), len(best.centers.sites))):
            moved, before = self.recenter(best, shorten=False), self.rank(best)
            if moved.key == best.centers.key:
                break
            kept = min(best, allocator.measure(moved, best.labels, progress), key=self.rank)
            best = min(kept, self._reallocate(allocator, best, moved, best.labels), key=self.rank)
            if self.rank(best) >= (before[0], before[1] * (1 - tuning.LIMIT_TOLERANCE)):
                break
        return best

    def _reallocate(
        self, allocator: LimitAllocator, best: LimitPlan, centers: CenterSet, start: Ints
    ) -> LimitPlan:
        """Allocate to these centers from the labels `start`. Return `best` unless that beats it."""
        if self.limit is not None:
            plan = allocator.cover_most(centers, self.limit, start, self.progress)
            return min(best, plan, key=self.rank)
        longest = allocator.longest_trip(best)
        plan = allocator.allocate_within(centers, longest, start, self.progress)
        serves_no_less = allocator.unserved_share(plan) <= allocator.unserved_share(best)
        is_allowed = serves_no_less and allocator.is_complete(plan)
        return min(best, plan, key=self.rank) if is_allowed else best

    def is_worth_repacking(self, plan: LimitPlan) -> bool:
        """Whether centers hold few rows. Among hundreds, the longest trip gains too little."""
        count = len(plan.centers.sites)
        is_too_slow = self.limit is None and count > tuning.MANY_CENTERS
        return holds_few_rows(len(plan.labels), count) and not is_too_slow

    def count_belief_runs(self, plan: LimitPlan) -> int:
        """How often the sites are chosen along with the whole rows."""
        return round(tuning.SITE_BELIEF_RUNS * self.effort) if self.is_worth_repacking(plan) else 0

    @cached_property
    def offer(self) -> SiteOffer:
        """The sites among which belief propagation chooses."""
        return SiteOffer.of(self.allocator, self.limit or 0, self.progress)

    def rank(self, plan: LimitPlan) -> tuple[float, float]:
        """The aim's loss, and then the travel. A row without a center makes a long trip."""
        allocator, weights = self.allocator, self.allocator.weights
        trips = np.where(plan.labels == NO_CENTER, allocator.long_trip, plan.trips)
        travel = float((allocator.placer.amounts.weights * trips).sum())
        if self.limit is None:
            return allocator.problem.objective.loss(allocator.longest_trip(plan), 1), travel
        return round(weights[plan.trips > self.limit].sum() / weights.sum(), SHARE_DIGITS), travel

    def recenter(self, plan: LimitPlan, shorten: bool) -> CenterSet:
        """Move the centers to lower the travel, or else to `shorten` the longest trip."""
        allocator = self.allocator
        if not can_move(allocator.problem, plan.centers.sites):
            return plan.centers
        limit = allocator.longest_trip(plan) if self.limit is None else self.limit
        limits = np.where(allocator.weights > 0, limit, np.inf)
        return allocator.placer.recenter(plan.centers, plan.labels, limits, shorten, self.progress)

    def choose_sites(
        self, starts: list[CenterSet], limit: float, to_match: LimitPlan | None
    ) -> list[CenterSet]:
        """Step 2: cover the most within `limit`, or else match a plan within a shorter limit."""
        allocator, progress, effort = self.allocator, self.progress, self.effort
        problem, placer, rng = allocator.problem, allocator.placer, allocator.rng
        if not can_move(problem, starts[0].sites):
            return starts[:1]
        count, existing = len(starts[0].sites), placer.centers_at(problem.sites.existing)
        width = max(tuning.COVER_SITES, tuning.COVER_SITES_PER_CENTER * problem.new_count)
        spots = existing.subset(existing.sites[:0])
        if problem.new_count:
            spots = placer.propose(width, limit, rng, progress)
        is_sample = problem.new_count > 0 and len(spots.sites) < len(problem.sites.candidates)
        goal = 0.0
        for turn in range(tuning.COVER_ROUNDS if is_sample or NO_SITE in spots.sites else 1):
            if turn:
                spots = placer.propose_near(starts[0], width, limit, rng)
                effort = self.effort * tuning.NEARBY_EFFORT
            choices, columns = existing.join(spots, *starts).without_repeats(starts)
            size = max(tuning.COVER_ENTRIES // len(choices.sites), tuning.COVER_CELLS * count)
            search = placer.build_search(size, choices, limit, progress)
            flows = search.flows_within(limit)
            columns = [search.fill_up(flows, each, count, progress) for each in columns]
            if to_match is None:
                covers = search.cover_most(flows, columns, np.inf, effort, rng, progress)
                columns = [cover.chosen for cover in covers]
            else:
                goal = goal or allocator.find_divisible_goal(
                    to_match, flows.cover(columns[0]).value
                )
                columns = search.cover_all(columns, goal, effort * tuning.CUT_EFFORT, rng, progress)
            starts = [choices.subset(each) for each in columns[: tuning.COVER_FINALISTS]]
        # Small rows pack well wherever the centers stand, so then the best choice stays the best.
        share = self.effort * measure_lumpiness(placer.amounts.loads, count)
        affordable = tuning.LIMIT_WORK // (len(placer.amounts) * count)
        if not needs_tabu_search(len(placer.amounts), count):
            affordable = min(affordable, int(np.ceil(tuning.ROUNDED_FINALISTS * self.effort)))
        return starts[: max(min(int(np.ceil(len(starts) * share)), affordable), 1)]
