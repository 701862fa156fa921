"""Centers that fill up, against brute force and linear programs."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, linprog

from fckmeans.core import CostMatrix, locate
from fckmeans.core.allocation.dual_prices import balance
from fckmeans.core.allocation.transportation import Transportation
from fckmeans.core.discrete import tuning
from fckmeans.core.errors import NoPacking, Shortfall, TooHeavy
from fckmeans.core.model.objectives import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import OBJECTIVES, needs_highs

pytestmark = needs_highs


def located(points, fixed, count, weights=None, objective=TOTAL_DISTANCE, **limits):
    result = locate(points, fixed, count, weights=weights, objective=objective, **limits)
    return result, ((1 if weights is None else weights) * objective.cost(result.distances)).sum()


@pytest.mark.parametrize("seed", range(4))
def test_dual_prices_are_those_of_the_linear_program(seed):
    points, weights, _ = naive.towns(seed, 200)
    costs, capacities = naive.table(points, points[:5]), np.full(5, weights.sum() / 4.7)
    costs[::7, 0] = np.inf
    rows, centers = np.nonzero(np.isfinite(costs))
    exact = linprog(
        costs[rows, centers],
        A_ub=centers == np.arange(5)[:, None],
        b_ub=capacities,
        A_eq=rows == np.arange(200)[:, None],
        b_eq=weights,
    )
    flow = balance(Transportation(costs, weights, capacities), np.zeros(5), 0.002, SILENT)
    assert flow.prices.any()
    np.testing.assert_allclose(flow.prices, -exact.ineqlin.marginals, atol=0.02 * flow.prices.max())
    assert exact.fun * (1 - 1e-4) < flow.total <= exact.fun * (1 + 1e-9)  # weak duality


def test_nobody_is_sent_where_there_is_no_way():
    costs = CostMatrix([[1, np.inf], [0, 50], [2, np.inf], [np.inf, np.inf]])
    result = locate(costs, [0, 1], 0, capacity=2)
    assert (result.labels.tolist(), result.distances.tolist()) == (
        [0, 1, 0, -1],
        [1, 50, 2, np.inf],
    )
    with pytest.raises(NoPacking):
        locate(costs, [0, 1], 0, capacity=[1, 9, 0])


def test_a_full_center_decides_which_column_opens():
    costs = CostMatrix([[0, 3, np.inf], [0, 4, np.inf], [1, 2, np.inf], [9, 8, 0]])
    assert locate(costs, [0], 1).sites.tolist() == [2]
    result = locate(costs, [0], 1, capacity=2)
    assert (result.sites.tolist(), result.labels.tolist()) == ([1], [0, 0, 1, 1])


@pytest.mark.parametrize("size", [90, 900])
def test_allocation_to_fixed_centers_is_optimal(size):
    points, _, fixed = naive.towns(3, size)
    seats = naive.table(points, np.repeat(fixed, size // 3, axis=0))
    result, total = located(points, fixed, 0, capacity=size / 3)
    assert np.bincount(result.labels).tolist() == [size // 3] * 3
    assert total == pytest.approx(seats[linear_sum_assignment(seats)].sum())


@pytest.mark.parametrize("exact_pairs", [tuning.EXACT_PAIRS, 0])
@pytest.mark.parametrize("seed", range(6))
def test_capacity_with_sites_against_every_assignment(monkeypatch, seed, exact_pairs):
    monkeypatch.setattr(tuning, "EXACT_PAIRS", exact_pairs)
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
    result, total = located(points, fixed, 2, weights, candidates=sites, capacity=limit)
    assert np.bincount(result.labels, weights).max() <= limit
    # Without the exact program, single points this heavy are a stress test of the heuristic.
    assert best * (1 - 1e-9) <= total <= best * (1.01 if exact_pairs else 1.15)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(("seed", "size", "count"), [(0, 150, 4), (2, 2000, 12)])
def test_free_centers_keep_within_capacity_in_any_row_order(seed, size, count, objective):
    points, weights, fixed = naive.towns(seed, size)
    weights = weights * 0.37
    limit = 1.02 * weights.sum() / (count + len(fixed))
    result = located(points, fixed, count, weights, objective, capacity=limit)[0]
    loads = np.bincount(result.labels, weights)
    assert loads.max() <= limit
    assert (np.diff(loads[len(fixed) :]) <= 1e-9).all()
    assert not result.nearest_served
    again = located(points[::-1], fixed, count, weights[::-1], objective, capacity=limit)[0]
    np.testing.assert_allclose(again.centers, result.centers)


def test_features_on_one_spot_are_shared_between_centers():
    result = located([(0, 0)] * 10, [(1, 0), (5, 0)], 0, capacity=[6, 9, 0])[0]
    assert np.bincount(result.labels).tolist() == [6, 4]


def test_a_hair_over_capacity_is_over():
    result = located([(0, 0), (1, 0)], [(0, 0), (9, 0)], 0, [0.5, 0.5 + 1e-9], capacity=1.0)[0]
    assert result.labels.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("weights", "error"), [((4, 4, 4), Shortfall), ((6, 1, 1), TooHeavy), ((3, 3, 3), NoPacking)]
)
def test_impossible_capacity_is_refused(weights, error):
    with pytest.raises(error):
        located([(0, 0), (1, 0), (5, 0)], (), 2, weights, capacity=5)
