"""Demand as the engines see it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, Mask, squared_lengths, sums_by
from ..geometry.blocks import Level, assign, build_levels
from ..geometry.nearest import nearest
from ..geometry.places import Places
from ..geometry.space import Ground, arcs_over
from ..progress import Progress
from .objectives import Geodesic, Objective

# The share by which chords may understate the cost of trips; about 300 km make it so much. The
# best place by chords then costs about the square of this more than the best by geodesics.
CHORD_ERROR = 1e-4
SHORT_TRIP = 200_000  # metres up to which no objective's error is that large


@dataclass(frozen=True)
class Demand(Places):
    """Places with a positive weight, in Morton order, and what their trips cost.

    Required sites appear only as `fallback`: no place ever travels farther. So they cannot
    move, and 100,000 cost no more than three. Every length here is a straight line.
    """

    codes: Ints  # (n,) ascending
    fallback: Floats  # (n,) to the nearest required site; infinite without any
    objective: Objective

    def subset(self, which: Ints | Mask | slice) -> Demand:
        """Some of the places."""
        return Demand(
            self.points[which],
            self.weights[which],
            self.rows[which],
            self.space,
            self.codes[which],
            self.fallback[which],
            self.objective,
        )

    def without_fallback(self) -> Demand:
        """The same places, as if no site were required."""
        return replace(self, fallback=np.full(len(self), np.inf))

    def on_geodesics(self) -> Demand:
        """The same places, whose trips cost what they do along the ground."""
        return replace(self, objective=Geodesic(self.objective))

    def bends(self, weights: Floats, trips: Floats) -> bool:
        """Whether these trips are so long that the Earth's curve bears on where a center goes."""
        if not isinstance(self.space, Ground) or isinstance(self.objective, Geodesic):
            return False
        if trips.max() < SHORT_TRIP:
            return False
        chords, arcs = (weights * self.objective.cost(each) for each in (trips, arcs_over(trips)))
        return bool(arcs.sum() > (1 + CHORD_ERROR) * chords.sum())

    def costs(self, distances: Floats) -> Floats:
        """Each place's cost when its nearest new center is `distances` away."""
        return self.weights * self.objective.cost(np.minimum(distances, self.fallback))

    def total(self, centers: Floats) -> float:
        """The objective's value with these new centers."""
        return float(self.costs(nearest(self.points, centers)[1]).sum())

    def openings(self, distances: Floats, progress: Progress) -> tuple[Floats, Floats]:
        """The distinct allowed spots that are nearest to a place and would shorten its trip.

        Each comes with what it saves such places, whose new centers are now `distances` away.
        """
        spots = self.space.confine(self.points, progress)
        least = np.sqrt(squared_lengths(spots - self.points))
        resolution = self.space.resolution(spots) or 1
        useful = np.minimum(distances, self.fallback) > least + resolution
        spots, savings = spots[useful], (self.costs(distances) - self.costs(least))[useful]
        _, firsts, groups = np.unique(
            np.round(spots / resolution), axis=0, return_index=True, return_inverse=True
        )
        return spots[firsts], sums_by(groups.ravel(), savings)

    def assign(self, centers: Floats, progress: Progress) -> Ints:
        """Each place's nearest new center, or NO_CENTER where its fallback is at least as near."""
        if not len(centers):
            return np.full(len(self), NO_CENTER, np.int32)
        return assign(self.points, self.fallback, self.levels, centers, progress)

    @cached_property
    def levels(self) -> list[Level]:
        """Nested blocks of places, to assign many at a time."""
        return build_levels(self.points, self.fallback)
