"""`locate` without a capacity, on points and on a cost matrix, against brute force."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from fckmeans.core import CostMatrix, locate
from fckmeans.core.analysis.service import measure_covered_share
from fckmeans.core.errors import TooFewSites
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.space import GROUND, PLANE
from fckmeans.core.model.options import Options
from fckmeans.core.model.problem import prepare_problem
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers import cost_table
from fckmeans.core.solvers.series import solve_series
from fckmeans.core.solvers.swap_search import polish
from fckmeans.core.travel.matrix import Matrix
from fckmeans.core.travel.straight import Straight, build_straight_problem
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import OBJECTIVES, planar


@pytest.mark.parametrize("weights", [(600, 300), (5001, 4999)])
def test_total_distance_picks_the_larger_town_exactly(weights):
    assert locate([(0, 0), (90, 0)], (), 1, weights=weights).centers.tolist() == [[0, 0]]


@pytest.mark.parametrize("seed", range(4))
def test_each_new_center_is_its_points_median(seed):
    points, weights, fixed = naive.towns(seed, 120)
    weights[:3] *= 15  # This puts some medians on a point.
    result = locate(points, fixed, 4, weights=weights)
    assert result.converged
    np.testing.assert_array_equal(result.labels, naive.table(points, result.centers).argmin(axis=1))
    for center in range(len(fixed), len(result.centers)):
        mine = result.labels == center

        def total(spot, mine=mine):
            return (weights[mine] * naive.table(points[mine], spot[None])[:, 0]).sum()

        best = minimize(total, points[mine].mean(axis=0), method="Nelder-Mead", tol=1e-10).fun
        assert total(result.centers[center]) <= best * (1 + 1e-8)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(
    ("seed", "count", "table"),
    [(0, 3, 10**6), (2, 3, 10**6), (0, 3, 6000), (2, 1, 6000), (3, 3, 6000)],
)
def test_chosen_sites_are_the_best_and_the_gap_is_honest(
    monkeypatch, seed, count, table, objective
):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", table)  # A small table makes it use cells.
    points, weights, fixed = naive.towns(seed, 1500)
    sites = np.random.default_rng(seed).uniform(0, 100, (14, 2))
    costs = objective.cost(naive.table(points, np.vstack([fixed, sites])))
    result = locate(points, fixed, count, candidates=sites, objective=objective, weights=weights)
    best = naive.best_choice(costs, weights, len(fixed), count)[1]
    assert weights @ objective.cost(result.distances) == pytest.approx(best)
    assert result.centers[len(fixed) :].tobytes() == sites[result.sites].tobytes()
    assert 0 <= result.gap < 0.03


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("seed", range(6))
def test_the_bound_holds_where_the_search_falls_short(monkeypatch, seed, objective):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", 1)
    monkeypatch.setattr(cost_table, "CELLS_PER_CENTER", 1)
    monkeypatch.setattr(polish, "ROUNDS", 0)
    points, weights, fixed = naive.towns(seed, 400)
    sites = points[:16]
    costs = objective.cost(naive.table(points, np.vstack([fixed, sites])))
    best = naive.best_choice(costs, weights, len(fixed), 4)[1]
    found = solve(planar(points, fixed, weights, objective, sites).with_new_count(4))
    assert found.bound <= best < found.value


def test_repeated_and_occupied_sites_do_not_count():
    with pytest.raises(TooFewSites, match="only 1"):
        locate([(1, 0), (2, 0), (6, 0)], [(0, 0)], 2, candidates=[(0, 0), (5, 0), (5, 0)])


def test_a_matrix_of_straight_lines_gives_the_same_answer():
    points, weights, fixed = naive.towns(2)
    weights[:5], sites = 0, points[:25]
    direct = locate(points, fixed, 4, candidates=sites, weights=weights)
    costs = CostMatrix(naive.table(points, np.vstack([sites, fixed])))
    result = locate(costs, [25, 26], 4, weights=weights)
    np.testing.assert_array_equal(result.sites, direct.sites)
    np.testing.assert_array_equal(result.labels, direct.labels)
    np.testing.assert_allclose(result.distances, direct.distances)
    assert (result.fixed_count, result.gap) == (2, pytest.approx(direct.gap, abs=1e-6))


def test_only_the_named_columns_are_candidates():
    costs = CostMatrix([[0, 9, 5, 7], [9, 0, 5, 4]])
    assert locate(costs, [0], 1).sites.tolist() == [1]
    assert locate(costs, [0], 1, candidates=[3, 2, 0]).sites.tolist() == [3]


def test_demand_that_reaches_no_center_gets_no_distance():
    result = locate(CostMatrix([[3, np.inf], [np.nan, 0], [np.inf, np.inf]]), [0], 0)
    assert (result.labels.tolist(), result.distances.tolist()) == ([0, -1, -1], [3, np.inf, np.inf])
    assert result.sse == 9


@pytest.mark.parametrize("table", [10**6, 300])
@pytest.mark.parametrize(("long_trip", "unserved"), [(200, 3), (20_000, 1)])
@pytest.mark.parametrize("seed", range(4))
def test_an_island_gets_a_center_if_its_long_trips_outweigh_the_rest(
    monkeypatch, seed, table, long_trip, unserved
):
    # The smaller table is so coarse that no cell stands for the island.
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", table)
    points, weights, _ = naive.towns(seed)
    sites = Sites.of(points[:1], points[1:15])
    costs = naive.table(points, sites.points)
    costs[-2:, :-1] = costs[:-2, -1] = costs[-3] = np.inf
    pairs = np.nonzero(np.isfinite(costs))
    travel = Matrix.of(*pairs, costs[pairs], costs.shape)
    problem = prepare_problem(Places.of(points, weights), sites, TOTAL_DISTANCE, travel)
    found = solve(replace(problem, unserved_cost=long_trip).with_new_count(3))
    assert np.count_nonzero(~found.served) == unserved
    best = naive.best_choice(np.nan_to_num(costs, posinf=long_trip), weights, 1, 3)[1]
    assert found.value == pytest.approx(best)
    assert found.bound <= best * (1 + 1e-12)


@pytest.mark.parametrize("table", [10**6, 1000])
def test_a_series_never_rises_and_builds_its_table_once(monkeypatch, table):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", table)
    points, weights, fixed = naive.towns(1, 600)
    problem = planar(points, fixed, weights, TOTAL_DISTANCE, points[:30]).with_new_count(99)
    asked, blocks = [], Straight.blocks

    def noted(self, places, sites, *rest):
        asked.append(len(sites))
        return blocks(self, places, sites, *rest)

    monkeypatch.setattr(Straight, "blocks", noted)
    values = [each.value for each in solve_series(problem, Options(), SILENT)]
    assert asked.count(30) == 1
    assert len(values) == 31
    assert (np.diff(values) < 0).all()
    for count in (1, 4, 12):
        assert values[count] == pytest.approx(solve(problem.with_new_count(count)).value, rel=1e-3)


@pytest.mark.parametrize("space", [PLANE, GROUND])
def test_a_center_on_every_point_covers_all_at_distance_zero(space):
    rng = np.random.default_rng(0)
    points = rng.uniform(10, 11, (12, 2))
    given = Places.of(
        GROUND.from_degrees(points) if space is GROUND else points, rng.random(12), space
    )
    problem = build_straight_problem(
        given, Sites.of(given.points[:0]), SQUARED_DISTANCE
    ).with_new_count(12)
    assert measure_covered_share(problem, solve(problem), 0) == 1


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"demand": CostMatrix([1, 2])}, "shape"),
        ({"demand": CostMatrix([[1, -2]])}, "negative"),
        ({"fixed": [2]}, "from 0 to 1"),
        ({"candidates": [0.5]}, "from 0 to 1"),
        ({"capacity": [1, 2, 3]}, "1 or 2 numbers"),
        ({"capacity": np.nan}, "1 or 2 numbers"),
    ],
)
def test_bad_arguments_are_named(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        locate(**{"demand": CostMatrix([[1, 2]]), "fixed": [0], "new_count": 1, **arguments})
