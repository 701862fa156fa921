"""The styles of centers: stars for new ones, small squares for existing ones."""

from __future__ import annotations

import numpy as np
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsVectorLayer,
)

from ..wording import new_centers
from . import labels, symbols
from .categories import MOST_UNFOLDED, categorize_by_center, draw_in_order, quote_field
from .legend import INK, NEW_HUES, STRONG, Legend
from .loading import StackOrder, Style


def centers_style(legend: Legend, *, existing: bool) -> Style:
    """Style a layer of the new centers, which with `existing` holds the other centers too."""
    fixed, new = np.split(legend.points, [legend.fixed_count])
    star = _choose_size(len(new))
    square = min(max(6.5 / max(len(fixed), 1) ** 0.24, 1.2), star * 0.75, 3.6)

    def make_symbol(colour: str, is_fixed: bool) -> QgsSymbol:
        return symbols.make_square(colour, square) if is_fixed else symbols.make_star(colour, star)

    def apply(layer: QgsVectorLayer) -> None:
        center_id = quote_field(layer, "CLUSTER_ID")
        renderer = categorize_by_center(legend, center_id, make_symbol, existing=existing)
        draw_in_order(renderer, center_id, rising=True)
        layer.setRenderer(renderer)
        rules = {f"{center_id} >= {len(fixed)}": labels.place_above_new(layer, legend, star)}
        if existing:
            names = labels.hide_when_crowded(labels.place_around(), layer, fixed)
            rules[f"{center_id} < {len(fixed)}"] = names
        labels.set_labels(layer, rules)

    order, shown = (StackOrder.ALL_CENTERS, legend.names) if existing else (StackOrder.NEW, new)
    return Style(apply, order, ("CLUSTER_ID", "CENTER"), len(shown) <= MOST_UNFOLDED)


def counts_style(counts: list[int], suggested: int) -> Style:
    """Give each number of new centers a category, and switch on only the suggested one."""
    size = _choose_size(suggested)

    def apply(layer: QgsVectorLayer) -> None:
        categories = [
            QgsRendererCategory(
                count,
                symbols.make_star(STRONG[NEW_HUES[(count - suggested) % len(STRONG)]], size),
                new_centers(count),
                count == suggested,
            )
            for count in counts
        ]
        layer.setRenderer(QgsCategorizedSymbolRenderer(quote_field(layer, "NEW_COUNT"), categories))
        labels.set_labels(layer, {"": labels.place_around(INK, suggested)})

    return Style(apply, StackOrder.NEW, ("NEW_COUNT", "CENTER"), unfolded=True)


def closed_style(count: int) -> Style:
    """Draw the facilities that close as large as new centers, since they too are the answer."""

    def apply(layer: QgsVectorLayer) -> None:
        layer.setRenderer(QgsSingleSymbolRenderer(symbols.make_crossed_square(_choose_size(count))))
        labels.set_labels(layer, {"": labels.place_around(symbols.ALERT, count)})

    return Style(apply, StackOrder.CLOSED, ("CENTER",))


def best_style(count: int) -> Style:
    """Draw the best plan's centers dark and unnamed: colours and names belong to the proposal."""

    def apply(layer: QgsVectorLayer) -> None:
        layer.setRenderer(QgsSingleSymbolRenderer(symbols.make_diamond(_choose_size(count))))

    return Style(apply, StackOrder.BEST)


def _choose_size(count: int) -> float:
    """Choose the millimetres of a center's symbol. The more centers, the smaller each is."""
    return float(min(max(11 / max(count, 1) ** 0.22, 3.2), 6.5))
