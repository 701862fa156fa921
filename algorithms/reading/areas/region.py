"""The region in which new centers may stand.

A written center must test as allowed in each area's own CRS. So the region keeps a margin from
their borders, wider than all that straightening edges and transforming points can lose.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from math import degrees, radians

import numpy as np
from qgis.core import (
    QgsGeometry,
    QgsProcessingException,
    QgsRectangle,
)

from ....core.arrays import Floats
from ....core.geometry.regions import BORDER_STEP, Region
from ....core.geometry.rings import Rings
from ....core.progress import Progress
from ....i18n import tr
from ...wording import quoted
from ..frame import EDGE, Frame, wgs84
from ..layers.sources import Source
from . import polygons as shapes
from .layers import Area, explained

ADDED_VERTICES = 1_000_000  # a longer border is followed in longer steps, with a wider margin
PLANAR_MARGIN = 1e-9  # of the largest coordinate: what a text format or GEOS may round away
WINDOW = 20  # degrees around the demand in which its CRS is trusted to work
NEAR_POLE = 89.99999  # a Mercator map has no place for the pole itself
DATUM_SHIFT = 0.02  # degrees by which two ways to WGS 84 may differ; more is a failure


def region_of(areas: list[Area], frame: Frame, demand: Floats, progress: Progress) -> Region | None:
    """The region in the frame's space, for demand at these positions. None without a limit."""
    if not areas:
        return None
    length = sum(
        shapes.degrees_per_unit(area.source.crs) * sum(each.length() for each in area.polygons)
        for area in areas
        if frame.ground or area.source.crs != frame.crs
    )
    frame = _cut_open(frame, demand[:1])
    step, window = max(BORDER_STEP, length / ADDED_VERTICES), _window(frame, demand)
    with explained([area.source for area in areas]):
        (polygons, inside), *others = (
            _charted(area, frame, window, step, stretch)
            for area, stretch in zip(areas, progress.part(0, 0.7).split(len(areas)))
        )
        for other, keeps in others:
            progress(0.7)
            polygons = shapes.cut(polygons, other, keep=keeps)
    progress(0.8)
    if polygons:
        rings = shapes.rings_of(polygons)[0]
        region = Region.of(rings, frame.space, inverted=not inside, step=step)
        if region is not None or inside:
            return region
    elif not inside:
        return None
    raise QgsProcessingException(
        tr(
            "No ground is left for a new center by {layers}. Check that the allowed and the "
            "excluded area are not swapped or the same, and their CRS.",
            layers=quoted([area.source.name for area in areas]),
        )
    )


def _charted(
    area: Area, frame: Frame, window: QgsRectangle, step: float, progress: Progress
) -> tuple[list[QgsGeometry], bool]:
    """An area with its margin, in the frame's working CRS, and whether centers stay inside it."""
    crs, polygons, sign = area.source.crs, area.polygons, -1 if area.allowed else 1
    if not frame.ground and crs == frame.crs:
        margin = PLANAR_MARGIN * np.abs(shapes.rings_of(polygons)[0].xy).max()
        polygons = shapes.grown(polygons, sign * margin, progress)
        return shapes.dissolved(polygons, progress.at(1)), area.allowed
    if crs != wgs84():
        transform = partial(_to_degrees, area.source, frame, window, progress.at(0))
        polygons = shapes.in_degrees(
            polygons, transform, shapes.degrees_per_unit(crs), step, progress.at(0)
        )
    polygons = shapes.grown(polygons, sign * degrees(2 * radians(step) ** 2), progress)
    polygons = shapes.on_map(polygons, -180 if frame.ground else frame.west)
    polygons = shapes.dissolved(polygons, progress.at(1))
    if frame.ground:
        return polygons, area.allowed

    if not (polygons := shapes.cut([QgsGeometry.fromRect(window)], polygons, keep=area.allowed)):
        return [], True
    rings, counts = shapes.rings_of(polygons)
    rings = rings.densify_degrees(step)
    if np.isnan(xy := frame.transform(rings.xy, wgs84(), frame.crs, progress.at(1))).any():
        raise shapes.Unusable
    drawn = map(shapes.polygon, shapes.by_polygon(Rings(xy, rings.owners), counts))
    return shapes.dissolved(shapes.valid(drawn), progress.at(1)), True


def _cut_open(frame: Frame, demand: Floats) -> Frame:
    """The frame with its map's edge far from this demand, if the CRS has none there, as in UTM."""
    ((lon, lat),) = frame.transform(demand, frame.crs, wgs84())
    sides = np.array([(frame.west + EDGE, lat), (frame.west + 360 - EDGE, lat)])
    gap = np.ptp(frame.transform(sides, wgs84(), frame.crs), axis=0).max()
    return frame if gap * shapes.degrees_per_unit(frame.crs) > 1 else replace(frame, west=lon - 180)


def _window(frame: Frame, demand: Floats) -> QgsRectangle:
    """The longitudes and latitudes around the demand."""
    extremes = demand[np.append(demand.argmin(axis=0), demand.argmax(axis=0))]
    sample = np.vstack([extremes, demand[:: len(demand) // 1000 + 1]])
    around = frame.wrap(frame.transform(sample, frame.crs, wgs84()))
    reach = WINDOW / np.array([np.cos(np.radians(np.abs(around[:, 1]).max())), 1])
    low = np.fmax(around.min(axis=0) - reach, (frame.west + EDGE, -NEAR_POLE))
    high = np.fmin(around.max(axis=0) + reach, (frame.west + 360 - EDGE, NEAR_POLE))
    return QgsRectangle(*low.tolist(), *high.tolist())


def _to_degrees(
    source: Source, frame: Frame, window: QgsRectangle, progress: Progress, xy: Floats
) -> Floats:
    """Near the demand by way of its CRS, as a center comes back: datum shifts do not add up."""
    direct = frame.transform(xy, source.crs, wgs84(), progress)
    if np.isnan(direct).any():
        raise shapes.Unusable
    if frame.crs in (source.crs, wgs84()):
        return direct
    low, high = (window.xMinimum(), window.yMinimum()), (window.xMaximum(), window.yMaximum())
    wrapped = frame.wrap(direct)
    near = np.flatnonzero(((low <= wrapped) & (wrapped <= high)).all(axis=1))
    shown = frame.transform(xy[near], source.crs, frame.crs, progress)
    back = frame.transform(np.nan_to_num(shown), frame.crs, wgs84(), progress)
    agree = (np.abs(back - direct[near]) < DATUM_SHIFT).all(axis=1)
    direct[near[agree]] = back[agree]
    return direct
