"""Walks off the road, access-only ways, ferries and obstacles, against the naive search."""

from dataclasses import replace

import numpy as np
import pytest

from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.travel.costs import Costs
from fckmeans.core.travel.roads import walks
from fckmeans.core.travel.roads.ferries import find_ferry_riders
from fckmeans.core.travel.roads.routes import build_catchments, to_polylines, trace_routes
from fckmeans.tests.core import naive, naive_roads
from fckmeans.tests.core.naive_roads import (
    countryside,
    ferry,
    obstacles,
    problem,
    road,
    solve_trips,
)

WALKING = 3  # times the pace of a leg's first 100 m
DIRECT = [(0, 0), (1000, 0), (2000, 0)]
DETOUR = road((0, 0), (0, 1500), (2000, 1500), (2000, 0))


def scattered(seed, count):
    """Over the fields, the sea and the island."""
    return np.random.default_rng(seed).uniform((-900, -900), (5500, 3600), (count, 2))


@pytest.mark.parametrize("to_center", [True, False])
@pytest.mark.parametrize(("seed", "site_count"), [(0, 4), (1, 60), (2, 130)])
def test_every_trip_is_the_naive_one(monkeypatch, seed, site_count, to_center):
    monkeypatch.setattr(walks, "BATCH", 20)
    roads, (points, sites) = countryside(seed), np.split(scattered(seed, 90 + site_count), [90])
    tables = naive_roads.routes(
        roads, *((points, sites) if to_center else (sites, points)), WALKING
    )
    by_road, by_ferry, on_foot = tables if to_center else (each.T for each in tables)
    expected = np.minimum(by_road, on_foot)
    assert (on_foot < by_road).any()
    asked = problem(roads, points, sites, to_center=to_center, walking=WALKING)
    found, every = solve(asked), np.arange(site_count)
    np.testing.assert_allclose(found.distances, expected.min(axis=1))
    np.testing.assert_array_equal(found.labels, expected.argmin(axis=1))

    rng, sails = np.random.default_rng(seed), by_ferry & (by_road < on_foot)
    for labels in (None, rng.integers(site_count, size=90)):
        riders = find_ferry_riders(asked.travel, every, labels, SILENT)
        taken = found.labels if labels is None else labels
        np.testing.assert_array_equal(riders, sails[np.arange(90), taken])
    assert riders.any()

    expected = expected[asked.demand.rows]
    np.testing.assert_allclose(Costs.uncapped(asked, asked.demand).table(every, SILENT), expected)
    caps = rng.choice([0, 900, 2500], 90)
    capped = Costs(asked, asked.demand, caps * 1.0, asked.objective).table(every, SILENT)
    np.testing.assert_allclose(capped, np.minimum(expected, caps[:, None]))

    # A label need not name the nearest site, as under a capacity.
    for labels in (expected.argmin(axis=1), rng.integers(site_count, size=90)):
        seconds = Costs.uncapped(asked, asked.demand).second_nearest(every, labels, SILENT)
        others = np.where(every == labels[:, None], np.inf, expected)
        np.testing.assert_allclose(seconds, others.min(axis=1))


def test_the_best_sites_are_chosen_with_the_walks_in_mind():
    roads, (points, sites) = countryside(4), np.split(scattered(4, 113), [100])
    costs = TOTAL_DISTANCE.cost(naive_roads.table(roads, points, sites, WALKING))
    best = naive.best_choice(costs, np.ones(100), 1, 3)[1]
    asked = problem(roads, points, sites[:1], None, sites[1:], walking=WALKING)
    assert solve(asked.with_new_count(3)).value == pytest.approx(best)


def test_capacity_allocates_on_the_same_trips():
    roads, (points, sites) = countryside(5), np.split(scattered(5, 68), [60])
    by_road, _, on_foot = naive_roads.routes(roads, points, sites, WALKING)
    asked = problem(roads, points, sites, walking=WALKING)
    found = solve(replace(asked, sites=asked.sites.with_capacities(8, np.inf)))
    taken = np.arange(60), found.labels
    assert not found.nearest_served
    assert (on_foot < by_road)[taken].any()
    np.testing.assert_allclose(found.distances, np.minimum(by_road, on_foot)[taken])


@pytest.mark.parametrize("seed", range(3))
def test_routes_are_as_long_as_the_trips_and_walks_have_none(seed):
    roads = naive_roads.in_metres(countryside(seed))
    points, sites = np.split(scattered(seed, 108), [100])
    by_road, _, on_foot = naive_roads.routes(roads, points, sites)
    asked = problem(roads, points, sites)
    found, graph = solve(asked), asked.travel.graph
    walked = (on_foot <= by_road)[np.arange(100), found.labels]
    for rows, owners, stretches in trace_routes(asked.travel, found, SILENT):
        vertices, stretch = to_polylines(graph, stretches, graph.vertices)
        for index, row in enumerate(rows):
            route = vertices[owners[stretch] == index]
            line = np.vstack([sites[found.labels[row]], route, points[row]])
            assert (len(route) == 0) == walked[row]
            length = np.linalg.norm(np.diff(line, axis=0), axis=1).sum()
            assert length == pytest.approx(found.distances[row])
    assert walked.any()
    assert not build_catchments(asked.travel, found, walked * 1.0, SILENT).flows.any()


