"""Reading a road layer into the core's graph."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, TypeVar

import numpy as np
from qgis.core import QgsProcessingException, QgsProcessingFeedback

from ....core.arrays import Floats, Ints, squared_lengths, sums_by
from ....core.errors import UnjoinedLines
from ....core.geometry.regions import Region
from ....core.progress import Progress
from ....core.travel.roads.building import build_graph
from ....core.travel.roads.lines import Lines, Ways, densify
from ....core.travel.roads.network import Roads
from ....core.travel.roads.obstacles import Obstacles
from ....i18n import tr
from ...inputs import Mode, RoadsInput
from ...messages import roads as messages
from ...wording import amount
from ..frame import Frame
from ..layers.sources import Source
from ..placing import placed
from .companions import BarrierNodes, read_companions
from .drawn import VERTEX, DrawnLines, check_size, cut_line, read_lines, to_vertices
from .fields import OTHER_TAGS, TagReader
from .schemas import FIELDS, OSM, OSMNX, PLAIN, list_unknowns, recognize_schema
from .speeds import PLAIN_SPEEDS
from .ways import Rules, Way, refuse_ambiguous_letters

# Metres up to which a line that is straight on the map is straight on the ground, to 2 mm.
STRAIGHT = 250
Speed = TypeVar("Speed", float, Floats)


class UsableLines(NamedTuple):
    """The lines that the mode may use, in the layer's CRS."""

    xy: Floats  # (v, 2)
    line_of_vertex: Ints  # (v,) ascending
    ids: Ints  # each line's feature
    ways: Floats  # (lines, fields of a `Way`)
    noded: bool  # true of every source that is recognized


def read_roads(
    source: Source,
    wanted: RoadsInput,
    frame: Frame,
    open_ground: Region | None,
    feedback: QgsProcessingFeedback,
    progress: Progress,
) -> Roads:
    """The lines that the mode of travel may use, joined up, and closed off the `open_ground`."""
    usable, nodes = _read_layer(source, wanted, feedback, progress.part(0, 0.6))
    points, line_of_vertex = _place_lines(source, usable, frame, progress.part(0.6, 0.7))
    ways = _price_ways(usable, _measure_ferries(usable, points, line_of_vertex), wanted, frame)
    obstacles = Obstacles(points[:0], points[:0], open_ground)
    if nodes is not None:
        at = placed(source, nodes.xy, nodes.ids, frame, progress.at(0.7))
        obstacles = Obstacles(at[nodes.blocks], at[~nodes.blocks], open_ground)
    on_foot = wanted.default_speed if wanted.mode is Mode.WALKING else None
    walking = _to_pace(on_foot or PLAIN_SPEEDS[Mode.WALKING], frame) if wanted.fastest else 1
    try:
        graph = build_graph(
            Lines(points, line_of_vertex, ways, usable.noded),
            frame.space,
            progress.part(0.7, 1),
            tolerance=wanted.tolerance * frame.metre,
            metre=frame.metre,
            walking=walking,
            obstacles=obstacles,
        )
    except UnjoinedLines as error:
        raise QgsProcessingException(
            tr(
                "The lines of layer “{layer}” cross {crossings} times but meet only {junctions} "
                "times, and lines that only cross count as a bridge. Run “Split with lines”, with "
                "this layer as both inputs, and use the result.",
                layer=source.name,
                crossings=amount(error.crossings),
                junctions=amount(error.junctions),
            )
        ) from None
    return Roads(graph, wanted.point_tolerance * frame.metre, wanted.to_center, open_ground)


def _read_layer(
    source: Source, wanted: RoadsInput, feedback: QgsProcessingFeedback, progress: Progress
) -> tuple[UsableLines, BarrierNodes | None]:
    """Recognize the layer's source, apply the rules to its lines, and say what was found."""
    drawn, here = read_lines(source, wanted, progress), progress.at(1)
    counts, keys = Counter(drawn.attributes), TagReader(source.fields, FIELDS).columns
    names = {*keys, *(name.lower() for name in source.fields.names())}
    schema = recognize_schema(names, [(each.tags, count) for each, count in counts.items()])
    refuse_ambiguous_letters(list(counts), wanted, schema, source.name)
    nodes = None
    if schema is OSMNX or (schema is OSM and OTHER_TAGS in keys):
        nodes = read_companions(drawn, wanted.file, source.crs, wanted.mode, here)
    rules = Rules(wanted, schema)
    usable = _select_usable(drawn, rules, here, in_degrees=source.crs.isGeographic())
    unknowns = list_unknowns(schema, keys, has_obstacles=nodes is not None)
    messages.tell_of_layer(feedback, source.name, wanted, schema.title(), rules.tally, unknowns)
    if not rules.tally.usable:
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has no lines that this mode of travel may use. Check the layer, "
                "its filter and “Travel by”.",
                layer=source.name,
            )
        )
    return usable, nodes


