"""Draws the user's own layers under the report's map. A failure costs a warning, not the run."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Callable

from qgis.core import QgsMapLayer, QgsMapRendererCustomPainterJob, QgsProcessingUtils
from qgis.PyQt.QtCore import QEventLoop, QTimer
from qgis.PyQt.QtGui import QImage, QPainter

from ....core.progress import Progress
from ....i18n import tr
from ...parameters.arguments import Arguments
from .rendering import View, create_image, prepare_rendering

LONGEST_WAIT = 30  # A tile server that takes more seconds than this is given up.
TICK = 100  # A cancel is looked for after every so many milliseconds.


@dataclass(frozen=True)
class Basemap:
    """One layer under the map."""

    name: str
    credit: str
    layer: QgsMapLayer | None  # This copy belongs to no project. It is None if it did not load.


def copy_basemaps(arguments: Arguments) -> list[Basemap]:
    """Copy the layers of BASEMAP with their styles. This runs on the thread that owns them."""
    given, basemaps = arguments.value("BASEMAP") or [], []
    for each in given if isinstance(given, list) else [given]:
        layer = each
        if not isinstance(each, QgsMapLayer):
            layer = QgsProcessingUtils.mapLayerFromString(str(each), arguments.context)
        if layer is None:
            # The rest of an address is left out, since it may hold a key or a password.
            basemaps.append(Basemap(Path(str(each).partition("?")[0]).name, "", None))
            continue
        # QGIS keeps a credit in two places: in the metadata, and among the server's properties.
        stated = getattr(layer.serverProperties(), "attribution", layer.attribution)()
        credit = "; ".join(dict.fromkeys(filter(None, [*layer.metadata().rights(), stated])))
        basemaps.append(Basemap(layer.name(), credit, layer.clone() if layer.isValid() else None))
    return basemaps


def draw_basemaps(
    image: QImage,
    view: View,
    basemaps: list[Basemap],
    dpi: float,
    warn: Callable[[str], None],
    progress: Progress,
) -> list[str]:
    """Draw the layers over the image, the first on top. Return a credit for each that is drawn."""
    credits: list[str] = []
    for each in reversed(basemaps):
        blank = create_image(image.width(), view.aspect, "transparent")
        drawing = blank.copy()
        if each.layer is None or not _render(drawing, view, each.layer, dpi, progress):
            drawing = blank
        if drawing == blank:
            warn(
                tr(
                    "The basemap “{layer}” is not on the map. It cannot be read or reached, or it "
                    "shows nothing in this area.",
                    layer=each.name,
                )
            )
            continue
        with QPainter(image) as painter:
            painter.drawImage(0, 0, drawing)
        credits.insert(0, f"{each.name} ({each.credit})" if each.credit else each.name)
    return credits


def _render(image: QImage, view: View, layer: QgsMapLayer, dpi: float, progress: Progress) -> bool:
    """Render in the background, so that a slow server can be given up. Tell whether it finished."""
    settings, deadline = prepare_rendering(image, view, [layer], dpi), monotonic() + LONGEST_WAIT
    with QPainter(image) as painter:
        job, loop, timer = QgsMapRendererCustomPainterJob(settings, painter), QEventLoop(), QTimer()
        job.finished.connect(loop.quit)
        timer.timeout.connect(loop.quit)
        timer.start(TICK)
        job.start()
        try:
            while job.isActive() and monotonic() < deadline:
                loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
                progress()
            return not job.isActive()
        finally:
            timer.stop()
            job.cancel()
