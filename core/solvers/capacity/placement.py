"""Placing centers under capacity: search on divisible demand, and then make the rows whole."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Callable, NamedTuple

import numpy as np

from ...arrays import Ints, sums_by
from ...errors import NoPacking
from ...model.options import Options
from ...model.problem import Problem
from ...model.sites import Status
from ...model.solution import NO_SITE, Solution
from ...progress import Progress
from . import tuning
from .movers import Centers, Mover
from .packing import check_capacity, overfull
from .relocation import Layout, Level, movable, status
from .rounding import Start, completed
from .search import has_uneven_sites, searched
from .single_source import Plan, Whole


class Levels(NamedTuple):
    """An engine's movers. Those that take centers need only know the sites near them."""

    coarse: Mover
    fine: Callable[[Centers, Progress], Mover]
    rows: Callable[[Centers, Progress], Mover]
    candidates: Ints  # the sites that a new center may have


def overloads(problem: Problem, solution: Solution) -> bool:
    """Whether the solution gives some center more than it holds."""
    capacities = problem.sites.capacity(solution.sites)
    return bool(overfull(solution.labels, problem.loads, capacities).any())


def fits(problem: Problem, uncapped: Solution) -> bool:
    """Whether a solution keeps within capacity.

    Raises where it is plain that none can; if a shortfall is allowed, where no row fits at all.
    """
    if not overloads(problem, uncapped):
        return True
    sites, loads = problem.sites, problem.loads * uncapped.served
    new = np.full(problem.new_count, NO_SITE) if sites.anywhere else sites.candidates
    kept = _largest(problem, sites.closable, problem.kept_count)
    most = np.concatenate([sites.required, kept, _largest(problem, new, problem.new_count)])
    wanting = loads[uncapped.served & (problem.given.weights > 0)]
    if not problem.shortfall or wanting.min(initial=np.inf) > sites.capacity(most).max():
        check_capacity(loads, sites.capacity(most))
    return False


def overcrowded(problem: Problem, rough: Solution) -> bool:
    """Whether so much is over capacity that a better placement without it would hardly fit."""
    served, capacities = rough.served, problem.sites.capacity(rough.sites)
    loads = sums_by(rough.labels[served], problem.loads[served], len(capacities))
    return bool(np.maximum(loads - capacities, 0).sum() > tuning.HOPELESS * loads.sum())


def level_sizes(center_count: int) -> list[int]:
    """The cells of the coarse and of the fine coreset."""
    return [max(base + each * center_count, tuning.FEW_ROWS) for base, each in tuning.CELLS]


def place(
    problem: Problem, levels: Levels, start: Centers, options: Options, progress: Progress
) -> Plan:
    """The best plan found. Raises `NoPacking` if it leaves rows out, unless that is allowed."""
    rng, count = np.random.default_rng(options.seed), len(movable(problem, start.sites))
    layout = Layout(start, np.zeros(len(start.sites) + 1))
    level = Level.of(problem, levels.coarse, layout, tuning.SEARCH_TEMPERATURE)
    layouts = searched(level, layout, options.effort, rng, progress.part(0, 0.5))

    # The coarse cells tell uneven sites apart only roughly, so the fine ones judge the best few.
    rivals = layouts[: tuning.FINE_LAYOUTS if has_uneven_sites(problem) else 1]
    together = Centers(*map(np.concatenate, zip(*(each.centers for each in rivals))))
    mover = levels.fine(together, progress.at(0.5))
    if len(mover.amounts) <= tuning.FEW_ROWS and count:
        search = Whole(problem, level.mover, options, rng)
        plan = search.annealed(level, layouts, progress.part(0.5, 0.7))
        centers, guess = plan.centers, Start(plan.allocation.prices, plan.allocation.labels)
    else:
        fine = Level.of(problem, mover, rivals[0], tuning.FINE_TEMPERATURE)
        best = fine.relaxed(rivals[0], progress.at(0.5))
        for each in rivals[1:]:
            rival = fine.relaxed(each, progress.at(0.5), best.value)
            best = rival if rival.value < best.value else best
        centers, guess = best.centers, Start(best.prices)
    last = Whole(problem, levels.rows(centers, progress.at(0.7)), options, rng)
    plan = last.finished(centers, guess, progress.part(0.7, 0.98))
    if plan.allocation.complete or (problem.shortfall and plan.allocation.short):
        return plan
    try:
        complete = _completed(last, levels, plan, progress.part(0.98, 1))
    except NoPacking:
        if problem.shortfall:
            return plan
        raise
    # The sites that hold most may have room for all only because few can reach them.
    return last.better(complete, plan) if problem.shortfall else complete


def _completed(search: Whole, levels: Levels, plan: Plan, progress: Progress) -> Plan:
    """A plan that leaves no row out: with the same centers, or else with those that hold most."""
    problem, centers, here = search.problem, plan.centers, progress.at(0)
    roomiest, kinds = centers, status(problem, centers.sites)
    for kind, sites in (
        (Status.CLOSABLE, problem.sites.closable),
        (Status.CANDIDATE, levels.candidates),
    ):
        slots = np.flatnonzero((kinds == kind) & (centers.sites != NO_SITE))
        # Of sites that hold as much, the plan's own come first.
        among = np.append(centers.sites[slots], np.setdiff1d(sites, centers.sites))
        roomiest = roomiest.replaced(slots, search.mover.on(_largest(problem, among, len(slots))))
    if roomiest.key != centers.key:
        with suppress(NoPacking):
            return _packed(search, plan, here)
        search = replace(search, mover=levels.rows(roomiest, here))
        plan = search.finished(roomiest, Start(0 * plan.allocation.prices), here)
    try:
        return plan if plan.allocation.complete else _packed(search, plan, progress)
    except NoPacking as error:
        # Where some pairs have no way, other sites might have done better.
        ways = sum(
            np.isfinite(block.values).sum()
            for block in search.mover.blocks(plan.centers, progress.at(1))
        )
        everywhere = ways == len(search.mover.amounts) * len(centers.sites)
        no_choice = not problem.close_count and problem.new_count in (0, len(levels.candidates))
        raise NoPacking(error.proven and (everywhere or no_choice)) from None


def _packed(search: Whole, plan: Plan, progress: Progress) -> Plan:
    task = search.task(plan.centers)
    found = completed(task, plan.allocation, search.rng, progress.part(0, 0.5))
    return search.resumed(
        search.plan(plan.centers, found), search.last_steps, progress.part(0.5, 1)
    )


def _largest(problem: Problem, sites: Ints, count: int) -> Ints:
    return sites[np.argsort(-problem.sites.capacity(sites), kind="stable")[:count]]
