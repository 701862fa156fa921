"""Centers that fill up, against brute force and linear programs."""

import threading
import time
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, linprog

from fckmeans.core import Canceled, Capacity, CostMatrix, locate
from fckmeans.core.analysis.capacity import measure_diversions, measure_occupancy
from fckmeans.core.errors import NoPacking, Shortfall, TooHeavy
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.options import Options
from fckmeans.core.model.problem import prepare_problem
from fckmeans.core.model.sites import Sites, Status
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve, solve_existing
from fckmeans.core.solvers.capacity import tuning
from fckmeans.core.solvers.capacity.allocation.dual_prices import solve_dual
from fckmeans.core.solvers.capacity.allocation.packing import pack
from fckmeans.core.solvers.capacity.allocation.transportation import Amounts, Transportation
from fckmeans.core.travel.costs import Costs
from fckmeans.core.travel.matrix import Matrix
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core import naive, naive_roads
from fckmeans.tests.core.problems import OBJECTIVES, planar


@pytest.fixture(params=["exactly", "by search"])
def either_method(request, monkeypatch):
    """A few rows are solved exactly, which would leave the search without a test against that."""
    if request.param == "by search":
        monkeypatch.setattr(tuning, "EXACT_ROWS", 0)


def located(points, fixed, count, weights=None, objective=TOTAL_DISTANCE, **limits):
    result = locate(points, fixed, count, weights=weights, objective=objective, **limits)
    return result, ((1 if weights is None else weights) * objective.cost(result.distances)).sum()


def capped(points, fixed, existing, new=np.inf, weights=None, candidates=None):
    problem = planar(points, fixed, weights, TOTAL_DISTANCE, candidates)
    return replace(problem, sites=problem.sites.with_capacities(existing, new))


def best_labels(costs, weights, loads, capacities):
    """The least unserved weight and then the least total, over every way to label the rows."""
    count, size = len(capacities), len(costs)
    labelings = np.array(list(product(range(count + 1), repeat=size)))
    totals = np.column_stack([costs * weights[:, None], np.zeros(size)])[range(size), labelings]
    fit = np.all([(labelings == c) @ loads <= capacities[c] for c in range(count)], axis=0)
    fit &= np.isfinite(totals.sum(axis=1))
    return min(zip((labelings[fit] == count) @ weights, totals[fit].sum(axis=1)))


def score(result, weights):
    served = result.labels >= 0
    return weights[~served].sum(), weights[served] @ result.distances[served]


def first_fit_decreasing(loads, capacities):
    room = list(capacities)
    for load in sorted(loads, reverse=True):
        center = next((c for c, left in enumerate(room) if left >= load), None)
        if center is None:
            return False
        room[center] -= load
    return True


@pytest.mark.parametrize("seed", range(4))
def test_dual_prices_are_those_of_the_linear_program(seed):
    points, weights, _ = naive.towns(seed, 80)
    loads = weights[::-1] if seed % 2 else weights
    costs, capacities = naive.table(points, points[:5]), np.full(5, loads.sum() / 4.7)
    costs[::7, 0] = np.inf
    rows, centers = np.nonzero(np.isfinite(costs))

    def least(limits):
        return linprog(
            costs[rows, centers] * weights[rows],
            A_ub=(centers == np.arange(5)[:, None]) * loads[rows],
            b_ub=limits,
            A_eq=1.0 * (rows == np.arange(80)[:, None]),
            b_eq=np.ones(80),
        ).fun

    problem = Transportation.of(costs.T, Amounts(weights, loads), capacities, 1e4)
    flow, exact = solve_dual(problem, np.zeros(6), 0.005, 0.01, SILENT), least(capacities)
    assert exact * (1 - 1e-4) < flow.bound <= exact * (1 + 1e-7)  # weak duality
    dearest = flow.prices.argmax()
    saving = (exact - least(capacities + 0.01 * (np.arange(5) == dearest))) / 0.01
    assert flow.prices[dearest] == pytest.approx(saving, rel=0.02)


