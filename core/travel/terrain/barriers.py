"""Which cells of a surface the barriers touch."""

from __future__ import annotations

from typing import Callable

import numpy as np

from ...arrays import Floats, Ints, Mask, expand
from ...geometry.space import Region
from ...geometry.vectors import norm
from ...progress import Progress


def find_closed_cells(
    cells: Ints,
    points: Floats,
    side: float,
    to_grid: Callable[[Floats], Floats],
    open_ground: Region,
    progress: Progress,
) -> Mask:
    """Mark the (n, 2) cells that a barrier's border cuts, or whose middles, `points`, are in one.

    No cell is narrower than `side`. The cells along a border share sides and not just corners, so
    that no step slips between two of them.

    1. Cut the border into pieces so short that each crosses at most one column and one row line.
    2. A piece touches the cells of its two ends, and the cell between the two lines if it crosses
       both.
    """
    border, margin = open_ground.border, np.ptp(points, axis=0).max() + 2 * side
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    starts, ends = _keep_in_box(border.starts, border.ends, low, high)
    counts = np.ceil(2 * norm(ends - starts) / side).astype(np.intp)
    segments, nth = expand(counts)
    along = ((ends - starts) / counts[:, None])[segments]
    starts = starts[segments] + nth[:, None] * along
    progress()
    starts, ends = map(to_grid, _keep_in_box(starts, starts + along, low, high))
    first, last = np.floor(starts), np.floor(ends)
    # A greater leap is from one edge of the world's map to the other.
    turns = (np.abs(last - first) == 1).all(axis=1)
    fractions = (np.maximum(first, last) - starts)[turns] / (ends - starts)[turns]
    crossed_first = np.arange(2) == fractions.argmin(axis=1)[:, None]
    touched = np.vstack([first, last, np.where(crossed_first, last[turns], first[turns])])
    size = cells.max(axis=0) + 1
    is_cut = np.zeros(size, bool)
    is_cut[tuple(touched[((touched >= 0) & (touched < size)).all(axis=1)].astype(np.intp).T)] = True
    return is_cut[tuple(cells.T)] | ~open_ground.contains(points, progress)


def _keep_in_box(starts: Floats, ends: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Keep the segments whose own boxes overlap this one."""
    kept = ((np.maximum(starts, ends) >= low) & (np.minimum(starts, ends) <= high)).all(axis=1)
    return starts[kept], ends[kept]
