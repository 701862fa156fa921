"""Spotting positions that are more likely mistakes than demand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..geometry.nearest import nearest
from ..model.problem import Problem

FAR = 20  # times the radius that holds three quarters of the places
SAMPLE = 10_000  # places that tell the middle and that radius well enough


@dataclass(frozen=True)
class Outliers:
    """What lies far from the bulk of the demand."""

    rows: Ints  # a few that outweigh the rest in SSE
    required: bool  # whether every required site does


def outliers(problem: Problem) -> Outliers:
    """Judged in straight lines, whatever the travel."""
    demand, stride = problem.demand, len(problem.demand) // SAMPLE + 1
    distances = nearest(demand.points, np.median(demand.points[::stride], axis=0)[None])[1]
    sample = np.sort(distances[::stride])
    far_off = FAR * sample[3 * (len(sample) - 1) // 4]
    required = bool(0 < far_off < demand.fallback.min() < np.inf)

    distances = np.minimum(distances, demand.fallback)
    far, squares = distances > far_off, demand.weights * distances**2
    if not far_off or far.sum() > max(3, len(far) / 100) or squares[far].sum() <= squares.sum() / 2:
        return Outliers(np.empty(0, np.intp), required)
    places = problem.place_of_row
    return Outliers(np.flatnonzero(far[places] & (places >= 0)), required)
