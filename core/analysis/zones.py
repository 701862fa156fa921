"""Where a center could move and keep most of its gain.

The ground is sampled and triangulated, and a zone is the triangles whose three corners all keep
enough. So its outline runs through spots that were measured, and never beyond them.

1. Sample rings around the center, whose radii shrink to metres, a grid over the whole area, and
   the middles of the demand's cells. Measure those roughly.
2. Keep only the demand that the promising samples could serve, and measure it closely from now on.
3. Scatter more samples over the promising triangles, and then over those that a border crosses.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.spatial import Delaunay

from ..arrays import GOLDEN, Floats, Ints, Mask, squared_lengths
from ..geometry.vectors import norm
from ..progress import Progress
from ..travel.additions import Additions, Siting
from ..travel.straight import Straight
from .gains import TOLERANCE, Baseline

LEVELS = (0.99, 0.95, 0.9)  # The zones keep at least these shares of the gain.
RINGS, RING_RATIO, RING_SAMPLES = 18, 1.8, 10
GRID_SIDE = 12
ROUGH_TOLERANCE = 0.1
PROMISING = 0.75  # A zone may lie beside a sample that keeps this much.
PROBES = 12
# So many samples are added in each round. In a graph a round costs the same searches however many
# it has, and the gain jumps from one street to the next.
STRAIGHT_ROUNDS, GRAPH_ROUNDS = (200, 250, 350), (2500, 2500)
PLASTIC = 1.324717957244746  # The multiples of 1 / this and 1 / its square fill a square evenly.


class Chart(Protocol):
    """A plane around a center, which is its origin. Lengths in it are true near the center."""

    def to_space(self, xy: Floats) -> Floats:
        """Convert (n, 2) positions to the core's points, or to NaN where there are none."""

    def from_space(self, points: Floats) -> Floats:
        """Convert the core's points to (n, 2) positions."""


@dataclass(frozen=True)
class Zones:
    """Samples around a center in its chart, and the share of its gain that it keeps at each."""

    mesh: Delaunay
    kept: Floats  # It is 0 where no center can stand.

    @property
    def least(self) -> Floats:
        """The least that the corners of each triangle keep."""
        return self.kept[self.mesh.simplices].min(axis=1)

    def contains(self, xy: Floats, level: float) -> Mask:
        """Test which of the (n, 2) positions lie in the zone that keeps at least `level`."""
        return np.append(self.least >= level, False)[self.mesh.find_simplex(xy)]

    def trace(self, level: float) -> Floats:
        """List the (s, 2, 2) segments that bound a zone."""
        inside = np.append(self.least >= level, False)
        triangles, opposite = np.nonzero(inside[:-1, None] & ~inside[self.mesh.neighbors])
        corners = self.mesh.simplices[triangles[:, None], (opposite[:, None] + [1, 2]) % 3]
        return self.mesh.points[corners]

    def measure_radius(self, level: float) -> float:
        """The radius of the largest circle around the center that lies in a zone."""
        if (self.least[(self.mesh.simplices == 0).any(axis=1)] < level).any():
            return 0.0
        starts, ends = self.trace(level).transpose(1, 0, 2)
        along = ends - starts
        fractions = (-(starts * along).sum(axis=1) / squared_lengths(along)).clip(0, 1)
        return float(norm(starts + fractions[:, None] * along).min())


def find_zones(
    baseline: Baseline, center: Additions, chart: Chart, siting: Siting, progress: Progress
) -> Zones:
    """Sample the ground for a `center` that gains something over the baseline."""

    def measure(cells: Baseline, xy: Floats) -> Floats:
        usable, additions = siting(chart.to_space(xy))
        kept = np.zeros(len(xy))
        gain = cells.measure(center, progress).item()
        kept[usable] = cells.compare(cells.measure(additions, progress), gain)
        return kept

    def coarsen(places: Baseline, xy: Floats, tolerance: float) -> Baseline:
        some = xy[np.unique(np.linspace(0, len(xy) - 1, PROBES).astype(np.intp))]
        probes = siting(chart.to_space(some))[1]
        if not len(probes):
            return places
        return places.coarsen(probes, places.measure(probes, progress), tolerance, progress)

    xy = _list_first_samples(baseline, chart, progress)
    mesh = Delaunay(xy)
    kept = measure(coarsen(baseline, xy, ROUGH_TOLERANCE), xy)
    kept[0] = 1
    promising = kept[mesh.simplices].max(axis=1) >= PROMISING
    corners = np.unique(mesh.simplices[promising])
    near = _focus(baseline, siting(chart.to_space(xy[corners]))[1], center, progress)
    cells = coarsen(near, xy[kept >= PROMISING], TOLERANCE)

    rounds = STRAIGHT_ROUNDS if isinstance(center.travel, Straight) else GRAPH_ROUNDS
    pending, weights = corners[1:], promising * 1.0
    for count in rounds:
        added = _scatter(mesh, weights, count)
        pending, xy = np.append(pending, len(xy) + np.arange(count)), np.vstack([xy, added])
        kept, mesh = np.append(kept, np.zeros(count)), Delaunay(xy)
        kept[pending] = measure(cells, xy[pending])
        pending, weights = pending[:0], _weigh_borders(kept[mesh.simplices])
        if not weights.any():
            break
    return Zones(mesh, kept)


