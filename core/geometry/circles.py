"""Circles around points: the smallest that holds them, and those of a radius through two."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, squared_lengths
from .space import Space

RIDGE = 1e-13  # keeps the system solvable when the points on the rim are dependent
MOST_PIVOTS = 100  # a ball is known after about ten; rounding could go round for ever
CORRECTIONS = 4  # on the ground, each makes the distance to the rim far more exact
TANGENT = 1e-4  # in radii: two points that a circle only just holds get their midpoint
STRIDE = 1e-3  # in radii: short enough that a step on the ground is a tangent


def one_center(points: Floats, fallback: Floats, start: Floats) -> Floats:
    """A spot from which the farthest of `points` is near, if none counts past its `fallback`.

    Without fallbacks that is the middle of the smallest enclosing ball. The farthest point is put
    on the rim again and again, after Elzinga and Hearn. The spot is no worse than `start`.
    """
    center, best, least = start, start, np.inf
    shares: Floats = np.zeros(0)
    rim, radius = points[:0], 0.0
    for _ in range(MOST_PIVOTS):
        trips = np.minimum(np.sqrt(squared_lengths(points - center)), fallback)
        worst = trips.argmax()
        if trips[worst] < least:
            best, least = center, trips[worst]
        if trips[worst] <= radius * (1 + 1e-10):
            break
        rim = np.vstack([rim, points[worst]])
        rim, shares = _ball(rim, np.append(shares, 0.0 if len(shares) else 1.0))
        center = rim[0] + shares @ (rim - rim[0])
        radius = np.sqrt(squared_lengths(rim - center).max())
    return best


def rim_centers(
    points: Floats, space: Space, radius: float, most: int, rng: np.random.Generator
) -> Floats:
    """Spots that are `radius` from two of the points: all of them, or about `most` at random.

    In the plane, whatever one circle holds, one about such a spot or a point holds (Church 1984).
    """
    if 2 * len(points) > most:  # all their pairs would not fit
        points = points[rng.choice(len(points), most // 2, replace=False)]
    pairs = cKDTree(points).query_pairs(2 * radius * (1 + TANGENT), output_type="ndarray")
    pairs = pairs[np.lexsort(pairs.T)]
    if 2 * len(pairs) > most:
        pairs = pairs[rng.choice(len(pairs), most // 2, replace=False)]
    start, end = points[pairs[:, 0]], points[pairs[:, 1]]
    middles, along = space.project((start + end) / 2), _unit(end - start)
    nudges = STRIDE * radius * rng.standard_normal(start.shape)
    across: Floats = space.project(middles + nudges) - middles
    for _ in range(2):  # what is left of a direction that was nearly `along` is mostly rounding
        across = _unit(across - along * np.einsum("nd,nd->n", across, along)[:, None])
    centers, sides = np.stack([middles, middles]), np.stack([across, -across])
    squares = np.zeros(centers.shape[:2])
    for _ in range(CORRECTIONS):
        farther = np.maximum(space.distance(centers, start), space.distance(centers, end))
        squares = np.maximum(squares + radius**2 - farther**2, 0)
        centers = space.project(middles + np.sqrt(squares)[..., None] * sides)
    return np.vstack(list(centers))


def _ball(rim: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """The points that hold the smallest ball in place, and its middle as their weighted mean."""
    while len(rim) > 1:
        edges = rim[1:] - rim[0]
        gram = edges @ edges.T
        ridge = (RIDGE * gram.trace() or 1) * np.eye(len(edges))
        others = np.linalg.solve(gram + ridge, gram.diagonal() / 2)
        target = np.append(1 - others.sum(), others)
        if (target >= 0).all():
            return rim, target
        # Move toward the middle of the sphere through them all, until one has no share left.
        falling = np.flatnonzero(target < 0)
        steps = shares[falling] / (shares - target)[falling]
        stays = np.arange(len(rim)) != falling[steps.argmin()]
        rim, shares = rim[stays], np.maximum(shares + steps.min() * (target - shares), 0)[stays]
    return rim, np.ones(1)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt(squared_lengths(vectors)), 1e-300)[:, None]
