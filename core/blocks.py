"""Exact assignment of places to centers, a whole block at a time.

A block lies in a ball. If the ball is clear of every border between centers, one
measurement labels the block; otherwise its quarters are looked at. So the work grows with
the length of the borders, not with the number of places.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, chunks, squared_lengths
from .nearest import nearest, two_nearest
from .progress import Progress

BRANCHES = 4
FIXED = -1  # the label of a place that a fixed center serves


@dataclass(frozen=True)
class Level:
    """Blocks of equally many consecutive places."""

    middles: Floats  # (blocks, d)
    radii: Floats
    lowest: Floats  # the range of the places' ceilings
    highest: Floats


def build_levels(points: Floats, ceiling: Floats) -> list[Level]:
    """Levels from the coarsest to the finest; none where single places are as quick."""
    levels: list[Level] = []
    low = high = points
    lowest = highest = ceiling
    finer = Level(points, np.zeros(len(points)), ceiling, ceiling)
    while len(low) > (1024 if levels else 4096):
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
    points: Floats, ceiling: Floats, levels: list[Level], centers: Floats, progress: Progress
) -> Ints:
    """Each place's nearest new center, or FIXED where none is nearer than its ceiling."""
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
            labels[blocks] = np.where(fixed, FIXED, closest)
        labels = np.repeat(labels, BRANCHES)
        unsure = (unsure[~clear, None] * BRANCHES + np.arange(BRANCHES)).ravel()
    unsure = unsure[unsure < len(points)]
    closest, distances = nearest(points.take(unsure, axis=0), centers, progress)
    labels[unsure] = np.where(distances < ceiling[unsure], closest, FIXED)
    return labels[: len(points)]


def _fold(combine: np.ufunc, values: Floats) -> Floats:
    """Combine each BRANCHES consecutive rows; the last block may be short."""
    folded = values[::BRANCHES].copy()
    for branch in range(1, BRANCHES):
        part = values[branch::BRANCHES]
        combine(folded[: len(part)], part, out=folded[: len(part)])
    return folded
