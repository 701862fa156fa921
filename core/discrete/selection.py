"""The p-median problem on a table of costs: a selection, and a proof of its quality."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..progress import SILENT, Progress
from . import tuning
from .lagrangian import Selection, profits, raise_bound
from .quotas import Quotas
from .swaps import descend, swap, swap_table


@dataclass(frozen=True)
class Effort:
    """How to search."""

    seed: int = 0
    multiple: float = 1  # of the standard search's work
    start: Selection | None = None  # of at most as many sites, from the same table


STANDARD = Effort()


def select(
    costs: Floats,
    count: int | Quotas,
    weights: Floats | None = None,
    effort: Effort = STANDARD,
    progress: Progress = SILENT,
) -> Selection:
    """Choose `count` columns of the (n, c) `costs` so that the rows' minima have the least sum.

    A row's costs include its weight. Cap them at what the row pays today to keep existing
    facilities. An infinite cost is a site that the row cannot reach: then the selection reaches
    as much of the `weights` as it can, and only then looks at the sum. To weigh one against the
    other, pass the costs through `with_penalties` first.
    """
    quotas = count if isinstance(count, Quotas) else Quotas.plain(count, costs.shape[1])
    reachable = np.isfinite(costs)
    if reachable.all():
        return _select(costs, quotas, effort, progress)
    weights = np.ones(len(costs)) if weights is None else weights
    longest = (costs.max(axis=1, where=reachable, initial=0) / weights).max() or 1
    longest += np.ptp(quotas.fees) / weights.min()
    weights, tried = weights * reachable.any(axis=1), []
    for multiple, stretch in zip(tuning.PENALTIES, progress.split(len(tuning.PENALTIES))):
        penalty = multiple * longest
        found = _select(
            np.where(reachable, costs, penalty * weights[:, None]), quotas, effort, stretch
        )
        paid = costs[:, found.sites].min(axis=1)
        total, unserved = paid[np.isfinite(paid)].sum(), weights[np.isinf(paid)].sum()
        total += quotas.fees[found.sites].sum()
        tried.append((replace(found, total=float(total), unserved=float(unserved)), penalty))
        if not unserved:
            break
        effort = replace(effort, start=found)
    best = min((found for found, _ in tried), key=lambda found: (found.unserved, found.total))
    bound = max(found.bound - penalty * best.unserved for found, penalty in tried)
    return replace(best, bound=min(bound, best.total))


def with_penalties(costs: Floats, penalties: Floats) -> Floats:
    """The costs, where a row that cannot reach every column never pays more than its penalty."""
    incomplete = np.isinf(costs).any(axis=1)
    if not incomplete.any():
        return costs
    return np.minimum(costs, np.where(incomplete, penalties, np.inf)[:, None])


def greedy(costs: Floats, start: Ints, quotas: Quotas, progress: Progress) -> Ints:
    """Add the site that saves most to `start`, until the quotas are met. Costs are finite."""
    paid = costs[:, start].min(axis=1) if len(start) else costs.max(axis=1)
    savings, sites = profits(costs, paid) - quotas.fees, start
    while len(allowed := quotas.unfilled(sites)):
        progress()
        sites = np.append(sites, site := allowed[savings[allowed].argmax()])
        rows = np.flatnonzero(costs[:, site] < paid)
        savings -= profits(costs[rows], paid[rows]) - profits(costs[rows], costs[rows, site])
        paid[rows] = costs[rows, site]
    return sites


def shake(costs: Floats, sites: Ints, quotas: Quotas, effort: Effort, progress: Progress) -> Ints:
    """Iterated local search: force a few swaps, descend, and keep what is no worse."""
    rng, count = np.random.default_rng(effort.seed), len(sites)
    if count in (1, costs.shape[1]):
        return quotas.best(-costs.sum(axis=0) - quotas.fees)
    best = descend(swap_table(costs, sites, quotas), progress.at(0))
    affordable = tuning.SHAKE_WORK * count // costs.size + 1
    shakes = effort.multiple * min(tuning.SHAKES, tuning.SHAKES_PER_CENTER * count, affordable)
    for stretch in progress.split(round(shakes)):
        trial = best.copy()
        for _ in range(rng.integers(*tuning.SHAKE_SWAPS)):
            site = rng.choice(np.setdiff1d(np.arange(costs.shape[1]), trial.sites))
            swap(trial, int(trial.loss[:, site].argmin()), site)
        if descend(trial, stretch.at(0)).total <= best.total:
            best = trial
    return best.sites


def _select(costs: Floats, quotas: Quotas, effort: Effort, progress: Progress) -> Selection:
    if quotas.count in (1, costs.shape[1]):
        sites = quotas.best(-costs.sum(axis=0) - quotas.fees)
        total = _total(costs, quotas, sites)
        prices = costs.max(axis=1) if quotas.count == 1 else costs.min(axis=1)
        return Selection(sites, total, total, prices)
    start = effort.start
    sites = greedy(costs, start.sites if start else np.empty(0, np.intp), quotas, progress.at(0))
    # The prices of a single site are not those of a bound.
    known = start.prices if start and len(start.sites) > 1 else None
    table, share = swap_table(costs, sites, quotas), min(effort.multiple, 1)
    found, core_sites = raise_bound(table, quotas, known, share, progress.part(0, 0.7))
    if found.proven or len(core_sites) == quotas.count:
        return found
    core, narrow = costs.take(core_sites, axis=1), quotas.take(core_sites)
    sites = np.searchsorted(core_sites, found.sites)
    sites = core_sites[shake(core, sites, narrow, effort, progress.part(0.7, 1))]
    total = _total(costs, quotas, sites)
    return Selection(sites, total, min(found.bound, total), found.prices)


def _total(costs: Floats, quotas: Quotas, sites: Ints) -> float:
    return float(costs[:, sites].min(axis=1).sum() + quotas.fees[sites].sum())