@pytest.mark.usefixtures("either_method")
def test_nobody_is_sent_where_there_is_no_way():
    costs = CostMatrix([[1, np.inf], [0, 50], [2, np.inf], [np.inf, np.inf]])
    result = locate(costs, [0, 1], 0, capacity=2)
    assert (result.labels.tolist(), result.distances.tolist()) == (
        [0, 1, 0, -1],
        [1, 50, 2, np.inf],
    )
    with pytest.raises(Shortfall, match=r"only sites \[0\] can be reached, the demand is 2,"):
        locate(costs, [0, 1], 0, capacity=[1, 9, 0])


@pytest.mark.usefixtures("either_method")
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


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.usefixtures("either_method")
def test_capacity_with_sites_against_every_assignment(seed):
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
    assert total == pytest.approx(best)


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
@pytest.mark.usefixtures("either_method")
def test_impossible_capacity_is_refused(weights, error):
    with pytest.raises(error):
        located([(0, 0), (1, 0), (5, 0)], (), 2, weights, capacity=5)


@pytest.mark.parametrize("seed", range(24))
def test_what_was_packed_first_is_neither_refused_nor_overfilled(seed):
    rng = np.random.default_rng(seed)
    count, each = rng.integers(2, 9), rng.choice([2, 3, 6, 20, 120])
    size = count * each
    loads = [
        rng.integers(1, 100, size),
        np.ceil(rng.pareto(1, size)),
        rng.choice([3, 5, 7], size),
        np.full(size, 0.1),
    ][seed % 4].astype(float)
    homes = rng.permutation(size) % count
    capacities = np.bincount(homes, loads) * rng.choice([1, 1, 1.01, 1.1])
    weights = rng.integers(0, 4, size) + (np.arange(size) == 0) if seed % 3 else loads
    points, sites = rng.random((size, 2)) ** 3, rng.random((count + 2, 2))
    costs = naive.table(points, sites)
    if seed % 5 == 0:
        costs[(rng.random(costs.shape) < 0.5) & (homes[:, None] != range(count + 2))] = np.inf
    # The last center may be new, with two decoys that are too small.
    new, holds = seed % 7 < 2, np.append(capacities, [capacities[-1] / 2] * 2)
    limits = Capacity(capacities[: count - new], holds, loads)
    result = locate(
        CostMatrix(costs), range(count - new), int(new), weights=weights, capacity=limits
    )
    opened = np.append(np.arange(count - new), result.sites)
    assert result.labels.min() >= 0
    assert (np.bincount(result.labels, loads, count) <= holds[opened] * (1 + 1e-10)).all()
    np.testing.assert_array_equal(result.distances, costs[range(size), opened[result.labels]])


@pytest.mark.parametrize("seed", range(20))
def test_packing_needs_no_search_where_first_fit_decreasing_does(monkeypatch, seed):
    monkeypatch.setattr(tuning, "BIN_COMPLETION_WORK", 0)
    rng = np.random.default_rng(seed)
    loads, capacities = rng.integers(20, 100, 60).astype(float), rng.integers(90, 110, 20) * 1.0
    while not first_fit_decreasing(loads, capacities):
        capacities += 1
    labels = pack(loads, capacities, lambda _: loads > 0, SILENT)
    assert (np.bincount(labels, loads, 20) <= capacities).all()


def test_packing_is_the_floor_when_the_search_finds_nothing(monkeypatch):
    monkeypatch.setattr(tuning, "INFEASIBLE_STEPS_FACTOR", 0)
    monkeypatch.setattr(tuning, "MAX_TABLE_ENTRIES", 0)
    points, loads = naive.towns(0, 600)[0] ** 2, np.tile([51.0, 26, 23], 200)
    result = locate(points, points[:200], 0, weights=loads, capacity=100)
    assert np.bincount(result.labels, loads).tolist() == [100] * 200


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.usefixtures("either_method")
def test_refusals_and_shortfalls_against_every_assignment(seed):
    rng = np.random.default_rng(seed)
    costs, loads = rng.random((7, 3)), rng.integers(2, 12, 7).astype(float)
    costs[:, 1:][rng.random((7, 2)) < 0.2] = np.inf
    weights = loads if seed % 2 else rng.integers(1, 9, 7).astype(float)
    capacities = np.round(loads.sum() * rng.uniform(0.25, 0.42, 3))
    best = best_labels(costs, weights, loads, capacities)

    def answer(shortfall):
        limits = Capacity(capacities, loads=loads, shortfall=shortfall)
        return locate(CostMatrix(costs), range(3), 0, weights=weights, capacity=limits)

    unserved, total = score(answer(shortfall=True), weights)
    assert (unserved, total) == pytest.approx(best)
    if unserved:
        with pytest.raises((Shortfall, TooHeavy, NoPacking)) as refusal:
            answer(shortfall=False)
        assert getattr(refusal.value, "proven", True)
    else:
        assert score(answer(shortfall=False), weights) == pytest.approx(best)


