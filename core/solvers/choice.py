"""Which solver takes which problem, and which problems none of them supports."""

from __future__ import annotations

from typing import Protocol

from ..errors import Unsupported
from ..model.candidates import list_usable_candidates
from ..model.options import Options
from ..model.problem import Problem
from ..model.solution import Solution
from ..objectives.base import LloydObjective, MultiCenterObjective
from ..objectives.coverage import CoveredDemand
from ..objectives.longest_trip import LongestDistance
from ..progress import Progress
from .anywhere import AnywhereSolver
from .covering.anywhere import CoverAnywhere
from .covering.on_sites import CoverOnSites
from .kmeans.solver import KMeansSolver
from .multi_center.solver import MultiCenterSolver
from .on_sites import SiteSolver
from .p_center.anywhere import PCenterAnywhere
from .p_center.on_sites import PCenterOnSites
from .relocation import find_least_travel
from .spots import has_free_centers

# Under a capacity, these objectives are solved by limiting the trips that count.
AIMS_WITH_LIMIT = (CoveredDemand, LongestDistance)


class Solver(Protocol):
    """A solver that has been prepared for one problem. It leaves capacity aside."""

    def solve(self, progress: Progress) -> Solution:
        """Solve that problem."""

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve it for 1, 2, … new centers in turn, each time starting from the last answer."""


def choose_solver(problem: Problem, options: Options, progress: Progress) -> Solver:
    """Prepare the most specialised solver that supports the problem."""
    if isinstance(problem.objective, MultiCenterObjective):
        return MultiCenterSolver(problem, options, progress)
    free, has_choice = places_free_centers(problem), problem.new_count or problem.kept_count
    if has_choice and isinstance(problem.objective, CoveredDemand):
        return (CoverAnywhere if free else CoverOnSites)(problem, options, progress)
    if has_choice and isinstance(problem.objective, LongestDistance):
        if free:
            return PCenterAnywhere(problem, options)
        return PCenterOnSites(problem, options, progress)
    if not free:
        return SiteSolver(problem, options, progress)
    if isinstance(problem.objective, LloydObjective) or not problem.new_count:
        return KMeansSolver(problem, options)
    return AnywhereSolver(problem, options, progress)


def solve_without_capacity(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Open the new centers and make the closures, as if no center ever filled up."""
    if isinstance(problem.objective, LloydObjective) and places_free_centers(problem):
        return find_least_travel(problem, options, progress)
    return choose_solver(problem, options, progress).solve(progress)


def places_free_centers(problem: Problem) -> bool:
    """Whether a solver for free centers applies. Closures alone are a choice among sites."""
    return has_free_centers(problem) and bool(problem.new_count or not problem.close_count)


def count_useful_centers(problem: Problem) -> int:
    """Count the new centers that could be of use, if none ever filled up."""
    return problem.max_new if problem.sites.anywhere else len(list_usable_candidates(problem))


def check_capacity_supported(problem: Problem) -> None:
    """Raise `Unsupported` for a capacity with an objective that the capacity solver lacks."""
    objective = problem.objective
    supported = isinstance(objective, LloydObjective) or type(objective) in AIMS_WITH_LIMIT
    if problem.has_capacity and not supported:
        raise Unsupported(problem.objective.NAME, Unsupported.CAPACITY)


def check_opening_costs(problem: Problem) -> None:
    """Refuse opening costs that differ between sites, unless the objective has a price too."""
    if problem.new_count and problem.sites.opening_costs_differ:
        if not problem.objective.HAS_PRICE:
            raise Unsupported(problem.objective.NAME, Unsupported.OPENING_COSTS)
        if not 0 < problem.travel_price < float("inf"):
            raise ValueError("the price of travel must be finite and above zero")
