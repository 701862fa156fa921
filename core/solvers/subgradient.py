"""The subgradient method, which the Lagrangian bounds of the p-median and of covering both use."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Callable

import numpy as np

from ..arrays import Floats

PROVEN = 1e-6  # A bound within this share of a plan's value proves the plan optimal.
DEFLECTION = 0.7  # This share of the last direction is kept, which damps the zigzag.
LEAST_STRIDE = 1e-3  # After ten halvings of the stride without a better bound, the ascent is stuck.


@dataclass
class SubgradientAscent:
    """Maximizes a concave function of the rows' prices, each between 0 and its `highest`.

    1. The new direction is the subgradient, plus `DEFLECTION` times the last direction.
    2. Prices that it would push past their limits are left out of it.
    3. The step has Polyak's length, which would reach the target if the function were linear,
       times the `stride`. The caller halves the stride when the bound stops improving.

    Attributes:
        scale: (n,) The size of each row's steps, since rows differ by orders of magnitude.
        direction: The direction of the last step.
    """

    scale: Floats
    highest: Floats | float = np.inf
    stride: float = 1.0
    direction: Floats | float = 0.0

    @property
    def stuck(self) -> bool:
        """Whether further steps would be too short to help."""
        return self.stride < LEAST_STRIDE

    def climb(
        self, evaluate: Callable[[Floats], tuple[float, Floats]], prices: Floats, target: float
    ) -> Iterator[tuple[Floats, float]]:
        """Yield prices and their value without end. `evaluate` gives a value and a subgradient."""
        while True:
            value, subgradient = evaluate(prices)
            direction = subgradient + DEFLECTION * self.direction
            direction[np.where(direction > 0, prices >= self.highest, prices <= 0)] = 0
            self.direction = direction
            yield prices, value
            norm = max((self.scale * direction**2).sum(), 1e-150)
            length = self.stride * (target - value) / norm
            prices = np.clip(prices + length * self.scale * direction, 0, self.highest)
