"""The look of centers: stars for new ones, small squares for existing ones."""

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
from .categories import MOST_UNFOLDED, by_center, can_show, column, draw_in_order
from .legend import INK, NEW_HUES, STRONG, Legend
from .loading import Height, Style


def centers_style(legend: Legend, *, existing: bool) -> Style:
    """The new centers, and with `existing` the others too."""
    fixed, new = np.split(legend.points, [legend.fixed_count])
    star = _star_size(len(new))
    square = min(max(6.5 / max(len(fixed), 1) ** 0.24, 1.2), star * 0.75, 3.6)

    def paint(colour: str, is_fixed: bool) -> QgsSymbol:
        return symbols.square(colour, square) if is_fixed else symbols.star(colour, star)

    def apply(layer: QgsVectorLayer) -> None:
        if not can_show(layer, "CLUSTER_ID", "CENTER"):
            return
        number = column(layer, "CLUSTER_ID")
        renderer = by_center(legend, number, paint, existing=existing)
        draw_in_order(renderer, number, rising=True)
        layer.setRenderer(renderer)
        rules = {f"{number} >= {len(fixed)}": labels.for_new(layer, legend, star)}
        if existing:
            names = labels.where_there_is_room(labels.around(square), layer, fixed)
            rules[f"{number} < {len(fixed)}"] = names
        labels.set_labels(layer, rules)

    shown = len(legend.names) if existing else len(new)
    return Style(apply, Height.ALL if existing else Height.NEW, shown <= MOST_UNFOLDED)


def counts_style(counts: list[int], suggested: int) -> Style:
    """A category for each count, with only the suggested one switched on."""
    size = _star_size(suggested)

    def apply(layer: QgsVectorLayer) -> None:
        if not can_show(layer, "NEW_COUNT", "CENTER"):
            return
        categories = [
            QgsRendererCategory(
                count,
                symbols.star(STRONG[NEW_HUES[(count - suggested) % len(STRONG)]], size),
                new_centers(count),
                count == suggested,
            )
            for count in counts
        ]
        layer.setRenderer(QgsCategorizedSymbolRenderer(column(layer, "NEW_COUNT"), categories))
        labels.set_labels(layer, {"": labels.around(size, _plate(INK, suggested))})

    return Style(apply, Height.NEW, unfolded=True)


def closed_style(count: int) -> Style:
    """As large as new centers, since they too are the answer."""
    size = _star_size(count)

    def apply(layer: QgsVectorLayer) -> None:
        if can_show(layer, "CENTER"):
            layer.setRenderer(QgsSingleSymbolRenderer(symbols.closed(size)))
            labels.set_labels(layer, {"": labels.around(size * 0.8, _plate(symbols.ALERT, count))})

    return Style(apply, Height.CLOSED)


def best_style(count: int) -> Style:
    """Dark and unnamed, since the colours and the names belong to the proposal."""

    def apply(layer: QgsVectorLayer) -> None:
        if can_show(layer):
            layer.setRenderer(QgsSingleSymbolRenderer(symbols.diamond(_star_size(count))))

    return Style(apply, Height.BEST)


def _plate(colour: str, count: int) -> str | None:
    return colour if count <= labels.MOST_IN_VIEW else None


def _star_size(count: int) -> float:
    return float(min(max(11 / max(count, 1) ** 0.22, 3.2), 6.5))
