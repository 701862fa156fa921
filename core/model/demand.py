"""Demand as the solvers for free centers see it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, Mask, sums_by
from ..geometry.nearest import BallLevel, assign_to_nearest, build_ball_tree, find_nearest
from ..geometry.places import Places
from ..geometry.space import Ground, chords_to_arcs
from ..geometry.vectors import norm
from ..objectives.base import LloydObjective
from ..objectives.geodesic import Geodesic
from ..progress import Progress

# Chords may understate the cost of trips by this share, which trips of about 300 km reach. The best
# position by chords then costs about the square of this share more than the best by geodesics.
CHORD_ERROR = 1e-4
SHORT_TRIP = 200_000  # Up to this many metres, no objective's error is that large.


@dataclass(frozen=True)
class Demand(Places):
    """Places with a positive weight, in Morton order. Every length here is a straight line.

    The fixed centers appear only through `existing_distance`, since no place ever travels farther
    than that. So they cannot move, and 100,000 of them take no more time than three.

    Attributes:
        codes: (n,) The places' Morton codes.
        existing_distance: (n,) The distance to the nearest required site, or infinity if none.
        trip_sum: The objective that Lloyd's algorithm lowers on these places.
    """

    codes: Ints
    existing_distance: Floats
    trip_sum: LloydObjective

    def subset(self, which: Ints | Mask | slice) -> Demand:
        """Select some of the places."""
        return Demand(
            self.points[which],
            self.weights[which],
            self.rows[which],
            self.space,
            self.codes[which],
            self.existing_distance[which],
            self.trip_sum,
        )

    def ignoring_existing(self) -> Demand:
        """Return a copy in which no center is fixed."""
        return replace(self, existing_distance=np.full(len(self), np.inf))

    def on_geodesics(self) -> Demand:
        """Return a copy in which trips cost what they do along the Earth's surface."""
        return replace(self, trip_sum=Geodesic(self.trip_sum))

    def needs_geodesics(self, weights: Floats, trips: Floats) -> bool:
        """Tell whether the Earth's curve affects where a center goes, for trips this long."""
        if not isinstance(self.space, Ground) or isinstance(self.trip_sum, Geodesic):
            return False
        if trips.max() < SHORT_TRIP:
            return False
        chords, arcs = (
            weights * self.trip_sum.cost(each) for each in (trips, chords_to_arcs(trips))
        )
        return bool(arcs.sum() > (1 + CHORD_ERROR) * chords.sum())

    def costs(self, distances: Floats) -> Floats:
        """Return each place's weighted cost when its nearest new center is `distances` away."""
        return self.weights * self.trip_sum.cost(np.minimum(distances, self.existing_distance))

    def total(self, centers: Floats) -> float:
        """Return the sum of the costs with these new centers."""
        return float(self.costs(find_nearest(self.points, centers)[1]).sum())

    def useful_spots(self, distances: Floats, progress: Progress) -> tuple[Floats, Floats]:
        """Find where in the allowed region one more center would shorten a trip, and its gain.

        The spots are the distinct allowed points that are nearest to a place. `distances` are
        those from the places to the new centers so far.
        """
        spots = self.space.confine(self.points, progress)
        least = norm(spots - self.points)
        resolution = self.space.resolution(spots) or 1
        useful = np.minimum(distances, self.existing_distance) > least + resolution
        spots, savings = spots[useful], (self.costs(distances) - self.costs(least))[useful]
        _, firsts, groups = np.unique(
            np.round(spots / resolution), axis=0, return_index=True, return_inverse=True
        )
        return spots[firsts], sums_by(groups.ravel(), savings)

    def assign(self, centers: Floats, progress: Progress) -> Ints:
        """Find each place's nearest new center, or NO_CENTER where a fixed one is as near."""
        if not len(centers):
            return np.full(len(self), NO_CENTER, np.int32)
        return assign_to_nearest(
            self.points, self.existing_distance, self.ball_tree, centers, progress
        )

    @cached_property
    def ball_tree(self) -> list[BallLevel]:
        """The nested balls of neighbouring places, by which many are assigned at a time."""
        return build_ball_tree(self.points, self.existing_distance)
