"""Most demand covered: the maximal covering location problem."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .base import Objective, TripSum

# A surcharge large enough for still lighter rows would round the distances away.
LIGHTEST_SHARE = 1e-8


@dataclass(frozen=True)
class CoveredDemand(Objective):
    """The most weight within `distance` of a center, and among equals the least total distance."""

    distance: float

    NAME = "most demand covered"
    MAXIMIZED = True

    def __post_init__(self) -> None:
        if not 0 <= self.distance < np.inf:
            raise ValueError("the distance must be finite and not negative")

    def cost(self, states: Floats) -> Floats:
        return (states > self.distance) * 1.0

    def value(
        self, weights: Floats, states: Floats, resolution: float, penalty: float = np.inf
    ) -> float:
        return float(weights[states <= self.distance + resolution].sum())

    def with_tie_break(self, weights: Floats, distances: Floats, resolution: float) -> Objective:
        return surcharge_beyond(self.distance + resolution, weights, distances)

    @property
    def radius(self) -> float:
        return self.distance


@dataclass(frozen=True)
class SurchargedDistance(TripSum):
    """The total distance, plus a `surcharge` on each trip that is longer than `limit`."""

    limit: float
    surcharge: float

    def cost(self, states: Floats) -> Floats:
        return states + self.surcharge * (states > self.limit)

    def cost_of_unserved(self, penalty: float) -> float:
        return penalty + self.surcharge

    def reach(self, costs: Floats) -> Floats:
        just_beyond = np.nextafter(self.limit, np.inf)
        return np.maximum(np.minimum(costs, just_beyond), costs - self.surcharge)

    @property
    def radius(self) -> float:
        return self.limit


def surcharge_beyond(limit: float, weights: Floats, distances: Floats) -> SurchargedDistance:
    """Make one more row within `limit` worth more than all the travel at these `distances`."""
    return SurchargedDistance(limit, outweighing(float((weights * distances).sum()), weights))


def outweighing(total: float, weights: Floats) -> float:
    """A cost for each unit of demand at which even the lightest row costs more than `total`."""
    return 2 * (total or 1) / max(weights.min(), LIGHTEST_SHARE * weights.sum())
