"""Drawing a layer's features in the colours of their centers."""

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

MOST_CATEGORIES = 100  # of each kind of center; beyond this they are listed by colour
MOST_UNFOLDED = 12  # entries of a legend that is shown open

# Makes the symbol for a colour, for a fixed center or a new one.
Painter = Callable[[str, bool], QgsSymbol]


def column(layer: QgsVectorLayer, name: str) -> str:
    """A field as an expression. A database may have changed the name's case."""
    return str(
        QgsExpression.quotedColumnRef(layer.fields().at(layer.fields().lookupField(name)).name())
    )


def can_show(layer: QgsVectorLayer, *names: str) -> bool:
    """A spreadsheet has nothing to draw, and a layer that was appended to has its own fields."""
    return bool(layer.isSpatial()) and all(layer.fields().lookupField(name) >= 0 for name in names)


def by_center(
    legend: Legend, number: str, paint: Painter, *, existing: bool = True
) -> QgsCategorizedSymbolRenderer:
    """A category for each center, the new ones first. `number` is the expression for its id."""
    categories, grouped = [], []
    new, fixed = range(legend.fixed_count, len(legend.names)), range(legend.fixed_count * existing)
    for rows, title, is_fixed in ((new, tr("New"), False), (fixed, tr("Existing"), True)):
        if len(rows) <= MOST_CATEGORIES:
            entries: list[tuple[int | str, str, str]] = [
                (row, legend.colour(row), legend.names[row]) for row in rows
            ]
        else:
            shades = sorted(set(legend.shades[rows.start : rows.stop]))
            entries = [(_letter(shade), PALETTE[shade], title) for shade in shades]
            grouped.append(rows)
        categories += [
            QgsRendererCategory(value, paint(colour, is_fixed), label)
            for value, colour, label in entries
        ]
    value = number
    for rows in grouped:
        letters = "".join(map(_letter, legend.shades[rows.start : rows.stop]))
        among = f"{number} >= {rows.start} AND {number} < {rows.stop}"
        value = f"if({among}, substr('{letters}', {number} - {rows.start} + 1, 1), {value})"
    return QgsCategorizedSymbolRenderer(value, categories)


def draw_in_order(renderer: QgsFeatureRenderer, expression: str, *, rising: bool) -> None:
    """The last are on top."""
    clause = QgsFeatureRequest.OrderByClause(expression, rising)
    renderer.setOrderBy(QgsFeatureRequest.OrderBy([clause]))
    renderer.setOrderByEnabled(True)


def _letter(shade: int) -> str:
    return chr(ord("a") + shade)
