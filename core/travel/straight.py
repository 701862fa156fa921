"""Travel in straight lines, on the plane or along the ground."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks
from ..geometry.nearest import find_nearest, squared_distances
from ..geometry.places import Places
from ..model.problem import Problem, prepare_problem
from ..model.sites import Sites
from ..model.travel import Block, Trips
from ..objectives.base import Objective
from ..progress import SILENT, Progress

# A block's height is chosen for at most this many columns, since few sites are near its places.
BLOCK_WIDTH = 256


@dataclass(frozen=True)
class Straight:
    """The `Travel` in straight lines to sites at these (s, d) points."""

    points: Floats
    by_position = True

    def resolution(self, length: float) -> float:
        return length

    def nearest(self, places: Places, sites: Ints, progress: Progress) -> Trips:
        return measure_to_nearest(places, self.points[sites], progress)

    def blocks(
        self, places: Places, sites: Ints, within: Floats, progress: Progress
    ) -> Iterator[Block]:
        ends = self.points[sites]
        for some in chunks(len(places), min(len(sites), BLOCK_WIDTH)):
            progress()
            starts, longest = places.points[some], within[some].max()
            # By the triangle inequality, no wanted site is farther than this from the first place.
            reach = longest + np.sqrt(squared_distances(starts, starts[:1]).max())
            near = np.flatnonzero(np.sqrt(squared_distances(ends, starts[:1])[:, 0]) <= reach)
            rows = np.arange(some.start, some.start + len(starts))
            yield Block(rows, near, places.space.table(starts, ends[near], longest))


def build_straight_problem(
    given: Places, sites: Sites, objective: Objective, progress: Progress = SILENT
) -> Problem:
    """Build the problem in which the `given` rows travel in straight lines."""
    return prepare_problem(given, sites, objective, Straight(sites.points), progress)


def measure_to_nearest(places: Places, centers: Floats, progress: Progress) -> Trips:
    """Measure each place's trip to its nearest center."""
    labels = find_nearest(places.points, centers, progress)[0]
    return measure_to_centers(places, centers, labels, progress)


def measure_to_centers(places: Places, centers: Floats, labels: Ints, progress: Progress) -> Trips:
    """Measure each place's trip to the center that its label names."""
    distances = np.empty(len(places))
    for rows in chunks(len(places), 4):
        progress()
        ends = centers.take(labels[rows], axis=0)
        distances[rows] = places.space.distance(places.points[rows], ends)
    return Trips(labels, distances)
