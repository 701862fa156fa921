"""FC-Kmeans for QGIS. Importing this package loads nothing, so `core` works without QGIS."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .plugin import Plugin


def classFactory(iface: object) -> Plugin:
    """The entry point that QGIS calls. `qgis_process` passes no interface."""
    from .plugin import Plugin

    return Plugin()
