"""Converting between the layers' coordinates and the points that the core measures between."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem as Crs
from qgis.core import (
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
    QgsCsException,
    QgsLineString,
    QgsUnitTypes,
)

from ...core.arrays import Floats, chunks
from ...core.geometry.space import GROUND, PLANE, Space
from ...core.progress import SILENT, Progress
from ..messages.units import METRES, Unit
from .antimeridian import wrap
from .geometries import get_vertices

DistanceUnit = QgsUnitTypes.DistanceUnit


def get_wgs84() -> Crs:
    return Crs("EPSG:4326")


def get_metre(crs: Crs) -> float:
    """Return a metre in the CRS's units. Coordinates without a CRS are taken to be in metres."""
    return float(QgsUnitTypes.fromUnitToUnitFactor(DistanceUnit.DistanceMeters, crs.mapUnits()))


@dataclass(frozen=True)
class SpatialContext:
    """The CRS of a run, and whether the run measures on the ellipsoid or in that CRS's plane."""

    crs: Crs  # This is the demand layer's CRS, which all outputs have too.
    transforms: QgsCoordinateTransformContext
    ground: bool  # If so, distances are measured on the ellipsoid.
    west: float  # This is the longitude of the map's western edge, as in `antimeridian.py`.

    @property
    def space(self) -> Space:
        """The core's space: geocentric x, y and z on the ellipsoid, or the CRS's own x and y."""
        return GROUND if self.ground else PLANE

    @property
    def working_crs(self) -> Crs:
        """The CRS to which every layer is transformed on its way into the core's space."""
        return get_wgs84() if self.ground else self.crs

    @property
    def unit(self) -> Unit:
        if self.ground:
            return Unit(METRES, decimals=3)
        if self.crs.mapUnits() == DistanceUnit.DistanceMeters:
            return Unit(METRES)
        return Unit(str(QgsUnitTypes.toAbbreviatedString(self.crs.mapUnits())))

    @property
    def metre(self) -> float:
        """The length of a metre in the run's unit."""
        return 1.0 if self.ground else get_metre(self.crs)

    def format_positions(self, points: Floats) -> list[str]:
        """Print the core's points as latitude and longitude, or on a plane as x and y.

        They have a decimal point in any language, as a map's search box needs.
        """
        xy, form = (GROUND.to_degrees(points)[:, ::-1], ".5f") if self.ground else (points, ".9g")
        rounded = xy.round(5) + 0.0  # Adding 0 turns -0 into 0.
        return [f"{x:{form}}, {y:{form}}" for x, y in rounded]

    def to_space(self, xy: Floats, crs: Crs, progress: Progress = SILENT) -> Floats:
        """Convert (n, 2) positions in `crs` to the core's points. See `transform` for failures."""
        working = self.transform(xy, crs, self.working_crs, progress)
        return GROUND.from_degrees(working, progress) if self.ground else working

    def to_layer(self, points: Floats) -> Floats:
        """Convert the core's points to the demand layer's coordinates."""
        if not self.ground:
            return points
        return self.transform(wrap(GROUND.to_degrees(points), self.west), get_wgs84(), self.crs)

    def transform(
        self,
        xy: Floats,
        start: Crs,
        end: Crs,
        progress: Progress = SILENT,
        *,
        past_failures: bool = False,
    ) -> Floats:
        """Transform (n, 2) positions. One that fails is NaN.

        Those after it may be wrong, unless the slower `past_failures` is set.
        """
        if start == end:
            return xy
        transform, moved = QgsCoordinateTransform(start, end, self.transforms), np.empty_like(xy)
        for rows in chunks(len(xy), 4):
            progress()
            moved[rows] = _transform_as_line(xy[rows], transform, past_failures)
        return moved


def _transform_as_line(
    xy: Floats, transform: QgsCoordinateTransform, past_failures: bool
) -> Floats:
    """Transform positions as the vertices of one line, which takes a single call into QGIS."""
    line = QgsLineString(*xy.T.tolist())
    try:
        line.transform(transform)
    except QgsCsException:
        # Bisect to the positions that fail. The first is enough to refuse a layer.
        if len(xy) == 1:
            return np.full_like(xy, np.nan)
        moved, half = np.zeros_like(xy), len(xy) // 2
        moved[:half] = _transform_as_line(xy[:half], transform, past_failures)
        if past_failures or not np.isnan(moved).any():
            moved[half:] = _transform_as_line(xy[half:], transform, past_failures)
        return moved
    moved = get_vertices(line)
    return np.where(np.isfinite(moved), moved, np.nan)
