"""Moving centers toward their geometric medians, the spots of least total distance."""

from __future__ import annotations

import numpy as np

from .arrays import Floats, Ints, group_sums, run_starts, squared_lengths, sums_by
from .blocks import FIXED
from .demand import Demand

# Any step under twice Weiszfeld's still lowers the total (Ostresh 1978), and gets there sooner.
STRIDE = 1.8
# A center has arrived when the net pull on it is below this share of its demand.
SETTLED = 1e-5


def toward_medians(demand: Demand, labels: Ints, centers: Floats) -> Floats:
    """One step for each center; a center that has arrived stays as it is, to the bit.

    Weiszfeld's step only creeps toward a median that lies on a place, so each center's
    closest place is tried as well, and the cheaper of the two is taken.
    """
    served = np.flatnonzero(labels != FIXED)
    if not len(served):
        return centers
    points, weights, labels = demand.points.take(served, 0), demand.weights[served], labels[served]
    count, starts = len(centers), run_starts(labels)
    owners = labels[starts]

    def sums(values: Floats) -> Floats:
        return sums_by(owners, np.add.reduceat(values, starts), count)

    def totals(spots: Floats) -> Floats:
        return sums(weights * np.sqrt(squared_lengths(points - spots.take(labels, 0))))

    offsets = points - centers.take(labels, 0)
    distances = np.sqrt(squared_lengths(offsets))
    on_center = distances <= demand.space.resolution(centers)
    pulls = weights / np.where(on_center, np.inf, distances)
    force = group_sums(owners, np.add.reduceat(offsets * pulls[:, None], starts), count)
    stiffness = np.maximum(sums(pulls), 1e-300)[:, None]
    step = demand.space.hold(centers + force / stiffness) - centers

    # Demand under the center holds it back by its weight (Vardi and Zhang 2000).
    pull = np.sqrt(squared_lengths(step * stiffness))
    net_pull = pull - sums(weights * on_center)
    moving = net_pull > SETTLED * sums(weights)
    share = STRIDE * net_pull / np.where(moving, pull, np.inf)
    stepped = demand.space.hold(centers + share[:, None] * step)

    least = np.full(count, np.inf)
    np.minimum.at(least, owners, np.minimum.reduceat(distances, starts))
    closest = np.flatnonzero(distances == least[labels])
    snapped = centers.copy()
    snapped[labels[closest]] = points[closest]

    step_total, snap_total = totals(stepped), totals(snapped)
    best = np.where((snap_total <= step_total)[:, None], snapped, stepped)
    moving &= np.minimum(step_total, snap_total) < sums(weights * distances) * (1 - 1e-12)
    return np.where(moving[:, None], best, centers)
