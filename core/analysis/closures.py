"""What each closure does: its harm, and where the facility's demand goes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import NO_CENTER, Floats, sums_by
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..solve import solve
from ..solvers.capacity.overflow import overloads
from ..solvers.spots import place_on_sites
from .change import Change, TripsAndStates, can_reallocate, measure_change


@dataclass(frozen=True)
class Closure:
    """What closing one facility does, given the rest of the plan."""

    site: int
    demand: float  # It serves this weight today.
    goes_to: Floats  # (k,) Each of the plan's centers takes this much of that.
    unserved: float  # This much of it is left without a center.
    # The plan would be this much better with the facility kept. It is None if too slow to find.
    harm: Change | None


def assess_closures(
    problem: Problem, before: Solution, after: Solution, options: Options, progress: Progress
) -> list[Closure]:
    """Assess each facility that closes, in the sites' order. `before` is today's solution."""
    closed, weights, found = after.closed(problem), problem.given.weights, list[Closure]()
    if not len(closed):
        return []
    built, new = place_on_sites(problem, after)
    # A facility that is kept may give a route to more demand than it holds.
    built = replace(built.requiring(new).with_new_count(0), shortfall=True)
    affordable = can_reallocate(problem, after, len(closed))
    for site in closed:
        own = weights * (before.served & (before.sites[before.labels] == site))
        unserved, *moved = sums_by(after.labels - NO_CENTER, own, len(after.sites) + 1)
        with_it, harm = built.after_closing(closed[closed != site]), None
        if affordable or not _needs_allocation(with_it, options, progress):
            kept = solve(with_it, options, progress)
            harm = measure_change(
                problem, weights, TripsAndStates.of(after), TripsAndStates.of(kept)
            )
            # Allocation is a search, so the plan with one more center may seem a hair worse.
            harm = harm._replace(gain=max(harm.gain, 0), served=max(harm.served, 0))
        found.append(Closure(int(site), float(own.sum()), np.array(moved), float(unserved), harm))
    return found


def _needs_allocation(problem: Problem, options: Options, progress: Progress) -> bool:
    """Tell whether some center is overloaded when everybody goes to the nearest."""
    if not problem.has_capacity:
        return False
    unlimited = replace(problem, sites=problem.sites.with_capacities(np.inf, np.inf))
    return overloads(problem, solve(unlimited, options, progress))
