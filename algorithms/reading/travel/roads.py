"""Reading a road layer into the core's graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from qgis.core import QgsGeometry, QgsProcessingException, QgsProcessingFeedback, QgsWkbTypes

from ....core.arrays import Floats, Ints, squared_lengths
from ....core.errors import OffRoad, UnjoinedLines, Unreachable
from ....core.progress import Progress
from ....core.travel.roads.graph import graph_of
from ....core.travel.roads.lines import Lines, Paces, densified
from ....core.travel.roads.network import Roads
from ....i18n import tr
from ...questions import RoadsInput
from ...wording import amount, listed
from ..frame import WKB_HEADER, Frame
from ..geometries import flat
from ..layers.sources import Source
from ..placing import placed
from ..sites import SiteLayer
from .ways import AttributeReader, Attributes, Rules, mode_name

VERTEX = 16  # bytes
# Metres up to which a line that is straight on the map is straight on the ground, to 2 mm.
STRAIGHT = 250


def read_roads(
    source: Source,
    wanted: RoadsInput,
    frame: Frame,
    feedback: QgsProcessingFeedback,
    progress: Progress,
) -> Roads:
    """The lines that the mode of travel may use, joined up."""
    xy, sizes, ids, attributes = _read(source, wanted, progress.part(0, 0.6))
    counts = Counter(attributes)
    rules = Rules.for_layer(wanted, counts)
    ways = {each: rules.way(each, count) for each, count in counts.items()}
    rules.tell(feedback, source.name, len(sizes))
    if not rules.usable:
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has no lines that this mode of travel may use. Check the layer, "
                "its filter and “Travel by”.",
                layer=source.name,
            )
        )
    speeds = np.array([ways[each] for each in attributes]).T
    line_of_vertex = np.repeat(np.arange(len(sizes)), sizes)
    usable = speeds.max(axis=0)[line_of_vertex] > 0
    xy, line_of_vertex = xy[usable], line_of_vertex[usable]
    points = placed(source, xy, ids[line_of_vertex], frame, progress.part(0.6, 0.7))
    if frame.ground:
        xy, old = densified(xy, _missing_vertices(source, xy, points, line_of_vertex))
        added, line_of_vertex, points = (
            np.diff(old, prepend=-1) == 0,
            line_of_vertex[old],
            points[old],
        )
        points[added] = placed(
            source, xy[added], ids[line_of_vertex[added]], frame, progress.at(0.7)
        )

    minutes = 60 / (1000 * frame.metre * np.where(speeds > 0, speeds, 1))
    paces = Paces(*np.where(speeds > 0, minutes if wanted.fastest else 1, np.inf))
    lines, tolerance = Lines(points, line_of_vertex, paces), wanted.tolerance * frame.metre
    try:
        graph = graph_of(lines, frame.space, tolerance, frame.metre, progress.part(0.7, 1))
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
    return Roads(graph, wanted.point_tolerance * frame.metre, wanted.to_center)


@contextmanager
def joining(
    roads: str, wanted: RoadsInput, demand: str, sites: Sequence[SiteLayer]
) -> Iterator[None]:
    """Explain why points cannot join the roads."""
    terms = {"roads": roads, "distance": amount(wanted.point_tolerance)}
    try:
        yield
    except Unreachable:
        message = tr(
            "No demand of layer “{layer}” is within {distance} m of a usable road of “{roads}”. "
            "Check that the roads are of the same area, and both layers' CRS.",
            layer=demand,
            **terms,
        )
    except OffRoad as error:
        titles = [
            tr("“{name}” of “{layer}”", name=name or identity, layer=layer.layer_name)
            for layer in sites
            for name, identity in zip(layer.names, layer.identities)
        ]
        message = tr(
            "Some facilities or sites are over {distance} m from every usable road of “{roads}”: "
            "{names}. Move them or filter them out, or raise “Farthest from a road”.",
            names=listed([titles[site] for site in error.sites]),
            **terms,
        )
    else:
        return
    raise QgsProcessingException(message)


def note_on(roads: str, wanted: RoadsInput) -> str:
    """A sentence on how trips are measured."""
    return tr(
        "Trips follow the roads of “{layer}”: the {route} route for {mode}, {way}.",
        layer=roads,
        route=tr("fastest") if wanted.fastest else tr("shortest"),
        mode=mode_name(wanted.mode),
        way=tr("to the center") if wanted.to_center else tr("from the center"),
    )


def _read(
    source: Source, wanted: RoadsInput, progress: Progress
) -> tuple[Floats, Ints, Ints, list[Attributes]]:
    """All vertices, and for each line its size, its feature's id and its attributes."""
    reader, segments = AttributeReader(source, wanted), 0
    shapes: list[bytes] = []
    ids, attributes, distinct = [], [], dict[Attributes, Attributes]()
    for batch in source.batches(reader.columns, progress):
        for feature in batch:
            own = reader(feature)
            for shape in _lines_in(feature.geometry()):
                shapes.append(shape)
                ids.append(feature.id())
                attributes.append(distinct.setdefault(own, own))
                segments += len(shape) // VERTEX - 1
        _check_size(source, segments)
    sizes = np.array([len(shape) // VERTEX for shape in shapes], np.intp)
    return (
        np.frombuffer(b"".join(shapes)).reshape(-1, 2),
        sizes,
        np.array(ids, np.int64),
        attributes,
    )


def _lines_in(geometry: QgsGeometry) -> Iterator[bytes]:
    """The x and y of each line in a geometry, with curves made straight."""
    if geometry.wkbType() == QgsWkbTypes.Type.LineString:
        if shape := geometry.asWkb().data()[WKB_HEADER:]:
            yield shape
    elif not geometry.isEmpty():
        for part in geometry.constParts():
            if part.dimension() == 1:
                yield from _lines_in(flat(part))


def _missing_vertices(source: Source, xy: Floats, points: Floats, line_of_vertex: Ints) -> Ints:
    """How many to add after each vertex, so that the line on the ground is the one on the map."""
    lengths = np.sqrt(squared_lengths(np.diff(points, axis=0))) * (np.diff(line_of_vertex) == 0)
    if source.crs.isGeographic():  # over the antimeridian, the map's line is the wrong one
        lengths *= np.abs(np.diff(xy[:, 0])) < 180
    missing = np.append(lengths // STRAIGHT, 0).astype(np.intp)
    _check_size(source, int(missing.sum()))
    return missing


def _check_size(source: Source, segments: int) -> None:
    if segments > source.most:
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has more than {most} segments, which is the limit. Cut it to the "
                "study area with “Extract/clip by extent”, or filter out the smallest ways.",
                layer=source.name,
                most=amount(source.most),
            )
        )
