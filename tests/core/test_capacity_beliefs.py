"""Many centers that each hold only a few rows, against brute force and planted optima."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from fckmeans.core import Capacity, CoveredDemand, LongestDistance, TotalDistance, locate
from fckmeans.core.solvers.capacity.allocation.knapsacks import Knapsacks

TOWNS, HOLDS = 24, 100


def best_value(values, sizes, room):
    subsets = np.array(list(product((0, 1), repeat=len(values))))
    return (subsets @ values)[subsets @ sizes <= room].max()


@pytest.mark.parametrize("seed", range(5))
def test_knapsacks_give_the_optimum_with_and_without_each_item(seed):
    rng = np.random.default_rng(seed)
    values, rooms = rng.integers(-20, 99, (7, 3)).astype(float), rng.integers(20, 32, 3)
    sizes = rng.integers(0, 20, (7, 3))
    found = Knapsacks(3, 7, 32).solve(values, sizes, rooms)
    for each, room in enumerate(rooms):
        own_values, own_sizes = values[:, each], sizes[:, each]
        by_room = [best_value(own_values, own_sizes, left) for left in range(room + 1)]
        assert found.by_room[each, -room - 1 :].tolist() == by_room
        for item, size in enumerate(own_sizes):
            others = np.delete(own_values, item), np.delete(own_sizes, item)
            assert found.without[item, each] == best_value(*others, room)
            assert found.beside[item, each] == best_value(*others, room - size)


def build_towns(seed):
    """Each town has seven homes, three facilities and two sites, and lies far from the others.

    So the towns can be solved one by one, with every allocation tried.
    """
    rng = np.random.default_rng(seed)
    corners = 100.0 * np.indices((6, 4)).reshape(2, TOWNS, 1).transpose(1, 2, 0)
    homes, sites = (corners + rng.random((TOWNS, count, 2)) for count in (7, 5))
    # The loads are three capacities cut into pieces, so that they can fit, but only in some ways.
    cuts = rng.uniform(0.2, 0.8, (TOWNS, 3))
    pieces = np.column_stack(
        [cuts, 0.6 * (1 - cuts[:, 0]), 0.4 * (1 - cuts[:, 0]), 1 - cuts[:, 1:]]
    )
    return homes, sites, np.floor(0.9 * HOLDS * pieces)


def try_every_allocation(objective, homes, sites, weights):
    """The least loss in one town. For coverage, a home may be left out, which is written as -1."""
    trips = np.column_stack([cdist(homes, sites), np.full(len(homes), np.inf)])
    labels = np.array(list(product(range(-objective.MAXIMIZED, len(sites)), repeat=len(homes))))
    fits = np.all([(labels == each) @ weights <= HOLDS for each in range(len(sites))], axis=0)
    return measure_loss(objective, trips[np.arange(len(homes)), labels[fits]], weights).min()


def measure_loss(objective, trips, weights):
    if isinstance(objective, LongestDistance):
        return trips.max(axis=-1)
    return (trips > objective.radius if objective.MAXIMIZED else trips) @ weights


def solve_towns(objective, homes, sites, weights, count):
    fixed, candidates = sites[:, :3].reshape(-1, 2), sites[:, 3:].reshape(-1, 2)
    given = {"candidates": candidates, "weights": weights.ravel(), "objective": objective}
    found = locate(homes.reshape(-1, 2), fixed, count, capacity=HOLDS, **given)
    served = found.labels >= 0
    assert np.bincount(found.labels[served], weights.ravel()[served]).max() <= HOLDS
    return measure_loss(objective, found.distances, weights.ravel())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("objective", [TotalDistance(), CoveredDemand(0.4), LongestDistance()])
def test_72_facilities_are_allocated_as_well_as_each_town_alone_can_be(objective, seed):
    homes, sites, weights = build_towns(seed)
    losses = [try_every_allocation(objective, *town) for town in zip(homes, sites[:, :3], weights)]
    least = max(losses) if isinstance(objective, LongestDistance) else sum(losses)
    assert solve_towns(objective, homes, sites, weights, 0) == pytest.approx(least, rel=3e-3)


@pytest.mark.parametrize("seed", range(2))
def test_two_new_sites_among_72_facilities_come_close_to_the_best_pair(seed):
    homes, sites, weights = build_towns(seed)
    savings = np.zeros((TOWNS, 2))
    today = 0.0
    for town, own in enumerate(sites):
        ways = [[0, 1, 2], [0, 1, 2, 3], [0, 1, 2, 4], [0, 1, 2, 3, 4]]
        before, first, second, both = (
            try_every_allocation(TotalDistance(), homes[town], own[way], weights[town])
            for way in ways
        )
        today, savings[town] = today + before, (before - min(first, second), before - both)
    best = max(savings[:, 1].max(), *map(sum, combinations(savings[:, 0], 2)))
    found = solve_towns(TotalDistance(), homes, sites, weights, 2)
    assert found == pytest.approx(today - best, rel=3e-3)


def test_equal_loads_reach_the_optimum_of_the_assignment_problem():
    rng = np.random.default_rng(0)
    homes, fixed = rng.random((260, 2)) ** 1.5, rng.random((70, 2))
    seats = np.repeat(cdist(homes, fixed), 4, axis=1)
    found = locate(homes, fixed, 0, capacity=4)
    assert found.distances.sum() == pytest.approx(seats[linear_sum_assignment(seats)].sum(), 3e-4)


@pytest.mark.parametrize("objective", [TotalDistance(), CoveredDemand(0.1), LongestDistance()])
def test_many_rows_on_few_places_and_centers_without_room_or_limit(objective):
    rng = np.random.default_rng(1)
    homes = np.repeat(rng.random((120, 2)) ** 1.5, 20, axis=0)
    weights, sites = rng.integers(1, 9, len(homes)), rng.random((80, 2))
    holds = np.r_[0, np.inf, np.full(68, weights.sum() / 72)]
    limits = Capacity(fixed=holds, new=holds[-1])
    given = {"candidates": sites[70:], "weights": weights, "objective": objective}
    found = locate(homes, sites[:70], 2, capacity=limits, **given)
    assert (found.labels >= 0).all()
    assert (np.bincount(found.labels, weights, 72) <= np.append(holds, [holds[-1]] * 2)).all()
