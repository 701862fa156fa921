"""Every option crossed with the others on up to 12 features, against trying every plan.

All costs come from this file's own arithmetic.
"""

import math
import re
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import pytest
from qgis.core import QgsProcessingException

from fckmeans.tests.geometries import roads
from fckmeans.tests.helpers import (
    COVERAGE,
    LONGEST_TRIP,
    MOST_VISITS,
    SQUARED_DISTANCE,
    TOTAL_DISTANCE,
    layer,
    matrix_of,
    run,
)

RADIUS, STREETS_APART, PRICE = 250, 10_000, 0.5


@dataclass
class Case:
    """A problem with counts of existing, new and closing sites. The existing ones come first."""

    travel: str
    aim: int
    homes: np.ndarray
    sites: np.ndarray
    costs: np.ndarray
    weights: np.ndarray
    loads: np.ndarray
    holds: np.ndarray
    rents: np.ndarray
    existing: int
    new: int
    close: int
    shortfall: bool
    unserved_cost: float | None


@dataclass(frozen=True)
class Plan:
    """The open sites, and each home's trip, which is infinite if it has no center.

    A plan is complete if everybody with a route has room.
    """

    sites: tuple
    trips: tuple
    complete: bool


def random_case(seed):
    rng = np.random.default_rng(seed)
    travel = ("straight", "roads", "matrix", "matrix")[seed % 4]
    capped = seed // 4 % 3 > 0
    aim = int(rng.integers(2 if capped else 4))
    existing, candidates = int(rng.integers(4)), 4
    close = int(rng.integers(existing + 1) * (rng.random() < 0.5))
    new = int(rng.integers(close == existing or not close, 3 if existing - close > 1 else 4))
    most = {1: 12, 2: 11, 3: 8}.get(existing - close + new, 6) if capped else 12
    size = int(rng.integers(most - 3, most + 1))
    count = size + existing + candidates
    xs = rng.permutation(1000)[:count]
    # By road, there are two streets that no road joins.
    if travel == "roads":
        points = np.column_stack([xs, STREETS_APART * (rng.random(count) < 0.3)])
    else:
        points = np.column_stack([xs, rng.integers(1000, size=count)])
    homes, sites = points[:size], points[size:]
    costs = np.array([[math.dist(home, site) for site in sites] for home in homes])
    if travel == "roads":
        costs[homes[:, 1, None] != sites[:, 1]] = np.inf
    if travel == "matrix":
        missing = rng.random(costs.shape) < rng.choice([0, 0.3, 0.6])
        # Every site keeps at least one row in the matrix.
        missing[costs.argmin(axis=0), range(len(sites))] = False
        costs = np.where(missing, np.inf, costs.round())
    weights = rng.integers(1, 40, size) * 1.0
    loads = rng.integers(1, 30, size) * 1.0 if rng.random() < 0.5 else weights
    share = loads.sum() / (existing - close + new) * rng.choice([0.7, 1.1, 1.5])
    holds = np.ceil(share * rng.uniform(0.7, 1.4, len(sites))) if capped else np.inf
    priced = aim == TOTAL_DISTANCE and rng.random() < 0.3
    return Case(
        travel,
        aim,
        homes,
        sites,
        costs,
        weights,
        loads,
        holds * np.ones(len(sites)),
        rng.integers(5000, size=len(sites)) * (np.arange(len(sites)) >= existing) * 1.0 * priced,
        existing,
        new,
        close,
        shortfall=capped and bool(rng.random() < 0.6),
        unserved_cost=[None, None, 1500, 40_000][rng.integers(4)],
    )


