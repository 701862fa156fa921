"""Adds the provider to Processing, and takes it away again."""

from __future__ import annotations

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QCoreApplication

from .i18n import load_translator
from .provider import Provider


class Plugin:
    """The object that QGIS keeps while the plugin is enabled."""

    def __init__(self) -> None:
        self.provider: Provider | None = None
        self.translator = load_translator()

    def initProcessing(self) -> None:
        """Called by `qgis_process`, and through `initGui` on the desktop."""
        if self.provider is None:
            QCoreApplication.installTranslator(self.translator)
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        """The Toolbox is the whole interface."""
        self.initProcessing()

    def unload(self) -> None:
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(Provider.ID)
            QCoreApplication.removeTranslator(self.translator)
            self.provider = None
