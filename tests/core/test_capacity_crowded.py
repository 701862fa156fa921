"""A few new centers among many that are full, against brute force and linear programs."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from fckmeans.core import Capacity, CostMatrix, CoveredDemand, LongestDistance, locate
from fckmeans.core.analysis.build_order import find_build_order
from fckmeans.core.analysis.capacity import measure_occupancy
from fckmeans.core.model.solution import NO_SITE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import DEFAULTS, solve, solve_existing
from fckmeans.core.solvers.capacity.allocation.filling import pack_knapsack
from fckmeans.core.solvers.capacity.islands import IslandShortfall
from fckmeans.core.solvers.capacity.limits.flows import CoverFlows
from fckmeans.core.solvers.capacity.movers import CenterSet
from fckmeans.tests.core.problems import planar

EXISTING, HOLDS = 24, 22


def build_city(seed, objective, count, weights=None, holds=HOLDS):
    """520 homes crowd toward a corner, and the facilities and six sites lie evenly."""
    rng = np.random.default_rng(seed)
    homes, sites = rng.random((520, 2)) ** 1.5, rng.random((EXISTING + 6, 2))
    problem = planar(homes, sites[:EXISTING], weights, objective, sites[EXISTING:])
    capped = replace(problem, sites=problem.sites.with_capacities(holds, holds))
    return capped.with_new_count(count), cdist(homes, sites)


def assign(costs, new):
    """The least total cost, with one column for each place at an open center."""
    places = np.repeat(costs[:, [*range(EXISTING), *new]], HOLDS, axis=1)
    return places[linear_sum_assignment(places)].sum()


@pytest.mark.parametrize("seed", range(10))
def test_a_small_knapsack_is_optimal(seed):
    rng = np.random.default_rng(seed)
    loads = rng.integers(0, 50, 11).astype(float)
    values, room = loads + rng.uniform(1, 9, 11), loads.sum() * rng.uniform(0, 1.1)
    subsets = np.array(list(product((0, 1), repeat=11)))
    taken = pack_knapsack(values, loads, room)
    assert loads[taken].sum() <= room
    assert values[taken].sum() == pytest.approx((subsets @ values)[subsets @ loads <= room].max())


@pytest.mark.parametrize("seed", range(3))
def test_two_new_sites_come_close_to_the_best_pair(seed):
    problem, trips = build_city(seed, TOTAL_DISTANCE, 2)
    best = min(assign(trips, pair) for pair in combinations(range(EXISTING, EXISTING + 6), 2))
    found = solve(problem)
    assert np.bincount(found.labels).max() <= HOLDS
    assert found.value == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize("objective", [TOTAL_DISTANCE, CoveredDemand(0.15), LongestDistance()])
def test_in_a_shortfall_every_center_and_every_stage_fills_up(objective):
    problem = replace(build_city(0, objective, 3, holds=15)[0], shortfall=True)
    found = solve(problem)
    assert np.bincount(found.labels[found.served]).tolist() == [15] * (EXISTING + 3)
    order = find_build_order(problem, found, SILENT, solve_existing(problem, DEFAULTS, SILENT))
    assert order.reached.tolist() == [15] * 3


def test_uneven_loads_all_fit_into_nearly_full_centers():
    weights = np.random.default_rng(0).integers(1, 100, 520).astype(float)
    problem = build_city(0, TOTAL_DISTANCE, 0, weights, weights.sum() / EXISTING / 0.995)[0]
    found = solve(problem)
    occupancy = measure_occupancy(problem, found)
    assert found.served.all()
    assert (occupancy.load <= occupancy.capacity).all()


@pytest.mark.parametrize("objective", [TOTAL_DISTANCE, CoveredDemand(0.15)])
def test_each_stage_gains_what_its_best_allocation_does(objective):
    problem, trips = build_city(3, objective, 3)
    costs = trips > objective.radius if objective.MAXIMIZED else trips
    found = solve(problem)
    order = find_build_order(problem, found, SILENT, solve_existing(problem, DEFAULTS, SILENT))
    ranked = order.ranks.argsort()
    totals = [assign(costs * 1.0, found.new[ranked[:count]]) for count in range(4)]
    assert order.gains[ranked] == pytest.approx(-np.diff(totals), abs=2e-3 * totals[0])
    first = min(assign(costs * 1.0, [site]) for site in found.new)
    assert totals[1] == pytest.approx(first, rel=1e-3)


def test_the_stages_of_the_longest_trip_are_within_their_tolerance():
    problem, trips = build_city(3, LongestDistance(), 3)
    found, today = solve(problem), solve_existing(problem, DEFAULTS, SILENT)
    order = find_build_order(problem, found, SILENT, today)
    ranked = order.ranks.argsort()
    for count, longest in enumerate(today.value - np.cumsum(order.gains[ranked]), 1):
        new = found.new[ranked[:count]]
        assert assign((trips > longest * (1 + 1e-9)) * 1.0, new) == 0
        assert assign((trips > longest * 0.98) * 1.0, new) > 0


def test_the_site_that_shortens_the_longest_trip_is_built_before_one_that_saves_more_travel():
    # The first of 24 full facilities is far from a hamlet, and the others are near a crowded town.
    town = np.column_stack([np.zeros(520), np.linspace(0, 0.1, 520)])
    homes, sites = np.vstack([town, [(9, 0)]]), np.array([(0.0, 0.05), (9, 0)])
    fixed = np.column_stack([np.linspace(2, 1, EXISTING), np.zeros(EXISTING)])
    problem = planar(homes, fixed, None, LongestDistance(), sites)
    problem = replace(problem, sites=problem.sites.with_capacities(HOLDS, 60)).with_new_count(2)
    found = solve(problem)
    order = find_build_order(problem, found, SILENT, solve_existing(problem, DEFAULTS, SILENT))
    first = order.ranks.argmin()
    assert found.new_centers[first].tolist() == [9, 0]
    assert order.gains[first] == pytest.approx(5, abs=0.05)


@pytest.mark.parametrize("seed", range(4))
def test_what_a_site_adds_to_a_cover_lies_between_its_bounds(seed):
    rng = np.random.default_rng(seed)
    reaches, weights = sparse.csr_matrix((rng.random((12, 60)) < 0.15) * 1.0), 1 + rng.random(60)
    loads = weights[::-1] if seed % 2 else weights
    flows, opened = CoverFlows.of(reaches, rng.uniform(3, 15, 12), weights, loads), np.arange(5)
    today = flows.cover(opened)
    gains = np.array([flows.cover(np.append(opened, site)).value for site in range(12)])
    least, most = flows.bound_gains(today)
    assert (least - 1e-6 <= gains - today.value).all()
    assert (gains - today.value <= most + 1e-6).all()


def test_centers_that_share_spots_differently_have_different_keys():
    sites, spots = np.full(3, NO_SITE), np.array([[0.0, 0], [1, 1]])
    keys = [CenterSet(sites, spots[each]).key for each in ([0, 0, 1], [0, 1, 0], [0, 1, 1])]
    assert keys[0] == keys[1] != keys[2]


def ask_islands(count, shortfall=False, ferry=np.inf):
    """Each island has 30 people and room for 20, and the mainland has room for everybody."""
    costs = np.full((90, 5), np.inf)
    costs[:30, [0, 3]], costs[30:60, [1, 4]], costs[60:, 2] = (1, 2), (1, 2), 1
    costs[:10, 2] = ferry
    limits = Capacity(fixed=[20, 20, 100], new=15, shortfall=shortfall)
    return locate(CostMatrix(costs), range(3), count, capacity=limits)


@pytest.mark.parametrize(("count", "capacity"), [(0, 40), (1, 55)])
def test_islands_that_lack_room_are_named(count, capacity):
    with pytest.raises(IslandShortfall) as refusal:
        ask_islands(count)
    assert refusal.value == IslandShortfall(60, capacity, [0, 1])


def test_an_island_counts_facilities_that_are_nearest_to_nobody():
    costs = np.full((40, 4), np.inf)
    costs[:31, :3], costs[31:, 3] = (1, 2, 3), 1
    with pytest.raises(IslandShortfall) as refusal:
        locate(CostMatrix(costs), range(4), 0, capacity=Capacity([10, 10, 10, 50]))
    assert refusal.value == IslandShortfall(31, 30, [0, 1, 2])


def test_islands_are_not_refused_if_new_centers_or_a_ferry_make_room():
    assert (ask_islands(2).labels >= 0).all()
    assert (ask_islands(1, ferry=9).labels >= 0).all()
    assert np.count_nonzero(ask_islands(0, shortfall=True).labels < 0) == 20
