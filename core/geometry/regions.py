"""A polygonal region of a space, such as the area in which new centers may stand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask, chunks
from ..progress import SILENT, Progress
from .rings import EdgeGrid, Rings
from .segments import SegmentIndex
from .space import Ground, Space

# An edge that is straight in degrees is curved on the ground. Cut into pieces of this many
# degrees, it is followed to about a centimetre.
BORDER_STEP = 0.004


@dataclass(frozen=True, eq=False)
class Region:
    """The inside of some rings or, if `inverted`, their outside. It includes its border."""

    space: Space
    grid: EdgeGrid
    inverted: bool
    border: SegmentIndex  # In the space's coordinates, ring after ring.

    @classmethod
    def of(
        cls, rings: Rings, space: Space, *, inverted: bool = False, step: float = BORDER_STEP
    ) -> Region | None:
        """Build a region from rings that do not cross. Return None if it has no border.

        On the Earth, the rings are in degrees from -180 to 180, and their edges are cut into
        pieces of `step` degrees. A ring around the whole map has no border.
        """
        grid, points, edges = EdgeGrid.of(rings), rings.xy, rings.edges
        if isinstance(space, Ground):
            rings = rings.densify_degrees(step)
            points, edges = space.from_degrees(rings.xy), rings.edges[~_on_map_edge(rings)]
        edges = edges[(points[edges] != points[edges + 1]).any(axis=1)]
        if not len(edges):
            return None
        return cls(space, grid, inverted, SegmentIndex.of(points[edges], points[edges + 1]))

    def contains(self, points: Floats, progress: Progress = SILENT) -> Mask:
        """Test which of the (n, d) points are inside. One on the border may count as either."""
        inside = np.empty(len(points), bool)
        for rows in chunks(len(points), 8):  # A point near the border tests about 8 edges.
            progress()
            some = points[rows]
            xy = self.space.to_degrees(some) if isinstance(self.space, Ground) else some
            inside[rows] = self.grid.contains(xy) != self.inverted
        return inside

    def nearest(self, points: Floats, progress: Progress = SILENT) -> Floats:
        """Move each point to the nearest point of the region. One that is inside is unchanged."""
        outside = np.flatnonzero(~self.contains(points, progress))
        if not len(outside):
            return points
        # For a few centers, trying more pieces at once costs less than a second round would.
        segments, fractions, _ = self.border.nearest(points[outside], np.inf, progress, tried=14)
        moved = points.copy()
        moved[outside] = self.space.project(self.border.interpolate(segments, fractions))
        return moved


def _on_map_edge(rings: Rings) -> Mask:
    """Find the edges along the antimeridian or a pole, which are no border on the Earth."""
    starts, ends = rings.xy[rings.edges], rings.xy[rings.edges + 1]
    return ((starts == ends) & (np.abs(starts) >= (180, 90))).any(axis=1)
