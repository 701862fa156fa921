"""Travel by road, against a search on the graph with every point spliced in."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from fckmeans.core.errors import OffRoad, UnjoinedLines, Unreachable
from fckmeans.core.geometry.segments import SegmentIndex
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers import cost_table
from fckmeans.core.travel.costs import Costs
from fckmeans.core.travel.roads.lines import densify
from fckmeans.core.travel.roads.routes import build_catchments, to_polylines, trace_routes
from fckmeans.tests.core import naive, naive_roads
from fckmeans.tests.core.naive_roads import problem, road, solve_trips, town
from fckmeans.tests.core.problems import OBJECTIVES

SQUARE = [(0, 0), (1000, 0), (1000, 1000), (0, 1000), (0, 0)]


def scattered(seed, count):
    """Points beside the streets: beside a junction, the leg's pace would be a matter of luck."""
    rng = np.random.default_rng(seed)
    pairs = np.vstack([np.stack([shape[:-1], shape[1:]], axis=1) for shape, *_ in town(seed)])
    start, end = pairs[rng.integers(len(pairs), size=count)].transpose(1, 0, 2)
    return (
        start + rng.uniform(0.2, 0.8, (count, 1)) * (end - start) + rng.uniform(-5, 5, (count, 2))
    )


@pytest.mark.parametrize("to_center", [True, False])
@pytest.mark.parametrize(("seed", "site_count"), [(0, 3), (1, 70), (2, 150), (3, 1)])
def test_every_trip_is_the_naive_one(seed, site_count, to_center):
    roads, (points, sites) = town(seed), np.split(scattered(seed, 100 + site_count), [100])
    expected = naive_roads.table(roads, sites, points).T
    if to_center:
        expected = naive_roads.table(roads, points, sites)
    asked = problem(roads, points, sites, to_center=to_center)
    found = solve(asked)
    np.testing.assert_allclose(found.distances, expected.min(axis=1))
    np.testing.assert_array_equal(found.labels, expected.argmin(axis=1))

    costs, expected = Costs.uncapped(asked, asked.demand), expected[asked.demand.rows]
    np.testing.assert_allclose(costs.table(np.arange(site_count), SILENT), expected)
    caps = np.random.default_rng(seed).choice([0, 60, 300, np.inf], 100, p=[0.3, 0.5, 0.19, 0.01])
    capped = Costs(asked, asked.demand, caps, asked.objective).table(np.arange(site_count), SILENT)
    np.testing.assert_allclose(capped, np.minimum(expected, caps[:, None]))


def test_points_on_a_vertex_and_on_one_segment():
    points = [(0, 0), (1000, 0), (100, 0), (300, 0), (200, 0), (300, -7)]
    assert solve_trips([road(*SQUARE)], points, [(200, 0)]) == [200, 800, 100, 100, 0, 107]
    one_way = [road(*SQUARE, backward=np.inf)]
    assert solve_trips(one_way, points, [(200, 0)]) == [200, 3200, 100, 3900, 0, 3907]
    assert solve_trips(one_way, points, [(200, 0)], to_center=False) == [
        3800,
        800,
        3900,
        100,
        0,
        107,
    ]
    assert solve_trips([road((0, 0), (400, 0), backward=np.inf)], points[2:4], [(200, 0)]) == [
        100,
        np.inf,
    ]


@pytest.mark.parametrize(("gap", "expected"), [(0, 800), (0.04, 800), (-0.04, 800), (0.2, np.inf)])
@pytest.mark.parametrize("main", [[(0, 0), (1000, 0)], [(0, 0), (500, 0), (1000, 0)]])
def test_an_end_within_the_tolerance_joins(main, gap, expected):
    roads = [road(*main), road((500, gap), (500, 300))]
    assert solve_trips(roads, [(500, 300), (0, 0)], [(0, 0)])[0] == pytest.approx(expected, abs=0.1)


def test_lines_that_only_cross_are_a_bridge():
    roads = [road((0, 0), (1000, 0), (1000, 500)), road((500, -500), (500, 500), (1000, 500))]
    assert solve_trips(roads, [(500, -500)], [(0, 0)]) == [3000]


def test_added_vertices_join_nothing_and_are_the_same_either_way():
    across, up = (
        densify(np.array(ends), np.array([3, 0]))[0]
        for ends in ([(-2.0, 0), (2, 0)], [(0, -2.0), (0, 2)])
    )
    assert len(np.unique(np.vstack([across, up]), axis=0)) == 10
    np.testing.assert_array_equal(densify(up[[-1, 0]], np.array([3, 0]))[0], up[::-1])


