"""The look of each output. Centers are on top, then demand, roads, lines and areas."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Callable

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsLineSymbol,
    QgsPalLayerSettings,
    QgsProperty,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsTextFormat,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
    QgsWkbTypes,
)
from qgis.PyQt.QtGui import QColor

from ...i18n import tr
from ..wording import new_centers
from . import symbols
from .legend import INK, PALETTE, Legend
from .loading import Style

MOST_CATEGORIES = 100  # beyond this a legend helps nobody, and categories are by colour
PALE = "#c9d0d8"
MOST_UNFOLDED = 12  # entries of a legend that is shown open
THINNEST_ROAD, WIDEST_ROAD = 0.12, 2.2  # mm without any flow, and more with the heaviest

# Makes the symbol for a colour, for a fixed center or a new one.
Painter = Callable[[str, bool], QgsSymbol]


def demand_style(
    legend: Legend,
    id_field: str,
    count: int,
    *,
    everyone: bool = True,
    beyond: tuple[str, str] | None = None,
) -> Style:
    """Features in their center's colour. The more points, the smaller.

    Unless `everyone` is served, those without a center are dark, and points are crosses. `beyond`
    is the field that says who is covered, and the service distance; the others are pale.
    """
    size = min(max(9 / count**0.2, 0.7), 2.4)

    def apply(layer: QgsVectorLayer) -> None:
        painters: dict[object, Painter] = {
            QgsWkbTypes.GeometryType.LineGeometry: lambda colour, _: symbols.line(colour, 0.5, 1),
            QgsWkbTypes.GeometryType.PolygonGeometry: lambda colour, _: symbols.fill(colour, 0.6),
        }
        shapes = painters.get(layer.geometryType())
        _colour(
            layer,
            legend,
            range(len(legend.names)),
            shapes or (lambda c, _: symbols.dot(c, size)),
            id_field,
        )
        renderer = layer.renderer()
        if beyond is not None:
            covered, attribute = _column(layer, beyond[0]), renderer.classAttribute()
            if layer.fields().lookupField(attribute) >= 0:
                attribute = QgsExpression.quotedColumnRef(attribute)
            renderer.setClassAttribute(
                f"if({QgsExpression.quotedColumnRef(covered)} = 0, -1, {attribute})"
            )
            pale = shapes(PALE, False) if shapes else symbols.ring(size)
            renderer.addCategory(
                QgsRendererCategory(-1, pale, tr("Beyond {distance}", distance=beyond[1]))
            )
        if not everyone:
            dark = shapes(INK, False) if shapes else symbols.cross(size)
            renderer.addCategory(QgsRendererCategory(None, dark, tr("No center")))

    special = beyond is not None or not everyone
    return Style(apply, height=2, unfolded=special and len(legend.names) <= MOST_UNFOLDED)


def closed_style() -> Style:
    """Crossed-out squares."""

    def apply(layer: QgsVectorLayer) -> None:
        layer.setRenderer(QgsSingleSymbolRenderer(symbols.closed()))
        _label(layer)

    return Style(apply, height=3.5)


def best_style() -> Style:
    """White stars, since the colours belong to the proposal."""

    def apply(layer: QgsVectorLayer) -> None:
        layer.setRenderer(QgsSingleSymbolRenderer(symbols.marker("white", fixed=False)))

    return Style(apply, height=3.5)


def centers_style(legend: Legend, rows: range) -> Style:
    """Labelled squares for fixed centers and stars for new ones."""

    def apply(layer: QgsVectorLayer) -> None:
        _colour(layer, legend, rows, symbols.marker)
        _label(layer)

    return Style(apply, height=4 if rows.start else 3, unfolded=len(rows) <= MOST_UNFOLDED)


def counts_style(counts: Iterable[int], suggested: int) -> Style:
    """A category for each count, with only the suggested one switched on."""

    def apply(layer: QgsVectorLayer) -> None:
        categories = [
            QgsRendererCategory(
                count,
                symbols.marker(PALETTE[count % len(PALETTE)], False),
                new_centers(count),
                count == suggested,
            )
            for count in counts
        ]
        layer.setRenderer(QgsCategorizedSymbolRenderer("NEW_COUNT", categories))
        _label(layer)

    return Style(apply, height=4, unfolded=True)


def lines_style(legend: Legend) -> Style:
    """Thin and see-through, since there is one for every point."""
    rows = range(len(legend.names))
    return Style(
        lambda layer: _colour(layer, legend, rows, lambda c, _: symbols.line(c, 0.15, 0.4)), 1
    )


def roads_style(legend: Legend, heaviest: float) -> Style:
    """The width grows with the root of the flow, so that side streets stay visible."""

    def apply(layer: QgsVectorLayer) -> None:
        flow = QgsExpression.quotedColumnRef(_column(layer, "FLOW"))
        width = f"{THINNEST_ROAD} + {WIDEST_ROAD} * sqrt({flow} / {heaviest or 1!r})"

        def paint(colour: str, _: bool) -> QgsSymbol:
            symbol = QgsLineSymbol.createSimple(
                {"color": colour, "capstyle": "round", "joinstyle": "round"}
            )
            symbol.setDataDefinedWidth(QgsProperty.fromExpression(width))
            return symbol

        _colour(layer, legend, range(len(legend.names)), paint)

    return Style(apply, height=1.5)


def areas_style(legend: Legend) -> Style:
    """A wash of colour that leaves the base map readable."""
    rows = range(len(legend.names))
    return Style(lambda layer: _colour(layer, legend, rows, lambda c, _: symbols.fill(c, 0.15)), 0)


def _colour(
    layer: QgsVectorLayer, legend: Legend, rows: range, paint: Painter, id_field: str = "CLUSTER_ID"
) -> None:
    column = _column(layer, id_field)
    if len(rows) <= MOST_CATEGORIES:
        categories = [
            QgsRendererCategory(
                row, paint(legend.colour(row), row < legend.fixed_count), legend.names[row]
            )
            for row in rows
        ]
    else:
        # One letter for each center: its colour, in upper case if the center is fixed.
        letters = "".join(
            chr(ord("A" if row < legend.fixed_count else "a") + shade)
            for row, shade in enumerate(legend.shades)
        )
        column = f"substr('{letters}', {QgsExpression.quotedColumnRef(column)} + 1, 1)"
        categories = [
            QgsRendererCategory(
                letter,
                paint(PALETTE[ord(letter.lower()) - ord("a")], letter.isupper()),
                tr("Existing") if letter.isupper() else tr("New"),
            )
            for letter in sorted(set(letters[rows.start :]))
        ]
    layer.setRenderer(QgsCategorizedSymbolRenderer(column, categories))


def _column(layer: QgsVectorLayer, name: str) -> str:
    """A database may have changed the name's case."""
    return str(layer.fields().at(layer.fields().lookupField(name)).name())


def _label(layer: QgsVectorLayer) -> None:
    text = QgsTextFormat()
    font = text.font()
    font.setBold(True)
    text.setFont(font)
    text.setSize(9)
    text.setColor(QColor(INK))
    text.buffer().setEnabled(True)
    text.buffer().setSize(0.8)
    settings = QgsPalLayerSettings()
    settings.fieldName = _column(layer, "CENTER")
    # With one position to choose from, a center that is in two layers is labelled only once.
    settings.placement = QgsPalLayerSettings.Placement.OverPoint
    settings.yOffset = -5.5
    settings.setFormat(text)
    layer.setLabeling(QgsVectorLayerSimpleLabeling(settings))
    layer.setLabelsEnabled(True)
