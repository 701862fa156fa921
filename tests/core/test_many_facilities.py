"""A few new centers beside thousands of facilities, of which the search looks closely at few."""

import numpy as np
import pytest

from fckmeans.core import fc_kmeans, fc_kmeans2
from fckmeans.core.progress import SILENT
from fckmeans.core.solvers.kmeans.fc_kmeans import run_lloyd, start_fc_kmeans
from fckmeans.core.solvers.kmeans.seeding import draw_kmeans_plus_plus
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import planar

METHODS = pytest.mark.parametrize("method", [fc_kmeans, fc_kmeans2])


@pytest.mark.parametrize(("fixed_count", "count"), [(1, 3), (70, 1), (600, 5), (600, 200)])
def test_the_bounds_drop_none_of_the_farthest_centers(fixed_count, count):
    rng = np.random.default_rng(fixed_count + count)
    points, fixed = rng.random((2000, 2)) + 1e6, rng.random((fixed_count, 2)) ** 2 + 1e6
    demand = planar(points, fixed).demand
    free = demand.ignoring_existing()
    drawn = draw_kmeans_plus_plus(free, fixed_count + count, np.random.default_rng(0), SILENT)
    expected = naive.farthest(run_lloyd(free, drawn, 300, SILENT).centers, fixed, count)
    found = start_fc_kmeans(demand, fixed, count, 300, np.random.default_rng(0), SILENT)
    assert set(map(tuple, found)) == set(map(tuple, expected))


@METHODS
def test_even_demand_gains_nearly_as_much_as_by_trying_every_place(method):
    rng = np.random.default_rng(0)
    points, fixed = rng.random((6000, 2)), rng.random((1500, 2))
    costs = method(points, fixed, 0).distances ** 2
    before, tried = costs.sum(), points[np.argsort(-costs)[:1000]]
    offers = ((tried[:, None] - points) ** 2).sum(axis=2)
    for _ in range(3):
        costs = np.minimum(costs, offers[np.minimum(costs, offers).sum(axis=1).argmin()])
    assert before - method(points, fixed, 3).sse > 0.95 * (before - costs.sum())


@METHODS
def test_a_gap_is_found_though_each_facility_around_it_serves_little(method):
    rng = np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, 500, endpoint=False)
    ring = 1000 * np.column_stack([np.cos(angles), np.sin(angles)])
    villages = 10_000 + 1e6 * rng.random((1000, 2))
    homes = np.repeat(villages, 10, axis=0) + rng.normal(0, 1500, (10_000, 2))
    points = np.vstack([rng.normal(0, 100, (1500, 2)), homes])
    assert np.linalg.norm(method(points, np.vstack([ring, villages]), 1).centers[-1]) < 50


def test_the_order_of_the_facilities_changes_nothing():
    rng = np.random.default_rng(1)
    points, fixed = rng.random((4000, 2)), rng.random((800, 2))
    one, other = (fc_kmeans2(points, each, 3).centers[-3:] for each in (fixed, fixed[::-1]))
    np.testing.assert_array_equal(one, other)
