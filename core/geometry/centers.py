"""Moving centers to the best spot for their places: the mean, or the geometric median."""

from __future__ import annotations

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints, group_sums, run_starts, squared_lengths, sums_by
from .places import Places

# Any step under twice Weiszfeld's still lowers the total (Ostresh 1978), and gets there sooner.
OVER_RELAXATION = 1.8
# A center has arrived when the net pull on it is below this share of its demand.
SETTLED = 1e-5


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
    moving &= np.minimum(step_total, snap_total) < sums(weights * distances) * (1 - 1e-12)
    return np.where(moving[:, None], best, centers)
