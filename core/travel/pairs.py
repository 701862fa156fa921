"""A table of trips between the caller's rows and the required sites, for any kind of travel."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, expand, members
from ..errors import TooManyPairs
from ..geometry.places import Places
from ..model.problem import Problem
from ..progress import Progress

# The nearest sites are looked for within these multiples of the trip to the very nearest, plus
# the usual one. Most places need only the first.
WIDENING = (3, 12, np.inf)


class Pairs(NamedTuple):
    """By row, and for each row the nearest site first."""

    rows: Ints
    sites: Ints
    distances: Floats


def pairs_of(
    problem: Problem, cutoff: float, count: int | None, most: int, progress: Progress
) -> Pairs:
    """Every row's trips up to `cutoff`, or its `count` shortest. Every row must have weight."""
    demand, sites = problem.demand, problem.sites.required
    cutoff, count = cutoff + problem.resolution, min(count or len(sites), len(sites))
    radii = [np.full(len(demand), cutoff)]
    nearest = problem.travel.nearest(demand, sites, progress.at(0)).distances
    wanting = np.flatnonzero(np.isfinite(nearest) & (nearest <= cutoff))
    if count < len(sites) and len(wanting):
        usual = np.sqrt(count) * nearest[wanting].mean() + problem.resolution + 1e-300
        radii = [np.minimum(times * (nearest + usual) / 2, cutoff) for times in WIDENING]

    found = [Pairs(wanting[:0], wanting[:0], nearest[:0])]
    for within, stretch in zip(radii, progress.part(0, 0.9).split(len(radii))):
        if len(wanting):
            some, limits = demand.subset(wanting), (count, most)
            rows, columns, distances = _within(problem, some, within[wanting], limits, stretch)
            done = (np.bincount(rows, minlength=len(wanting)) == count) | (
                within[wanting] >= cutoff
            )
            found.append(
                Pairs(wanting[rows][done[rows]], columns[done[rows]], distances[done[rows]])
            )
            wanting = wanting[~done]

    places, columns, distances = map(np.concatenate, zip(*found))
    order = np.argsort(places, kind="stable")
    counts = np.bincount(places, minlength=len(demand))
    if counts[problem.place_of_row].sum() > most:
        raise TooManyPairs(most)
    rows, ranks = members(counts, problem.place_of_row)
    pairs = order[ranks]
    return Pairs(rows, sites[columns[pairs]], distances[pairs])


def _within(
    problem: Problem, places: Places, within: Floats, limits: tuple[int, int], progress: Progress
) -> Pairs:
    """The shortest trips of each place, up to the limits for one place and for all."""
    (count, most), sites = limits, problem.sites.required
    found, size = [Pairs(sites[:0], sites[:0], within[:0])], 0
    for rows, columns, distances in problem.travel.blocks(places, sites, within, progress):
        wanted = np.isfinite(distances) & (distances <= within[rows, None])
        if len(columns) > count:
            wanted &= distances <= np.partition(distances, count - 1, axis=1)[:, count - 1, None]
        row, column = np.nonzero(wanted)
        found.append(Pairs(rows[row], columns[column], distances[row, column]))
        if (size := size + len(row)) > most:
            found = [_shortest(found, count)]
            if (size := len(found[0].rows)) > most:
                raise TooManyPairs(most)
    return _shortest(found, count)


def _shortest(found: list[Pairs], count: int) -> Pairs:
    rows, sites, distances = map(np.concatenate, zip(*found))
    order = np.lexsort((sites, distances, rows))
    order = order[expand(np.bincount(rows))[1] < count]
    return Pairs(rows[order], sites[order], distances[order])
