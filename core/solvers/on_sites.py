"""Choosing among sites: candidates, the spots on a road network, or the columns of a matrix.

1. Measure a table of distances that is small enough to search.
2. Solve the p-median problem, for the objective itself if it is a sum of trips, and otherwise for
   the least total distance, as a start.
3. Run the swap search for the objective and its tie-break, unless step 2 left it nothing to do.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Ints
from ..errors import TooFewSites
from ..model.candidates import list_usable_candidates
from ..model.options import Effort, Options
from ..model.problem import Problem
from ..model.solution import Solution, build_solution
from ..objectives.base import LloydObjective, TripSum
from ..objectives.total_distance import TOTAL_DISTANCE
from ..progress import Progress
from .cost_table import TABLE_ERROR, CostTable
from .p_median.search import PMedianSearch
from .spots import check_enough_places
from .swap_search.on_sites import improve_by_swaps

# In a series, each count starts from the one before. So the p-median needs only the first share of
# the usual work. Other objectives get the second, since their optima change more between counts.
SERIES_P_MEDIAN_EFFORT, SERIES_OBJECTIVE_EFFORT = 0.03, 0.25
QUICK_TABLE = 10_000  # A table of this many entries is so quick that it gets all of the work.
TIE_BREAK_EFFORT = 0.1  # A search that can only break ties gets this share of the work.


class SiteSolver:
    """Chooses new sites and closures together, for any objective and any kind of travel."""

    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        self.problem, self._effort = problem, Effort(options.seed, options.effort)
        self._usable = list_usable_sites(problem)
        if not len(self._usable):
            return
        self._table = CostTable.of(problem, self._usable, progress)
        trip_sum = problem.objective if isinstance(problem.objective, TripSum) else TOTAL_DISTANCE
        self._p_median = PMedianSearch(self._table, trip_sum, options.seed)
        self._last_p_median = self._last = self._usable[:0]

    def solve(self, progress: Progress, share: float = 1) -> Solution:
        """Solve with this `share` of the usual work. Among named sites, the answer has a bound."""
        problem, effort = self.problem, self._effort.scaled(share)
        if not len(self._usable):
            return build_choice(problem, self._usable, self._usable, progress)
        start = self._p_median.choose(problem, effort, progress)
        chosen = self._improve(problem, start, effort, progress)
        solution = build_choice(problem, chosen, self._usable, progress)
        sites_are_sampled = problem.sites.anywhere and problem.new_count
        if sites_are_sampled or self._p_median.trip_sum is not problem.objective:
            return solution
        bound, places = self._p_median.bound(start, progress), self._table.places
        if bound is not None and problem.objective.MAXIMIZED:
            return _with_bound(solution, float(places.weights.sum()) - bound, 0)
        # The table leaves out the demand that reaches no site at all.
        penalty, unavoidable = problem.objective.cost_of_unserved(problem.penalty), 0.0
        if len(places) < len(problem.demand) and np.isfinite(penalty):
            unavoidable = float(problem.demand.weights.sum() - places.weights.sum()) * penalty
        return _with_bound(solution, bound, unavoidable)

    def solve_next(self, problem: Problem, progress: Progress) -> Solution:
        """Solve for one more new center than in the last call. The answer is never worse."""
        rank, p_median = partial(self._table.places.score, progress=progress), self._p_median
        share = float(np.clip(QUICK_TABLE / self._table.distances.size, SERIES_P_MEDIAN_EFFORT, 1))
        fresh = p_median.choose(problem, self._effort.scaled(share), progress)
        # A short search may miss what the last count found, so that plan competes too.
        grown = with_one_more(self._last_p_median, fresh)
        start = self._last_p_median = min(fresh, grown, key=partial(rank, p_median.trip_sum))
        if not isinstance(problem.objective, LloydObjective):
            grown = with_one_more(self._last, start)
            start = min(start, grown, key=partial(rank, problem.objective))
        effort = self._effort.scaled(SERIES_OBJECTIVE_EFFORT)
        self._last = self._improve(problem, start, effort, progress)
        return build_choice(problem, self._last, self._usable, progress)

    def _improve(self, problem: Problem, start: Ints, effort: Effort, progress: Progress) -> Ints:
        """Take step 3. The result scores no worse than `start`."""
        if isinstance(problem.objective, LloydObjective):
            return start
        return improve_by_swaps(self._table, problem, start, effort, progress)


def list_usable_sites(problem: Problem) -> Ints:
    """List the closable facilities that may stay, and the candidates. Raise if they are too few."""
    candidates = list_usable_candidates(problem)
    if problem.new_count > len(candidates):
        raise TooFewSites(problem.new_count, len(candidates))
    if problem.sites.anywhere:
        check_enough_places(problem)
    closable = problem.sites.closable if problem.kept_count else candidates[:0]
    return np.append(closable, candidates if problem.new_count else candidates[:0])


def build_choice(problem: Problem, chosen: Ints, usable: Ints, progress: Progress) -> Solution:
    """Build the solution with the `chosen` sites. It is forced if they are all the usable ones."""
    solution = build_solution(problem, chosen, progress)
    return replace(solution, forced=len(chosen) == len(usable))


def with_one_more(sites: Ints, others: Ints) -> Ints:
    """Return the sites, and one of the `others` that is not among them."""
    return np.append(sites, np.setdiff1d(others, sites)[0])


def _with_bound(solution: Solution, bound: float | None, unavoidable: float) -> Solution:
    """Give the solution the table's `bound`, plus the `unavoidable` penalty that it leaves out."""
    if bound is None:
        return solution
    bound += unavoidable
    # The table's lengths may differ from the reported ones in the seventh digit.
    if abs(bound - solution.value) <= TABLE_ERROR * (solution.value - unavoidable):
        bound = solution.value
    return replace(solution, bound=bound, unavoidable=unavoidable)
