"""The shortest longest trip by relaxation, against enumeration and known optima."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from fckmeans.core import CostMatrix, LongestDistance, locate
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.space import PLANE
from fckmeans.core.model.options import Effort, Options
from fckmeans.core.model.sites import Sites, Status
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers import cost_table
from fckmeans.core.solvers.on_sites import list_usable_sites
from fckmeans.core.solvers.p_center.relaxation import shorten_longest_trip
from fckmeans.core.solvers.p_center.table import TableModel, find_undominated
from fckmeans.core.solvers.p_center.tabu_search import SetCoverSearch
from fckmeans.core.solvers.quotas import Quotas
from fckmeans.core.solvers.series import solve_series
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core import naive, naive_roads
from fckmeans.tests.core.problems import planar

LONGEST = LongestDistance()


@pytest.mark.parametrize(("rows", "filled"), [(0, 0), (12, 0.3), (12, 0.8), (90, 0.04)])
@pytest.mark.parametrize("seed", range(2))
def test_just_the_columns_that_no_other_contains_are_kept(seed, rows, filled):
    rng = np.random.default_rng(seed)
    covers, groups = rng.random((rows, 700)) < filled, rng.integers(2, size=700)
    sets = [(group, frozenset(np.flatnonzero(column))) for group, column in zip(groups, covers.T)]
    largest = {(g, own) for g, own in sets if not any(g == h and own < s for h, s in sets)}
    kept = find_undominated(covers, groups, SILENT)
    assert len(kept) == len(largest)
    assert {sets[column] for column in kept} == largest


@pytest.mark.parametrize("seed", range(8))
def test_a_cover_within_the_groups_is_found_if_there_is_one(seed):
    rng = np.random.default_rng(seed)
    covers, groups = rng.random((16, 14)) < 0.42, (np.arange(14) >= 9).astype(int)
    choices = product(combinations(range(9), 2), range(9, 14))
    possible = any(covers[:, [*new, kept]].any(axis=1).all() for new, kept in choices)
    found = SetCoverSearch(rng, SILENT).find_columns(covers, groups, np.array([0, 1, 9]), 500)
    assert (found is not None) == possible
    if possible:
        assert covers[:, found].any(axis=1).all()
        assert groups[found].tolist() == [0, 0, 1]


@pytest.mark.parametrize(("count", "radius"), [(4, 0.353553), (5, 0.326161), (7, 0.274292)])
def test_a_square_is_covered_by_the_smallest_circles_known(count, radius):
    grid = np.array(list(product(np.linspace(0, 1, 41), repeat=2)))
    # The grid lacks the points between its own, so its circles may be a little smaller.
    assert (
        radius * 0.97 < locate(grid, (), count, objective=LONGEST).distances.max() < radius * 1.0001
    )


@pytest.mark.parametrize("dimensions", [1, 3])
def test_separate_clusters_get_a_center_each_in_any_dimension(dimensions):
    corners = np.array(list(product([-1, 1], repeat=dimensions)))
    points = np.vstack([corners * size + 100 * size for size in (1, 2, 3)])
    found = locate(points, (), 3, objective=LONGEST)
    assert found.distances.max() == pytest.approx(3 * dimensions**0.5)


def test_as_many_centers_as_places_leave_no_trip():
    points = np.random.default_rng(0).random((6, 2))
    assert locate(points, (), 6, objective=LONGEST).distances.max() == 0


@pytest.mark.parametrize("seed", range(3))
def test_beside_a_remote_place_the_other_sites_have_the_least_travel(seed):
    points, weights, _ = naive.towns(seed, 150)
    costs = naive.table(points, points[:22])
    costs[0] = 1000 + np.arange(22) // 2
    least = min(
        weights @ costs[:, choice].min(axis=1)
        for choice in combinations(range(22), 4)
        if choice[0] < 2
    )
    found = locate(CostMatrix(costs), (), 4, weights=weights, objective=LONGEST)
    assert (found.distances.max(), found.gap) == (1000, 0)
    assert weights @ found.distances == pytest.approx(least)


def test_facilities_on_one_spot_close_one_at_a_time():
    points = np.array([[0, 0], [1, 0], [50, 0], [54, 0]], float)
    sites = Sites.of(np.zeros((3, 2))).with_status(np.arange(3), Status.CLOSABLE)
    problem = build_straight_problem(Places.of(points, None, PLANE), sites, LONGEST)
    found = solve(replace(problem, new_count=1, close_count=1))
    assert (len(found.kept), found.value) == (2, pytest.approx(2))


def test_a_series_is_as_good_as_each_count_alone():
    points, weights, fixed = naive.towns(0, 200)
    problem = planar(points, fixed, weights, LONGEST)
    series = list(solve_series(problem.with_new_count(5), Options(), SILENT))[-5:]
    alone = [solve(problem.with_new_count(count)).value for count in range(1, 6)]
    assert [each.value for each in series] == pytest.approx(alone, rel=2e-4)


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(("fixed", "longest"), [((), 2250), ([(0, 0)], 1800)])
def test_an_islander_in_a_mainland_cell_is_served_first(monkeypatch, fixed, longest, named):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", 5000)
    roads = [naive_roads.road((0, 0), (9000, 0)), naive_roads.road((4000, 20), (4000, 8000))]
    points = np.vstack([np.linspace((0, 0), (9000, 0), 3001), (4000, 20)])
    sites = np.vstack([points[:-1:10], (4000, 500)]) if named else None
    asked = naive_roads.problem(roads, points, fixed, None, sites, objective=LONGEST)
    asked = asked.with_new_count(3)
    table = cost_table.CostTable.of(asked, list_usable_sites(asked), SILENT)
    assert table.cells.weights.min() > 1  # The islander has no cell of his own.
    found = solve(asked)
    assert found.served.all()
    assert found.value == pytest.approx(longest, rel=0.01)


def test_a_search_keeps_to_its_budget_and_a_larger_one_shortens_the_trip():
    points, longest = np.random.default_rng(0).random((600, 2)), []
    model = TableModel(naive.table(points, points), Quotas.plain(40, 600))
    for budget in (100, 1500):
        critical = np.zeros(600, bool)
        plan, work = shorten_longest_trip(model, np.arange(40), critical, Effort(), budget, SILENT)
        assert budget <= work < budget + 200
        longest.append(naive.table(points, points[plan]).min(axis=1).max())
    assert longest[1] < longest[0]
