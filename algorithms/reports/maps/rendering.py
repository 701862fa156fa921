"""Builds memory layers and has QGIS render them to PNG. All of it works on any thread."""

from __future__ import annotations

import struct
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from qgis.core import (
    QgsFeature,
    QgsGeometry,
    QgsLabelingEngineSettings,
    QgsMapRendererCustomPainterJob,
    QgsMapSettings,
    QgsRectangle,
    QgsRenderContext,
    QgsSymbol,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QBuffer
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from ....core.arrays import Floats
from ...reading.geometries import parsed
from ...styles.saving import open_layer
from .view import View

PIXELS = 1400  # The map is twice as wide as the page, for sharp screens and for print.
CSS_DPI = 96
KEY_PIXELS = 40  # A symbol in the key is also twice as wide as the style sheet shows it.


@dataclass(frozen=True)
class MapLayer:
    """A styled layer, and the entries that it adds to the map's key."""

    layer: QgsVectorLayer
    key: dict[str, QgsSymbol]


def build_layer(view: View, uri: str, records: Iterable[Sequence[Any]]) -> QgsVectorLayer:
    """Build a memory layer. Each record is a shape in the map's CRS, followed by its attributes."""
    layer, features = open_layer(uri, "memory"), []
    layer.setCrs(view.projection.crs)
    for shape, *values in records:
        features.append(feature := QgsFeature())
        feature.setGeometry(shape)
        feature.setAttributes(values)
    layer.dataProvider().addFeatures(features)
    return layer


def join_parts(header: tuple[int, ...], parts: Floats) -> QgsGeometry:
    """Make one multipart geometry from an array of parts that have equally many vertices.

    `header` is what precedes a part's coordinates in WKB: its type, and then any counts.
    """
    head = struct.pack(f"<B{len(header)}I", 1, *header)
    records = np.empty(len(parts), [("head", f"S{len(head)}"), ("xy", "<f8", parts.shape[1:])])
    records["head"], records["xy"] = head, parts
    return parsed(struct.pack("<BII", 1, header[0] + 3, len(parts)) + records.tobytes())


def create_image(pixels: int, aspect: float, background: str) -> QImage:
    """Create an empty image that is so many pixels wide."""
    colour, formats = QColor(background), QImage.Format
    kind = formats.Format_RGB32 if colour.alpha() else formats.Format_ARGB32_Premultiplied
    image = QImage(pixels, round(pixels * aspect), kind)
    image.fill(colour)
    return image


def render(
    image: QImage, view: View, layers: list[QgsVectorLayer], dpi: float
) -> list[tuple[str, Floats]]:
    """Draw the layers over the image, the first on top.

    Returns each label that found room, with the two corners of its box on the map.
    """
    settings, labelling = QgsMapSettings(), QgsLabelingEngineSettings()
    labelling.setFlag(QgsLabelingEngineSettings.Flag.UsePartialCandidates, False)
    settings.setLabelingEngineSettings(labelling)
    settings.setLayers(layers)
    settings.setDestinationCrs(view.projection.crs)
    settings.setTransformContext(view.projection.frame.transforms)
    settings.setOutputSize(image.size())
    settings.setOutputDpi(round(dpi))
    settings.setExtent(QgsRectangle(*view.low.tolist(), *(view.low + view.size).tolist()))
    settings.setBackgroundColor(QColor("transparent"))
    # QGIS sizes text for the image's own resolution, so the two must agree.
    image.setDotsPerMeterX(round(round(dpi) / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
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
    """Draw a symbol by itself, for the map's key."""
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