def test_a_refusal_without_a_proof_says_so():
    loads = np.random.default_rng(0).uniform(1, 2, 60)  # hardly any subset makes up a third
    points = naive.towns(0, 60)[0]
    with pytest.raises(NoPacking, match="no way was found"):
        locate(points, points[:3], 0, weights=loads, capacity=loads.sum() / 3)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.usefixtures("either_method")
def test_own_capacities_and_opening_costs_against_every_assignment(seed):
    rng = np.random.default_rng(seed)
    points, sites, loads = rng.random((7, 2)), rng.random((6, 2)), rng.integers(1, 9, 7) * 1.0
    weights, money = rng.integers(1, 9, 7) * 1.0, rng.random(6) * 8 * (seed % 2)
    holds, costs = np.ceil(loads.sum() * rng.uniform(0.3, 0.7, 6)), naive.table(points, sites)
    scores = {
        pair: best_labels(costs[:, pair], weights, loads, holds[list(pair)])
        for pair in combinations(range(6), 2)
    }
    best = min(total + money[list(p)].sum() / 2 for p, (out, total) in scores.items() if not out)
    problem = capped(points, (), 0, holds, weights, sites).with_new_count(2)
    problem = replace(
        problem, sites=problem.sites.with_opening_costs(money), travel_price=2, row_loads=loads
    )
    found = solve(problem)
    assert weights @ found.distances + money[found.sites].sum() / 2 == pytest.approx(best)


def test_of_twin_sites_the_one_that_holds_most_counts():
    sites, limits = [(0, 0), (0, 0), (9, 0)], Capacity(new=[1, 3, 3])
    assert locate([(0, 0)] * 3, (), 1, candidates=sites, capacity=limits).sites.tolist() == [1]


@pytest.mark.parametrize("candidates", [None, [(0, 0), (50, 0), (100, 0)]])
@pytest.mark.usefixtures("either_method")
def test_a_row_without_weight_takes_room_and_one_without_load_takes_none(candidates):
    points, limits = [(0, 0), (1, 0), (2, 0), (100, 0)], Capacity(1, 2, loads=[1, 0, 1, 1])
    result = locate(
        points, [(0, 0)], 1, candidates=candidates, weights=[1, 1, 0, 1], capacity=limits
    )
    assert result.labels.tolist() == [0, 0, 1, 1]
    np.testing.assert_allclose(result.distances, [0, 1, 98, 0], atol=1e-3)


@pytest.mark.parametrize("candidates", [None, [(0, 0), (100, 0), (200, 0)]])
@pytest.mark.usefixtures("either_method")
def test_in_a_shortfall_the_new_center_goes_where_it_helps_most(candidates):
    points = [(0, 0)] * 3 + [(100, 0)] * 3 + [(200, 0), (300, 0)]
    limits = Capacity(3, 3, shortfall=True)
    result = locate(points, [(0, 0)], 1, candidates=candidates, capacity=limits)
    assert result.labels.tolist() == [0, 0, 0, 1, 1, 1, -1, -1]
    assert result.sse == 0
    assert result.nearest_served


def test_an_island_that_is_short_leaves_the_mainland_alone():
    costs = np.full((1200, 3), np.inf)
    costs[:700, :2], costs[700:, 2] = np.random.default_rng(0).random((700, 2)), np.arange(500)
    with pytest.raises(Shortfall, match="the demand is 500, but the centers hold only 450"):
        locate(CostMatrix(costs), range(3), 0, capacity=450)
    result = locate(CostMatrix(costs), range(3), 0, capacity=Capacity(450, shortfall=True))
    assert np.flatnonzero(result.labels < 0).tolist() == list(range(1150, 1200))
    assert result.nearest_served


