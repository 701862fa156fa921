"""Polygons between QGIS and arrays, and from their own CRS to longitude and latitude."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from math import ceil, floor

import numpy as np
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsGeometry,
    QgsLineString,
    QgsPolygon,
    QgsRectangle,
    QgsSpatialIndex,
    QgsUnitTypes,
)
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ....core.arrays import Floats
from ....core.geometry.rings import Rings, measure_on_mercator
from ....core.progress import SILENT, Progress
from ..frame import vertices
from ..geometries import flat

MITRE = 2  # in buffer widths: a sharper corner is cut off
CROWDED = 5  # pairs of boxes that meet, for each polygon, from which nearly all make one group
REFINEMENTS = 2  # near a pole, equal parts of an edge turn through very unequal angles


class Unusable(Exception):
    """GEOS or PROJ gave up on a shape."""


def polygons_in(geometry: QgsGeometry) -> Iterator[QgsGeometry]:
    """Each polygon of a geometry, flat and with its curves as QGIS's own predicates see them."""
    for part in () if geometry.isEmpty() else geometry.constParts():
        if part.dimension() == 2 and not part.isEmpty():
            shape = flat(part)
            yield from polygons_in(shape) if shape.isMultipart() else [shape]


def valid(polygons: Iterable[QgsGeometry]) -> list[QgsGeometry]:
    """Valid polygons for the same ground. Each is mended alone, or overlaps would cancel out."""
    return [
        part
        for each in polygons
        for part in ([each] if each.isGeosValid() else polygons_in(checked(each.makeValid())))
    ]


def checked(result: QgsGeometry) -> QgsGeometry:
    """The result of an operation, unless that failed."""
    if result.isNull() and result.lastError():
        raise Unusable
    return result


def dissolved(polygons: list[QgsGeometry], progress: Progress = SILENT) -> list[QgsGeometry]:
    """The ground that valid polygons cover, as polygons that share none.

    GEOS is slow over many, and hears no cancel. So it gets those whose boxes meet, group by group.
    """
    if len(polygons) < 2:
        return polygons
    index, pairs = QgsSpatialIndex(), []
    for row, each in enumerate(polygons):
        progress()
        index.addFeature(row, box := each.boundingBox())
        pairs += [(row, other) for other in index.intersects(box)]
        if len(pairs) > CROWDED * len(polygons):
            return _union(polygons)
    links = sparse.coo_matrix((np.ones(len(pairs), bool), tuple(np.transpose(pairs))))
    count, groups = connected_components(links, directed=False)
    members: list[list[QgsGeometry]] = [[] for _ in range(count)]
    for group, each in zip(groups.tolist(), polygons):
        members[group].append(each)
    parts: list[QgsGeometry] = []
    for own in members:
        progress()
        parts += own if len(own) == 1 else _union(own)
    return parts


def cut(polygons: list[QgsGeometry], others: list[QgsGeometry], *, keep: bool) -> list[QgsGeometry]:
    """What some dissolved polygons share with `others`, or else what those leave of them."""
    if not (polygons and others):
        return [] if keep else polygons
    shape, other = map(QgsGeometry.collectGeometry, (polygons, others))
    return list(
        polygons_in(checked(shape.intersection(other) if keep else shape.difference(other)))
    )


def grown(polygons: list[QgsGeometry], width: float, progress: Progress) -> list[QgsGeometry]:
    """Each polygon wider by so much. A negative width removes slivers too."""
    parts: list[QgsGeometry] = []
    for row, each in enumerate(polygons):
        progress(row / len(polygons))
        wider = each.buffer(width, 1, Qgis.EndCapStyle.Flat, Qgis.JoinStyle.Miter, MITRE)
        parts += polygons_in(checked(wider))
    return parts


def rings_of(polygons: Iterable[QgsGeometry]) -> tuple[Rings, list[int]]:
    """The rings of at least one polygon, each shell before its holes, and how many each has."""
    rings, counts = [], []
    for each in polygons:
        shape = each.constGet()
        holes = map(shape.interiorRing, range(shape.numInteriorRings()))
        rings += [vertices(ring) for ring in (shape.exteriorRing(), *holes)]
        counts.append(1 + shape.numInteriorRings())
    return Rings.of(rings), counts


