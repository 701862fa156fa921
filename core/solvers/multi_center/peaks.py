"""The sites where one more store would gain most, in a market too large for one table.

A store draws mostly from close by, so cells that are spread over all the demand can be too coarse
to tell a good site from the best. This is Barnes and Hut's method, for straight lines.

1. Divide the demand into levels of ever smaller cells, down to the places themselves.
2. Divide the sites into small groups of neighbours.
3. For each group, sum the gains over small cells near it and large ones far from it.
4. Keep the best sites, and the best of each of the best groups, which lie farther apart.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, expand, squared_lengths
from ...model.coreset import build_coreset, central_places, split_into_cells, squares_from_means
from ...objectives.market_share import MarketShare
from ...progress import Progress
from ...travel.costs import Costs
from ..site_samples import shortlist_sites

SITES_PER_GROUP = 48  # At most this many sites share one choice of cells.
SPLIT_CELLS = 48  # Of each level, this many cells are replaced by their parts.
PARTS = 4  # A cell has this many parts on average.
MOST_SCREENED = 60_000  # If there are more sites than this, only a shortlist of them is screened.


class CellLevel(NamedTuple):
    """Cells that hold all the places between them.

    Attributes:
        edges: Each cell's first place, and then the number of places.
        central: The place that stands for each cell.
        radii: How far each cell's farthest place is from its mean.
    """

    edges: Ints
    central: Ints
    weights: Floats
    radii: Floats


def find_peaks(
    market: MarketShare, places: Costs, spots: Ints, count: int, progress: Progress
) -> Ints:
    """Find up to `count` of the `spots` at which a store would gain most if it opened alone."""
    demand, sites = places.demand.ignoring_existing(), places.problem.sites
    if len(spots) > MOST_SCREENED:
        spots = shortlist_sites(places.coreset(MOST_SCREENED, progress)[0], spots, MOST_SCREENED)
    sizes = [SPLIT_CELLS * PARTS]
    while sizes[-1] < len(places):
        sizes.append(sizes[-1] * PARTS)
    levels = [_build_level(places, each) for each in split_into_cells(demand, sizes, progress)]
    states, gains, leaders = places.states(spots[:0], progress), np.empty(len(spots)), []
    for group in _group_neighbours(sites.points[spots]):
        progress()
        points = sites.points[spots[group]]
        rows, weights = _choose_cells(levels, demand.points, points)
        trips = demand.space.table(points, demand.points[rows])
        odds = market.odds(states[rows], trips, sites.size(spots[group]))
        gains[group] = np.einsum("cn,n->c", odds / (1 + odds), weights * market.cost(states[rows]))
        leaders.append(group[gains[group].argmax()])
    ranked = np.argsort(-gains, kind="stable")
    return spots[np.union1d(ranked[: count // 2], ranked[np.isin(ranked, leaders)][: count // 2])]


def focus_cells(places: Costs, peaks: Ints, size: int, progress: Progress) -> Costs:
    """Cut the places into `size` cells, which are smaller where stores on the `peaks` gain."""
    if len(places) <= size:
        return places
    demand, objective = places.demand.ignoring_existing(), places.problem.objective
    labels, trips = places.problem.travel.nearest(demand, peaks, progress)
    states, sizes = places.states(peaks[:0], progress), places.problem.sites.size(peaks[labels])
    after = objective.add_centers(states, trips[:, None], sizes[:, None])
    gains = np.maximum(objective.cost(states) - objective.cost(after), 0)
    # With the mean added, half of the importance stays with the demand that gains nothing.
    importance = demand.weights * (gains + (np.average(gains, weights=demand.weights) or 1))
    (starts,) = split_into_cells(replace(demand, weights=importance), [size], progress)
    level = _build_level(places, starts)
    cells = places.subset(level.central)
    return replace(cells, demand=replace(cells.demand, weights=level.weights))


def _build_level(places: Costs, starts: Ints) -> CellLevel:
    demand = places.demand
    cells = build_coreset(demand, starts)
    radii = np.sqrt(np.maximum.reduceat(squares_from_means(demand, starts, cells.points), starts))
    central = central_places(demand, starts, cells.points)
    return CellLevel(np.append(starts, len(demand)), central, cells.weights, radii)


def _group_neighbours(points: Floats) -> Iterator[Ints]:
    """Yield the rows of each group, by halving the points along their longest side."""
    groups = [np.arange(len(points))]
    while groups:
        if len(group := groups.pop()) <= SITES_PER_GROUP:
            yield group
        else:
            along = points[group, np.ptp(points[group], axis=0).argmax()]
            groups += np.array_split(group[np.argsort(along, kind="stable")], 2)


def _choose_cells(levels: list[CellLevel], places: Floats, points: Floats) -> tuple[Ints, Floats]:
    """Choose cells that all look small from these points. Return their places and weights."""
    low, high, rows, weights = points.min(axis=0), points.max(axis=0), [], []
    cells = np.arange(len(levels[0].central))
    for level, finer in zip(levels, levels[1:]):
        at, radii = places[level.central[cells]], level.radii[cells]
        apart = np.sqrt(squared_lengths(at - np.clip(at, low, high)))
        cells = cells[np.argsort(-radii / (apart + radii + 1e-300), kind="stable")]
        rows.append(level.central[cells[SPLIT_CELLS:]])
        weights.append(level.weights[cells[SPLIT_CELLS:]])
        split = cells[:SPLIT_CELLS]
        firsts, ends = finer.edges.searchsorted(level.edges[np.array([split, split + 1])])
        parents, nth = expand(ends - firsts)
        cells = firsts[parents] + nth
    rows.append(levels[-1].central[cells])
    return np.concatenate(rows), np.concatenate([*weights, levels[-1].weights[cells]])
