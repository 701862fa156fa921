"""Minimum enclosing circles and circle intersections, anywhere or within an allowed region."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, squared_lengths
from .segments import SegmentIndex
from .space import AXES, ECCENTRICITY2, SHORT_GEODESIC, Ground, Space, arcs_to_chords
from .vectors import dot, norm, unit

MAX_PIVOTS = 100  # About ten are needed. Without a limit, rounding could cycle for ever.
CORRECTIONS = 4  # This many bring a spot to the Earth's surface, even for a continent's circle.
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
    """Find the allowed spots that are `radius` from two of the points, or up to `limit` at random.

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
    if isinstance(space, Ground):
        # With the chord for the Earth's sharpest curve, no spot is too far along the ground.
        sharpest = 1 - ECCENTRICITY2
        radius = sharpest * float(arcs_to_chords(np.array(radius / sharpest)))
    starts, ends = points[pairs.T]
    return space.project(find_rim_spots(space, starts, ends, radius, rng))


def find_rim_spots(
    space: Space, starts: Floats, ends: Floats, radius: float, rng: np.random.Generator
) -> Floats:
    """Find the allowed spots that are `radius` in a straight line from both a start and its end.

    A pair that is too far apart gets its midpoint. A spot may be a little off the Earth's surface.
    """
    middles, halves = (starts + ends) / 2, (ends - starts) / 2
    along, halves2 = unit(halves), squared_lengths(halves)
    # All such spots form a ring around the middle. On the Earth, two of them are on the surface.
    ring2, up, rises = radius**2 - halves2, np.zeros(middles.shape), np.zeros((2, len(middles)))
    if on_earth := isinstance(space, Ground):
        normals = middles / AXES**2
        up += unit(normals - along * dot(normals, along)[:, None])
        rises += (halves2 - ring2) / (2 * np.maximum(norm(middles), radius))
    nudges = rng.standard_normal(middles.shape)
    across = unit(nudges - along * dot(nudges, along)[:, None] - up * dot(nudges, up)[:, None])
    sides = np.stack([across, -across])

    def place() -> Floats:
        asides = np.sqrt(np.maximum(ring2 - rises**2, 0))
        return middles + rises[..., None] * up + asides[..., None] * sides

    # Those rises are right on a sphere, from which the Earth differs only over long distances.
    for _ in range(CORRECTIONS if on_earth and radius > SHORT_GEODESIC else 0):
        rises -= dot((rough := place()) - space.project(rough), up)
    spots = place().reshape(-1, middles.shape[1])
    return spots if space.region is None else spots[space.region.contains(spots)]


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
    return np.vstack([centers, *on_border])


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
