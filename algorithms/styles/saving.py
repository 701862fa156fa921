"""A style as the text that QGIS stores: QML."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsCoordinateTransformContext,
    QgsMapLayer,
    QgsReadWriteContext,
    QgsVectorLayer,
)
from qgis.PyQt import sip
from qgis.PyQt.QtXml import QDomDocument

from .loading import Style

Category = QgsMapLayer.StyleCategory
STYLE_NAME = "FC-Kmeans"  # in a database, where a style of any other name is the user's
MADE_FOR = "fckmeansLayer"  # an attribute that QGIS ignores, and drops if the user saves anew


def qml_of(style: Style | None, uri: str, provider: str, owner: str = "") -> str:
    """The style of a staged layer, on any thread. Empty if there is nothing to draw.

    The layer is opened because its format may have changed the names and types of its fields.
    """
    if style is None:
        return ""
    options = QgsVectorLayer.LayerOptions(QgsCoordinateTransformContext(), False)
    options.skipCrsValidation = True  # it may ask the user
    layer = QgsVectorLayer(uri, "", provider, options)
    try:
        layer.setRenderer(None)
        style.apply(layer)
        if layer.renderer() is None:
            return ""
        document, looks = QDomDocument(), Category.Symbology | Category.Labeling
        layer.exportNamedStyle(document, QgsReadWriteContext(), looks | Category.Rendering)
        _remove_font_names(document)
        document.documentElement().setAttribute(MADE_FOR, owner)
        return str(document.toString())
    finally:
        sip.delete(layer)  # it holds the staged file open


def _remove_font_names(document: QDomDocument) -> None:
    """Leave the labels to the interface font of whichever QGIS opens the style.

    QGIS writes the name of its own interface font, which differs between systems, and even between
    the desktop and qgis_process. A QGIS that lacks the named font downloads it or shows a warning.
    """
    formats = document.elementsByTagName("text-style")
    for index in range(formats.count()):
        formats.at(index).toElement().removeAttribute("fontFamily")


def owner_of(qml: Path) -> str:
    """The layer for which a run wrote this file. Empty if it is anyone else's work."""
    document = QDomDocument()
    document.setContent(qml.read_bytes())
    return str(document.documentElement().attribute(MADE_FOR))
