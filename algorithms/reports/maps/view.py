"""Chooses the map's projection and its extent."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem as Crs

from ....core.arrays import Floats, Mask
from ....core.geometry.space import EQUATOR_RADIUS, GROUND
from ...reading.frame import Frame, wgs84

REGIONAL = 0.64  # This is cos 50°. Demand that reaches farther from its middle gets a world map.
ASPECTS = (0.5, 0.9)  # Height ÷ width stays in this range: no thin strip, and no full page.
MARGIN = 0.06  # This share of the extent is added on every side.


@dataclass(frozen=True)
class Projection:
    """The CRS of the map and of all its layers."""

    frame: Frame
    crs: Crs
    to_scale: bool  # One scale bar holds everywhere, except on a map of the world.

    def project(self, points: Floats) -> Floats:
        """Transform points of the core's space to the map."""
        if not self.frame.ground:
            return points
        return self.frame.transform(GROUND.to_degrees(points), wgs84(), self.crs)

    def unproject(self, xy: Floats) -> tuple[Mask, Floats]:
        """Find which map positions lie on the Earth, and transform those to the core's space."""
        if not self.frame.ground:
            return np.ones(len(xy), bool), xy
        x, y = np.abs(xy.T) / EQUATOR_RADIUS
        # In Earth radii, a regional map ends at a circle of radius 2, and the world's at π and π/2.
        on_earth = np.hypot(x, y) < 1.99 if self.to_scale else (x < 3.14) & (y < 1.57)
        return on_earth, self.frame.to_space(xy[on_earth], self.crs)


@dataclass(frozen=True)
class View:
    """The rectangle of a projection that the map shows."""

    projection: Projection
    low: Floats  # the bottom left corner
    size: Floats  # the width and the height

    @property
    def aspect(self) -> float:
        """The height divided by the width."""
        return float(self.size[1] / self.size[0])

    def contains(self, xy: Floats) -> Mask:
        """Find which map positions are in view."""
        return np.asarray(((self.low <= xy) & (xy <= self.low + self.size)).all(axis=1))


def choose_projection(frame: Frame, points: Floats) -> Projection:
    """Center a projection on points of the core's space. A plane keeps its own CRS."""
    if not frame.ground:
        return Projection(frame, frame.crs, True)
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    middle = directions.mean(axis=0)
    regional = bool((directions @ middle).min() > REGIONAL * np.linalg.norm(middle))
    if regional:
        lon, lat = GROUND.to_degrees(middle[None])[0]
        method = f"laea +lon_0={lon:.6f} +lat_0={lat:.6f}"
    else:
        method = f"eqc +lon_0={frame.west + 180}"
    return Projection(frame, Crs.fromProj(f"+proj={method} +datum=WGS84 +units=m"), regional)


def fit_view(projection: Projection, xy: Floats) -> View:
    """Choose the view that holds some map positions, with a margin."""
    low, high = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
    extent = float((high - low).max()) or 1.0
    width, height = np.maximum(high - low, extent / 2) + 2 * MARGIN * extent
    aspect = np.clip(height / width, *ASPECTS)
    size = max(width, height / aspect) * np.array([1, aspect])
    return View(projection, (low + high - size) / 2, size)
