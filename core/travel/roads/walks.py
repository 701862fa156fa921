"""Straight walks between two points that are both off the road.

A walk is allowed if it is no longer than the two points' legs together, so that it never crosses
more open ground than the trip by road. It replaces that trip if it costs no more.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints, Mask, least_by, run_starts
from ...model.travel import Block, Trips
from ...progress import SILENT, Progress
from .graph import Graph

BATCH = 1 << 20  # About this many pairs are tested at once, which bounds the memory.
SHORT_LEGS = 0.9  # The shortest legs, up to this share, form one band, which spares many queries.


@dataclass(frozen=True)
class Walkers:
    """The rows, or the sites, that may have a straight walk."""

    indices: Ints  # Which of all the rows or sites they are, ascending.
    points: Floats
    leg_lengths: Floats

    def __len__(self) -> int:
        return len(self.indices)

    def among(self, selection: Ints) -> Walkers:
        """Return the walkers in a `selection` of rows or sites, with indices into the selection."""
        if not len(self):
            return self
        slots = self._slots.take(selection, mode="clip")
        selected = np.flatnonzero(slots >= 0)
        slots = slots[selected]
        return Walkers(selected, self.points.take(slots, axis=0), self.leg_lengths[slots])

    @cached_property
    def _slots(self) -> Ints:
        """The position of each row or site among the walkers, or -1.

        It ends with one -1, which stands for every index after the last walker's.
        """
        slots = np.full(self.indices[-1] + 2, -1)
        slots[self.indices] = np.arange(len(self))
        return slots

    @cached_property
    def bands(self) -> list[tuple[Ints, cKDTree]]:
        """Bands of walkers whose legs are about equally long, and a k-d tree of each."""
        # In a single tree, one long leg would widen every query. So each power of 2 gets a band.
        usual = np.quantile(self.leg_lengths, SHORT_LEGS) if len(self) else 0
        magnitudes = np.frexp(np.maximum(self.leg_lengths, usual))[1]
        bands = (np.flatnonzero(magnitudes == each) for each in np.unique(magnitudes))
        options = {"leafsize": 32, "balanced_tree": False, "compact_nodes": False}
        return [(band, cKDTree(self.points[band], **options)) for band in bands]

    def near(self, others: Walkers) -> Walkers:
        """Keep the walkers that might reach one of the `others`, judging by their box."""
        low, high = others.points.min(axis=0), others.points.max(axis=0)
        reach = 1.001 * (self.leg_lengths + others.leg_lengths.max())
        kept = np.arange(len(self))
        for axis, middle, half in zip(self.points.T, (low + high) / 2, (high - low) / 2):
            kept = kept[np.abs(axis[kept] - middle) <= half + reach[kept]]
        return Walkers(self.indices[kept], self.points[kept], self.leg_lengths[kept])


def find_walkers(
    graph: Graph, points: Floats, leg_lengths: Floats, row_count: int, progress: Progress
) -> tuple[Walkers, Walkers]:
    """Find the rows and the sites that have any walk. `points` has the rows, and then the sites.

    In a town there are hardly any, so later searches lose no time on walks. A point on a road
    needs none, since no other point is nearer to it than to its own road.
    """

    def select(part: slice, which: Mask) -> Walkers:
        return Walkers(np.flatnonzero(which), points[part][which], leg_lengths[part][which])

    rows, sites = slice(row_count), slice(row_count, None)
    off_road = np.isfinite(leg_lengths) & (leg_lengths > graph.resolution)
    walks = np.zeros(len(leg_lengths), bool)
    origins, targets = select(sites, off_road[sites]), select(rows, off_road[rows])
    for starts, ends, _ in _find_walks(graph, origins, targets, progress):
        walks[row_count + starts] = walks[ends] = True
    return select(rows, walks[rows]), select(sites, walks[sites])


def prefer_walks(
    graph: Graph, by_road: Trips, origins: Walkers, targets: Walkers, progress: Progress
) -> tuple[Trips, Mask]:
    """Replace trips by walks that cost no more, and mark those. A tie goes to the lower label."""
    labels, distances = by_road.labels.copy(), by_road.distances.copy()
    walked = np.zeros(len(labels), bool)
    targets = targets.near(origins) if len(origins) else targets
    for starts, ends, costs in _find_walks(graph, origins, targets, progress):
        wins_tie = (costs == distances[ends]) & (starts <= labels[ends])
        better = np.flatnonzero((costs < distances[ends]) | wins_tie)
        best = better[least_by(ends[better], costs[better])]
        rows = ends[best]
        labels[rows], distances[rows], walked[rows] = starts[best], costs[best], True
    return Trips(labels, distances), walked


def add_walks(
    graph: Graph, by_road: Iterator[Block], origins: Walkers, targets: Walkers
) -> Iterator[Block]:
    """Put the walks into blocks of origins by targets. Each origin must be in exactly one block."""
    for rows, columns, costs in by_road:
        if batches := list(_find_walks(graph, origins.among(rows), targets, SILENT)):
            starts, ends, walk_costs = map(np.concatenate, zip(*batches))
            if len(missing := np.setdiff1d(ends, columns)):
                slots = np.searchsorted(columns, missing)
                columns = np.insert(columns, slots, missing)
                costs = np.insert(costs, slots, np.inf, axis=1)
            cells = starts, np.searchsorted(columns, ends)
            costs[cells] = np.minimum(costs[cells], walk_costs)
        if len(columns):
            yield Block(rows, columns, costs)


def _find_walks(
    graph: Graph, origins: Walkers, targets: Walkers, progress: Progress
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield the allowed walks in batches, as ascending origin indices, target indices and costs."""
    if not len(origins):
        return
    own_legs = origins.leg_lengths + graph.resolution
    for band, tree in targets.bands:
        radii = own_legs + targets.leg_lengths[band].max()
        counts = tree.query_ball_point(origins.points, radii, return_length=True)
        batches = np.cumsum(counts, dtype=np.int64) // BATCH
        for some in np.split(np.arange(len(origins)), run_starts(batches)[1:]):
            progress()
            near = chain.from_iterable(tree.query_ball_point(origins.points[some], radii[some]))
            starts, ends = np.repeat(some, counts[some]), band[np.fromiter(near, np.intp)]
            lengths = graph.space.distance(origins.points[starts], targets.points[ends])
            allowed = lengths <= own_legs[starts] + targets.leg_lengths[ends]
            costs = lengths[allowed] * graph.walking
            yield origins.indices[starts[allowed]], targets.indices[ends[allowed]], costs
