"""The minimum enclosing circle, and circles of a given radius through two points."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats
from .space import Space
from .vectors import dot, norm, unit

MAX_PIVOTS = 100  # About ten are needed. Without a limit, rounding could cycle for ever.


def find_one_center(points: Floats, existing_distance: Floats, start: Floats) -> Floats:
    """Find the center of the minimum enclosing circle of (n, d) points, after Elzinga and Hearn.

    1. Add the point with the longest trip to the support set, the points that define the circle.
    2. Find the minimum enclosing circle of that set, and drop the points that are inside it.
    3. Repeat until no trip is longer than the radius.

    A trip counts as at most the point's `existing_distance`. With that cap the method is a
    heuristic, whose result is never worse than `start`.
    """
    center, best, best_radius = start, start, np.inf
    barycentric: Floats = np.zeros(0)
    support, radius = points[:0], 0.0
    for _ in range(MAX_PIVOTS):
        trips = np.minimum(norm(points - center), existing_distance)
        worst = trips.argmax()
        if trips[worst] < best_radius:
            best, best_radius = center, trips[worst]
        if trips[worst] <= radius * (1 + 1e-10):
            break
        barycentric = np.append(barycentric, 0.0 if len(support) else 1.0)
        support, barycentric = _reduce_support(np.vstack([support, points[worst]]), barycentric)
        center = support[0] + barycentric @ (support - support[0])
        radius = norm(support - center).max()
    return best


def find_circle_intersections(
    points: Floats, space: Space, radius: float, limit: int, rng: np.random.Generator
) -> Floats:
    """Find the positions that are `radius` from two of the points, or `limit` of them at random.

    This is the circle intersection point set. In the plane, it and the points themselves contain
    an optimal solution of the maximal covering problem (Church 1984).
    """
    if 2 * len(points) > limit:  # All their pairs might not fit in memory.
        points = points[rng.choice(len(points), limit // 2, replace=False)]
    # The margin keeps the pairs whose circles only just touch. They get their midpoint.
    pairs = cKDTree(points).query_pairs(2 * radius * (1 + 1e-4), output_type="ndarray")
    pairs = pairs[np.lexsort(pairs.T)]
    if 2 * len(pairs) > limit:
        pairs = pairs[rng.choice(len(pairs), limit // 2, replace=False)]
    start, end = points[pairs[:, 0]], points[pairs[:, 1]]
    midpoints, along = space.project((start + end) / 2), unit(end - start)

    # A short random step gives a tangent of the surface, and Gram-Schmidt makes it perpendicular
    # to the pair. The second pass removes the rounding of the first.
    nudges = 1e-3 * radius * rng.standard_normal(start.shape)
    across: Floats = space.project(midpoints + nudges) - midpoints
    for _ in range(2):
        across = unit(across - along * dot(across, along)[:, None])

    # Pythagoras gives the height above the midpoint. Later passes correct for the Earth's curve.
    centers, sides = np.stack([midpoints, midpoints]), np.stack([across, -across])
    heights2 = np.zeros(centers.shape[:2])
    for _ in range(4):
        farther = np.maximum(space.distance(centers, start), space.distance(centers, end))
        heights2 = np.maximum(heights2 + radius**2 - farther**2, 0)
        centers = space.project(midpoints + np.sqrt(heights2)[..., None] * sides)
    return np.vstack(list(centers))


def _reduce_support(support: Floats, barycentric: Floats) -> tuple[Floats, Floats]:
    """Keep the points that define the minimum enclosing circle, by an active-set method.

    The (m,) `barycentric` weights give the center as a weighted mean of the (m, d) points. They
    move toward those of the circumcenter, and a point is dropped when its weight reaches 0.
    """
    while len(support) > 1:
        edges = support[1:] - support[0]
        gram = edges @ edges.T
        # The ridge keeps the system solvable when the points are collinear.
        ridge = (1e-13 * gram.trace() or 1) * np.eye(len(edges))
        others = np.linalg.solve(gram + ridge, gram.diagonal() / 2)
        target = np.append(1 - others.sum(), others)
        if (target >= 0).all():
            return support, target
        falling = np.flatnonzero(target < 0)
        steps = barycentric[falling] / (barycentric - target)[falling]
        stays = np.arange(len(support)) != falling[steps.argmin()]
        barycentric = np.maximum(barycentric + steps.min() * (target - barycentric), 0)
        support, barycentric = support[stays], barycentric[stays]
    return support, np.ones(1)
