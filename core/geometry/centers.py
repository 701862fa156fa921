"""Moving centers to the best spot for their places: the mean, or the geometric median."""

from __future__ import annotations

from typing import Callable

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, group_sums, run_starts, squared_lengths, sums_by
from .places import Places
from .space import upward

# Any step under twice Weiszfeld's still lowers the total (Ostresh 1978), and gets there sooner.
OVER_RELAXATION = 1.8
# A center has arrived when the net pull on it is below this share of its demand.
SETTLED = 1e-5
LEAST_GAIN = 1e-12  # a step that saves a smaller share may owe it to rounding


def to_means(places: Places, labels: Ints, centers: Floats) -> Floats:
    """Lloyd's step: each center that has places goes to their weighted mean."""
    # Neighbouring rows mostly share a label, so whole runs are summed first.
    starts = run_starts(labels)
    runs = np.add.reduceat(places.moments, starts, axis=1)
    sums = group_sums(labels[starts] - NO_CENTER, runs.T, len(centers) + 1)[1:]
    busy = sums[:, -1] > 0
    moved = centers.copy()
    means = places.space.project(places.points[0] + sums[busy, :-1] / sums[busy, -1:])
    # The sum of squares grows with the distance from the mean alone, so this is the exact best.
    moved[busy] = places.space.confine(means)
    return moved


def toward_medians(places: Places, labels: Ints, centers: Floats) -> Floats:
    """Weiszfeld's step for each center; one that has arrived stays as it is, to the bit.

    The step only creeps toward a median that lies on a place, so each center's
    closest place is tried as well, and the cheaper of the two is taken.
    """
    served = np.flatnonzero(labels != NO_CENTER)
    if not len(served):
        return centers
    points, weights, labels = places.points.take(served, 0), places.weights[served], labels[served]
    count, starts = len(centers), run_starts(labels)
    owners = labels[starts]

    def sums(values: Floats) -> Floats:
        return sums_by(owners, np.add.reduceat(values, starts), count)

    def totals(spots: Floats) -> Floats:
        return sums(weights * np.sqrt(squared_lengths(points - spots.take(labels, 0))))

    offsets = points - centers.take(labels, 0)
    distances = np.sqrt(squared_lengths(offsets))
    on_center = distances <= places.space.resolution(centers)
    pulls = weights / np.where(on_center, np.inf, distances)
    force = group_sums(owners, np.add.reduceat(offsets * pulls[:, None], starts), count)
    stiffness = np.maximum(sums(pulls), 1e-300)[:, None]
    step = places.space.project(centers + force / stiffness) - centers

    # Demand under the center holds it back by its weight (Vardi and Zhang 2000).
    pull = np.sqrt(squared_lengths(step * stiffness))
    net_pull = pull - sums(weights * on_center)
    moving = net_pull > SETTLED * sums(weights)
    share = OVER_RELAXATION * net_pull / np.where(moving, pull, np.inf)
    stepped = places.space.project(centers + share[:, None] * step)

    least = np.full(count, np.inf)
    np.minimum.at(least, owners, np.minimum.reduceat(distances, starts))
    closest = np.flatnonzero(distances == least[labels])
    snapped = centers.copy()
    snapped[labels[closest]] = points[closest]

    if places.space.region is not None:
        # Only the plain step is sure to gain at a border: the longer one may leap a gap.
        plain = places.space.project(centers + share[:, None] / OVER_RELAXATION * step)
        plain, stepped, snapped = places.space.confine(np.stack([plain, stepped, snapped]))
        stepped = np.where((totals(plain) < totals(stepped))[:, None], plain, stepped)
        # The border bears the rest of the pull.
        pull = np.sqrt(squared_lengths((stepped - centers) * stiffness))
        stepped = np.where((pull > SETTLED * sums(weights))[:, None], stepped, centers)

    step_total, snap_total = totals(stepped), totals(snapped)
    best = np.where((snap_total <= step_total)[:, None], snapped, stepped)
    moving &= np.minimum(step_total, snap_total) < sums(weights * distances) * (1 - LEAST_GAIN)
    return np.where(moving[:, None], best, centers)


def along_geodesics(
    places: Places,
    labels: Ints,
    centers: Floats,
    step: Callable[[Places, Ints, Floats], Floats],
    cost: Callable[[Floats], Floats],
) -> Floats:
    """A planar `step`, taken on each center's own azimuthal equidistant map of the Earth.

    That map is true to the trips as they are and overstates those from anywhere else, so what
    is gained on it is gained on the ground. A center that gains nothing stays, to the bit.
    """
    served = np.flatnonzero(labels != NO_CENTER)
    if not len(served):
        return centers
    points, weights, labels = places.points[served], places.weights[served], labels[served]
    space, starts = places.space, places.space.project(centers)
    homes, ups = starts[labels], upward(starts)[labels]
    lengths, offsets = space.distance(points, homes), points - homes
    offsets -= ups * np.einsum("nd,nd->n", offsets, ups)[:, None]
    offsets *= (lengths / np.maximum(np.sqrt(squared_lengths(offsets)), 1e-300))[:, None]
    moved = space.project(step(Places.of(homes + offsets, weights), labels, starts))
    moved = space.confine(moved)
    before, after = (
        sums_by(labels, weights * cost(each), len(centers))
        for each in (lengths, space.distance(points, moved[labels]))
    )
    return np.where((after < before * (1 - LEAST_GAIN))[:, None], moved, centers)
