"""What the solvers and the analyses may ask of an objective.

Each row of demand has a *state* that sums up the open centers for it. Usually that is the distance
to the nearest one. An objective gives the `cost` of a unit of demand in each state, and that is
all that the swap search needs. The subclasses here promise more, and so get faster solvers.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.places import Places

# Shares that agree to this many digits differ only by the order in which they were added up.
SHARE_DIGITS = 12


class Score(NamedTuple):
    """How plans are ranked. Lower is better, and an earlier field outranks a later one."""

    unserved: float  # The share of weight without a center; 0 if a penalty stands for it.
    loss: float  # The objective's value, turned into something to lower.
    travel: float  # The total distance, which breaks ties.


def charge_unserved(costs: Floats, penalty: float) -> Floats:
    """Put `penalty` in place of each infinite cost. An infinite penalty counts as nothing."""
    return np.where(np.isinf(costs), penalty if np.isfinite(penalty) else 0, costs)


class Objective(ABC):
    """A weighted sum of costs, unless `value` is overridden."""

    NAME: ClassVar[str]
    # If true, a cost is the share of a unit of demand that is lost, and the value is what is left.
    MAXIMIZED: ClassVar[bool] = False
    # If false, a plan that serves more demand is better whatever its value.
    CHARGES_UNSERVED: ClassVar[bool] = True
    # If true, the value is a total distance, which has a price and can be set against money.
    HAS_PRICE: ClassVar[bool] = False

    @abstractmethod
    def cost(self, states: Floats) -> Floats:
        """The cost of one unit of demand in each of these states."""

    def add_centers(self, states: Floats, distances: Floats, sizes: Floats | float = 1) -> Floats:
        """The states of n rows after k more centers open, at these (..., n, k) distances."""
        return np.minimum(states, distances.min(axis=-1, initial=np.inf))

    def horizon(self, nearest: Floats) -> Floats:
        """How far away one more center still matters to rows whose `nearest` is so far."""
        return nearest

    def cost_of_unserved(self, penalty: float) -> float:
        """The cost of one unit of demand without a center, if it counts as a trip this long."""
        return float(self.cost(np.array(penalty))) if np.isfinite(penalty) else np.inf

    def value(
        self, weights: Floats, states: Floats, resolution: float, penalty: float = np.inf
    ) -> float:
        """What a plan achieves.

        Distances are exact to within `resolution`. Demand whose cost is infinite has no center,
        and counts as a trip of length `penalty` if that is finite.
        """
        costs = charge_unserved(self.cost(states), self.cost_of_unserved(penalty))
        return float((weights * (1 - costs if self.MAXIMIZED else costs)).sum())

    def gain(
        self, weights: Floats, before: Floats, after: Floats, resolution: float, penalty: float
    ) -> float:
        """How much better the states `after` are than those `before`, in the value's unit."""
        old, new = (self.value(weights, each, resolution, penalty) for each in (before, after))
        return new - old if self.MAXIMIZED else old - new

    def loss(self, value: float, total_weight: float) -> float:
        """The value as something to lower, rounded so that equally good plans tie."""
        return round(1 - value / total_weight, SHARE_DIGITS) if self.MAXIMIZED else value

    def score(self, weights: Floats, distances: Floats, value: float, penalty: float) -> Score:
        """The rank of a plan that has this `value` and these `distances` to the centers."""
        total_weight = float(weights.sum())
        unserved = float(weights[np.isinf(distances)].sum()) if np.isinf(penalty) else 0
        travel = float((weights * charge_unserved(distances, penalty)).sum())
        share = round(unserved / total_weight, SHARE_DIGITS)
        return Score(share, self.loss(value, total_weight), travel)

    def with_tie_break(self, weights: Floats, distances: Floats, resolution: float) -> Objective:
        """The sum of costs that the swap search lowers, from a plan with these finite trips.

        An objective under which many plans tie returns one that also prefers shorter trips.
        """
        return self

    @property
    def radius(self) -> float:
        """The length of trip beyond which a center hardly matters to a row."""
        return np.inf


class MultiCenterObjective(Objective):
    """An objective under which more centers than the nearest matter to a row.

    A row's state is then a few numbers. The first is the trip to the nearest center or rival that
    counts, which `horizon` takes. A subclass overrides that and `add_centers`.
    """

    MAXIMIZED = True

    @abstractmethod
    def start_states(self, count: int) -> Floats:
        """The states of `count` rows while nothing is open."""

    def add_rivals(self, states: Floats, distances: Floats, sizes: Floats | float) -> Floats:
        """The states of n rows after k rivals open, at these (n, k) distances."""
        return states

    def cost_of_unserved(self, penalty: float) -> float:
        return float(self.cost(self.start_states(1))[0])

    def score(self, weights: Floats, distances: Floats, value: float, penalty: float) -> Score:
        # Demand without a center is already lost to the value.
        return super().score(weights, distances, value, penalty)._replace(unserved=0)


class TripSum(Objective):
    """A sum of costs that never fall with the distance to the nearest center.

    Among sites this is a p-median problem, so the answer comes with a bound.
    """

    @abstractmethod
    def reach(self, costs: Floats) -> Floats:
        """The inverse of `cost`: the least distances that cost so much."""


class LloydObjective(TripSum):
    """A sum of trips that Lloyd's algorithm can lower, since it has a step for free centers."""

    # Single precision is enough while the demand's variance is under this many squared trips.
    SINGLE_PRECISION_VARIANCE: ClassVar[float] = 0

    @abstractmethod
    def table(self, points: Floats, centers: Floats) -> Floats:
        """The (n, k) costs along straight lines."""

    @abstractmethod
    def recenter(self, places: Places, labels: Ints, centers: Floats) -> Floats:
        """Move each center to a better position for the places that it serves, if there is one."""

    @abstractmethod
    def reweigh(self, memberships: Floats, squares: Floats) -> Floats:
        """Scale `memberships` in place, so that a step to their mean lowers the cost.

        This is iteratively reweighted least squares. `squares` are the squared distances, scaled
        to about 1 for a typical trip. Their costs are returned.
        """