def _select_usable(
    drawn: DrawnLines, rules: Rules, progress: Progress, *, in_degrees: bool
) -> UsableLines:
    """A line whose rules change along it becomes a line for each section."""
    sections, table = {}, list[Way]()
    for attributes, count in Counter(drawn.attributes).items():
        progress()
        ends, ways = zip(*rules.find_ways(attributes, count))
        sections[attributes] = ends, range(len(table), len(table) + len(ways))
        table += ways
    is_usable = [way.is_usable for way in table]
    shapes, ids, rows = [], [], []
    for shape, feature_id, attributes in zip(drawn.shapes, drawn.ids, drawn.attributes):
        ends, own_rows = sections[attributes]
        parts = cut_line(shape, ends, in_degrees=in_degrees) if len(ends) > 1 else (shape,)
        for part, row in zip(parts, own_rows):
            if is_usable[row]:
                shapes.append(part)
                ids.append(feature_id)
                rows.append(row)
    sizes = np.array([len(shape) // VERTEX for shape in shapes], np.intp)
    line_of_vertex = np.repeat(np.arange(len(sizes)), sizes)
    values = np.array(table, np.float64).reshape(-1, len(Way._fields))[rows]
    noded = rules.schema is not PLAIN
    return UsableLines(to_vertices(shapes), line_of_vertex, np.array(ids, np.int64), values, noded)


def _place_lines(
    source: Source, lines: UsableLines, frame: Frame, progress: Progress
) -> tuple[Floats, Ints]:
    """The vertices in the core's space, with more on long segments, and the line of each."""
    xy, line_of_vertex, ids = lines.xy, lines.line_of_vertex, lines.ids
    points = placed(source, xy, ids[line_of_vertex], frame, progress)
    if not frame.ground:
        return points, line_of_vertex
    xy, old = densify(xy, _count_missing_vertices(source, xy, points, line_of_vertex))
    added, line_of_vertex, points = np.diff(old, prepend=-1) == 0, line_of_vertex[old], points[old]
    points[added] = placed(source, xy[added], ids[line_of_vertex[added]], frame, progress.at(1))
    return points, line_of_vertex


def _count_missing_vertices(
    source: Source, xy: Floats, points: Floats, line_of_vertex: Ints
) -> Ints:
    """How many to add after each vertex, so that the line on the ground is the one on the map."""
    lengths = _measure_segments(points, line_of_vertex)
    if source.crs.isGeographic():  # over the antimeridian, the map's line is the wrong one
        lengths *= np.abs(np.diff(xy[:, 0])) < 180
    missing = np.append(lengths // STRAIGHT, 0).astype(np.intp)
    check_size(source, int(missing.sum()))
    return missing


def _measure_segments(points: Floats, line_of_vertex: Ints) -> Floats:
    """The length from each vertex to the next, or 0 if that is on another line."""
    return np.sqrt(squared_lengths(np.diff(points, axis=0))) * (np.diff(line_of_vertex) == 0)


def _measure_ferries(lines: UsableLines, points: Floats, line_of_vertex: Ints) -> Floats:
    """For each line of a ferry, the length of its whole feature, to which a duration refers."""
    ferry, lengths = lines.ways[:, Way._fields.index("ferry")] > 0, np.zeros(len(lines.ids))
    own = ferry[line_of_vertex]
    spans = _measure_segments(points[own], line_of_vertex[own])
    by_line = sums_by(line_of_vertex[own][1:], spans, len(ferry))
    features = np.unique(lines.ids[ferry], return_inverse=True)[1]
    lengths[ferry] = sums_by(features, by_line[ferry])[features]
    return lengths


def _price_ways(
    lines: UsableLines, ferry_lengths: Floats, wanted: RoadsInput, frame: Frame
) -> Ways:
    """The ways in the run's unit: minutes for the fastest route, and length for the shortest."""
    speeds, (delay, access_only, ferry, duration) = lines.ways.T[:3], lines.ways.T[3:]
    is_ferry, paces = ferry > 0, np.ones_like(speeds)
    if wanted.fastest:
        traffic = np.where(is_ferry, 1, wanted.traffic_factor)
        paces = traffic * _to_pace(np.where(speeds > 0, speeds, 1), frame)
        timed = (duration > 0) & (ferry_lengths > 0)
        paces[:, timed], delay = duration[timed] / ferry_lengths[timed], traffic * delay
    forward, backward, leg = np.where(speeds > 0, paces, np.inf)
    left_out = is_ferry & (not wanted.ferries)
    return Ways(forward, backward, leg, delay * wanted.fastest, access_only > 0, is_ferry, left_out)


def _to_pace(speed: Speed, frame: Frame) -> Speed:
    """From km/h to minutes for a unit of length."""
    return 60 / (1000 * frame.metre * speed)
