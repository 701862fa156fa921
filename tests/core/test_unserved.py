"""The long trip that demand without a center counts as."""

import numpy as np
import pytest

from fckmeans.core import (
    Capacity,
    CostMatrix,
    CoveredDemand,
    LongestDistance,
    SquaredDistance,
    TotalDistance,
    locate,
)
from fckmeans.core.geometry.strays import find_strays

# A depot, a town site and an island site. The town has a trip of 10 today, and the island none.
TOWN, ISLAND = [10, 4, np.inf], [np.inf, np.inf, 1]


def site_for(islanders, objective, **more):
    weights = [100, islanders]
    result = locate(
        CostMatrix([TOWN, ISLAND]), [0], 1, weights=weights, objective=objective, **more
    )
    return "island" if result.sites[0] == 2 else "town"


@pytest.mark.parametrize(
    ("objective", "too_few", "enough"),
    [
        (TotalDistance(), 31, 32),  # 100 × (10 − 4) against the islanders × (20 − 1)
        (SquaredDistance(), 21, 22),  # 100 × (100 − 16) against the islanders × (400 − 1)
        (CoveredDemand(5), 99, 101),
    ],
)
def test_an_island_weighs_by_how_many_people_it_is(objective, too_few, enough):
    assert (site_for(too_few, objective), site_for(enough, objective)) == ("town", "island")


def test_the_longest_trip_serves_the_islander_first():
    assert site_for(1e-3, LongestDistance(), unserved_cost=0) == "island"


def test_the_caller_sets_the_long_trip():
    assert site_for(1, TotalDistance(), unserved_cost=602) == "island"
    assert site_for(1, TotalDistance(), unserved_cost=600) == "town"
    assert site_for(1000, TotalDistance(), unserved_cost=0) == "town"
    with pytest.raises(ValueError, match="unserved_cost"):
        site_for(1, TotalDistance(), unserved_cost=-1)


def test_a_long_trip_within_the_service_distance_covers_nobody():
    costs = CostMatrix([[1, np.inf], [np.inf, 1], [np.inf, 1]])
    assert locate(costs, (), 1, objective=CoveredDemand(1000)).sites.tolist() == [1]


def test_it_plays_no_part_where_the_choice_gives_or_takes_no_route():
    assert locate(CostMatrix([[1, 2], [np.inf, np.inf]]), (), 1).unserved_cost is None
    assert locate(CostMatrix([[1, 2, np.inf]]), [0], 1, unserved_cost=0).unserved_cost is None
    assert locate([(0, 0), (5, 0)], (), 1, unserved_cost=0).unserved_cost is None


def test_a_shortfall_serves_the_most_unless_the_caller_sets_a_long_trip():
    costs, limits = CostMatrix([[0, 100]] * 10), Capacity(new=[9, 10], shortfall=True)
    assert locate(costs, (), 1, capacity=limits).sites.tolist() == [1]
    assert locate(costs, (), 1, capacity=limits, unserved_cost=200).sites.tolist() == [0]


def test_the_default_does_not_depend_on_the_plan_the_seed_or_a_stray():
    costs = np.random.default_rng(0).uniform(1, 50, (200, 8))
    costs[costs > 40] = np.inf
    with_stray = np.vstack([costs, [1000, *[np.inf] * 7]])
    lengths = {
        locate(CostMatrix(table), (), count, seed=seed).unserved_cost
        for table in (costs, with_stray)
        for count, seed in ((1, 0), (3, 1))
    }
    assert lengths == {80}


def test_demand_that_no_site_reaches_does_not_flatter_the_gap():
    rng = np.random.default_rng(3)
    costs = np.where(rng.random((60, 14)) < 0.3, np.inf, rng.integers(100, size=(60, 14)))
    gap = locate(CostMatrix(costs), (), 4).gap
    more = np.vstack([costs, np.full((1000, 14), np.inf)])
    assert gap > 0
    assert locate(CostMatrix(more), (), 4).gap == pytest.approx(gap)


def test_strays_are_few_and_lie_beyond_a_gap():
    town = np.linspace(0, 10, 100)
    assert np.flatnonzero(find_strays(np.append(town, [40, 1000]))).tolist() == [100, 101]
    assert not find_strays(np.append(town, [20, 40, 80])).any()
    assert not find_strays(np.append(town, np.full(20, 1000))).any()
    assert not find_strays(np.array([1.0, 1, 1000])).any()
