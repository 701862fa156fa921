"""Coverage, the longest trip and a series of counts under capacity, against brute force."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, linprog

from fckmeans.core import Canceled, Capacity, CostMatrix, CoveredDemand, LongestDistance, locate
from fckmeans.core.analysis.build_order import find_build_order
from fckmeans.core.analysis.capacity import measure_occupancy, split_uncovered
from fckmeans.core.analysis.closures import assess_closures
from fckmeans.core.analysis.counts import (
    list_counts_holding_all,
    list_counts_reaching,
    pick_cheapest_count,
    rebuild_solution,
    solve_counts,
)
from fckmeans.core.analysis.proposals import evaluate_proposal, solve_best_alternative
from fckmeans.core.errors import NoPacking, Shortfall
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.options import Options
from fckmeans.core.model.problem import prepare_problem
from fckmeans.core.model.sites import Sites, Status
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve, solve_existing
from fckmeans.core.solvers.capacity import tuning
from fckmeans.core.solvers.capacity.limits.cover_search import CoverSearch
from fckmeans.core.travel.costs import Costs
from fckmeans.core.travel.matrix import Matrix
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core import naive, naive_roads

LONGEST, OPTIONS = LongestDistance(), Options()
AIMS = [pytest.param(CoveredDemand(0.35), id="coverage"), pytest.param(LONGEST, id="longest")]


def pose(points, sites, objective, weights=None, **terms):
    given = Places.of(np.asarray(points, float), weights)
    return replace(build_straight_problem(given, sites, objective), **terms)


def sites_of(fixed, holds, candidates=None, new=np.inf):
    spots = None if candidates is None else np.asarray(candidates, float)
    sites = Sites.of(np.asarray(fixed, float).reshape(-1, 2), spots)
    return sites.with_capacities(holds, new)


def best_rank(trips, weights, objective):
    """The best of some allocations, each a row of trips, by the aim's rules in their order."""
    made = np.where(np.isfinite(trips), trips, 0)
    keys = [np.isinf(trips) @ weights, (made * (weights > 0)).max(axis=1), made @ weights]
    if objective != LONGEST:
        keys = [(trips > objective.distance) @ weights, keys[0], keys[2]]
    return min(zip(*keys))


def brute_force(table, weights, loads, holds, choices, objective):
    ranks = []
    for chosen in map(list, choices):
        labels = np.array(list(product(range(len(chosen) + 1), repeat=len(table))))
        fit = np.all([(labels == c) @ loads <= holds[s] for c, s in enumerate(chosen)], axis=0)
        trips = np.column_stack([table[:, chosen], np.full(len(table), np.inf)])
        ranks.append(best_rank(trips[range(len(table)), labels[fit]], weights, objective))
    return min(ranks)


def assert_fits(problem, solution):
    full = measure_occupancy(problem, solution)
    assert (full.load <= full.capacity).all()


@pytest.mark.parametrize("objective", AIMS)
@pytest.mark.parametrize("seed", range(12))
def test_a_few_rows_equal_enumeration(seed, objective):
    """On a matrix with gaps, with a closure, and with loads that differ from the weights."""
    rng = np.random.default_rng(seed)
    table = naive.table(rng.random((7, 2)), rng.random((7, 2)))
    table[rng.random(table.shape) < 0.3 * (seed % 2)] = np.inf
    weights = rng.integers(1, 9, 7) * 1.0
    loads = rng.integers(0, 9, 7) * 1.0 if seed % 3 else weights
    holds = np.ceil(loads.sum() * rng.uniform(0.2, 0.5, 7))
    sites = Sites.of(np.empty((3, 0)), np.empty((4, 0))).with_capacities(holds[:3], holds[3:])
    rows, columns = np.nonzero(np.isfinite(table))
    problem = prepare_problem(
        Places.of(np.empty((7, 0)), weights),
        sites.with_status(np.array([1, 2]), Status.CLOSABLE),
        objective,
        Matrix.of(rows, columns, table[rows, columns], table.shape),
    )
    problem = replace(problem, new_count=1, close_count=1, row_loads=loads, shortfall=True)
    found, choices = solve(problem), product([0], [1, 2], range(3, 7))
    assert_fits(problem, found)
    best = brute_force(table, weights, loads, holds, choices, objective)
    assert best_rank(found.distances[None], weights, objective) == pytest.approx(best)


