"""What a trip costs, and where that puts a free center. Only this file tells objectives apart."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.centers import along_geodesics, to_means, toward_medians
from ..geometry.nearest import squared_distances
from ..geometry.places import Places
from ..geometry.space import arcs_over, chords_under

SHARE_DIGITS = 12  # shares that agree so far differ only by the order of their sums
LENGTH_DIGITS = 9  # longest trips that agree so far are a tie
LIGHTEST_SHARE = 1e-8  # a surcharge for lighter weights would round the distances away


class Standing(NamedTuple):
    """Lower is better, and an earlier field outranks a later one."""

    unserved: float  # a share of the weight; 0 where a penalty in `loss` or `travel` stands for it
    loss: float
    travel: float


def charged(costs: Floats, penalty: float) -> Floats:
    """The costs, with `penalty` in place of each infinite one. An infinite penalty adds nothing."""
    return np.where(np.isinf(costs), penalty if np.isfinite(penalty) else 0, costs)


class Objective(ABC):
    """What makes one plan better than another: by default, a lower weighted sum of the costs."""

    NAME: ClassVar[str]
    MAXIMIZED: ClassVar[bool] = False
    # Single precision serves while the demand's variance is under so many squared typical trips.
    SINGLE_PRECISION_SPREAD: ClassVar[float]

    def value(
        self, weights: Floats, distances: Floats, resolution: float, penalty: float = np.inf
    ) -> float:
        """What these trips achieve. They are exact to within `resolution`.

        An infinite trip is not made. It counts as one of length `penalty`, if that is finite.
        """
        return float((weights * self.cost(charged(distances, penalty))).sum())

    def loss(self, value: float, weight: float) -> float:
        """The value as something to lower, for so much weight in all."""
        return value

    def standing(
        self, weights: Floats, distances: Floats, resolution: float, penalty: float = np.inf
    ) -> Standing:
        """How these trips compare with others. The arguments are those of `value`."""
        whole = float(weights.sum())
        unserved = float(weights[np.isinf(distances)].sum()) if np.isinf(penalty) else 0
        loss = self.loss(self.value(weights, distances, resolution, penalty), whole)
        travel = float((weights * charged(distances, penalty)).sum())
        return Standing(round(unserved / whole, SHARE_DIGITS), loss, travel)

    def cost_of_unserved(self, penalty: float) -> float:
        """The cost of one unit of demand without a center, which counts as a trip this long."""
        return float(self.cost(np.array(penalty))) if np.isfinite(penalty) else np.inf

    @abstractmethod
    def cost(self, distances: Floats) -> Floats:
        """The cost of one unit of demand at these distances. It never falls with distance."""

    @abstractmethod
    def reach(self, costs: Floats) -> Floats:
        """The distances from which on a unit of demand pays at least `costs`."""

    @abstractmethod
    def table(self, points: Floats, centers: Floats) -> Floats:
        """The (n, k) costs along straight lines through the space."""

    @abstractmethod
    def recenter(self, places: Places, labels: Ints, centers: Floats) -> Floats:
        """Each free center on a better spot for the places that it serves, if there is one."""

    @abstractmethod
    def reweigh(self, memberships: Floats, squares: Floats) -> Floats:
        """Scale `memberships` in place so that a step to their mean lowers the cost.

        This is iteratively reweighted least squares. `squares` are the squared distances, about
        1 for a typical trip, and their costs are returned.
        """


@dataclass(frozen=True)
class TotalDistance(Objective):
    """The least travel: the p-median problem among sites, the Weber problem anywhere."""

    NAME = "total distance"
    SINGLE_PRECISION_SPREAD = 0  # dividing by a small distance magnifies its rounding

    def cost(self, distances: Floats) -> Floats:
        return distances

    def reach(self, costs: Floats) -> Floats:
        return costs

    def table(self, points: Floats, centers: Floats) -> Floats:
        squares = squared_distances(points, centers)
        return np.sqrt(squares, out=squares)

    def recenter(self, places: Places, labels: Ints, centers: Floats) -> Floats:
        return toward_medians(places, labels, centers)

    def reweigh(self, memberships: Floats, squares: Floats) -> Floats:
        distances = np.sqrt(np.maximum(squares, 1e-8))  # a place may lie under its center
        memberships /= distances
        return distances


@dataclass(frozen=True)
class SquaredDistance(Objective):
    """The least sum of squares, as in k-means: long trips count most."""

    NAME = "squared distance"
    SINGLE_PRECISION_SPREAD = 500  # leaves four of its seven digits

    def cost(self, distances: Floats) -> Floats:
        return distances**2

    def reach(self, costs: Floats) -> Floats:
        return np.sqrt(costs)

    def table(self, points: Floats, centers: Floats) -> Floats:
        return squared_distances(points, centers)

    def recenter(self, places: Places, labels: Ints, centers: Floats) -> Floats:
        return to_means(places, labels, centers)

    def reweigh(self, memberships: Floats, squares: Floats) -> Floats:
        return squares


@dataclass(frozen=True)
class CoveredDemand(TotalDistance):
    """The most weight within `distance` of a center, and then the least total distance."""

    distance: float

    NAME = "most demand covered"
    MAXIMIZED = True

    def __post_init__(self) -> None:
        if not 0 <= self.distance < np.inf:
            raise ValueError("the distance must be finite and not negative")

    def value(
        self, weights: Floats, distances: Floats, resolution: float, penalty: float = np.inf
    ) -> float:
        return float(weights[distances <= self.distance + resolution].sum())

    def loss(self, value: float, weight: float) -> float:
        return round(1 - value / weight, SHARE_DIGITS)


@dataclass(frozen=True)
class LongestDistance(TotalDistance):
    """The shortest longest trip of any weight, and then the least total distance."""

    NAME = "shortest longest trip"

    def value(
        self, weights: Floats, distances: Floats, resolution: float, penalty: float = np.inf
    ) -> float:
        return float(distances[(weights > 0) & np.isfinite(distances)].max(initial=0))

    def loss(self, value: float, weight: float) -> float:
        return float(f"{value:.{LENGTH_DIGITS}g}")


@dataclass(frozen=True)
class Surcharged(TotalDistance):
    """The distance, plus a surcharge past a radius: an aim and its tie-break as one sum."""

    radius: float
    surcharge: float

    @classmethod
    def past(cls, radius: float, weights: Floats, travel: float) -> Surcharged:
        """With a surcharge that no saving in this much `travel` makes up for."""
        lightest = max(weights.min(), LIGHTEST_SHARE * weights.sum())
        return cls(radius, 2 * (travel or 1) / lightest)

    def cost(self, distances: Floats) -> Floats:
        return distances + self.surcharge * (distances > self.radius)

    def cost_of_unserved(self, penalty: float) -> float:
        return penalty + self.surcharge

    def reach(self, costs: Floats) -> Floats:
        edge = np.nextafter(self.radius, np.inf)
        return np.maximum(np.minimum(costs, edge), costs - self.surcharge)


@dataclass(frozen=True)
class Geodesic(Objective):
    """A sum of trips on the ground, for a search that knows only their chords."""

    flat: Objective

    SINGLE_PRECISION_SPREAD = 0

    def cost(self, distances: Floats) -> Floats:
        return self.flat.cost(arcs_over(distances))

    def reach(self, costs: Floats) -> Floats:
        return chords_under(self.flat.reach(costs))

    def table(self, points: Floats, centers: Floats) -> Floats:
        return self.cost(TOTAL_DISTANCE.table(points, centers))

    def recenter(self, places: Places, labels: Ints, centers: Floats) -> Floats:
        return along_geodesics(places, labels, centers, self.flat.recenter, self.flat.cost)

    def reweigh(self, memberships: Floats, squares: Floats) -> Floats:
        return self.flat.reweigh(memberships, squares)


LONGEST_DISTANCE = LongestDistance()
TOTAL_DISTANCE = TotalDistance()
SQUARED_DISTANCE = SquaredDistance()
