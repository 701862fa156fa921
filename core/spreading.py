"""Deciding which polygons, lines and multipoints are sampled, how finely, and on which ground.

A shape that is small beside its trip to a center counts at its centroid, and any other is sampled.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

import numpy as np

from .arrays import Floats, Ints, Mask, expand, least_by, squared_lengths, sums_by
from .geometry.nearest import find_nearest
from .geometry.places import morton_codes
from .geometry.sampling import POLYGON, Outlines, Samples, ToSpace, sample_shapes
from .model.coreset import build_coreset, split_into_cells, squares_from_means
from .model.problem import Problem
from .progress import SILENT, Progress

# The shapes share this many samples, which give a city's coverage to a few thousandths.
BUDGET = 100_000
PER_CENTER = 200  # Each center adds this many, so that its area is never a handful of samples.
MAX_BUDGET = 1_000_000
# A shape whose diameter is under this share of its trip is not sampled, since the trip from its
# centroid is within 0.2% of its mean trip.
SMALL_DIAMETER = 0.2
# A shape with over this share of the demand is sampled even if it is small. As one point, it could
# tip a center's load or the coverage.
HEAVY_SHARE = 1e-3
# A raster with more cells than the budget is left as it is if they are under this share of the mean
# trip across. Cutting the few that lie beside a center would change that mean by under 0.1%.
FINE_RASTER = 0.1
MIN_CELL = 0.002  # A cell is at least this share of the trip. Smaller cells change no figure.
MIN_CELLS_ACROSS = 4  # A shape as large as its trip gets this many cells across, on any budget.
# A shape gets samples for at least this share of the mean weight, so that its own trip is accurate.
MIN_WEIGHT = 0.01
MAX_REFINEMENT = 16  # A mostly empty polygon is sampled at most this many times as densely.
# Up to this share of a polygon may lie beyond the roads and count as sea or wilderness. If more
# does, the likelier cause is that the road layer was clipped, and people do live there.
MAX_SHARE_BEYOND = 2 / 3
SURROUNDING_DIAMETERS = 2  # Roads more than this many diameters away do not surround a polygon.
MAX_ROAD_POINTS = 50_000  # This many road vertices show where the roads end. More only take time.


@dataclass(frozen=True)
class SamplingPlan:
    """The features that are to be sampled, and how finely.

    Attributes:
        counts: About how many samples each should get.
        min_sides, max_sides: The range for the side of its cells, which overrules the count.
    """

    features: Ints
    counts: Floats
    min_sides: Floats
    max_sides: Floats


@dataclass(frozen=True)
class ReachableGround:
    """The ground where a trip can start: near a road, or on a cell that can be crossed."""

    includes: Callable[[Floats], Mask]  # This tests (n, d) points.
    roads: Floats  # These are the (v, d) vertices of the roads, or the middles of the cells.


def plan_sampling(
    centroids: Problem, diameters: Floats, progress: Progress, *, is_raster: bool = False
) -> SamplingPlan:
    """Choose the features to sample, given the straight-line problem with each at its centroid.

    1. Estimate each feature's trip, and select those that are large or heavy beside it.
    2. Share the budget in proportion to √(weight × diameter). That minimizes the total error,
       since a shape's error is about its weight × diameter / samples.
    """
    given, sites = centroids.given, centroids.sites
    trips = np.maximum(_estimate_trips(centroids, progress) - diameters, 0)
    if is_raster and len(given) >= BUDGET:
        is_fine = diameters.max() < FINE_RASTER * np.average(trips, weights=given.weights)
        diameters = diameters * (not is_fine)
    light = given.weights <= HEAVY_SHARE * given.weights.sum()
    large = np.flatnonzero(diameters > trips * np.where(light, SMALL_DIAMETER, MIN_CELL))
    trips, diameters = trips[large], diameters[large]

    centers = len(sites.existing) + len(sites.proposed) + centroids.new_count
    budget = BUDGET + PER_CENTER * centers
    weights = np.maximum(given.weights[large], MIN_WEIGHT * given.weights.mean())
    priorities = np.sqrt(weights * diameters)
    counts = min(budget, MAX_BUDGET) * priorities / (priorities.sum() or 1)
    max_sides = np.maximum(SMALL_DIAMETER * trips, diameters / MIN_CELLS_ACROSS)
    return SamplingPlan(large, counts, MIN_CELL * trips, max_sides)


def sample_demand(
    plan: SamplingPlan,
    outlines: Outlines,
    scales: Floats,
    to_space: ToSpace,
    reach: ReachableGround | None,
    progress: Progress = SILENT,
) -> Samples:
    """Sample the m shapes. The (m, 2) `scales` are the true lengths of a unit of x and of y.

    With a `reach`, uninhabited ground gets no samples, and sizes are shares of the whole shape. If
    most of any shape is uninhabited, all are sampled again so that each keeps about its count.
    """

    def sample_with(counts: Floats) -> Samples:
        sides = outlines.find_cell_sides(counts, scales).clip(plan.min_sides, plan.max_sides)
        return sample_shapes(outlines, np.where(sides > 0, sides, 1)[:, None] / scales, to_space)

    found = sample_with(plan.counts)
    if reach is None:
        return found
    is_polygon = outlines.dimensions == POLYGON
    inhabited = _find_inhabited(found, is_polygon, to_space, reach, progress)
    shares = _measure_shares(found, inhabited, len(scales))
    if shares.min() < 1 / 2:
        found = sample_with(plan.counts / np.maximum(shares, 1 / MAX_REFINEMENT))
        inhabited = _find_inhabited(found, is_polygon, to_space, reach, progress)
    sizes = found.sizes / sums_by(found.owners, found.sizes)[found.owners]
    # A polygon that is wholly out of reach keeps one sample. Without any it would count at its
    # centroid, which may be within reach.
    firsts = least_by(found.owners, 1.0 - inhabited)
    lone = firsts[~inhabited[firsts]]
    inhabited[lone], sizes[lone] = True, 1
    return Samples(found.xy[inhabited], sizes[inhabited], found.owners[inhabited])


def count_parts_of_cells(plan: SamplingPlan, sides: Floats, cell_count: int) -> Ints:
    """Choose into how many columns and rows to cut raster cells with these (m, 2) true `sides`.

    All `cell_count` cells are samples of the population already, so they use up the budget.
    """
    counts = np.maximum(plan.counts * (1 - cell_count / BUDGET), 1)
    side = np.sqrt(sides.prod(axis=1) / counts).clip(plan.min_sides, plan.max_sides)
    least = np.ceil(sides / plan.max_sides[:, None])
    return np.maximum(np.round(sides / side[:, None]), least).astype(np.intp)


def sample_cells(parts: Ints) -> tuple[Floats, Ints]:
    """Cut each cell into its (m, 2) `parts`. Return their offsets from its middle, and the cells.

    An offset is in cells, from -0.5 to 0.5. A cell that stays whole gets no sample.
    """
    counts = parts.prod(axis=1)
    owners, nth = expand(np.where(counts > 1, counts, 0))
    rows, columns = np.divmod(nth, parts[owners, 0])
    return (np.column_stack([columns, rows]) + 0.5) / parts[owners] - 0.5, owners


def _find_inhabited(
    samples: Samples,
    is_polygon: Mask,
    to_space: ToSpace,
    reach: ReachableGround,
    progress: Progress,
) -> Mask:
    """Mark the samples that hold demand. Those of them that are out of reach will be unserved.

    A polygon's ground that is out of reach is empty if roads surround it, like a forest. Ground
    beyond the roads is empty too, like the sea, unless it is most of the polygon. Lines and
    multipoints say exactly where their demand is, so no part of them is empty.
    """
    points, count = to_space(samples.xy, samples.owners), len(is_polygon)
    near = reach.includes(points)
    inhabited = near | ~is_polygon[samples.owners]
    near_shares = _measure_shares(samples, near, count)
    doubtful = np.flatnonzero(is_polygon & (near_shares > 0) & (near_shares < 1 - MAX_SHARE_BEYOND))
    if not len(doubtful):
        return inhabited
    order = np.argsort(morton_codes(reach.roads), kind="stable")
    roads = reach.roads[order[:: len(order) // MAX_ROAD_POINTS + 1]]
    for polygon in doubtful:
        progress()
        rows = slice(*np.searchsorted(samples.owners, [polygon, polygon + 1]))
        beyond = ~near[rows] & ~_are_surrounded(points[rows], roads)
        if np.average(beyond, weights=samples.sizes[rows]) > MAX_SHARE_BEYOND:
            inhabited[rows] |= beyond
    return inhabited


def _are_surrounded(points: Floats, roads: Floats) -> Mask:
    """Test which of one polygon's points lie in the convex hull of the roads around it."""
    middle, diameter = points.mean(axis=0), np.linalg.norm(np.ptp(points, axis=0))
    points, roads = points - middle, roads - middle
    roads = roads[squared_lengths(roads) <= (SURROUNDING_DIAMETERS * diameter) ** 2]
    # On the Earth points have three coordinates. Their two main axes span the local horizon.
    both = np.vstack([points, roads])
    horizon = np.linalg.eigh(both.T @ both)[1][:, -2:]
    # The hull is approximated by its extent in 36 directions.
    angles = np.radians(np.arange(0, 360, 10))
    directions = horizon @ np.array([np.cos(angles), np.sin(angles)])
    farthest = (roads @ directions).max(axis=0, initial=-np.inf)
    return (points @ directions <= farthest).all(axis=1)


