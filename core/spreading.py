"""Which shapes need their demand spread, how finely, and over which part of their ground."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

import numpy as np

from .arrays import Floats, Ints, Mask, least_by, squared_lengths, sums_by
from .geometry.morton import morton_codes
from .geometry.nearest import nearest
from .geometry.sampling import POLYGON, Outlines, Samples, ToSpace, sample
from .model.coreset import build_coreset, split_into_cells, squares_from_means
from .model.problem import Problem
from .progress import SILENT, Progress

BUDGET = 100_000  # samples that tell a city's coverage to a few thousandths of it
PER_CENTER = 200  # more samples, so that a center's area is never a handful of points
LARGEST_BUDGET = 1_000_000
SMALL = 0.2  # in trips: across so little, the centroid's trip is the mean to 0.2%
LIGHT = 1e-3  # of the demand: a heavier shape would tip a center's load, or the coverage
FINEST = 0.002  # in trips: smaller cells change no figure
LEAST_ACROSS = 4  # cells over a shape that is as large as its trip, whatever the budget
FAINTEST = 0.01  # of the mean weight: a shape with less still needs a distance of its own
CELLS_PER_NEW = 2  # of the demand; their radius errs below the trips to the new centers
SPARSEST = 1 / 16  # of a shape: where less is inhabited, sampling gets no finer
# Up to this share of a polygon may lie beyond the roads and count as sea or wilderness. If more
# does, the likelier cause is that the road layer was clipped, and people do live there.
MOST_BEYOND = 2 / 3
SURROUNDINGS = 2  # in a polygon's diameters: roads that are farther away do not surround it
LANDMARKS = 50_000  # points that are enough to show where the roads end
COMPASS = np.radians(np.arange(0, 360, 10))  # the directions in which roads are looked for


@dataclass(frozen=True)
class Needs:
    """The features that are too large for one point, and what each should get."""

    features: Ints
    counts: Floats  # of samples
    finest: Floats  # the sides between which its cells must be
    coarsest: Floats


@dataclass(frozen=True)
class Reach:
    """The ground from which a trip can start."""

    includes: Callable[[Floats], Mask]  # tests (n, d) points
    roads: Floats  # (v, d) points along the roads


def needs_of(centroids: Problem, diameters: Floats, progress: Progress) -> Needs:
    """For the problem in which each feature is one point, in straight lines."""
    given, sites = centroids.given, centroids.sites
    trips = np.maximum(_trips(centroids, progress) - diameters, 0)
    light = given.weights <= LIGHT * given.weights.sum()
    large = np.flatnonzero(diameters > trips * np.where(light, SMALL, FINEST))
    trips, diameters = trips[large], diameters[large]

    centers = len(sites.existing) + len(sites.proposed) + centroids.new_count
    budget = BUDGET + PER_CENTER * centers
    # A shape's error grows with its weight and size, and falls as one over its samples.
    claims = np.sqrt(np.maximum(given.weights[large], FAINTEST * given.weights.mean()) * diameters)
    counts = min(budget, LARGEST_BUDGET) * claims / (claims.sum() or 1)
    return Needs(large, counts, FINEST * trips, np.maximum(SMALL * trips, diameters / LEAST_ACROSS))


def samples_for(
    needs: Needs,
    outlines: Outlines,
    scales: Floats,
    to_space: ToSpace,
    reach: Reach | None,
    progress: Progress = SILENT,
) -> Samples:
    """Samples of the shapes, which have (m, 2) `scales`.

    With a `reach`, uninhabited ground gets none, and sizes are shares of the whole shape.
    """

    def drawn(counts: Floats) -> Samples:
        sides = outlines.cell_sides(counts, scales).clip(needs.finest, needs.coarsest)
        return sample(outlines, np.where(sides > 0, sides, 1)[:, None] / scales, to_space)

    found = drawn(needs.counts)
    if reach is None:
        return found
    is_polygon = outlines.dimensions == POLYGON
    inhabited = _find_inhabited(found, is_polygon, to_space, reach, progress)
    shares = _share_of_shapes(found, inhabited, len(scales))
    if shares.min() < 1 / 2:
        found = drawn(needs.counts / np.maximum(shares, SPARSEST))
        inhabited = _find_inhabited(found, is_polygon, to_space, reach, progress)
    sizes = found.sizes / sums_by(found.owners, found.sizes)[found.owners]
    # One sample stands for a polygon that is wholly out of reach, since its centroid may be within.
    firsts = least_by(found.owners, 1.0 - inhabited)
    lone = firsts[~inhabited[firsts]]
    inhabited[lone], sizes[lone] = True, 1
    return Samples(found.xy[inhabited], sizes[inhabited], found.owners[inhabited])


def _find_inhabited(
    samples: Samples, is_polygon: Mask, to_space: ToSpace, reach: Reach, progress: Progress
) -> Mask:
    """Which samples hold demand. Those among them that are out of reach will be unserved.

    A polygon's ground that is out of reach is empty if roads surround it, like a forest. Ground
    beyond the roads is empty too, like the sea, unless it is most of the polygon. Lines and
    multipoints say exactly where their demand is, so no part of them is empty.
    """
    points, count = to_space(samples.xy, samples.owners), len(is_polygon)
    near = reach.includes(points)
    inhabited, near_shares = (
        near | ~is_polygon[samples.owners],
        _share_of_shapes(samples, near, count),
    )
    doubtful = np.flatnonzero(is_polygon & (near_shares > 0) & (near_shares < 1 - MOST_BEYOND))
    if not len(doubtful):
        return inhabited
    order = np.argsort(morton_codes(reach.roads), kind="stable")
    landmarks = reach.roads[order[:: len(order) // LANDMARKS + 1]]
    for polygon in doubtful:
        progress()
        rows = slice(*np.searchsorted(samples.owners, [polygon, polygon + 1]))
        beyond = ~near[rows] & ~_are_surrounded(points[rows], landmarks)
        if np.average(beyond, weights=samples.sizes[rows]) > MOST_BEYOND:
            inhabited[rows] |= beyond
    return inhabited


def _are_surrounded(points: Floats, landmarks: Floats) -> Mask:
    """Which of one polygon's points lie in the convex hull of the landmarks around it."""
    middle, diameter = points.mean(axis=0), np.linalg.norm(np.ptp(points, axis=0))
    points, landmarks = points - middle, landmarks - middle
    landmarks = landmarks[squared_lengths(landmarks) <= (SURROUNDINGS * diameter) ** 2]
    # On the Earth points have three coordinates. Their two main axes span the local horizon.
    both = np.vstack([points, landmarks])
    horizon = np.linalg.eigh(both.T @ both)[1][:, -2:]
    directions = horizon @ np.array([np.cos(COMPASS), np.sin(COMPASS)])
    farthest = (landmarks @ directions).max(axis=0, initial=-np.inf)
    return (points @ directions <= farthest).all(axis=1)


def _share_of_shapes(samples: Samples, which: Mask, count: int) -> Floats:
    """How much of each of `count` shapes these samples are, from 0 to 1."""
    sizes = np.maximum(sums_by(samples.owners, samples.sizes, count), np.finfo(float).tiny)
    return sums_by(samples.owners, samples.sizes * which, count) / sizes


def _trips(centroids: Problem, progress: Progress) -> Floats:
    """A low guess at each feature's trip, before any center is placed."""
    points, sites, demand = centroids.given.points, centroids.sites, centroids.demand
    known = sites.points[np.append(sites.existing, sites.proposed)]
    trips = nearest(points, known, progress)[1] if len(known) else np.full(len(points), np.inf)
    # A proposal is compared with as many centers that may stand elsewhere.
    if new := centroids.new_count + len(sites.proposed):
        (starts,) = split_into_cells(demand, [CELLS_PER_NEW * new], progress.at(1))
        summary = build_coreset(demand, starts)
        squares = squares_from_means(demand, starts, summary.points)
        radii = np.sqrt(np.add.reduceat(demand.weights * squares, starts) / summary.weights)
        cell, apart = nearest(points, summary.points, progress.at(1))
        trips = np.minimum(trips, np.maximum(radii[cell], apart))
    return trips
