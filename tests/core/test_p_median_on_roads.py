"""The sparse tables of the p-median against dense ones, and the search on roads that uses them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from fckmeans.core.model.options import Options
from fckmeans.core.model.sites import Status
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers import cost_table
from fckmeans.core.solvers.p_median.lagrangian import raise_bound
from fckmeans.core.solvers.p_median.tables import SparseTable
from fckmeans.core.solvers.quotas import Quotas
from fckmeans.core.solvers.series import solve_series
from fckmeans.tests.core import naive
from fckmeans.tests.core.naive_roads import problem, road, town


def make_table(seed, rows=50, columns=14):
    """A sparse table with ties, an empty row and an empty column, and its dense costs."""
    rng = np.random.default_rng(seed)
    caps = rng.integers(10, 20, rows) * 1.0
    savings = rng.integers(1, 10, (rows, columns)) * (rng.random((rows, columns)) < 0.3) * 1.0
    savings[0] = savings[:, 5] = 0
    return SparseTable(sparse.csc_matrix(savings), caps), caps[:, None] - savings


@pytest.mark.parametrize("seed", range(4))
def test_sparse_prices_are_the_changes_in_the_total(seed):
    (table, costs), rng = make_table(seed), np.random.default_rng(seed)
    quotas = Quotas(np.arange(14) % 2, (2, 1), rng.random(14))
    prices = table.price_swaps(np.array([0, 1, 2]), quotas)

    def total(sites):
        return costs[:, sites].min(axis=1).sum() + quotas.fees[sites].sum()

    for _ in range(8):
        assert prices.total == pytest.approx(total(prices.sites))
        closed = np.setdiff1d(np.arange(14), prices.sites)
        for slot, site in ((slot, site) for slot in range(3) for site in closed):
            swapped = np.where(np.arange(3) == slot, site, prices.sites)
            allowed = site % 2 == prices.sites[slot] % 2
            expected = total(swapped) - prices.total if allowed else np.inf
            assert prices.price_slot(slot)[site] == pytest.approx(expected)
            assert prices.price_site(site)[slot] == pytest.approx(expected)
        site = rng.choice(closed)
        prices.swap(prices.find_slot(site), site)


@pytest.mark.parametrize("rough", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_bound_of_a_sparse_table_is_close_and_honest(seed, rough):
    table, costs = make_table(seed)
    best = naive.best_choice(costs, np.ones(len(costs)), 0, 3)[1]
    found = raise_bound(table, np.arange(3), Quotas.plain(3, 14), None, 1, SILENT, rough=rough)
    assert found.total == pytest.approx(best)
    assert 0.95 * best < found.bound <= best * (1 + 1e-12)


def use_coarse_table(monkeypatch):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", 70_000)
    monkeypatch.setattr(cost_table, "SHORTLIST_ENTRIES", 6000)


def solve_on_both_tables(monkeypatch, asked):
    """Solve on a complete table, and on one of few cells and few spots."""
    complete = solve(asked)
    use_coarse_table(monkeypatch)
    return complete, solve(asked)


@pytest.mark.parametrize("objective", [TOTAL_DISTANCE, SQUARED_DISTANCE])
@pytest.mark.parametrize("count", [1, 2, 12])
def test_a_coarse_table_leads_to_as_good_a_plan(monkeypatch, count, objective):
    points = np.random.default_rng(count).uniform(0, 500, (300, 2))
    asked = problem(town(count), points, (), objective=objective).with_new_count(count)
    complete, coarse = solve_on_both_tables(monkeypatch, asked)
    assert coarse.value <= 1.002 * complete.value


def test_each_count_of_a_series_gets_its_own_plan(monkeypatch):
    points = np.random.default_rng(0).uniform(0, 500, (300, 2))
    asked = problem(town(0), points, ())
    alone = [solve(asked.with_new_count(count)).value for count in (1, 2, 3)]
    use_coarse_table(monkeypatch)
    series = list(solve_series(asked.with_new_count(3), Options(), SILENT))
    assert [each.value for each in series] == pytest.approx(alone, rel=0.002)
    assert all(each.nearest is None for each in series)


def test_a_coarse_table_closes_the_right_facility(monkeypatch):
    points = np.random.default_rng(0).uniform(0, 500, (304, 2))
    asked = problem(town(0), points[4:], points[:4]).with_new_count(2).with_close_count(2)
    asked = replace(asked, sites=asked.sites.with_status(np.arange(4), Status.CLOSABLE))
    complete, coarse = solve_on_both_tables(monkeypatch, asked)
    assert coarse.closed(asked).tolist() == complete.closed(asked).tolist()
    assert coarse.value <= 1.002 * complete.value


def test_roads_without_junctions_and_an_island_get_their_centers(monkeypatch):
    roads = [road((0, 0), (9000, 0)), road((0, 3000), (2000, 3000))]
    along = np.random.default_rng(0).uniform(0, 1, 300)
    points = np.where(np.arange(300)[:, None] < 290, along[:, None] * (9000, 0), (700, 3000))
    asked = problem(roads, points, ()).with_new_count(3)
    complete, coarse = solve_on_both_tables(monkeypatch, asked)
    assert coarse.served.all()
    assert coarse.value <= 1.002 * complete.value
