"""Trips across the globe, against SciPy's optimisers on GeographicLib's geodesics."""

from dataclasses import replace

import numpy as np
import pytest
from geographiclib.geodesic import Geodesic
from scipy.optimize import minimize

from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.rings import Rings
from fckmeans.core.geometry.space import GROUND, Region
from fckmeans.core.model.options import Options, Search
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers.series import solve_series
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core.problems import OBJECTIVES

RNG = np.random.default_rng(5)
CITIES, PEOPLE = RNG.uniform((-150, -45), (150, 65), (18, 2)), RNG.uniform(1, 9, 18)


def problem_of(objective, cities=CITIES, people=PEOPLE, fixed=(), space=GROUND):
    sites = Sites.of(GROUND.from_degrees(np.reshape(fixed, (-1, 2))))
    return build_straight_problem(
        Places.of(GROUND.from_degrees(cities), people, space), sites, objective
    )


def cost(objective, center, rows=slice(None)):
    lon, lat = center
    trips = [
        Geodesic.WGS84.Inverse(np.clip(lat, -90, 90), lon, y, x)["s12"] for x, y in CITIES[rows]
    ]
    return PEOPLE[rows] @ objective.cost(np.array(trips))


def least(objective, start, rows=slice(None)):
    options = {"xatol": 1e-3, "fatol": np.inf}
    return minimize(
        lambda at: cost(objective, at, rows), start, method="Nelder-Mead", options=options
    ).fun


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_one_center_is_the_best_by_geodesics(objective):
    best = min(least(objective, start) for start in CITIES[:6])
    problem = problem_of(objective).with_new_count(1)
    for found in (solve(problem), next(solve_series(problem, Options(), SILENT))):
        assert found.converged
        assert cost(objective, GROUND.to_degrees(found.centers)[0]) < best * (1 + 1e-5)


@pytest.mark.parametrize("search", [Search.STANDARD, Search.NONE])
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_each_of_several_centers_is_the_best_for_its_own_cities(objective, search):
    found = solve(problem_of(objective, fixed=[(0, 0)]).with_new_count(2), Options(search))
    assert found.converged
    for row, center in enumerate(GROUND.to_degrees(found.centers[1:]), 1):
        own = found.labels == row
        assert cost(objective, center, own) <= least(objective, center, own) * (1 + 1e-5)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_each_of_two_full_centers_is_the_best_for_its_own_cities(objective):
    problem, half = problem_of(objective), 0.505 * PEOPLE.sum()
    found = solve(
        replace(problem, sites=problem.sites.with_capacities(half, half)).with_new_count(2)
    )
    assert not found.nearest_served
    for row, center in enumerate(GROUND.to_degrees(found.centers)):
        own = found.labels == row
        assert cost(objective, center, own) <= least(objective, center, own) * (1 + 1e-5)


def test_the_mean_and_the_median_of_two_cities_on_the_equator():
    cities, people = np.array([(0.0, 0), (120, 0)]), np.array([3.0, 1])
    for objective, lon in ((SQUARED_DISTANCE, 30), (TOTAL_DISTANCE, 0)):
        found = solve(problem_of(objective, cities, people).with_new_count(1))
        assert GROUND.to_degrees(found.centers)[0] == pytest.approx([lon, 0], abs=1e-3)


def test_long_trips_keep_to_a_region():
    sea = Rings.of([np.array([(15.0, -60), (35, -60), (35, 60), (15, 60), (15, -60)])])
    space = replace(GROUND, region=Region.of(sea, GROUND, inverted=True, step=0.1))
    cities, people = np.array([(0.0, 0), (120, 0)]), np.array([3.0, 1])
    found = solve(problem_of(SQUARED_DISTANCE, cities, people, space=space).with_new_count(1))
    # By chords the free best is at 19°, and the nearer shore the western one.
    assert GROUND.to_degrees(found.centers)[0] == pytest.approx([35, 0], abs=1e-2)


def test_short_trips_far_apart_stay_on_chords():
    cities = np.vstack([CITIES[:3], CITIES[:3] + 0.3])
    found = solve(problem_of(SQUARED_DISTANCE, cities, None).with_new_count(3))
    points = GROUND.from_degrees(cities)
    means = GROUND.project((points[:3] + points[3:]) / 2)
    assert found.centers[found.labels[:3]] == pytest.approx(means, abs=1e-6)
