"""The FC-Kmeans group in the Processing Toolbox."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProcessingProvider
from qgis.PyQt import sip
from qgis.PyQt.QtGui import QIcon

from ..algorithms import ALGORITHMS
from ..algorithms.framework.base import Algorithm
from ..algorithms.writing.formats import list_offered_extensions


class Provider(QgsProcessingProvider):
    ID = "fckmeans"

    def id(self) -> str:
        return self.ID

    def name(self) -> str:
        return "FC-Kmeans"

    def svgIconPath(self) -> str:
        return str(Path(__file__).with_name("icon.svg"))

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return list_offered_extensions()

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]

    def supportedOutputRasterLayerFormatAndExtensions(self) -> list[tuple[str, str]]:
        """QGIS 4 asks for this in place of the extensions alone."""
        return [("GTiff", each) for each in self.supportedOutputRasterLayerExtensions()]

    def unload(self) -> None:
        """QGIS deletes the provider next, and running algorithms would go on pointing at it."""
        for algorithm in list(Algorithm.instances):
            if not sip.isdeleted(algorithm):
                algorithm.setProvider(None)

    def loadAlgorithms(self) -> None:
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())