def _measure_shares(samples: Samples, which: Mask, count: int) -> Floats:
    """Find the share of each of `count` shapes that the samples in `which` stand for."""
    sizes = np.maximum(sums_by(samples.owners, samples.sizes, count), np.finfo(float).tiny)
    return sums_by(samples.owners, samples.sizes * which, count) / sizes


def _estimate_trips(centroids: Problem, progress: Progress) -> Floats:
    """Estimate each feature's trip before any center is placed, erring on the short side.

    Existing and proposed centers are measured directly. For new ones, the demand is cut into twice
    as many cells, and the trip is the cell's root-mean-square radius or the distance to its mean.
    """
    points, sites, demand = centroids.given.points, centroids.sites, centroids.demand
    # The trips to the required sites are known already, except for the features without weight.
    trips, weightless = demand.existing_distance[centroids.place_of_row], centroids.place_of_row < 0
    if len(required := centroids.required_points):
        trips[weightless] = find_nearest(points[weightless], required, progress)[1]
    if len(others := sites.points[np.append(sites.closable, sites.proposed)]):
        trips = np.minimum(trips, find_nearest(points, others, progress)[1])
    # A proposal is compared with as many centers that may stand elsewhere.
    if new := centroids.new_count + len(sites.proposed):
        (starts,) = split_into_cells(demand, [2 * new], progress)
        summary = build_coreset(demand, starts)
        squares = squares_from_means(demand, starts, summary.points)
        radii = np.sqrt(np.add.reduceat(demand.weights * squares, starts) / summary.weights)
        cell, to_mean = find_nearest(points, summary.points, progress)
        trips = np.minimum(trips, np.maximum(radii[cell], to_mean))
    return trips
