"""Most visits, for places that fewer people use the farther away they are."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .base import Objective, TripSum

# In the tie-break, all the travel together is worth this share of the demand's visits.
TRAVEL_WORTH = 1e-6


@dataclass(frozen=True)
class Visits(TripSum):
    """The most visits, and among equals the least total distance.

    A row makes weight × (1 - trip / `distance`) visits to its nearest center, and none from
    farther than `distance`.
    """

    distance: float

    NAME = "most visits"
    MAXIMIZED = True

    def __post_init__(self) -> None:
        if not 0 < self.distance < np.inf:
            raise ValueError("the distance must be finite and above zero")

    def cost(self, states: Floats) -> Floats:
        return np.minimum(states / self.distance, 1)

    def reach(self, costs: Floats) -> Floats:
        return costs * self.distance

    def with_tie_break(self, weights: Floats, distances: Floats, resolution: float) -> Objective:
        mean_trip = np.average(distances, weights=weights)
        return _VisitsThenTravel(self, TRAVEL_WORTH / (float(mean_trip) or self.distance))


@dataclass(frozen=True)
class _VisitsThenTravel(TripSum):
    """The lost visits, plus a tiny price for each unit of distance."""

    visits: Visits
    price: float

    def cost(self, states: Floats) -> Floats:
        return self.visits.cost(states) + self.price * states

    def cost_of_unserved(self, penalty: float) -> float:
        return 1 + self.price * penalty

    def reach(self, costs: Floats) -> Floats:
        return np.maximum(costs / (1 / self.radius + self.price), (costs - 1) / self.price)

    @property
    def radius(self) -> float:
        return self.visits.distance
