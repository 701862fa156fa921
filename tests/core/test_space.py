"""Positions and lengths on the ellipsoid, against GeographicLib."""

import numpy as np
import pytest
from geographiclib.geodesic import Geodesic

from fckmeans.core.geometry.space import GROUND


@pytest.mark.parametrize(
    ("metres", "tolerance"),
    [(10, 1e-6), (5e4, 1e-9), (3e6, 1e-6), (1.939e7, 1e-4), (1.99e7, 1e-4), (1.997e7, 1e-4)],
)
def test_distances_are_geodesic(metres, tolerance):
    rng = np.random.default_rng(0)
    starts = rng.uniform((-180, -90), (180, 90), (300, 2))
    trips = [Geodesic.WGS84.Direct(lat, lon, rng.uniform(0, 360), metres) for lon, lat in starts]
    ends = np.array([(trip["lon2"], trip["lat2"]) for trip in trips])
    found = GROUND.distance(GROUND.from_degrees(starts), GROUND.from_degrees(ends))
    np.testing.assert_allclose(found, metres, rtol=tolerance)


def test_a_point_below_the_surface_rises_straight_up():
    degrees = np.array([(10.0, 45), (-170, -80), (0, 0)])
    lon, lat = np.radians(degrees.T)
    up = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    surface = GROUND.from_degrees(degrees)
    np.testing.assert_allclose(GROUND.project(surface - 5000 * up), surface, atol=1e-3, rtol=0)
    np.testing.assert_allclose(GROUND.to_degrees(surface), degrees, atol=1e-10)


def test_one_place_has_one_point_however_it_is_written():
    one, other = (
        np.array([(180.0, 5), (0, 90), (-10, 3)]),
        np.array([(-180.0, 5), (77, 90), (350, 3)]),
    )
    np.testing.assert_array_equal(GROUND.from_degrees(one), GROUND.from_degrees(other))


def test_the_mean_of_antipodes_is_held_to_the_surface():
    assert np.linalg.norm(GROUND.project(np.zeros((1, 3)))) == pytest.approx(6.37e6, rel=0.01)


def test_antipodes_on_the_equator_are_joined_over_a_pole():
    one, other = GROUND.from_degrees(np.array([(10.0, 0), (-170, 0)]))[:, None]
    assert GROUND.distance(one, other) == pytest.approx(20_003_931, rel=1e-5)


@pytest.mark.parametrize("spread", [0.01, 0.4, 3, 80])
def test_the_table_is_the_geodesic_to_seven_digits_and_never_longer(spread):
    degrees = np.random.default_rng(0).uniform(-spread, spread, (60, 2))
    points = GROUND.from_degrees(degrees)
    exact, table = (
        GROUND.distance(points[:30, None], points[30:]),
        GROUND.table(*np.split(points, 2)),
    )
    np.testing.assert_allclose(table, exact, rtol=3e-7)
    assert (table <= exact + 1e-6).all()


def test_a_table_is_exact_within_a_limit_and_never_too_short_beyond_it():
    points = GROUND.from_degrees(np.random.default_rng(0).uniform(-80, 80, (60, 2)))
    whole, limited = GROUND.table(points, points), GROUND.table(points, points, 3e6)
    np.testing.assert_array_equal(limited[whole <= 3e6], whole[whole <= 3e6])
    assert (limited >= whole).all()
    assert np.isinf(limited).any()
