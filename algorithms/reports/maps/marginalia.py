"""Writes the HTML that goes beside a map: its key, its scale bar and its basemaps' credits."""

from __future__ import annotations

import math
from collections.abc import Iterable
from html import escape

from qgis.core import QgsSymbol

from ....i18n import tr
from .rendering import View, encode_png, render_symbol


def write_key(entries: Iterable[tuple[str, QgsSymbol]]) -> str:
    """Write a list of symbols, each with its title."""
    items = "".join(
        f'<li><img alt="" src="{encode_png(render_symbol(symbol))}">{escape(title)}</li>'
        for title, symbol in entries
    )
    return f'<ul class="key">{items}</ul>'


def write_credits(credits: list[str]) -> str:
    if not credits:
        return ""
    text = tr("Basemap: {layers}", layers="; ".join(credits))
    return f'<p class="credit">{escape(text)}</p>'


def write_scale_bar(view: View) -> str:
    """Write a bar of a round length, at most a fifth of the map's width."""
    if not view.projection.to_scale:
        return ""
    longest = float(view.size[0]) / 5
    power = 10.0 ** math.floor(math.log10(longest))
    length = power * next((step for step in (5, 2) if step * power < longest), 1)
    text = escape(view.projection.spatial.unit.format(length))
    return f'<p class="scale" style="width:{length / view.size[0]:.2%}">{text}</p>'
