"""The trip to the second-nearest site, for when only the nearest of some can be measured."""

from __future__ import annotations

from typing import Callable

import numpy as np

from ..arrays import Floats, Ints


def measure_to_others(measure: Callable[[Ints], Floats], count: int, labels: Ints) -> Floats:
    """Find each place's trip to the nearest of `count` sites, other than the one with its label.

    `measure` gives each place's trip to the nearest of some sites. The sites are split on each bit
    of their index, and a place takes the half that lacks its own. Any other site differs from its
    own in some bit, so it is in one of those halves.
    """
    trips, sites = np.full(len(labels), np.inf), np.arange(count)
    for bit in range(max(count - 1, 0).bit_length()):
        for half in (0, 1):
            found = measure(sites[(sites >> bit) & 1 == half])
            trips = np.where((labels >> bit) & 1 == half, trips, np.minimum(trips, found))
    return trips