@pytest.mark.parametrize("objective", AIMS)
@pytest.mark.parametrize("seed", range(4))
def test_the_search_reaches_the_aim_of_the_exact_method(monkeypatch, seed, objective):
    rng = np.random.default_rng(seed)
    weights = rng.integers(1, 9, 12) * 1.0
    limit = np.ceil(weights.sum() / 2.7)
    sites = sites_of(rng.random((1, 2)), limit, rng.random((8, 2)), limit)
    problem = pose(rng.random((12, 2)), sites, objective, weights, new_count=2)
    exact = solve(problem)
    monkeypatch.setattr(tuning, "EXACT_ROWS", 0)
    assert (exact.gap, solve(problem).value) == (0, pytest.approx(exact.value))


@pytest.mark.parametrize("objective", AIMS)
@pytest.mark.parametrize("seed", range(3))
def test_free_centers_do_as_well_as_any_on_a_grid(seed, objective):
    points, weights = np.random.default_rng(seed).random((8, 2)), np.arange(1.0, 9)
    grid = np.array(list(product(np.linspace(0, 1, 9), repeat=2)))
    terms = {"weights": weights, "objective": objective, "capacity": 19}
    ranks = [
        best_rank(
            locate(points, (), 2, candidates=each, **terms).distances[None], weights, objective
        )
        for each in (None, grid)
    ]
    assert ranks[0][: 1 + (objective == LONGEST)] <= ranks[1][: 1 + (objective == LONGEST)]


@pytest.mark.parametrize("seed", range(4))
def test_the_flow_is_that_of_the_linear_program(seed):
    rng = np.random.default_rng(seed)
    trips, loads = rng.random((5, 60)), rng.integers(1, 9, 60) * 1.0
    weights = loads * np.where(np.arange(60) % 2, 1, 1 + seed)
    problem = pose([(0, 0)], sites_of(np.zeros((5, 2)), rng.uniform(10, 90, 5)), LONGEST)
    search = CoverSearch(problem, np.arange(5), trips, weights, loads)
    centers, rows = np.nonzero(trips <= 0.3)
    limits = np.vstack(
        [(centers == np.arange(5)[:, None]) * loads[rows], rows == np.arange(60)[:, None]]
    )
    most = -linprog(-weights[rows], limits, np.append(problem.sites.capacities, np.ones(60))).fun
    assert search.flows_within(0.3).cover(np.arange(5)).value == pytest.approx(
        most, rel=1e-3 if seed < 1 else 0.02
    )


@pytest.mark.parametrize("holds", [40, 55])
def test_fixed_centers_cover_most_then_serve_most_then_travel_least(holds):
    points, fixed = (np.random.default_rng(n).random((n, 2)) ** 2 for n in (200, 4))
    table = naive.table(points, np.repeat(fixed, holds, axis=0))
    best = table[linear_sum_assignment(table + 1000 * (table > 0.25))]
    found = locate(points, fixed, 0, capacity=holds, objective=CoveredDemand(0.25))
    trips = found.distances[found.labels >= 0]
    assert ((trips <= 0.25).sum(), len(trips)) == ((best <= 0.25).sum(), len(best))
    assert trips.sum() == pytest.approx(best.sum(), rel=1e-3)


def test_fixed_centers_get_the_bottleneck_assignment():
    points, fixed = (np.random.default_rng(n).random((n, 2)) ** 2 for n in (200, 4))
    table = naive.table(points, np.repeat(fixed, 52, axis=0))
    found = locate(points, fixed, 0, capacity=52, objective=LONGEST)
    longest = found.distances.max()
    too_long = table >= longest * (1 - 1e-9)
    assert too_long[linear_sum_assignment(too_long)].any()
    best = table[linear_sum_assignment(table + 1000 * (table > longest * (1 + 1e-9)))]
    assert found.distances.sum() == pytest.approx(best.sum(), rel=1e-3)


