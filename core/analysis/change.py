"""What changes between two plans for the same demand."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..anywhere import with_spots
from ..arrays import NO_CENTER, Floats, Ints, sums_by
from ..model.objectives import LongestDistance
from ..model.problem import Problem
from ..model.solution import NO_SITE, Solution
from ..progress import SILENT
from ..unserved import long_trip

# Under a capacity that binds, every plan that is compared needs an allocation of its own.
FEW_REALLOCATED = 4  # So few new centers or closures take no longer than the search for them.
MOST_REALLOCATED = 30  # This many take some tens of seconds,
REALLOCATION_WORK = 60_000_000  # and so do this many pairs of a row and a center in all.


class Change(NamedTuple):
    """How much better one plan is than another."""

    gain: float  # in the objective's value; NaN if the other plan serves nobody
    served: float  # how much more weight has a center
    shortening: float  # of the mean trip of the demand that both serve; NaN if there is none


def change(problem: Problem, weights: Floats, before: Floats, after: Floats) -> Change:
    """From the trips `before` to those `after`, which are infinite where there is no center.

    In a sum of trips, demand without a center counts as one long trip. The longest trip is
    compared among the demand that has a center both times.
    """
    objective, penalty = problem.demand.objective, np.inf
    had, has = np.isfinite(before) & (weights > 0), np.isfinite(after) & (weights > 0)
    served, both = float(weights[has & ~had].sum() - weights[had & ~has].sum()), had & has
    shortening = np.nan
    if both.any():
        shortening = float(np.average(before[both] - after[both], weights=weights[both]))
    if not objective.MAXIMIZED:
        if not had.any():
            return Change(np.nan, served, shortening)
        if isinstance(objective, LongestDistance):
            weights = weights * both
        elif (had != has).any():
            penalty = long_trip(problem, SILENT)
    old, new = (
        objective.value(weights, trips, problem.resolution, penalty) for trips in (before, after)
    )
    return Change(new - old if objective.MAXIMIZED else old - new, served, shortening)


def can_reallocate(problem: Problem, solution: Solution, times: int) -> bool:
    """Whether the demand can be allocated so many times without holding the run up for long."""
    work = times * len(problem.given) * len(solution.sites)
    return times <= FEW_REALLOCATED or (times <= MOST_REALLOCATED and work <= REALLOCATION_WORK)


def served_by_all(solutions: list[Solution], weights: Floats) -> Floats | None:
    """The weights, with 0 for a row that some solution leaves out. None if all serve the same."""
    always = np.logical_and.reduce([each.served for each in solutions])
    ever = np.logical_or.reduce([each.served for each in solutions])
    return weights * always if weights[ever & ~always].any() else None


def demand_before(before: Solution, after: Solution, weights: Floats) -> Floats:
    """What each of the centers `after` served `before`. A new one served nothing."""
    loads = sums_by(before.labels - NO_CENTER, weights, len(before.sites) + 1)[1:]
    return np.append(loads[np.searchsorted(before.kept, after.kept)], np.zeros(len(after.new)))


def on_sites(problem: Problem, solution: Solution) -> tuple[Problem, Ints]:
    """The problem with a site for each new center, and those sites."""
    if NO_SITE not in solution.new:
        return problem, solution.new
    built = with_spots(problem, solution.centers[solution.existing_count :])
    return built, built.sites.candidates
