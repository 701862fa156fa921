"""The layers that show the setting: the demand's outlines, the ground off limits, and the roads."""

from __future__ import annotations

import numpy as np
from qgis.core import (
    QgsCoordinateTransform,
    QgsCsException,
    QgsGeometry,
    QgsSimpleFillSymbolLayer,
    QgsWkbTypes,
)

from ....core.arrays import Floats, Mask, chunks
from ....core.geometry.space import Region
from ....core.progress import Progress
from ....core.travel.roads.graph import KEPT, Graph
from ....i18n import tr
from ...reading.demand import DemandLayer
from ...reading.geometries import parse_wkb
from ...styles.symbols import make_fill, make_line
from .rendering import PIXELS, MapLayer, Projection, View, build_plain_layers, join_parts

OUTLINE, OFF_LIMITS, ROAD, FERRY, CLOSED = "#8d99a6", "#5a463c", "#56626f", "#7fb2dd", "#14181d"
SMALLEST_OUTLINE = 1 / 150  # Shapes under this share of the demand's extent would only be a blot.
MOST_OUTLINES = 30_000  # Fewer shapes of that size fit side by side, so more must overlap.
FEW_CLOSED = 200  # Up to so many closed segments are drawn wide, or nobody would find them.
DENSE_ROADS = 50_000  # More segments than this are drawn fainter, or they would hide the demand.
# These are the WKB headers of a line with 2 vertices, and of a polygon with one ring of 5.
WKB_SEGMENT, WKB_RECTANGLE = (2, 2), (3, 1, 5)


def project_outlines(
    demand: DemandLayer, projection: Projection, progress: Progress
) -> list[QgsGeometry]:
    """Transform to the map those polygons and lines of the demand that are large enough to see."""
    if not demand.shapes:
        return []
    sizes, spatial, outlines = demand.spans.max(axis=1), projection.spatial, []
    extent = np.ptp(np.quantile(demand.xy, (0.01, 0.99), axis=0), axis=0).max()
    large = np.flatnonzero(sizes > SMALLEST_OUTLINE * extent)
    transform = QgsCoordinateTransform(spatial.crs, projection.crs, spatial.transforms)
    for feature in large[np.argsort(-sizes[large], kind="stable")[:MOST_OUTLINES]]:
        progress()
        shape = parse_wkb(demand.shapes[feature])
        try:
            shape.transform(transform)
        except QgsCsException:  # It reaches beyond the projection, and the map can do without it.
            continue
        mixed = shape.type() == QgsWkbTypes.GeometryType.UnknownGeometry
        parts = shape.asGeometryCollection() if mixed else [shape]
        outlines += [part for part in parts if part.constGet().dimension()]
    return outlines


def build_outline_layers(
    view: View, outlines: list[QgsGeometry], title: str, *, filled: bool
) -> list[MapLayer]:
    """Draw the demand's lines in grey, and its polygons with a grey edge, white if `filled`."""
    lines, polygons = ([s for s in outlines if s.constGet().dimension() == d] for d in (1, 2))
    line, fill = make_line(OUTLINE, 0.16), make_fill("white", int(filled), OUTLINE, 0.16)
    layers = build_plain_layers(view, "MultiLineString", lines, line, title)
    return layers + build_plain_layers(view, "MultiPolygon", polygons, fill, title)


def build_off_limits_layers(view: View, region: Region, progress: Progress) -> list[MapLayer]:
    """Hatch the ground where no new center may stand.

    The region's border may have millions of vertices and go round the Earth, so it is not drawn.
    A grid over the view is tested instead, and each run of barred cells becomes a rectangle.
    """
    columns = PIXELS // 2
    side, rows = view.size[0] / columns, round(columns * view.aspect)
    cells = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))).reshape(-1, 2)
    on_earth, points = view.projection.unproject(view.low + side * (cells + 0.5))
    barred = np.zeros(len(cells), bool)
    barred[on_earth] = ~region.contains(points, progress)
    y, x = np.nonzero(np.diff(barred.reshape(rows, columns), prepend=False, append=False))
    left, right, y = x[::2], x[1::2], y[::2]
    rings = np.array([(left, y), (right, y), (right, y + 1), (left, y + 1), (left, y)])
    shape = join_parts(WKB_RECTANGLE, view.low + side * rings.transpose(2, 0, 1))
    symbol = make_fill(OFF_LIMITS, 0.12, "transparent", 0)
    stripes = {"color": OFF_LIMITS, "style": "b_diagonal", "outline_style": "no"}
    symbol.appendSymbolLayer(QgsSimpleFillSymbolLayer.create(stripes))
    return build_plain_layers(view, "MultiPolygon", [shape], symbol, tr("Off limits"))


def build_road_layers(view: View, graph: Graph, progress: Progress) -> list[MapLayer]:
    """Draw closed roads, ferries and open roads. Ferries that nobody can take are left out."""
    xy = np.empty((len(graph.vertices), 2))
    for rows in chunks(len(xy)):
        progress()
        xy[rows] = view.projection.project(graph.vertices[rows])
    closed = _find_segments(view, xy, graph, graph.closed & ~graph.ferry)
    ferries = _find_segments(view, xy, graph, graph.ferry & ~graph.closed & (graph.scraps == KEPT))
    roads = _find_segments(view, xy, graph, ~graph.closed & ~graph.ferry)
    # A barrier may close less than a pixel of road, and Qt draws no line that has no length.
    closed[:, 1, 0] += view.size[0] / PIXELS / 2
    layers = []
    for segments, symbol, title in (
        (closed, make_line(CLOSED, 1.5 if len(closed) <= FEW_CLOSED else 0.25), tr("Closed roads")),
        (ferries, make_line(FERRY, 0.33), tr("Ferries")),
        (roads, make_line(ROAD, 0.16, 0.28 if len(roads) > DENSE_ROADS else 0.55), tr("Roads")),
    ):
        shapes = [join_parts(WKB_SEGMENT, segments)] if len(segments) else []
        layers += build_plain_layers(view, "MultiLineString", shapes, symbol, title)
    return layers


def _find_segments(view: View, xy: Floats, graph: Graph, edges: Mask) -> Floats:
    """Find the (s, 2, 2) segments of some edges that are in view, given the vertices on the map.

    Their ends are rounded to pixels and repeats are dropped, so a huge network costs little more
    to draw than one that just fills the map.
    """
    is_start = np.repeat(edges, np.diff(graph.first_vertices))
    is_start[graph.first_vertices[1:] - 1] = False
    starts, pixel = np.flatnonzero(is_start), view.size[0] / PIXELS
    ends = (np.stack([xy[starts], xy[starts + 1]], axis=1) - view.low) / pixel
    low, high = np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1])
    # The limit keeps the ends within 16 bits. On a world map it drops segments that wrap round.
    longest = PIXELS * (20 if view.projection.to_scale else 0.5)
    seen = ((high >= 0) & (low <= view.size / pixel) & (high - low < longest)).all(axis=1)
    packed = np.sort(np.rint(ends[seen]).astype(np.int16).ravel().view(np.int64))
    distinct = np.append(packed[:1], packed[1:][packed[1:] != packed[:-1]])  # np.unique is slower.
    return view.low + pixel * distinct.view(np.int16).reshape(-1, 2, 2)
