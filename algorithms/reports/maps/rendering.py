"""Chooses the map's view, and has QGIS render memory layers in it to PNG, on any thread."""

from __future__ import annotations

import struct
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsGeometry,
    QgsLabelingEngineSettings,
    QgsMapLayer,
    QgsMapRendererCustomPainterJob,
    QgsMapSettings,
    QgsRectangle,
    QgsRenderContext,
    QgsSymbol,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QBuffer
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from ....core.arrays import Floats, Mask
from ....core.geometry.space import EQUATOR_RADIUS, GROUND
from ...reading.geometries import parse_wkb
from ...reading.spatial import SpatialContext, get_wgs84
from ...styles.saving import open_layer
from ...styles.symbols import draw_as
from ...writing.schema import make_feature

REGIONAL = 0.64  # This is cos 50°. Demand that reaches farther from its middle gets a world map.
ASPECTS = (0.5, 0.9)  # Height ÷ width stays in this range: no thin strip, and no full page.
MARGIN = 0.06  # This share of the extent is added on every side.
PIXELS = 1400  # The map is twice as wide as the page, for sharp screens and for print.
CSS_DPI = 96
WKB_POINT = (1,)  # This is the header of a point, for `join_parts`.
KEY_PIXELS = 40  # A symbol in the key is also twice as wide as the style sheet shows it.


@dataclass(frozen=True)
class Projection:
    """The CRS of the map and of all its layers."""

    spatial: SpatialContext
    crs: QgsCoordinateReferenceSystem
    to_scale: bool  # One scale bar holds everywhere, except on a map of the world.

    def project(self, points: Floats) -> Floats:
        """Transform points of the core's space to the map."""
        if not self.spatial.ground:
            return points
        return self.spatial.transform(GROUND.to_degrees(points), get_wgs84(), self.crs)

    def unproject(self, xy: Floats) -> tuple[Mask, Floats]:
        """Find which map positions lie on the Earth, and transform those to the core's space."""
        if not self.spatial.ground:
            return np.ones(len(xy), bool), xy
        x, y = np.abs(xy.T) / EQUATOR_RADIUS
        # In Earth radii, a regional map ends at a circle of radius 2, and the world's at π and π/2.
        on_earth = np.hypot(x, y) < 1.99 if self.to_scale else (x < 3.14) & (y < 1.57)
        return on_earth, self.spatial.to_space(xy[on_earth], self.crs)


@dataclass(frozen=True)
class View:
    """The rectangle of a projection that the map shows."""

    projection: Projection
    low: Floats  # This is the bottom left corner.
    size: Floats  # These are the width and the height.

    @property
    def aspect(self) -> float:
        """The height divided by the width."""
        return float(self.size[1] / self.size[0])

    def contains(self, xy: Floats) -> Mask:
        return np.asarray(((self.low <= xy) & (xy <= self.low + self.size)).all(axis=1))


@dataclass(frozen=True)
class MapLayer:
    """A styled layer, and the entries that it adds to the map's key."""

    layer: QgsVectorLayer
    key: dict[str, QgsSymbol]


def choose_projection(spatial: SpatialContext, points: Floats) -> Projection:
    """Center a projection on points of the core's space. A plane keeps its own CRS."""
    if not spatial.ground:
        return Projection(spatial, spatial.crs, True)
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    middle = directions.mean(axis=0)
    regional = bool((directions @ middle).min() > REGIONAL * np.linalg.norm(middle))
    if regional:
        lon, lat = GROUND.to_degrees(middle[None])[0]
        method = f"laea +lon_0={lon:.6f} +lat_0={lat:.6f}"
    else:
        method = f"eqc +lon_0={spatial.west + 180}"
    crs = QgsCoordinateReferenceSystem.fromProj(f"+proj={method} +datum=WGS84 +units=m")
    return Projection(spatial, crs, regional)


def fit_view(projection: Projection, xy: Floats) -> View:
    """Choose the view that holds some map positions, with a margin."""
    low, high = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
    extent = float((high - low).max()) or 1.0
    width, height = np.maximum(high - low, extent / 2) + 2 * MARGIN * extent
    aspect = np.clip(height / width, *ASPECTS)
    size = max(width, height / aspect) * np.array([1, aspect])
    return View(projection, (low + high - size) / 2, size)


