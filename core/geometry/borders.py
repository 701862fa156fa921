"""The circles of `circles.py`, where their middle must stay within the space's region."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, squared_lengths
from .circles import MOST_PIVOTS, one_center, rim_centers
from .segments import SegmentIndex
from .space import Space

MOST_PAIRS = 500_000  # of a circle and a segment of the border, in one round of rim spots
CORRECTIONS = 2  # on the ground, the second makes up for a chord being shorter than its arc


def one_center_in(space: Space, points: Floats, fallback: Floats, start: Floats) -> Floats:
    """An allowed spot from which the farthest of `points` is near. See `one_center`.

    The longest trip never falls on the way from the free best, so if that is out of bounds, the
    best is on the border. It is found for a few of the points, and the farthest is added.
    """
    middle = space.project(one_center(points, fallback, start))
    if space.region is None or space.region.contains(middle[None])[0]:
        return middle

    def trips(center: Floats) -> Floats:
        return np.minimum(np.sqrt(squared_lengths(points - center)), fallback)

    border, center, radius, rim = space.region.border, space.confine(middle), 0.0, points[:0]
    best = min(start, center, key=lambda spot: trips(spot).max())
    least = trips(best).max()
    segments = border.near(points[trips(best).argmax()], least)  # no other spot shortens that trip
    for _ in range(MOST_PIVOTS):
        worst = trips(center).argmax()
        if (longest := trips(center)[worst]) < least:
            best, least = center, longest
        if longest <= radius * (1 + 1e-10) or not len(segments):
            break
        rim = np.vstack([rim, points[worst]])
        spots, radii = _least_radii(border, segments, rim)
        center, radius = spots[radii.argmin()], radii.min()
        segments = segments[radii < least]
    return space.project(best)


def rim_centers_in(
    space: Space, points: Floats, radius: float, most: int, rng: np.random.Generator
) -> Floats:
    """Allowed spots that hold whatever an allowed circle holds. See `rim_centers`.

    Beside the spots that are `radius` from two points, these are where the border is that far
    from one, and some corners, for a part of the region that no circle cuts.
    """
    spots = rim_centers(points, space, radius, most, rng)
    if space.region is None:
        return spots
    border, found, pairs = space.region.border, [], 0
    for point in points[rng.permutation(len(points))[:most]]:
        found.append((point, border.near(point, radius)))
        if (pairs := pairs + len(found[-1][1])) > MOST_PAIRS:
            break
    middles = np.repeat([point for point, _ in found], [len(each) for _, each in found], axis=0)
    segments = np.concatenate([each for _, each in found])
    cuts = _cuts(space, border, segments, middles, radius)
    corners = border.starts[np.unique(segments)]
    on_border = (rng.permutation(cuts)[:most], rng.permutation(corners)[: most // 4])
    return np.vstack([spots[space.region.contains(spots)], *on_border])


def _least_radii(border: SegmentIndex, segments: Ints, rim: Floats) -> tuple[Floats, Floats]:
    """On each segment, the spot from which the farthest of a few points is nearest, and how far.

    That is the foot of one of the points, or where two are equally far, or an end.
    """
    along = border.ends[segments] - border.starts[segments]
    offsets, lengths = rim[:, None] - border.starts[segments], squared_lengths(along)
    squares, ahead = squared_lengths(offsets), np.einsum("rsd,sd->rs", offsets, along)
    ones, others = np.triu_indices(len(rim), 1)
    slopes = 2 * (ahead[ones] - ahead[others])
    ties = (squares[ones] - squares[others]) / np.where(slopes == 0, np.inf, slopes)
    fractions = np.vstack([ahead / lengths, ties]).clip(0, 1)
    farthest = np.zeros_like(fractions)
    for square, lead in zip(squares, ahead):
        farthest = np.maximum(farthest, square + fractions * (fractions * lengths - 2 * lead))
    best = farthest.argmin(axis=0), np.arange(len(segments))
    return border.at(segments, fractions[best]), np.sqrt(farthest[best])


def _cuts(
    space: Space, border: SegmentIndex, segments: Ints, middles: Floats, radius: float
) -> Floats:
    """Where each segment crosses the circle about its middle."""
    along = border.ends[segments] - border.starts[segments]
    offsets, lengths = middles - border.starts[segments], squared_lengths(along)
    feet = np.einsum("sd,sd->s", offsets, along) / lengths
    aside = squared_lengths(offsets - feet[:, None] * along)
    chords, sides = np.full((2, len(segments)), radius), np.array([[-1], [1]])
    for _ in range(CORRECTIONS):
        fractions = feet + sides * np.sqrt(np.maximum(chords**2 - aside, 0) / lengths)
        spots = space.project(border.starts[segments] + fractions[..., None] * along)
        reached = chords**2 > aside
        chords = chords * radius / np.maximum(space.distance(spots, middles), radius / 2)
    return spots[reached & (fractions >= 0) & (fractions <= 1)]