def parameters(case):
    homes = [f"h{i}" for i in range(len(case.homes))]
    sites = [f"s{i}" for i in range(len(case.sites))]
    capped, priced = np.isfinite(case.holds).any(), case.rents.any()

    def site_layer(rows):
        holds = np.nan_to_num(case.holds[rows], posinf=0).tolist()
        columns = {"id": sites[rows], "holds": holds, "rent": case.rents[rows].tolist()}
        return layer(case.sites[rows], name="sites", **columns)

    given = {
        "INPUT": layer(
            case.homes, id=homes, people=case.weights.tolist(), load=case.loads.tolist()
        ),
        "WEIGHT_FIELD": "people",
        "MEASURE": 1,
        "CANDIDATES": site_layer(slice(case.existing, None)),
        "CANDIDATE_NAME_FIELD": "id",
        "OBJECTIVE": case.aim,
        "SERVICE_DISTANCE": RADIUS,
        "NEW_COUNT": case.new,
        "UNSERVED_COST": case.unserved_cost,
    }
    if case.existing:
        given |= {"FIXED": site_layer(slice(case.existing)), "FIXED_NAME_FIELD": "id"}
    if case.close:
        given["CLOSE_COUNT"] = case.close
    if capped:
        given |= {"CANDIDATE_CAPACITY_FIELD": "holds", "LOAD_FIELD": "load"}
        given |= {"FIXED_CAPACITY_FIELD": "holds"} if case.existing else {}
        given["SHORTFALL"] = int(case.shortfall)
    if priced:
        given |= {"CANDIDATE_COST_FIELD": "rent", "TRAVEL_PRICE": PRICE}
    if case.travel == "roads":
        given["NETWORK"] = roads(*([(0, y), (1000, y)] for y in (0, STREETS_APART)))
    if case.travel == "matrix":
        rows, columns = np.nonzero(np.isfinite(case.costs))
        given["INPUT_ID_FIELD"] = "id"
        given["MATRIX"] = matrix_of(
            (homes[i], sites[j], float(case.costs[i, j])) for i, j in zip(rows, columns)
        )
    return given


def allocate(case, sites):
    """Of all ways to give each row a center or none, the one that serves most and costs least."""
    power, costs = 2 if case.aim == SQUARED_DISTANCE else 1, case.costs[:, sites]
    if np.isinf(case.holds).all():
        return Plan(sites, tuple(costs.min(axis=1)), True)
    rooms, trips = case.holds[None, sites], np.empty((1, 0))
    for load, row in zip(case.loads, costs):
        options = [(rooms, np.inf)]
        options += [
            (rooms - load * at, trip) for at, trip in zip(np.eye(len(row)), row) if trip < np.inf
        ]
        rooms = np.vstack([left for left, _ in options])
        trips = np.vstack([np.insert(trips, trips.shape[1], trip, axis=1) for _, trip in options])
        rooms, trips = (each[rooms.min(axis=1) >= 0] for each in (rooms, trips))
    missed, paid = np.isinf(trips), np.nan_to_num(trips, posinf=0) ** power
    best = trips[np.lexsort((paid @ case.weights, missed @ case.weights))[0]]
    return Plan(sites, tuple(best), bool((np.isfinite(best) == np.isfinite(costs).any(1)).all()))


def every_plan(case):
    kept = combinations(range(case.existing), case.existing - case.close)
    added = combinations(range(case.existing, len(case.sites)), case.new)
    return [allocate(case, old + new) for old, new in product(kept, added)]


def served(case, plan):
    return case.weights[np.isfinite(plan.trips)].sum()


def loss(case, plan, long_trip):
    """Lower is better. Without a `long_trip`, serving more comes before travelling less."""
    trips, weights = np.array(plan.trips), case.weights
    missed = 0 if long_trip else weights.sum() - served(case, plan)
    counted = np.where(np.isinf(trips), long_trip or 0, trips)
    rent = case.rents[list(plan.sites)].sum() / PRICE
    return {
        TOTAL_DISTANCE: (missed, weights @ counted + rent),
        SQUARED_DISTANCE: (missed, weights @ counted**2),
        COVERAGE: (-weights[trips <= RADIUS].sum(),),
        MOST_VISITS: (-weights @ np.maximum(1 - trips / RADIUS, 0),),
        LONGEST_TRIP: (missed, counted.max(), weights @ counted),
    }[case.aim]


def routes_depend_on_the_choice(case):
    staying = 0 if case.close else case.existing
    routes = np.isfinite(case.costs[:, : None if case.new else case.existing])
    choices = routes[~routes[:, :staying].any(axis=1), staying:]
    return bool((choices.any(axis=1) & ~choices.all(axis=1)).any())


