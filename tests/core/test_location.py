"""Total distance, candidate sites and capacity, against brute force."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy import optimize
from scipy.optimize import linear_sum_assignment, minimize

from fckmeans.core.capacity import planning
from fckmeans.core.demand import Objective
from fckmeans.core.errors import NoPacking, Shortfall, TooFewSites, TooHeavy
from fckmeans.core.location import Limits, locate
from fckmeans.core.problem import prepare
from fckmeans.core.sites import candidates
from fckmeans.core.sites.selection import select
from fckmeans.core.solver import Settings
from fckmeans.tests.core import naive

needs_highs = pytest.mark.skipif(not hasattr(optimize, "milp"), reason="this SciPy has no HiGHS")


def located(points, fixed, count, weights=None, objective=Objective.DISTANCE, **limits):
    problem = prepare(points, fixed, weights, objective=objective)
    result = locate(problem, count, Settings(), Limits(**limits))
    return result, (problem.weights * objective.cost(result.distances)).sum()


@pytest.mark.parametrize("weights", [(600, 300), (5001, 4999)])
def test_total_distance_picks_the_larger_town_exactly(weights):
    assert located([(0, 0), (90, 0)], (), 1, weights)[0].centers.tolist() == [[0, 0]]


@pytest.mark.parametrize("seed", range(4))
def test_each_new_center_is_its_points_median(seed):
    points, weights, fixed = naive.towns(seed, 120)
    weights[:3] *= 15  # some medians lie on a point
    result = located(points, fixed, 4, weights)[0]
    assert result.converged
    np.testing.assert_array_equal(result.labels, naive.table(points, result.centers).argmin(axis=1))
    for center in range(len(fixed), len(result.centers)):
        mine = result.labels == center

        def total(spot, mine=mine):
            return (weights[mine] * naive.table(points[mine], spot[None])[:, 0]).sum()

        best = minimize(total, points[mine].mean(axis=0), method="Nelder-Mead", tol=1e-10).fun
        assert total(result.centers[center]) <= best * (1 + 1e-8)


@pytest.mark.parametrize(("seed", "count"), list(product(range(4), (1, 2, 4, 11, 12))))
def test_selection_is_optimal_on_any_costs_and_its_bound_holds(seed, count):
    costs = np.random.default_rng(seed).integers(0, 100, (40, 12)).astype(float)
    best = min(costs[:, choice].min(axis=1).sum() for choice in combinations(range(12), count))
    found = select(costs, count)
    assert len(set(found.sites)) == count
    assert found.total == costs[:, found.sites].min(axis=1).sum() == best
    assert 0.8 * best < found.bound <= best


@pytest.mark.parametrize("objective", Objective)
@pytest.mark.parametrize(
    ("seed", "count", "table"),
    [(0, 3, 10**6), (2, 3, 10**6), (0, 3, 6000), (2, 1, 6000), (3, 3, 6000)],
)
def test_chosen_sites_are_the_best_and_the_gap_is_honest(
    monkeypatch, seed, count, table, objective
):
    monkeypatch.setattr(candidates, "TABLE", table)  # a small table makes it summarise
    points, weights, fixed = naive.towns(seed, 1500)
    sites = np.random.default_rng(seed).uniform(0, 100, (14, 2))
    costs = weights[:, None] * objective.cost(naive.table(points, np.vstack([fixed, sites])))
    best = min(
        costs[:, [*range(len(fixed)), *choice]].min(axis=1).sum()
        for choice in combinations(range(len(fixed), costs.shape[1]), count)
    )
    result, total = located(points, fixed, count, weights, objective, candidates=sites)
    assert total == pytest.approx(best)
    assert result.centers[len(fixed) :].tobytes() == sites[result.sites].tobytes()
    assert 0 <= result.gap < 0.03


def test_repeated_and_occupied_sites_do_not_count():
    sites = np.array([(0.0, 0), (5, 0), (5, 0)])
    with pytest.raises(TooFewSites, match="only 1"):
        located([(1, 0), (2, 0), (6, 0)], [(0, 0)], 2, candidates=sites)


@pytest.mark.parametrize("size", [90, 900])
@needs_highs
def test_allocation_to_fixed_centers_is_optimal(size):
    points, _, fixed = naive.towns(3, size)
    seats = naive.table(points, np.repeat(fixed, size // 3, axis=0))
    result, total = located(points, fixed, 0, fixed_capacities=size / 3)
    assert np.bincount(result.labels).tolist() == [size // 3] * 3
    assert total == pytest.approx(seats[linear_sum_assignment(seats)].sum())


@pytest.mark.parametrize("exact_pairs", [planning.EXACT_PAIRS, 0])
@pytest.mark.parametrize("seed", range(6))
@needs_highs
def test_capacity_with_sites_against_every_assignment(monkeypatch, seed, exact_pairs):
    monkeypatch.setattr(planning, "EXACT_PAIRS", exact_pairs)
    rng = np.random.default_rng(seed)
    points, sites, fixed = rng.random((9, 2)), rng.random((5, 2)), rng.random((1, 2))
    weights = rng.integers(1, 20, 9).astype(float)
    limit = np.ceil(weights.sum() / 3) + 1
    labelings = np.array(list(product(range(3), repeat=9)))
    labelings = labelings[np.all([(labelings == c) @ weights <= limit for c in range(3)], axis=0)]
    best = min(
        (
            naive.table(points, np.vstack([fixed, sites[list(pair)]]))[range(9), labelings]
            @ weights
        ).min()
        for pair in combinations(range(5), 2)
    )
    result, total = located(
        points, fixed, 2, weights, candidates=sites, capacity=limit, fixed_capacities=limit
    )
    assert np.bincount(result.labels, weights).max() <= limit
    # Without the exact program, single points this heavy are a stress test of the heuristic.
    assert best * (1 - 1e-9) <= total <= best * (1.01 if exact_pairs else 1.15)


@pytest.mark.parametrize("objective", Objective)
@pytest.mark.parametrize(("seed", "size", "count"), [(0, 150, 4), (2, 2000, 12)])
@needs_highs
def test_free_centers_keep_within_capacity_in_any_row_order(seed, size, count, objective):
    points, weights, fixed = naive.towns(seed, size)
    weights = weights * 0.37
    limit = 1.02 * weights.sum() / (count + len(fixed))
    limits = {"capacity": limit, "fixed_capacities": limit}
    result = located(points, fixed, count, weights, objective, **limits)[0]
    loads = np.bincount(result.labels, weights)
    assert loads.max() <= limit
    assert (np.diff(loads[len(fixed) :]) <= 1e-9).all()
    assert not result.nearest_served
    again = located(points[::-1], fixed, count, weights[::-1], objective, **limits)[0]
    np.testing.assert_allclose(again.centers, result.centers)


@needs_highs
def test_features_on_one_spot_are_shared_between_centers():
    result = located([(0, 0)] * 10, [(1, 0), (5, 0)], 0, fixed_capacities=np.array([6.0, 9]))[0]
    assert np.bincount(result.labels).tolist() == [6, 4]


@needs_highs
def test_a_hair_over_capacity_is_over():
    result = located(
        [(0, 0), (1, 0)], [(0, 0), (9, 0)], 0, [0.5, 0.5 + 1e-9], fixed_capacities=1.0
    )[0]
    assert result.labels.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("weights", "error"), [((4, 4, 4), Shortfall), ((6, 1, 1), TooHeavy), ((3, 3, 3), NoPacking)]
)
@needs_highs
def test_impossible_capacity_is_refused(weights, error):
    with pytest.raises(error):
        located([(0, 0), (1, 0), (5, 0)], (), 2, weights, capacity=5)
