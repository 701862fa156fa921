"""Spotting positions that are more likely mistakes than demand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..geometry.strays import MEDIAN_SAMPLE, find_strays, measure_from_median
from ..model.problem import Problem

FAR = 20  # A place is far off at this many times the radius that holds three quarters of them.


@dataclass(frozen=True)
class Outliers:
    """What lies far from the bulk of the demand."""

    rows: Ints  # These few lie beyond a wide gap, or outweigh all the rest in SSE.
    facilities_are_remote: bool  # It is true if every existing facility is far off.


def find_outliers(problem: Problem) -> Outliers:
    """Find what is far off in straight lines, whatever the travel."""
    demand = problem.demand
    distances = measure_from_median(demand.points)
    sample = np.sort(distances[:: len(demand) // MEDIAN_SAMPLE + 1])
    far_off = FAR * sample[3 * (len(sample) - 1) // 4]
    remote = bool(0 < far_off < demand.existing_distance.min() < np.inf)

    # A remote place that has a facility nearby is no mistake.
    found = find_strays(distances)
    found &= demand.existing_distance > distances[~found].max()
    distances = np.minimum(distances, demand.existing_distance)
    far, squares = distances > far_off, demand.weights * distances**2
    if far_off and far.sum() <= max(3, len(far) / 100) and squares[far].sum() > squares.sum() / 2:
        found |= far
    places = problem.place_of_row
    return Outliers(np.flatnonzero(found[places] & (places >= 0)), remote)
