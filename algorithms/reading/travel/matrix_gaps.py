"""Finds the gaps in a matrix that cannot mean “no route”, from the positions of demand and sites.

A demand feature's *own site* has its id and its position. QGIS's “Distance matrix” leaves out the
trip between the two. A facility is *forgotten* if the matrix never names it, though it should.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ....core.arrays import Floats, Ints, Mask
from ....core.geometry.nearest import find_nearest
from ..layers.identities import UNKNOWN

# Positions that agree in seven digits count as one. That is about half a metre in degrees or UTM.
SAME_POSITION = 1e-7
# A facility counts as forgotten only if the matrix lists a site that is this many times as far.
FARTHER_IN_FULL_MATRIX = 1.05  # Without this margin, an equally near site would count as farther.
FARTHER_IN_PARTIAL_MATRIX = 2  # A list of the shortest trips may omit a facility across a river.


@dataclass(frozen=True)
class LocatedPairs:
    """The pairs of a matrix that have a cost, and the positions of their ends."""

    demand_points: Floats  # NaN for a feature without a location
    site_points: Floats
    starts: Ints  # for each pair, the index of its demand feature
    ends: Ints  # for each pair, the index of its site
    costs: Floats

    def measure_straight_lines(self) -> Floats:
        axes = zip(self.demand_points.T, self.site_points.T)
        return np.sqrt(sum((a[self.starts] - b[self.ends]) ** 2 for a, b in axes))

    def is_partial(self) -> bool:
        """Whether some demand feature in the matrix lacks a cost to some site in it."""
        height, width = (np.count_nonzero(np.bincount(each)) for each in (self.starts, self.ends))
        return len(self.costs) < int(height) * int(width)


def find_own_sites(pairs: LocatedPairs, demand_ids: list[str], site_ids: list[str]) -> Ints:
    """Find, for each demand feature, the site with its id and its position, or UNKNOWN."""
    sites = {name: at for at, name in enumerate(site_ids)}
    own = np.array([sites.get(name, UNKNOWN) for name in demand_ids], np.intp)
    features = np.flatnonzero(own != UNKNOWN)
    points = pairs.site_points[own[features]]
    apart = np.linalg.norm(pairs.demand_points[features] - points, axis=1)
    own[features[~(apart <= SAME_POSITION * np.linalg.norm(points, axis=1))]] = UNKNOWN
    return own


def add_trips_to_own_sites(pairs: LocatedPairs, own_sites: Ints) -> LocatedPairs:
    """Add a trip of 0 from each demand feature to its own site, unless that trip has a cost."""
    is_missing = own_sites != UNKNOWN
    is_missing[pairs.starts[own_sites[pairs.starts] == pairs.ends]] = False
    if not len(features := np.flatnonzero(is_missing)):
        return pairs
    return replace(
        pairs,
        starts=np.concatenate([pairs.starts, features]),
        ends=np.concatenate([pairs.ends, own_sites[features]]),
        costs=np.concatenate([pairs.costs, np.zeros(len(features))]),
    )


def find_forgotten(pairs: LocatedPairs, facilities: Ints, is_named: Mask, own_sites: Ints) -> Ints:
    """Find the `facilities` that the matrix does not name, though it must be meant to have them.

    Such a facility is the nearest to some demand feature that has a cost to a farther site. A
    cutoff would have removed that farther site first.
    """
    if is_named[facilities].all():
        return facilities[:0]
    farthest = np.zeros(len(pairs.demand_points))
    np.fmax.at(farthest, pairs.starts, pairs.measure_straight_lines())
    features = np.flatnonzero(farthest)
    labels, distances = find_nearest(pairs.demand_points[features], pairs.site_points[facilities])
    sites = facilities[labels]
    factor = FARTHER_IN_PARTIAL_MATRIX if pairs.is_partial() else FARTHER_IN_FULL_MATRIX
    is_skipped = (farthest[features] > factor * distances) & (own_sites[features] != sites)
    suspects = np.unique(sites[is_skipped & ~is_named[sites]])
    # Of several facilities at one position, a matrix of the nearest few may name any.
    named = {tuple(point) for point in pairs.site_points[is_named].tolist()}
    return suspects[[tuple(point) not in named for point in pairs.site_points[suspects].tolist()]]


def find_seemingly_forgotten(pairs: LocatedPairs) -> Ints:
    """Find the sites without a trip that would count as forgotten if they were facilities."""
    has_trips = np.bincount(pairs.ends, minlength=len(pairs.site_points)) > 0
    is_named, no_own_sites = has_trips.copy(), np.full(len(pairs.demand_points), UNKNOWN)
    while len(found := find_forgotten(pairs, np.flatnonzero(~is_named), is_named, no_own_sites)):
        is_named[found] = True
    return np.flatnonzero(is_named & ~has_trips)
