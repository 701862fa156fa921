"""Travel over a friction surface, against a search cell by cell and against enumeration."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from fckmeans.core import CoveredDemand, LongestDistance, SquaredDistance, TotalDistance, Visits
from fckmeans.core.model.options import Options
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.travel.costs import measure_table
from fckmeans.core.travel.terrain import travel
from fckmeans.core.travel.terrain.grid import NO_NODE
from fckmeans.core.travel.terrain.routes import trace_paths, trace_routes
from fckmeans.core.travel.terrain.snapping import snap
from fckmeans.tests.core.naive_terrain import draw_cells, make_friction
from fckmeans.tests.core.terrain_problems import SIDE, make_grid, measure, pose


@pytest.mark.parametrize("count", [1, 5, 20])
def test_each_place_gets_its_nearest_site(count):
    friction = make_friction(count, 25, 30)
    homes, sites = draw_cells(friction, 200, 1), draw_cells(friction, count, 2)
    found, expected = solve(pose(friction, homes, sites)), measure(friction, homes, sites)
    np.testing.assert_allclose(found.distances, expected.min(axis=1), atol=1e-9)
    np.testing.assert_array_equal(found.labels, expected.argmin(axis=1))


@pytest.mark.parametrize("count", [4, 12])
def test_a_tie_goes_to_the_first_site(count):
    friction = np.full((21, 21), 0.0123)
    homes, sites = np.argwhere(friction), draw_cells(friction, count, 0)
    expected = measure(friction, homes, sites).round(7)
    assert ((expected == expected.min(axis=1, keepdims=True)).sum(axis=1) > 1).any()
    np.testing.assert_array_equal(solve(pose(friction, homes, sites)).labels, expected.argmin(1))


@pytest.mark.parametrize(("home_count", "site_count"), [(150, 3), (150, 60), (15, 60)])
def test_blocks_hold_every_pair_that_is_near_enough(home_count, site_count):
    friction = make_friction(3, 20, 30)
    friction[:, 20] = np.nan
    homes, sites = draw_cells(friction, home_count, 1), draw_cells(friction, site_count, 2)
    problem, expected = pose(friction, homes, sites), measure(friction, homes, sites)
    within = np.random.default_rng(0).choice([0, 5, 20, np.inf], home_count)
    found = measure_table(problem.travel, problem.given, np.arange(site_count), within, SILENT)
    wanted = expected < within[:, None]
    np.testing.assert_allclose(found[wanted], expected[wanted], atol=1e-8)
    assert (found >= expected - 1e-8).all()


def test_estimates_are_never_too_short_and_seldom_much_too_long(monkeypatch):
    monkeypatch.setattr(travel, "SKETCH_NODES", 400)
    friction = make_friction(4, 60, 60)
    friction[:, 45] = np.nan
    homes, sites = draw_cells(friction, 300, 1), draw_cells(friction, 45, 2)
    problem, expected = pose(friction, homes, sites), measure(friction, homes, sites)
    rough = replace(problem.travel, exact=False)
    found = measure_table(rough, problem.given, np.arange(45), np.full(300, np.inf), SILENT)
    np.testing.assert_array_equal(np.isinf(found), np.isinf(expected))
    apart = np.isfinite(expected) & (expected > 0)
    ratios = found[apart] / expected[apart]
    assert ratios.min() > 1 - 1e-9
    assert 1.001 < np.median(ratios) < 1.15


AIMS = [TotalDistance(), SquaredDistance(), CoveredDemand(6), LongestDistance(), Visits(12)]


def judge(objective, weights, trips):
    """The value of each column of trips, as something to lower."""
    if isinstance(objective, LongestDistance):
        return trips.max(axis=0)
    if isinstance(objective, CoveredDemand):
        return -weights @ (trips <= objective.distance)
    if isinstance(objective, Visits):
        return -weights @ np.maximum(1 - trips / objective.distance, 0)
    return weights @ trips ** (2 if isinstance(objective, SquaredDistance) else 1)


@pytest.mark.parametrize("objective", AIMS, ids=lambda each: each.NAME)
def test_two_centers_anywhere_are_the_best_of_all_pairs_of_cells(objective):
    friction = make_friction(5, 11, 13)
    homes, fixed = draw_cells(friction, 40, 1), draw_cells(friction, 1, 2)
    weights = np.random.default_rng(0).uniform(1, 9, 40)
    table = measure(friction, homes, np.argwhere(friction > 0))
    table = np.minimum(table, measure(friction, homes, fixed))
    pairs = np.array(list(combinations(range(table.shape[1]), 2)))
    best = judge(objective, weights, table[:, pairs].min(axis=2)).min()
    found = solve(pose(friction, homes, fixed, None, objective, weights).with_new_count(2))
    assert judge(objective, weights, found.distances[:, None])[0] == pytest.approx(best)


@pytest.mark.parametrize("objective", AIMS, ids=lambda each: each.NAME)
def test_a_search_on_estimates_comes_close_to_one_on_exact_trips(objective, monkeypatch):
    friction = make_friction(6, 45, 50)
    homes, fixed = draw_cells(friction, 1500, 1), draw_cells(friction, 3, 2)
    weights = np.random.default_rng(0).exponential(size=1500)
    problem = pose(friction, homes, fixed, None, objective, weights).with_new_count(3)
    monkeypatch.setattr("fckmeans.core.solvers.cost_table.TABLE_ENTRIES", 600_000)
    exact = solve(problem, Options(seed=1))
    monkeypatch.setattr(travel, "SKETCH_NODES", 200)
    found = solve(problem, Options(seed=1))
    assert found.value == pytest.approx(exact.value, rel=0.02)
    cells = np.floor(found.centers[:, ::-1] / SIDE).astype(int)
    np.testing.assert_allclose(found.distances, measure(friction, homes, cells).min(1), atol=1e-9)


def test_a_point_off_the_surface_moves_no_farther_than_the_limit():
    friction = np.full((3, 6), 0.01)
    friction[:, 3:] = np.nan
    grid, points = make_grid(friction), np.array([(299, 150), (340, 150), (460, 150), (-30, 40.0)])
    nodes = snap(grid, points, 50, SILENT)
    assert nodes[2] == NO_NODE
    assert grid.cells[nodes[[0, 1, 3]]].tolist() == [[2, 1], [2, 1], [0, 0]]


@pytest.mark.parametrize("seed", range(6))
def test_no_step_slips_through_a_thin_barrier_and_no_point_is_moved_across_it(seed):
    rng = np.random.default_rng(seed)
    # The first runs exactly through the corners of cells.
    low, high = (-100, 2100) if seed == 0 else rng.uniform(300, 1700, 2)
    wall = [(low, -100), (high, 2100), (high + 0.01, 2100), (low + 0.01, -100)]
    grid, points = make_grid(np.full((20, 20), 0.01), wall), rng.uniform(300, 1700, (500, 2))

    def is_left(each):
        return each[:, 0] < low + (high - low) * (each[:, 1] + 100) / 2200

    assert 20 <= grid.closed_count <= 60
    assert (is_left(grid.points)[grid.neighbours] == is_left(grid.points)[:, None]).all()
    nodes = snap(grid, points, 300, SILENT)
    assert (nodes != NO_NODE).all()
    np.testing.assert_array_equal(is_left(grid.points[nodes]), is_left(points))


def test_a_barrier_smaller_than_a_cell_closes_it_and_nobody_leaves_a_large_one():
    friction = np.full((9, 9), 0.01)
    assert make_grid(friction, [(110, 110), (120, 110), (120, 120)]).closed_count == 1
    flooded = make_grid(friction, [(210, 210), (690, 210), (690, 690), (210, 690)])
    assert flooded.closed_count == 25
    inside, beside = snap(flooded, np.array([(220, 450), (205, 450.0)]), 2000, SILENT)
    assert (inside, flooded.cells[beside].tolist()) == (NO_NODE, [1, 4])


def walk(friction, corners):
    """The cells along a line of (column, row) corners, and the minutes that they take."""
    cells = [corners[0]]
    for corner in corners[1:]:
        while (cells[-1] != corner).any():
            cells.append(cells[-1] + np.sign(corner - cells[-1]))
    cells = np.array(cells)
    values = friction[cells[:, 1], cells[:, 0]].astype(float)
    return cells, SIDE * np.hypot(*np.diff(cells, axis=0).T) @ (values[1:] + values[:-1]) / 2


@pytest.mark.parametrize("capacity", [np.inf, 21])
def test_routes_take_as_long_as_the_trips_and_paths_carry_all_the_travel(capacity):
    friction = make_friction(7, 20, 25)
    sites = draw_cells(friction, 3, 2)
    homes = np.vstack([draw_cells(friction, 59, 1), sites[:1]])
    problem = pose(friction, homes, sites, sites[:0])
    problem = replace(problem, sites=problem.sites.with_capacities(capacity, np.inf))
    found, grid, traced = solve(problem), problem.travel.grid, []
    assert found.nearest_served == np.isinf(capacity)
    for rows, (nodes, lines) in trace_routes(problem.travel, found, SILENT):
        for line, row in enumerate(rows):
            cells, minutes = walk(friction, grid.cells[nodes[lines == line]])
            assert minutes == pytest.approx(found.distances[row])
            assert cells[[0, -1], ::-1].tolist() == [[*homes[row]], [*sites[found.labels[row]]]]
            traced.append(row)
    assert sorted(traced) == list(range(60))
    carried = np.zeros(3)
    for (nodes, lines), labels, _, flows in trace_paths(problem.travel, found, np.ones(60), SILENT):
        for line, label in enumerate(labels):
            carried[label] += flows[line] * walk(friction, grid.cells[nodes[lines == line]])[1]
    np.testing.assert_allclose(carried, np.bincount(found.labels, found.distances))
