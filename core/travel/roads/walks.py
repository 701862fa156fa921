"""Straight walks between two points that are both off the road.

A trip may go straight if that is no longer than its two legs together, so it never crosses more
open ground than the trip by road would. It does if that costs no more.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints, Mask, least_by, run_starts
from ...model.travel import Block, Trips
from ...progress import SILENT, Progress
from .graph import Graph

BATCH = 1 << 20  # pairs that are tested at once


class Band(NamedTuple):
    """Walkers whose gaps are within a factor of two, so that one radius suits them all."""

    members: Ints
    tree: cKDTree
    widest: float


@dataclass(frozen=True)
class Walkers:
    """Those of some points that may have a straight walk."""

    indices: Ints  # which of the points they are, ascending
    points: Floats
    gaps: Floats  # from each to its road

    def __len__(self) -> int:
        return len(self.indices)

    def among(self, selection: Ints) -> Walkers:
        """The walkers in a selection of the points, indexed by their place in it."""
        if not len(self):
            return self
        slots = np.searchsorted(self.indices, selection).clip(max=len(self) - 1)
        places = np.flatnonzero(self.indices[slots] == selection)
        return Walkers(places, self.points[slots[places]], self.gaps[slots[places]])

    @cached_property
    def bands(self) -> list[Band]:
        """An index for finding them."""
        magnitudes = np.frexp(self.gaps)[1]
        groups = (np.flatnonzero(magnitudes == each) for each in np.unique(magnitudes))
        return [
            Band(each, cKDTree(self.points[each], balanced_tree=False), self.gaps[each].max())
            for each in groups
        ]


class Walks(NamedTuple):
    """Pairs of points, by their `Walkers.indices`, and the cost of walking between them."""

    origins: Ints
    targets: Ints
    costs: Floats


def find_walkers(
    graph: Graph, points: Floats, gaps: Floats, row_count: int, progress: Progress
) -> tuple[Walkers, Walkers]:
    """The rows and the sites that have any walk, from the `points` of the rows and then the sites.

    Among streets there are hardly any, so searches lose no time on them. A point on a road has
    none: no other is nearer to it than to its own road.
    """

    def select(part: slice, which: Mask) -> Walkers:
        return Walkers(np.flatnonzero(which), points[part][which], gaps[part][which])

    rows, sites = slice(row_count), slice(row_count, None)
    off_road, walks = np.isfinite(gaps) & (gaps > graph.resolution), np.zeros(len(gaps), bool)
    origins, targets = select(sites, off_road[sites]), select(rows, off_road[rows])
    for found in _find_walks(graph, origins, targets, progress):
        walks[row_count + found.origins] = walks[found.targets] = True
    return select(rows, walks[rows]), select(sites, walks[sites])


def prefer_walks(
    graph: Graph, by_road: Trips, origins: Walkers, targets: Walkers, progress: Progress
) -> tuple[Trips, Mask]:
    """Each target's better trip, and whether it is a walk. A tie goes to the lower label."""
    labels, distances = by_road.labels.copy(), by_road.distances.copy()
    walked = np.zeros(len(labels), bool)
    for found in _find_walks(graph, origins, targets, progress):
        known = distances[found.targets]
        ties = (found.costs == known) & (found.origins <= labels[found.targets])
        better = np.flatnonzero((found.costs < known) | ties)
        best = better[least_by(found.targets[better], found.costs[better])]
        rows = found.targets[best]
        labels[rows], distances[rows], walked[rows] = found.origins[best], found.costs[best], True
    return Trips(labels, distances), walked


def add_walks(
    graph: Graph, by_road: Iterator[Block], origins: Walkers, targets: Walkers
) -> Iterator[Block]:
    """Blocks of origins by targets, with the walks put in. Each origin must be in one block."""
    for rows, columns, costs in by_road:
        for found in _find_walks(graph, origins.among(rows), targets, SILENT):
            if len(missing := np.setdiff1d(found.targets, columns)):
                slots = np.searchsorted(columns, missing)
                columns = np.insert(columns, slots, missing)
                costs = np.insert(costs, slots, np.inf, axis=1)
            cells = found.origins, np.searchsorted(columns, found.targets)
            costs[cells] = np.minimum(costs[cells], found.costs)
        if len(columns):
            yield Block(rows, columns, costs)


def _find_walks(
    graph: Graph, origins: Walkers, targets: Walkers, progress: Progress
) -> Iterator[Walks]:
    """Every walk that is allowed, in batches. The origins ascend within each."""
    if not (len(origins) and len(targets)):
        return
    reaches = origins.gaps + graph.resolution
    radii = [reaches + band.widest for band in targets.bands]
    counts = sum(
        band.tree.query_ball_point(origins.points, radius, return_length=True)
        for band, radius in zip(targets.bands, radii)
    )
    batches = np.cumsum(counts, dtype=np.int64) // BATCH
    for some in np.split(np.arange(len(origins)), run_starts(batches)[1:]):
        progress(some[0] / len(origins))
        pairs = []
        for band, radius in zip(targets.bands, radii):
            near = band.tree.query_ball_point(origins.points[some], radius[some])
            members = band.members[np.fromiter(chain.from_iterable(near), np.intp)]
            pairs.append([np.repeat(some, [len(each) for each in near]), members])
        starts, ends = np.hstack(pairs)
        lengths = graph.space.distance(origins.points[starts], targets.points[ends])
        allowed = np.flatnonzero(lengths <= reaches[starts] + targets.gaps[ends])
        allowed = allowed[np.argsort(starts[allowed], kind="stable")]
        yield Walks(
            origins.indices[starts[allowed]],
            targets.indices[ends[allowed]],
            lengths[allowed] * graph.walking,
        )
