"""Road layers for the benchmarks, and shortest paths computed without the plugin."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Any

import geopandas
import networkx
import numpy as np
import pandas
import shapely
from pyproj import Geod

from fckmeans.algorithms.questions import Mode
from fckmeans.algorithms.reading import osm
from fckmeans.core.arrays import Floats
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.progress import SILENT
from fckmeans.core.travel.roads.graph import graph_of
from fckmeans.core.travel.roads.lines import Lines, Paces
from fckmeans.core.travel.roads.network import Roads

EARTH = Geod(ellps="WGS84")


def drivable(path: Path) -> Any:
    """The ways that a car may use, as a GeoDataFrame."""
    ways = geopandas.read_file(path)
    tags = ways.reindex(columns=osm.KEYS).astype(object).fillna("").to_dict("records")
    return ways[[osm.class_speed(each, Mode.DRIVING) > 0 for each in tags]]


def main_part(lines: Any) -> Any:
    """The geometry alone of the lines that shared vertices join to the largest part."""
    lines = lines[["geometry"]].explode(ignore_index=True).to_crs(4326)
    graph = networkx.Graph()
    for line in lines.geometry:
        networkx.add_path(graph, line.coords)
    largest = max(networkx.connected_components(graph), key=len)
    return lines[[line.coords[0] in largest for line in lines.geometry]]


def two_way(lines: Any) -> Roads:
    """The core's roads, straight from the arrays of some lines in degrees."""
    degrees, owners = shapely.get_coordinates(lines.geometry.values, return_index=True)
    drawn = Lines(GROUND.from_degrees(degrees), owners, Paces(*np.ones((3, len(lines)))))
    return Roads(graph_of(drawn, GROUND, 0.1, 1, SILENT), 2000, to_center=True)


def segments_of(lines: Any) -> Floats:
    """(s, 2, 2) degrees."""
    degrees, owners = shapely.get_coordinates(lines.geometry.values, return_index=True)
    pairs = np.stack([degrees[:-1], degrees[1:]], axis=1)[np.diff(owners) == 0]
    return pairs[(pairs[:, 0] != pairs[:, 1]).any(axis=1)]


def nearest_by_road(lines: Any, points: Floats, centers: Floats) -> Floats:
    """Each point's trip to its nearest center, by GEOS, PROJ and NetworkX."""
    segments, ends = segments_of(lines), np.vstack([centers, points])
    lon, lat = ends.mean(axis=0)
    local = f"+proj=aeqd +lon_0={lon} +lat_0={lat} +datum=WGS84"
    flat, spots = (
        geopandas.GeoSeries(shapes, crs=4326).to_crs(local).values
        for shapes in (shapely.linestrings(segments), shapely.points(ends))
    )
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
    return np.array([found[row] + legs[row] for row in range(len(centers), len(ends))])


def tiled(ways: Any, points: list[Floats], across: int, up: int) -> tuple[Any, list[Floats]]:
    """Copies of a city side by side, with a road between the main roads of each two neighbours."""
    size = 1.01 * np.ptp(np.reshape(ways.total_bounds, (2, 2)), axis=0)
    shifts = [size * (x, y) for x in range(across) for y in range(up)]
    copies = [ways.set_geometry(ways.translate(*shift)) for shift in shifts]
    main = shapely.get_coordinates(main_part(ways[ways.highway == "primary"]).geometry.values)
    links = []
    for index, shift in enumerate(shifts):
        for axis, onward in ((0, index + up), (1, index + 1 if (index + 1) % up else len(shifts))):
            if onward < len(shifts):
                start, end = main[main[:, axis].argmax()], main[main[:, axis].argmin()]
                links.append([start + shift, end + shifts[onward]])
    joins = geopandas.GeoDataFrame(
        {"highway": "motorway", "oneway": "no"},
        index=range(len(links)),
        geometry=shapely.linestrings(links),
        crs=ways.crs,
    )
    moved = [np.vstack([each + shift for shift in shifts]) for each in points]
    return pandas.concat([*copies, joins], ignore_index=True), moved
