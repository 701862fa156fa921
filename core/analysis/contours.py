"""Where a center could move and keep most of its gain.

The ground is sampled and triangulated, and a contour is the triangles whose three corners all keep
enough. So its outline runs through spots that were measured, and never beyond them.

1. Sample rings around the center, whose radii shrink to metres, a grid over the whole area, and
   some places of demand. Measure those roughly, to a sample of the demand.
2. Keep only the demand that the promising samples could serve, and measure it closely from now on.
3. Scatter more samples over the promising triangles, and then over those that a border crosses.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.spatial import Delaunay

from ..arrays import GOLDEN, Floats, Mask, squared_lengths
from ..geometry.nearest import find_nearest
from ..geometry.vectors import norm
from ..model.problem import Problem
from ..objectives.backup import BackupCoverage
from ..objectives.base import LloydObjective, Objective
from ..objectives.coverage import CoveredDemand
from ..objectives.market_share import MarketShare, NearestStore
from ..progress import Progress
from ..travel.additions import Additions, Siting
from ..travel.straight import Straight
from ..travel.terrain.travel import Terrain
from .alternatives import Move
from .baseline import Baseline
from .gains import FEWEST_CELLS, coarsen, sample_places

LEVELS = (0.99, 0.95, 0.9)  # The contours keep at least these shares of the gain.
# The first samples lie on so many rings, each this much wider than the last, so many to a ring.
RINGS, RING_RATIO, RING_SAMPLES = 22, 1.9, 8
GRID_SIDE = 10  # They also lie on a grid over the demand, with so many columns and rows.
FEWEST_HELPED = 10  # The center must help so many places of the rough sample of demand.
PROMISING = 0.75  # A contour may lie beside a sample that keeps this much.
PROBES = 12  # So many promising samples check that the cells of demand are fine enough.
# So many samples are added in each round. A sum of straight trips changes smoothly, and needs few.
# In a graph a round costs the same searches however many it has, so there are few rounds.
SMOOTH_ROUNDS, UNEVEN_ROUNDS = [150, 200, 250, 250], [500, 1000, 1500]
STEPPED_ROUNDS, GRAPH_ROUNDS = [2000, 2000, 2500, 2500], [2000, 2000]
# A sum of trips has no narrow peaks, so one round does. On a grid it must find the cells' edges.
ROAD_SUM_ROUNDS, GRID_SUM_ROUNDS = [3000], [4500]
MARGINS = (0.004, 0.015)  # Where the gain has steps, samples must keep about this much more.
# A triangle may hide a border if its corners are within this share of a level, or within this
# many margins, since a few places may be won inside it.
NEAR_SHARE, NEAR_MARGINS = 0.02, 4
# If a triangle's corners differ by more than this, a contour may be tiny beside the best of them.
STEEP = 0.5
LEAST_SHRINK = 1e-3  # Samples in such a triangle are pulled up to this near to that corner.
PLASTIC = 1.324717957244746  # The multiples of 1 / this and 1 / its square fill a square evenly.


class Chart(Protocol):
    """A plane around a center, which is its origin. Lengths in it are true near the center."""

    def to_space(self, xy: Floats) -> Floats:
        """Convert (n, 2) positions to the core's points, or to NaN where there are none."""

    def from_space(self, points: Floats) -> Floats:
        """Convert the core's points to (n, 2) positions."""