@pytest.mark.parametrize("copies", [1, 10])
def test_nobody_is_served_at_the_cost_of_coverage(copies):
    """The first row could make room for the second, but only by a trip that is too long."""
    costs = CostMatrix(np.tile([[1, 9], [8, np.inf]], (copies, 1)))
    found = locate(costs, [0, 1], 0, capacity=copies, objective=CoveredDemand(5))
    assert found.labels.tolist() == [0, -1] * copies


def test_the_rest_takes_the_room_that_lies_beyond_its_shortlist(monkeypatch):
    monkeypatch.setattr(tuning, "MAX_TABLE_ENTRIES", 1)
    rng = np.random.default_rng(0)
    points, fixed = rng.random((300, 2)) * 0.1, rng.random((30, 2))
    found = locate(points, fixed, 0, capacity=10, objective=CoveredDemand(0.2))
    assert np.bincount(found.labels + 1).tolist() == [0] + [10] * 30


def test_too_far_and_no_room_are_told_apart():
    points, weights = [(0, 0), (1, 0), (2, 0), (50, 0)], np.array([5.0, 4, 3, 1])
    problem = pose(points, sites_of([(0, 0), (20, 0)], [9, 3]), CoveredDemand(5), weights)
    today = solve_existing(problem, OPTIONS, SILENT)
    uncovered = split_uncovered(problem, today, 5)
    assert (today.value, uncovered.too_far, uncovered.no_room) == (9, 1, 3)


@pytest.mark.parametrize("copies", [1, 20])
def test_the_longest_trip_refuses_what_does_not_fit_and_ignores_the_weightless(copies):
    points, weights = np.tile([(0, 0), (4, 0), (90, 0)], (copies, 1)), np.tile([1, 1, 0], copies)
    terms = {"weights": weights, "objective": LONGEST}
    with pytest.raises(Shortfall):
        locate(points, [(0, 0)], 0, capacity=copies, **terms)
    limits = Capacity(fixed=copies, loads=np.ones(3 * copies))
    found = locate(points, [(0, 0), (1, 0), (80, 0)], 0, capacity=limits, **terms)
    assert found.distances.tolist() == [0, 3, 10] * copies
    with pytest.raises(NoPacking):
        locate([(0, 0)] * 3, [(0, 0), (1, 0)], 0, weights=[2, 2, 2], capacity=3, objective=LONGEST)


def test_the_longest_trip_first_reaches_an_islander():
    costs = np.column_stack(
        [np.arange(41.0), 40 - np.arange(41.0), np.full(41, np.inf), np.full(41, 20)]
    )
    costs[0] = np.inf, np.inf, 1, np.inf
    limits = Capacity(new=[25, 25, 1, 25])
    found = locate(CostMatrix(costs), (), 3, capacity=limits, objective=LONGEST)
    assert (sorted(found.sites), found.distances.max()) == ([0, 1, 2], 20)


@pytest.mark.parametrize("candidates", [False, True])
@pytest.mark.parametrize("covering", [False, True])
def test_an_aim_beats_the_least_travel_in_any_row_order(covering, candidates):
    points, weights, fixed = naive.towns(1, 90)
    radius = float(np.median(naive.table(points, fixed).min(axis=1)) / 2)
    objective, limit = (
        CoveredDemand(radius) if covering else LONGEST,
        weights.sum() / (len(fixed) + 3.5),
    )
    terms = {"capacity": limit, "candidates": points[::5] if candidates else None}
    one, other = (
        locate(points[rows], fixed, 4, weights=weights[rows], objective=objective, **terms)
        for rows in (slice(None), slice(None, None, -1))
    )
    assert np.array_equal(one.labels, other.labels[::-1])
    assert np.bincount(one.labels + 1, weights)[1:].max() <= limit
    travel = locate(points, fixed, 4, weights=weights, **terms)
    ranks = [best_rank(each.distances[None], weights, objective) for each in (one, travel)]
    assert ranks[0] < ranks[1]


