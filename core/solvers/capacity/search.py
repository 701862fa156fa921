"""The search for a layout: a start that follows the loads, then simulated annealing on swaps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints, sums_by
from ...model.problem import Problem
from ...progress import Progress
from . import tuning
from .movers import Centers, Mover
from .relocation import Layout, Level, movable


def searched(
    level: Level, start: Layout, effort: int, rng: np.random.Generator, progress: Progress
) -> list[Layout]:
    """The best layouts found, the cheapest first."""
    problem, count = level.problem, len(start.centers.sites)
    best = level.relaxed(start, progress.at(0))
    if problem.new_count:
        centers = crowded(problem, level.mover, start.centers, rng, progress.part(0, 0.2))
        dense = level.relaxed(start._replace(centers=centers), progress.at(0.2))
        best = min(best, dense, key=lambda each: each.value)
    wanted = tuning.TRIALS_PER_CENTER * len(movable(problem, start.centers.sites))
    affordable = tuning.SEARCH_WORK // (len(level.mover.amounts) * count + tuning.OVERHEAD)
    if count <= 2 * tuning.GROUP or wanted <= affordable:
        wanted *= tuning.UNEVEN_TRIALS if has_uneven_sites(problem) else 1
        return explored(level, best, min(wanted, affordable) * effort, rng, progress.part(0.2, 1))

    # Groups arrange themselves cheaply, and only trials on the whole move centers between them.
    level = replace(level, near_share=0)
    for stretch in progress.part(0.2, 1).split(tuning.SWEEPS * effort):
        trials = max(affordable // tuning.SWEEPS, tuning.LEAST_TRIALS)
        best = explored(level, best, trials, rng, stretch.part(0, 0.5))[0]
        swept = level.relaxed(_swept(level, best, rng, stretch.part(0.5, 1)), stretch.at(1))
        best = min(best, swept, key=lambda each: each.value)
    return [best]


def has_uneven_sites(problem: Problem) -> bool:
    """Whether sites differ in capacity or in who can reach them.

    Neighbouring sites can then be worth very different amounts, and good layouts lie far apart.
    """
    sites = problem.sites
    groups = ((sites.candidates, problem.new_count), (sites.closable, problem.close_count))
    differ = (len(np.unique(sites.capacities[rows])) > 1 for rows, count in groups if count)
    return bool(np.isfinite(problem.penalty)) or any(differ)


def crowded(
    problem: Problem, mover: Mover, centers: Centers, rng: np.random.Generator, progress: Progress
) -> Centers:
    """A start with more centers where loads are too high, by making that demand weigh more."""
    weights, loads = mover.amounts.weights, mover.amounts.loads
    for stretch in progress.split(tuning.CROWDING_ROUNDS):
        labels, limits = mover.table(centers).argmin(axis=0), problem.sites.capacity(centers.sites)
        limits = np.maximum(limits, tuning.TIED * loads.sum())
        limits *= tuning.CROWDING_SLACK * max(loads.sum() / limits.sum(), 1)
        strain = (sums_by(labels, loads, len(limits)) / limits).clip(1, tuning.CROWDING_MOST)
        weights = weights * strain[labels] ** tuning.CROWDING_EXPONENT
        centers = mover.searched(centers, weights, rng, stretch.at(0))
    return centers


def explored(
    level: Level, start: Layout, trials: int, rng: np.random.Generator, progress: Progress
) -> list[Layout]:
    """The distinct layouts met, the cheapest first."""
    count = len(movable(level.problem, start.centers.sites))
    current, found, moves = start, [start], max(count // tuning.CENTERS_PER_MOVE, 1)
    first_heat = tuning.UNEVEN_HEAT if has_uneven_sites(level.problem) else tuning.HEAT
    for turn, stretch in enumerate(progress.split(trials)):
        stretch()
        trial = current
        for _ in range(moves + (rng.random() < tuning.DOUBLE_SHARE)):
            trial = level.relocated(trial, rng)
        heat = first_heat * (1 - turn / trials) * current.travel / count
        rival = current.value + heat * rng.exponential()
        trial = level.seen.get(trial.centers.key) or level.relaxed(trial, stretch.at(0), rival)
        found.append(trial)
        if trial.value < rival:
            current = trial
        else:
            moves = max(moves // 2, 1)
    found.sort(key=lambda each: each.value)
    steps = np.diff([each.value for each in found], prepend=-np.inf)
    return [each for each, step in zip(found, steps) if step > tuning.DISTINCT * each.travel]


def _swept(level: Level, layout: Layout, rng: np.random.Generator, progress: Progress) -> Layout:
    """Each group of neighbouring centers searched on its own demand: POPMUSIC (Taillard 2002)."""
    centers, prices = layout.centers, layout.prices.copy()
    parts, table = (
        level.priced(centers, prices, progress.at(0))[1].parts,
        level.mover.table(centers),
    )
    groups = list(_groups(table, rng))
    for members, stretch in zip(groups, progress.split(len(groups))):
        inside = parts.subset(np.isin(parts.centers, members))
        shares = sums_by(inside.rows, inside.shares)
        rows, own = np.flatnonzero(shares > tuning.LEAST_SHARE), centers.taken(members)
        trials = tuning.GROUP_TRIALS * len(movable(level.problem, own.sites))
        if trials and level.mover.amounts.loads[rows].any():
            mover = level.mover.part(rows, shares[rows], np.delete(centers.sites, members))
            start = Layout(own, np.append(prices[members], 0))
            group = Level.of(level.problem, mover, start, level.temperature)
            group = replace(group, penalty=level.penalty)
            start = group.relaxed(start, stretch.at(0))
            best = explored(group, start, round(trials), rng, stretch)[0]
            centers = centers.replaced(members, best.centers)
            # A group that is full knows its prices only up to a constant.
            prices[members] = np.maximum(
                best.prices[:-1] + np.median(prices[members] - best.prices[:-1]), 0
            )
    return Layout(centers, prices)


def _groups(table: Floats, rng: np.random.Generator) -> Iterator[Ints]:
    """The centers in groups that are near one place, differently each time."""
    left = np.arange(len(table))
    for count in range(round(len(table) / tuning.GROUP), 0, -1):
        # Groups are cut from the edge inward, so that the last one is no ring of leftovers.
        farthest = left[table[left, rng.integers(table.shape[1])].argmax()]
        seed = farthest if len(left) < len(table) else rng.choice(left)
        order = np.argsort(table[left, table[seed].argmin()], kind="stable")
        members, left = np.split(left[order], [len(left) // count])
        yield members
