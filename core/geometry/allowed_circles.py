"""The problems of `circles.py` when a circle's center must lie in the space's allowed region."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, squared_lengths
from .circles import MAX_PIVOTS, find_circle_intersections, find_one_center
from .segments import SegmentIndex
from .space import Space
from .vectors import dot, norm

MAX_PAIRS = 500_000  # This bounds the memory for intersecting circles with border segments.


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
    for _ in range(
        2
    ):  # On the Earth, the second pass allows for a chord being shorter than its arc.
        fractions = projected + sides * np.sqrt(np.maximum(chords**2 - aside2, 0) / along2)
        crossings = space.project(border.starts[segments] + fractions[..., None] * along)
        reached = chords**2 > aside2
        chords = chords * radius / np.maximum(space.distance(crossings, middles), radius / 2)
    return crossings[reached & (fractions >= 0) & (fractions <= 1)]
