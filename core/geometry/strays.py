"""Stray points: a few that lie far beyond all the others, such as failed geocodes."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Mask
from .nearest import find_nearest

MIN_GAP_RATIO = 3  # A stray is over this many times as far out as the farthest ordinary point.
MEDIAN_SAMPLE = 10_000  # The median is estimated from about this many points, which is faster.


def measure_from_median(points: Floats) -> Floats:
    """Measure the distance of (n, d) points from their coordinate-wise median."""
    middle = np.median(points[:: len(points) // MEDIAN_SAMPLE + 1], axis=0)
    return find_nearest(points, middle[None])[1]


def find_strays(lengths: Floats) -> Mask:
    """Mark the lengths that lie beyond a wide gap. A long tail without a gap has no strays.

    At most 3 plus 1% of the lengths are marked, and never more than 10%.
    """
    most = min(3 + len(lengths) // 100, len(lengths) // 10)
    top = np.sort(np.partition(lengths, -most - 1)[-most - 1 :])
    gaps = np.flatnonzero((top[1:] > MIN_GAP_RATIO * top[:-1]) & (top[:-1] > 0))
    return lengths > (top[gaps[0]] if len(gaps) else np.inf)
