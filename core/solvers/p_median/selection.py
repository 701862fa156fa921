"""The p-median problem on a table of costs.

The model is to choose p columns so that the sum of each row's least cost among them, plus the
columns' fees, is least.

1. Choose greedily, and swap while that helps.
2. Raise the Lagrangian bound, which also finds better columns and rules out most of the others.
3. If a gap is left, perturb the choice among the columns that were not ruled out.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...model.options import STANDARD_EFFORT, Effort
from ...progress import SILENT, Progress
from ..quotas import Quotas
from ..subgradient import PROVEN
from ..swap_search.search import choose_greedily, search_table
from .lagrangian import ROUGH_GAP, Selection, raise_bound
from .tables import DenseTable

# Where serving the most demand comes first, a missing route costs this many longest trips. A small
# penalty keeps the bound tight, so the next is tried only while demand is left out.
PENALTIES = (4, 4e2, 4e4, 4e6)
# In a series, a search inherits what the last count's perturbations found, and so makes only this
# share of its own.
GROWN_PERTURBATIONS = 0.5


def select(
    costs: Floats,
    count: int | Quotas,
    weights: Floats | None = None,
    effort: Effort = STANDARD_EFFORT,
    progress: Progress = SILENT,
    start: Selection | None = None,
    *,
    rough: bool = False,
) -> Selection:
    """Choose `count` columns of the (n, c) `costs`, which include the rows' weights.

    An infinite cost is a missing route. The selection then reaches as much of the `weights` as it
    can, and only after that looks at the sum. `start` is a selection of at most as many columns
    from the same table. For `rough`, see `raise_bound`.
    """
    quotas = count if isinstance(count, Quotas) else Quotas.plain(count, costs.shape[1])
    reachable = np.isfinite(costs)
    if reachable.all():
        return _select_finite(costs, quotas, start, effort, rough, progress)
    weights = np.ones(len(costs)) if weights is None else weights
    longest = (costs.max(axis=1, where=reachable, initial=0) / weights).max() or 1
    longest += np.ptp(quotas.fees) / weights.min()
    weights, tried = weights * reachable.any(axis=1), []
    for penalty in longest * np.array(PENALTIES):
        penalized = np.where(reachable, costs, penalty * weights[:, None])
        start = _select_finite(penalized, quotas, start, effort, rough, progress)
        paid = costs[:, start.sites].min(axis=1)
        total = paid[np.isfinite(paid)].sum() + quotas.fees[start.sites].sum()
        unserved = float(weights[np.isinf(paid)].sum())
        tried.append((replace(start, total=float(total), unserved=unserved), penalty))
        if not unserved:
            break
    best = min((found for found, _ in tried), key=lambda found: (found.unserved, found.total))
    bound = max(found.bound - penalty * best.unserved for found, penalty in tried)
    return replace(best, bound=min(bound, best.total))


def select_greedily(costs: Floats, quotas: Quotas, progress: Progress) -> Ints:
    """Choose columns as a start for another search. A missing route counts as a long trip."""
    longest = costs.max(where=np.isfinite(costs), initial=0) or 1
    finite = np.minimum(costs, PENALTIES[0] * longest)
    return choose_greedily(finite, np.empty(0, np.intp), quotas, progress)


def _select_finite(
    costs: Floats,
    quotas: Quotas,
    start: Selection | None,
    effort: Effort,
    rough: bool,
    progress: Progress,
) -> Selection:
    if quotas.count in (1, costs.shape[1]):
        sites = quotas.best(-costs.sum(axis=0) - quotas.fees)
        total = _sum_costs(costs, quotas, sites)
        prices = costs.max(axis=1) if quotas.count == 1 else costs.min(axis=1)
        return Selection(sites, total, total, prices, sites)
    sites = choose_greedily(costs, start.sites if start else np.empty(0, np.intp), quotas, progress)
    # The prices that prove a single site optimal are a poor start for two.
    known = start.prices if start and len(start.sites) > 1 else None
    share = min(effort.multiple, 1)
    found = raise_bound(DenseTable(costs), sites, quotas, known, share, progress, rough=rough)
    core = found.core
    if found.gap <= (ROUGH_GAP if rough else PROVEN) or len(core) == quotas.count:
        return found
    if start and len(start.sites) < quotas.count and effort.multiple < 1:
        effort = effort.scaled(GROWN_PERTURBATIONS)
    sites = np.searchsorted(core, found.sites)
    sites = core[search_table(costs.take(core, axis=1), sites, quotas.take(core), effort, progress)]
    total = _sum_costs(costs, quotas, sites)
    return replace(found, sites=sites, total=total, bound=min(found.bound, total))


def _sum_costs(costs: Floats, quotas: Quotas, sites: Ints) -> float:
    return float(costs[:, sites].min(axis=1).sum() + quotas.fees[sites].sum())
