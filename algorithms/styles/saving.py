"""Exports a style as QML, the text in which QGIS stores it with a layer."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsCoordinateTransformContext,
    QgsRasterLayer,
    QgsReadWriteContext,
    QgsVectorLayer,
)
from qgis.PyQt import sip
from qgis.PyQt.QtXml import QDomDocument

from .loading import Style

Category = QgsVectorLayer.StyleCategory
STYLE_NAME = "FC-Kmeans"  # In a database, a style of any other name is the user's own.
# This XML attribute names the layer that a run wrote the style for. QGIS ignores it, and drops it
# when the user saves the style again.
OWNER_ATTRIBUTE = "fckmeansLayer"


def open_layer(uri: str, provider: str) -> QgsVectorLayer:
    """Open a layer without its saved style, on any thread."""
    options = QgsVectorLayer.LayerOptions(QgsCoordinateTransformContext(), False)
    options.skipCrsValidation = True  # Validation may open a dialog.
    return QgsVectorLayer(uri, "", provider, options)


def _open_raster(path: str) -> QgsRasterLayer:
    options = QgsRasterLayer.LayerOptions(False)
    options.skipCrsValidation = True
    return QgsRasterLayer(path, "", "gdal", options)


def export_qml(style: Style | None, uri: str, provider: str, owner: str = "") -> str:
    """Export the style for the layer at `uri`, on any thread. It is empty if nothing is drawn.

    The layer is opened because its format may have changed the names and types of its fields.
    """
    if style is None:
        return ""
    layer = _open_raster(uri) if provider == "gdal" else open_layer(uri, provider)
    try:
        layer.setRenderer(None)
        style.apply(layer)
        if layer.renderer() is None:
            return ""
        document, looks = QDomDocument(), Category.Symbology | Category.Labeling
        layer.exportNamedStyle(document, QgsReadWriteContext(), looks | Category.Rendering)
        # QGIS names its interface font, which differs between systems and even from qgis_process.
        # A QGIS that lacks that font downloads it or warns. Without a name, it uses its own.
        formats = document.elementsByTagName("text-style")
        for index in range(formats.count()):
            formats.at(index).toElement().removeAttribute("fontFamily")
        document.documentElement().setAttribute(OWNER_ATTRIBUTE, owner)
        return str(document.toString())
    finally:
        sip.delete(layer)  # The layer would keep its file open.


def read_qml_owner(qml: Path) -> str:
    """Read which layer a run wrote this file for. The name is empty if no run wrote it."""
    document = QDomDocument()
    document.setContent(qml.read_bytes())
    return str(document.documentElement().attribute(OWNER_ATTRIBUTE))
