"""The edges of a Voronoi diagram on a sphere or a plane, from a convex hull.

On a sphere, the generator nearest to a direction has the largest dot product with it. On a plane
the same holds for the direction (x, y, 1), once each generator is lifted onto the paraboloid
(x, y, 1 - (x² + y²) / 2). In both cases the Voronoi vertices are the normals of the faces of the
generators' convex hull, and the edges are the arcs between the normals of adjacent faces.
"""

from __future__ import annotations

import numpy as np
from scipy.spatial import ConvexHull

from ..arrays import Floats, Ints, squared_lengths
from ..progress import Progress
from .nearest import find_nearest
from .space import AXES
from .vectors import dot, norm, unit

# More generators than this are thinned first, because Qhull cannot be canceled while it runs.
MOST_GENERATORS = 20_000


def lift_to_paraboloid(points: Floats) -> Floats:
    """Lift (n, 2) planar points, scaled to about 1, to (n, 3) generators on the paraboloid."""
    return np.column_stack([points, 1 - squared_lengths(points) / 2])


def trace_voronoi_edges(
    generators: Floats, owners: Ints, window: Floats, step: float
) -> tuple[Floats, Ints]:
    """Trace the Voronoi edges between (n, 3) distinct generators that have different `owners`.

    1. Take each edge as a chain of segments, which runs a little past both of its vertices.
    2. Drop the segments outside the spherical cap around the (w, 3) directions in `window`.
    3. Halve those that are longer than `step`, and repeat from 2.

    Returns the segments as (s, 2, 3) directions, and the (s, 2) generators on either side.
    """
    pairs, arcs = find_voronoi_edges(generators)
    wanted = owners[pairs[:, 0]] != owners[pairs[:, 1]]
    segments = np.stack([arcs[wanted, :-1], arcs[wanted, 1:]], axis=2).reshape(-1, 2, 3)
    pairs = np.repeat(pairs[wanted], arcs.shape[1] - 1, axis=0)
    middle = unit(window.mean(axis=0) + 1e-12)
    radius = 1.1 * norm(window - middle).max()
    short, sides = [segments[:0]], [pairs[:0]]
    while len(segments):
        lengths = norm(segments[:, 1] - segments[:, 0])
        near = norm(segments[:, 0] - middle) <= radius + lengths
        done, long = near & (lengths <= step) & (lengths > 0), near & (lengths > step)
        short.append(segments[done])
        sides.append(pairs[done])
        start, end = segments[long].transpose(1, 0, 2)
        half = unit(start + end)
        segments = np.concatenate([np.stack([start, half], 1), np.stack([half, end], 1)])
        pairs = np.tile(pairs[long], (2, 1))
    return np.concatenate(short), np.concatenate(sides)


def condense(generators: Floats, owners: Ints, progress: Progress) -> Ints:
    """Select enough of the distinct generators that the nearest selected one has the right owner.

    This is Hart's condensed nearest neighbour rule (1968): start from an even sample, and add the
    generators that it gets wrong until none is left. Returns their indices.
    """
    kept = np.zeros(len(generators), bool)
    wrong = np.arange(0, len(generators), (len(generators) - 1) // MOST_GENERATORS + 1)
    while len(wrong):
        kept[wrong] = True
        rows, rest = np.flatnonzero(kept), np.flatnonzero(~kept)
        nearest = rows[find_nearest(generators[rest], generators[rows], progress)[0]]
        wrong = rest[owners[nearest] != owners[rest]]
    return np.flatnonzero(kept)


def move_onto_ellipsoid(rays: Floats, one: Floats, other: Floats) -> Floats:
    """Move directions on a sphere's Voronoi edge to the ellipsoid's bisector of two points."""
    points, apart, between = AXES * unit(rays / AXES), one - other, (one + other) / 2
    for _ in range(2):
        across = apart - rays * dot(apart, rays)[..., None]
        error = dot(points - between, apart) / squared_lengths(across)
        points = AXES * unit((points - error[..., None] * across) / AXES)
    return points


def find_voronoi_edges(generators: Floats) -> tuple[Ints, Floats]:
    """Find the (p, 2) pairs of neighbours, and (p, 5, 3) directions along the edge of each."""
    offsets = generators - generators.mean(axis=0)
    _, spreads, axes = np.linalg.svd(np.vstack([offsets, np.zeros((2, 3))]), full_matrices=False)
    if len(generators) < 4 or spreads[2] < 1e-15 * np.sqrt(len(generators)) + 1e-12 * spreads[0]:
        # Generators on one circle have a flat hull, and all their edges meet at its two poles.
        ring = np.argsort(np.arctan2(offsets @ axes[1], offsets @ axes[0]))
        pairs = np.column_stack([ring, np.roll(ring, 1)])[int(len(generators) <= 2) :]
        side = unit(np.cross(generators[pairs[:, 0]] - generators[pairs[:, 1]], axes[2]))
        pole = np.broadcast_to(axes[2], side.shape)
        return pairs, np.stack([pole, side, -pole, -side, pole], axis=1)

    # A city's hull is nearly flat. Stretching it changes no face and keeps Qhull precise.
    stretch = axes / spreads[:, None]
    hull = ConvexHull(offsets @ stretch.T)
    normals = unit(hull.equations[:, :3] @ stretch)
    face, corner = np.nonzero(hull.neighbors > np.arange(len(normals))[:, None])
    opposite, one, other = (hull.simplices[face, (corner + turn) % 3] for turn in range(3))
    start, end = normals[face], normals[hull.neighbors[face, corner]]
    apart = generators[one] - generators[other]
    onward = unit(np.cross(apart, start))
    onward[dot(onward, generators[one] - generators[opposite]) < 0] *= -1
    half = np.arctan2(norm(end - start), norm(end + start))
    # Each edge runs past its vertices by as much as the Earth's flattening can move them, so that
    # the edges still cross on the ellipsoid.
    past = 0.01 * norm(np.array([start, end]) - unit(generators[one]))
    # Rounding moves a vertex too, and the more so the closer together the generators are.
    past += np.minimum(1e-14 / (norm(apart) + 1e-300), 1e-3)
    angles = np.array([-past[0], half, 2 * half + past[1]])[..., None]
    before, middle, after = np.cos(angles) * start + np.sin(angles) * onward
    return np.column_stack([one, other]), np.stack([before, start, middle, end, after], axis=1)
