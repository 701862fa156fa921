"""Reading a window of a friction raster as the core's surface.

On a raster that goes round the Earth, a window may run on past the last column into the first.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from ....core.arrays import Floats, Ints, Mask
from ....core.geometry.space import GROUND
from ....core.progress import Progress
from ....core.travel.terrain.grid import Surface
from ..antimeridian import get_world_width
from ..rasters import Raster, Window
from ..spatial import SpatialContext


@dataclass(frozen=True)
class FrictionRaster:
    """A raster of minutes per metre, and how its cells relate to the core's points."""

    raster: Raster
    spatial: SpatialContext
    progress: Progress

    @cached_property
    def period(self) -> float:
        """How many columns one turn around the Earth takes, or infinity if that varies."""
        (across, rise), _ = self.raster.cell_sides
        if not self.spatial.ground or rise:
            return math.inf
        columns = get_world_width(self.raster.crs) / abs(across)
        # A cell's size is stored to a few digits, so a whole turn may seem a hair short.
        return round(columns) if self.raster.whole.width > columns - 0.5 else columns

    @property
    def is_global(self) -> bool:
        return self.raster.whole.width >= self.period

    def to_space(self, cells: Floats) -> Floats:
        """Convert (n, 2) columns and rows of the whole raster to the core's points."""
        if self.is_global:
            cells = np.column_stack([cells[:, 0] % self.period, cells[:, 1]])
        xy = self.raster.to_xy(cells)
        return self._check(self.spatial.to_space(xy, self.raster.crs, self.progress))

    def to_cells(self, points: Floats, middle: float) -> Floats:
        """Convert the core's points to columns and rows, within half a turn of column `middle`."""
        spatial = self.spatial
        xy = GROUND.to_degrees(points) if spatial.ground else points
        xy = spatial.transform(xy, spatial.working_crs, self.raster.crs, self.progress)
        cells = self.raster.to_cells(self._check(xy))
        if math.isfinite(self.period):
            cells[:, 0] -= self.period * np.round((cells[:, 0] - middle) / self.period)
        return cells

    def find_box(self, points: Floats) -> Floats:
        """Find the (2, 2) least and greatest column and row of these points, within the raster."""
        whole = self.raster.whole
        cells = self.to_cells(points, whole.width / 2)
        size = np.array([whole.width, whole.height], float)
        if self.is_global:  # The widest gap between the points stays outside the box.
            used = np.unique(np.floor(cells[:, 0]))
            first = used[np.diff(used, prepend=used[-1] - self.period).argmax()]
            cells[cells[:, 0] < first, 0] += self.period
            size[0] = np.inf
        return np.clip([cells.min(axis=0), cells.max(axis=0)], 0, size)

    def surround(self, box: Floats, margins: Floats) -> Window:
        """Return the window that reaches this many columns and rows past a box, where it can."""
        whole = self.raster.whole
        left, top = np.floor(box[0] - margins).astype(np.int64).tolist()
        right, bottom = np.floor(box[1] + margins + 1).astype(np.int64).tolist()
        top, bottom = max(top, 0), min(bottom, whole.height)
        if not self.is_global:
            left, right = max(left, 0), min(right, whole.width)
        elif right - left >= self.period:
            left, right = 0, int(self.period)
        return Window(left, top, right - left, bottom - top)

    def read(self, window: Window, most: int) -> Floats | None:
        """Read a window's values. Return None as soon as more than `most` of them are positive."""
        values, count, done = np.empty((window.height, window.width), np.float32), 0, 0
        width = int(self.period) if self.is_global else self.raster.whole.width
        while done < window.width:
            left = (window.left + done) % width
            part = window._replace(left=left, width=min(window.width - done, width - left))
            for block, found in self.raster.read_blocks(part, self.progress):
                top = block.top - window.top
                found = found.clip(-1, np.finfo(np.float32).max)
                values[top : top + block.height, done : done + part.width] = found
                if (count := count + int(np.count_nonzero(found > 0))) > most:
                    return None
            done += part.width
        return values

    def build_surface(self, window: Window, values: Floats) -> Surface:
        """Make the surface of a window's values, which are in minutes per metre."""
        corner, middle = np.array(window[:2]), window.left + window.width / 2
        return Surface(
            values / np.float32(self.spatial.metre),
            to_space=lambda cells: self.to_space(cells + corner),
            to_grid=lambda points: self.to_cells(points, middle) - corner,
            wraps=window.width == self.period,
            even=not self.spatial.ground and self.raster.crs == self.spatial.crs,
        )

    def list_rim(self, window: Window) -> Ints:
        """List the window's own (n, 2) columns and rows that border on cells outside it."""
        columns, rows = np.arange(window.width), np.arange(window.height)
        sides = [
            (columns[:1], rows),
            (columns, rows[:1]),
            (columns[-1:], rows),
            (columns, rows[-1:]),
        ]
        lines = [np.column_stack(np.broadcast_arrays(*side)) for side in sides]
        return np.vstack([lines[0][:0], *compress(lines, self._cuts(window))])

    def are_left_out(self, window: Window, cells: Floats, margins: Floats) -> Mask:
        """Mark the window's own (n, 2) positions that are past its rim, or `margins` from it."""
        beyond = np.hstack([cells < margins, cells >= np.array(window[2:]) - margins])
        return np.logical_or.reduce(beyond & self._cuts(window), axis=1)

    def _cuts(self, window: Window) -> list[bool]:
        """Tell whether the raster goes on past the window's left, top, right and bottom."""
        whole, wraps = self.raster.whole, self.is_global and window.width < self.period
        left = wraps if self.is_global else window.left > 0
        right = wraps if self.is_global else window.left + window.width < whole.width
        return [left, window.top > 0, right, window.top + window.height < whole.height]

    def _check(self, positions: Floats) -> Floats:
        if np.isnan(positions).any():
            raise self.raster.build_refusal(
                "Positions cannot be transformed between raster “{layer}” and the other layers. "
                "Check that all are of the same area, and that each has its real CRS."
            )
        return positions