def test_a_grid_whose_lines_only_cross_is_refused():
    steps = range(100, 600, 100)
    grid = [road((x, 0), (x, 600)) for x in steps] + [road((0, y), (600, y)) for y in steps]
    with pytest.raises(UnjoinedLines) as caught:
        naive_roads.graph(grid)
    assert (caught.value.crossings, caught.value.junctions) == (25, 0)
    with pytest.raises(UnjoinedLines):
        naive_roads.graph(grid[3:7])


def test_a_few_bridges_are_not_taken_for_a_grid():
    serpentine = [(100, -50), (100, 50), (200, 50), (200, -50), (300, -50), (300, 50), (400, 50)]
    roads = [road((0, 0), (500, 0)), road(*serpentine, (400, -50), (500, -50), (500, 0))]
    assert solve_trips(roads, [(100, -50)], [(0, 0)]) == [1350]
    assert (
        solve_trips([roads[0], road((100, -50), (100, 50))], [(100, -50), (0, 0)], [(0, 0)])[0]
        > 1e9
    )


@pytest.mark.parametrize(
    "scrap",
    [
        road((500, 30), (510, 30)),  # cut off
        road((520, 0), (520, 30), (400, 30), backward=np.inf),  # a trap
        road((0, 0), (500, 30), (1000, 0), leg=np.inf, forward=9, backward=9),  # a motorway
    ],
)
def test_a_point_passes_a_road_that_it_cannot_use(scrap):
    assert solve_trips([road(*SQUARE), scrap], [(500, 40)], [(0, 0)]) == [540]


def test_doubled_and_empty_lines_change_nothing():
    halves = [road(*SQUARE, backward=np.inf), road(*SQUARE[::-1], backward=np.inf)]
    extra = [road((5, 5), (5, 5)), road((0, 0), (0, 0), (1000, 0))]
    assert solve_trips(halves + extra, [(100, 0), (300, 0), (0, 50)], [(200, 0)]) == [100, 100, 250]


def test_an_island_is_unserved_until_it_outweighs_the_shorter_trips_of_the_rest():
    roads = [road(*SQUARE), road((5000, 0), (5400, 0))]
    points, weights = [(1000, 1000), (5000, 0), (5400, 0), (0, 9000)], np.array([1e4, 2, 1, 5])
    asked = problem(roads, points, [(0, 0)], weights)
    assert solve(asked).labels.tolist() == [0, -1, -1, -1]
    assert solve(asked.with_new_count(1)).distances.tolist() == [0, np.inf, np.inf, np.inf]
    found = solve(replace(asked, unserved_cost=1e7).with_new_count(1))
    assert found.centers[1].tolist() == [5000, 0]
    assert found.distances.tolist() == [2000, 0, 400, np.inf]


def test_a_facility_on_an_islet_serves_that_islet_alone():
    roads = [road(*np.multiply(SQUARE, 30)), road((-1200, 0), (-1500, 0))]
    points, mainland = [(-1500, 0), (0, 0)], (9000, 0)
    assert solve_trips(roads, points, [mainland, (-1300, 0)]) == [200, 9000]
    assert solve_trips(roads, points, [mainland]) == [10_500, 9000]  # it may be a gap in the data
    roads[1] = road((-900, 0), (-1500, 0))
    assert solve_trips(roads, points, [mainland, (-1300, 0)]) == [
        200,
        1300,
    ]  # both are off the road


def test_an_islet_counts_for_a_candidate_as_for_a_facility():
    roads = [road(*np.multiply(SQUARE, 30)), road((-1200, 0), (-1500, 0), (-1500, 900))]
    asked = problem(roads, [(-1500, 900), (0, 0)], [(9000, 0)], None, np.array([(-1300.0, 0)]))
    assert solve(asked.with_new_count(1)).distances.tolist() == [1100, 9000]


def test_points_far_from_the_roads():
    with pytest.raises(OffRoad) as caught:
        problem([road(*SQUARE)], [(0, 0)], [(0, 0), (0, 3001), (0, 2999)])
    assert caught.value.sites == [1]
    with pytest.raises(Unreachable):
        problem([road(*SQUARE)], [(9000, 0)], [(9000, 0)])