@pytest.mark.parametrize("seed", range(3))
def test_a_flood_closes_what_it_covers(seed):
    box, roads = (1700, -300, 2400, 1300), naive_roads.in_metres(countryside(seed))
    roads = [each._replace(access_only=False) for each in roads]
    cut = naive_roads.flooded(roads, box)
    dry = [each for each in scattered(seed, 70) if not naive_roads.join(cut, each).road.closed]
    points, sites = np.split(np.array(dry), [len(dry) - 6])
    asked = problem(roads, points, sites, obstacles=obstacles(flood=box))
    expected = naive_roads.table(cut, points, sites)
    assert (expected > naive_roads.table(roads, points, sites) + 1).any()
    found = Costs.uncapped(asked, asked.demand).table(np.arange(6), SILENT)
    np.testing.assert_allclose(found, expected[asked.demand.rows])


def test_a_walk_joins_two_networks_that_no_road_does():
    roads = [road((0, 0), (900, 0)), road((0, 1000), (900, 1000))]
    asked = problem(roads, [(0, 600), (0, 0)], [(0, 400)], walking=WALKING)
    assert solve(asked).distances.tolist() == [600, 1000]
    costs = Costs.uncapped(asked, asked.demand.subset(asked.demand.rows == 0))
    assert costs.table(np.arange(1), SILENT).tolist() == [[600]]


def test_only_a_trip_that_begins_or_ends_on_an_access_only_way_uses_it():
    roads = [road(*DIRECT, access_only=True), DETOUR]
    points = [(2000, 0), (2030, -40), (1990, 0), (2000, 10)]
    for to_center in (True, False):
        assert solve_trips(roads, points, to_center=to_center) == [5000, 5050, 1990, 4990]
    assert solve_trips(roads[::-1], points, [(10, 0)]) == [1990, 2040, 1980, 2000]


def test_public_streets_behind_an_access_only_way_are_reached_but_no_short_cut():
    estate = road((500, 0), (1500, 0))
    drives = [road((x, 0), (x + 500, 0), access_only=True) for x in (0, 1500)]
    assert solve_trips([*drives, estate, DETOUR], [(1000, 0), (2000, 0)]) == [1000, 5000]


def test_bollards_stop_everyone_and_gates_through_traffic():
    roads, points = [road(*DIRECT), DETOUR], [(2000, 0), (1100, 0), (900, 0)]
    assert solve_trips(roads, points, obstacles=obstacles(bollards=[(1000, 0)])) == [
        5000,
        5900,
        900,
    ]
    assert solve_trips(roads, points, obstacles=obstacles(gates=[(1000, 0)])) == [5000, 5900, 900]
    assert solve_trips(roads[:1], points, obstacles=obstacles(gates=[(1000, 0)])) == [
        2000,
        1100,
        900,
    ]
    beside = obstacles(bollards=[(1000, 0.5), (500, 0)])  # on no vertex, so on another way
    assert solve_trips(roads, points, obstacles=beside) == [2000, 1100, 900]


def test_a_village_behind_a_closed_bridge_does_not_swim():
    big = road((0, 0), (-30_000, 0), (-30_000, 30_000))
    roads, village = [big, road((0, 0), (300, 0))], [(300, 0), (0, 0)]
    assert solve_trips(roads, village) == [300, 0]
    assert solve_trips(roads, village, obstacles=obstacles(flood=(100, -9, 110, 9))) == [np.inf, 0]
    roads = [big, ferry((0, 0), (200, 0), closed=True), road((200, 0), (300, 0))]
    assert solve_trips(roads, village) == [np.inf, 0]


def test_a_home_whose_road_is_flooded_walks_to_a_dry_one_if_it_can():
    roads = [road(*DIRECT), DETOUR, road((0, 0), (0, -300), (2000, -300))]
    points = [(1000, 20), (1000, -100), (1000, 100), (0, 0)]
    found = solve_trips(roads, points, obstacles=obstacles(flood=(100, -50, 1900, 50)))
    assert found == [np.inf, 200 + 1300, np.inf, 0]


def test_no_new_center_stands_on_a_closed_road():
    points, weights = [(1000, 0), (0, 1500)], np.array([100.0, 1])
    flood = obstacles(flood=(900, -50, 1100, 50))
    asked = problem([road(*DIRECT), DETOUR], points, [(0, 0)], weights, obstacles=flood)
    assert solve(asked.with_new_count(1)).centers[1].tolist() == [0, 1500]


def test_a_ferry_in_two_pieces_has_one_wait_and_nothing_joins_it():
    crossing = [ferry((100, 0), (500, 0), wait=70), ferry((500, 0), (900, 0), wait=70, forward=2)]
    roads = [road((0, 0), (100, 0)), *crossing, road((900, 0), (1000, 0))]
    assert solve_trips(roads, [(1000, 0), (400, 0)]) == [1070, 400]
    assert solve_trips(roads, [(1000, 0)], to_center=False) == [1470]
    assert naive_roads.graph(roads).slowest == 1


def test_a_long_ferry_does_not_make_its_lone_pier_a_network():
    square = [(0, 0), (9000, 0), (9000, 9000), (0, 9000), (0, 0)]
    roads = [road(*square), road((500, -20), (500, -40)), ferry((500, -40), (500, -50_000))]
    assert solve_trips(roads, [(500, -30)]) == [530]


def test_the_slower_road_gives_way_at_a_junction():
    main = road((0, 0), (1000, 0), (2000, 0), forward=0.5, backward=0.5, delay=7)
    side = road((1000, -300), (1000, 0), (1000, 300), delay=7)
    points = [(2000, 0), (1000, 300)]
    assert solve_trips([main, side], points) == pytest.approx([1000, 807])
    assert solve_trips([main, side], points, to_center=False) == pytest.approx([1000, 800])
    assert solve_trips([main, side], points[1:], [(1000, -300)]) == pytest.approx([607])
