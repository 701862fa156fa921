"""The swap search among sites, for any cost of a trip: on candidates, on roads, or in a matrix."""

from __future__ import annotations

from functools import partial

import numpy as np

from ...arrays import Ints
from ...model.options import Effort
from ...model.problem import Problem
from ...objectives.base import Objective, TripSum, charge_unserved
from ...objectives.coverage import outweighing
from ...progress import Progress
from ...travel.costs import Costs
from ..cost_table import TABLE_ENTRIES, CostTable
from ..quotas import Quotas
from ..site_samples import sample_replacements
from .polish import ROUNDS, polish
from .search import search_table


def improve_by_swaps(
    table: CostTable, problem: Problem, start: Ints, effort: Effort, progress: Progress
) -> Ints:
    """Return sites that score no worse than `start` by the problem's objective and tie-break."""
    places, rng = table.places, np.random.default_rng(effort.seed)
    # The tie-break may hold trips to their present length, so it must see the table's own numbers.
    if table.fine is None:
        trips = table.distances[:, table.find_columns(start)].min(axis=1)
    else:
        trips = places.trips(start, progress)
    trips = charge_unserved(trips, problem.penalty)
    objective = problem.objective.with_tie_break(places.weights, trips, problem.resolution)

    if not isinstance(objective, TripSum):
        found = _search_samples(table, problem, objective, start, effort, progress)
    elif table.fine is None:
        costs = table.weighted_costs(objective, _choose_finite_penalty(table, objective, problem))
        quotas, slots = Quotas.of(problem, table.columns), table.find_columns(start)
        found = table.columns[search_table(costs, slots, quotas, effort, progress)]
    else:
        found = polish(table.fine.priced_by(objective), start, table.usable, rng, progress)
    return min(start, found, key=partial(places.score, problem.objective, progress=progress))


def _choose_finite_penalty(table: CostTable, objective: TripSum, problem: Problem) -> float:
    """Price a unit of unserved demand. If serving comes first, that outweighs all other costs."""
    if np.isfinite(penalty := objective.cost_of_unserved(problem.penalty)):
        return penalty
    longest = table.distances.max(where=np.isfinite(table.distances), initial=0)
    weights = table.cells.weights
    return outweighing(float(objective.cost(np.array(longest)) * weights.sum()), weights)


def _search_samples(
    table: CostTable,
    problem: Problem,
    objective: Objective,
    chosen: Ints,
    effort: Effort,
    progress: Progress,
) -> Ints:
    """Search the table's sites, and then samples of sites around the chosen, on finer cells."""
    rng, cells, sites = np.random.default_rng(effort.seed), table.cells, table.columns
    rank = partial(table.places.score, objective, progress=progress)
    for turn in range(1 if table.fine is None else ROUNDS):
        if turn:
            sites, effort = sample_replacements(problem, chosen, table.usable, rng), Effort(0, 0)
            cells = table.places.coreset(TABLE_ENTRIES // (len(sites) + 1), progress)[0]
        sites = np.union1d(sites, chosen)
        slots, quotas = np.searchsorted(sites, chosen), Quotas.of(problem, sites)
        found = sites[_search_cells(cells, objective, sites, slots, quotas, effort, progress)]
        if rank(found) < rank(chosen):
            chosen = found
        elif turn:
            break
    return chosen


def _search_cells(
    cells: Costs,
    objective: Objective,
    sites: Ints,
    start: Ints,
    quotas: Quotas,
    effort: Effort,
    progress: Progress,
) -> Ints:
    """Run the swap search on a table of these cells and sites, and return positions in `sites`."""
    costs = objective.cost(cells.table(sites, progress))
    costs = charge_unserved(costs, objective.cost_of_unserved(cells.problem.penalty))
    return search_table(costs * cells.weights[:, None], start, quotas, effort, progress)
