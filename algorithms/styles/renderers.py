"""The styles of what links demand to its centers: straight lines, roads and service areas."""

from __future__ import annotations

from functools import partial
from typing import Callable

from qgis.core import QgsProperty, QgsSymbol, QgsVectorLayer

from . import symbols
from .categories import categorize_by_center, quote_field
from .legend import Legend
from .loading import StackOrder, Style

THINNEST_ROAD, ADDED_BY_FLOW = 0.12, 2.0  # millimetres without flow, and added by the heaviest


def lines_style(legend: Legend) -> Style:
    """Draw the lines thinner and fainter the more of them there are."""

    def make_symbol(layer: QgsVectorLayer, colour: str, _: bool) -> QgsSymbol:
        strength = min(3 / max(layer.featureCount(), 1) ** 0.25, 1)
        width, opacity = max(0.4 * strength, 0.1), max(strength, 0.3)
        return symbols.make_line(symbols.darken(colour), width, opacity)

    return _colour_by_center(legend, make_symbol, StackOrder.LINES)


def roads_style(legend: Legend, heaviest: float) -> Style:
    """Widen each road with the square root of its flow, so that side streets stay visible."""

    def make_symbol(layer: QgsVectorLayer, colour: str, _: bool) -> QgsSymbol:
        share = f"{quote_field(layer, 'FLOW')} / {heaviest or 1!r}"
        width = QgsProperty.fromExpression(f"{THINNEST_ROAD} + {ADDED_BY_FLOW} * sqrt({share})")
        symbol = symbols.make_line(symbols.darken(colour), 0.5)
        symbol.setDataDefinedWidth(width)
        return symbol

    return _colour_by_center(legend, make_symbol, StackOrder.ROADS, "FLOW")


def areas_style(legend: Legend) -> Style:
    """Tint the service areas so lightly that the base map and any lines stay readable."""

    def make_symbol(_: QgsVectorLayer, colour: str, is_fixed: bool) -> QgsSymbol:
        return symbols.make_fill(colour, 0.16, colour, 0.2 if is_fixed else 0.45)

    return _colour_by_center(legend, make_symbol, StackOrder.AREAS)


def _colour_by_center(
    legend: Legend,
    make_symbol: Callable[[QgsVectorLayer, str, bool], QgsSymbol],
    order: StackOrder,
    *fields: str,
) -> Style:
    def apply(layer: QgsVectorLayer) -> None:
        center_id = quote_field(layer, "CLUSTER_ID")
        layer.setRenderer(categorize_by_center(legend, center_id, partial(make_symbol, layer)))

    return Style(apply, order, ("CLUSTER_ID", *fields))
