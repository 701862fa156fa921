"""Gaps in a matrix that cannot mean “no route”, as the positions of demand and sites show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsProcessingException, QgsProcessingFeedback

from ....core.arrays import Floats, Ints, Mask
from ....core.geometry.nearest import find_nearest
from ....i18n import tr
from ...wording import amount, quoted
from ..layers.identities import UNKNOWN

# Positions that agree in seven digits are one: that is about half a metre in degrees or UTM.
SAME_POSITION = 1e-7
# A matrix of only the shortest trips may pass over a facility that lies across a river. It is
# taken to have forgotten one only if it lists a place that is this many times as far.
DETOUR = 2
TIE = 1.05  # a place that is no more than this many times as far is equally near


@dataclass(frozen=True)
class Pairs:
    """The pairs of a matrix that have a cost, and the positions of their ends."""

    demand_points: Floats  # NaN for a feature without a location
    site_points: Floats
    demand_rows: Ints
    site_rows: Ints
    costs: Floats

    def straight_lines(self) -> Floats:
        """The straight distance between the ends of each pair."""
        axes = zip(self.demand_points.T, self.site_points.T)
        return np.sqrt(sum((a[self.demand_rows] - b[self.site_rows]) ** 2 for a, b in axes))

    def is_cut(self) -> bool:
        """Whether some of its demand features lack a cost to some of its sites."""
        height, width = (
            np.count_nonzero(np.bincount(rows)) for rows in (self.demand_rows, self.site_rows)
        )
        return len(self.costs) < int(height) * int(width)


def find_own_sites(pairs: Pairs, demand_ids: list[str], site_ids: list[str]) -> Ints:
    """For each demand feature, the site with its id and its position, or UNKNOWN."""
    sites = {name: row for row, name in enumerate(site_ids)}
    own = np.array([sites.get(name, UNKNOWN) for name in demand_ids], np.intp)
    rows = np.flatnonzero(own != UNKNOWN)
    points = pairs.site_points[own[rows]]
    apart = np.linalg.norm(pairs.demand_points[rows] - points, axis=1)
    same_position = apart <= SAME_POSITION * np.linalg.norm(points, axis=1)
    own[rows[~same_position]] = UNKNOWN
    return own


def find_forgotten(pairs: Pairs, facilities: Ints, listed: Mask, own_sites: Ints) -> Ints:
    """The `facilities` that are not `listed`, though the matrix must have been meant to have them.

    Such a facility is the nearest to some demand feature that has a cost to a farther place. A
    cutoff would have removed that farther place first.
    """
    if listed[facilities].all():
        return facilities[:0]
    farthest = np.zeros(len(pairs.demand_points))
    np.fmax.at(farthest, pairs.demand_rows, pairs.straight_lines())
    rows = np.flatnonzero(farthest)
    labels, distances = find_nearest(pairs.demand_points[rows], pairs.site_points[facilities])
    sites = facilities[labels]
    passed_over = farthest[rows] > distances * (DETOUR if pairs.is_cut() else TIE)
    # QGIS's “Distance matrix” never pairs a place with itself, so that gap shows nothing.
    passed_over &= own_sites[rows] != sites
    # Of several facilities on one spot, a matrix of the nearest few may list any.
    spots = {tuple(point) for point in pairs.site_points[listed].tolist()}
    suspects = np.unique(sites[passed_over & ~listed[sites]])
    return suspects[[tuple(point) not in spots for point in pairs.site_points[suspects].tolist()]]


def find_seemingly_forgotten(pairs: Pairs) -> Ints:
    """The sites without a trip that `find_forgotten` could name, whichever are the facilities."""
    has_trips = np.bincount(pairs.site_rows, minlength=len(pairs.site_points)) > 0
    listed, no_own_sites = has_trips.copy(), np.full(len(pairs.demand_points), UNKNOWN)
    while len(found := find_forgotten(pairs, np.flatnonzero(~listed), listed, no_own_sites)):
        listed[found] = True
    return np.flatnonzero(listed & ~has_trips)


def refuse_forgotten(matrix: str, layer: str | None, names: Sequence[str]) -> None:
    """Without its trips, a facility would seem to serve nobody and to close at no harm."""
    if names:
        raise QgsProcessingException(
            tr(
                "Matrix “{matrix}” has no trips to {names} of layer “{layer}”, though that is the "
                "nearest for some of the demand. Add those trips, or filter it out of its layer. "
                "If nobody can reach it, give it one row with an empty cost.",
                matrix=matrix,
                layer=layer,
                names=quoted(names),
            )
        )


def warn_of_unreached(
    matrix: str, layer: str | None, names: Sequence[str], feedback: QgsProcessingFeedback
) -> None:
    """Facilities and sites to which the matrix has no cost at all."""
    if names:
        feedback.pushWarning(
            tr(
                "Features of “{layer}” without a row in matrix “{matrix}”, or without any cost: "
                "{count}. No demand can travel to them: {names}.",
                layer=layer,
                matrix=matrix,
                count=amount(len(names)),
                names=quoted(names),
            )
        )
