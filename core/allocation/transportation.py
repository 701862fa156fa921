"""The transportation problem: rows of demand, centers with a capacity, and the costs between."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, Mask, sums_by
from ..errors import Shortfall, TooHeavy


@dataclass(frozen=True)
class Transportation:
    """The least total of weight × cost is wanted, with no center over its capacity."""

    costs: Floats  # (n, k) for a unit of demand; infinite where there is no way
    weights: Floats  # (n,)
    capacities: Floats  # (k,)

    def __len__(self) -> int:
        return len(self.weights)

    def subset(self, rows: Ints | Mask) -> Transportation:
        """Some of the rows."""
        return replace(self, costs=self.costs[rows], weights=self.weights[rows])


def overflow(labels: Ints, weights: Floats, capacities: Floats) -> Floats:
    """How far each center is over its capacity, beyond the rounding of the sum."""
    served = labels >= 0
    excess = sums_by(labels[served], weights[served], len(capacities)) - capacities
    return np.where(excess > 1e-12 * capacities, excess, 0)


def check_capacity(weights: Floats, capacities: Floats) -> None:
    """Refuse demand that cannot fit, wherever the centers stand."""
    heaviest = int(weights.argmax())
    if weights[heaviest] > capacities.max():
        raise TooHeavy(heaviest, float(weights[heaviest]), float(capacities.max()))
    if weights.sum() > capacities.sum() * (1 + 1e-12):
        raise Shortfall(float(weights.sum()), float(capacities.sum()))
