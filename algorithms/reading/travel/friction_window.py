"""Choosing how much of a friction raster to read, which may be one of the whole world."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats, Ints, Mask
from ....core.geometry.space import Region
from ....core.geometry.vectors import norm
from ....core.travel.terrain.extent import holds_routes
from ....core.travel.terrain.grid import NO_NODE, Grid, build_grid
from ....core.travel.terrain.snapping import snap
from ....core.travel.terrain.travel import Terrain
from ...messages.wording import amount
from ..rasters import Window
from .friction import FrictionRaster

MOST_USABLE_CELLS = 6_000_000
MOST_WINDOW_CELLS = 100_000_000  # These include the sea, whose cells take little memory.
FIRST_MARGIN = 1 / 16  # The first window reaches this share of its longer side past the points.
LEAST_MARGIN = 8  # It reaches at least this many cells past those that points may move to.
MARGIN_GROWTH = 3
# A window grows to this many times its first usable cells, or to `QUICK_CELLS` if that is more.
# Two shores that are joined only far away would otherwise make a small run as slow as the largest.
MOST_GROWTH = 16
QUICK_CELLS = 1_000_000
# Most ground is quicker than this many minutes per metre, or 0.12 km/h, and most speeds are higher.
LEAST_SPEED_LIKE = 0.5
IMPASSABLE = 100  # So many minutes per metre are a way of writing that a cell cannot be crossed.


class Part(NamedTuple):
    """A window of the raster, as a graph."""

    window: Window
    grid: Grid
    reach: float  # How far it reaches past the points, in the core's unit of length.


@dataclass(frozen=True)
class PartReader:
    """Reads ever wider windows around the same points."""

    friction: FrictionRaster
    box: Floats  # (2, 2) The least and the greatest column and row of the points.
    sides: Floats  # (2,) The width and the height of a cell there.
    tolerance: float  # A point that is not on an open cell may move this far.
    open_ground: Region | None

    @classmethod
    def around(
        cls, friction: FrictionRaster, points: Floats, tolerance: float, open_ground: Region | None
    ) -> PartReader:
        box = friction.find_box(points)
        start, end = (
            friction.to_space(box.mean(axis=0) + half * np.eye(2)) for half in (-0.5, 0.5)
        )
        return cls(friction, box, norm(end - start), tolerance, open_ground)

    def read_first(self) -> Part:
        """Read the narrowest window, or refuse the raster if even that is too large."""
        longer_side = (np.ptp(self.box, axis=0) * self.sides).max()
        margin = max(FIRST_MARGIN * longer_side, LEAST_MARGIN * self.sides.max())
        if (part := self._read(self.tolerance + margin, MOST_USABLE_CELLS)) is None:
            raise self.friction.raster.build_refusal(
                "Raster “{layer}” has too many cells around the demand and the sites. The limit is "
                "{usable} that can be crossed, and {most} in all. Solve one region at a time, "
                "filter out features that lie far from the rest, or make the cells larger with "
                "“Warp (reproject)”.",
                usable=amount(MOST_USABLE_CELLS),
                most=amount(MOST_WINDOW_CELLS),
            )
        return part

    def widen(
        self, part: Part, rows: Floats, sites: Floats, lasting: Ints | None
    ) -> tuple[Part, Terrain, bool]:
        """Widen a part until it holds the routes between the `rows` and the `sites`.

        Returns the last part, those points on it, and False if it had to stop short. Nobody
        travels farther than to the nearest of the `lasting` sites, if they are given.
        """
        most = min(max(MOST_GROWTH * len(part.grid), QUICK_CELLS), MOST_USABLE_CELLS)
        while True:
            terrain = self._snap(part, rows, sites)
            rim = part.grid.find_nodes(self.friction.list_rim(part.window) + 0.5)
            if holds_routes(terrain, rim, lasting, self.friction.progress):
                return part, terrain, True
            if (wider := self._read(MARGIN_GROWTH * part.reach, most)) is None:
                return part, terrain, False
            part = wider

    def are_left_out(self, part: Part, points: Floats, margin: float) -> Mask:
        """Mark the points that are past the part's rim, or within `margin` of it."""
        cells = part.grid.surface.to_grid(points)
        return self.friction.are_left_out(part.window, cells, margin / self.sides)

    def _snap(self, part: Part, rows: Floats, sites: Floats) -> Terrain:
        at_rows, at_sites = (
            snap(part.grid, each, self.tolerance, self.friction.progress) for each in (rows, sites)
        )
        # A site on a cell that was not read must not move into the window.
        at_sites[self.are_left_out(part, sites, 0)] = NO_NODE
        return Terrain(part.grid, at_rows, at_sites)

    def _read(self, reach: float, most: int) -> Part | None:
        """Read this far past the points. Return None if over `most` cells there are usable."""
        friction = self.friction
        window = friction.surround(self.box, reach / self.sides)
        if window.width * window.height > MOST_WINDOW_CELLS:
            return None
        if (values := friction.read(window, most)) is None:
            return None
        positive = values[values > 0]
        if len(positive) and (median := float(np.median(positive))) > LEAST_SPEED_LIKE:
            raise friction.raster.build_refusal(
                "The values of raster “{layer}” look like speeds: the median is {median}. Friction "
                "is in minutes per metre, such as 0.012 for 5 km/h. Convert it in the raster "
                "calculator: friction = 0.06 / speed in km/h. Divide minutes per kilometre by "
                "1000, and seconds per metre by 60.",
                median=amount(median),
            )
        values[values >= IMPASSABLE] = np.nan
        surface = friction.build_surface(window, values)
        return Part(window, build_grid(surface, self.open_ground, friction.progress), reach)
