"""The styles of centers: stars for new ones, small squares for existing ones."""

from __future__ import annotations

import numpy as np
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsRendererCategory,
    QgsSymbol,
    QgsVectorLayer,
)

from ..messages.wording import new_centers
from . import labels, symbols
from .legend import MOST_CATEGORIES, MOST_UNFOLDED, NEW_HUES, STRONG, Legend
from .loading import StackOrder, Style


def build_centers_style(legend: Legend, *, existing: bool) -> Style:
    """Style a layer of the new centers, which with `existing` holds the other centers too."""
    fixed, new = np.split(legend.points, [legend.fixed_count])
    star = choose_size(len(new))
    square = choose_square_size(len(fixed), star)

    def make_symbol(colour: str, is_fixed: bool) -> QgsSymbol:
        return symbols.make_square(colour, square) if is_fixed else symbols.make_star(colour, star)

    def apply(layer: QgsVectorLayer) -> None:
        legend.categorize(layer, make_symbol, existing=existing)
        symbols.draw_in_order(layer.renderer(), "CLUSTER_ID", rising=True)
        rules = {f"CLUSTER_ID >= {len(fixed)}": labels.place_above_new(layer, legend, star)}
        if existing:
            names = labels.hide_when_crowded(labels.place_around(), layer, fixed)
            rules[f"CLUSTER_ID < {len(fixed)}"] = names
        labels.set_labels(layer, rules)

    order, shown = (StackOrder.ALL_CENTERS, legend.names) if existing else (StackOrder.NEW, new)
    new_entries = len(new if len(new) <= MOST_CATEGORIES else set(legend.shades[len(fixed) :]))
    unfolded = len(shown) <= MOST_UNFOLDED
    repeated = new_entries if existing else 0
    return Style(apply, order, ("CLUSTER_ID", "CENTER"), unfolded, repeated)


def build_counts_style(counts: list[int], legend: Legend) -> Style:
    """Give each number of new centers a category, and switch on only that of the `legend`."""
    suggested = len(legend.names) - legend.fixed_count
    size = choose_size(suggested)

    def apply(layer: QgsVectorLayer) -> None:
        categories = []
        for count in counts:
            star = symbols.make_star(STRONG[NEW_HUES[(count - suggested) % len(STRONG)]], size)
            shown = count == suggested
            categories.append(QgsRendererCategory(count, star, new_centers(count), shown))
        layer.setRenderer(QgsCategorizedSymbolRenderer("NEW_COUNT", categories))
        labels.set_labels(layer, {"": labels.place_above_new(layer, legend, size)})

    return Style(apply, StackOrder.COUNTS, ("NEW_COUNT", "CENTER"), unfolded=True)


def build_closed_style(count: int) -> Style:
    """Draw the facilities that close as large as new centers, since they too are the answer."""

    def apply(layer: QgsVectorLayer) -> None:
        symbols.draw_as(symbols.make_crossed_square(choose_size(count)), layer)
        labels.set_labels(layer, {"": labels.place_around(symbols.ALERT, count)})

    return Style(apply, StackOrder.CLOSED, ("CENTER",))


def build_best_style(count: int) -> Style:
    """Draw the best plan's centers dark and unnamed: colours and names belong to the proposal."""

    def apply(layer: QgsVectorLayer) -> None:
        symbols.draw_as(symbols.make_diamond(choose_size(count)), layer)

    return Style(apply, StackOrder.BEST)


def choose_size(count: int) -> float:
    """Choose the millimetres of a center's symbol. The more centers, the smaller each is."""
    return float(min(max(11 / max(count, 1) ** 0.22, 3.2), 6.5))


def choose_square_size(count: int, star: float) -> float:
    """Choose the millimetres of an existing facility's symbol, which is smaller than a `star`."""
    return float(min(max(6.5 / max(count, 1) ** 0.24, 1.2), star * 0.75, 3.6))
