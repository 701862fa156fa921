"""What a trip costs, and where that puts a free center. Only this file tells objectives apart."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.centers import to_means, toward_medians
from ..geometry.nearest import squared_distances
from ..geometry.places import Places


class Objective(ABC):
    """The weighted sum of the trips' costs is made as small as possible."""

    # Single precision serves while the demand's variance is under so many squared typical trips.
    SINGLE_PRECISION_SPREAD: ClassVar[float]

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


TOTAL_DISTANCE = TotalDistance()
SQUARED_DISTANCE = SquaredDistance()
