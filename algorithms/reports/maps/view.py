"""What the map shows of the world: its projection and its extent."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem as Crs

from ....core.arrays import Floats, Mask
from ....core.geometry.space import EQUATOR_RADIUS, GROUND
from ....core.geometry.vectors import unit
from ...reading.frame import Frame, wgs84

# The cosine of 50°. Demand that lies farther from its middle is shown on a map of the world.
REGIONAL = 0.64
ASPECTS = (0.5, 0.9)  # height over width: no strip, and nothing that fills a printed page
MARGIN = 0.06  # of the extent, on every side


@dataclass(frozen=True)
class Projection:
    """North is up on the ground. A plane stays as it is."""

    frame: Frame
    crs: Crs
    to_scale: bool  # whether one scale bar holds for all of it

    @classmethod
    def around(cls, frame: Frame, points: Floats) -> Projection:
        """The one that suits these points of the core's space."""
        if not frame.ground:
            return cls(frame, frame.crs, True)
        middle = unit(unit(points).mean(axis=0) + 1e-12)
        lon, lat = GROUND.to_degrees(middle[None])[0]
        regional = bool((unit(points) @ middle).min() > REGIONAL)
        kind = (
            f"laea +lon_0={lon:.6f} +lat_0={lat:.6f}"
            if regional
            else f"eqc +lon_0={frame.west + 180}"
        )
        return cls(frame, Crs.fromProj(f"+proj={kind} +datum=WGS84 +units=m"), regional)

    def __call__(self, points: Floats) -> Floats:
        """The core's points in this projection."""
        if not self.frame.ground:
            return points
        return self.frame.transform(GROUND.to_degrees(points), wgs84(), self.crs)

    def inverse(self, xy: Floats) -> tuple[Mask, Floats]:
        """Which positions lie on the world, and those as the core's points."""
        if not self.frame.ground:
            return np.ones(len(xy), bool), xy
        x, y = np.abs(xy.T) / EQUATOR_RADIUS
        # Just within each projection's edge: a disc of two radii, or a turn by half a turn.
        real = np.hypot(x, y) < 1.99 if self.to_scale else (x < 3.14) & (y < 1.57)
        return real, self.frame.to_space(xy[real], self.crs)


@dataclass(frozen=True)
class View:
    """A window on a projection. Positions in it run right and down, and its width is 1."""

    projection: Projection
    corner: Floats  # the top left one
    width: float  # in the projection's unit
    aspect: float

    @classmethod
    def holding(cls, projection: Projection, xy: Floats) -> View:
        """The window on these projected positions."""
        low, high = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
        extent = float((high - low).max()) or 1.0
        across, up = np.maximum(high - low, extent / 2) + 2 * MARGIN * extent
        aspect = float(np.clip(up / across, *ASPECTS))
        width = float(max(across, up / aspect))
        return cls(projection, (low + high + [-width, width * aspect]) / 2, width, aspect)

    def __call__(self, points: Floats) -> Floats:
        """The core's points in this window."""
        return (self.projection(points) - self.corner) * [1, -1] / self.width

    def grid(self, columns: int) -> Floats:
        """The (rows, columns, 2) projected middles of square cells that cover the window."""
        x, y = np.meshgrid(np.arange(columns), np.arange(round(columns * self.aspect)))
        return self.corner + (np.dstack([x, y]) + 0.5) * [1, -1] * self.width / columns

    def shows(self, xy: Floats) -> Mask:
        """Which positions lie inside."""
        return (xy[:, 0] >= 0) & (xy[:, 0] <= 1) & (xy[:, 1] >= 0) & (xy[:, 1] <= self.aspect)
