"""The least travel among the plans that keep the longest trip, on a table.

This is the swap search, with a surcharge on each trip that is too long. Single swaps seldom lead
from one cover to another, so each perturbation ends with a search for a set cover.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...model.options import Effort
from ...progress import Progress
from ..quotas import Quotas
from ..swap_search.prices import NearestPrices
from ..swap_search.search import descend, search_table
from .tabu_search import SetCoverSearch

PERTURBATIONS = 50  # With this many, different seeds agree on the travel of a city by road.
# On a large table, the perturbations are at most this number divided by the entries of one swap.
PERTURBATION_WORK = 3_000_000
MOVED = (1, 4)  # A perturbation moves 1 to 3 centers to random columns.
REPAIR_SWAPS = 200  # A perturbation is given up if this many swaps do not cover every row again.


def lower_travel(
    costs: Floats, covers: Mask, start: Ints, quotas: Quotas, effort: Effort, progress: Progress
) -> Ints:
    """Improve on `start`. The finite `costs` include the surcharge on rows that are left out."""
    if len(start) in (1, costs.shape[1]):
        return search_table(costs, start, quotas, effort, progress)
    rng, groups = np.random.default_rng(effort.seed), quotas.groups
    best = descend(NearestPrices(costs, start, quotas), progress)
    rounds = min(PERTURBATIONS, PERTURBATION_WORK // best.swap_work + 1)
    for _ in range(round(effort.multiple * rounds)):
        plan = best.sites.copy()
        for slot in rng.permutation(len(plan))[: rng.integers(*MOVED)]:
            closed = np.setdiff1d(np.flatnonzero(groups == groups[plan[slot]]), plan)
            plan[slot] = rng.choice(closed) if len(closed) else plan[slot]
        found = SetCoverSearch(rng, progress).find_columns(covers, groups, plan, REPAIR_SWAPS)
        if found is None:
            continue
        trial = descend(NearestPrices(costs, found, quotas), progress)
        if trial.rank <= best.rank:
            best = trial
    return best.sites
