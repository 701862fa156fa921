"""The styles of the map of gains, and of the alternatives to new centers."""

from __future__ import annotations

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsRendererCategory,
    QgsSymbol,
    QgsVectorLayer,
)

from ...core.analysis.contour_samples import LEVELS
from ...i18n import tr
from ..messages.wording import percent
from . import labels
from .legend import INK
from .loading import StackOrder, Style
from .symbols import draw_as, draw_in_order, make_fill, make_marker

# Each shade starts above one of these shares of the best gain. They are closest near the top.
SHADES = {
    0.95: "#49006a",
    0.9: "#8c0f7d",
    0.8: "#c9308c",
    0.6: "#f0679b",
    0.4: "#faa0a6",
    0.2: "#fdd0bf",
    0: "#fff1dc",
}
NOTHING = -1  # This category stands beside the indexes of the shades.
CONTOUR = "#8c0f7d"
# The contour of each of the LEVELS has this opacity, and an outline of this width.
CONTOUR_LOOKS = ((0.6, 0.1), (0.32, 0.2), (0.12, 0.1))


def build_gains_style(*, cells: bool) -> Style:
    """Shade the cells, or colour and size the candidates, by their share of the best gain."""
    cases = " ".join(f"WHEN OF_BEST > {least} THEN {shade}" for shade, least in enumerate(SHADES))

    def make_symbol(colour: str, least: float) -> QgsSymbol:
        if not cells:
            return make_marker("circle", 2 + 2.5 * least, colour, INK, 0.2)
        return make_fill(colour, 1, colour, 0)  # A hairline closes the seams between cells.

    def apply(layer: QgsVectorLayer) -> None:
        categories = [
            QgsRendererCategory(
                shade,
                make_symbol(colour, least),
                tr("{least}–{most} of the best", least=percent(least), most=percent(most)),
            )
            for shade, ((least, colour), most) in enumerate(zip(SHADES.items(), (1, *SHADES)))
        ]
        nothing = make_symbol("white", 0)
        categories.append(QgsRendererCategory(NOTHING, nothing, tr("No gain"), not cells))
        renderer = QgsCategorizedSymbolRenderer(f"CASE {cases} ELSE {NOTHING} END", categories)
        layer.setRenderer(renderer)
        if cells:
            layer.setOpacity(0.75)
        else:
            draw_in_order(renderer, "OF_BEST", rising=True)

    order = StackOrder.GAINS if cells else StackOrder.ALTERNATIVES
    return Style(apply, order, ("OF_BEST",), unfolded=True)


def build_contours_style() -> Style:
    """Draw the contours as washes, which deepen where they nest."""
    cases = " ".join(f"WHEN KEPT >= {level} THEN {index}" for index, level in enumerate(LEVELS))

    def apply(layer: QgsVectorLayer) -> None:
        categories = [
            QgsRendererCategory(
                index,
                make_fill(CONTOUR, opacity, CONTOUR, width),
                tr("Keeps {share} of the gain", share=percent(level)),
            )
            for index, (level, (opacity, width)) in enumerate(zip(LEVELS, CONTOUR_LOOKS))
        ]
        layer.setRenderer(QgsCategorizedSymbolRenderer(f"CASE {cases} END", categories))

    return Style(apply, StackOrder.ALTERNATIVES, ("KEPT",), unfolded=True)


def make_runner_up() -> QgsSymbol:
    return make_marker("triangle", 3.2, "white", INK, 0.45)


def build_runners_up_style() -> Style:
    """Mark the runners-up, and label each with the center that it replaces and what it keeps."""

    def apply(layer: QgsVectorLayer) -> None:
        draw_as(make_runner_up(), layer)
        text = "CENTER || ': ' || round(100 * KEPT, 1) || '%'"
        labels.set_labels(layer, {"": labels.place_around()}, text)

    return Style(apply, StackOrder.ALTERNATIVES, ("CENTER", "KEPT"))
