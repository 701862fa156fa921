"""Road layers for the benchmarks, and shortest paths computed without the plugin."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import networkx
import numpy as np
import shapely
from osgeo import gdal, ogr, osr
from pyproj import Geod, Proj

from fckmeans.algorithms.parameters.inputs import Mode
from fckmeans.algorithms.reading.travel.access import find_way_access
from fckmeans.algorithms.reading.travel.osm import Tags
from fckmeans.core.arrays import Floats
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.progress import SILENT
from fckmeans.core.travel.roads.building import build_graph
from fckmeans.core.travel.roads.lines import Lines, Ways
from fckmeans.core.travel.roads.network import Roads

EARTH = Geod(ellps="WGS84")


class Way(NamedTuple):
    """A feature's vertices in degrees, and its fields."""

    degrees: Floats
    tags: dict[str, str]


def read(path: Path | str, table: str | None = None) -> list[Way]:
    """The features of a layer of points or of simple lines. By default, of a file's first."""
    copy = gdal.VectorTranslate(
        f"/vsimem/{Path(path).stem}.gpkg", str(path), format="GPKG", dstSRS="EPSG:4326"
    )
    return [
        Way(
            shapely.get_coordinates(
                shapely.from_wkb(bytes(each.GetGeometryRef().ExportToIsoWkb()))
            ),
            {key: str(value) for key, value in each.items().items() if value},
        )
        for each in copy.GetLayer(table or 0)
    ]


def saved(ways: list[Way], path: Path) -> str:
    """The ways as a GeoPackage."""
    package, crs = ogr.GetDriverByName("GPKG").CreateDataSource(str(path)), osr.SpatialReference()
    crs.SetWellKnownGeogCS("CRS84")
    layer = package.CreateLayer("roads", crs, ogr.wkbLineString, ["SPATIAL_INDEX=NO"])
    for key in {key for way in ways for key in way.tags}:
        layer.CreateField(ogr.FieldDefn(key))
    layer.StartTransaction()
    for degrees, tags in ways:
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(ogr.CreateGeometryFromWkb(shapely.linestrings(degrees).wkb))
        for key, value in tags.items():
            feature.SetField(key, value)
        layer.CreateFeature(feature)
    layer.CommitTransaction()
    return str(path)


def drivable(ways: list[Way]) -> list[Way]:
    """The ways that a car may use."""
    return [way for way in ways if find_way_access(Tags(way.tags), Mode.DRIVING, "forward")]


def main_part(ways: list[Way]) -> list[Way]:
    """Without their tags, the ways that shared vertices join to the largest part."""
    graph = networkx.Graph()
    for way in ways:
        networkx.add_path(graph, map(tuple, way.degrees.tolist()))
    largest = max(networkx.connected_components(graph), key=len)
    return [Way(way.degrees, {}) for way in ways if tuple(way.degrees[0]) in largest]


def two_way(ways: list[Way]) -> Roads:
    """The core's roads, straight from arrays."""
    owners = np.repeat(np.arange(len(ways)), [len(way.degrees) for way in ways])
    points = GROUND.from_degrees(np.vstack([way.degrees for way in ways]))
    ones, no = np.ones(len(ways)), np.zeros(len(ways), bool)
    lines = Lines(points, owners, Ways(ones, ones, ones, np.zeros(len(ways)), no, no, no))
    return Roads(build_graph(lines, GROUND, SILENT, tolerance=0.1), 2000, to_center=True)


def segments_of(ways: list[Way]) -> Floats:
    """(s, 2, 2) degrees."""
    pairs = np.vstack([np.stack([degrees[:-1], degrees[1:]], axis=1) for degrees, _ in ways])
    return pairs[(pairs[:, 0] != pairs[:, 1]).any(axis=1)]


def nearest_by_road(ways: list[Way], points: Floats, centers: Floats) -> Floats:
    """Each point's trip to its nearest center, by GEOS, PROJ and NetworkX."""
    segments, ends = segments_of(ways), np.vstack([centers, points])
    lon, lat = ends.mean(axis=0)
    local = Proj(proj="aeqd", lon_0=lon, lat_0=lat, datum="WGS84")
    flat = shapely.linestrings(np.stack(local(segments[..., 0], segments[..., 1]), axis=-1))
    spots = shapely.points(*local(*ends.T))
    nearest = shapely.STRtree(flat).nearest(spots)
    fractions = shapely.line_locate_point(flat[nearest], spots, normalized=True)
    start, end = segments[nearest].transpose(1, 0, 2)
    legs = EARTH.inv(*ends.T, *(start + fractions[:, None] * (end - start)).T)[2]

    stops = defaultdict(list)
    for row, (segment, fraction) in enumerate(zip(nearest, fractions)):
        stops[segment].append((fraction, row))
    graph, lengths = networkx.Graph(), EARTH.inv(*segments[:, 0].T, *segments[:, 1].T)[2]
    for segment, ((tail, head), length) in enumerate(zip(segments.tolist(), lengths)):
        chain = [(0, tuple(tail)), *sorted(stops[segment]), (1, tuple(head))]
        for (before, one), (after, other) in zip(chain, chain[1:]):
            graph.add_edge(one, other, weight=(after - before) * length)
    graph.add_weighted_edges_from(("centers", row, legs[row]) for row in range(len(centers)))
    found = networkx.single_source_dijkstra_path_length(graph, "centers")
    trips = np.array([found[row] + legs[row] for row in range(len(centers), len(ends))])
    for center, leg in zip(centers, legs):
        straight = EARTH.inv(*points.T, *np.broadcast_to(center, points.shape).T)[2]
        may_walk = straight <= leg + legs[len(centers) :]
        trips[may_walk] = np.minimum(trips, straight)[may_walk]
    return trips


def tiled(ways: list[Way], across: int, up: int) -> tuple[list[Way], Floats]:
    """Copies of a city side by side, with motorways between neighbours; and each one's shift."""
    size = 1.01 * np.ptp(np.vstack([way.degrees for way in ways]), axis=0)
    shifts = size * np.array([(x, y) for x in range(across) for y in range(up)])
    copies = [Way(way.degrees + shift, way.tags) for shift in shifts for way in ways]
    both_ways = [way for way in drivable(ways) if way.tags.get("oneway", "no") == "no"]
    main = np.vstack([way.degrees for way in main_part(both_ways)])
    for index, shift in enumerate(shifts):
        for axis, more in enumerate((index + up < len(shifts), (index + 1) % up > 0)):
            ends = main[[main[:, axis].argmax(), main[:, axis].argmin()]]
            if more:
                onward = shifts[index + (up, 1)[axis]]
                tags = {"highway": "motorway", "oneway": "no"}
                copies.append(Way(ends + np.array([shift, onward]), tags))
    return copies, shifts
