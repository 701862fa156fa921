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

import numpy as np
from scipy.spatial import Delaunay

from ..arrays import Floats, Mask, squared_lengths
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
from .contour_samples import (
    Chart,
    list_first_samples,
    measure_longest_sides,
    scatter_samples,
    weigh_borders,
)
from .gains import FEWEST_CELLS, coarsen, sample_places

FEWEST_HELPED = 10  # The center must help this many places of the rough sample of demand.
PROMISING = 0.75  # A contour may lie beside a sample that keeps this share of the gain.
PROBES = 12  # This many promising samples check that the cells of demand are fine enough.
# Each round of step 3 adds this many samples. In straight lines, a gain that changes smoothly needs
# few, and one that jumps from place to place needs most.
SMOOTH_ROUNDS = (150, 200, 250, 250)
UNEVEN_ROUNDS = (500, 1000, 1500)
STEPPED_ROUNDS = (2000, 2000, 2500, 2500)
# On roads and terrain, a round costs the same searches however many samples it has. A sum of trips
# has no narrow peaks, so one round does. On terrain that must find the edges of the raster's cells.
GRAPH_ROUNDS, ROAD_SUM_ROUNDS, TERRAIN_SUM_ROUNDS = (2000, 2000), (3000,), (4500,)
# Where the gain jumps, a triangle's corners must clear a level by a margin between these two.
MARGINS = (0.004, 0.015)
# A triangle may hide a border if its corners are within this share of a level, or within this
# many margins, since a few places may be won inside it.
NEAR_SHARE, NEAR_MARGINS = 0.02, 4


@dataclass(frozen=True)
class Contours:
    """Samples around a center in its chart, and the share of its gain that it keeps at each.

    Attributes:
        mesh: The triangulated samples. The first is the center.
        kept: The share that is kept at each sample. It is 0 where no center can stand.
        margin: The most by which a triangle is taken to dip below its corners.
        has_steps: Whether the gain jumps, as whole places are won and lost.
    """

    mesh: Delaunay
    kept: Floats
    margin: float
    has_steps: bool = False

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
    xy = list_first_samples(rough, chart, progress)
    mesh, kept = Delaunay(xy), measure(rough, xy)
    kept[0] = 1
    promising = kept[mesh.simplices].max(axis=1) >= PROMISING
    corners = np.unique(mesh.simplices[promising])
    cells = _keep_affected(move, siting(chart.to_space(xy[corners]))[1], progress)
    good = xy[kept >= PROMISING]
    good = good[np.unique(np.linspace(0, len(good) - 1, PROBES).astype(np.intp))]
    if len(probes := siting(chart.to_space(good))[1]):
        cells = coarsen(cells, probes, cells.measure(probes, progress), progress)

    first_count, *later_counts = _choose_rounds(cells.problem)
    added = scatter_samples(mesh, kept, promising * measure_longest_sides(mesh), first_count)
    if _is_smooth(cells.problem):
        # A smooth gain hides nothing among the other samples, which slow each triangulation.
        corners = np.union1d(0, corners)
        xy, kept, corners = xy[corners], kept[corners], np.arange(len(corners))
    # The promising corners were measured only roughly. Sample 0 is the center, which keeps all.
    due = np.append(corners[corners > 0], len(xy) + np.arange(first_count))
    xy, kept = np.vstack([xy, added]), np.append(kept, np.zeros(first_count))
    kept[due] = measure(cells, xy[due])

    margin = _choose_margin(move, cells)
    for count in later_counts:
        mesh = Delaunay(xy)
        weights = weigh_borders(mesh, kept, max(NEAR_SHARE, NEAR_MARGINS * margin))
        added = scatter_samples(mesh, kept, weights, count)
        xy, kept = np.vstack([xy, added]), np.append(kept, measure(cells, added))
    return Contours(Delaunay(xy), kept, margin, _has_steps(cells.problem.objective))


def _is_smooth(problem: Problem) -> bool:
    """Whether the gain is a sum of straight trips, which changes smoothly with the position."""
    return isinstance(problem.objective, LloydObjective) and isinstance(problem.travel, Straight)


def _has_steps(objective: Objective) -> bool:
    takes_all = isinstance(objective, MarketShare) and isinstance(objective.decay, NearestStore)
    return takes_all or isinstance(objective, (CoveredDemand, BackupCoverage))


def _choose_rounds(problem: Problem) -> tuple[int, ...]:
    """Choose how many samples each round adds."""
    if _is_smooth(problem):
        return SMOOTH_ROUNDS
    if isinstance(problem.travel, Straight):
        return STEPPED_ROUNDS if _has_steps(problem.objective) else UNEVEN_ROUNDS
    if not isinstance(problem.objective, LloydObjective):
        return GRAPH_ROUNDS
    return TERRAIN_SUM_ROUNDS if isinstance(problem.travel, Terrain) else ROAD_SUM_ROUNDS


def _choose_margin(move: Move, cells: Baseline) -> float:
    """Choose how far the gain is taken to dip between samples."""
    if _has_steps(cells.problem.objective):
        heaviest = cells.places.weights.max() / move.gain  # The gain jumps by up to this share.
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


def _keep_affected(move: Move, some: Additions, progress: Progress) -> Baseline:
    """Keep the places whose cost the center or one of `some` additions could change."""
    baseline = move.baseline
    if baseline.is_first or not (baseline.is_sum and len(some)):
        return baseline
    if isinstance(some.travel, Straight):
        # A chord is no longer than its trip, and far quicker to measure. A ball around the
        # additions rules out most places before that.
        starts, ends = baseline.places.points, some.travel.points[some.sites]
        middle = ends.mean(axis=0, keepdims=True)
        least = find_nearest(starts, middle)[1] - norm(ends - middle).max()
        near = least <= baseline.reach
        least[near] = find_nearest(starts[near], ends, progress)[1]
    else:
        least = some.travel.nearest(baseline.places, some.sites, progress).distances
    return baseline.subset((least <= baseline.reach) | move.find_helped(baseline))
