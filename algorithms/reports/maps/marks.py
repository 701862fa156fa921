"""The centers, their names and the scale bar, as SVG over the picture."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from html import escape
from itertools import islice

import numpy as np

from ....core.arrays import Floats
from .labels import FONT_SIZE, HEIGHT, Label, placed, width_of
from .view import View

ROOM_FOR_A_NAME = 9000  # square pixels, so that names leave the map to be seen
MOST_TRIED = 300  # names that look for room
UNCROWDED = 15  # so many marks of a kind have their full size on a map 700 pixels wide
DISC = "M-1 0A1 1 0 0 0 1 0 1 1 0 0 0-1 0Z"
STAR = "M0-.8.2-.27.76-.25.32.1.47.65 0 .34-.47.65-.32.1-.76-.25-.2-.27Z"
CROSS = "M-.6-.35-.35-.6 0-.25.35-.6.6-.35.25 0 .6.35.35.6 0 .25-.35.6-.6.35-.25 0Z"


class Symbol(Enum):
    """As in QGIS: a radius in pixels, and within a radius of 1 a shape and the white sign on it."""

    NEW = 9, DISC, STAR
    CLOSED = 7, DISC, CROSS
    BEST = 8, "M0-1 1 0 0 1-1 0Z", ""
    EXISTING = 5, "M-1-1H1V1H-1Z", ""


@dataclass(frozen=True)
class Mark:
    """A center on the map."""

    symbol: Symbol
    xy: Floats  # in the view
    colour: str
    name: str
    labelled: bool = True


def overlay(view: View, marks: list[Mark], width: int, kind: str) -> str:
    """For a map of about this `width`. The marks come by importance, the existing ones last."""
    size, counts = width * np.array([1, view.aspect]), Counter(mark.symbol for mark in marks)
    shrunk = {
        symbol: np.clip((UNCROWDED / count) ** 0.25 * (width / 700) ** 0.3, 0.35, 1)
        for symbol, count in counts.items()
    }
    spots = np.array(
        [(*(width * mark.xy), mark.symbol.value[0] * shrunk[mark.symbol]) for mark in marks]
    ).reshape(-1, 3)
    named = ((row, mark.name) for row, mark in enumerate(marks) if mark.labelled)
    bar, corner = _scale_bar(view, size)
    main = len(marks) - counts[Symbol.EXISTING]
    found = placed(spots, dict(islice(named, MOST_TRIED)), main, size, corner)
    labels = list(islice(found, int(size.prod() // ROOM_FOR_A_NAME) + 5))
    if counts[Symbol.EXISTING] > 3 * UNCROWDED:  # then a few are enough to find one's way by
        labels = labels[: sum(label.row < main for label in labels) + width // 70]
    parts = [
        *(_leader(label, spots[label.row]) for label in labels if label.leader),
        *reversed([_path(mark, *spot) for mark, spot in zip(marks, spots)]),
        *(_text(label.text, label.box, "main" * (label.row < main)) for label in labels),
    ]
    return f'<svg class="{kind}" viewBox="0 0 {width} {size[1]:.1f}">{"".join(parts)}{bar}</svg>'


def key_symbol(symbol: Symbol, colour: str) -> str:
    """The symbol by itself, for the map's key."""
    path = _path(Mark(symbol, np.zeros(2), colour, ""), 0, 0, min(symbol.value[0], 8))
    return f'<svg viewBox="-9 -9 18 18">{path}</svg>'


def _path(mark: Mark, x: float, y: float, radius: float) -> str:
    _, shape, sign = mark.symbol.value
    return (
        f'<g transform="translate({x:.1f} {y:.1f})scale({radius:.1f})">'
        f"<title>{escape(mark.name)}</title>"
        f'<path d="{shape}" fill="{mark.colour}" stroke-width="{min(1.1 / radius, 0.2):.2f}"/>'
        + (f'<path d="{sign}" fill="#fff" stroke-width="0"/>' if sign else "")
        + "</g>"
    )


def _text(text: str, box: Floats, kind: str) -> str:
    return (
        f'<text class="{kind}" x="{box[0] + 2:.1f}" y="{box[3] - 3.5:.1f}" font-size="{FONT_SIZE}" '
        f'textLength="{width_of(text):.1f}" lengthAdjust="spacingAndGlyphs">{escape(text)}</text>'
    )


def _leader(label: Label, spot: Floats) -> str:
    x, y = spot[:2].clip(label.box[:2], label.box[2:])
    return f'<path d="M{spot[0]:.1f} {spot[1]:.1f}L{x:.1f} {y:.1f}"/>'


def _scale_bar(view: View, size: Floats) -> tuple[str, Floats]:
    """A round length in the bottom left corner, and the box that it takes."""
    if not view.projection.to_scale:
        return "", np.empty((0, 4))
    power = 10.0 ** math.floor(math.log10(view.width / 5))
    length = max(step * power for step in (1, 2, 5) if step == 1 or step * power < view.width / 5)
    text, pixels = view.projection.frame.unit.format(length), size[0] * length / view.width
    box = np.array([8, size[1] - 9 - HEIGHT, 12 + max(pixels, width_of(text)), size[1] - 9])
    bar = f'<path class="bar" d="M10 {size[1] - 8:.1f}h{pixels:.1f}"/>'
    return bar + _text(text, box, ""), np.array([[0, box[1], box[2], size[1]]])
