"""Stray points: a few that lie far beyond all the others, such as failed geocodes."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Mask
from .nearest import nearest

GAP = 3  # A stray is at least this many times as far out as the farthest point that is none.
SAMPLE = 10_000  # This many points tell the middle well enough.


def far_from_the_middle(points: Floats) -> Floats:
    """Each point's distance from the median of all."""
    middle = np.median(points[:: len(points) // SAMPLE + 1], axis=0)
    return nearest(points, middle[None])[1]


def strays(lengths: Floats) -> Mask:
    """Which of the lengths lie beyond a wide gap. A long tail without a gap has none.

    At most three and a hundredth of them do, and at most a tenth.
    """
    most = min(3 + len(lengths) // 100, len(lengths) // 10)
    top = np.sort(np.partition(lengths, -most - 1)[-most - 1 :])
    gaps = np.flatnonzero((top[1:] > GAP * top[:-1]) & (top[:-1] > 0))
    return lengths > (top[gaps[0]] if len(gaps) else np.inf)
