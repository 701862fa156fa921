"""Reading a road layer into the core's graph.

1. Read the lines, and recognize their schema: OpenStreetMap, Geofabrik, OSMnx, Overture or plain.
2. Translate their fields into OpenStreetMap's tags, and keep the lines that the mode may use.
3. Convert the vertices to the core's points, and the speeds to costs per unit of length.
4. Let the core join the lines into a graph.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, TypeVar

import numpy as np

from ....core.arrays import Floats, Ints, squared_lengths, sums_by
from ....core.errors import UnjoinedLines
from ....core.geometry.space import Region
from ....core.progress import Progress
from ....core.travel.roads.building import Obstacles, build_graph
from ....core.travel.roads.lines import Lines, Ways, densify
from ....core.travel.roads.network import Roads
from ...messages import roads as messages
from ...messages.wording import amount
from ...parameters.inputs import Mode, RoadsInput
from ..antimeridian import find_crossings
from ..context import Reading
from ..layers.sources import Source
from ..reprojection import convert_positions
from ..spatial import SpatialContext
from .osm import OTHER_TAGS
from .osm_tables import BarrierNodes, read_osm_tables
from .road_lines import VERTEX_BYTES, RoadLines, check_size, cut_line, read_lines, to_vertices
from .schemas import OSM, OSMNX, PLAIN, Schema, list_missing_topics, recognize_schema
from .speeds import PLAIN_SPEEDS
from .ways import LineCounts, Way, find_ways, refuse_ambiguous_letters

# Up to this many metres, a segment that is straight on the map is straight on the ground, to 2 mm.
LONGEST_SEGMENT = 250
Speed = TypeVar("Speed", float, Floats)


class UsableLines(NamedTuple):
    """The lines that the mode may use, in the layer's CRS."""

    xy: Floats  # (v, 2)
    line_of_vertex: Ints  # (v,) The numbers ascend.
    ids: Ints  # (lines,) Each line has the id of its feature.
    ways: Floats  # Each line has a row with the fields of a `Way`.
    noded: bool  # Whether lines share a vertex at every junction, as in each known schema.


def read_roads(
    source: Source, wanted: RoadsInput, open_ground: Region | None, reading: Reading
) -> Roads:
    """Build the graph of the lines that the mode may use. Outside `open_ground` they are closed."""
    spatial = reading.spatial
    usable, nodes = _read_layer(source, wanted, reading)
    points, line_of_vertex = _convert_vertices(source, usable, reading)
    ways = _price_ways(usable, _measure_ferries(usable, points, line_of_vertex), wanted, spatial)
    obstacles = Obstacles(points[:0], points[:0], open_ground)
    if nodes is not None:
        at = convert_positions(source, nodes.xy, nodes.ids, reading)
        obstacles = Obstacles(at[nodes.blocks], at[~nodes.blocks], open_ground)
    on_foot = wanted.default_speed if wanted.mode is Mode.WALKING else None
    walking = _to_pace(on_foot or PLAIN_SPEEDS[Mode.WALKING], spatial) if wanted.fastest else 1
    try:
        graph = build_graph(
            Lines(points, line_of_vertex, ways, usable.noded),
            spatial.space,
            reading.progress,
            tolerance=wanted.tolerance * spatial.metre,
            metre=spatial.metre,
            walking=walking,
            obstacles=obstacles,
        )
    except UnjoinedLines as error:
        raise source.build_refusal(
            "The lines of layer “{layer}” cross {crossings} times but meet only {junctions} "
            "times, and lines that only cross count as a bridge. Run “Split with lines”, with "
            "this layer as both inputs, and use the result.",
            crossings=amount(error.crossings),
            junctions=amount(error.junctions),
        ) from None
    return Roads(graph, wanted.point_tolerance * spatial.metre, wanted.to_center, open_ground)


def _read_layer(
    source: Source, wanted: RoadsInput, reading: Reading
) -> tuple[UsableLines, BarrierNodes | None]:
    """Recognize the layer's schema, keep the usable lines, and log what was found."""
    feedback, progress = reading.feedback, reading.progress
    lines = read_lines(source, wanted, progress)
    counts, keys = Counter(lines.attributes), lines.keys
    names = {*keys, *(name.lower() for name in source.fields.names())}
    schema = recognize_schema(names, [(each.tags, count) for each, count in counts.items()])
    refuse_ambiguous_letters(list(counts), wanted, schema, source.name)
    nodes = None
    if schema is OSMNX or (schema is OSM and OTHER_TAGS in keys):
        nodes = read_osm_tables(lines, wanted.file, source.crs, wanted.mode, progress)
    usable, tally = _select_usable(
        lines, wanted, schema, progress, in_degrees=source.crs.isGeographic()
    )
    missing = list_missing_topics(schema, keys, has_obstacles=nodes is not None)
    messages.tell_of_layer(feedback, source.name, wanted, schema.title(), tally, missing)
    if not tally.usable:
        raise source.build_refusal(
            "Layer “{layer}” has no lines that this mode of travel may use. Check the layer, its "
            "filter and “Travel by”."
        )
    return usable, nodes


