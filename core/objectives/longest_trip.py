"""Shortest longest trip: the p-center problem."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .base import Objective
from .coverage import surcharge_beyond

LENGTH_DIGITS = 9  # Two longest trips that agree to this many digits are a tie.


@dataclass(frozen=True)
class LongestDistance(Objective):
    """The shortest longest trip of any row with weight, and among equals the least total distance.

    It is about the worst off, so it first gives a center to as much demand as it can.
    """

    NAME = "shortest longest trip"
    CHARGES_UNSERVED = False

    def cost(self, states: Floats) -> Floats:
        return states

    def value(
        self, weights: Floats, states: Floats, resolution: float, penalty: float = np.inf
    ) -> float:
        return float(states[(weights > 0) & np.isfinite(states)].max(initial=0))

    def gain(
        self, weights: Floats, before: Floats, after: Floats, resolution: float, penalty: float
    ) -> float:
        # Reaching a remote village must not count as a loss, so only those served twice compare.
        served_twice = weights * (np.isfinite(before) & np.isfinite(after))
        return super().gain(served_twice, before, after, resolution, penalty)

    def loss(self, value: float, total_weight: float) -> float:
        return float(f"{value:.{LENGTH_DIGITS}g}")

    def with_tie_break(self, weights: Floats, distances: Floats, resolution: float) -> Objective:
        return surcharge_beyond(self.value(weights, distances, resolution), weights, distances)
