"""Draw a run's GeoPackage in the plugin's styles: `draw_map.py GEOPACKAGE PNG`.

It needs the tables `centers`, `demand` and `areas`. qgis_process itself styles nothing.
"""

from __future__ import annotations

import sys

import numpy as np
from qgis.core import QgsMapRendererSequentialJob, QgsMapSettings, QgsVectorLayer
from qgis.PyQt.QtCore import QSize

from fckmeans.algorithms.styles import renderers
from fckmeans.algorithms.styles.legend import Legend
from fckmeans.scripts.headless import qgis

WIDTH = 1100


def draw(package: str, picture: str) -> None:
    """Centers over demand over service areas."""
    centers, demand, areas = layers = [
        QgsVectorLayer(f"{package}|layername={name}") for name in ("centers", "demand", "areas")
    ]
    rows = list(centers.getFeatures())
    legend = Legend(
        [row["CENTER"] for row in rows],
        np.array([[*row.geometry().asPoint()] for row in rows]),
        sum(row["IS_FIXED"] for row in rows),
    )
    renderers.centers_style(legend, range(len(rows))).apply(centers)
    renderers.demand_style(legend, "CLUSTER_ID", demand.featureCount()).apply(demand)
    renderers.areas_style(legend).apply(areas)

    settings, extent = QgsMapSettings(), areas.extent()
    extent.scale(1.03)
    settings.setLayers(layers)
    settings.setDestinationCrs(demand.crs())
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
