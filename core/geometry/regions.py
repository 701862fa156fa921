"""The part of a space in which new centers may stand."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Mask, chunks
from ..progress import SILENT, Progress
from .rings import Grid, Rings
from .segments import SegmentIndex
from .space import Ground, Space

# Degrees for which an edge on the map is the straight line on the ground, to about a centimetre.
STEP = 0.004
TRIED = 14  # nearest pieces of the border: for a few centers, a second round costs more than these
CELL_EDGES = 8  # that a point near the border is expected to test


@dataclass(frozen=True, eq=False)
class Region:
    """What some rings enclose or, if `inverted`, all that they do not. The border belongs to it."""

    space: Space
    grid: Grid
    inverted: bool
    border: SegmentIndex  # in the space, ring after ring

    @classmethod
    def of(
        cls, rings: Rings, space: Space, *, inverted: bool = False, step: float = STEP
    ) -> Region | None:
        """From rings that do not cross. None if they have no border, as around the whole Earth.

        On the ground they are in degrees, from -180 to 180, and are followed in such steps.
        """
        grid, points, edges = Grid.of(rings), rings.xy, rings.edges
        if isinstance(space, Ground):
            rings = rings.followed(step)
            points, edges = space.from_degrees(rings.xy), rings.edges[~_on_map_edge(rings)]
        edges = edges[(points[edges] != points[edges + 1]).any(axis=1)]
        if not len(edges):
            return None
        return cls(space, grid, inverted, SegmentIndex.of(points[edges], points[edges + 1]))

    @cached_property
    def outline(self) -> list[Floats]:
        """The border as lines of points in the space."""
        starts, ends = self.border.starts, self.border.ends
        breaks = np.flatnonzero((starts[1:] != ends[:-1]).any(axis=1)) + 1
        lasts = ends[np.append(breaks, len(ends)) - 1]
        return [np.vstack(line) for line in zip(np.split(starts, breaks), lasts)]

    def contains(self, points: Floats, progress: Progress = SILENT) -> Mask:
        """Which of the (n, d) points are inside. One on the border may be either."""
        inside = np.empty(len(points), bool)
        for rows in chunks(len(points), CELL_EDGES):
            progress(rows.start / len(points))
            some = points[rows]
            xy = self.space.to_degrees(some) if isinstance(self.space, Ground) else some
            inside[rows] = self.grid.enclose(xy) != self.inverted
        return inside

    def nearest(self, points: Floats, progress: Progress = SILENT) -> Floats:
        """The nearest point of the region to each. One that is inside stays, to the bit."""
        outside = np.flatnonzero(~self.contains(points, progress.at(0)))
        if not len(outside):
            return points
        feet, moved = self.border.nearest(points[outside], np.inf, progress, TRIED), points.copy()
        moved[outside] = self.space.project(self.border.at(feet.segments, feet.fractions))
        return moved


def _on_map_edge(rings: Rings) -> Mask:
    """Which edges only close a ring along the antimeridian or a pole, and so border on nothing."""
    starts, ends = rings.xy[rings.edges], rings.xy[rings.edges + 1]
    return ((starts == ends) & (np.abs(starts) >= (180, 90))).any(axis=1)
