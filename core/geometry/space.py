"""Where points live: on a plane, or on the WGS 84 ellipsoid in geocentric x, y, z.

Nearness is judged by straight lines through the space. On the ellipsoid those are chords,
which rank places as geodesics do; `distance` and `table` give lengths along the surface.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol, Union

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Mask, chunks, squared_lengths
from ..progress import SILENT, Progress
from .segments import SegmentIndex

EQUATOR_RADIUS = 6378137.0
FLATTENING = 1 / 298.257223563
ECCENTRICITY2 = FLATTENING * (2 - FLATTENING)
AXES = EQUATOR_RADIUS * np.array([1, 1, 1 - FLATTENING])
# The largest radius of curvature. An arc drawn with it is never longer than the geodesic.
POLAR_CURVATURE = EQUATOR_RADIUS / (1 - FLATTENING)
# Metres up to which that arc is the geodesic to seven digits, at a tenth of the work.
SHORT = 100_000
# Metres from which the ends are so nearly opposite that the geodesic may run any way round.
NEAR_ANTIPODAL = 19_400_000


class Limit(Protocol):
    """Where new centers may stand. See `regions.Region`."""

    @property
    def border(self) -> SegmentIndex:
        """The segments at which it ends."""

    def contains(self, points: Floats, progress: Progress = SILENT) -> Mask:
        """Which of the (n, d) points are inside."""

    def nearest(self, points: Floats, progress: Progress = SILENT) -> Floats:
        """The nearest allowed point to each of (n, d) points."""


@dataclass(frozen=True)
class Limited:
    """A space may have a region that holds its new centers. Trips cross the border freely."""

    region: Limit | None = field(default=None, compare=False)

    def confine(self, centers: Floats, progress: Progress = SILENT) -> Floats:
        """The nearest allowed point to each of (..., d) centers."""
        if self.region is None:
            return centers
        flat = centers.reshape(-1, centers.shape[-1])
        return self.region.nearest(flat, progress).reshape(centers.shape)


@dataclass(frozen=True)
class Plane(Limited):
    """Flat space of any dimension, in the units of the coordinates."""

    def project(self, centers: Floats) -> Floats:
        """Every position is in the plane."""
        return centers

    def distance(self, start: Floats, end: Floats) -> Floats:
        """Euclidean distance between (..., d) arrays that broadcast."""
        return np.sqrt(squared_lengths(start - end))

    def table(self, starts: Floats, ends: Floats) -> Floats:
        """The (n, k) distances from each start to each end."""
        return cdist(starts, ends)

    def resolution(self, points: Floats) -> float:
        """The distance under which two positions differ only by rounding."""
        return 1e-13 * float(np.abs(points).max(initial=0))


@dataclass(frozen=True)
class Ground(Limited):
    """The surface of the Earth, in metres."""

    def from_degrees(self, degrees: Floats, progress: Progress = SILENT) -> Floats:
        """(n, 2) longitudes and latitudes as (n, 3) points."""
        points = np.empty((len(degrees), 3))
        for rows in chunks(len(degrees), 3):
            progress(rows.start / len(degrees))
            lon, lat = np.radians(degrees[rows].T)
            sine = np.sin(lat)
            normal = EQUATOR_RADIUS / np.sqrt(1 - ECCENTRICITY2 * sine**2)
            ring, height = normal * np.cos(lat), normal * (1 - ECCENTRICITY2) * sine
            xyz = np.column_stack([ring * np.cos(lon), ring * np.sin(lon), height])
            # A micrometre grid makes one place of longitudes -180 and 180, and of each pole.
            points[rows] = np.rint(xyz * 2**20) / 2**20
        return points

    def to_degrees(self, points: Floats) -> Floats:
        """Longitude and latitude where the rays through (n, 3) `points` meet the surface."""
        x, y, z = points.T
        lat = np.arctan2(z, (1 - ECCENTRICITY2) * np.hypot(x, y))
        return np.degrees(np.column_stack([np.arctan2(y, x), lat]))

    def project(self, centers: Floats) -> Floats:
        """The closest surface point to each center: a mean of surface points lies below."""
        # The Earth's middle is equally far from everywhere; the nudge picks one place.
        unit = centers / AXES + 1e-30
        squared = squared_lengths(unit)
        rise = (np.sqrt(squared) - 1) * squared / squared_lengths(unit / AXES)
        unit = unit / np.maximum(1 + rise[..., None] / AXES**2, 0.05)
        return AXES * unit / np.sqrt(squared_lengths(unit))[..., None]

    def distance(self, start: Floats, end: Floats) -> Floats:
        """Geodesic length between (..., 3) arrays that broadcast, to within 0.01%."""
        lengths = _arc(start, end)
        if (opposite := lengths > NEAR_ANTIPODAL).any():
            starts, ends = (each[opposite] for each in np.broadcast_arrays(start, end))
            lengths[opposite] = [_detour(*pair) for pair in zip(starts, ends)]
        return lengths

    def table(self, starts: Floats, ends: Floats) -> Floats:
        """The (n, k) geodesic lengths from each start to each end."""
        squares = cdist(starts, ends, "sqeuclidean")
        lengths = np.sqrt(squares) * (1 + squares / (24 * POLAR_CURVATURE**2))
        if lengths.max(initial=0) > SHORT:
            start, end = np.nonzero(lengths > SHORT)
            lengths[start, end] = self.distance(starts[start], ends[end])
        return lengths

    def resolution(self, points: Floats) -> float:
        """A millimetre: what a trip between two coordinate systems can lose."""
        return 1e-3


def upward(points: Floats) -> Floats:
    """The unit normals of the ground at (..., 3) points."""
    normals = points / AXES**2
    return normals / np.sqrt(squared_lengths(normals))[..., None]


def arcs_over(chords: Floats) -> Floats:
    """About how long the geodesics over these chords are, by a sphere. It never stops rising."""
    within = np.minimum(chords, 2 * EQUATOR_RADIUS)
    return 2 * EQUATOR_RADIUS * np.arcsin(within / (2 * EQUATOR_RADIUS)) + (chords - within)


def chords_under(arcs: Floats) -> Floats:
    """The inverse of `arcs_over`."""
    within = np.minimum(arcs, np.pi * EQUATOR_RADIUS)
    return 2 * EQUATOR_RADIUS * np.sin(within / (2 * EQUATOR_RADIUS)) + (arcs - within)


def _arc(start: Floats, end: Floats) -> Floats:
    """Along the great ellipse: the angle on the auxiliary sphere, less the mean flattening."""
    across, middle = (end - start) / AXES, (end + start) / AXES
    across2, middle2 = squared_lengths(across) + 1e-300, squared_lengths(middle) + 1e-300
    angle = 2 * np.arctan2(np.sqrt(across2), np.sqrt(middle2))
    sinc = np.sqrt(across2 * middle2) / (2 * angle)
    northing = (1 + sinc) * across[..., 2] ** 2 / across2
    northing += (1 - sinc) * middle[..., 2] ** 2 / middle2
    length = EQUATOR_RADIUS * angle * np.sqrt(1 - ECCENTRICITY2 * northing / 2)
    return np.where(across2 > 1e-300, length, 0.0)


def _detour(start: Floats, end: Floats) -> float:
    """The shortest way through any of a ring of points halfway between two far ones."""
    angles = np.radians(np.arange(0, 360, 2))
    sideways = np.linalg.svd(((end - start) / AXES)[None])[2][1:]
    ring = AXES * (np.column_stack([np.cos(angles), np.sin(angles)]) @ sideways)
    return float((_arc(start, ring) + _arc(ring, end)).min())


Space = Union[Plane, Ground]
PLANE = Plane()
GROUND = Ground()
