"""The search for centers under capacity, for the most demand covered or the shortest longest trip.

1. With a few rows and sites, try every choice (`few_rows`).
2. Otherwise start from the given plans, and search for sites with divisible rows (`cover_search`).
   If there are too many sites to try, search again among those around the best.
3. Allocate the whole rows to the best few choices (`whole_rows`), and keep the best plan.
4. Move each center to suit its rows (`on_sites`, `anywhere`), and allocate again, while that helps.
   For the longest trip, the centers first shorten that, and then the travel.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ....arrays import NO_CENTER, Ints
from ....errors import NoPacking
from ....model.candidates import list_usable_candidates
from ....model.options import Effort
from ....model.problem import Problem
from ....model.solution import NO_SITE, Solution
from ....objectives.base import SHARE_DIGITS
from ....objectives.coverage import CoveredDemand
from ....progress import Progress
from ....travel.costs import Costs
from ....unserved import measure_long_trip
from ...choice import places_free_centers
from .. import tuning
from ..enumeration import can_enumerate, list_choices
from ..movers import CenterSet, center_status, movable_centers
from ..rounding import needs_tabu_search
from ..rows import build_allocated_solution, unmerged_demand
from ..transportation import Amounts, measure_lumpiness
from .anywhere import FreePlacer
from .on_sites import SitePlacer
from .whole_rows import LimitAllocator, LimitPlan, count_rounds


def place_with_limit(
    problem: Problem,
    fitting: Solution,
    others: list[Solution],
    effort: Effort,
    progress: Progress,
) -> Solution:
    """Solve the problem from a `fitting` plan, and from `others` that may lack centers or room."""
    rows = Costs.uncapped(problem, unmerged_demand(problem, fitting.distances, progress))
    free = places_free_centers(problem) and problem.new_count > 0
    placer = (FreePlacer if free else SitePlacer)(rows, Amounts.of(problem, rows.demand))
    rng, long_trip = np.random.default_rng(effort.seed), measure_long_trip(problem, progress)
    allocator = LimitAllocator(placer, long_trip, rng)
    covering = isinstance(problem.objective, CoveredDemand)
    limit = problem.objective.radius + problem.resolution if covering else None
    search = LimitSearch(allocator, limit, effort.multiple, progress)

    starts = [placer.centers_of(each) for each in (fitting, *others)]
    usable = list_usable_candidates(problem, capped=True) if problem.new_count else fitting.new
    exact = can_enumerate(problem, len(rows), fitting.new if free else usable)
    if exact:
        best = search.try_every_choice(usable)
    else:
        first = allocator.measure(starts[0], fitting.labels[rows.demand.rows], progress)
        best = search.cover_most(first, starts) if covering else search.shorten(first, starts)
    if not allocator.is_complete(best):
        raise NoPacking(proven=exact)
    if free or not exact:
        best = search.lower_travel(best)
    found = build_allocated_solution(problem, best.centers, rows.demand.rows, best.labels, progress)
    return replace(found, bound=found.value) if exact and not free else found


@dataclass(frozen=True)
class LimitSearch:
    """The search for one problem with a limit, whose steps the module lists."""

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
        finalists = self._choose_sites(starts, limit, None)
        plans = [self.allocator.cover_most(each, limit, None, self.progress) for each in finalists]
        return min([first, *plans], key=self._rank)

    def shorten(self, best: LimitPlan, starts: list[CenterSet]) -> LimitPlan:
        """Shorten the longest trip of the `best` plan (steps 2 and 3, and half of step 4)."""
        allocator, progress = self.allocator, self.progress
        if not best.has_route.all():  # Reaching more demand comes before any length of trip.
            for centers in self._choose_sites(starts, np.inf, None)[:1]:
                plan = allocator.allocate_within(centers, np.inf, None, progress)
                if allocator.is_complete(plan) and not allocator.serves_as_much(best, plan):
                    best, starts = plan, [centers, *starts]
        most = best

        def improve(centers: CenterSet) -> None:
            nonlocal best
            longest = allocator.longest_trip(best)
            plan = allocator.shorten_longest(centers, most, longest, progress)
            if plan and allocator.serves_as_much(plan, most):
                best = min(best, plan, key=self._rank)

        finalists = self._choose_sites(starts, allocator.longest_trip(best), best)
        for centers in {each.key: each for each in (*finalists, starts[0])}.values():
            improve(centers)
        for _ in range(count_rounds(len(best.labels), len(best.centers.sites))):
            moved = self._recenter(best, shorten=True)
            if moved.key == best.centers.key:
                break
            longest = allocator.longest_trip(best)
            best = min(best, allocator.measure(moved, best.labels, progress), key=self._rank)
            improve(moved)
            if allocator.longest_trip(best) >= longest * (1 - tuning.LIMIT_TOLERANCE):
                break
        return best

    def lower_travel(self, best: LimitPlan) -> LimitPlan:
        """Step 4: alternate moving the centers and allocating, at no loss to the aim."""
        allocator, progress = self.allocator, self.progress
        for _ in range(count_rounds(len(best.labels), len(best.centers.sites))):
            moved, before = self._recenter(best, shorten=False), self._rank(best)
            if moved.key == best.centers.key:
                break
            plans = [best, allocator.measure(moved, best.labels, progress)]
            if self.limit is not None:
                plans.append(allocator.cover_most(moved, self.limit, best.labels, progress))
            else:
                longest = allocator.longest_trip(best)
                plan = allocator.allocate_within(moved, longest, best.labels, progress)
                serves_no_less = allocator.unserved_share(plan) <= allocator.unserved_share(best)
                if allocator.is_complete(plan) and serves_no_less:
                    plans.append(plan)
            best = min(plans, key=self._rank)
            if self._rank(best) >= (before[0], before[1] * (1 - tuning.LIMIT_TOLERANCE)):
                break
        return best

    def _rank(self, plan: LimitPlan) -> tuple[float, float]:
        """The aim's loss, and then the travel. A row without a center makes a long trip."""
        allocator, weights = self.allocator, self.allocator.weights
        trips = np.where(plan.labels == NO_CENTER, allocator.long_trip, plan.trips)
        travel = float((allocator.placer.amounts.weights * trips).sum())
        if self.limit is None:
            return allocator.problem.objective.loss(allocator.longest_trip(plan), 1), travel
        return round(weights[plan.trips > self.limit].sum() / weights.sum(), SHARE_DIGITS), travel

    def _recenter(self, plan: LimitPlan, shorten: bool) -> CenterSet:
        allocator = self.allocator
        if not len(movable_centers(allocator.problem, plan.centers.sites)):
            return plan.centers
        limit = allocator.longest_trip(plan) if self.limit is None else self.limit
        limits = np.where(allocator.weights > 0, limit, np.inf)
        return allocator.placer.recenter(plan.centers, plan.labels, limits, shorten, self.progress)

    def _choose_sites(
        self, starts: list[CenterSet], limit: float, to_match: LimitPlan | None
    ) -> list[CenterSet]:
        """Step 2: cover the most within `limit`, or else match a plan within a shorter limit."""
        allocator, progress, effort = self.allocator, self.progress, self.effort
        problem, placer, rng = allocator.problem, allocator.placer, allocator.rng
        if not len(movable_centers(problem, starts[0].sites)):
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
