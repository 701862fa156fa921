"""The search for centers under capacity, for the most demand covered or the shortest longest trip.

1. With a few rows and sites, try every choice (`few_rows`).
2. Otherwise start from the given plans, and search for sites with divisible rows (`cover_search`).
   If there are too many sites to try, search again among those around the best.
3. Allocate the whole rows to the best few choices (`whole_rows`), and keep the best plan. Where
   each center holds only a few, choose the sites again along with those rows (`site_offer`).
4. Move each center to suit its rows (`on_sites`, `anywhere`), and allocate again, while that helps.
   For the longest trip, the centers first shorten that, and then the travel (`longest`).
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ....errors import NoPacking
from ....model.candidates import list_usable_candidates
from ....model.options import Effort
from ....model.problem import Problem
from ....model.solution import Solution
from ....objectives.coverage import CoveredDemand
from ....progress import Progress
from ....travel.costs import Costs
from ....unserved import measure_long_trip
from ...choice import places_free_centers
from ..allocation.transportation import Amounts
from ..enumeration import can_enumerate
from ..rows import build_allocated_solution, unmerged_demand
from .anywhere import FreePlacer
from .longest import shorten_longest_trip
from .on_sites import SitePlacer
from .search import LimitSearch
from .whole_rows import LimitAllocator


def place_with_limit(
    problem: Problem,
    fitting: Solution,
    others: list[Solution],
    effort: Effort,
    progress: Progress,
) -> Solution:
    """Solve the problem from a `fitting` plan, and from `others` that may lack centers or room."""
    rows = Costs.uncapped(problem, unmerged_demand(problem, fitting.distances, progress))
    free = places_free_centers(problem) and problem.new_count > 0
    placer = (FreePlacer if free else SitePlacer)(rows, Amounts.of(problem, rows.demand))
    rng, long_trip = np.random.default_rng(effort.seed), measure_long_trip(problem, progress)
    allocator = LimitAllocator(placer, long_trip, rng)
    covering = isinstance(problem.objective, CoveredDemand)
    limit = problem.objective.radius + problem.resolution if covering else None
    search = LimitSearch(allocator, limit, effort.multiple, progress)

    starts = [placer.centers_of(each) for each in (fitting, *others)]
    usable = list_usable_candidates(problem, capped=True) if problem.new_count else fitting.new
    exact = can_enumerate(problem, len(rows), fitting.new if free else usable)
    if exact:
        best = search.try_every_choice(usable)
    else:
        first = allocator.measure(starts[0], fitting.labels[rows.demand.rows], progress)
        search_on = search.cover_most if covering else partial(shorten_longest_trip, search)
        best = search_on(first, starts)
    if not allocator.is_complete(best):
        raise NoPacking(proven=exact)
    if not exact and search.is_worth_repacking(best):
        best = search.repack(best)
    if free or not exact:
        best = search.lower_travel(best)
    found = build_allocated_solution(problem, best.centers, rows.demand.rows, best.labels, progress)
    return replace(found, bound=found.value) if exact and not free else found
