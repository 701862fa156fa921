"""Which candidate sites are worth considering."""

from __future__ import annotations

import numpy as np

from ..arrays import Ints, run_starts
from ..geometry.nearest import find_nearest
from ..objectives.base import MultiCenterObjective
from .problem import Problem


def list_usable_candidates(problem: Problem, *, capped: bool = False) -> Ints:
    """List the candidates that could serve anybody, in an order independent of their layer's.

    Of several candidates on one spot only the cheapest counts, and one on the spot of a required
    site is left out. If centers are `capped` by their capacity, a dearer candidate on the same
    spot counts too if it holds more, and so does one beside a required site that can fill up.
    Where more than the nearest center matters, a second one on a spot helps, so all count.
    """
    sites, rows = problem.sites, problem.sites.candidates
    if sites.anywhere or not problem.travel.by_position or not len(rows):
        return rows
    if isinstance(problem.objective, MultiCenterObjective):
        return rows[np.lexsort((-sites.size(rows), *sites.points[rows].T[::-1]))]
    spots = np.unique(sites.points[rows], axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort((-sites.capacities[rows], sites.opening_cost(rows), spots))
    rows, spots = rows[order], spots[order].astype(np.int64)
    sizes = np.unique(sites.capacities[rows], return_inverse=True)[1] if capped else 0
    # The key rises with the spot, and within a spot only where a site holds more than all before.
    rows = rows[run_starts(np.maximum.accumulate(spots * len(rows) + sizes))]
    required = sites.required
    if capped:
        required = required[np.isinf(sites.capacities[required])]
    if len(required):
        taken = sites.points[required]
        apart = find_nearest(sites.points[rows], taken)[1]
        rows = rows[apart > problem.given.space.resolution(taken)]
    return rows
