"""The symbols that the styles are made of."""

from __future__ import annotations

from qgis.core import QgsFillSymbol, QgsLineSymbol, QgsMarkerSymbol, QgsSymbol
from qgis.PyQt.QtGui import QColor

from .legend import INK

CLOSED = "#c0182a"


def marker(colour: str, fixed: bool) -> QgsSymbol:
    """A dark outline inside a white one, to stand out from its own points on any map."""
    shape = {
        "name": "square" if fixed else "star",
        "size": "3.8" if fixed else "6.5",
        "color": colour,
        "joinstyle": "round",
    }
    symbol = QgsMarkerSymbol.createSimple(
        {**shape, "outline_color": "white", "outline_width": "1.2"}
    )
    inner = QgsMarkerSymbol.createSimple({**shape, "outline_color": INK, "outline_width": "0.4"})
    symbol.appendSymbolLayer(inner.symbolLayer(0).clone())
    return symbol


def dot(colour: str, size: float) -> QgsSymbol:
    """A demand point."""
    return QgsMarkerSymbol.createSimple(
        {"color": colour, "size": f"{size:.2f}", "outline_style": "no"}
    )


def ring(size: float) -> QgsSymbol:
    """A demand point beyond the service distance."""
    look = {"color": "white", "outline_color": "#6b7785", "outline_width": "0.2"}
    return QgsMarkerSymbol.createSimple({**look, "size": f"{size:.2f}"})


def cross(size: float) -> QgsSymbol:
    """A demand point without a center."""
    look = {"name": "cross2", "outline_color": INK, "outline_width": "0.3"}
    return QgsMarkerSymbol.createSimple({**look, "size": f"{size + 0.8:.2f}"})


def line(colour: str, width: float, opacity: float) -> QgsSymbol:
    """A plain line."""
    symbol = QgsLineSymbol.createSimple({"color": colour, "width": str(width)})
    symbol.setOpacity(opacity)
    return symbol


def fill(colour: str, opacity: float) -> QgsSymbol:
    """A wash of colour with a solid outline."""
    symbol = QgsFillSymbol.createSimple({"outline_color": colour, "outline_width": "0.3"})
    wash = QColor(colour)
    wash.setAlphaF(opacity)
    symbol.setColor(wash)
    return symbol


def closed() -> QgsSymbol:
    """A facility's square, crossed out."""
    symbol = marker("white", fixed=True)
    look = {"name": "cross2", "size": "3.8", "outline_color": CLOSED, "outline_width": "0.8"}
    mark = QgsMarkerSymbol.createSimple(look)  # a symbol must outlive the use of its layer
    symbol.appendSymbolLayer(mark.symbolLayer(0).clone())
    return symbol
