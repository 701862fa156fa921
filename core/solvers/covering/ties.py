"""Choosing by travel among the columns that cover equally much."""

from __future__ import annotations

from typing import Callable

import numpy as np

from ...arrays import Floats, Ints
from ...objectives.base import charge_unserved
from ...progress import Progress
from ...travel.costs import Costs
from .model import Covering

TIES = 400  # Of more ties than this, a random sample is measured.
LEAST_TIES = 4  # Each of very many centers still gets this many.
TRAVEL_CELLS = 2000  # Travel is compared on this many cells, and more for each center.
TRAVEL_CELLS_PER_CENTER = 20  # This many cells tell where the middle of a center's demand is.


def coarsen_for_travel(places: Costs, progress: Progress) -> Costs:
    """Group the places into cells. Unlike the cover, the travel hardly changes by that."""
    centers = places.problem.new_count + places.problem.kept_count
    return places.coreset(TRAVEL_CELLS + TRAVEL_CELLS_PER_CENTER * centers, progress)[0]


def measure_travel(cells: Costs, sites: Ints, progress: Progress) -> Floats:
    """Measure the (cells, sites) weighted trips. A missing route counts as a long trip."""
    return cells.weights[:, None] * charge_unserved(cells.table(sites, progress), cells.penalty)


def swap_ties(
    covering: Covering,
    sites: Ints,
    measure: Callable[[Ints], Floats],
    rng: np.random.Generator,
    progress: Progress,
) -> Ints:
    """Make the swaps that shorten the travel and lose no cover, until none is left.

    `measure` gives the finite travel of some cells of demand to each of the columns that it is
    passed. That may take long, so it is called once, for the columns that tie at the start.
    """

    def find_ties(slot: int) -> Ints:
        progress()
        gains = covering.find_gains(sites, slot)
        return np.flatnonzero(gains >= gains[sites[slot]] - covering.rounding)

    sites, slots = sites.copy(), range(len(sites))
    each = max(TIES // len(sites), LEAST_TIES)
    tied = [rng.permutation(find_ties(slot))[:each] for slot in slots]
    columns = np.union1d(sites, np.concatenate(tied))
    if len(columns) == len(sites):
        return sites
    travel, moved = np.ascontiguousarray(measure(columns).T), True
    while moved:
        moved = False
        for slot in slots:
            options = np.flatnonzero(np.isin(columns, find_ties(slot)))
            if len(options) == 1:
                continue
            chosen = np.searchsorted(columns, sites)
            without = travel[np.delete(chosen, slot)].min(axis=0, initial=np.inf)
            totals = np.minimum(travel[options], without).sum(axis=1)
            if totals.min() < totals[np.searchsorted(options, chosen[slot])]:
                sites[slot], moved = columns[options[totals.argmin()]], True
    return sites
