"""The circles of one radius that hold the most weight, by an angular sweep (Drezner 1981).

A circle can be moved until one of its points, the *pivot*, lies on its rim. As it then turns about
the pivot, each other point is inside for one arc of angles. Where one arc begins and the next event
is an end, the circle holds a set of points that no nearby circle improves on. Half a turn about
every pivot meets all those sets, and a running sum along the events weighs them all at once.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, find_run_maxima, run_starts
from .space import AXES, EQUATOR_RADIUS, Ground, Space, arcs_to_chords
from .vectors import dot, unit


@dataclass(frozen=True)
class RimSweep:
    """Allowed circles through some pivots, in the order of the sweep."""

    points: Floats  # (n, d)
    space: Space
    radius: float
    pivots: Ints  # (c,) The point on each circle's rim.
    angles: Floats  # (c,) The direction from there to its center.
    changes: sparse.csr_matrix  # (c, n) It is 1 where a point enters, and -1 where one leaves.

    @classmethod
    def of(cls, points: Floats, pivots: Ints, space: Space, radius: float) -> RimSweep:
        """Sweep about the `pivots`, which index the points. The radius is above zero."""
        owners, others, begins, ends = _find_arcs(points, pivots, space, radius)
        # No angle reaches 4, so this sorts the events by pivot and then by angle.
        angles, owners = np.append(begins, ends), np.tile(owners, 2)
        order = np.argsort(4 * owners + angles)
        enters, angles = order < len(begins), angles[order]
        peaks = np.flatnonzero(enters[:-1] & ~enters[1:])
        pivots, angles = pivots[owners[order[peaks]]], (angles[peaks] + angles[peaks + 1]) / 2
        # A circle's row of `changes` holds all events since the last circle that is kept.
        if space.region is not None:
            allowed = space.region.contains(_find_centers(points[pivots], angles, space, radius))
            peaks, pivots, angles = peaks[allowed], pivots[allowed], angles[allowed]
        bounds = np.append(0, peaks + 1)
        entries = (2.0 * enters - 1)[: bounds[-1]], np.tile(others, 2)[order[: bounds[-1]]], bounds
        changes = sparse.csr_matrix(entries, shape=(len(peaks), len(points)))
        return cls(points, space, radius, pivots, angles, changes)

    def find_heaviest(self, weights: Floats, count: int, parts: int = 0) -> Floats:
        """Find the centers of the `count` circles with the most weight, each about its own pivot.

        Those tend to be nearly the same circle. So the heaviest in each of some equal `parts` of
        the sweep is added.
        """
        if not len(self.pivots):
            return self.points[:0]
        held = np.cumsum(self.changes @ weights)
        best = find_run_maxima(held, run_starts(self.pivots))
        spread = np.unique(np.linspace(0, len(best), parts, endpoint=False).astype(np.intp))
        ranked = np.argsort(-held[best], kind="stable")[:count]
        best = best[np.union1d(ranked, find_run_maxima(held[best], spread)) if parts else ranked]
        pivots = self.points[self.pivots[best]]
        return _find_centers(pivots, self.angles[best], self.space, self.radius)


def _find_arcs(
    points: Floats, pivots: Ints, space: Space, radius: float
) -> tuple[Ints, Ints, Floats, Floats]:
    """List a pivot's position in `pivots`, a point, and the angles between which that is inside."""
    chord, dip = _measure_chord(space, radius)
    tree = cKDTree(points[pivots])
    pairs = tree.sparse_distance_matrix(cKDTree(points), 2 * chord, output_type="ndarray")
    owners, others, apart = (np.ascontiguousarray(pairs[name]) for name in "ijv")
    offsets = points.take(others, axis=0) - tree.data.take(owners, axis=0)
    x, y = (dot(offsets, axis.take(owners, axis=0)) for axis in _find_axes(tree.data, space)[:2])
    # This is the law of cosines. In the plane, where there is no dip, it is apart / (2 × radius).
    level = 2 * chord * np.sqrt((1 - dip**2) * (x * x + y * y))
    half = np.arccos((apart**2 * (1 - 2 * dip**2) / np.maximum(level, 1e-100)).clip(-1, 1))
    middle = np.arctan2(-x, y) + np.pi / 2
    # The angle lies between -90 and 270 degrees, so no arc wraps around within the half turn.
    begins, ends = np.maximum(middle - half, 0), np.minimum(middle + half, np.pi)
    begins[apart == 0], ends[apart == 0] = 0, np.pi
    met = np.flatnonzero(begins + 1e-9 < ends)
    return owners[met], others[met], begins[met], ends[met]


def _find_centers(pivots: Floats, angles: Floats, space: Space, radius: float) -> Floats:
    """Go `radius` from each of the pivots, in the direction of its angle."""
    (chord, dip), (first, second, up) = _measure_chord(space, radius), _find_axes(pivots, space)
    heading = np.cos(angles)[:, None] * first + np.sin(angles)[:, None] * second
    centers = space.project(pivots + chord * (np.sqrt(1 - dip**2) * heading - dip * up))
    # The Earth is no sphere, so the length needs a correction.
    stretch = radius / np.maximum(space.distance(centers, pivots), radius / 2)
    return space.project(pivots + (centers - pivots) * stretch[:, None])


def _measure_chord(space: Space, radius: float) -> tuple[float, float]:
    """The straight length of a radius, and the sine of its dip under the horizon."""
    if not isinstance(space, Ground):
        return radius, 0.0
    chord = float(arcs_to_chords(np.array(radius)))
    return chord, min(chord / (2 * EQUATOR_RADIUS), 1.0)


def _find_axes(points: Floats, space: Space) -> tuple[Floats, Floats, Floats]:
    """Two level directions at each point, and the upward one. A flat space uses its first axes."""
    if not isinstance(space, Ground):
        first, second, up = np.eye(3, points.shape[1])[:, None].repeat(len(points), axis=1)
        return first, second, up
    up = unit(points / AXES**2)
    longitudes = np.arctan2(points[:, 1], points[:, 0])
    east = np.column_stack([-np.sin(longitudes), np.cos(longitudes), np.zeros(len(points))])
    return east, np.cross(up, east), up
