"""Least total distance: the p-median problem among sites, and the Weber problem anywhere."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.centers import step_toward_medians
from ..geometry.nearest import squared_distances
from ..geometry.places import Places
from .base import LloydObjective


@dataclass(frozen=True)
class TotalDistance(LloydObjective):
    """The least sum of weight × distance to the nearest center."""

    NAME = "total distance"
    HAS_PRICE = True

    def cost(self, states: Floats) -> Floats:
        return states

    def reach(self, costs: Floats) -> Floats:
        return costs

    def table(self, points: Floats, centers: Floats) -> Floats:
        squares = squared_distances(points, centers)
        return np.sqrt(squares, out=squares)

    def recenter(self, places: Places, labels: Ints, centers: Floats) -> Floats:
        return step_toward_medians(places, labels, centers)

    def reweigh(self, memberships: Floats, squares: Floats) -> Floats:
        # A place may lie exactly under its center, and must not cause a division by zero.
        distances = np.sqrt(np.maximum(squares, 1e-8))
        memberships /= distances
        return distances


TOTAL_DISTANCE = TotalDistance()