def test_the_baseline_is_what_todays_facilities_can_serve():
    problem = capped([(1, 0), (2, 0), (3, 0), (9, 0)], [(0, 0)], 2, 2).with_new_count(1)
    today = solve_existing(problem, Options(), SILENT)
    assert (today.labels.tolist(), today.value) == ([0, 0, -1, -1], 3)
    assert (
        measure_diversions(problem, today).left_out,
        measure_diversions(problem, today).diverted,
    ) == (2, 0)
    assert (
        solve_existing(capped([(1, 0)], [(0, 0)], 0, 2).with_new_count(1), Options(), SILENT)
        is None
    )


def test_who_passes_the_nearest_center_is_told_exactly():
    points = np.array([(0.0, 0), (10, 0), (20, 0), (1000, 0)])
    sites = np.array([(0.0, 0), (10, 0), (25, 0), (1000, 0)])
    problem = capped(points, (), 0, 2, candidates=sites).with_new_count(2)
    found = solve(problem)
    nearest = naive.table(points, found.centers).min(axis=1)
    assert found.value == 990
    assert found.nearest_served == (found.distances == nearest).all()

    problem = capped(points, sites[[0, 3]], [2, 4], weights=np.array([1, 1, 2.0, 1]))
    found = solve(problem)
    figures, full = measure_diversions(problem, found), measure_occupancy(problem, found)
    assert not found.nearest_served
    assert (figures.diverted_rows, figures.diverted, figures.detour) == (1, 2, 2 * 960)
    assert (full.load.tolist(), full.used.tolist()) == ([2, 3], [1, 0.75])


def test_a_few_very_heavy_rows_among_many_light_ones():
    points, weights = naive.towns(0, 6000)[0], np.ones(6000)
    weights[:10] = 359
    result, total = located(points, points[100:120], 0, weights, capacity=600)
    assert np.bincount(result.labels, weights).max() <= 600
    table, amounts = naive.table(points[100:120], points), Amounts(weights, weights)
    divisible = Transportation.of(table, amounts, np.full(20, 600.0), 1e4)
    assert total <= 1.03 * solve_dual(divisible, np.zeros(21), 0.02, 1, SILENT).bound


@pytest.mark.parametrize("candidates", [False, True])
def test_shortlists_give_what_the_whole_table_does(monkeypatch, candidates):
    points = naive.towns(0, 3000)[0]
    limits = {"capacity": 100, "candidates": points[:0] if candidates else None}
    whole = located(points, points[:30], 0, **limits)[1]
    monkeypatch.setattr(tuning, "MAX_TABLE_ENTRIES", 0)
    monkeypatch.setattr(tuning, "CORESET_CELLS", ((0, 20), (0, 30)))
    result, total = located(points, points[:30], 0, **limits)
    assert np.bincount(result.labels).tolist() == [100] * 30
    assert total == pytest.approx(whole, rel=1e-3)


def test_a_crowd_on_one_spot_fills_more_centers_than_a_shortlist_holds(monkeypatch):
    monkeypatch.setattr(tuning, "MAX_TABLE_ENTRIES", 0)
    fixed = np.column_stack([np.arange(30.0), np.zeros(30)])
    result = locate(np.zeros((20_000, 2)), fixed, 0, capacity=1000)
    assert np.bincount(result.labels).tolist() == [1000] * 20


def test_rows_beyond_their_shortlists_take_the_room_that_is_left(monkeypatch):
    monkeypatch.setattr(tuning, "MAX_TABLE_ENTRIES", 0)
    monkeypatch.setattr(tuning, "MIN_SHORTLIST", 1)
    rng = np.random.default_rng(0)
    points, fixed = np.vstack([np.zeros((300, 2)), rng.random((600, 2))]), rng.random((12, 2))
    result, total = located(points, fixed, 0, capacity=75)
    seats = naive.table(points, np.repeat(fixed, 75, axis=0))
    assert np.bincount(result.labels).tolist() == [75] * 12
    assert total <= 1.01 * seats[linear_sum_assignment(seats)].sum()


