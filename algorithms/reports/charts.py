"""Makes Plotly charts in one look. Plotly is optional, so it is imported only when needed."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import Any

from ...i18n import language
from ..styles.legend import INK

Trace = dict[str, Any]
GRID = "#e6eaee"
GREY = "#9aa6b2"


def plain(text: str) -> str:
    """Escape a label, in which Plotly would otherwise read HTML tags."""
    return escape(text, quote=False)


def axis(title: str, unit: str = "", **options: Any) -> Trace:
    """Describe an axis that has a light grid and does not zoom."""
    text = plain(f"{title} ({unit})" if unit else title)
    look = {"gridcolor": GRID, "zerolinecolor": GREY, "automargin": True, "fixedrange": True}
    return {"title": {"text": text}, **look, **options}


def curve(name: str, x: Sequence[Any], y: Sequence[Any], colour: str, **options: Any) -> Trace:
    """Describe a line with a marker on each value."""
    look = {"mode": "lines+markers", "line": {"color": colour, "width": 2.5}}
    return {"type": "scatter", "name": plain(name), "x": list(x), "y": list(y), **look, **options}


def chart(traces: list[Trace], height: int, **layout: Any) -> str:
    """Write the HTML of one chart. `layout` adds to Plotly's layout or overrides it."""
    from plotly.io import to_html

    locale = language()
    look = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "font": {"family": "system-ui, Segoe UI, DejaVu Sans, sans-serif", "color": INK},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "separators": locale.decimalPoint() + locale.groupSeparator(),
        "hovermode": "closest",
        "dragmode": False,  # Otherwise a finger on a chart could not scroll the page.
    }
    return str(
        to_html(
            {"data": traces, "layout": {**look, **layout}},
            config={"displaylogo": False, "modeBarButtons": [["toImage"]]},
            include_plotlyjs=False,
            full_html=False,
            default_height=height,
            validate=False,
        )
    )
