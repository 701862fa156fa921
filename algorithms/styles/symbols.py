"""The symbols that the styles are made of. Sizes are in millimetres."""

from __future__ import annotations

from qgis.core import (
    QgsFillSymbol,
    QgsLinePatternFillSymbolLayer,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsSymbol,
)
from qgis.PyQt.QtGui import QColor

from .legend import INK

ALERT = "#c0182a"
GREY = "#6b7785"


def make_star(colour: str, size: float) -> QgsSymbol:
    """Mark a new center with a star on a disc, whose ring sets it off from its own demand."""
    disc = {"size": size, "color": colour}
    return _stack_markers(
        {**disc, "outline_color": "white", "outline_width": size / 5},
        {**disc, "outline_color": INK, "outline_width": size / 14},
        {"name": "star", "size": size * 0.78, "color": "white", "outline_style": "no"},
    )


def make_square(colour: str, size: float) -> QgsSymbol:
    """Mark an existing facility with a square that has a dark outline inside a white one."""
    shape = {"name": "square", "size": size, "color": colour, "joinstyle": "miter"}
    return _stack_markers(
        {**shape, "outline_color": "white", "outline_width": size / 2.6},
        {**shape, "outline_color": INK, "outline_width": size / 7},
    )


def make_diamond(size: float) -> QgsSymbol:
    """Mark a center of the best plan, which is shown beside the user's proposal."""
    shape = {"name": "diamond", "size": size * 0.8, "color": INK, "joinstyle": "miter"}
    return _stack_markers({**shape, "outline_color": "white", "outline_width": size / 14})


def make_crossed_square(size: float) -> QgsSymbol:
    """Mark a facility that closes with a white cross on a red square."""
    shape = {"name": "square", "size": size * 0.72, "color": ALERT, "joinstyle": "miter"}
    mark = {"name": "cross2", "size": size * 0.42, "outline_width": size / 10}
    return _stack_markers(
        {**shape, "outline_color": "white", "outline_width": size / 14},
        {**mark, "outline_color": "white"},
    )


def make_dot(colour: str, size: float, *, outlined: bool) -> QgsSymbol:
    """Mark a demand point. An outline tells large dots apart where they overlap."""
    edge = {"outline_color": darken(colour), "outline_width": 0.1}
    return _stack_markers(
        {"color": colour, "size": size, **(edge if outlined else {"outline_style": "no"})}
    )


def make_ring(size: float) -> QgsSymbol:
    """Mark a demand point that is beyond the service distance."""
    width = min(size / 6, 0.3)
    return _stack_markers(
        {"color": "white", "size": size, "outline_color": INK, "outline_width": width}
    )


def make_cross(size: float) -> QgsSymbol:
    """Mark a demand point that has no center."""
    return _stack_markers(
        {"name": "cross2", "size": size, "outline_color": ALERT, "outline_width": 0.4}
    )


def make_line(colour: str, width: float, opacity: float = 1, pattern: str = "solid") -> QgsSymbol:
    """Make a plain line with round ends."""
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
    """Make a faint fill with lines across it at each of the angles."""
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


def _stack_markers(*looks: dict[str, object]) -> QgsSymbol:
    """Make a marker from the properties of its symbol layers, the lowest first."""
    symbol, *upper = (
        QgsMarkerSymbol.createSimple({key: str(value) for key, value in look.items()})
        for look in looks
    )
    for each in upper:
        symbol.appendSymbolLayer(each.symbolLayer(0).clone())
    return symbol
