"""Covering, the longest trip, visits, closures and opening costs, against every possible choice."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse

from fckmeans.core import CostMatrix, CoveredDemand, LongestDistance, Visits, locate
from fckmeans.core.errors import TooFewClosable, Unsupported
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.options import Options
from fckmeans.core.model.problem import prepare_problem
from fckmeans.core.model.sites import Sites, Status
from fckmeans.core.model.solution import score_solution
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT, Progress
from fckmeans.core.solve import solve, solve_existing
from fckmeans.core.solvers import cost_table
from fckmeans.core.solvers.covering import table as covering
from fckmeans.core.solvers.covering.bound import tighten_cover_bound
from fckmeans.core.solvers.covering.model import Covering
from fckmeans.core.solvers.p_center.table import bound_longest_trip
from fckmeans.core.solvers.quotas import Quotas
from fckmeans.core.solvers.series import solve_series
from fckmeans.core.travel.matrix import Matrix
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import in_small_town, planar

RADIUS, LONG_TRIP = 14, 300
COVERED, LONGEST, VISITS = CoveredDemand(RADIUS), LongestDistance(), Visits(2 * RADIUS)
AIMS = [
    pytest.param(COVERED, id="covered"),
    pytest.param(LONGEST, id="longest"),
    pytest.param(VISITS, id="visits"),
]
EVERY = [*AIMS, pytest.param(TOTAL_DISTANCE, id="total"), pytest.param(SQUARED_DISTANCE, id="sse")]


def merit(objective, weights, distances):
    """Unserved weight where that comes first, the aim as something to lower, and the tie-break."""
    served = np.isfinite(distances)
    trips = np.where(served, distances, 0 if objective == LONGEST else LONG_TRIP)
    return {
        COVERED: (0, -weights[distances <= RADIUS].sum(), weights @ trips),
        LONGEST: (weights[~served].sum(), trips.max(), weights @ trips),
        VISITS: (
            0,
            -round(weights @ np.maximum(1 - distances / (2 * RADIUS), 0), 9),
            weights @ trips,
        ),
        TOTAL_DISTANCE: (0, weights @ trips),
        SQUARED_DISTANCE: (0, weights @ trips**2),
    }[objective]


def enumerate_best(problem, costs):
    """The best `merit` of all choices."""
    sites = problem.sites
    choices = product(
        combinations(sites.closable, problem.kept_count),
        combinations(sites.candidates, problem.new_count),
    )
    paid = (costs[:, [*sites.required, *kept, *new]].min(axis=1) for kept, new in choices)
    return min(merit(problem.objective, problem.given.weights, each) for each in paid)


def town(seed, objective, *, size=60, required=1, closable=0, islands=False):
    """A problem with 12 sites, and its table. With islands it travels by a matrix."""
    points, weights, _ = naive.towns(seed, size + 12)
    sites = Sites.of(*np.split(points[size:], [required + closable]))
    sites = sites.with_status(np.arange(closable), Status.CLOSABLE)
    given, costs = (
        Places.of(points[:size], weights[:size]),
        naive.table(points[:size], sites.points),
    )
    if not islands:
        return build_straight_problem(given, sites, objective), costs
    costs = costs.round()
    costs[:2, :-2] = costs[2:, -2:] = costs[2] = np.inf
    pairs = np.nonzero(np.isfinite(costs))
    problem = prepare_problem(given, sites, objective, Matrix.of(*pairs, costs[pairs], costs.shape))
    return replace(problem, unserved_penalty=np.inf if objective == LONGEST else LONG_TRIP), costs


def solve_with_progress(problem):
    """Solve, and check that the progress never falls."""
    heard = [0]
    found = solve(problem, Options(), Progress(heard.append))
    assert np.diff(heard).min(initial=0) > -1e-12
    return found


def check_optimal(problem, costs):
    """Solve, and check the answer against all choices."""
    found, best = solve_with_progress(problem), enumerate_best(problem, costs)
    objective = problem.objective
    assert found.distances == pytest.approx(costs[:, found.sites].min(axis=1))
    assert merit(objective, problem.given.weights, found.distances) == pytest.approx(best)
    assert found.value == pytest.approx(abs(best[1]))
    assert len(found.new) == len(set(found.new)) == problem.new_count
    assert len(found.closed(problem)) == problem.close_count
    assert (np.diff(found.kept) > 0).all()
    return found


@pytest.mark.parametrize("islands", [False, True])
@pytest.mark.parametrize("objective", AIMS)
@pytest.mark.parametrize(("seed", "count"), list(product(range(3), (1, 2, 4, 10))))
def test_the_aim_and_then_the_travel_are_the_best(seed, count, objective, islands):
    problem, costs = town(seed, objective, required=seed, islands=islands)
    found = check_optimal(problem.with_new_count(count), costs)
    assert found.forced == (seed + count == 12)
    if not islands:
        assert 0 <= found.gap < 0.2


@pytest.mark.parametrize("islands", [False, True])
@pytest.mark.parametrize("objective", EVERY)
@pytest.mark.parametrize(("close", "new"), [(0, 1), (1, 0), (3, 0), (1, 1), (2, 2), (5, 1), (4, 0)])
def test_closures_and_new_sites_are_chosen_together(close, new, objective, islands):
    problem, costs = town(close, objective, required=close % 2, closable=5, islands=islands)
    problem = problem.with_new_count(new).with_close_count(close)
    check_optimal(problem, costs)
    assert solve_existing(problem, Options(), SILENT).sites.tolist() == list(range(5 + close % 2))


@pytest.mark.parametrize("objective", EVERY)
@pytest.mark.parametrize(("seed", "close"), list(product(range(3), (0, 1))))
def test_cells_lead_to_the_same_and_their_bound_holds(monkeypatch, seed, close, objective):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", 600)
    monkeypatch.setattr(covering, "COVER_ENTRIES", 1200)
    problem, costs = town(seed, objective, size=400, closable=3, islands=seed == 2)
    found = check_optimal(problem.with_new_count(3).with_close_count(close), costs)
    assert (found.bound - found.value) * (-1 if found.maximized else 1) <= 0


@pytest.mark.parametrize(
    ("objective", "table"),
    [
        *product([COVERED, LONGEST, TOTAL_DISTANCE, SQUARED_DISTANCE], [10**6, 20_000]),
        (VISITS, 10**6),
    ],
    ids=str,
)
def test_moving_anywhere_on_the_roads_is_as_good_as_trying_every_spot(
    monkeypatch, objective, table
):
    monkeypatch.setattr(cost_table, "SHORTLIST_ENTRIES", table)
    rng = np.random.default_rng(0)
    points, fixed = rng.uniform(0, 50, (60, 2)), rng.uniform(0, 50, (3, 2))
    sites = Sites.of(fixed).with_status(np.arange(3), Status.CLOSABLE)
    problem, costs = in_small_town(Places.of(points), sites, objective)
    check_optimal(problem.with_new_count(1).with_close_count(1), costs)


@pytest.mark.parametrize("seed", range(6))
def test_no_bound_passes_the_optimum_when_the_search_knows_less(seed):
    rng, quotas = np.random.default_rng(seed), Quotas.plain(3, 12)
    costs, weights = rng.random((40, 12)), rng.random(40)
    choices = [np.array(choice) for choice in combinations(range(12), 3)]
    model = Covering(sparse.csc_matrix((costs < 0.2) * 1.0), weights, quotas)
    most = max(weights @ (costs[:, choice] < 0.2).any(axis=1) for choice in choices)
    bound = tighten_cover_bound(model, weights / 2, most / 2, 1500, SILENT).bound
    assert most - 1e-9 <= bound <= weights.sum()
    least = min(costs[:, choice].min(axis=1).max() for choice in choices)
    assert costs.min(axis=1).max() <= bound_longest_trip(costs, quotas, 1.0, SILENT) <= least


@pytest.mark.parametrize("table", [10**6, 600])
@pytest.mark.parametrize("seed", range(4))
def test_opening_costs_count_beside_the_travel(monkeypatch, seed, table):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", table)
    problem, costs = town(seed, TOTAL_DISTANCE, size=200)
    money, weights = np.random.default_rng(seed).uniform(0, 2000, 11), problem.given.weights
    problem = replace(problem, sites=problem.sites.with_opening_costs(money), travel_price=0.5)
    for found in [
        solve(problem.with_new_count(3)),
        *list(solve_series(problem.with_new_count(3), Options(), SILENT))[1:],
    ]:
        least = min(
            0.5 * weights @ costs[:, [0, *new]].min(axis=1) + money[np.array(new) - 1].sum()
            for new in combinations(range(1, 12), len(found.new))
        )
        assert 0.5 * found.value == pytest.approx(least)
        assert 0.5 * (found.bound or 0) <= least * (1 + 1e-9)


@pytest.mark.parametrize("objective", AIMS)
@pytest.mark.parametrize("seed", range(3))
def test_anywhere_beats_the_points_as_sites_and_the_least_travel(seed, objective):
    points, weights, fixed = naive.towns(seed, 80)
    free, on_points, shortest = (
        merit(objective, weights, locate(points, fixed, 3, weights=weights, **how).distances)
        for how in ({"objective": objective}, {"objective": objective, "candidates": points}, {})
    )
    assert free[1] < on_points[1] or free <= on_points
    assert free[1] < shortest[1] or free <= shortest


@pytest.mark.parametrize("seed", range(4))
def test_anywhere_reaches_the_optimum_of_a_few_points(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.uniform(0, 70, (9, 2)), rng.integers(1, 9, 9).astype(float)
    # Every smallest enclosing circle is that of one, two or three of the points.
    spots = [(a + b) / 2 for a, b in product(points, points)]
    spots += [
        np.linalg.solve([b - a, c - a], [(b @ b - a @ a) / 2, (c @ c - a @ a) / 2])
        for a, b, c in combinations(points, 3)
    ]
    costs = naive.table(points, np.array(spots))
    paid = np.minimum(costs[:, :, None], costs[:, None]).reshape(9, -1)
    most, least = (weights @ (paid <= RADIUS)).max(), paid.max(axis=0).min()
    assert solve(planar(points, (), weights, COVERED).with_new_count(2)).value == most
    longest = solve(planar(points, (), weights, LONGEST).with_new_count(2)).value
    assert longest == pytest.approx(least)


def test_a_center_with_room_to_spare_sits_where_travel_is_least():
    points, weights = [[0, 0], [10, 0], [500, 0], [600, 0]], [9, 1, 1, 1]
    found = locate(points, (), 2, weights=weights, objective=LONGEST)
    assert found.centers == pytest.approx(np.array([[0, 0], [550, 0]]), abs=0.05)


@pytest.mark.parametrize("objective", EVERY)
@pytest.mark.parametrize("seed", range(2))
def test_moving_anywhere_is_as_good_as_trying_each_closure(seed, objective):
    points, weights, _ = naive.towns(seed, 40)
    sites = Sites.of(points[:4] + 3).with_status(np.arange(4), Status.CLOSABLE)
    problem = build_straight_problem(Places.of(points, weights), sites, objective).with_new_count(1)
    found = solve_with_progress(problem.with_close_count(1))
    each = [solve(problem.after_closing(np.array([site]))).value for site in range(4)]
    assert found.value == pytest.approx(max(each) if found.maximized else min(each), rel=1e-4)
    assert found.distances == pytest.approx(naive.table(points, found.centers).min(axis=1))


@pytest.mark.parametrize("anywhere", [False, True])
@pytest.mark.parametrize("objective", AIMS)
def test_a_series_never_gets_worse_and_its_progress_never_falls(objective, anywhere):
    among_sites, costs = town(1, objective, size=30)
    problem = among_sites
    if anywhere:
        problem = build_straight_problem(
            problem.given, Sites.of(problem.required_points), objective
        )
    heard = []
    found = list(solve_series(problem.with_new_count(5), Options(), Progress(heard.append)))
    standings = [score_solution(problem, each) for each in found]
    assert [len(each.new) for each in found] == list(range(6))
    assert standings == sorted(standings, reverse=True)
    assert np.diff(heard).min() > -1e-12
    for count, each in enumerate(found):
        best = enumerate_best(among_sites.with_new_count(count), costs)
        assert merit(objective, problem.given.weights, each.distances)[1] <= best[1] + 1e-9


def test_a_trip_of_just_the_distance_is_covered_and_weightless_rows_count_for_nothing():
    costs, weights = CostMatrix([[0.3, 0], [0.3, 0.4], [99, 0]]), [0.7, 0.1, 0]
    for objective in (CoveredDemand(0.3), LONGEST):
        found = locate(costs, [], 1, weights=weights, objective=objective)
        assert (found.sites.tolist(), found.gap) == ([0], 0)
    assert locate(costs, [], 1, weights=weights, objective=CoveredDemand(0)).sites.tolist() == [1]


def test_what_cannot_be_done_is_named():
    problem = town(0, LONGEST, required=0, closable=2)[0]
    priced = replace(problem, sites=problem.sites.with_opening_costs(np.arange(10.0)))
    with pytest.raises(Unsupported, match="longest trip cannot be combined with opening costs"):
        solve(priced.with_new_count(1))
    with pytest.raises(TooFewClosable, match="at most 1"):
        solve(problem.with_close_count(2))
    with pytest.raises(TooFewClosable, match="at most 2"):
        solve(problem.with_close_count(3).with_new_count(4))
    with pytest.raises(ValueError, match="finite"):
        CoveredDemand(np.nan)
