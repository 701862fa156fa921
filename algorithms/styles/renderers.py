"""The look of what lies between demand and centers: lines, roads and areas."""

from __future__ import annotations

from typing import Callable

from qgis.core import QgsProperty, QgsSymbol, QgsVectorLayer

from . import symbols
from .categories import Painter, by_center, can_show, column
from .legend import Legend
from .loading import Height, Style

THINNEST_ROAD, WIDEST_ROAD = 0.12, 2.0  # mm without any flow, and more with the heaviest


def lines_style(legend: Legend) -> Style:
    """The more lines, the thinner and the more see-through."""

    def painter(layer: QgsVectorLayer) -> Painter:
        strength = min(3 / max(layer.featureCount(), 1) ** 0.25, 1)
        width, opacity = max(0.4 * strength, 0.1), max(strength, 0.3)
        return lambda colour, _: symbols.line(symbols.darker(colour), width, opacity)

    return _coloured(legend, painter, Height.LINES)


def roads_style(legend: Legend, heaviest: float) -> Style:
    """The width grows with the root of the flow, so that side streets stay visible."""

    def painter(layer: QgsVectorLayer) -> Painter:
        share = f"{column(layer, 'FLOW')} / {heaviest or 1!r}"
        width = QgsProperty.fromExpression(f"{THINNEST_ROAD} + {WIDEST_ROAD} * sqrt({share})")

        def paint(colour: str, _: bool) -> QgsSymbol:
            symbol = symbols.line(symbols.darker(colour), 0.5)
            symbol.setDataDefinedWidth(width)
            return symbol

        return paint

    return _coloured(legend, painter, Height.ROADS, "FLOW")


def areas_style(legend: Legend) -> Style:
    """A wash of colour that leaves the base map, and any lines under it, readable."""

    def paint(colour: str, fixed: bool) -> QgsSymbol:
        return symbols.fill(colour, 0.16, colour, 0.2 if fixed else 0.45)

    return _coloured(legend, lambda _: paint, Height.AREAS)


def _coloured(
    legend: Legend, painter: Callable[[QgsVectorLayer], Painter], height: Height, *needed: str
) -> Style:
    def apply(layer: QgsVectorLayer) -> None:
        if can_show(layer, "CLUSTER_ID", *needed):
            layer.setRenderer(by_center(legend, column(layer, "CLUSTER_ID"), painter(layer)))

    return Style(apply, height)
