"""The inputs as one PNG, so that the page's size depends on its pixels and not on the layers."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsGeometry
from qgis.PyQt.QtCore import QBuffer, QPointF, Qt
from qgis.PyQt.QtGui import QColor, QImage, QPainter, QPen, QTransform

from ....core.arrays import Floats, Ints, Mask, chunks
from ....core.geometry.regions import Region
from ....core.progress import Progress
from ....core.travel.roads.components import KEPT
from ....core.travel.roads.graph import Graph
from ...styles.symbols import ALERT
from .view import View

PIXELS = 1400  # across: twice the page's width, for sharp screens and for print
PAPER, LAND, OUTLINE, ROAD = "#f3f6f8", "#ffffff", "#8d99a6", "#56626f"
FERRY, CLOSED = "#7fb2dd", "#14181d"
FEW_CLOSED = 200  # segments, up to which closed roads are drawn so wide that they are found
BARRED, BARRED_ALPHAS, HATCH = "#5a463c", (190, 30), 7  # stripes on a tint, so many pixels apart
# Roads lie over the dots, which would hide them, and are fainter where they would hide the dots.
ROAD_OPACITY, DENSE_OPACITY, DENSE = 0.55, 0.28, 50_000  # the last in segments drawn


@dataclass(frozen=True)
class Dots:
    """Demand, as it is drawn."""

    xy: Floats  # in the view
    radii: Floats  # in pixels
    colours: list[str]  # empty for a cross


@dataclass(frozen=True)
class Context:
    """What the inputs tell of the place."""

    outlines: list[QgsGeometry]  # in the view's projection
    roads: Graph | None
    region: Region | None


def picture(view: View, context: Context, dots: Dots, progress: Progress) -> str:
    """A data URL."""
    image = QImage(PIXELS, round(PIXELS * view.aspect), QImage.Format.Format_RGB32)
    image.fill(QColor(PAPER if context.outlines else LAND))
    painter = QPainter(image)
    try:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_shapes(painter, view, context.outlines, progress)
        _draw_dots(painter, dots)
        if context.region is not None:
            painter.setOpacity(1)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(image.rect(), _barred(view, context.region, progress))
        if context.roads is not None:
            _draw_roads(painter, view, context.roads, progress)
    finally:
        painter.end()
    file = QBuffer()
    image.save(file, "PNG")
    return "data:image/png;base64," + b64encode(file.data().data()).decode()


def _barred(view: View, region: Region, progress: Progress) -> QImage:
    """Hatching where no new center may stand. Pixels are tested, as a border may be huge."""
    grid = view.grid(PIXELS // 2)
    real, points = view.projection.inverse(grid.reshape(-1, 2))
    barred, (height, width) = np.zeros(len(real), bool), grid.shape[:2]
    barred[real] = ~region.contains(points, progress)
    stripes = np.indices((height, width)).sum(axis=0) % HATCH == 0
    pixels = np.empty((height, width, 4), np.uint8)
    pixels[..., :3] = QColor(BARRED).getRgb()[:3]
    pixels[..., 3] = barred.reshape(height, width) * np.where(stripes, *BARRED_ALPHAS)
    data = pixels.tobytes()
    return QImage(
        data, width, height, QImage.Format.Format_RGBA8888
    ).copy()  # one that owns its data


def _draw_shapes(
    painter: QPainter, view: View, shapes: list[QgsGeometry], progress: Progress
) -> None:
    painter.setPen(QPen(QColor(OUTLINE), 1))
    scale, (left, top) = PIXELS / view.width, view.corner.tolist()
    to_pixels = QTransform(scale, 0, 0, -scale, -left * scale, top * scale)
    for shape in map(QgsGeometry, shapes):
        progress()
        shape.transform(to_pixels)
        painter.setBrush(QColor(LAND if shape.constGet().dimension() == 2 else "transparent"))
        shape.draw(painter)


def _draw_dots(painter: QPainter, dots: Dots) -> None:
    xy, radii = (PIXELS * dots.xy).tolist(), dots.radii.tolist()
    crosses = []
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setOpacity(0.8)
    for row in np.argsort(-dots.radii, kind="stable"):
        if dots.colours[row]:
            painter.setBrush(QColor(dots.colours[row]))
            painter.drawEllipse(QPointF(*xy[row]), radii[row], radii[row])
        else:
            crosses.append((*xy[row], radii[row] + 2))
    painter.setPen(QPen(QColor(ALERT), 1.5))
    for x, y, arm in crosses:
        for rise in (arm, -arm):
            painter.drawLine(QPointF(x - arm, y - rise), QPointF(x + arm, y + rise))


def select_closed_roads(graph: Graph) -> Mask:
    """The edges that are drawn as closed. A ferry that does not run is not drawn at all."""
    return graph.closed & ~graph.ferry


def select_running_ferries(graph: Graph) -> Mask:
    """The edges that are drawn as ferries. A cruise that no road leads to is not one of them."""
    return graph.ferry & ~graph.closed & (graph.scraps == KEPT)


def _draw_roads(painter: QPainter, view: View, graph: Graph, progress: Progress) -> None:
    xy = np.empty((len(graph.vertices), 2))
    for rows in chunks(len(xy)):
        progress()
        xy[rows] = view(graph.vertices[rows])
    roads, ferries, closed = (
        _find_pixels(view, xy, graph, edges)
        for edges in (
            ~graph.ferry & ~graph.closed,
            select_running_ferries(graph),
            select_closed_roads(graph),
        )
    )
    marker = QPen(
        QColor(CLOSED), 9 if len(closed) <= FEW_CLOSED else 1.5, cap=Qt.PenCapStyle.RoundCap
    )
    roads = roads[(roads[:, :2] != roads[:, 2:]).any(axis=1)]
    # A barrier line closes less than a pixel of road, and Qt draws no line without length.
    closed[(closed[:, :2] == closed[:, 2:]).all(axis=1), 2] += 1
    for ends, pen, opacity in (
        (roads, QPen(QColor(ROAD)), DENSE_OPACITY if len(roads) > DENSE else ROAD_OPACITY),
        (ferries, QPen(QColor(FERRY), 2), 1),
        (closed, marker, 1),
    ):
        painter.setPen(pen)
        painter.setOpacity(opacity)
        for rows in chunks(len(ends), 4):
            progress()
            for segment in ends[rows].tolist():
                painter.drawLine(*segment)


def _find_pixels(view: View, xy: Floats, graph: Graph, edges: Mask) -> Ints:
    """(s, 4): the ends of some edges' segments in view. Those between the same pixels come once."""
    is_tail = np.repeat(edges, np.diff(graph.first_vertices))
    is_tail[graph.first_vertices[1:] - 1] = False
    tails = np.flatnonzero(is_tail)
    low, high = np.minimum(xy[tails], xy[tails + 1]), np.maximum(xy[tails], xy[tails + 1])
    # The ends of a segment under 20 maps long fit 16 bits.
    seen = ((high >= 0) & (low <= [1, view.aspect]) & (high - low < 20)).all(axis=1)
    if not view.projection.to_scale:  # a very long one crosses the edge of the world
        seen &= high[:, 0] - low[:, 0] < 0.5
    ends = np.rint(PIXELS * np.hstack([xy[tails[seen]], xy[tails[seen] + 1]])).astype(np.int16)
    return np.unique(ends.view(np.int64)).view(np.int16).reshape(-1, 4)
