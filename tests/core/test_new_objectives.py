"""An objective that no solver knows works through its costs alone, as CONTRIBUTING.md promises."""

from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import minimize

from fckmeans.core import BackupCoverage, Visits, locate
from fckmeans.core.analysis.build_order import find_build_order
from fckmeans.core.analysis.closures import assess_closures
from fckmeans.core.errors import Unsupported
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.options import Options
from fckmeans.core.model.sites import Sites, Status
from fckmeans.core.objectives.base import Objective
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve, solve_existing
from fckmeans.core.solvers import cost_table
from fckmeans.core.solvers.series import solve_series
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import in_small_town, planar


@dataclass(frozen=True)
class Survival(Objective):
    NAME = "survival"
    MAXIMIZED = True

    def cost(self, states):
        return 1 - np.exp(-states / 15)


def naive_value(objective, weights, distances):
    nearest = distances.min(axis=1)
    if objective == Survival():
        return weights @ np.exp(-nearest / 15)
    return weights @ np.maximum(1 - nearest / objective.distance, 0)


def town(seed, size=80):
    """A problem with two facilities and ten candidates, and its distances."""
    points, weights, _ = naive.towns(seed, size + 12)
    homes, fixed, candidates = np.split(points, [size, size + 2])
    problem = planar(homes, fixed, weights[:size], Survival(), candidates)
    return problem, naive.table(homes, points[size:])


def best_value(problem, distances, count):
    return max(
        naive_value(problem.objective, problem.given.weights, distances[:, [0, 1, *new]])
        for new in combinations(problem.sites.candidates, count)
    )


@pytest.mark.parametrize(("seed", "count", "table"), list(product(range(3), (1, 3), (10**6, 300))))
def test_it_finds_the_best_candidates(monkeypatch, seed, count, table):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", table)
    problem, distances = town(seed)
    found = solve(problem.with_new_count(count))
    assert found.value == pytest.approx(best_value(problem, distances, count))


def test_it_finds_the_best_spot_on_the_roads():
    rng = np.random.default_rng(0)
    points, fixed = rng.uniform(0, 50, (60, 2)), rng.uniform(0, 50, (2, 2))
    problem, distances = in_small_town(Places.of(points), Sites.of(fixed), Survival())
    found = solve(problem.with_new_count(1))
    assert found.value == pytest.approx(best_value(problem, distances, 1))


@pytest.mark.parametrize("objective", [Survival(), Visits(12), Visits(60)], ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_free_centers_match_a_general_optimizer_started_from_the_best_places(objective, seed):
    points, weights, fixed = naive.towns(seed, 40)

    def value(flat):
        centers = np.vstack([fixed, flat.reshape(2, 2)])
        return naive_value(objective, weights, naive.table(points, centers))

    starts = sorted((np.ravel(pair) for pair in combinations(points, 2)), key=value)[-5:]
    best = max(-minimize(lambda x: -value(x), x, method="Nelder-Mead").fun for x in starts)
    found = locate(points, fixed, 2, weights=weights, objective=objective)
    assert value(found.centers[len(fixed) :]) >= best * (1 - 1e-4)


def test_series_build_order_and_harm_are_in_its_own_terms():
    problem, distances = town(1)
    objective, weights = problem.objective, problem.given.weights

    def value(sites):
        return naive_value(objective, weights, distances[:, sites])

    series = list(solve_series(problem.with_new_count(3), Options(), SILENT))
    expected = [best_value(problem, distances, count) for count in range(4)]
    assert [each.value for each in series] == pytest.approx(expected)

    order, built = find_build_order(problem, series[-1], SILENT), [0, 1]
    for rank in order.ranks.argsort():
        gains = [value([*built, site]) - value(built) for site in set(series[-1].new) - set(built)]
        assert order.gains[rank] == pytest.approx(max(gains))
        built.append(series[-1].new[rank])

    closable = problem.sites.with_status(np.arange(2), Status.CLOSABLE)
    moving = replace(planar(problem.given.points, (), weights), objective=objective)
    moving = replace(moving, sites=closable, travel=problem.travel, new_count=1, close_count=1)
    after, before = solve(moving), solve_existing(moving, Options(), SILENT)
    assert after.value == pytest.approx(max(map(value, map(list, product((0, 1), range(2, 12))))))
    (closure,) = assess_closures(moving, before, after, Options(), SILENT)
    assert closure.harm.gain == pytest.approx(value([0, 1, *after.new]) - after.value)


@pytest.mark.parametrize("objective", [Survival(), BackupCoverage(5, 5), Visits(5)], ids=repr)
def test_a_capacity_is_refused_by_name(objective):
    with pytest.raises(Unsupported, match=f"{objective.NAME} cannot be combined with a capacity"):
        locate([[0, 0], [1, 1]], (), 1, objective=objective, capacity=5)


def test_a_center_that_can_win_no_visit_goes_where_travel_is_least():
    homes, sites = [[0, 0], [1000, 0]], [[5000, 0], [0, 1], [800, 0], [-900, 0]]
    found = locate(homes, (), 2, candidates=sites, objective=Visits(10))
    assert (sorted(found.sites), found.gap) == ([1, 2], 0)


@pytest.mark.parametrize("distance", [0, -1, np.inf, np.nan])
def test_visits_need_a_distance(distance):
    with pytest.raises(ValueError, match="above zero"):
        Visits(distance)
