"""The capacity solver's way with many centers, tried on few by lowering what counts as many."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from fckmeans.core import Capacity, CostMatrix, CoveredDemand, locate
from fckmeans.core.model.sites import Status
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers.capacity import tuning
from fckmeans.core.solvers.capacity.allocation.dual_prices import solve_dual
from fckmeans.core.solvers.capacity.allocation.transportation import Amounts, Transportation
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import planar

POINTS = np.random.default_rng(0).random((900, 2)) ** 3


def count_as_many(monkeypatch):
    small = {"MANY_CENTERS": 12, "GROUP_SIZE": 6, "LIKELY_CENTERS": 3, "CHUNK_ROWS": 40}
    for name, value in {**small, "CENTERS_PER_BATCH_SWAP": 5, "BATCH_WORK": 400_000}.items():
        monkeypatch.setattr(tuning, name, value)


def test_pruned_tables_and_sparse_steps_give_the_same_prices(monkeypatch):
    points, rng = POINTS[np.argsort(POINTS[:, 0])], np.random.default_rng(0)
    amounts, costs = Amounts(*rng.uniform(1, 2, (2, 900))), naive.table(POINTS[:30], points)
    costs[::3, ::7] = np.inf

    def find_prices():
        transport = Transportation.of(costs, amounts, np.full(30, 50.0), 100)
        return solve_dual(transport, np.zeros(31), 1e-3, 0.01, SILENT).prices

    dense = find_prices()
    count_as_many(monkeypatch)
    assert dense.any()
    assert find_prices() == pytest.approx(dense, abs=1e-5)


@pytest.mark.parametrize("kind", ["free", "candidates", "matrix with gaps"])
def test_groups_come_close_to_annealing_all_at_once(monkeypatch, kind):
    table = naive.table(POINTS, POINTS[:120])
    costs = CostMatrix(np.where(table < 0.5, table, np.inf)) if "matrix" in kind else POINTS
    terms = {"capacity": 42, "candidates": POINTS[:120] if kind == "candidates" else None}
    monkeypatch.setattr(tuning, "ANNEALING_WORK", 4_000_000)
    at_once = locate(costs, (), 24, **terms)
    count_as_many(monkeypatch)
    found = locate(costs, (), 24, **terms)
    assert np.bincount(found.labels).max() <= 42
    assert len(np.unique(found.centers, axis=0) if kind == "free" else set(found.sites)) == 24
    assert found.distances.sum() < 1.04 * at_once.distances.sum()


def test_closing_and_moving_keep_their_counts_and_serve_as_much_as_fits(monkeypatch):
    count_as_many(monkeypatch)
    sites = planar(POINTS, POINTS[:30], candidates=POINTS[30:90]).sites.with_capacities(25, 30)
    sites = sites.with_status(np.arange(5, 30), Status.CLOSABLE)
    problem = build_straight_problem(planar(POINTS).given, sites, TOTAL_DISTANCE)
    found = solve(replace(problem, new_count=6, close_count=10, shortfall=True))
    assert (found.kept[:5].tolist(), len(found.kept), len(set(found.new))) == (
        [0, 1, 2, 3, 4],
        20,
        6,
    )
    assert np.bincount(found.labels + 1)[1:].tolist() == [25] * 20 + [30] * 6


@pytest.mark.parametrize("objective", [TOTAL_DISTANCE, CoveredDemand(0.1)])
def test_allocation_to_really_many_centers_is_near_the_optimum(monkeypatch, objective):
    monkeypatch.setattr(tuning, "MAX_TABLE_ENTRIES", 30_000)
    fixed = np.random.default_rng(1).random((300, 2)) ** 2
    table = naive.table(POINTS, np.repeat(fixed, 4, axis=0))
    best = table[linear_sum_assignment(table + 1000 * (table > objective.radius))]
    found = locate(POINTS, fixed, 0, capacity=Capacity(fixed=4), objective=objective)
    assert np.bincount(found.labels).max() == 4
    assert (found.distances > objective.radius).sum() <= (best > objective.radius).sum() + 2
    assert found.distances.sum() < 1.02 * best.sum()