def test_the_nearest_segment_is_found_among_long_and_short_ones():
    rng = np.random.default_rng(0)
    starts, points = rng.uniform(0, 100, (400, 2)), rng.uniform(-100, 200, (500, 2))
    steps = rng.normal(size=(400, 2)) * rng.lognormal(0, 1.5, (400, 1))
    offsets = points[:, None] - starts
    parts = np.clip((offsets * steps).sum(axis=2) / (steps**2).sum(axis=1), 0, 1)
    expected = np.linalg.norm(offsets - parts[..., None] * steps, axis=2).min(axis=1)
    found = SegmentIndex.of(starts, starts + steps).nearest(points, 60, SILENT)[2]
    np.testing.assert_allclose(found, np.where(expected > 60, np.inf, expected))


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("table", [10**6, 600])
def test_chosen_sites_are_the_best_and_the_gap_is_honest(monkeypatch, objective, table):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", table)
    roads, (points, sites) = town(4), np.split(scattered(4, 213), [200])
    costs = objective.cost(naive_roads.table(roads, points, sites))
    best = naive.best_choice(costs, np.ones(200), 1, 3)[1]
    found = solve(
        problem(roads, points, sites[:1], None, sites[1:], objective=objective).with_new_count(3)
    )
    assert found.value == pytest.approx(best)
    assert 0.8 * best < found.bound <= best * (1 + 1e-12)


@pytest.mark.parametrize("shortlist", [10**6, 500])
def test_anywhere_is_as_good_as_all_junctions_and_homes(monkeypatch, shortlist):
    monkeypatch.setattr(cost_table, "SHORTLIST_ENTRIES", shortlist)
    roads, points = town(5, 4), scattered(5, 200)
    points = points[(points < 320).all(axis=1)][:40]
    spots = np.vstack([*(shape[::2] for shape, *_ in roads[:4]), points])
    best = naive.best_choice(naive_roads.table(roads, points, spots), np.ones(len(points)), 0, 2)[1]
    found = solve(problem(roads, points, ()).with_new_count(2))
    assert found.value <= best * (1 + 1e-9)
    assert found.gap is None
    np.testing.assert_allclose(
        found.distances, naive_roads.table(roads, points, found.centers).min(1)
    )


def test_squared_distance_stops_between_junctions():
    asked = problem([road(*SQUARE[:3])], [(0, 0), (1000, 400)], (), objective=SQUARED_DISTANCE)
    np.testing.assert_allclose(solve(asked.with_new_count(1)).centers, [(700, 0)], atol=1)


@pytest.mark.parametrize("nearest", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_routes_are_unbroken_and_as_long_as_the_trips(seed, nearest):
    roads = naive_roads.in_metres(town(seed))
    points, sites = np.split(scattered(seed, 123), [120])
    asked = problem(roads, points, sites)
    network = asked.travel
    found = solve(asked)
    if not nearest:
        distances = naive_roads.table(roads, points, sites)[np.arange(120), (found.labels + 1) % 3]
        found = replace(
            found, labels=(found.labels + 1) % 3, distances=distances, nearest=found.distances
        )
    lengths = np.full(120, np.nan)
    for rows, owners, stretches in trace_routes(network, found, SILENT):
        vertices, stretch = to_polylines(network.graph, stretches, network.graph.vertices)
        for index, row in enumerate(rows):
            route = vertices[owners[stretch] == index]
            line = np.vstack([sites[found.labels[row]], route, points[row]])
            lengths[row] = np.linalg.norm(np.diff(line, axis=0), axis=1).sum()
    np.testing.assert_allclose(lengths, found.distances)


def test_roads_are_cut_where_catchments_meet_and_carry_their_flow():
    roads = [road((0, 0), (400, 0), (1000, 0)), road((400, 0), (400, 300))]
    weights = np.array([1.0, 2, 4, 8])
    asked = problem(roads, [(400, 300), (450, 0), (700, 0), (0, 0)], [(100, 0), (1000, 0)], weights)
    graph, found = asked.travel.graph, build_catchments(asked.travel, solve(asked), weights, SILENT)
    ends = (
        graph.interpolate(found.stretches.edges, each, graph.vertices)
        for each in found.stretches[1:]
    )
    assert np.column_stack([*ends, found.labels, found.distances, found.flows]).round(
        6
    ).tolist() == [
        [0, 0, 100, 0, 0, 100, 8],
        [100, 0, 400, 0, 0, 300, 3],
        [400, 0, 550, 0, 0, 450, 2],
        [550, 0, 1000, 0, 1, 450, 4],
        [400, 0, 400, 300, 0, 600, 1],
    ]


def test_memory_does_not_grow_as_demand_times_junctions(monkeypatch):
    monkeypatch.setattr(cost_table, "TABLE_ENTRIES", 100_000)
    monkeypatch.setattr(cost_table, "SHORTLIST_ENTRIES", 100_000)
    points = np.random.default_rng(0).uniform(0, 5900, (20_000, 2))
    tracemalloc.start()
    solve(problem(town(0, 60), points, points[:9]).with_new_count(2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(points) * 60**2 * 8 / 10
