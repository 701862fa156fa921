"""The symbols that the styles are made of. Sizes are in millimetres."""

from __future__ import annotations

from qgis.core import (
    QgsFeatureRenderer,
    QgsFeatureRequest,
    QgsFillSymbol,
    QgsLinePatternFillSymbolLayer,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from .legend import INK

ALERT = "#c0182a"
CAUTION = "#ffd21f"
GREY = "#6b7785"
PALE_GREY = "#c5ccd3"


def make_marker(shape: str, size: float, colour: str, outline: str, width: float) -> QgsSymbol:
    """Make a marker of one of QGIS's simple shapes. Its outline is left out if `width` is 0."""
    look = {"name": shape, "size": str(size), "color": colour, "joinstyle": "miter"}
    edge = {"outline_color": outline, "outline_width": str(width)}
    return QgsMarkerSymbol.createSimple(look | (edge if width else {"outline_style": "no"}))


def make_star(colour: str, size: float) -> QgsSymbol:
    """Mark a new center with a star on a disc, whose ring sets it off from its own demand."""
    return _stack(
        make_marker("circle", size, colour, "white", size / 5),
        make_marker("circle", size, colour, INK, size / 14),
        make_marker("star", size * 0.78, "white", "white", 0),
    )


def make_square(colour: str, size: float) -> QgsSymbol:
    """Mark an existing facility with a square that has a dark outline inside a white one."""
    return _stack(
        make_marker("square", size, colour, "white", size / 2.6),
        make_marker("square", size, colour, INK, size / 7),
    )


def make_triangle(colour: str, size: float) -> QgsSymbol:
    """Mark a competitor with a triangle that has a white outline."""
    return make_marker("triangle", size, colour, "white", size / 9)


def make_diamond(size: float) -> QgsSymbol:
    """Mark a center of the best plan, which is shown beside the user's proposal."""
    return make_marker("diamond", size * 0.8, INK, "white", size / 14)


def make_crossed_square(size: float) -> QgsSymbol:
    """Mark a facility that closes with a white cross on a red square."""
    return _stack(
        make_marker("square", size * 0.72, ALERT, "white", size / 14),
        make_marker("cross2", size * 0.42, "white", "white", size / 10),
    )


def make_line(colour: str, width: float, opacity: float = 1, pattern: str = "solid") -> QgsSymbol:
    look = {"color": colour, "width": f"{width:.2f}", "line_style": pattern}
    symbol = QgsLineSymbol.createSimple({**look, "capstyle": "round", "joinstyle": "round"})
    symbol.setOpacity(opacity)
    return symbol


def make_fill(colour: str, opacity: float, outline: str, width: float) -> QgsSymbol:
    """Make a see-through fill with a solid outline of the given width."""
    symbol = QgsFillSymbol.createSimple({"outline_color": outline, "outline_width": str(width)})
    wash = QColor(colour)
    wash.setAlphaF(opacity)
    symbol.setColor(wash)
    return symbol


def make_hatching(colour: str, angles: tuple[int, ...]) -> QgsSymbol:
    symbol = make_fill(colour, 0.08, colour, 0.2)
    for angle in angles:
        lines = QgsLinePatternFillSymbolLayer()
        lines.setLineAngle(angle)
        lines.setDistance(1.6)
        lines.setSubSymbol(make_line(colour, 0.15))
        symbol.appendSymbolLayer(lines)
    return symbol


def darken(colour: str) -> str:
    """Darken a colour, for outlines and lines that must show against it."""
    return str(QColor(colour).darker(135).name())


def draw_as(symbol: QgsSymbol, layer: QgsVectorLayer) -> None:
    """Draw all of a layer's features with one symbol."""
    layer.setRenderer(QgsSingleSymbolRenderer(symbol.clone()))


def draw_in_order(renderer: QgsFeatureRenderer, expression: str, *, rising: bool) -> None:
    """Draw the features sorted by an expression, so that the last lie on top."""
    clause = QgsFeatureRequest.OrderByClause(expression, rising)
    renderer.setOrderBy(QgsFeatureRequest.OrderBy([clause]))
    renderer.setOrderByEnabled(True)


def _stack(lowest: QgsSymbol, *upper: QgsSymbol) -> QgsSymbol:
    for each in upper:
        lowest.appendSymbolLayer(each.symbolLayer(0).clone())
    return lowest