@pytest.mark.parametrize("candidates", [False, True])
def test_progress_rises_and_a_cancel_leaves_no_work_behind(candidates):
    points, weights, fixed = naive.towns(1, 100)
    limits = {"capacity": weights.sum() / 3.9, "candidates": points[:9] if candidates else None}
    heard, threads = [], threading.active_count()

    def listen(done):
        heard.append((done, time.process_time()))

    located(points, fixed, 3, weights, progress=listen, **limits)
    steps, pauses = np.diff(heard, axis=0).T
    assert steps.min() > -1e-9
    assert pauses.max() < 2
    countdown = iter(range(len(heard) * 7 // 10, -1, -1))
    with pytest.raises(Canceled):
        located(points, fixed, 3, weights, progress=lambda _: not next(countdown), **limits)
    assert threading.active_count() == threads


@pytest.mark.parametrize("new", [0, 1])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.usefixtures("either_method")
def test_closing_and_moving_against_every_assignment(seed, new):
    rng = np.random.default_rng(seed)
    points, sites, weights = rng.random((7, 2)), rng.random((7, 2)), rng.integers(1, 9, 7) * 1.0
    holds, costs = np.ceil(weights.sum() * rng.uniform(0.36, 0.6, 7)), naive.table(points, sites)
    choices = product(combinations(range(1, 4), 2 - new), combinations(range(4, 7), new))
    best = min(
        best_labels(costs[:, chosen], weights, weights, holds[chosen])
        for chosen in ([0, *kept, *opened] for kept, opened in choices)
    )
    problem = capped(points, sites[:4], holds[:4], holds[4:], weights, sites[4:])
    problem = replace(problem, sites=problem.sites.with_status(np.arange(1, 4), Status.CLOSABLE))
    found = solve(problem.with_new_count(new).with_close_count(1 + new))
    assert (0, found.value) == pytest.approx(best)
    assert (found.kept[0], len(found.kept), len(found.new)) == (0, 3 - new, new)


def test_moving_anywhere_closes_the_facility_that_holds_too_little():
    points = [(0, 0)] * 4 + [(100, 0)] * 4
    problem = capped(points, [(0, 0), (101, 0)], [1, 4], 4)
    given = problem.given, problem.sites.with_status(np.arange(2), Status.CLOSABLE)
    found = solve(
        build_straight_problem(*given, TOTAL_DISTANCE).with_new_count(1).with_close_count(1)
    )
    assert (found.kept.tolist(), found.centers[1].tolist(), found.value) == ([1], [0, 0], 4)


@pytest.mark.parametrize("to_center", [True, False])
def test_by_road_the_allocation_is_optimal_and_a_new_center_helps(to_center):
    roads, rng = naive_roads.town(0), np.random.default_rng(0)
    points, fixed = rng.uniform(0, 300, (60, 2)), rng.uniform(0, 500, (3, 2))
    problem = naive_roads.problem(roads, points, fixed, to_center=to_center)
    problem = replace(problem, sites=problem.sites.with_capacities(20, 20))
    table = Costs.uncapped(problem, problem.demand).table(np.arange(3), SILENT)
    seats, today = np.repeat(table, 20, axis=1), solve(problem)
    assert today.value == pytest.approx(seats[linear_sum_assignment(seats)].sum())
    found = solve(problem.with_new_count(1))
    assert np.bincount(found.labels).max() == 20
    assert found.value < 0.8 * today.value


def test_the_fewest_trials_come_close_to_the_full_search(monkeypatch):
    points, weights, _ = naive.towns(0, 700)
    limits = {"capacity": weights.sum() / 11.5, "candidates": points[:70]}
    full = located(points, (), 12, weights, **limits)[1]
    monkeypatch.setattr(tuning, "ANNEALING_WORK", 0)
    result, total = located(points, (), 12, weights, **limits)
    assert len(set(result.sites)) == 12
    assert total <= 1.02 * full


def test_an_islet_too_small_for_a_cell_of_its_own_keeps_its_center():
    points = np.random.default_rng(0).random((6000, 2))
    costs = naive.table(points, points[:6])
    costs[:, 0], costs[7] = np.inf, [1, *[np.inf] * 5]
    rows, sites = np.nonzero(np.isfinite(costs))
    matrix = Matrix.of(rows, sites, costs[rows, sites], costs.shape)
    sites = Sites.of(points[:0], points[:6]).with_capacities(0, 2000)
    problem = prepare_problem(Places.of(points), sites, TOTAL_DISTANCE, matrix).with_new_count(4)
    found = solve(replace(problem, unserved_cost=1e4))
    assert np.bincount(found.labels).tolist() == [2000, 2000, 1999, 1]
    assert np.flatnonzero(~solve(problem).served).tolist() == [7]


@pytest.mark.usefixtures("either_method")
@pytest.mark.parametrize(("demand", "site"), [(2, 0), (20, 1)])
def test_a_twin_site_is_dropped_only_if_it_is_worse_in_every_way(demand, site):
    twins = np.array([(0.0, 0), (0, 0), (0, 0), (599, 0)])
    problem = capped([(0, 0)] * demand, (), 0, np.array([10, 100, 50, 100]), candidates=twins)
    problem = replace(problem, sites=problem.sites.with_opening_costs(np.array([1, 1000, 1001, 0])))
    assert solve(problem.with_new_count(1)).sites.tolist() == [site]


def test_a_site_beside_a_full_facility_is_of_use_and_beside_a_roomy_one_is_not():
    homes, sites = [(0, 0)] * 4, [(0, 0), (9, 0)]
    assert locate(homes, [(0, 0)], 1, candidates=sites, capacity=2).sites.tolist() == [0]
    assert locate(homes, [(0, 0)], 1, candidates=sites, capacity=4).sites.tolist() == [1]
    assert locate(homes, [(0, 0)], 2, candidates=sites, capacity=2).labels.max() == 1


@pytest.mark.usefixtures("either_method")
@pytest.mark.parametrize("island_holds", [80, 200])
def test_a_large_site_that_few_reach_is_no_way_round_a_shortfall(island_holds):
    costs = CostMatrix([[1, np.inf]] * 10 + [[np.inf, 1]])
    limits, weights = Capacity(new=[90, island_holds]), [10] * 11
    with pytest.raises(Shortfall) as refusal:
        locate(costs, (), 1, weights=weights, capacity=limits)
    assert (refusal.value.demand, refusal.value.capacity) == (100, 90)
    result = locate(costs, (), 1, weights=weights, capacity=replace(limits, shortfall=True))
    assert (result.sites.tolist(), np.count_nonzero(result.labels < 0)) == ([0], 2)


@pytest.mark.usefixtures("either_method")
def test_a_second_site_in_a_served_town_is_no_way_round_it_either():
    north, south = [1, np.inf, np.inf], [np.inf, 1, 2]
    with pytest.raises(ValueError, match="hold only 190"):
        locate(CostMatrix([north, south] * 100), (), 2, capacity=Capacity(new=[90, 100, 110]))


@pytest.mark.usefixtures("either_method")
def test_a_shortfall_serves_the_most_weight_and_then_travels_least():
    loads, weights = [15, 21, 22, 29, 16, 25, 23], [28, 28, 28, 21, 7, 40, 21]
    trips = CostMatrix([[139], [796], [1732], [1477], [895], [919], [1626]])
    limits = Capacity(46, loads=loads, shortfall=True)
    result = locate(trips, [0], 0, weights=weights, capacity=limits)
    assert np.flatnonzero(result.labels == 0).tolist() == [0, 5]


@pytest.mark.parametrize("candidates", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_capacity_that_the_best_plan_just_meets_changes_nothing(seed, candidates):
    points, weights, fixed = naive.towns(seed)
    sites = np.vstack([fixed, points[:30], points[:5]]) if candidates else None
    free = located(points, fixed, 7, weights, candidates=sites)[0]
    fullest = np.bincount(free.labels, weights).max()
    held = located(points, fixed, 7, weights, candidates=sites, capacity=fullest)[0]
    np.testing.assert_array_equal(held.centers, free.centers)
    assert (held.labels.tolist(), held.gap) == (free.labels.tolist(), free.gap)


@pytest.mark.parametrize("seed", range(6))
def test_a_poor_first_placement_does_not_make_a_capacity_seem_to_bind(seed):
    rng = np.random.default_rng(seed)
    points = np.repeat(np.column_stack([np.arange(8), np.zeros(8)]) * 9, 30, axis=0)
    points = points + rng.normal(size=points.shape)
    free, held = (locate(points, (), 8, capacity=each, seed=seed) for each in (np.inf, 30))
    assert np.bincount(free.labels).tolist() == [30] * 8
    np.testing.assert_array_equal(held.centers, free.centers)
