"""Handling the meridian at which a map is cut open, so that its two edges count as one line.

That meridian is usually 180°, but a Pacific projection, or a layer with longitudes from 0 to 360,
has it elsewhere. So `west` is the longitude of the map's western edge. To *wrap* longitudes brings
them between `west` and `west + 360`. To *unwrap* them lets them run on past an edge, so that
neighbours on the Earth are neighbours in the plane. Positions are (longitude, latitude).
"""

from __future__ import annotations

import math
import re

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem as Crs
from qgis.core import QgsGeometry, QgsRectangle

from ...core.arrays import Floats, Mask
from ...core.geometry.space import EQUATOR_RADIUS
from .polygons import Polygons, build_polygons, clip, dissolve, list_repaired

# PROJ may project a vertex on the map's edge to either side. This many degrees inside, it cannot.
INSET = 1e-10


def find_western_edge(crs: Crs, xy: Floats) -> float:
    """Return `west` for a layer with these positions in its own CRS."""
    if crs.isGeographic():
        return 0 if xy[:, 0].max() > 180 + 1e-6 and xy[:, 0].min() >= 0 else -180
    meridian = re.search(r"\+lon_0=(\S+)", crs.toProj())
    return center_map_on(float(meridian[1]) if meridian else 0)


def center_map_on(meridian: float) -> float:
    """Return `west` for the map with this central meridian."""
    return meridian - 180


def get_edges(west: float, inset: float = INSET) -> tuple[float, float]:
    """Return the longitudes just inside the map's western and eastern edges."""
    return west + inset, west + 360 - inset


def get_world_width(crs: Crs) -> float:
    """Return how much x grows on one turn around the Earth, or infinity if that varies."""
    if crs.isGeographic():
        return 360
    return 2 * math.pi * EQUATOR_RADIUS if crs.projectionAcronym() == "merc" else math.inf


def list_shifts(crs: Crs) -> tuple[int, ...]:
    """List what can be added to x to give the same position in a layer of this CRS."""
    return (0, -360, 360) if crs.isGeographic() else (0,)


def find_crossings(line: Floats) -> Mask:
    """Mark the segments of (..., v, 2) wrapped lines whose short way crosses the map's edge."""
    return np.abs(np.diff(line[..., 0])) > 180


def round_to_turns(degrees: Floats) -> Floats:
    """Round differences of longitude to multiples of 360. What remains is the short way round."""
    return 360 * np.round(degrees / 360)


def wrap(degrees: Floats, west: float = -180) -> Floats:
    """Wrap (n, 2) positions. Those that are on the map already do not change by a bit."""
    lon, lat = degrees.T
    on_map = (west <= lon) & (lon <= west + 360)
    return np.column_stack([np.where(on_map, lon, (lon - west) % 360 + west), lat])


def unwrap_points(degrees: Floats) -> Floats:
    """Unwrap (n, 2) positions, so that the widest gap in their longitudes lies outside them."""
    lon = degrees[:, 0]
    used = np.unique(np.floor(lon))
    first = used[np.diff(used, prepend=used[-1] - 360).argmax()]
    return np.column_stack([np.where(lon < first, lon + 360, lon), degrees[:, 1]])


def unwrap_segments(segments: Floats, middle: float) -> Floats:
    """Move (n, 2, 2) segments onto the map whose central meridian is `middle`.

    A segment that crosses the edge of that map is returned twice, once for each side.
    """
    segments = segments.copy()
    lon = segments[..., 0]
    lon -= round_to_turns(lon - middle)
    turns = round_to_turns(lon[:, 1] - lon[:, 0])
    copies = segments[turns != 0]
    copies[:, 0, 0] += turns[turns != 0]
    lon[:, 1] -= turns
    return np.concatenate([segments, copies])


def unwrap_geometry(geometry: QgsGeometry, world_width: float) -> QgsGeometry:
    """If a geometry lies at both edges of the map, move its western part past the eastern edge."""
    box = geometry.boundingBox()
    if box.width() <= world_width / 2:
        return geometry
    middle, moved = box.center().x(), QgsGeometry(geometry)
    for index, vertex in enumerate(geometry.vertices()):
        if vertex.x() < middle:
            moved.moveVertex(vertex.x() + world_width, vertex.y(), index)
    return moved if moved.boundingBox().width() < world_width / 2 else geometry


def wrap_like(x: float, original: QgsGeometry, world_width: float) -> float:
    """Bring an x from the result of `unwrap_geometry` back onto the original's map."""
    is_past_edge = x > world_width / 2 and original.boundingBox().xMinimum() < 0
    return x - world_width if is_past_edge else x


def split_line(line: Floats, west: float) -> list[Floats]:
    """Split a wrapped line where it crosses the map's edge, and extend both parts to the edge."""
    parts = np.split(line, np.flatnonzero(find_crossings(line)) + 1)
    for cut in range(len(parts) - 1):
        (lon, lat), (next_lon, next_lat) = parts[cut][-1], parts[cut + 1][0]
        turn = 360 if lon > next_lon else -360
        edge = west + max(turn, 0)
        edge_lat = lat + (next_lat - lat) * (edge - lon) / ((next_lon + turn - lon) or 1)
        parts[cut] = np.vstack([parts[cut], [edge, edge_lat]])
        parts[cut + 1] = np.vstack([[edge - turn, edge_lat], parts[cut + 1]])
    return parts


def split_polygons(polygons: Polygons, west: float = -180, inset: float = 0) -> Polygons:
    """Split unwrapped polygons at the map's edges, and wrap the parts that lie beyond them."""
    left, right = get_edges(west, inset)
    world, parts = QgsRectangle(left, -90, right, 90), []
    for each in polygons:
        if world.contains(box := each.boundingBox()):
            parts.append(each)
            continue
        first, last = (box.xMinimum() - west) / 360, (box.xMaximum() - west) / 360
        for turn in range(math.floor(first), math.ceil(last)):
            moved = QgsGeometry(each)
            moved.translate(-360 * turn, 0)
            parts += clip(list_repaired(moved), [QgsGeometry.fromRect(world)], inside=True)
    return parts


def build_split_polygons(rings: list[Floats]) -> Polygons:
    """Build a polygon from wrapped rings that may cross 180°, and split it there."""
    if not any(find_crossings(ring).any() for ring in rings):
        return build_polygons(rings)
    shell, *holes = (dissolve(split_polygons(build_polygons([_unwrap_ring(r)]))) for r in rings)
    return clip(shell, dissolve([part for hole in holes for part in hole]), inside=False)


def _unwrap_ring(ring: Floats) -> Floats:
    """Unwrap a ring. One that goes right round the Earth is closed along the nearer pole."""
    lon, lat = ring.T
    turns = np.cumsum(round_to_turns(np.diff(lon, prepend=lon[0])))
    ring, pole = np.column_stack([lon - turns, lat]), np.copysign(90, lat.mean())
    if not turns[-1]:
        return ring
    # Start at the vertex nearest the pole, so that the way to the pole crosses no segment.
    first = (lat * pole).argmax()
    ring = np.vstack([ring[first:-1], ring[: first + 1] - (turns[-1], 0)])
    return np.vstack([ring, (ring[-1, 0], pole), (ring[0, 0], pole), ring[0]])
