"""Least squared distance, the objective of k-means. Long trips count most."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.centers import move_to_means
from ..geometry.nearest import squared_distances
from ..geometry.places import Places
from .base import LloydObjective


@dataclass(frozen=True)
class SquaredDistance(LloydObjective):
    """The least sum of weight × squared distance to the nearest center, or SSE."""

    NAME = "squared distance"
    SINGLE_PRECISION_VARIANCE = 500  # This leaves four of single precision's seven digits.

    def cost(self, states: Floats) -> Floats:
        return states**2

    def reach(self, costs: Floats) -> Floats:
        return np.sqrt(costs)

    def table(self, points: Floats, centers: Floats) -> Floats:
        return squared_distances(points, centers)

    def recenter(self, places: Places, labels: Ints, centers: Floats) -> Floats:
        return move_to_means(places, labels, centers)

    def reweigh(self, memberships: Floats, squares: Floats) -> Floats:
        return squares


SQUARED_DISTANCE = SquaredDistance()
