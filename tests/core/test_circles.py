"""The geometry of circles: the smallest around some points, and those with two on their rim."""

import numpy as np
import pytest

from fckmeans.core.geometry.circles import (
    RIM_MARGIN,
    find_circle_intersections,
    find_one_center,
    find_rim_spots,
)
from fckmeans.core.geometry.rims import RimSweep
from fckmeans.core.geometry.space import GROUND, PLANE
from fckmeans.tests.core import naive


@pytest.mark.parametrize("dimensions", [1, 2, 3, 5])
def test_the_one_center_is_the_smallest_balls_middle(dimensions):
    rng = np.random.default_rng(dimensions)
    points = rng.integers(0, 9, (60, dimensions)).astype(float)
    center = find_one_center(points, np.full(60, np.inf), points[0])
    others = center + 1e-3 * rng.standard_normal((2000, dimensions))
    assert naive.table(points, center[None]).max() <= naive.table(points, others).max(axis=0).min()


@pytest.mark.parametrize("degrees", [0.01, 5, 30])
def test_rim_spots_are_on_the_ground_and_the_radius_from_both_places(degrees):
    points = GROUND.from_degrees(np.array([[29, 41], [29 + degrees, 41 - degrees / 2]]))
    radius = 0.8 * np.linalg.norm(points[0] - points[1])
    spots = find_rim_spots(GROUND, points[:1], points[1:], radius, np.random.default_rng(0))
    spots = GROUND.project(spots)
    assert naive.table(points, spots) == pytest.approx(np.full((2, 2), radius), rel=1e-5)
    assert np.linalg.norm(spots[0] - spots[1]) > radius


def test_small_circles_intersect_at_their_radius_along_the_ground():
    points = GROUND.from_degrees(np.array([[29, 41], [29.01, 41.003]]))
    spots = find_circle_intersections(points, GROUND, 900, 10, np.random.default_rng(0))
    assert GROUND.distance(spots[:, None], points) == pytest.approx(np.full((2, 2), 900), rel=1e-6)
    assert GROUND.distance(*spots) > 900


@pytest.mark.parametrize("degrees", [0.01, 0.6, 1.2, 5, 30])
def test_circle_intersections_are_never_too_far_along_the_ground(degrees):
    rng = np.random.default_rng(0)
    for latitude in np.linspace(-55, 55, 40):
        points = GROUND.from_degrees(rng.uniform(0, degrees, (2, 2)) + np.array([29, latitude]))
        radius = rng.uniform(0.51, 2) * GROUND.distance(points[:1], points[1:])[0]
        spots = find_circle_intersections(points, GROUND, radius, 10, rng)
        shares = GROUND.distance(spots[:, None], points) / radius
        assert 0.998 < shares.min() <= shares.max() < 1 + RIM_MARGIN


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("space", "middle", "spread", "radius"),
    [
        (PLANE, (0, 0), 50, 14),
        (GROUND, (29, 41), 0.05, 1500),
        (GROUND, (180, 0), 0.05, 1500),
        (GROUND, (10, 70), 15, 500_000),
    ],
)
def test_the_sweep_finds_the_heaviest_circle(seed, space, middle, spread, radius):
    rng = np.random.default_rng(seed)
    points, weights = middle + rng.uniform(-spread, spread, (60, 2)), rng.random(60)
    points = points if space is PLANE else GROUND.from_degrees(points)

    def weigh(centers):
        return (weights @ (space.distance(points[:, None], centers) <= radius * (1 + 1e-7))).max()

    every = find_circle_intersections(points, space, radius, 10**6, rng)
    found = RimSweep.of(points, np.arange(60), space, radius).find_heaviest(weights, 1)
    assert weigh(found) == pytest.approx(weigh(every))
