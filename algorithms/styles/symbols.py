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


def star(colour: str, size: float) -> QgsSymbol:
    """A new center: a star on a disc, ringed to stand out from its own points on any map."""
    disc = {"size": size, "color": colour}
    return _stacked(
        {**disc, "outline_color": "white", "outline_width": size / 5},
        {**disc, "outline_color": INK, "outline_width": size / 14},
        {"name": "star", "size": size * 0.78, "color": "white", "outline_style": "no"},
    )


def square(colour: str, size: float) -> QgsSymbol:
    """An existing facility: a dark outline inside a white one."""
    shape = {"name": "square", "size": size, "color": colour, "joinstyle": "miter"}
    return _stacked(
        {**shape, "outline_color": "white", "outline_width": size / 2.6},
        {**shape, "outline_color": INK, "outline_width": size / 7},
    )


def diamond(size: float) -> QgsSymbol:
    """A center of the best plan, beside somebody's proposal."""
    shape = {"name": "diamond", "size": size * 0.8, "color": INK, "joinstyle": "miter"}
    return _stacked({**shape, "outline_color": "white", "outline_width": size / 14})


def closed(size: float) -> QgsSymbol:
    """A facility that closes: a white cross on a red square."""
    shape = {"name": "square", "size": size * 0.72, "color": ALERT, "joinstyle": "miter"}
    mark = {"name": "cross2", "size": size * 0.42, "outline_width": size / 10}
    return _stacked(
        {**shape, "outline_color": "white", "outline_width": size / 14},
        {**mark, "outline_color": "white"},
    )


def dot(colour: str, size: float, *, outlined: bool) -> QgsSymbol:
    """A demand point. An outline tells large dots apart where they overlap."""
    edge = {"outline_color": darker(colour), "outline_width": 0.1}
    return _stacked(
        {"color": colour, "size": size, **(edge if outlined else {"outline_style": "no"})}
    )


def ring(size: float) -> QgsSymbol:
    """A demand point beyond the service distance."""
    width = min(size / 6, 0.3)
    return _stacked({"color": "white", "size": size, "outline_color": GREY, "outline_width": width})


def cross(size: float) -> QgsSymbol:
    """A demand point without a center."""
    return _stacked({"name": "cross2", "size": size, "outline_color": ALERT, "outline_width": 0.4})


def line(colour: str, width: float, opacity: float = 1, pattern: str = "solid") -> QgsSymbol:
    """A plain line."""
    look = {"color": colour, "width": f"{width:.2f}", "line_style": pattern}
    symbol = QgsLineSymbol.createSimple({**look, "capstyle": "round", "joinstyle": "round"})
    symbol.setOpacity(opacity)
    return symbol


def fill(colour: str, opacity: float, outline: str, width: float) -> QgsSymbol:
    """A wash of colour with a solid outline."""
    symbol = QgsFillSymbol.createSimple({"outline_color": outline, "outline_width": str(width)})
    wash = QColor(colour)
    wash.setAlphaF(opacity)
    symbol.setColor(wash)
    return symbol


def hatched(colour: str, angles: tuple[int, ...]) -> QgsSymbol:
    """A polygon with lines across it at each of the angles."""
    symbol = fill(colour, 0.08, colour, 0.2)
    for angle in angles:
        lines = QgsLinePatternFillSymbolLayer()
        lines.setLineAngle(angle)
        lines.setDistance(1.6)
        lines.setSubSymbol(line(colour, 0.15))
        symbol.appendSymbolLayer(lines)
    return symbol


def darker(colour: str) -> str:
    """For what must show against the colour itself."""
    return str(QColor(colour).darker(135).name())


def _stacked(*looks: dict[str, object]) -> QgsSymbol:
    """A marker from the properties of its layers, the lowest first."""
    symbol, *upper = (
        QgsMarkerSymbol.createSimple({key: str(value) for key, value in look.items()})
        for look in looks
    )
    for each in upper:
        symbol.appendSymbolLayer(each.symbolLayer(0).clone())
    return symbol
