"""Whether a plan that ignores capacity overflows, and whether any plan could fit."""

from __future__ import annotations

import numpy as np

from ...arrays import Ints, sums_by
from ...model.problem import Problem
from ...model.solution import NO_SITE, Solution
from . import tuning
from .allocation.packing import check_capacity, find_overfull


def overloads(problem: Problem, solution: Solution) -> bool:
    """Whether the solution gives some center more than it holds."""
    capacities = problem.sites.capacity(solution.sites)
    return bool(find_overfull(solution.labels, problem.loads, capacities).any())


def check_fits(problem: Problem, uncapped: Solution) -> bool:
    """Whether a solution that was found without regard to capacity keeps within it.

    Raises if even the largest sites cannot hold the demand. If a shortfall is allowed, it raises
    only where no row fits at all.
    """
    if not overloads(problem, uncapped):
        return True
    sites, loads = problem.sites, problem.loads * uncapped.served
    kept = pick_largest(problem, sites.closable, problem.kept_count)
    largest = np.concatenate([sites.required, kept, _find_largest_new(problem)])
    lightest = loads[uncapped.served & (problem.given.weights > 0)].min(initial=np.inf)
    if not problem.shortfall or lightest > sites.capacity(largest).max():
        check_capacity(loads, sites.capacity(largest))
    return False


def is_overcrowded(problem: Problem, rough: Solution) -> bool:
    """Whether a rough solution overflows so much that the best without capacity would too."""
    served_load = problem.loads[rough.served].sum()
    return bool(_measure_overflow(problem, rough) > tuning.OVERCROWDED_SHARE * served_load)


def cannot_relieve(problem: Problem, today: Solution) -> bool:
    """Whether the existing facilities overflow by more than any new sites hold.

    That proves that no plan fits in which everybody goes to the nearest center.
    """
    return _measure_overflow(problem, today) > measure_new_room(problem)


def measure_new_room(problem: Problem) -> float:
    """The most that the new centers can hold together."""
    return float(problem.sites.capacity(_find_largest_new(problem)).sum())


def _find_largest_new(problem: Problem) -> Ints:
    sites = problem.sites
    new = np.full(problem.new_count, NO_SITE) if sites.anywhere else sites.candidates
    return pick_largest(problem, new, problem.new_count)


def _measure_overflow(problem: Problem, solution: Solution) -> float:
    limits = problem.sites.capacity(solution.sites) * (1 + tuning.ROUNDING)
    served = solution.served
    loads = sums_by(solution.labels[served], problem.loads[served], len(limits))
    return float(np.maximum(loads - limits, 0).sum())


def pick_largest(problem: Problem, sites: Ints, count: int) -> Ints:
    """Return the `count` sites that hold most. Of equals, the earlier ones win."""
    return sites[np.argsort(-problem.sites.capacity(sites), kind="stable")[:count]]
