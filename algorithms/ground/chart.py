"""A plane around one point, in which cells and contours are laid out before they are drawn."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

import numpy as np
from qgis.core import QgsGeometry

from ...core.arrays import Floats, Mask
from ...core.geometry.space import GROUND, Region
from ...core.geometry.vectors import norm
from ...core.progress import Progress
from ..reading.antimeridian import get_world_width, split_polygons
from ..reading.geometries import build_multiline
from ..reading.polygons import Polygons, list_polygons
from ..reading.spatial import SpatialContext, get_metre, get_wgs84

DEGREE = 1e-5  # The CRS's scale is measured over so many degrees, or over a metre.
MOST_LATITUDE = 89.999  # At the pole itself, a degree of longitude has no length.


@dataclass(frozen=True)
class LayerChart:
    """The demand layer's CRS, moved and stretched so that lengths near an origin are true."""

    spatial: SpatialContext
    origin: Floats  # (2,) This is in the layer's CRS.
    axes: Floats  # (2, 2) These are the chart's two unit vectors, in the layer's CRS.

    @classmethod
    def around(cls, spatial: SpatialContext, point: Floats, *, upright: bool = False) -> LayerChart:
        """Center a chart on one of the core's points. An `upright` one keeps the CRS's axes."""
        origin = spatial.to_layer(point[None])[0]
        if not spatial.ground:
            return cls(spatial, origin, np.eye(2))
        # Measure a small step along each axis of the CRS on the ground, and undo that distortion.
        step, at = get_metre(spatial.crs), origin
        if spatial.crs.isGeographic():
            step, at = DEGREE, origin.clip((-np.inf, -MOST_LATITUDE), (np.inf, MOST_LATITUDE))
        start, *ends = spatial.to_space(at + step * np.eye(3, 2, -1), spatial.crs)
        steps = (np.array(ends) - start) / step
        metric = np.diag(norm(steps) ** 2) if upright else steps @ steps.T
        return cls(spatial, origin, np.linalg.inv(np.linalg.cholesky(metric)))

    def to_layer(self, xy: Floats) -> Floats:
        """Convert (..., 2) positions to the layer's CRS. They may lie past the map's edge."""
        return self.origin + xy @ self.axes

    def from_layer(self, xy: Floats) -> Floats:
        offsets = xy - self.origin
        if self.spatial.ground and np.isfinite(width := get_world_width(self.spatial.crs)):
            offsets[..., 0] -= width * np.round(offsets[..., 0] / width)
        return offsets @ np.linalg.inv(self.axes)

    def to_space(self, xy: Floats) -> Floats:
        """Convert (n, 2) positions to the core's points, or to NaN off the Earth."""
        spatial, in_layer = self.spatial, self.to_layer(xy)
        if not spatial.ground:
            return in_layer
        degrees = spatial.transform(in_layer, spatial.crs, get_wgs84(), past_failures=True)
        # Past half a turn, the chart would show the same ground again.
        once = np.abs(in_layer[:, :1] - self.origin[0]) <= get_world_width(spatial.crs) / 2
        return GROUND.from_degrees(np.where(once & (np.abs(degrees[:, 1:]) <= 90), degrees, np.nan))

    def from_space(self, points: Floats) -> Floats:
        return self.from_layer(self.spatial.to_layer(points))

    def enclose(
        self,
        outline: Floats,
        contains: Callable[[Floats], Mask],
        region: Region | None,
        progress: Progress,
    ) -> Polygons:
        """Build the polygons, in the layer's CRS, of the part of a shape that is in the region.

        The shape is given by the (s, 2, 2) segments of its `outline`, and by a test of positions.
        """
        if not len(outline):
            return []
        border = outline[:0] if region is None else self._list_border(region, outline)
        lines = build_multiline(self.to_layer(np.vstack([outline, border])))
        progress()
        noded = QgsGeometry.unaryUnion([lines]) if len(border) else lines
        faces = list_polygons(QgsGeometry.polygonize([noded]))
        inner = np.reshape([[*face.pointOnSurface().asPoint()] for face in faces], (-1, 2))
        inner = (inner - self.origin) @ np.linalg.inv(self.axes)
        inside = contains(inner)
        if region is not None:
            inside[inside] = region.contains(np.nan_to_num(self.to_space(inner[inside])), progress)
        return [face for face, is_inside in zip(faces, inside) if is_inside]

    def wrap(self, polygons: Polygons) -> QgsGeometry:
        """Collect polygons into one multipolygon, with nothing past the antimeridian."""
        if self.spatial.ground and self.spatial.crs.isGeographic():
            polygons = split_polygons(polygons, self.spatial.west)
        shape = QgsGeometry.collectGeometry(polygons)
        shape.convertToMultiType()
        return shape

    def _list_border(self, region: Region, outline: Floats) -> Floats:
        """List the segments of the region's border that may cross a shape."""
        starts, ends = region.border.starts, region.border.ends
        # The layer's CRS may fail far away, so the first choice is made among the core's points.
        origin = self.to_space(np.zeros((1, 2)))
        near = norm(starts - origin) <= 2 * norm(outline).max() + norm(ends - starts)
        if not near.any():
            return outline[:0]
        border = np.stack([self.from_space(each[near]) for each in (starts, ends)], axis=1)
        low, high = outline.min(axis=(0, 1)), outline.max(axis=(0, 1))
        return border[((border.max(axis=1) >= low) & (border.min(axis=1) <= high)).all(axis=1)]
