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
    """Which feature each row samples. A row has its share of the feature's weight and load.

    Attributes:
        features: One point for each feature.
        loads: What each feature uses of a capacity, or None if that is its weight.
        samples: The problem's n rows.
        owners: (n,) The feature of each row, in ascending order. Every feature has a row.
        shares: (n,) Each row's share of its feature. Those of one feature add up to 1.
    """

    features: Places
    loads: Floats | None
    samples: Places
    owners: Ints
    shares: Floats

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
        points = np.vstack([points, features.points.take(whole, axis=0)]).take(order[kept], axis=0)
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
        """Find each feature's mean trip where it is served, and the center that serves most of it.

        Of two that serve as much, it is the one with the lower number.
        """
        firsts = np.cumsum(self.counts) - self.counts
        labels, means = trips.labels[firsts].astype(np.int32), trips.distances[firsts]
        # Most features often have one row, and those are done already.
        divided = self.counts > 1
        labels[divided], means[divided] = NO_CENTER, np.inf
        rows = np.flatnonzero(divided[self.owners] & (trips.labels != NO_CENTER))
        owners, shares = self.owners[rows].astype(np.int64), self.shares[rows]
        width = max(int(trips.labels.max()) + 1, 1)
        pairs, pair = np.unique(owners * width + trips.labels[rows], return_inverse=True)
        features, centers = np.divmod(pairs, width)
        largest = least_by(features, -sums_by(pair, shares))
        served, travelled = features[largest], sums_by(owners, shares * trips.distances[rows])
        labels[served] = centers[largest]
        means[served] = travelled[served] / sums_by(owners, shares)[served]
        return Trips(labels, means)
