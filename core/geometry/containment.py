"""Finding which polygon each point lies in, among polygons that may touch or overlap."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..progress import Progress
from .rings import EdgeGrid, Rings

OUTSIDE = -1  # This is the index for a point that lies in no polygon.
# A point this share of the largest coordinate away from a border counts as lying on it.
BORDER_WIDTH = 1e-11
# A point is tested on four sides, so that none slips between two polygons. No border is likely to
# run in one of these directions.
SIDES = np.array([(0.93, 0.37), (-0.37, 0.93), (-0.93, -0.37), (0.37, -0.93)])


def find_containing(xy: Floats, polygons: Sequence[Rings], progress: Progress) -> tuple[Ints, Mask]:
    """Find the first polygon that holds each point, and which points lie inside a later one too.

    A border belongs to its polygon, but a point on a shared border is no sign of an overlap.
    """
    found, doubled = np.full(len(xy), OUTSIDE), np.zeros(len(xy), bool)
    by_x = np.argsort(xy[:, 0])
    x, y = np.ascontiguousarray(xy[by_x].T)
    for number, rings in enumerate(polygons):
        progress()
        margin = BORDER_WIDTH * np.abs(rings.xy).max()
        (left, bottom), (right, top) = rings.xy.min(axis=0) - margin, rings.xy.max(axis=0) + margin
        strip = slice(*np.searchsorted(x, [left, right]))
        near = by_x[strip][(bottom <= y[strip]) & (y[strip] <= top)]
        if not len(near):
            continue
        grid = EdgeGrid.of(rings)
        inside = np.array([grid.contains(xy[near] + margin * side) for side in SIDES])
        is_taken = found[near] != OUTSIDE
        doubled[near] |= inside.all(axis=0) & is_taken
        found[near[inside.any(axis=0) & ~is_taken]] = number
    return found, doubled
