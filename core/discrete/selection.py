"""The p-median problem on a table of costs: a selection, and a proof of its quality."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..progress import SILENT, Progress
from . import tuning
from .lagrangian import Selection, profits, raise_bound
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
    count: int,
    weights: Floats | None = None,
    effort: Effort = STANDARD,
    progress: Progress = SILENT,
) -> Selection:
    """Choose `count` columns of the (n, c) `costs` so that the rows' minima have the least sum.

    A row's costs include its weight. Cap them at what the row pays today to keep existing
    facilities. An infinite cost is a site that the row cannot reach: then the selection reaches
    as much of the `weights` as it can, and only then looks at the sum.
    """
    reachable = np.isfinite(costs)
    if reachable.all():
        return _select(costs, count, effort, progress)
    weights = np.ones(len(costs)) if weights is None else weights
    longest = (costs.max(axis=1, where=reachable, initial=0) / weights).max() or 1
    weights, tried = weights * reachable.any(axis=1), []
    for multiple, stretch in zip(tuning.PENALTIES, progress.split(len(tuning.PENALTIES))):
        penalty = multiple * longest
        found = _select(
            np.where(reachable, costs, penalty * weights[:, None]), count, effort, stretch
        )
        paid = costs[:, found.sites].min(axis=1)
        total, unserved = paid[np.isfinite(paid)].sum(), weights[np.isinf(paid)].sum()
        tried.append((replace(found, total=float(total), unserved=float(unserved)), penalty))
        if not unserved:
            break
        effort = replace(effort, start=found)
    best = min((found for found, _ in tried), key=lambda found: (found.unserved, found.total))
    bound = max(found.bound - penalty * best.unserved for found, penalty in tried)
    return replace(best, bound=min(bound, best.total))


def greedy(costs: Floats, start: Ints, count: int, progress: Progress) -> Ints:
    """Add the site that saves most to `start`, until there are `count`. Costs are finite."""
    paid = costs[:, start].min(axis=1) if len(start) else costs.max(axis=1)
    savings, sites = profits(costs, paid), start.tolist()
    savings[start] = -np.inf
    while len(sites) < count:
        progress()
        sites.append(site := int(savings.argmax()))
        rows = np.flatnonzero(costs[:, site] < paid)
        savings -= profits(costs[rows], paid[rows]) - profits(costs[rows], costs[rows, site])
        paid[rows], savings[site] = costs[rows, site], -np.inf
    return np.array(sites, np.intp)


def _select(costs: Floats, count: int, effort: Effort, progress: Progress) -> Selection:
    if count in (1, costs.shape[1]):
        sites = np.argsort(costs.sum(axis=0), kind="stable")[:count]
        paid = costs[:, sites].min(axis=1)
        prices = costs.max(axis=1) if count == 1 else paid
        return Selection(sites, float(paid.sum()), float(paid.sum()), prices)
    start = effort.start
    sites = greedy(costs, start.sites if start else np.empty(0, np.intp), count, progress.at(0))
    # The prices of a single site are not those of a bound.
    known = start.prices if start and len(start.sites) > 1 else None
    found, core_sites = raise_bound(
        costs, sites, known, min(effort.multiple, 1), progress.part(0, 0.7)
    )
    if found.proven or len(core_sites) == count:
        return found
    core = costs.take(core_sites, axis=1)
    sites = _shake(core, np.searchsorted(core_sites, found.sites), effort, progress.part(0.7, 1))
    total = float(core[:, sites].min(axis=1).sum())
    return Selection(core_sites[sites], total, min(found.bound, total), found.prices)


def _shake(costs: Floats, sites: Ints, effort: Effort, progress: Progress) -> Ints:
    """Iterated local search: force a few swaps, descend, and keep what is no worse."""
    rng, best, count = np.random.default_rng(effort.seed), swap_table(costs, sites), len(sites)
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
