"""The plane and the WGS 84 ellipsoid on which points lie, and polygonal regions of either.

Points on the ellipsoid have Earth-centred (ECEF) coordinates x, y, z in metres, so a k-d tree works
on them, across the antimeridian and at the poles too. It compares chords, the straight lines
through the Earth, which rank neighbours as geodesics do. `distance` and `table` give geodesics.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Mask, chunks, squared_lengths
from ..progress import SILENT, Progress
from .rings import EdgeGrid, Rings
from .segments import SegmentIndex
from .vectors import norm

EQUATOR_RADIUS = 6378137.0
FLATTENING = 1 / 298.257223563
ECCENTRICITY2 = FLATTENING * (2 - FLATTENING)
AXES = EQUATOR_RADIUS * np.array([1, 1, 1 - FLATTENING])
# This is the largest radius of curvature. An arc drawn with it is never longer than the geodesic.
POLAR_RADIUS_OF_CURVATURE = EQUATOR_RADIUS / (1 - FLATTENING)
# Up to this many metres, that arc equals the geodesic to seven digits, at a tenth of the work.
SHORT_GEODESIC = 100_000
# Beyond this many metres, two points are so nearly opposite that the geodesic may run any way.
NEAR_ANTIPODAL = 19_400_000
# An edge that is straight in degrees is curved on the ground. Cut into pieces of this many
# degrees, it is followed to about a centimetre.
BORDER_STEP = 0.004


@dataclass(frozen=True)
class Space:
    """Flat space of any dimension, in the units of the coordinates."""

    # New centers must stand in this region, if there is one. Trips may leave it.
    region: Region | None = field(default=None, compare=False)

    def confine(self, centers: Floats, progress: Progress = SILENT) -> Floats:
        """Move each of the (..., d) centers to the nearest allowed point."""
        if self.region is None:
            return centers
        flat = centers.reshape(-1, centers.shape[-1])
        return self.region.nearest(flat, progress).reshape(centers.shape)

    def project(self, centers: Floats) -> Floats:
        """Return the centers unchanged, since every position is in the plane."""
        return centers

    def distance(self, start: Floats, end: Floats) -> Floats:
        """Measure Euclidean distances between (..., d) arrays that broadcast."""
        return norm(start - end)

    def table(self, starts: Floats, ends: Floats, within: float = np.inf) -> Floats:
        """Measure the (n, k) distances from starts to ends. One beyond `within` may be infinite."""
        return cdist(starts, ends)

    def resolution(self, points: Floats) -> float:
        """Return the distance under which two positions differ only by rounding."""
        return 1e-13 * float(np.abs(points).max(initial=0))


@dataclass(frozen=True)
class Ground(Space):
    """The surface of the Earth, in metres."""

    def from_degrees(self, degrees: Floats, progress: Progress = SILENT) -> Floats:
        """Convert (n, 2) longitudes and latitudes to (n, 3) ECEF points."""
        points = np.empty((len(degrees), 3))
        for rows in chunks(len(degrees), 3):
            progress()
            lon, lat = np.radians(degrees[rows].T)
            sine = np.sin(lat)
            normal = EQUATOR_RADIUS / np.sqrt(1 - ECCENTRICITY2 * sine**2)
            ring, height = normal * np.cos(lat), normal * (1 - ECCENTRICITY2) * sine
            xyz = np.column_stack([ring * np.cos(lon), ring * np.sin(lon), height])
            # Rounding to a micrometre makes longitudes -180 and 180 equal, and each pole one point.
            points[rows] = np.rint(xyz * 2**20) / 2**20
        return points

    def to_degrees(self, points: Floats) -> Floats:
        """Convert (n, 3) ECEF points to the longitude and latitude of their direction."""
        x, y, z = points.T
        lat = np.arctan2(z, (1 - ECCENTRICITY2) * np.hypot(x, y))
        return np.degrees(np.column_stack([np.arctan2(y, x), lat]))

    def project(self, centers: Floats) -> Floats:
        """Move (..., 3) points, such as means that lie underground, to the nearest surface point.

        This takes one Newton step for the point's height, and then scales it onto the ellipsoid.
        """
        # The Earth's middle has no nearest surface point, so a tiny offset picks one.
        scaled = centers / AXES + 1e-30
        squared = squared_lengths(scaled)
        rise = (np.sqrt(squared) - 1) * squared / squared_lengths(scaled / AXES)
        scaled = scaled / np.maximum(1 + rise[..., None] / AXES**2, 0.05)
        return AXES * scaled / norm(scaled)[..., None]

    def distance(self, start: Floats, end: Floats) -> Floats:
        """Measure geodesics between (..., 3) arrays that broadcast, to within 0.01%."""
        lengths = _measure_arc(start, end)
        if (opposite := lengths > NEAR_ANTIPODAL).any():
            starts, ends = (each[opposite] for each in np.broadcast_arrays(start, end))
            lengths[opposite] = [_measure_antipodal(*pair) for pair in zip(starts, ends)]
        return lengths

    def table(self, starts: Floats, ends: Floats, within: float = np.inf) -> Floats:
        """Measure the (n, k) geodesic lengths. A long one is slow, so it is skipped if unwanted."""
        squares = cdist(starts, ends, "sqeuclidean")
        lengths = np.sqrt(squares) * (1 + squares / (24 * POLAR_RADIUS_OF_CURVATURE**2))
        if lengths.max(initial=0) > SHORT_GEODESIC:
            is_long = lengths > SHORT_GEODESIC
            lengths[is_long] = np.inf
            start, end = np.nonzero(is_long & (squares <= within**2))
            lengths[start, end] = self.distance(starts[start], ends[end])
        return lengths

    def resolution(self, points: Floats) -> float:
        """Return a millimetre, which a transformation between two CRSs can lose."""
        return 1e-3


PLANE = Space()
GROUND = Ground()


def chords_to_arcs(chords: Floats) -> Floats:
    """Convert chords to arcs on a sphere. Beyond the diameter, the result goes on rising."""
    within = np.minimum(chords, 2 * EQUATOR_RADIUS)
    return 2 * EQUATOR_RADIUS * np.arcsin(within / (2 * EQUATOR_RADIUS)) + (chords - within)


def arcs_to_chords(arcs: Floats) -> Floats:
    """Convert arcs to chords, as the inverse of `chords_to_arcs`."""
    within = np.minimum(arcs, np.pi * EQUATOR_RADIUS)
    return 2 * EQUATOR_RADIUS * np.sin(within / (2 * EQUATOR_RADIUS)) + (arcs - within)


def _measure_arc(start: Floats, end: Floats) -> Floats:
    """Measure the great ellipse: its angle on the auxiliary sphere, corrected for flattening."""
    across, middle = (end - start) / AXES, (end + start) / AXES
    across2, middle2 = squared_lengths(across) + 1e-300, squared_lengths(middle) + 1e-300
    angle = 2 * np.arctan2(np.sqrt(across2), np.sqrt(middle2))
    sinc = np.sqrt(across2 * middle2) / (2 * angle)
    northing = (1 + sinc) * across[..., 2] ** 2 / across2
    northing += (1 - sinc) * middle[..., 2] ** 2 / middle2
    length = EQUATOR_RADIUS * angle * np.sqrt(1 - ECCENTRICITY2 * northing / 2)
    return np.where(across2 > 1e-300, length, 0.0)


def _measure_antipodal(start: Floats, end: Floats) -> float:
    """Measure between nearly opposite points, by way of the best of 180 points halfway."""
    angles = np.radians(np.arange(0, 360, 2))
    sideways = np.linalg.svd(((end - start) / AXES)[None])[2][1:]
    ring = AXES * (np.column_stack([np.cos(angles), np.sin(angles)]) @ sideways)
    return float((_measure_arc(start, ring) + _measure_arc(ring, end)).min())


@dataclass(frozen=True, eq=False)
class Region:
    """The inside of some rings or, if `inverted`, their outside. It includes its border."""

    space: Space
    grid: EdgeGrid
    inverted: bool
    border: SegmentIndex  # It is in the space's coordinates, and runs ring after ring.

    @classmethod
    def of(
        cls, rings: Rings, space: Space, *, inverted: bool = False, step: float = BORDER_STEP
    ) -> Region | None:
        """Build a region from rings that do not cross. Return None if it has no border.

        On the Earth, the rings are in degrees from -180 to 180, and their edges are cut into
        pieces of `step` degrees. A ring around the whole map has no border.
        """
        grid, points, edges = EdgeGrid.of(rings), rings.xy, rings.edges
        if isinstance(space, Ground):
            rings = rings.densify_degrees(step)
            starts, ends = rings.xy[rings.edges], rings.xy[rings.edges + 1]
            # An edge along the antimeridian or a pole is no border on the Earth.
            on_map_edge = ((starts == ends) & (np.abs(starts) >= (180, 90))).any(axis=1)
            points, edges = space.from_degrees(rings.xy), rings.edges[~on_map_edge]
        edges = edges[(points[edges] != points[edges + 1]).any(axis=1)]
        if not len(edges):
            return None
        return cls(space, grid, inverted, SegmentIndex.of(points[edges], points[edges + 1]))

    def contains(self, points: Floats, progress: Progress = SILENT) -> Mask:
        """Test which of the (n, d) points are inside. One on the border may count as either."""
        inside = np.empty(len(points), bool)
        for rows in chunks(len(points), 8):  # A point near the border tests about 8 edges.
            progress()
            some = points[rows]
            xy = self.space.to_degrees(some) if isinstance(self.space, Ground) else some
            inside[rows] = self.grid.contains(xy) != self.inverted
        return inside

    def nearest(self, points: Floats, progress: Progress = SILENT) -> Floats:
        """Move each point to the nearest point of the region. One that is inside is unchanged."""
        outside = np.flatnonzero(~self.contains(points, progress))
        if not len(outside):
            return points
        # For a few centers, trying more pieces at once costs less than a second round would.
        segments, fractions, _ = self.border.nearest(points[outside], np.inf, progress, tried=14)
        moved = points.copy()
        moved[outside] = self.space.project(self.border.interpolate(segments, fractions))
        return moved
