"""Building the core's regions: where new centers may stand, and where barriers leave roads open.

A center that is written must test as allowed in each area's own CRS. So the region keeps a margin
from their borders, which is wider than the errors of densifying edges and transforming points.
"""

from __future__ import annotations

from dataclasses import replace
from math import degrees, radians

import numpy as np
from qgis.core import Qgis, QgsGeometry, QgsRectangle, QgsUnitTypes
from qgis.core import QgsCoordinateReferenceSystem as Crs

from ....core.arrays import Floats
from ....core.geometry.rings import Rings, measure_on_mercator
from ....core.geometry.sampling import LINE, POINTS
from ....core.geometry.space import BORDER_STEP, Region
from ....core.progress import Progress
from ...framework.refusal import build_refusal
from ...messages.wording import quoted
from .. import antimeridian
from ..context import Reading
from ..geometries import extract_parts, get_rings
from ..layers.sources import Source
from ..polygons import GeometryError, Polygons, build_polygons, clip, dissolve, list_polygons
from ..spatial import DistanceUnit, SpatialContext, get_metre, get_wgs84
from .layers import Area, read_polygons, refuse_geometry_errors

# Densifying adds at most about this many vertices, which bounds time and memory. A longer border
# gets longer steps and a wider margin.
MOST_ADDED_VERTICES = 1_000_000
# Edges are densified this many times, since near a pole equal parts span very unequal angles.
DENSIFY_PASSES = 2
PLANAR_MARGIN = 1e-9  # A text format or GEOS may round away this share of the largest coordinate.
WINDOW_DEGREES = 20  # The demand's CRS is trusted this far around the demand, and may fail beyond.
MOST_LATITUDE = 89.99999  # Mercator cannot project the pole itself.
MOST_DATUM_SHIFT = 0.02  # If two transforms to WGS 84 differ by more degrees, one has failed.
MITRE_LIMIT = 2  # A buffer's corner is cut off this many widths out, or it would grow a spike.
LINE_BUFFER_METRES = 0.1  # Without a buffer, a barrier that ends on a road might not close it.


def build_region(areas: list[Area], reading: Reading) -> Region | None:
    """Build the region that the areas leave open. Return None if it has no limit."""
    if not areas:
        return None
    spatial, demand, progress = reading.spatial, reading.demand.xy, reading.progress
    length = sum(
        _get_degrees_per_unit(area.source.crs) * sum(each.length() for each in area.polygons)
        for area in areas
        if spatial.ground or area.source.crs != spatial.crs
    )
    spatial = _move_map_edge(spatial, demand[:1])
    step, window = max(BORDER_STEP, length / MOST_ADDED_VERTICES), _find_window(spatial, demand)
    with refuse_geometry_errors([area.source for area in areas]):
        (polygons, inside), *others = (
            _reproject(area, spatial, window, step, progress) for area in areas
        )
        for mask, inside_mask in others:
            progress()
            polygons = clip(polygons, mask, inside=inside_mask)
    progress()
    if polygons:
        rings = _collect_rings(polygons)[0]
        region = Region.of(rings, spatial.space, inverted=not inside, step=step)
        if region is not None or inside:
            return region
    elif not inside:
        return None
    raise build_refusal(
        "No ground is left for a new center by {layers}. Check that the allowed and the excluded "
        "area are not swapped or the same, and their CRS.",
        layers=quoted([area.source.name for area in areas]),
    )


def read_open_ground(source: Source, reading: Reading) -> Region | None:
    """Return the region outside the lines and polygons that nobody may cross, or None if none."""
    width = LINE_BUFFER_METRES * get_metre(source.crs)

    def convert(geometry: QgsGeometry) -> Polygons:
        if geometry.constGet().dimension() == POINTS:
            raise source.build_refusal(
                "Layer “{layer}” has points, but barriers must be lines or polygons. Run “Buffer” "
                "on them, wide enough to cover the road, and use the result."
            )
        buffers = [line.buffer(width, 2) for line in extract_parts(geometry, LINE)]
        return [polygon for each in (geometry, *buffers) for polygon in list_polygons(each)]

    polygons = read_polygons(source, reading, convert)
    areas = [Area(source, polygons, allowed=False)] if polygons else []
    return build_region(areas, reading)


def _reproject(
    area: Area, spatial: SpatialContext, window: QgsRectangle, step: float, progress: Progress
) -> tuple[Polygons, bool]:
    """Return an area in the working CRS with its margin, and whether centers must be inside it."""
    crs, polygons, sign = area.source.crs, area.polygons, -1 if area.allowed else 1
    if not spatial.ground and crs == spatial.crs:
        margin = PLANAR_MARGIN * np.abs(_collect_rings(polygons)[0].xy).max()
        return dissolve(_buffer(polygons, sign * margin, progress), progress), area.allowed
    if crs != get_wgs84():
        polygons = _densify_to_wgs84(area, spatial, window, step, progress)
    polygons = _buffer(polygons, sign * degrees(2 * radians(step) ** 2), progress)
    polygons = antimeridian.split_polygons(polygons, -180 if spatial.ground else spatial.west)
    polygons = dissolve(polygons, progress)
    if spatial.ground:
        return polygons, area.allowed

    # The area may reach where the demand's CRS fails, so only the window is projected.
    if not (polygons := clip([QgsGeometry.fromRect(window)], polygons, inside=area.allowed)):
        return [], True
    rings, counts = _collect_rings(polygons)
    rings = rings.densify_degrees(step)
    if np.isnan(xy := spatial.transform(rings.xy, get_wgs84(), spatial.crs, progress)).any():
        raise GeometryError
    groups = _group_rings(Rings(xy, rings.owners), counts)
    return dissolve([part for each in groups for part in build_polygons(each)], progress), True


