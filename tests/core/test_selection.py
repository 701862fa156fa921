"""The selection and its bound, on tables of costs alone."""

from itertools import product

import numpy as np
import pytest

from fckmeans.core.solvers.p_median.lagrangian import compute_bound
from fckmeans.core.solvers.p_median.selection import select
from fckmeans.core.solvers.quotas import Quotas
from fckmeans.core.solvers.swap_search.prices import NearestPrices
from fckmeans.core.solvers.swap_search.search import sum_savings
from fckmeans.tests.core import naive


def random_costs(seed):
    return np.random.default_rng(seed).integers(0, 100, (40, 12)).astype(float)


@pytest.mark.parametrize(("seed", "count"), list(product(range(4), (1, 2, 4, 11, 12))))
def test_selection_is_optimal_on_any_costs_and_its_bound_holds(seed, count):
    costs = random_costs(seed)
    best = naive.best_choice(costs, np.ones(40), 0, count)[1]
    found = select(costs, count)
    assert len(set(found.sites)) == count
    assert found.total == costs[:, found.sites].min(axis=1).sum() == best
    assert 0.8 * best < found.bound <= best


@pytest.mark.parametrize("seed", range(4))
def test_no_prices_give_a_bound_past_the_optimum(seed):
    """`select` caps its bound at its own total, which would hide one that is too high."""
    costs, rng = random_costs(seed), np.random.default_rng(seed)
    best, found = naive.best_choice(costs, np.ones(40), 0, 4)[1], select(costs, 4)
    bounds = [
        compute_bound(prices, sum_savings(costs, prices), Quotas.plain(4, 12))
        for prices in found.prices + rng.normal(0, 1, (200, 40)) * np.linspace(0, 9, 200)[:, None]
    ]
    assert bounds[0] == pytest.approx(found.bound)
    assert max(bounds) <= best + 1e-9


@pytest.mark.parametrize(("seed", "count", "share"), list(product(range(5), (1, 3, 6), (0.3, 0.8))))
def test_unreachable_pairs_are_never_used_and_reach_comes_first(seed, count, share):
    costs, rng = random_costs(seed), np.random.default_rng(seed)
    costs[rng.random(costs.shape) < share], weights = np.inf, rng.choice([0.01, 1, 30], 40)
    unserved, total = naive.best_choice(costs, weights, 0, count)
    found = select(weights[:, None] * costs, count, weights)
    hopeless = weights[np.isinf(costs).all(axis=1)].sum()
    assert (found.unserved + hopeless, found.total) == pytest.approx((unserved, total))
    assert found.bound <= total * (1 + 1e-9)


@pytest.mark.parametrize("uncapped", [1, 0.3])
def test_the_swap_table_prices_every_swap_after_any_swaps(uncapped):
    costs = random_costs(0)
    costs = np.minimum(costs, np.quantile(costs, uncapped, axis=1, keepdims=True))
    table = NearestPrices(costs, np.array([0, 1, 2]), Quotas.plain(3, 12))
    for slot, site in [(0, 5), (2, 7), (0, 0)]:
        table.swap(slot, site)
    for slot, site in product(range(3), np.setdiff1d(range(12), table.sites)):
        after = costs[:, [*np.delete(table.sites, slot), site]].min(axis=1).sum()
        assert table.loss[slot, site] - table.gain[site] == pytest.approx(after - table.total)