def by_polygon(rings: Rings, counts: list[int]) -> Iterator[list[Floats]]:
    """The rings of each polygon."""
    each = iter(rings.split())
    return ([next(each) for _ in range(count)] for count in counts)


def polygon(rings: list[Floats]) -> QgsGeometry:
    """From a shell and its holes."""
    shape, (shell, *holes) = QgsPolygon(), (QgsLineString(*ring.T.tolist()) for ring in rings)
    shape.setExteriorRing(shell)
    for hole in holes:
        shape.addInteriorRing(hole)
    return QgsGeometry(shape)


def degrees_per_unit(crs: QgsCoordinateReferenceSystem) -> float:
    """Roughly, along the equator."""
    degrees = QgsUnitTypes.DistanceUnit.DistanceDegrees
    return float(QgsUnitTypes.fromUnitToUnitFactor(crs.mapUnits(), degrees))


def in_degrees(
    polygons: list[QgsGeometry],
    transform: Callable[[Floats], Floats],
    unit: float,
    step: float,
    progress: Progress,
) -> list[QgsGeometry]:
    """Polygons whose coordinates are about `unit` degrees, with a vertex at every `step`."""
    rings, counts = rings_of(polygons)
    # After this no edge is so long that it could be taken to run the other way round the Earth.
    rings = rings.subdivide(unit * rings.spans)
    degrees = transform(rings.xy)
    for _ in range(REFINEMENTS):
        starts, ends = degrees[rings.edges], degrees[rings.edges + 1]
        ends[:, 0] -= 360 * np.round((ends - starts)[:, 0] / 360)
        if (steps := measure_on_mercator(starts, ends) / step).max() <= 1:
            break
        rings = rings.subdivide(steps)
        degrees = transform(rings.xy)
    parts: list[QgsGeometry] = []
    for own in by_polygon(Rings(degrees, rings.owners), counts):
        progress()
        if any(np.abs(np.diff(ring[:, 0])).max() > 180 for ring in own):
            shape, *holes = (dissolved(on_map(valid([_unwrapped(ring)]), -180)) for ring in own)
            parts += cut(shape, dissolved([*chain(*holes)]), keep=False)
        else:
            parts += valid([polygon(own)])
    return parts


def on_map(polygons: list[QgsGeometry], west: float) -> list[QgsGeometry]:
    """Polygons in degrees, with what lies past an edge of the map brought in from the other."""
    world, parts = QgsRectangle(west, -90, west + 360, 90), []
    for each in polygons:
        if world.contains(box := each.boundingBox()):
            parts.append(each)
            continue
        for turn in range(
            floor((box.xMinimum() - west) / 360), ceil((box.xMaximum() - west) / 360)
        ):
            moved = QgsGeometry(each)
            moved.translate(-360 * turn, 0)
            parts += cut(valid([moved]), [QgsGeometry.fromRect(world)], keep=True)
    return parts


def _union(polygons: list[QgsGeometry]) -> list[QgsGeometry]:
    return list(polygons_in(checked(QgsGeometry.unaryUnion(polygons))))


def _unwrapped(ring: Floats) -> QgsGeometry:
    """A ring that runs on past the antimeridian. One that goes right round takes in its pole."""
    lon, lat = ring.T
    laps = np.cumsum(np.round(np.diff(lon, prepend=lon[0]) / 360))
    ring, pole = np.column_stack([lon - 360 * laps, lat]), np.copysign(90, lat.mean())
    if laps[-1]:
        # From the vertex nearest the pole, the way there crosses no edge.
        first = (lat * pole).argmax()
        ring = np.vstack([ring[first:-1], ring[: first + 1] - (360 * laps[-1], 0)])
        ring = np.vstack([ring, (ring[-1, 0], pole), (ring[0, 0], pole), ring[0]])
    return polygon([ring])