def build_layer(view: View, uri: str, records: Iterable[Sequence[Any]]) -> QgsVectorLayer:
    """Build a memory layer. Each record is a shape in the map's CRS, followed by its attributes."""
    layer = open_layer(uri, "memory")
    layer.setCrs(view.projection.crs)
    layer.dataProvider().addFeatures([make_feature(values, shape) for shape, *values in records])
    return layer


def build_plain_layers(
    view: View, kind: str, shapes: list[QgsGeometry], symbol: QgsSymbol, title: str
) -> list[MapLayer]:
    """Build a layer that has one symbol, or no layer if there are no shapes."""
    if not shapes:
        return []
    layer = build_layer(view, kind, zip(shapes))
    draw_as(symbol, layer)
    return [MapLayer(layer, {title: symbol})]


def join_parts(header: tuple[int, ...], parts: Floats) -> QgsGeometry:
    """Make one multipart geometry from an array of parts that have equally many vertices.

    `header` is what precedes a part's coordinates in WKB: its type, and then any counts.
    """
    head = struct.pack(f"<B{len(header)}I", 1, *header)
    records = np.empty(len(parts), [("head", f"S{len(head)}"), ("xy", "<f8", parts.shape[1:])])
    records["head"], records["xy"] = head, parts
    return parse_wkb(struct.pack("<BII", 1, header[0] + 3, len(parts)) + records.tobytes())


def join_dots(xy: Floats, looks: Floats) -> Iterator[tuple[QgsGeometry, list[float]]]:
    """Yield a multipoint for each distinct row of `looks`, which is much quicker to draw."""
    order = np.lexsort(looks.T)
    for same in np.split(order, np.flatnonzero(np.diff(looks[order], axis=0).any(axis=1)) + 1):
        yield join_parts(WKB_POINT, xy[same]), looks[same[0]].tolist()


def create_image(width: int, aspect: float, background: str) -> QImage:
    colour, formats = QColor(background), QImage.Format
    kind = formats.Format_RGB32 if colour.alpha() else formats.Format_ARGB32_Premultiplied
    image = QImage(width, round(width * aspect), kind)
    image.fill(colour)
    return image


def prepare_rendering(
    image: QImage, view: View, layers: list[QgsMapLayer], dpi: float
) -> QgsMapSettings:
    """Give the image its resolution, and return the settings for drawing the layers on it."""
    settings, labelling = QgsMapSettings(), QgsLabelingEngineSettings()
    labelling.setFlag(QgsLabelingEngineSettings.Flag.UsePartialCandidates, False)
    settings.setLabelingEngineSettings(labelling)
    settings.setLayers(layers)
    settings.setDestinationCrs(view.projection.crs)
    settings.setTransformContext(view.projection.spatial.transforms)
    settings.setOutputSize(image.size())
    settings.setOutputDpi(round(dpi))
    settings.setExtent(QgsRectangle(*view.low.tolist(), *(view.low + view.size).tolist()))
    settings.setBackgroundColor(QColor("transparent"))
    # QGIS sizes text for the image's own resolution, so the two must agree.
    image.setDotsPerMeterX(round(round(dpi) / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return settings


def render(
    image: QImage, view: View, layers: list[QgsVectorLayer], dpi: float
) -> list[tuple[str, Floats]]:
    """Draw the layers over the image, the first on top.

    Returns each label that found room, with the two corners of its box on the map.
    """
    settings = prepare_rendering(image, view, layers, dpi)
    with QPainter(image) as painter:
        job = QgsMapRendererCustomPainterJob(settings, painter)
        job.renderSynchronously()
    results = job.takeLabelingResults()
    labels = results.labelsWithinRect(settings.visibleExtent()) if results else []
    return [(label.labelText, get_corners(label.labelRect)) for label in labels]


def get_corners(box: QgsRectangle) -> Floats:
    """Give the bottom left and the top right corner of a rectangle."""
    return np.array([(box.xMinimum(), box.yMinimum()), (box.xMaximum(), box.yMaximum())])


def render_symbol(symbol: QgsSymbol) -> QImage:
    image = create_image(KEY_PIXELS, 1, "transparent")
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        context = QgsRenderContext.fromQPainter(painter)
        context.setScaleFactor(2 * CSS_DPI / 25.4)
        symbol.drawPreviewIcon(painter, image.size(), context)
    return image


def encode_png(image: QImage) -> str:
    """Encode an image as a data URL, so that the page needs no other file."""
    file = QBuffer()
    image.save(file, "PNG")
    return "data:image/png;base64," + b64encode(file.data().data()).decode()
