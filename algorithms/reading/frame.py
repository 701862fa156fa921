"""Between the layers' coordinates and the space in which the core measures."""

from __future__ import annotations

import re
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
from ..units import METRES, Unit

WKB_HEADER = 9  # bytes before a line's coordinates
EDGE = 1e-10  # degrees that keep a vertex on its own side of the map's edge


def wgs84() -> Crs:
    """Longitude and latitude."""
    return Crs("EPSG:4326")


@dataclass(frozen=True)
class Frame:
    """The demand layer's CRS, in which all outputs are, and how distance is measured."""

    crs: Crs
    transforms: QgsCoordinateTransformContext
    ground: bool
    west: float  # the longitude at the map's western edge

    @property
    def space(self) -> Space:
        """What the core measures in."""
        return GROUND if self.ground else PLANE

    @property
    def working_crs(self) -> Crs:
        """The CRS from which points enter that space."""
        return wgs84() if self.ground else self.crs

    @property
    def unit(self) -> Unit:
        """The unit of lengths."""
        if self.ground:
            return Unit(METRES, decimals=3)
        if self.crs.mapUnits() == QgsUnitTypes.DistanceUnit.DistanceMeters:
            return Unit(METRES)
        return Unit(str(QgsUnitTypes.toAbbreviatedString(self.crs.mapUnits())))

    @property
    def metre(self) -> float:
        """A metre in that unit. A plane without a CRS is taken to be in metres."""
        metres = QgsUnitTypes.DistanceUnit.DistanceMeters
        unit = metres if self.ground else self.crs.mapUnits()
        return float(QgsUnitTypes.fromUnitToUnitFactor(metres, unit))

    def to_space(self, xy: Floats, crs: Crs, progress: Progress = SILENT) -> Floats:
        """Positions as the core's points. NaN where they cannot be transformed."""
        working = self.transform(xy, crs, self.working_crs, progress)
        return GROUND.from_degrees(working, progress.at(1)) if self.ground else working

    def to_layer(self, points: Floats) -> Floats:
        """The core's points in the demand layer's coordinates."""
        if not self.ground:
            return points
        return self.transform(self.wrap(GROUND.to_degrees(points)), wgs84(), self.crs)

    def wrap(self, degrees: Floats) -> Floats:
        """The same positions, with longitudes that lie on the map."""
        lon, lat = degrees.T
        on_map = (self.west <= lon) & (lon <= self.west + 360)
        return np.column_stack([np.where(on_map, lon, (lon - self.west) % 360 + self.west), lat])

    def transform(self, xy: Floats, start: Crs, end: Crs, progress: Progress = SILENT) -> Floats:
        """(n, 2) positions in another CRS. NaN where that fails."""
        if start == end:
            return xy
        transform, moved = QgsCoordinateTransform(start, end, self.transforms), np.empty_like(xy)
        for rows in chunks(len(xy), 4):
            progress(rows.start / len(xy))
            moved[rows] = _transformed(xy[rows], transform)
        return moved


def western_edge(crs: Crs, xy: Floats) -> float:
    """Where the map of a layer is cut open: opposite its central meridian, or at 0 for 0 to 360."""
    if crs.isGeographic():
        return 0 if xy[:, 0].max() > 180 + 1e-6 and xy[:, 0].min() >= 0 else -180
    meridian = re.search(r"\+lon_0=(\S+)", crs.toProj())
    return (float(meridian[1]) if meridian else 0) - 180


def vertices(line: QgsLineString) -> Floats:
    """A 2D line's coordinates."""
    return np.frombuffer(line.asWkb().data(), offset=WKB_HEADER).reshape(-1, 2)


def _transformed(xy: Floats, transform: QgsCoordinateTransform) -> Floats:
    """As the vertices of one line, all the points take a single call."""
    line = QgsLineString(*xy.T.tolist())
    try:
        line.transform(transform)
    except QgsCsException:
        # Halving finds the first point that fails. One is enough to refuse the layer.
        moved, half = np.zeros_like(xy), len(xy) // 2
        moved[: half or 1] = _transformed(xy[:half], transform) if half else np.nan
        if half and not np.isnan(moved).any():
            moved[half:] = _transformed(xy[half:], transform)
        return moved
    return np.where(np.isfinite(vertices(line)), vertices(line), np.nan)
