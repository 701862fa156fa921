"""The parts of the covering solvers, against naive versions."""

from itertools import combinations

import numpy as np
import pytest

from fckmeans.core import CoveredDemand, locate
from fckmeans.core.arrays import sum_marked
from fckmeans.core.geometry.circles import find_circle_intersections
from fckmeans.core.geometry.space import PLANE
from fckmeans.core.model.options import Options
from fckmeans.core.progress import SILENT
from fckmeans.core.solvers.covering import spots
from fckmeans.core.solvers.covering.prices import CoverPrices
from fckmeans.core.solvers.series import solve_series
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import planar


def test_a_cover_prices_every_swap_after_any_swaps():
    rng = np.random.default_rng(0)
    covers, weights = rng.random((50, 10)) < 0.3, rng.integers(1, 9, 50).astype(float)
    cover = CoverPrices(covers, weights, np.arange(3))
    for _ in range(30):
        slot, site = rng.integers(3), rng.choice(np.setdiff1d(np.arange(10), cover.sites))
        held, before = cover.held, weights @ covers[:, cover.sites].any(axis=1)
        promised = held[-1, site] + held[slot, site] - held[slot, cover.sites[slot]]
        cover.swap(slot, site)
        assert weights @ covers[:, cover.sites].any(axis=1) - before == promised


@pytest.mark.parametrize("seed", range(4))
def test_three_free_centers_cover_as_much_as_the_best_rim_spots(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.uniform(0, 100, (18, 2)), rng.integers(1, 9, 18).astype(float)
    every = np.vstack([points, find_circle_intersections(points, PLANE, 14, 10**6, rng)])
    covers = np.unique(naive.table(every, points) <= 14 + 1e-9, axis=0)
    most = max(weights @ (a | b | c) for a, b, c in combinations(covers, 3))
    found = locate(points, (), 3, weights=weights, objective=CoveredDemand(14))
    assert weights @ (found.distances <= 14) == most


def test_a_circle_that_just_holds_a_ring_of_a_grid_is_found():
    points, weights = np.mgrid[:40, :40].reshape(2, -1).T * 10.0, np.ones(1600)
    weights[naive.table(points, np.array([[230.0, 70]]))[:, 0] == 20] = 9
    found = locate(points, (), 1, weights=weights, objective=CoveredDemand(20))
    assert found.centers.tolist() == [[230, 70]]


def test_a_distance_of_zero_takes_the_heaviest_places():
    rng = np.random.default_rng(0)
    points, weights = rng.random((3000, 2)), rng.permutation(3000) + 1.0
    found = locate(points, (), 4, weights=weights, objective=CoveredDemand(0))
    assert sorted(weights[found.distances == 0]) == [2997, 2998, 2999, 3000]


@pytest.mark.parametrize("named", [False, True])
def test_of_equal_covers_the_one_with_least_travel_is_taken(named):
    points = np.column_stack([np.arange(121) * 10.0, np.zeros(121)])
    found = locate(points, (), 1, objective=CoveredDemand(1), candidates=points if named else None)
    assert found.centers == pytest.approx(np.array([[600, 0]]), abs=1)


@pytest.mark.parametrize("named", [False, True])
def test_where_all_is_covered_the_travel_is_the_least(named):
    points, weights, fixed = naive.towns(0, 150)
    how = {"weights": weights, "candidates": points if named else None}
    covering = locate(points, fixed, 4, objective=CoveredDemand(1000), **how)
    shortest = locate(points, fixed, 4, **how)
    assert weights @ covering.distances == pytest.approx(weights @ shortest.distances, rel=1e-3)


def test_a_series_on_coarse_cells_never_covers_less_and_ends_with_all(monkeypatch):
    for name, value in {"LEAST_CELLS": 30, "CELLS_PER_CENTER": 1, "MOST_CELLS": 30}.items():
        monkeypatch.setattr(spots, name, value)
    points = np.random.default_rng(0).uniform(0, 100, (400, 2))
    problem = planar(points, (), np.ones(400), CoveredDemand(35)).with_new_count(8)
    covered = [each.value for each in solve_series(problem, Options(), SILENT)]
    assert covered == sorted(covered)
    assert covered[-1] == 400


@pytest.mark.parametrize("shape", [(0, 5, 5), (3, 0, 5), (3, 5, 5), (12, 200, 500), (90, 300, 40)])
def test_a_product_in_parts_is_the_whole_product(shape):
    rng = np.random.default_rng(0)
    amounts, marks = rng.integers(-9, 9, shape[:2]), rng.random(shape[1:]) < 0.5
    np.testing.assert_array_equal(sum_marked(amounts.astype(float), marks), amounts @ marks)
