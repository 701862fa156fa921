"""Steps that move each center toward the mean or the geometric median of its places.

Each takes n places, their (n,) labels and the (k, d) centers, and returns the moved centers.
Neighbouring places mostly share a label, so sums are taken over runs of equal labels first.
"""

from __future__ import annotations

from typing import Callable

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, group_sums, run_starts, sums_by
from .places import Places
from .space import AXES
from .vectors import dot, norm, unit

# The Weiszfeld step is lengthened by this factor, to converge sooner. Any factor under 2 still
# lowers the total distance (Ostresh 1978).
OVER_RELAXATION = 1.8
GRADIENT_TOLERANCE = 1e-5  # A center stops when its gradient is under this share of its weight.
MIN_GAIN = 1e-12  # A step that saves a smaller share of the cost may owe that to rounding.


def move_to_means(places: Places, labels: Ints, centers: Floats) -> Floats:
    """Take Lloyd's step: move each center that has places to their weighted mean."""
    starts = run_starts(labels)
    runs = np.add.reduceat(places.moments, starts, axis=1)
    sums = group_sums(labels[starts] - NO_CENTER, runs.T, len(centers) + 1)[1:]
    used = sums[:, -1] > 0
    moved = centers.copy()
    means = places.space.project(places.points[0] + sums[used, :-1] / sums[used, -1:])
    # The sum of squares depends only on the distance from the mean, so the nearest allowed point
    # is the best one.
    moved[used] = places.space.confine(means)
    return moved


def step_toward_medians(places: Places, labels: Ints, centers: Floats) -> Floats:
    """Take one Weiszfeld step for each center. One that has converged stays exactly where it is.

    1. Aim at the mean of the center's places, each weighted by its weight over its distance.
    2. Shorten the step for any weight that lies on the center itself (Vardi and Zhang 2000), and
       lengthen it by OVER_RELAXATION.
    3. Also try the center's closest place, since the step only creeps toward a median on a place.
    4. Confine both to the allowed region, and take the cheaper if it lowers the total distance.
    """
    served = np.flatnonzero(labels != NO_CENTER)
    if not len(served):
        return centers
    points, weights, labels = places.points.take(served, 0), places.weights[served], labels[served]
    space, count, starts = places.space, len(centers), run_starts(labels)
    run_labels = labels[starts]

    def sum_by_center(values: Floats) -> Floats:
        return sums_by(run_labels, np.add.reduceat(values, starts), count)

    def total_distances(moved: Floats) -> Floats:
        return sum_by_center(weights * norm(points - moved.take(labels, 0)))

    offsets = points - centers.take(labels, 0)
    distances = norm(offsets)
    on_center = distances <= space.resolution(centers)
    ratios = weights / np.where(on_center, np.inf, distances)
    descent = group_sums(run_labels, np.add.reduceat(offsets * ratios[:, None], starts), count)
    ratio_sums = np.maximum(sum_by_center(ratios), 1e-300)[:, None]
    step = space.project(centers + descent / ratio_sums) - centers

    gradient, tolerance = norm(step * ratio_sums), GRADIENT_TOLERANCE * sum_by_center(weights)
    net_gradient = gradient - sum_by_center(weights * on_center)
    moving = net_gradient > tolerance
    scale = (OVER_RELAXATION * net_gradient / np.where(moving, gradient, np.inf))[:, None]
    stepped = space.project(centers + scale * step)

    shortest = np.full(count, np.inf)
    np.minimum.at(shortest, run_labels, np.minimum.reduceat(distances, starts))
    closest = np.flatnonzero(distances == shortest[labels])
    snapped = centers.copy()
    snapped[labels[closest]] = points[closest]

    if space.region is not None:
        # At a border only the plain step is sure to gain. The longer one may jump across a gap.
        plain = space.project(centers + scale / OVER_RELAXATION * step)
        plain, stepped, snapped = space.confine(np.stack([plain, stepped, snapped]))
        plain_wins = total_distances(plain) < total_distances(stepped)
        stepped = np.where(plain_wins[:, None], plain, stepped)
        # The gradient need not vanish at a border, so convergence is judged by the confined step.
        gradient = norm((stepped - centers) * ratio_sums)
        stepped = np.where((gradient > tolerance)[:, None], stepped, centers)

    step_cost, snap_cost = total_distances(stepped), total_distances(snapped)
    best = np.where((snap_cost <= step_cost)[:, None], snapped, stepped)
    moving &= np.minimum(step_cost, snap_cost) < sum_by_center(weights * distances) * (1 - MIN_GAIN)
    return np.where(moving[:, None], best, centers)


def step_along_geodesics(
    places: Places,
    labels: Ints,
    centers: Floats,
    step: Callable[[Places, Ints, Floats], Floats],
    cost: Callable[[Floats], Floats],
) -> Floats:
    """Take a planar `step` on the Earth, in each center's own azimuthal equidistant projection.

    That projection is exact for trips from the center and overstates all others, so a gain in it
    is a gain on the ground. A center whose total `cost` does not fall stays exactly where it is.
    """
    served = np.flatnonzero(labels != NO_CENTER)
    if not len(served):
        return centers
    points, weights, labels = places.points[served], places.weights[served], labels[served]
    space, starts = places.space, places.space.project(centers)
    origins, normals = starts[labels], unit(starts / AXES**2)[labels]
    lengths, offsets = space.distance(points, origins), points - origins
    offsets -= normals * dot(offsets, normals)[:, None]
    offsets *= (lengths / np.maximum(norm(offsets), 1e-300))[:, None]
    moved = step(Places.of(origins + offsets, weights), labels, starts)
    moved = space.confine(space.project(moved))
    before = sums_by(labels, weights * cost(lengths), len(centers))
    after = sums_by(labels, weights * cost(space.distance(points, moved[labels])), len(centers))
    return np.where((after < before * (1 - MIN_GAIN))[:, None], moved, centers)
