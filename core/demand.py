"""Demand as the solvers see it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, Mask
from .blocks import FIXED, Level, assign, build_levels
from .nearest import nearest, squared_distances
from .progress import Progress
from .space import Space


class Objective(IntEnum):
    """What is summed over the demand, weighted, and made as small as possible."""

    DISTANCE = 0
    SQUARED = 1

    def cost(self, distances: Floats) -> Floats:
        """The cost of one unit of demand at these distances."""
        return distances**2 if self is Objective.SQUARED else distances

    def table(self, points: Floats, centers: Floats) -> Floats:
        """The same cost from each of some points to each center, along straight lines."""
        squares = squared_distances(points, centers)
        return squares if self is Objective.SQUARED else np.sqrt(squares, out=squares)


@dataclass(frozen=True)
class Demand:
    """Weighted places, neighbours in neighbouring rows.

    Fixed centers appear only as `ceiling`, each place's distance to the nearest of them:
    no place ever travels farther. So they cannot move, and 100,000 cost no more than three.
    """

    points: Floats  # (n, d)
    weights: Floats  # (n,) all positive
    ceiling: Floats  # (n,) infinite without fixed centers
    space: Space
    objective: Objective

    def __len__(self) -> int:
        return len(self.points)

    def subset(self, rows: Ints | Mask | slice) -> Demand:
        """Some of the places."""
        return replace(
            self, points=self.points[rows], weights=self.weights[rows], ceiling=self.ceiling[rows]
        )

    def costs(self, distances: Floats) -> Floats:
        """Each place's cost when its nearest new center is `distances` away."""
        return self.weights * self.objective.cost(np.minimum(distances, self.ceiling))

    def total(self, centers: Floats) -> float:
        """The objective's value with these new centers."""
        return float(self.costs(nearest(self.points, centers)[1]).sum())

    def assign(self, centers: Floats, progress: Progress) -> Ints:
        """Each place's nearest new center, or FIXED where a fixed one is at least as near."""
        if not len(centers):
            return np.full(len(self), FIXED, np.int32)
        return assign(self.points, self.ceiling, self.levels, centers, progress)

    @cached_property
    def levels(self) -> list[Level]:
        """Nested blocks of places, to assign many at a time."""
        return build_levels(self.points, self.ceiling)

    @cached_property
    def moments(self) -> Floats:
        """(d + 1, n): the weighted offsets from the first place, then the weights."""
        moments = np.empty((self.points.shape[1] + 1, len(self)))
        np.subtract(self.points.T, self.points[0, :, None], out=moments[:-1])
        moments[:-1] *= self.weights
        moments[-1] = self.weights
        return moments
