"""Shortening the longest trip by moving each free center to the middle of its places."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from ...geometry.circles import find_allowed_one_center
from ...geometry.nearest import find_two_nearest
from ...model.demand import Demand
from ...progress import Progress
from ..swap_search.free_centers import measure_trips

SWEEPS = 50  # The borders between the centers settle in about twenty.
LEAST_CUT = 1e-5  # A sweep that shortens the longest trip by a smaller share has stalled.
PATIENCE = 3  # The search ends after this many stalled sweeps in a row.


def center_circles(demand: Demand, centers: Floats, progress: Progress) -> Floats:
    """Alternate between assigning places and centering each smallest enclosing circle."""
    best, least, stalled = centers, measure_trips(demand, centers).max(), 0
    for _ in range(SWEEPS):
        labels, first, _ = find_two_nearest(demand.points, centers)
        centers = centers.copy()
        for center, spot in enumerate(centers):
            progress()
            own = np.flatnonzero((labels == center) & (first < demand.existing_distance))
            if len(own):
                points, existing = demand.points[own], demand.existing_distance[own]
                centers[center] = find_allowed_one_center(demand.space, points, existing, spot)
        longest = measure_trips(demand, centers).max()
        stalled = 0 if longest < least * (1 - LEAST_CUT) else stalled + 1
        if longest < least:
            best, least = centers, longest
        if stalled == PATIENCE:
            break
    return best