def default_long_trip(case):
    """Twice the longest trip, rounded up to two digits. By road, only a few trips are measured."""
    length = 2 * case.costs[np.isfinite(case.costs)].max()
    step = 10 ** (math.floor(math.log10(length)) - 1)
    return math.ceil(length / step) * step


def long_trip_of(case):
    if case.aim == LONGEST_TRIP:
        return None
    if routes_depend_on_the_choice(case):
        return case.unserved_cost or default_long_trip(case)
    return case.unserved_cost if case.shortfall else None


def may_be_refused(case, plans, long_trip):
    """Whether the best plan lacks room, or no plan holds all whom the nearest sites would serve."""
    if not min(plans, key=lambda plan: loss(case, plan, long_trip)).complete:
        return True
    if case.shortfall:
        return False
    nearest = [Plan(plan.sites, case.costs[:, plan.sites].min(axis=1), True) for plan in plans]
    wanting = np.isfinite(min(nearest, key=lambda plan: loss(case, plan, long_trip)).trips)
    room = max(case.holds[list(plan.sites)].sum() for plan in plans)
    return case.loads[wanting].sum() > room or case.loads[wanting].max() > case.holds.max()


def plan_of(case, answer):
    names = answer.column("CENTER", "OUTPUT_ALL_CENTERS")
    trips = tuple(np.inf if trip is None else trip for trip in answer.column("DISTANCE"))
    used = dict.fromkeys(names, 0)
    for row, name in enumerate(answer.column("CENTER")):
        if name is not None:
            used[name] += case.loads[row]
            assert trips[row] == pytest.approx(case.costs[row, int(name[1:])], abs=1e-6)
    assert all(load <= case.holds[int(name[1:])] for name, load in used.items())
    return Plan(tuple(sorted(int(name[1:]) for name in names)), trips, True)


@pytest.mark.parametrize("seed", range(144))
def test_the_answer_is_the_best_of_all_plans(seed):
    case = random_case(seed)
    plans, long_trip = every_plan(case), long_trip_of(case)
    best_of_all = min(plans, key=lambda plan: loss(case, plan, long_trip))
    try:
        answer, refusal = run("reorganize" if case.close else "locate", **parameters(case)), ""
    except QgsProcessingException as error:
        refusal = str(error)
    if refusal:
        if served(case, best_of_all):
            assert not case.shortfall
            assert may_be_refused(case, plans, long_trip), refusal
            assert "Serve as much as fits" in refusal
        return

    allowed = [plan for plan in plans if plan.complete or case.shortfall]
    found, best = plan_of(case, answer), min(loss(case, plan, long_trip) for plan in allowed)
    assert loss(case, found, long_trip) == pytest.approx(best)
    assert served(case, found) == served(case, allocate(case, found.sites))
    if case.aim != COVERAGE:
        assert served(case, found) >= served(case, best_of_all) * (1 - 0.5 / len(found.sites))
    assert answer["UNSERVED"] == case.weights.sum() - served(case, found)
    if case.aim in (TOTAL_DISTANCE, SQUARED_DISTANCE):
        assert 0 <= answer["GAP"] < 0.2
        if long_trip:
            ((number, kilo),) = re.findall(r"as a trip of ([\d.,]+) ?(k?)", answer.logged)
            assert float(number.replace(",", "").rstrip(".")) * (1000 if kilo else 1) == long_trip


# These are the seeds whose cases have no capacity.
@pytest.mark.parametrize("seed", [seed for seed in range(144) if seed // 4 % 3 == 0])
def test_no_plan_has_more_visits_than_the_answer(seed):
    case = random_case(seed)
    case = replace(case, aim=MOST_VISITS, rents=0 * case.rents)
    answer = run("reorganize" if case.close else "locate", **parameters(case))
    best = min(loss(case, plan, None) for plan in every_plan(case))
    assert loss(case, plan_of(case, answer), None) == pytest.approx(best)
    assert answer["VISITS"] == pytest.approx(-best[0])
