"""Draw an answer for the sample city in its saved styles: `draw_map.py RESULT CITY PNG`."""

from __future__ import annotations

import sys

import numpy as np
from qgis.core import (
    QgsLayerTree,
    QgsLayerTreeModel,
    QgsLegendRenderer,
    QgsLegendSettings,
    QgsLineSymbol,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsRenderContext,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtGui import QColor, QImage, QPainter, qRgb

from fckmeans.algorithms.styles.legend import PALETTE
from fckmeans.core import Search, fc_kmeans
from fckmeans.scripts.headless import qgis

WIDTH, DPI, COLOURS, LEGEND_SCALE = 1100, 120, 192, 0.72
# These are the tables that a result may have, from the top of the map down.
TABLES = ("centers", "roads", "demand", "lines", "areas")


def draw(result: str, city: str, picture: str) -> None:
    """Draw the result over the city's river, with the legend of its demand."""
    tables = {name: QgsVectorLayer(f"{result}|layername={name}", "Homes") for name in TABLES}
    layers = [layer for layer in tables.values() if layer.isValid()]
    river = QgsVectorLayer(f"{city}|layername=river")
    river.renderer().setSymbol(QgsLineSymbol.createSimple({"color": "#d5e6f0", "width": "3"}))

    settings, extent = QgsMapSettings(), tables["demand"].extent()
    extent.scale(1.04)
    settings.setLayers([*layers, river])
    settings.setDestinationCrs(river.crs())
    settings.setExtent(extent)
    settings.setOutputSize(QSize(WIDTH, round(WIDTH * extent.height() / extent.width())))
    settings.setOutputDpi(DPI)
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage()
    _draw_legend(tables["demand"], image)
    if not _reduce_colours(image).save(picture):
        sys.exit(f"Could not write {picture}")


def _draw_legend(layer: QgsVectorLayer, image: QImage) -> None:
    """Draw the layer's legend in the lower left corner, where the city has almost no homes."""
    tree = QgsLayerTree()
    tree.addLayer(layer)
    model = QgsLayerTreeModel(tree)
    legend = QgsLegendRenderer(model, QgsLegendSettings())
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    context = QgsRenderContext.fromQPainter(painter)
    pixels_per_mm = LEGEND_SCALE * context.scaleFactor()
    painter.scale(pixels_per_mm, pixels_per_mm)
    size = legend.minimumSize(context)
    painter.translate(0, image.height() / pixels_per_mm - size.height())
    painter.fillRect(0, 0, round(size.width()), round(size.height()), QColor("white"))
    legend.drawLegend(context)
    painter.end()


def _reduce_colours(image: QImage) -> QImage:
    """Make the file small by clustering the pixels' colours, with the plugin's own held fixed."""
    width, height = image.width(), image.height()
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint32)
    colours, colour_of_pixel, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    rgb = colours[:, None] >> np.array([16, 8, 0]) & 255
    fixed = [QColor(name).getRgb()[:3] for name in ("white", *PALETTE)]
    palette = fc_kmeans(
        rgb, fixed, COLOURS - len(fixed), weights=np.sqrt(counts), search=Search.NONE
    )
    indexes = palette.labels[colour_of_pixel].astype(np.uint8).tobytes()
    reduced = QImage(indexes, width, height, width, QImage.Format.Format_Indexed8).copy()
    reduced.setColorTable([qRgb(*map(round, colour)) for colour in palette.centers.tolist()])
    return reduced


if __name__ == "__main__":
    with qgis():
        draw(*sys.argv[1:])
