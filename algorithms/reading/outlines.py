"""Converting the demand's polygons, lines and multipoints to the segments that the core samples."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsAbstractGeometry, QgsCoordinateReferenceSystem

from ...core.arrays import Floats
from ...core.geometry.sampling import LINE, POINTS, Outlines, signed_areas
from ...core.progress import Progress
from .antimeridian import get_world_width, unwrap_geometry
from .geometries import get_rings, get_vertices, list_parts, parse_flat, repair


def build_outlines(
    wkbs: list[bytes], crs: QgsCoordinateReferenceSystem, progress: Progress
) -> Outlines:
    """Split geometries into segments. In a collection, only the highest dimension counts."""
    world_width, paths, owners, is_hole, dimensions = get_world_width(crs), [], [], [], []
    for owner, wkb in enumerate(wkbs):
        progress()
        shape = repair(unwrap_geometry(parse_flat(wkb), world_width))
        parts = list_parts(shape.constGet())
        dimensions.append(dimension := max(part.dimension() for part in parts))
        for part in parts:
            if part.dimension() == dimension:
                found = _list_paths(part)
                paths += found
                owners += [owner] * len(found)
                is_hole += [False] + [True] * (len(found) - 1)
    path = np.repeat(np.arange(len(paths)), [len(each) for each in paths])
    points, same_path = np.vstack(paths), path[1:] == path[:-1]
    starts, ends, path = points[:-1][same_path], points[1:][same_path], path[1:][same_path]
    # The core wants a polygon on the left of its segments, so only holes may run clockwise.
    origins = np.array([each[0] for each in paths])[path]
    clockwise = np.bincount(path, signed_areas(starts - origins, ends - origins)) < 0
    reverse = (clockwise != np.array(is_hole))[path, None]
    starts, ends = np.where(reverse, ends, starts), np.where(reverse, starts, ends)
    return Outlines(starts, ends, np.array(owners)[path], np.array(dimensions))


def _list_paths(part: QgsAbstractGeometry) -> list[Floats]:
    """List the vertices of a line, or of each ring. A point becomes a segment without length."""
    if part.dimension() == POINTS or part.nCoordinates() == 1:
        point = next(part.vertices())
        return [np.array([(point.x(), point.y())] * 2)]
    return [get_vertices(part)] if part.dimension() == LINE else get_rings(part)
