"""The borders of a Voronoi diagram, on a sphere or a plane.

Both are one problem. On a sphere, the site nearest to a direction has the largest dot
product with it. On a plane the same holds for the direction (x, y, 1), once each site is
lifted to (x, y, 1 - (x² + y²) / 2). So borders are the arcs between the normals of
neighbouring faces of the sites' convex hull.
"""

from __future__ import annotations

import numpy as np
from scipy.spatial import ConvexHull

from ..arrays import Floats, Ints, squared_lengths
from ..progress import Progress
from .nearest import nearest
from .space import AXES

# A diagram of this many sites takes a fifth of a second, during which no cancel is heard.
EXACT_SITES = 20_000


def unit(vectors: Floats) -> Floats:
    """The vectors along the last axis, scaled to length 1."""
    return vectors / np.sqrt(squared_lengths(vectors))[..., None]


def lift(points: Floats) -> Floats:
    """(n, 2) planar sites, scaled to about 1, as (n, 3) sites."""
    return np.column_stack([points, 1 - squared_lengths(points) / 2])


def borders(sites: Floats, owners: Ints, window: Floats, step: float) -> tuple[Floats, Ints]:
    """Segments along every border between (n, 3) distinct `sites` of different owners.

    Returns (segments, 2, 3) directions and (segments, 2) rows of the sites on either side.
    The segments cover the cap around the directions in `window`, are at most `step` long, and
    run on a little past a border's ends.
    """
    pairs, arcs = _ridges(sites)
    wanted = owners[pairs[:, 0]] != owners[pairs[:, 1]]
    segments = np.stack([arcs[wanted, :-1], arcs[wanted, 1:]], axis=2).reshape(-1, 2, 3)
    pairs = np.repeat(pairs[wanted], arcs.shape[1] - 1, axis=0)
    middle = unit(window.mean(axis=0) + 1e-12)
    radius = 1.1 * np.sqrt(squared_lengths(window - middle).max())
    short, sides = [segments[:0]], [pairs[:0]]
    while len(segments):
        lengths = np.sqrt(squared_lengths(segments[:, 1] - segments[:, 0]))
        near = np.sqrt(squared_lengths(segments[:, 0] - middle)) <= radius + lengths
        done, long = near & (lengths <= step) & (lengths > 0), near & (lengths > step)
        short.append(segments[done])
        sides.append(pairs[done])
        start, end = segments[long].transpose(1, 0, 2)
        half = unit(start + end)
        segments = np.concatenate([np.stack([start, half], 1), np.stack([half, end], 1)])
        pairs = np.tile(pairs[long], (2, 1))
    return np.concatenate(short), np.concatenate(sides)


def condensed(sites: Floats, owners: Ints, progress: Progress) -> Ints:
    """Rows of enough of the distinct `sites` that each is nearest to one of its own owner.

    This is Hart's condensed nearest neighbour rule (1968). It keeps the sites along the borders.
    """
    kept = np.zeros(len(sites), bool)
    wrong = np.arange(0, len(sites), (len(sites) - 1) // EXACT_SITES + 1)
    while len(wrong):
        kept[wrong] = True
        rows, rest = np.flatnonzero(kept), np.flatnonzero(~kept)
        wrong = rest[owners[rows[nearest(sites[rest], sites[rows], progress)[0]]] != owners[rest]]
    return np.flatnonzero(kept)


def onto_ellipsoid(rays: Floats, one: Floats, other: Floats) -> Floats:
    """Directions on a spherical border, moved to where the ground points are equally far."""
    points, apart, between = AXES * unit(rays / AXES), one - other, (one + other) / 2
    for _ in range(2):
        across = apart - rays * (apart * rays).sum(axis=-1, keepdims=True)
        error = ((points - between) * apart).sum(axis=-1) / squared_lengths(across)
        points = AXES * unit((points - error[..., None] * across) / AXES)
    return points


def neighbours(sites: Floats) -> Ints:
    """(pairs, 2) rows of the sites whose areas touch."""
    return _ridges(sites)[0]


def _ridges(sites: Floats) -> tuple[Ints, Floats]:
    """Pairs of neighbouring sites, and for each a chain of directions along their border."""
    offsets = sites - sites.mean(axis=0)
    _, spreads, axes = np.linalg.svd(np.vstack([offsets, np.zeros((2, 3))]), full_matrices=False)
    if len(sites) < 4 or spreads[2] < 1e-15 * np.sqrt(len(sites)) + 1e-12 * spreads[0]:
        # Sites on one circle have a flat hull, and all their borders meet at its two poles.
        ring = np.argsort(np.arctan2(offsets @ axes[1], offsets @ axes[0]))
        pairs = np.column_stack([ring, np.roll(ring, 1)])[int(len(sites) <= 2) :]
        side = unit(np.cross(sites[pairs[:, 0]] - sites[pairs[:, 1]], axes[2]))
        pole = np.broadcast_to(axes[2], side.shape)
        return pairs, np.stack([pole, side, -pole, -side, pole], axis=1)

    # A city's hull is nearly flat too. Stretching it changes no face and keeps Qhull precise.
    stretch = axes / spreads[:, None]
    hull = ConvexHull(offsets @ stretch.T)
    normals = unit(hull.equations[:, :3] @ stretch)
    face, corner = np.nonzero(hull.neighbors > np.arange(len(normals))[:, None])
    opposite, one, other = (hull.simplices[face, (corner + turn) % 3] for turn in range(3))
    start, end = normals[face], normals[hull.neighbors[face, corner]]
    onward = unit(np.cross(sites[one] - sites[other], start))
    onward *= np.where((onward * (sites[one] - sites[opposite])).sum(axis=1) < 0, -1, 1)[:, None]
    half = np.arctan2(np.linalg.norm(end - start, axis=1), np.linalg.norm(end + start, axis=1))
    # The Earth's flattening moves a corner by less than this, so the borders still cross there.
    past = 0.01 * np.linalg.norm(np.array([start, end]) - unit(sites[one]), axis=2)
    # So does rounding, which moves it the more, the closer together the sites are.
    past += np.minimum(1e-14 / (np.linalg.norm(sites[one] - sites[other], axis=1) + 1e-300), 1e-3)
    angles = np.column_stack([-past[0], half, 2 * half + past[1]])[..., None]
    before, middle, after = (
        np.cos(angles) * start[:, None] + np.sin(angles) * onward[:, None]
    ).transpose(1, 0, 2)
    return np.column_stack([one, other]), np.stack([before, start, middle, end, after], axis=1)