@pytest.mark.parametrize("objective", AIMS)
def test_a_capacity_that_does_not_bind_changes_nothing(objective):
    points = np.random.default_rng(0).random((60, 2))
    free = locate(points, (), 3, candidates=points, objective=objective)
    limit = np.bincount(free.labels).max()
    capped = locate(points, (), 3, candidates=points, objective=objective, capacity=limit)
    assert np.array_equal(free.labels, capped.labels)


@pytest.mark.parametrize("objective", [CoveredDemand(1), LONGEST])
def test_several_free_centers_share_a_crowded_spot(objective):
    found = locate([(0, 0)] * 30 + [(9, 9)] * 10, (), 4, capacity=10, objective=objective)
    assert found.distances.max() == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("objective", [CoveredDemand(120), LONGEST])
def test_by_road_today_is_optimal_and_a_new_center_helps(objective):
    roads, rng = naive_roads.town(0), np.random.default_rng(0)
    points, fixed = rng.uniform(0, 300, (60, 2)), rng.uniform(0, 500, (3, 2))
    problem = naive_roads.problem(roads, points, fixed)
    problem = replace(problem, sites=problem.sites.with_capacities(20, 20), objective=objective)
    table = np.repeat(Costs.uncapped(problem, problem.demand).table(np.arange(3), SILENT), 20, 1)
    today, found = solve(problem), solve(problem.with_new_count(1))
    if objective == LONGEST:
        too_long = table >= today.value * (1 - 1e-6)
        assert too_long[linear_sum_assignment(too_long)].any()
        assert found.value < today.value
    else:
        assert today.value == (table <= 120)[linear_sum_assignment(table > 120)].sum() < found.value
    assert_fits(problem, found)


@pytest.mark.parametrize("copies", [1, 10])
def test_build_order_harms_and_proposals_count_only_demand_with_a_place(copies):
    points = np.repeat([(0, 0), (10, 0), (20, 0)], np.array([5, 3, 2]) * copies, axis=0)
    spots, holds = [(0, 0), (10, 0), (20, 0)], np.array([1.0, 3, 2]) * copies
    problem = pose(points, sites_of((), 0, spots, holds), CoveredDemand(1), new_count=3)
    plan = solve(problem)
    order = find_build_order(problem, plan, SILENT)
    assert plan.new[order.ranks.argsort()].tolist() == [1, 2, 0]
    assert order.gains.tolist() == holds[plan.new].tolist()

    sites = sites_of(spots, holds).with_status(np.arange(3), Status.CLOSABLE)
    problem = pose(points, sites, CoveredDemand(1), close_count=1)
    today = solve_existing(problem, OPTIONS, SILENT)
    (closure,) = assess_closures(problem, today, solve(problem), OPTIONS, SILENT)
    assert (closure.site, closure.harm.gain) == (0, copies)

    sites = sites_of((), 0, spots, holds).with_proposed(np.array([(0.0, 0)]), holds[:1])
    problem = pose(points, sites, CoveredDemand(1), new_count=1)
    proposed = evaluate_proposal(problem, OPTIONS, SILENT)
    best = solve_best_alternative(problem, proposed, OPTIONS, SILENT)
    assert (proposed.value, best.value) == (copies, 3 * copies)


