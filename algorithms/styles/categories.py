"""Draws a layer's features in the colours of their centers."""

from __future__ import annotations

from typing import Callable

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsFeatureRenderer,
    QgsFeatureRequest,
    QgsRendererCategory,
    QgsSymbol,
    QgsVectorLayer,
)

from ...i18n import tr
from .legend import PALETTE, Legend

# With more new or more existing centers than this, those of one colour share a category.
# Thousands of categories would make the layer slow to load and to draw.
MOST_CATEGORIES = 100
MOST_UNFOLDED = 12  # A legend with more entries starts folded, or it would fill the layer list.

# Makes a symbol from a center's colour, and from whether that center is an existing facility.
SymbolMaker = Callable[[str, bool], QgsSymbol]


def quote_field(layer: QgsVectorLayer, name: str) -> str:
    """Refer to a field in an expression. A database may have changed the case of its name."""
    fields = layer.fields()
    return str(QgsExpression.quotedColumnRef(fields.at(fields.lookupField(name)).name()))


def categorize_by_center(
    legend: Legend, center_id: str, make_symbol: SymbolMaker, *, existing: bool = True
) -> QgsCategorizedSymbolRenderer:
    """Make a category for each new center and then, with `existing`, for each other one.

    `center_id` is the expression that gives a feature's CLUSTER_ID.
    """
    categories, expression = [], center_id
    new, fixed = range(legend.fixed_count, len(legend.names)), range(legend.fixed_count * existing)
    for ids, title, is_fixed in ((new, tr("New"), False), (fixed, tr("Existing"), True)):
        entries: list[tuple[int | str, str, str]]
        if len(ids) <= MOST_CATEGORIES:
            entries = [(center, legend.colour(center), legend.names[center]) for center in ids]
        else:
            # Each colour has a letter, and the expression looks the center up in a string of them.
            shades = legend.shades[ids.start : ids.stop]
            letters = {shade: chr(ord("a") + shade) for shade in sorted(set(shades))}
            entries = [(letter, PALETTE[shade], title) for shade, letter in letters.items()]
            spelled = "".join(letters[shade] for shade in shades)
            lookup = f"substr('{spelled}', {center_id} - {ids.start} + 1, 1)"
            among = f"{center_id} >= {ids.start} AND {center_id} < {ids.stop}"
            expression = f"if({among}, {lookup}, {expression})"
        categories += [
            QgsRendererCategory(value, make_symbol(colour, is_fixed), label)
            for value, colour, label in entries
        ]
    return QgsCategorizedSymbolRenderer(expression, categories)


def draw_in_order(renderer: QgsFeatureRenderer, expression: str, *, rising: bool) -> None:
    """Draw the features sorted by an expression, so that the last lie on top."""
    clause = QgsFeatureRequest.OrderByClause(expression, rising)
    renderer.setOrderBy(QgsFeatureRequest.OrderBy([clause]))
    renderer.setOrderByEnabled(True)
