"""Draw the demo's answer in the styles saved with it: `draw_map.py RESULT CITY PNG`."""

from __future__ import annotations

import sys

from qgis.core import QgsLineSymbol, QgsMapRendererSequentialJob, QgsMapSettings, QgsVectorLayer
from qgis.PyQt.QtCore import QSize

from fckmeans.scripts.headless import qgis

WIDTH = 1100


def draw(result: str, city: str, picture: str) -> None:
    """Draw the centers over the roads and the demand, with the river that the roads must cross."""
    layers = [
        QgsVectorLayer(f"{result}|layername={name}") for name in ("centers", "roads", "demand")
    ]
    river = QgsVectorLayer(f"{city}|layername=river")
    river.renderer().setSymbol(QgsLineSymbol.createSimple({"color": "#d5e6f0", "width": "3"}))

    settings, extent = QgsMapSettings(), layers[-1].extent()
    extent.scale(1.04)
    settings.setLayers([*layers, river])
    settings.setDestinationCrs(river.crs())
    settings.setExtent(extent)
    settings.setOutputSize(QSize(WIDTH, round(WIDTH * extent.height() / extent.width())))
    settings.setOutputDpi(120)
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    if not job.renderedImage().save(picture):
        sys.exit(f"Could not write {picture}")


if __name__ == "__main__":
    with qgis():
        draw(*sys.argv[1:])
