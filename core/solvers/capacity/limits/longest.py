"""The search for the shortest longest trip under capacity, from a plan that fits."""

from __future__ import annotations

import numpy as np

from .. import tuning
from ..allocation.beliefs import packs_by_beliefs
from ..movers import CenterSet, can_move
from .search import LimitSearch
from .whole_rows import LimitPlan, SoughtLimit, count_rounds


def shorten_longest_trip(
    search: LimitSearch, first: LimitPlan, starts: list[CenterSet]
) -> LimitPlan:
    """Try other sites, and then move the centers to suit their rows. No fewer are served."""
    allocator, progress = search.allocator, search.progress
    best, starts = _reach_most(search, first, starts)
    most, shape = best, (len(best.labels), len(best.centers.sites))

    def improve(centers: CenterSet, sought: SoughtLimit | None = None) -> LimitPlan:
        sought = sought or SoughtLimit(0, allocator.longest_trip(best))
        plan = allocator.shorten_longest(centers, most, sought, progress)
        if plan and allocator.serves_as_much(plan, most):
            return min(best, plan, key=search.rank)
        return best

    finalists = search.choose_sites(starts, allocator.longest_trip(best), best)
    for centers in {each.key: each for each in (*finalists, starts[0])}.values():
        best = improve(centers)
    has_choice = can_move(allocator.problem, best.centers.sites)
    for _ in range(search.count_belief_runs(best) if has_choice else 0):
        limit = allocator.longest_trip(best) * (1 - tuning.BELIEF_CUT)
        best = improve(search.offer.choose(best.centers, limit, progress).centers)

    for _ in range(count_rounds(*shape)):
        moved, longest = search.recenter(best, shorten=True), allocator.longest_trip(best)
        if moved.key == best.centers.key:
            break
        best = min(best, allocator.measure(moved, best.labels, progress), key=search.rank)
        best = improve(moved)
        if allocator.longest_trip(best) >= longest * (1 - tuning.LIMIT_TOLERANCE):
            break

    # Where few rows go to each of many centers, the limits so far were tried only quickly.
    needs_care = packs_by_beliefs(*shape) and search.is_worth_repacking(best)
    for centers in (best.centers, finalists[0]) if needs_care else ():
        below = allocator.longest_trip(best) * (1 - tuning.LIMIT_TOLERANCE)
        before, best = best, improve(centers, SoughtLimit(below, below, is_careful=True))
        if best is not before:
            sought = SoughtLimit(0, allocator.longest_trip(best), tuning.ROUGH_TOLERANCE, True)
            best = improve(centers, sought)
    return best


def _reach_most(
    search: LimitSearch, first: LimitPlan, starts: list[CenterSet]
) -> tuple[LimitPlan, list[CenterSet]]:
    """Seek sites that more demand can reach, since that comes before any length of trip."""
    allocator = search.allocator
    if first.has_route.all():
        return first, starts
    centers = search.choose_sites(starts, np.inf, None)[0]
    plan = allocator.allocate_within(centers, np.inf, None, search.progress)
    if allocator.is_complete(plan) and not allocator.serves_as_much(first, plan):
        return plan, [centers, *starts]
    return first, starts