@dataclass(frozen=True)
class Contours:
    """Samples around a center in its chart, and the share of its gain that it keeps at each."""

    mesh: Delaunay
    kept: Floats  # It is 0 where no center can stand.
    margin: float  # The most by which a triangle is taken to dip below its corners.
    has_steps: bool = False  # Whether places are won and lost at a stroke.

    @cached_property
    def least(self) -> Floats:
        """The least that each triangle is trusted to keep.

        If the gain has steps, even corners that agree may have a dip between them. Those that keep
        all of it are spared the margin, so that the center's own plateau stays in every contour.
        """
        corners = self.kept[self.mesh.simplices]
        lowest, highest = corners.min(axis=1), corners.max(axis=1)
        if self.has_steps:
            highest = np.maximum(highest, 1)
        return lowest - np.minimum(highest - lowest, self.margin)

    def contains(self, xy: Floats, level: float) -> Mask:
        """Test which of the (n, 2) positions lie in the contour that keeps at least `level`."""
        return np.append(self.least >= level, False)[self.mesh.find_simplex(xy)]

    def trace(self, level: float) -> Floats:
        """List the (s, 2, 2) segments that bound a contour."""
        inside = np.append(self.least >= level, False)
        triangles, opposite = np.nonzero(inside[:-1, None] & ~inside[self.mesh.neighbors])
        corners = self.mesh.simplices[triangles[:, None], (opposite[:, None] + [1, 2]) % 3]
        return self.mesh.points[corners]

    def measure_radius(self, level: float) -> float:
        """The radius of the largest circle around the center that lies in a contour."""
        if not self.contains(np.zeros((1, 2)), level)[0]:
            return 0.0
        starts, ends = self.trace(level).transpose(1, 0, 2)
        along = ends - starts
        fractions = (-(starts * along).sum(axis=1) / squared_lengths(along)).clip(0, 1)
        return float(norm(starts + fractions[:, None] * along).min())


def find_contours(move: Move, chart: Chart, siting: Siting, progress: Progress) -> Contours:
    """Sample the ground for a center that gains something."""

    def measure(some: Baseline, xy: Floats) -> Floats:
        usable, additions = siting(chart.to_space(xy))
        kept = np.zeros(len(xy))
        kept[usable] = some.compare(some.measure(additions, progress), move.measure_gain(some))
        return kept

    rough = _sample_demand(move)
    xy = _list_first_samples(rough, chart, progress)
    mesh, kept = Delaunay(xy), measure(rough, xy)
    kept[0] = 1
    promising = kept[mesh.simplices].max(axis=1) >= PROMISING
    corners = np.unique(mesh.simplices[promising])
    cells = _keep_affected(move, siting(chart.to_space(xy[corners]))[1], progress)
    good = xy[kept >= PROMISING]
    good = good[np.unique(np.linspace(0, len(good) - 1, PROBES).astype(np.intp))]
    if len(probes := siting(chart.to_space(good))[1]):
        cells = coarsen(cells, probes, cells.measure(probes, progress), progress)

    margin = _choose_margin(move, cells)
    nearly = max(NEAR_SHARE, NEAR_MARGINS * margin)
    pending, weights = corners[1:], promising * _measure_sizes(mesh)
    rounds = _choose_rounds(cells.problem)
    for turn, count in enumerate(rounds):
        added = _scatter(mesh, kept, weights, count)
        if not turn and rounds is SMOOTH_ROUNDS:
            # A smooth gain hides nothing among the other samples, which slow each triangulation.
            corners = np.union1d(0, corners)
            xy, kept, pending = xy[corners], kept[corners], np.arange(1, len(corners))
        pending, xy = np.append(pending, len(xy) + np.arange(count)), np.vstack([xy, added])
        kept, mesh = np.append(kept, np.zeros(count)), Delaunay(xy)
        kept[pending] = measure(cells, xy[pending])
        pending, weights = pending[:0], _weigh_borders(mesh, kept, nearly)
    return Contours(mesh, kept, margin, _has_steps(cells.problem.objective))


def _has_steps(objective: Objective) -> bool:
    takes_all = isinstance(objective, MarketShare) and isinstance(objective.decay, NearestStore)
    return takes_all or isinstance(objective, (CoveredDemand, BackupCoverage))