@pytest.mark.parametrize("objective", [CoveredDemand(0.2), LONGEST])
def test_a_cancel_is_heard_at_any_stage(objective):
    points, calls = np.random.default_rng(0).random((80, 2)) ** 2, []
    terms = {"objective": objective, "capacity": 21, "candidates": points[:20]}
    locate(points, (), 4, progress=calls.append, **terms)
    assert calls == sorted(calls)
    for stop in (len(calls) // 2, len(calls) - 5):
        heard = []
        with pytest.raises(Canceled):
            locate(
                points,
                (),
                4,
                progress=lambda _, h=heard, n=stop: h.append(0) or len(h) > n,
                **terms,
            )


@pytest.mark.parametrize("objective", [*AIMS, pytest.param(TOTAL_DISTANCE, id="total")])
def test_each_count_of_a_few_rows_is_that_of_a_single_run(objective):
    rng = np.random.default_rng(0)
    weights = rng.integers(1, 9, 10) * 1.0
    sites = sites_of(rng.random((1, 2)), 12, rng.random((6, 2)), 12)
    problem = pose(rng.random((10, 2)), sites, objective, weights, new_count=5)
    for result in solve_counts(problem, OPTIONS, 0.35, SILENT):
        single = solve(replace(problem, new_count=result.count, shortfall=True))
        assert result.value == pytest.approx(single.value)
        assert result.left_out == result.service.unserved == weights[~single.served].sum()


@pytest.mark.parametrize("candidates", [False, True])
@pytest.mark.parametrize("objective", [*AIMS, pytest.param(TOTAL_DISTANCE, id="total")])
def test_counts_that_are_too_few_keep_their_row_and_are_never_the_cheapest(objective, candidates):
    points = np.random.default_rng(0).random((40, 2)) ** 2
    sites = sites_of([(0.5, 0.5)], 4, points[:30] if candidates else None, 10)
    problem = pose(points, sites.with_opening_costs(1e6), objective, new_count=5)
    results = solve_counts(problem, OPTIONS, 0.35, SILENT)
    assert [result.left_out for result in results] == [36, 26, 16, 6, 0, 0]
    assert list_counts_holding_all(results)[0].count == pick_cheapest_count(results).count == 4
    assert list_counts_reaching(results, 0.5)[0].count >= 2
    assert not list_counts_holding_all(results[:3])
    assert pick_cheapest_count(results[:3]).count == 2
    for result in results:
        rebuilt = rebuild_solution(problem, result, SILENT)
        assert_fits(problem, rebuilt)
        assert rebuilt.value == pytest.approx(result.value)
        assert np.array_equal(rebuilt.demand_by_center(np.ones(40)), result.loads.demand)


def test_a_series_goes_on_beside_full_centers_and_from_facilities_without_room():
    problem = pose([(0, 0)] * 30, sites_of([(0, 0)], 0, new=10), TOTAL_DISTANCE, new_count=9)
    results = solve_counts(problem, OPTIONS, None, SILENT)
    assert [result.left_out for result in results] == [30, 20, 10, 0]
    assert not rebuild_solution(problem, results[0], SILENT).served.any()


def test_the_cheapest_count_is_the_optimum_with_opening_costs():
    rng = np.random.default_rng(1)
    points, spots, fees = rng.random((24, 2)), rng.random((7, 2)), rng.uniform(0.5, 2, 7)
    holds, table = rng.integers(5, 12, 7), naive.table(points, spots)
    costs = []
    for chosen in (list(each) for n in range(1, 8) for each in combinations(range(7), n)):
        seats = np.repeat(table[:, chosen], holds[chosen], axis=1)
        if seats.shape[1] >= 24:
            costs.append(seats[linear_sum_assignment(seats)].sum() + fees[chosen].sum())
    sites = sites_of((), 0, spots, holds).with_opening_costs(fees)
    results = solve_counts(pose(points, sites, TOTAL_DISTANCE, new_count=7), OPTIONS, None, SILENT)
    assert pick_cheapest_count(results).money.total == pytest.approx(min(costs))


def test_in_a_shortfall_with_own_loads_the_longest_trip_still_falls():
    rng = np.random.default_rng(2)
    points, weights, loads = (
        rng.random((400, 2)) ** 2,
        rng.uniform(1, 3, 400),
        rng.uniform(1, 3, 400),
    )
    limits = Capacity(new=loads.sum() / 4.4, loads=loads, shortfall=True)
    terms = {"candidates": points[:15], "weights": weights, "capacity": limits}
    travel, found = (
        locate(points, (), 4, **terms),
        locate(points, (), 4, objective=LONGEST, **terms),
    )
    served = [weights[each.labels >= 0].sum() for each in (found, travel)]
    longest = [each.distances[each.labels >= 0].max() for each in (found, travel)]
    assert served[0] >= 0.997 * served[1]
    assert longest[0] < 0.95 * longest[1]
