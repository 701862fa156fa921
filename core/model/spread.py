"""Demand that is spread over shapes: several of the caller's rows then sample one feature."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, least_by, run_starts, sums_by
from ..geometry.places import Places
from .travel import Trips

# Shares are multiples of this, so that those of a whole weight add up to it without rounding.
GRAIN = 2.0**-24


@dataclass(frozen=True)
class Spread:
    """Which feature each row samples. A row has its share of the feature's weight and load."""

    features: Places  # Each feature stands at one point here.
    loads: Floats | None  # What each feature uses of a capacity, if that is not its weight.
    samples: Places  # These are the problem's rows.
    owners: Ints  # (n,) The feature of each row, ascending. Every feature has a row.
    shares: Floats  # (n,) The shares of one feature add up to 1.

    @classmethod
    def of(
        cls, features: Places, loads: Floats | None, points: Floats, sizes: Floats, owners: Ints
    ) -> Spread:
        """Build it from samples in any order. A feature that has none stays at its point."""
        whole = np.flatnonzero(np.bincount(owners, minlength=len(features)) == 0)
        order = np.argsort(owners := np.append(owners, whole), kind="stable")
        owners, sizes = owners[order], np.append(sizes, np.ones(len(whole)))[order]
        # Rounding the running shares leaves no error to pile up.
        running, firsts = np.cumsum(sizes / sums_by(owners, sizes)[owners]), run_starts(owners)
        running -= np.append(0, running)[firsts][owners]
        shares = np.diff(owners + GRAIN * np.rint(running / GRAIN), prepend=0)
        kept = shares > 0
        owners, shares = owners[kept], shares[kept]
        points = np.vstack([points, features.points[whole]])[order[kept]]
        samples = Places.of(points, features.weights[owners] * shares, features.space)
        return cls(features, loads, samples, owners, shares)

    @cached_property
    def counts(self) -> Ints:
        """How many rows each feature has."""
        return np.bincount(self.owners)

    @property
    def row_loads(self) -> Floats | None:
        """What each row uses of a capacity, if not its weight."""
        return None if self.loads is None else self.loads[self.owners] * self.shares

    def by_feature(self, trips: Trips) -> Trips:
        """Each feature's mean trip where it is served, and the center that serves most of it.

        Of two that serve as much, it is the one with the lower number.
        """
        count, served = len(self.features), trips.labels != NO_CENTER
        owners, shares = self.owners[served].astype(np.int64), self.shares[served]
        width = int(trips.labels.max()) + 1
        pairs, pair = np.unique(owners * width + trips.labels[served], return_inverse=True)
        features, centers = np.divmod(pairs, max(width, 1))
        largest = least_by(features, -sums_by(pair, shares))
        labels, means = np.full(count, NO_CENTER, np.int32), np.full(count, np.inf)
        labels[features[largest]] = centers[largest]
        travelled = sums_by(owners, shares * trips.distances[served], count)
        np.divide(travelled, sums_by(owners, shares, count), out=means, where=labels != NO_CENTER)
        return Trips(labels, means)