def _densify_to_wgs84(
    area: Area, spatial: SpatialContext, window: QgsRectangle, step: float, progress: Progress
) -> Polygons:
    """Transform an area to WGS 84, with a vertex at least every `step` degrees."""
    crs, (rings, counts) = area.source.crs, _collect_rings(area.polygons)
    # Edges of about a degree cannot be mistaken for ones that run the other way round the Earth.
    rings = rings.subdivide(_get_degrees_per_unit(crs) * rings.spans)
    lon_lat = _transform_to_wgs84(rings.xy, crs, spatial, window, progress)
    for _ in range(DENSIFY_PASSES):
        starts, ends = lon_lat[rings.edges], lon_lat[rings.edges + 1]
        ends[:, 0] -= antimeridian.round_to_turns((ends - starts)[:, 0])
        if (steps := measure_on_mercator(starts, ends) / step).max() <= 1:
            break
        rings = rings.subdivide(steps)
        lon_lat = _transform_to_wgs84(rings.xy, crs, spatial, window, progress)
    polygons: Polygons = []
    for each in _group_rings(Rings(lon_lat, rings.owners), counts):
        progress()
        polygons += antimeridian.build_split_polygons(each)
    return polygons


def _transform_to_wgs84(
    xy: Floats, crs: Crs, spatial: SpatialContext, window: QgsRectangle, progress: Progress
) -> Floats:
    """Transform vertices to WGS 84, and those in the window by way of the demand's CRS.

    A center goes back through that CRS, and the direct transform may use another datum shift.
    """
    direct = spatial.transform(xy, crs, get_wgs84(), progress)
    if np.isnan(direct).any():
        raise GeometryError
    if spatial.crs in (crs, get_wgs84()):
        return direct
    low, high = (window.xMinimum(), window.yMinimum()), (window.xMaximum(), window.yMaximum())
    wrapped = antimeridian.wrap(direct, spatial.west)
    near = np.flatnonzero(((low <= wrapped) & (wrapped <= high)).all(axis=1))
    in_demand_crs = spatial.transform(xy[near], crs, spatial.crs, progress)
    indirect = spatial.transform(np.nan_to_num(in_demand_crs), spatial.crs, get_wgs84(), progress)
    agree = (np.abs(indirect - direct[near]) < MOST_DATUM_SHIFT).all(axis=1)
    direct[near[agree]] = indirect[agree]
    return direct


def _move_map_edge(spatial: SpatialContext, position: Floats) -> SpatialContext:
    """Put the map's edge opposite a (1, 2) position, if the CRS runs on across it, as UTM does."""
    ((lon, lat),) = spatial.transform(position, spatial.crs, get_wgs84())
    edges = np.array([(edge, lat) for edge in antimeridian.get_edges(spatial.west)])
    gap = np.ptp(spatial.transform(edges, get_wgs84(), spatial.crs), axis=0).max()
    is_cut_open = gap * _get_degrees_per_unit(spatial.crs) > 1
    return spatial if is_cut_open else replace(spatial, west=antimeridian.center_map_on(lon))


def _find_window(spatial: SpatialContext, demand: Floats) -> QgsRectangle:
    """Return the box of longitudes and latitudes that reaches `WINDOW_DEGREES` past the demand."""
    extremes = demand[np.append(demand.argmin(axis=0), demand.argmax(axis=0))]
    some = np.vstack([extremes, demand[:: len(demand) // 1000 + 1]])
    lon_lat = antimeridian.wrap(spatial.transform(some, spatial.crs, get_wgs84()), spatial.west)
    margin = WINDOW_DEGREES / np.array([np.cos(np.radians(np.abs(lon_lat[:, 1]).max())), 1])
    left, right = antimeridian.get_edges(spatial.west)
    low = np.fmax(lon_lat.min(axis=0) - margin, (left, -MOST_LATITUDE))
    high = np.fmin(lon_lat.max(axis=0) + margin, (right, MOST_LATITUDE))
    return QgsRectangle(*low.tolist(), *high.tolist())


def _buffer(polygons: Polygons, width: float, progress: Progress) -> Polygons:
    """Buffer each polygon with mitred corners. A negative width also removes slivers."""
    parts: Polygons = []
    for each in polygons:
        progress()
        wider = each.buffer(width, 1, Qgis.EndCapStyle.Flat, Qgis.JoinStyle.Miter, MITRE_LIMIT)
        parts += list_polygons(wider)
    return parts


def _collect_rings(polygons: Polygons) -> tuple[Rings, list[int]]:
    """Return the rings of one or more polygons, and how many rings each polygon has."""
    groups = [get_rings(each.constGet()) for each in polygons]
    return Rings.of([ring for group in groups for ring in group]), list(map(len, groups))


def _group_rings(rings: Rings, counts: list[int]) -> list[list[Floats]]:
    """List the rings of each polygon, given what `_collect_rings` returned."""
    each = iter(rings.split())
    return [[next(each) for _ in range(count)] for count in counts]


def _get_degrees_per_unit(crs: Crs) -> float:
    """Return roughly how many degrees along the equator one unit of the CRS is."""
    return float(QgsUnitTypes.fromUnitToUnitFactor(crs.mapUnits(), DistanceUnit.DistanceDegrees))
