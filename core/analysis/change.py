"""What changes between two plans for the same demand."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import SILENT
from ..unserved import unserved_trip_length

# Under a capacity that binds, every plan that is compared needs an allocation of its own.
FEW_REALLOCATED = 4  # This many allocations take no longer than the search did.
MOST_REALLOCATED = 30  # More allocations than this would take minutes.
# All allocations together may have this many pairs of a row and a center.
REALLOCATION_WORK = 60_000_000


class TripsAndStates(NamedTuple):
    """How each row fares under a plan."""

    distances: Floats  # They are infinite where there is no center.
    states: Floats  # The objective judges by these. For most objectives they are the distances.

    @classmethod
    def of(cls, solution: Solution) -> TripsAndStates:
        """Take both from a solution."""
        return cls(solution.distances, solution.states)


class Change(NamedTuple):
    """How much better one plan is than another.

    Attributes:
        gain: The gain in the objective's value. It is NaN if the other plan has no value.
        served: How much more weight has a center.
        shortening: By how much the mean trip falls for those whom both serve, or NaN for nobody.
    """

    gain: float
    served: float
    shortening: float


def measure_change(
    problem: Problem, weights: Floats, before: TripsAndStates, after: TripsAndStates
) -> Change:
    """Compare two plans. In a sum of trips, demand without a center counts as one long trip."""
    objective, penalty = problem.objective, np.inf
    had, has = (np.isfinite(each.distances) & (weights > 0) for each in (before, after))
    served, both = float(weights[has & ~had].sum() - weights[had & ~has].sum()), had & has
    shortening = np.nan
    if both.any():
        saved = before.distances[both] - after.distances[both]
        shortening = float(np.average(saved, weights=weights[both]))
    if not objective.MAXIMIZED:
        if not had.any():
            return Change(np.nan, served, shortening)
        if objective.CHARGES_UNSERVED and (had != has).any():
            penalty = unserved_trip_length(problem, SILENT)
    gain = objective.gain(weights, before.states, after.states, problem.resolution, penalty)
    return Change(gain, served, shortening)


def can_reallocate(problem: Problem, solution: Solution, times: int) -> bool:
    """Tell whether the demand can be allocated this often without holding the run up."""
    work = times * len(problem.given) * len(solution.sites)
    return times <= FEW_REALLOCATED or (times <= MOST_REALLOCATED and work <= REALLOCATION_WORK)


def weigh_served_by_all(solutions: list[Solution], weights: Floats) -> Floats | None:
    """Return the weights, with 0 for rows that some solution leaves out. None if all agree."""
    always = np.logical_and.reduce([each.served for each in solutions])
    ever = np.logical_or.reduce([each.served for each in solutions])
    return weights * always if weights[ever & ~always].any() else None


def measure_demand_before(before: Solution, after: Solution, weights: Floats) -> Floats:
    """Find what each of the centers `after` served `before`. A new one served nothing."""
    loads = before.demand_by_center(weights)
    return np.append(loads[np.searchsorted(before.kept, after.kept)], np.zeros(len(after.new)))
