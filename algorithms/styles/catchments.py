"""The styles of what links demand to its centers: straight lines, roads and service areas."""

from __future__ import annotations

from functools import partial

from qgis.core import QgsProperty, QgsSymbol, QgsVectorLayer

from .legend import Legend
from .loading import StackOrder, Style
from .symbols import darken, make_fill, make_line

THINNEST_ROAD = 0.12  # A road that nobody takes is this many millimetres wide.
ADDED_BY_FLOW = 2.0  # The busiest road is wider by this many.


def build_lines_style(legend: Legend) -> Style:
    """Draw the lines thinner and fainter the more of them there are."""

    def apply(layer: QgsVectorLayer) -> None:
        strength = min(3 / max(layer.featureCount(), 1) ** 0.25, 1)
        width, opacity = max(0.4 * strength, 0.1), max(strength, 0.3)
        legend.categorize(layer, lambda colour, _: make_line(darken(colour), width, opacity))

    return Style(apply, StackOrder.LINES, ("CLUSTER_ID",))


def build_roads_style(legend: Legend, heaviest: float) -> Style:
    """Widen each road with the square root of its flow, so that side streets stay visible."""
    width = f"{THINNEST_ROAD} + {ADDED_BY_FLOW} * sqrt(FLOW / {heaviest or 1!r})"

    def make_symbol(colour: str, _: bool) -> QgsSymbol:
        symbol = make_line(darken(colour), 0.5)
        symbol.setDataDefinedWidth(QgsProperty.fromExpression(width))
        return symbol

    apply = partial(legend.categorize, make_symbol=make_symbol)
    return Style(apply, StackOrder.ROADS, ("CLUSTER_ID", "FLOW"))


def build_areas_style(legend: Legend) -> Style:
    """Tint the service areas so lightly that the base map and any lines stay readable."""

    def make_symbol(colour: str, is_fixed: bool) -> QgsSymbol:
        return make_fill(colour, 0.16, colour, 0.2 if is_fixed else 0.45)

    apply = partial(legend.categorize, make_symbol=make_symbol)
    return Style(apply, StackOrder.AREAS, ("CLUSTER_ID",))