def _choose_rounds(problem: Problem) -> list[int]:
    """Choose how many samples each round adds."""
    is_smooth = isinstance(problem.objective, LloydObjective)
    if not isinstance(problem.travel, Straight):
        sum_rounds = GRID_SUM_ROUNDS if isinstance(problem.travel, Terrain) else ROAD_SUM_ROUNDS
        return sum_rounds if is_smooth else GRAPH_ROUNDS
    if is_smooth:
        return SMOOTH_ROUNDS
    return STEPPED_ROUNDS if _has_steps(problem.objective) else UNEVEN_ROUNDS


def _choose_margin(move: Move, cells: Baseline) -> float:
    """Choose how far the gain is taken to dip between samples."""
    if _has_steps(cells.problem.objective):
        heaviest = cells.places.weights.max() / move.gain  # One place is won or lost at a stroke.
        return float(np.clip(heaviest, *MARGINS))
    return 0 if isinstance(cells.problem.travel, Straight) else min(MARGINS)


def _sample_demand(move: Move) -> Baseline:
    """Draw the smallest sample of the demand in which the center's gain shows."""
    baseline, size = move.baseline, FEWEST_CELLS
    while baseline.is_sum and size < len(baseline):
        some = sample_places(baseline, size)
        if np.count_nonzero(move.find_helped(some)) >= FEWEST_HELPED:
            return some
        size *= 2
    return baseline


def _list_first_samples(cells: Baseline, chart: Chart, progress: Progress) -> Floats:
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
    grid = (
        low
        + (high - low) * (np.mgrid[:GRID_SIDE, :GRID_SIDE].reshape(2, -1).T + GOLDEN) / GRID_SIDE
    )
    return np.vstack([[0, 0], around, demand, grid])


def _guess_overshoot(baseline: Baseline, chart: Chart) -> float:
    """Guess how far past the demand a contour may reach, as it does around a lone village."""
    problem = baseline.problem
    everything = np.vstack([problem.required_points[:100], problem.demand.points[[0, -1]]])
    length = float(np.nanmax(norm(chart.from_space(everything)), initial=0))
    if isinstance(problem.travel, Straight) and np.isfinite(reach := baseline.reach.max()):
        length = float(reach)
    return length or 1.0


def _keep_affected(move: Move, some: Additions, progress: Progress) -> Baseline:
    """Keep the places whose cost the center or one of `some` additions could change."""
    baseline = move.baseline
    if baseline.is_first or not (baseline.is_sum and len(some)):
        return baseline
    if isinstance(some.travel, Straight):
        # A ball around the additions rules out most places, at a fraction of the work.
        points = some.travel.points[some.sites]
        middle = points.mean(axis=0, keepdims=True)
        apart = find_nearest(baseline.places.points, middle)[1] - norm(points - middle).max()
        baseline = baseline.subset((apart <= baseline.reach) | move.find_helped(baseline))
    trips = some.travel.nearest(baseline.places, some.sites, progress).distances
    return baseline.subset((trips <= baseline.reach) | move.find_helped(baseline))


def _weigh_borders(mesh: Delaunay, kept: Floats, nearly: float) -> Floats:
    """Weigh the triangles by the contours' borders that may cross them. Each level counts alike."""
    corners = kept[mesh.simplices]
    least, most = corners.min(axis=1)[:, None], corners.max(axis=1)[:, None]
    crossed = (least < LEVELS) & (most >= LEVELS)
    close = (least - nearly < LEVELS) & (most + nearly >= LEVELS)
    weights = (2 * crossed + close) * _measure_sizes(mesh)[:, None]
    return (weights / np.maximum(weights.sum(axis=0), 1e-300)).sum(axis=1)


def _measure_sizes(mesh: Delaunay) -> Floats:
    """Measure the longest side of each triangle."""
    corners = mesh.points[mesh.simplices]
    return norm(corners - np.roll(corners, 1, axis=1)).max(axis=1)


def _scatter(mesh: Delaunay, kept: Floats, weights: Floats, count: int) -> Floats:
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
