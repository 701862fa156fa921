"""Where names go, so that none covers another or leaves the map. All in the map's pixels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from unicodedata import combining, east_asian_width

import numpy as np

from ....core.arrays import Floats

FONT_SIZE, HEIGHT = 11, 15
LONGEST = 24  # characters
SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])
LEADERS = (14, 30)  # how far a name that matters may move from its mark, with a line to it


@dataclass(frozen=True)
class Label:
    """A name, and where it stands."""

    row: int  # of its mark
    text: str
    box: Floats  # left, top, right, bottom
    leader: bool


def placed(
    marks: Floats, names: dict[int, str], main: int, size: Floats, taken: Floats
) -> Iterator[Label]:
    """Greedily, the `names` that find room beside their marks, which are (x, y, radius).

    The first `main` marks matter most: no name covers one, and theirs may cover the others.
    """
    symbols = np.hstack([marks[:, :2] - marks[:, 2:], marks[:, :2] + marks[:, 2:]])
    taken = np.vstack([taken, symbols[:main]])
    for row, name in names.items():
        text = _shortened(name)
        half = np.array([width_of(text) + 4, HEIGHT]) / 2
        gaps = marks[row, 2] + np.array([0.5, *LEADERS] if row < main else [0.5])
        middles = (marks[row, :2] + SIDES * (half + gaps[:, None, None])).reshape(-1, 2)
        boxes = np.hstack([middles - half, middles + half])
        free = (boxes[:, :2] >= 0).all(axis=1) & (boxes[:, 2:] <= size).all(axis=1)
        free &= _overlaps(boxes, taken) == 0
        hidden = np.where(free, _overlaps(boxes, symbols[main:]), np.inf)
        best = int(hidden.argmin())
        if free[best] and (row < main or not hidden[best]):
            taken = np.vstack([taken, boxes[best]])
            yield Label(row, text, boxes[best], best >= len(SIDES))


def width_of(text: str) -> float:
    """About that in a sans-serif font. The page fits the text to it, whatever the reader's font."""
    return FONT_SIZE * sum(map(_em, text))


def _em(letter: str) -> float:
    if combining(letter):
        return 0
    if east_asian_width(letter) in "WF":
        return 1
    if letter in " .,:;'()/-fijlrtıIİ":
        return 0.33
    return 0.88 if letter in "mwMW…" else 0.7 if letter.isupper() else 0.58


def _shortened(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST else name[: LONGEST - 1].rstrip() + "…"


def _overlaps(boxes: Floats, others: Floats) -> Floats:
    """How many of the `others` each box meets."""
    meets = (boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])
    return meets.all(axis=2).sum(axis=1)
