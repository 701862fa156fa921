"""Minimum enclosing circles and circle intersections, anywhere or within an allowed region."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, squared_lengths
from .segments import SegmentIndex
from .space import Space
from .vectors import dot, norm, unit

MAX_PIVOTS = 100  # About ten are needed. Without a limit, rounding could cycle for ever.
MAX_PAIRS = 500_000  # This bounds the memory for intersecting circles with border segments.
RIM_MARGIN = 1e-6  # Circles are this share too small, so that rounding leaves their rims covered.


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


def find_allowed_one_center(
    space: Space, points: Floats, existing_distance: Floats, start: Floats
) -> Floats:
    """Find an allowed center that makes the longest trip short, and is no worse than `start`.

    1. Solve without the region, by `find_one_center`, and return that center if it is allowed.
    2. Otherwise the optimum is on the border, because the longest trip is convex. Add the
       farthest point to a support set, and find the best border point for that set alone.
    3. Drop the border segments that cannot beat the best center so far, and repeat from 2.
    """
    free = space.project(find_one_center(points, existing_distance, start))
    if space.region is None or space.region.contains(free[None])[0]:
        return free

    def trips(center: Floats) -> Floats:
        return np.minimum(norm(points - center), existing_distance)

    border, center, radius, support = space.region.border, space.confine(free), 0.0, points[:0]
    best = min(start, center, key=lambda each: trips(each).max())
    best_radius = trips(best).max()
    # A better center must be nearer to the point that now has the longest trip.
    segments = border.find_near(points[trips(best).argmax()], best_radius)
    for _ in range(MAX_PIVOTS):
        worst = trips(center).argmax()
        if (longest := trips(center)[worst]) < best_radius:
            best, best_radius = center, longest
        if longest <= radius * (1 + 1e-10) or not len(segments):
            break
        support = np.vstack([support, points[worst]])
        centers, radii = _enclose_from_segments(border, segments, support)
        center, radius = centers[radii.argmin()], radii.min()
        segments = segments[radii < best_radius]
    return space.project(best)


def find_allowed_intersections(
    space: Space, points: Floats, radius: float, limit: int, rng: np.random.Generator
) -> Floats:
    """Find allowed candidate centers for covering the points within `radius`.

    They are the allowed intersections of the circles around the points, those of the circles with
    the border, and some border vertices for parts of the region that no circle cuts. Each kind is
    thinned at random to at most `limit`.
    """
    centers = find_circle_intersections(points, space, radius, limit, rng)
    if space.region is None:
        return centers
    border, near, pair_count = space.region.border, [], 0
    points = points[rng.permutation(len(points))[:limit]]
    for point in points:
        near.append(border.find_near(point, radius))
        if (pair_count := pair_count + len(near[-1])) > MAX_PAIRS:
            break
    segments, middles = np.concatenate(near), points[: len(near)].repeat(list(map(len, near)), 0)
    crossings = _intersect_circles(space, border, segments, middles, radius)
    vertices = border.starts[np.unique(segments)]
    on_border = (rng.permutation(crossings)[:limit], rng.permutation(vertices)[: limit // 4])
    return np.vstack([centers[space.region.contains(centers)], *on_border])


def _enclose_from_segments(
    border: SegmentIndex, segments: Ints, points: Floats
) -> tuple[Floats, Floats]:
    """Find, on each segment, the center and radius of the smallest circle around a few points.

    That center is the projection of a point, or is equally far from two, or is an end.
    """
    along = border.ends[segments] - border.starts[segments]
    offsets, along2 = points[:, None] - border.starts[segments], squared_lengths(along)
    offsets2, dots = squared_lengths(offsets), dot(offsets, along)  # (points, segments)
    ones, others = np.triu_indices(len(points), 1)
    slopes = 2 * (dots[ones] - dots[others])
    equidistant = (offsets2[ones] - offsets2[others]) / np.where(slopes == 0, np.inf, slopes)
    fractions = np.vstack([dots / along2, equidistant]).clip(0, 1)
    radii2 = np.zeros_like(fractions)
    for square, product in zip(offsets2, dots):
        radii2 = np.maximum(radii2, square + fractions * (fractions * along2 - 2 * product))
    best = radii2.argmin(axis=0), np.arange(len(segments))
    return border.interpolate(segments, fractions[best]), np.sqrt(radii2[best])


def _intersect_circles(
    space: Space, border: SegmentIndex, segments: Ints, middles: Floats, radius: float
) -> Floats:
    """Find where each segment crosses the circle of `radius` around its row of `middles`."""
    along = border.ends[segments] - border.starts[segments]
    offsets, along2 = middles - border.starts[segments], squared_lengths(along)
    projected = dot(offsets, along) / along2
    aside2 = squared_lengths(offsets - projected[:, None] * along)
    chords, sides = np.full((2, len(segments)), radius), np.array([[-1], [1]])
    for _ in range(2):  # On the Earth, the second pass allows for a chord being under its arc.
        fractions = projected + sides * np.sqrt(np.maximum(chords**2 - aside2, 0) / along2)
        crossings = space.project(border.starts[segments] + fractions[..., None] * along)
        reached = chords**2 > aside2
        chords = chords * radius / np.maximum(space.distance(crossings, middles), radius / 2)
    return crossings[reached & (fractions >= 0) & (fractions <= 1)]
