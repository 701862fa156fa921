"""Where the ground around a center is sampled, to find the contours of its gain."""

from __future__ import annotations

from typing import Protocol

import numpy as np
from scipy.spatial import Delaunay

from ..arrays import GOLDEN, Floats
from ..geometry.vectors import norm
from ..progress import Progress
from ..travel.straight import Straight
from .baseline import Baseline
from .gains import FEWEST_CELLS, sample_places

LEVELS = (0.99, 0.95, 0.9)  # The contours keep at least these shares of the gain.
RINGS, RING_SAMPLES = 22, 8  # The first samples lie on this many rings, with this many on each.
RING_RATIO = 1.9  # Each ring is this many times as wide as the one inside it.
GRID_SIDE = 10  # They also lie on a grid over the demand, with this many columns and rows.
# If a triangle's corners differ by more than this, a contour may be tiny beside the best of them.
STEEP = 0.5
# So half of its samples are drawn toward that corner, to as little as this share of their distance.
LEAST_SHRINK = 1e-3
PLASTIC = 1.324717957244746  # The multiples of 1 / this and 1 / its square fill a square evenly.


class Chart(Protocol):
    """A plane around a center, which is its origin. Lengths in it are true near the center."""

    def to_space(self, xy: Floats) -> Floats:
        """Convert (n, 2) positions to the core's points, or to NaN where there are none."""

    def from_space(self, points: Floats) -> Floats:
        """Convert the core's points to (n, 2) positions."""


def list_first_samples(cells: Baseline, chart: Chart, progress: Progress) -> Floats:
    """List the center, then its rings from the inside, some places of demand, and a grid."""
    points = sample_places(cells, FEWEST_CELLS).places.points
    demand = chart.from_space(points)
    # Where the demand lies outside the allowed region, the best spots are on its border.
    if points.size and (region := cells.places.space.region) is not None:
        demand = np.vstack([demand, chart.from_space(region.nearest(points, progress))])
    demand = demand[np.isfinite(demand).all(axis=1)]
    low, high = demand.min(axis=0, initial=0), demand.max(axis=0, initial=0)
    extent = 2 * (float((high - low).max()) + _guess_overshoot(cells, chart))
    rings, nth = np.divmod(np.arange(RINGS * RING_SAMPLES), RING_SAMPLES)
    angles = 2 * np.pi * (nth + rings / 2) / RING_SAMPLES
    radii = extent * RING_RATIO ** (rings + 1.0 - RINGS)
    around = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    steps = np.mgrid[:GRID_SIDE, :GRID_SIDE].reshape(2, -1).T + GOLDEN
    return np.vstack([[0, 0], around, demand, low + (high - low) * steps / GRID_SIDE])


def _guess_overshoot(baseline: Baseline, chart: Chart) -> float:
    """Guess how far past the demand a contour may reach, as it does around a lone village."""
    problem = baseline.problem
    everything = np.vstack([problem.required_points[:100], problem.demand.points[[0, -1]]])
    length = float(np.nanmax(norm(chart.from_space(everything)), initial=0))
    if isinstance(problem.travel, Straight) and np.isfinite(reach := baseline.reach.max()):
        length = float(reach)
    return length or 1.0


def weigh_borders(mesh: Delaunay, kept: Floats, nearly: float) -> Floats:
    """Weigh the triangles by the contours' borders that may cross them. Each level counts alike."""
    corners = kept[mesh.simplices]
    least, most = corners.min(axis=1)[:, None], corners.max(axis=1)[:, None]
    crossed = (least < LEVELS) & (most >= LEVELS)
    close = (least - nearly < LEVELS) & (most + nearly >= LEVELS)
    weights = (2 * crossed + close) * measure_longest_sides(mesh)[:, None]
    return (weights / np.maximum(weights.sum(axis=0), 1e-300)).sum(axis=1)


def measure_longest_sides(mesh: Delaunay) -> Floats:
    """Measure the longest side of each triangle."""
    corners = mesh.points[mesh.simplices]
    return norm(corners - np.roll(corners, 1, axis=1)).max(axis=1)


def scatter_samples(mesh: Delaunay, kept: Floats, weights: Floats, count: int) -> Floats:
    """Spread points over the triangles by their `weights`, given what the samples keep."""
    running, nth = np.cumsum(weights), np.arange(count) + 0.5
    chosen = mesh.simplices[np.searchsorted(running, running[-1] * nth / count)]
    chosen = np.take_along_axis(chosen, np.argsort(-kept[chosen], kind="stable"), axis=1)
    parts = nth[:, None] / [PLASTIC, PLASTIC**2] % 1
    parts = np.where(parts.sum(axis=1, keepdims=True) > 1, 1 - parts, parts)
    pulled = (np.ptp(kept[chosen], axis=1) > STEEP) & (np.arange(count) % 2 == 0)
    parts[pulled] *= LEAST_SHRINK ** (nth[pulled, None] * GOLDEN % 1)
    best, second, third = mesh.points[chosen].transpose(1, 0, 2)
    return best + parts[:, :1] * (second - best) + parts[:, 1:] * (third - best)