def _select_usable(
    lines: RoadLines, wanted: RoadsInput, schema: Schema, progress: Progress, *, in_degrees: bool
) -> tuple[UsableLines, LineCounts]:
    """Keep the usable lines. A line whose rules change along it is cut into its sections."""
    sections, distinct_ways, tally = {}, list[Way](), LineCounts()
    for attributes, count in Counter(lines.attributes).items():
        progress()
        ends, ways = zip(*find_ways(attributes, count, wanted, schema, tally))
        sections[attributes] = ends, range(len(distinct_ways), len(distinct_ways) + len(ways))
        distinct_ways += ways
    is_usable = [way.is_usable for way in distinct_ways]
    blobs, ids, way_of_line = [], [], []
    for blob, feature_id, attributes in zip(lines.blobs, lines.ids, lines.attributes):
        ends, section_ways = sections[attributes]
        parts = cut_line(blob, ends, in_degrees=in_degrees) if len(ends) > 1 else (blob,)
        for part, way in zip(parts, section_ways):
            if is_usable[way]:
                blobs.append(part)
                ids.append(feature_id)
                way_of_line.append(way)
    sizes = np.array([len(blob) // VERTEX_BYTES for blob in blobs], np.intp)
    line_of_vertex = np.repeat(np.arange(len(sizes)), sizes)
    values = np.array(distinct_ways, np.float64).reshape(-1, len(Way._fields))[way_of_line]
    xy, noded = to_vertices(blobs), schema is not PLAIN
    return UsableLines(xy, line_of_vertex, np.array(ids, np.int64), values, noded), tally


def _convert_vertices(source: Source, lines: UsableLines, reading: Reading) -> tuple[Floats, Ints]:
    """Return the vertices as the core's points, with more on long segments, and each one's line."""
    xy, line_of_vertex, ids = lines.xy, lines.line_of_vertex, lines.ids
    points = convert_positions(source, xy, ids[line_of_vertex], reading)
    if not reading.spatial.ground:
        return points, line_of_vertex
    lengths = _measure_segments(points, line_of_vertex)
    if source.crs.isGeographic():
        # Vertices added to a segment across the antimeridian would lead the long way round.
        lengths *= ~find_crossings(xy)
    missing = np.append(lengths // LONGEST_SEGMENT, 0).astype(np.intp)
    del lengths  # A large network has millions of them.
    check_size(source, int(missing.sum()))
    xy, old = densify(xy, missing)
    added, line_of_vertex, points = np.diff(old, prepend=-1) == 0, line_of_vertex[old], points[old]
    points[added] = convert_positions(source, xy[added], ids[line_of_vertex[added]], reading)
    return points, line_of_vertex


def _measure_segments(points: Floats, line_of_vertex: Ints) -> Floats:
    """Measure the length from each vertex to the next, or 0 if that is on another line."""
    return np.sqrt(squared_lengths(np.diff(points, axis=0))) * (np.diff(line_of_vertex) == 0)


def _measure_ferries(lines: UsableLines, points: Floats, line_of_vertex: Ints) -> Floats:
    """Give each line of a ferry the length of its whole feature, to which its duration refers."""
    ferry, lengths = lines.ways[:, Way._fields.index("ferry")] > 0, np.zeros(len(lines.ids))
    on_ferry = ferry[line_of_vertex]
    spans = _measure_segments(points[on_ferry], line_of_vertex[on_ferry])
    by_line = sums_by(line_of_vertex[on_ferry][1:], spans, len(ferry))
    features = np.unique(lines.ids[ferry], return_inverse=True)[1]
    lengths[ferry] = sums_by(features, by_line[ferry])[features]
    return lengths


def _price_ways(
    lines: UsableLines, ferry_lengths: Floats, wanted: RoadsInput, spatial: SpatialContext
) -> Ways:
    """Convert speeds to costs: minutes for the fastest route, or length for the shortest."""
    speeds, (delay, access_only, ferry, duration) = lines.ways.T[:3], lines.ways.T[3:]
    is_ferry, paces = ferry > 0, np.ones_like(speeds)
    if wanted.fastest:
        traffic = np.where(is_ferry, 1, wanted.traffic_factor)
        paces = traffic * _to_pace(np.where(speeds > 0, speeds, 1), spatial)
        timed = (duration > 0) & (ferry_lengths > 0)
        paces[:, timed], delay = duration[timed] / ferry_lengths[timed], traffic * delay
    forward, backward, leg = np.where(speeds > 0, paces, np.inf)
    left_out = is_ferry & (not wanted.ferries)
    return Ways(forward, backward, leg, delay * wanted.fastest, access_only > 0, is_ferry, left_out)


def _to_pace(speed: Speed, spatial: SpatialContext) -> Speed:
    """Convert km/h to minutes per unit of length."""
    return 60 / (1000 * spatial.metre * speed)
