"""Makes Plotly charts in one look. Plotly is optional, so it is imported only when needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

from ...i18n import language
from ..styles.legend import INK
from .page import write_figure

Trace = dict[str, Any]
GRID, MUTED = "#e6eaee", "#9aa6b2"
escape_label = partial(escape, quote=False)  # Plotly would otherwise read HTML tags in a label.


def make_axis(title: str, unit: str = "", **options: Any) -> Trace:
    """Describe an axis that has a light grid and does not zoom."""
    text = escape_label(f"{title} ({unit})" if unit else title)
    look = {"gridcolor": GRID, "zerolinecolor": MUTED, "automargin": True, "fixedrange": True}
    return {"title": {"text": text}, **look, **options}


def make_curve(name: str, x: Sequence[Any], y: Sequence[Any], colour: str, **options: Any) -> Trace:
    look = {"type": "scatter", "mode": "lines+markers", "line": {"color": colour, "width": 2.5}}
    return {"name": escape_label(name), "x": list(x), "y": list(y), **look, **options}


def write_chart(title: str, caption: str, traces: list[Trace], height: int, **layout: Any) -> str:
    """Write a section with one chart. `layout` adds to Plotly's layout or overrides it."""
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
    drawing = to_html(
        {"data": traces, "layout": {**look, **layout}},
        config={"displaylogo": False, "modeBarButtons": [["toImage"]]},
        include_plotlyjs=False,
        full_html=False,
        default_height=height,
        validate=False,
    )
    return write_figure(title, caption, drawing)
