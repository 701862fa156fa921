"""The origin-destination table between the rows and the required sites, for any travel."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, expand, members
from ..errors import TooManyPairs
from ..geometry.places import Places
from ..model.problem import Problem
from ..progress import Progress

# The search for a place's nearest sites is repeated with these multiples of a guessed radius, until
# it has enough. Most places need only the first. The steps are small, since over terrain a search
# costs the square of its radius, even if it is for only a few places.
RADIUS_FACTORS = (3, 4.5, 7, 11, 20, np.inf)


class TripTable(NamedTuple):
    """Trips that are sorted by row, and within a row by distance."""

    rows: Ints
    sites: Ints
    distances: Floats


def build_trip_table(
    problem: Problem, cutoff: float, count: int | None, limit: int, progress: Progress
) -> TripTable:
    """List each row's trips up to `cutoff`, or only the `count` shortest of those.

    Every row must have weight. Raises `TooManyPairs` if there are more than `limit` trips.
    """
    demand, sites = problem.demand, problem.sites.required
    cutoff, count = cutoff + problem.resolution, min(count or len(sites), len(sites))
    radii = [np.full(len(demand), cutoff)]
    nearest = problem.travel.nearest(demand, sites, progress).distances
    pending = np.flatnonzero(np.isfinite(nearest) & (nearest <= cutoff))
    if count < len(sites) and len(pending):
        # Among evenly spread sites, the k-th nearest is about √k times as far as the nearest.
        typical = np.sqrt(count) * nearest[pending].mean() + problem.resolution + 1e-300
        radii = [np.minimum(times * (nearest + typical) / 2, cutoff) for times in RADIUS_FACTORS]

    found = [TripTable(pending[:0], pending[:0], nearest[:0])]
    for radius in radii:
        if not len(pending):
            break
        some, within = demand.subset(pending), radius[pending]
        rows, columns, distances = _find_within(problem, some, within, count, limit, progress)
        done = (np.bincount(rows, minlength=len(pending)) == count) | (within >= cutoff)
        kept = done[rows]
        found.append(TripTable(pending[rows[kept]], columns[kept], distances[kept]))
        pending = pending[~done]

    # Each row gets the trips of its place.
    places, columns, distances = map(np.concatenate, zip(*found))
    order = np.argsort(places, kind="stable")
    counts = np.bincount(places, minlength=len(demand))
    if counts[problem.place_of_row].sum() > limit:
        raise TooManyPairs(limit)
    rows, ranks = members(counts, problem.place_of_row)
    pairs = order[ranks]
    return TripTable(rows, sites[columns[pairs]], distances[pairs])


def _find_within(
    problem: Problem, places: Places, within: Floats, count: int, limit: int, progress: Progress
) -> TripTable:
    """Find each place's `count` shortest trips that are no longer than its `within`."""
    sites = problem.sites.required
    found, size = [TripTable(sites[:0], sites[:0], within[:0])], 0
    for rows, columns, distances in problem.travel.blocks(places, sites, within, progress):
        wanted = np.isfinite(distances) & (distances <= within[rows, None])
        if len(columns) > count:
            wanted &= distances <= np.partition(distances, count - 1, axis=1)[:, count - 1, None]
        row, column = np.nonzero(wanted)
        found.append(TripTable(rows[row], columns[column], distances[row, column]))
        if (size := size + len(row)) > limit:
            found = [_keep_shortest(found, count)]
            if (size := len(found[0].rows)) > limit:
                raise TooManyPairs(limit)
    return _keep_shortest(found, count)


def _keep_shortest(found: list[TripTable], count: int) -> TripTable:
    """Join the tables, and keep each row's `count` shortest trips. The lower site wins a tie."""
    rows, sites, distances = map(np.concatenate, zip(*found))
    order = np.lexsort((sites, distances, rows))
    order = order[expand(np.bincount(rows))[1] < count]
    return TripTable(rows[order], sites[order], distances[order])