def _list_first_samples(baseline: Baseline, chart: Chart, progress: Progress) -> Floats:
    """List the center, then its rings from the inside, the demand's cells, and a grid."""
    cells = next(baseline.list_coresets(progress), baseline)
    points = cells.places.points[:: len(cells) // 400 + 1]
    middles = chart.from_space(points)
    # Where the demand lies outside the allowed region, the best spots are on its border.
    if points.size and (region := cells.places.space.region) is not None:
        middles = np.vstack([middles, chart.from_space(region.nearest(points, progress))])
    middles = middles[np.isfinite(middles).all(axis=1)]
    low, high = middles.min(axis=0, initial=0), middles.max(axis=0, initial=0)
    extent = 2 * (float((high - low).max()) + _measure_play(baseline, chart))
    rings, nth = np.divmod(np.arange(RINGS * RING_SAMPLES), RING_SAMPLES)
    angles = 2 * np.pi * (nth + rings / 2) / RING_SAMPLES
    radii = extent * RING_RATIO ** (rings + 1.0 - RINGS)
    around = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    grid = (
        low
        + (high - low) * (np.mgrid[:GRID_SIDE, :GRID_SIDE].reshape(2, -1).T + GOLDEN) / GRID_SIDE
    )
    return np.vstack([[0, 0], around, middles, grid])


def _measure_play(baseline: Baseline, chart: Chart) -> float:
    """Guess how far past the demand a zone may reach, as it does around a lone village."""
    problem = baseline.problem
    everything = np.vstack([problem.required_points[:100], problem.demand.points[[0, -1]]])
    length = float(np.nanmax(norm(chart.from_space(everything)), initial=0))
    if isinstance(problem.travel, Straight) and np.isfinite(reach := baseline.reach.max()):
        length = float(reach)
    return length or 1.0


def _focus(baseline: Baseline, some: Additions, center: Additions, progress: Progress) -> Baseline:
    """Keep the places whose cost the center or one of `some` additions could change."""
    if baseline.is_first:
        return baseline
    near, reach = np.zeros(len(baseline), bool), baseline.reach
    for each in filter(len, (some, center)):
        near |= each.travel.nearest(baseline.places, each.sites, progress).distances <= reach
    # The longest trip may be that of a place which no such center helps.
    return baseline.subset(near) if baseline.problem.objective.CHARGES_UNSERVED else baseline


def _weigh_borders(corners: Floats) -> Floats:
    """Count the zones' borders that cross each triangle, given what its corners keep."""
    least, most = corners.min(axis=1)[:, None], corners.max(axis=1)[:, None]
    crossing = ((least < LEVELS) & (most >= LEVELS)).sum(axis=1)
    # A triangle that is nearly in a zone may hide a small one.
    return crossing + 0.1 * (most[:, 0] >= (PROMISING + min(LEVELS)) / 2)


def _scatter(mesh: Delaunay, weights: Floats, count: int) -> Floats:
    """Spread points over the triangles, by their `weights` and their longest sides."""
    corners = mesh.points[mesh.simplices]
    sides = norm(corners - np.roll(corners, 1, axis=1))
    running, nth = np.cumsum(weights * sides.max(axis=1)), np.arange(count) + 0.5
    chosen: Ints = np.searchsorted(running, running[-1] * nth / count)
    parts = nth[:, None] / [PLASTIC, PLASTIC**2] % 1
    parts = np.where(parts.sum(axis=1, keepdims=True) > 1, 1 - parts, parts)
    first, second, third = corners[chosen].transpose(1, 0, 2)
    return first + parts[:, :1] * (second - first) + parts[:, 1:] * (third - first)
