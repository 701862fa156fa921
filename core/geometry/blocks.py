"""Exact assignment of places to centers, a whole block at a time.

A block lies in a ball. If the ball is clear of every Voronoi border, one
measurement labels the block; otherwise its quarters are looked at. So the work grows with
the length of the borders, not with the number of places.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, chunks, squared_lengths
from ..progress import Progress
from .nearest import nearest, two_nearest

BRANCHES = 4  # blocks in the next larger one: two bits of a Morton code
FEW_PLACES = 4096  # up to here, measuring every place is as quick
TOP_BLOCKS = 1024  # larger blocks than these are rarely clear of every border


@dataclass(frozen=True)
class Level:
    """Blocks of equally many consecutive places."""

    middles: Floats  # (blocks, d)
    radii: Floats
    lowest: Floats  # the range of the places' fallbacks
    highest: Floats


def build_levels(points: Floats, fallback: Floats) -> list[Level]:
    """Levels from the coarsest to the finest; none where single places are as quick."""
    levels: list[Level] = []
    low = high = points
    lowest = highest = fallback
    finer = Level(points, np.zeros(len(points)), fallback, fallback)
    while len(low) > (TOP_BLOCKS if levels else FEW_PLACES):
        low, lowest = _fold(np.minimum, low), _fold(np.minimum, lowest)
        high, highest = _fold(np.maximum, high), _fold(np.maximum, highest)
        middles = (low + high) / 2
        offsets = finer.middles - np.repeat(middles, BRANCHES, axis=0)[: len(finer.radii)]
        radii = _fold(np.maximum, np.sqrt(squared_lengths(offsets)) + finer.radii)
        corners = np.sqrt(squared_lengths(np.maximum(high - middles, middles - low)))
        finer = Level(middles, np.minimum(radii, corners), lowest, highest)
        levels.insert(0, finer)
    return levels


def assign(
    points: Floats, fallback: Floats, levels: list[Level], centers: Floats, progress: Progress
) -> Ints:
    """Each place's nearest center, or NO_CENTER where none is nearer than its fallback."""
    labels = np.empty(len(levels[0].radii) if levels else len(points), np.int32)
    unsure = np.arange(len(labels))
    for level in levels:
        unsure = unsure[unsure < len(level.radii)]
        clear = np.empty(len(unsure), bool)
        for rows in chunks(len(unsure)):
            progress()
            blocks = unsure[rows]
            closest, first, second = two_nearest(level.middles.take(blocks, axis=0), centers)
            radii = level.radii[blocks] + 1e-12 * first  # rounding must not settle a tie
            fixed = first - radii > level.highest[blocks]
            clear[rows] = fixed | (first + radii < np.minimum(second - radii, level.lowest[blocks]))
            labels[blocks] = np.where(fixed, NO_CENTER, closest)
        labels = np.repeat(labels, BRANCHES)
        unsure = (unsure[~clear, None] * BRANCHES + np.arange(BRANCHES)).ravel()
    unsure = unsure[unsure < len(points)]
    closest, distances = nearest(points.take(unsure, axis=0), centers, progress)
    labels[unsure] = np.where(distances < fallback[unsure], closest, NO_CENTER)
    return labels[: len(points)]


def _fold(combine: np.ufunc, values: Floats) -> Floats:
    """Combine each BRANCHES consecutive rows; the last block may be short."""
    folded = values[::BRANCHES].copy()
    for branch in range(1, BRANCHES):
        part = values[branch::BRANCHES]
        combine(folded[: len(part)], part, out=folded[: len(part)])
    return folded
