"""The multilevel search for centers under capacity.

1. Search for the centers on a coarse coreset, with divisible demand: by `interchange` if few of
   them can move, by `many_centers` if there are hundreds, and otherwise by `multi_source`.
2. Refine the best on a fine coreset. With few rows, choose by the whole rows instead: by
   `site_beliefs` after `interchange`, and otherwise by annealing.
3. Allocate the problem's own rows, and let the centers settle on them (`single_source`).
4. If rows are left out, pack them in: first at these centers, and then at the largest sites.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Callable, NamedTuple

import numpy as np

from ...arrays import NO_CENTER, Ints
from ...errors import NoPacking
from ...model.options import Options
from ...model.problem import Problem
from ...model.sites import Status
from ...model.solution import NO_SITE
from ...progress import Progress
from . import tuning
from .allocation.beliefs import packs_by_beliefs
from .allocation.rounding import needs_tabu_search
from .allocation.solver import WarmStart, allocate_by_packing
from .interchange import interchange_sites
from .many_centers import anneal_in_groups, swap_between_regions
from .movers import CenterSet, Mover, can_move, center_status, stays_mostly
from .multi_source import BY_VALUE, MultiSourceSearch, PricedCenters, has_uneven_sites
from .overflow import pick_largest
from .single_source import AllocatedCenters, SingleSourceSearch
from .site_beliefs import choose_by_beliefs


class Movers(NamedTuple):
    """A mover for each level of detail. The finer two need only the sites near given centers."""

    coarse: Mover
    build_fine: Callable[[CenterSet], Mover]
    build_for_rows: Callable[[CenterSet], Mover]
    candidates: Ints  # A new center may have these sites.
    coarse_sites: Ints  # The coarse mover knows these sites.


class Start(NamedTuple):
    """Where the search begins, and how much of the usual work it then needs."""

    centers: CenterSet
    padded: int  # So many of the last centers stand at arbitrary places.
    share: float


def coreset_sizes(center_count: int) -> list[int]:
    """The number of cells in the coarse and in the fine coreset."""
    least = max(tuning.LEAST_CELLS * center_count, tuning.FEW_ROWS)
    return [
        max(min(base + each * center_count, entries // center_count), least)
        for (base, each), entries in zip(tuning.CORESET_CELLS, tuning.CORESET_ENTRIES)
    ]


def place_centers(
    problem: Problem, movers: Movers, first: Start, options: Options, progress: Progress
) -> AllocatedCenters:
    """Search from the `first` centers. Raises `NoPacking` if rows are left out that must fit."""
    rng, (centers, padded, share) = np.random.default_rng(options.seed), first
    start = PricedCenters(centers, np.zeros(len(centers.sites) + 1))
    effort, is_large = options.effort * share, len(centers.sites) > tuning.MANY_CENTERS
    shape = len(movers.coarse.amounts), len(centers.sites)
    most_stay = not needs_tabu_search(*shape) and stays_mostly(problem, centers.sites)
    width = tuning.INTERCHANGE_WIDTH if most_stay else tuning.COARSE_WIDTH
    coarse = MultiSourceSearch.of(problem, movers.coarse, start, width)
    if padded and not most_stay:
        start = coarse.relocate_last(start, padded, rng, progress)
    if most_stay:
        ranked = [interchange_sites(coarse, start, effort, rng, progress)]
    elif is_large:
        ranked = [swap_between_regions(coarse, start, effort, rng, progress)]
    else:
        ranked = coarse.anneal(start, effort, rng, progress)

    contenders = ranked[: tuning.UNEVEN_CONTENDERS if has_uneven_sites(problem) else 1]
    together = CenterSet.join(*(each.centers for each in contenders))
    mover = movers.build_fine(together)
    has_choice, chosen = can_move(problem, centers.sites), None
    if most_stay and has_choice and packs_by_beliefs(*shape):
        chosen = _choose_with_whole_rows(coarse, movers, ranked[0], effort, rng, progress)
    if chosen:
        centers, guess = chosen
    elif len(mover.amounts) <= tuning.FEW_ROWS and has_choice:
        search = SingleSourceSearch(problem, movers.coarse, options, rng, share)
        found = search.anneal(coarse, ranked, progress)
        centers, guess = found.centers, WarmStart(found.allocation.prices, found.allocation.labels)
    else:
        fine_width = width if most_stay else tuning.FINE_WIDTH
        fine = MultiSourceSearch.of(problem, mover, contenders[0], fine_width)
        best = fine.descend(contenders[0], progress)
        for each in contenders[1:]:
            best = min(best, fine.descend(each, progress, best.value), key=BY_VALUE)
        if is_large and problem.new_count:
            best = anneal_in_groups(fine, best, effort, rng, progress)
        centers, guess = best.centers, WarmStart(best.prices)

    search = SingleSourceSearch(problem, movers.build_for_rows(centers), options, rng, share)
    found = search.finish(centers, guess, progress)
    if found.allocation.complete or (problem.shortfall and found.allocation.lacks_capacity):
        return found
    try:
        complete = _serve_all(search, movers, found, progress)
    except NoPacking:
        if problem.shortfall:
            return found
        raise
    # The largest sites may have room for every row only because few rows can reach them.
    return search.pick_better(complete, found) if problem.shortfall else complete


def _choose_with_whole_rows(
    search: MultiSourceSearch,
    movers: Movers,
    start: PricedCenters,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[CenterSet, WarmStart] | None:
    """Return the best of some runs of belief propagation, or None if that leaves rows out."""
    runs = round(tuning.SITE_BELIEF_RUNS * effort)
    if not runs:
        return start.centers, WarmStart(start.prices)
    others = np.setdiff1d(movers.coarse_sites, start.centers.sites)
    every = start.centers.join(search.mover.centers_at(others))
    transport = search.build_transportation(every)
    found = [
        choose_by_beliefs(search.problem, every.sites, transport, start.prices, rng, progress)
        for _ in range(runs)
    ]
    best = min(found, key=lambda each: each.cost)
    if (best.labels[transport.has_route] == NO_CENTER).any():
        return None
    return every.subset(best.columns), WarmStart(best.prices, best.labels)


def _serve_all(
    search: SingleSourceSearch, movers: Movers, found: AllocatedCenters, progress: Progress
) -> AllocatedCenters:
    """Leave no row out: with the same centers, or else with those on the largest sites."""
    problem, centers = search.problem, found.centers
    largest, status = centers, center_status(problem, centers.sites)
    for kind, sites in (
        (Status.CLOSABLE, problem.sites.closable),
        (Status.CANDIDATE, movers.candidates),
    ):
        which = np.flatnonzero((status == kind) & (centers.sites != NO_SITE))
        # The sites that are already open come first, so that they win ties.
        among = np.append(centers.sites[which], np.setdiff1d(sites, centers.sites))
        chosen = search.mover.centers_at(pick_largest(problem, among, len(which)))
        largest = largest.substitute(which, chosen)
    if largest.key != centers.key:
        with suppress(NoPacking):
            return _pack_and_improve(search, found, progress)
        search = replace(search, mover=movers.build_for_rows(largest))
        found = search.finish(largest, WarmStart(0 * found.allocation.prices), progress)
    try:
        return found if found.allocation.complete else _pack_and_improve(search, found, progress)
    except NoPacking as error:
        # If some rows cannot reach some centers, other sites might have done better.
        blocks = search.mover.cost_blocks(found.centers, progress)
        routes = sum(np.isfinite(block.values).sum() for block in blocks)
        all_routes = routes == len(search.mover.amounts) * len(centers.sites)
        no_choice = not problem.close_count and problem.new_count in (0, len(movers.candidates))
        raise NoPacking(error.proven and (all_routes or no_choice)) from None


def _pack_and_improve(
    search: SingleSourceSearch, found: AllocatedCenters, progress: Progress
) -> AllocatedCenters:
    task = search.build_task(found.centers)
    packed = allocate_by_packing(task, found.allocation, search.rng, progress)
    return search.improve(search.build_result(found.centers, packed), search.final_steps, progress)
