"""From places and candidate sites to cost tables of a bounded size, and back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks
from ..demand import Demand, Objective
from ..errors import TooFewSites
from ..nearest import nearest, squared_distances
from ..problem import Problem
from ..progress import Progress
from ..result import travel
from ..summary import split, summarise
from .selection import lower_bound, profits, select
from .swaps import descend, open_sites

TABLE = 3_000_000  # entries in the cost table of up to 2,500 sites; more places become cells
NEARBY = 8  # sites around each chosen one that are tried again on finer cells


@dataclass(frozen=True)
class Choice:
    """Rows of the sites, and a total that no choice can beat."""

    sites: Ints
    bound: float


def free_sites(problem: Problem, candidates: Floats, capacities: Floats | float = np.inf) -> Ints:
    """Rows of the distinct candidates, ordered by position.

    One under a fixed center is left out, unless that center has a capacity and may need help.
    """
    rows = np.unique(candidates, axis=0, return_index=True)[1]
    boundless = problem.fixed[np.broadcast_to(np.isinf(capacities), len(problem.fixed))]
    if len(boundless):
        rows = rows[nearest(candidates[rows], boundless)[1] > problem.resolution]
    return rows


def choose(
    problem: Problem, sites: Floats, count: int, seed: int, effort: int, progress: Progress
) -> Choice:
    """The best `count` of the distinct `sites` to add to the fixed centers, capacity aside."""
    if count > len(sites):
        raise TooFewSites(count, len(sites))
    demand = problem.demand
    (starts,) = split(
        demand, problem.codes, [max(TABLE // min(len(sites), 2500), 3 * count)], progress.at(0)
    )
    if len(starts) == len(demand):
        costs = _table(demand, sites, _today(problem, progress.at(0)), progress.at(0))
        found = select(costs, count, seed=seed, effort=effort, progress=progress)
        return Choice(found.sites, found.bound)

    cells = summarise(demand, starts)
    costs = _table(cells, sites, cells.ceiling, progress.at(0))
    found = select(costs, count, seed=seed, effort=effort, progress=progress.part(0, 0.6))
    chosen = _refine(problem, sites, found.sites, progress.at(0.6))

    # The cells' prices prove nothing about the places, but they suggest prices that do. A place
    # may offer its cell's price, plus some or all of what it pays more than its cell.
    sizes, offers = np.diff(starts, append=len(demand)), costs[:, found.sites]
    owners = np.repeat(found.sites[offers.argmin(axis=1)], sizes)
    paid = demand.costs(travel(demand.space, demand.points, sites, owners, progress.at(0.7)))
    even = np.repeat(found.prices / cells.weights, sizes) * demand.weights
    more = paid - np.repeat(offers.min(axis=1) / cells.weights, sizes) * demand.weights
    bounds = [
        _bound(demand, sites, even + share * more, count, progress.part(at, at + 0.15))
        for share, at in ((0.25, 0.7), (1, 0.85))
    ]
    return Choice(chosen, max(bounds))


def _today(problem: Problem, progress: Progress) -> Floats:
    """Each place's distance to the fixed centers, measured as the result will measure it."""
    demand = problem.demand
    if not len(problem.fixed):
        return demand.ceiling
    return travel(demand.space, demand.points, problem.fixed, problem.nearest_fixed, progress)


def _table(demand: Demand, sites: Floats, today: Floats, progress: Progress) -> Floats:
    costs = np.empty((len(demand), len(sites)))
    for rows in chunks(len(demand), 4 * len(sites)):
        progress()
        distances = demand.space.distance(demand.points[rows, None], sites)
        unit_costs = demand.objective.cost(np.minimum(distances, today[rows, None]))
        costs[rows] = demand.weights[rows, None] * unit_costs
    return costs


def _refine(problem: Problem, sites: Floats, chosen: Ints, progress: Progress) -> Ints:
    """Swap among the sites near the chosen ones. They are few, so the cells can be fine."""
    reach = max(NEARBY, 50 // len(chosen))
    order = np.argsort(squared_distances(sites[chosen], sites), axis=1, kind="stable")
    nearby = np.union1d(chosen, order[:, :reach])
    size = max(TABLE // len(nearby), 5 * len(chosen))
    cells = summarise(problem.demand, *split(problem.demand, problem.codes, [size], progress))
    costs = _table(cells, sites[nearby], cells.ceiling, progress)
    if len(chosen) == 1:
        return nearby[[costs.sum(axis=0).argmin()]]
    return nearby[descend(open_sites(costs, np.searchsorted(nearby, chosen)), progress).sites]


def _bound(demand: Demand, sites: Floats, prices: Floats, count: int, progress: Progress) -> float:
    """The selection's bound without its table. Chords are never too long, so the bound holds."""
    prices, earned = np.minimum(prices, demand.costs(demand.ceiling)), np.zeros(len(sites))
    for rows in chunks(len(demand), 256):
        progress(rows.start / len(demand))
        points, weights = demand.points[rows], demand.weights[rows]
        # Neighbouring rows lie close together, so most sites are too far away to earn anything.
        reach = np.maximum(prices[rows] / weights, 0).max()
        if demand.objective is Objective.SQUARED:
            reach = np.sqrt(reach)
        reach += np.sqrt(squared_distances(points, points[:1]).max())
        near = np.flatnonzero(squared_distances(sites, points[:1])[:, 0] <= reach**2)
        costs = weights[:, None] * demand.objective.table(points, sites[near])
        earned[near] += profits(costs, prices[rows])
    return lower_bound(prices, earned, count)
