"""Proposals, closures' harm, the build order and the choice of a count, on towns along a line."""

from dataclasses import replace

import numpy as np
import pytest

from fckmeans.core import CoveredDemand, LongestDistance
from fckmeans.core.analysis import build_order as ordering
from fckmeans.core.analysis.build_order import find_build_order
from fckmeans.core.analysis.change import measure_demand_before
from fckmeans.core.analysis.closures import assess_closures
from fckmeans.core.analysis.counts import list_counts_reaching, pick_cheapest_count, solve_counts
from fckmeans.core.analysis.proposals import evaluate_proposal, solve_best_alternative
from fckmeans.core.analysis.service import mark_coverable_rows
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.options import Options
from fckmeans.core.model.sites import Sites, Status
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve, solve_existing
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import planar

HOW = (Options(), SILENT)
WEIGHTS = np.array([5.0, 1, 3, 2])


def line(*xs):
    return np.array([[x, 0] for x in xs], float).reshape(-1, 2)


def towns(sites, objective=TOTAL_DISTANCE):
    return build_straight_problem(Places.of(line(0, 10, 30, 100), WEIGHTS), sites, objective)


@pytest.mark.parametrize("candidates", [None, line(30, 100)])
def test_a_proposal_is_scored_beside_the_best_plan(candidates):
    problem = towns(Sites.of(line(0), candidates).with_proposed(line(20)))
    proposed = evaluate_proposal(problem, *HOW)
    assert (proposed.existing_count, proposed.value, proposed.forced) == (1, 10 + 30 + 160, True)
    best = solve_best_alternative(problem, proposed, *HOW)
    assert (best.centers[1, 0], best.value, best.forced) == (100, 10 + 90, False)
    assert solve_existing(problem, *HOW).value == 10 + 90 + 200


def test_the_best_plan_is_never_worse_than_a_proposal_off_the_candidates():
    problem = towns(Sites.of(line(0), line(10, 20)).with_proposed(line(100)))
    proposed = evaluate_proposal(problem, *HOW)
    assert solve_best_alternative(problem, proposed, *HOW).value == proposed.value == 100


def test_no_proposal_is_today():
    problem = towns(Sites.of(line(0)))
    proposed = evaluate_proposal(problem, *HOW)
    assert solve_best_alternative(problem, proposed, *HOW).value == proposed.value == 300


@pytest.mark.parametrize(
    ("objective", "harm"),
    [(TOTAL_DISTANCE, 8), (SQUARED_DISTANCE, 96), (CoveredDemand(5), 1), (LongestDistance(), 8)],
)
@pytest.mark.parametrize("candidates", [None, line(100, 60)])
def test_a_closure_names_its_harm_and_where_its_demand_goes(candidates, objective, harm):
    sites = Sites.of(line(0, 12, 30), candidates).with_status(np.arange(3), Status.CLOSABLE)
    problem = towns(sites, objective).with_new_count(1).with_close_count(1)
    before, after = solve_existing(problem, *HOW), solve(problem)
    (closure,) = assess_closures(problem, before, after, *HOW)
    assert (closure.site, closure.demand, closure.harm.served) == (1, 1, 0)
    assert closure.harm.gain == pytest.approx(harm)
    assert closure.goes_to.tolist() == [1, 0, 0]
    assert measure_demand_before(before, after, WEIGHTS).tolist() == [5, 5, 0]


@pytest.mark.parametrize("candidates", [None, line(10, 30, 100)])
@pytest.mark.parametrize(
    ("objective", "ranks", "gains"),
    [
        (TOTAL_DISTANCE, [2, 1, 3], [90, 200, 10]),
        (CoveredDemand(5), [1, 2, 3], [3, 2, 1]),
        (LongestDistance(), [2, 1, 3], [20, 70, 10]),
    ],
)
def test_each_rank_adds_most_to_those_before(candidates, objective, ranks, gains):
    problem = towns(Sites.of(line(0), candidates), objective).with_new_count(3)
    found = solve(problem)
    order = find_build_order(problem, found, SILENT)
    assert found.centers[1:, 0] == pytest.approx([30, 100, 10])
    assert order.ranks.tolist() == ranks
    assert order.gains == pytest.approx(gains)


def test_the_first_center_of_all_has_nothing_to_gain_on():
    problem = towns(Sites.of(line(), line(0, 100))).with_new_count(2)
    order = find_build_order(problem, solve(problem), SILENT)
    assert order.gains == pytest.approx([np.nan, 200], nan_ok=True)
    assert order.reached.tolist() == [11, 0]


def test_measuring_few_contenders_gives_the_same_order(monkeypatch):
    points, weights, fixed = naive.towns(1)
    problem = planar(points, fixed, weights, TOTAL_DISTANCE).with_new_count(12)
    found = solve(problem)
    whole = find_build_order(problem, found, SILENT)
    assert whole.gains.sum() == pytest.approx(solve_existing(problem, *HOW).value - found.value)
    monkeypatch.setattr(ordering, "CONTENDERS", 6)
    assert find_build_order(problem, found, SILENT).ranks.tolist() == whole.ranks.tolist()


def test_the_cheapest_count_weighs_both_costs():
    problem = replace(
        towns(Sites.of(line(0)).with_opening_costs(30)), travel_price=0.5
    ).with_new_count(3)
    steps = solve_counts(problem, Options(), None, SILENT)
    assert [step.money.opening for step in steps] == [0, 30, 60, 90]
    assert [step.money.travel for step in steps] == pytest.approx([150, 50, 5, 0])
    assert pick_cheapest_count(steps).count == 2


def test_the_fewest_centers_and_what_none_can_cover():
    problem = towns(Sites.of(line(), line(0, 5, 28, 60)), CoveredDemand(5)).with_new_count(4)
    assert mark_coverable_rows(problem, 5, SILENT).tolist() == [True, True, True, False]
    assert list_counts_reaching(solve_counts(problem, Options(), 5, SILENT), 9 / 11)[0].count == 2
    assert mark_coverable_rows(towns(Sites.of(line())), 0, SILENT).all()


@pytest.mark.parametrize("anywhere", [False, True])
def test_a_site_that_stays_keeps_its_number(anywhere):
    points, weights, fixed = naive.towns(2, 100)
    problem = planar(points, fixed, weights, TOTAL_DISTANCE, None if anywhere else points[:20])
    last, stayed = {}, 0
    for step in solve_counts(problem.with_new_count(9), Options(), None, SILENT):
        assert sorted(step.numbers) == list(range(step.count))
        now = dict(zip(map(tuple, step.centers[len(fixed) :]), step.numbers))
        assert all(now[spot] == last[spot] for spot in now.keys() & last.keys())
        last, stayed = now, stayed + len(now.keys() & last.keys())
    assert stayed
