"""Input cases about road layers, and what a run by road writes."""

import math
from functools import partial

import numpy as np
import pytest
from qgis.core import QgsGeometry, QgsPointXY

from fckmeans.algorithms.parameters import ranges
from fckmeans.tests.geometries import line_string, roads
from fckmeans.tests.helpers import (
    DRAWN,
    ORIGIN,
    TOTAL_DISTANCE,
    UTM,
    depots,
    geodesic,
    layer,
    refusal_by,
    run,
    saved,
    transformed,
)

SQUARE = [(0, 0), (1000, 0), (1000, 1000), (0, 1000), (0, 0)]
# The south side, and the way round the other three.
SIDE, ROUND = SQUARE[:2], SQUARE[1:]


def by_road(network, points, fixed=((0, 0),), name="locate", **more):
    given = {"INPUT": layer(points), "FIXED": depots(fixed), "NEW_COUNT": 0, "MEASURE": 1}
    return run(name, **{**given, "NETWORK": network, **more})


def trips(network, points, fixed=((0, 0),), **more):
    return by_road(network, points, fixed, **more).column("DISTANCE")


refused = partial(refusal_by, by_road)


def test_a_trip_is_two_legs_and_the_route():
    answer = by_road(roads(SQUARE), [(1030, 400), (300, 0), (1000, 0)], [(100, -20)])
    assert answer.column("DISTANCE") == pytest.approx([1350, 220, 920])
    assert (answer["UNIT"], answer["UNSERVED"]) == ("m", 0)
    assert "is read as plain lines. Usable for driving: 1 of 1" in answer.logged


@pytest.mark.parametrize(("mode", "minutes"), [(0, 1.2 + 0.3), (1, 13.2), (2, 4.4)])
def test_minutes_by_mode_with_a_slow_leg(mode, minutes):
    answer = by_road(roads(SQUARE), [(1000, -100)], STRATEGY=1, TRAVEL_MODE=mode)
    assert (answer["MEAN_DISTANCE"], answer["UNIT"]) == (pytest.approx(minutes), "min")
    assert f"Mean travel time: {minutes:g} min." in answer.log.lines


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize(("tolerance", "joined"), [(None, True), (0.03, False)])
def test_a_t_junction_that_misses_by_4_cm_on_a_long_street(measure, tolerance, joined):
    network = roads([(-9000, 0), (9000, 0)], [(500, 0.04), (500, 300)])
    found = trips(network, [(500, 300), (0, 0)], MEASURE=measure, TOLERANCE=tolerance)
    assert found[0] == (pytest.approx(800, abs=0.4) if joined else None)


@pytest.mark.parametrize("measure", [0, 1])
def test_a_bridge_is_not_joined(measure):
    network = roads(SQUARE[:3], [(500, -500), (500, 500), (500, 1000), (1000, 1000)])
    assert trips(network, [(500, -500)], MEASURE=measure) == [pytest.approx(4000, rel=1e-3)]


@pytest.mark.parametrize("measure", [0, 1])
def test_a_drawn_grid_is_refused_and_the_remedy_works(measure):
    import processing

    steps = range(250, 1500, 250)
    grid = roads(*([(x, 0), (x, 1500)] for x in steps), *([(0, y), (1500, y)] for y in steps))
    case = [(1250, 1250)], [(250, 250)]
    message = refused(grid, *case, MEASURE=measure)
    assert "cross 25 times" in message
    assert "Split with lines" in message
    split = processing.run(
        "native:splitwithlines", {"INPUT": grid, "LINES": grid, "OUTPUT": "memory:"}
    )
    assert trips(split["OUTPUT"], *case, MEASURE=measure) == [pytest.approx(2000, rel=1e-3)]


@pytest.mark.parametrize(
    ("line", "tags"),
    [
        # This car park joins no road.
        ([(495, 30), (505, 30)], {}),
        # This one-way street has no way out.
        ([(520, 0), (520, 30), (400, 30)], {"oneway": "yes"}),
        *(
            ([(0, 0), (0, 30), (1000, 30), (1000, 0)], tags)
            for tags in ({"highway": "motorway"}, {"bridge": "viaduct"}, {"tunnel": "yes"})
        ),
        ([(0, 0), (0, 30), (1000, 30), (1000, 0)], {"access": "private"}),
    ],
)
def test_a_point_passes_a_road_that_it_cannot_join(line, tags):
    columns = {key: ["", value] for key, value in tags.items()}
    columns["highway"] = ["residential", tags.get("highway", "residential")]
    assert trips(roads(SQUARE, line, **columns), [(500, 40)]) == [pytest.approx(540)]


def test_an_island_is_kept_counted_shown_and_served_if_that_is_worth_it(tmp_path):
    network, points = roads(SQUARE, [(5000, 0), (5400, 0)]), [(900, 0), (5000, 0), (5400, 0)]
    given = {"INPUT": layer([*points, None], w=[100, 2, 1, 4]), "WEIGHT_FIELD": "w", **DRAWN}
    today = by_road(network, (), **given, OUTPUT_HTML_FILE=str(tmp_path / "r.html"))
    assert today.column("CENTER") == ["Fixed 1", None, None, None]
    assert today.column("DISTANCE") == [900, None, None, None]
    assert (today["UNSERVED"], today["MEAN_DISTANCE"], today["MAX_DISTANCE"]) == (7, 900, 900)
    assert "cannot reach any center: 2, with a demand of 3 (2.91%)" in today.warnings
    assert today.layer("OUTPUT_LINES").featureCount() == 1
    (area,) = today.shapes("OUTPUT_AREAS")
    assert [area.contains(QgsPointXY(*(ORIGIN + each).tolist())) for each in points] == [1, 0, 0]
    assert "No center</li>" in today.page

    assert by_road(network, (), **given, NEW_COUNT=1).xy().tolist() == [[900, 0]]
    given["UNSERVED_COST"] = 50_000
    after = by_road(network, (), **given, NEW_COUNT=1)
    assert after.xy().tolist() == [[5000, 0]]
    assert (after["UNSERVED_BEFORE"], after["UNSERVED"]) == (7, 4)
    series = by_road(
        network, (), name="howmany", **given, MAX_NEW_COUNT=2, OBJECTIVE=TOTAL_DISTANCE
    )
    assert series.column("UNSERVED") == [7, 4, 4]
    assert series["SUGGESTED_COUNT"] >= 1


def test_before_has_no_mean_if_nobody_reaches_a_facility(tmp_path):
    network, page = roads(SQUARE, [(5000, 0), (5400, 0)]), str(tmp_path / "r.html")
    answer = by_road(network, [(5000, 0)], NEW_COUNT=1, OUTPUT_HTML_FILE=page)
    assert (answer["MEAN_DISTANCE_BEFORE"], answer["MEAN_DISTANCE"]) == (None, 0)
    series = by_road(
        network, [(5000, 0)], name="howmany", OUTPUT_HTML_FILE=page, OBJECTIVE=TOTAL_DISTANCE
    )
    assert (series.column("MEAN_DIST"), series["SUGGESTED_COUNT"]) == ([None, 0], 1)
    assert "can reach any facility" in refused(network, [(5000, 0)])


def test_points_that_are_far_from_the_roads():
    answer = by_road(roads(SQUARE), [(0, -1999), (0, -2001)])
    assert answer.column("DISTANCE") == [1999, None]
    assert "too far from every usable road: 1" in answer.warnings
    assert trips(roads(SQUARE), [(0, -2001)], POINT_TOLERANCE=3000) == [2001]
    named = {
        "FIXED": depots([(0, 0), (0, -2001)], title=["Near", "Far"]),
        "FIXED_NAME_FIELD": "title",
    }
    assert "“Far” of “depots”" in refused(roads(SQUARE), [(0, 0)], **named)
    assert "of the same area" in refused(roads(SQUARE), [(50_000, 0)], [(50_000, 0)])


@pytest.mark.parametrize(
    ("tags", "there", "back"),
    [
        *(({"oneway": value}, 800, 3200) for value in ("yes", "1", "true", "F")),
        *(({"oneway": value}, 3200, 800) for value in ("-1", "T")),
        *(({"oneway": value}, 800, 800) for value in ("no", "B", "alternating", "sideways")),
        ({"oneway": "reversible"}, 3200, 3200),
        ({"junction": "roundabout"}, 800, 3200),
        ({"highway": "motorway"}, 800, 3200),
        ({"highway": "motorway", "oneway": "no"}, 800, 800),
    ],
)
def test_one_way_streets_as_openstreetmap_defines_them(tags, there, back):
    columns = {key: [value, ""] for key, value in tags.items()}
    columns["highway"] = [tags.get("highway", "primary"), "primary"]
    network = roads([(100, 0), (900, 0)], [(900, 0), *ROUND, (100, 0)], **columns)
    case = [(100, 0)], [(900, 0)]
    answer = by_road(network, *case)
    assert answer.column("DISTANCE") + trips(network, *case, TRAVEL_DIRECTION=1) == [there, back]
    assert ("unknown direction: 1, with “sideways”" in answer.warnings) == (
        "sideways" in tags.values()
    )
    if "highway" not in tags:
        assert trips(network, *case, TRAVEL_MODE=1, TRAVEL_DIRECTION=1) == [800]


def test_the_users_own_direction_field_overrules_the_tags():
    network = roads(SIDE, ROUND, highway=["primary"] * 2, oneway=["yes", "no"], way=[2, 7])
    values = {"DIRECTION_FIELD": "way", "VALUE_FORWARD": "1", "VALUE_BACKWARD": "2"}
    answer = by_road(network, [(1000, 0)], **values)
    assert answer.column("DISTANCE") == [1000]
    assert "unknown direction: 1, with “7”" in answer.warnings
    assert trips(network, [(1000, 0)], **values, TRAVEL_DIRECTION=1) == [3000]


@pytest.mark.parametrize(
    ("tags", "usable"),
    [
        ({"highway": "footway"}, [False, True, False]),
        ({"highway": "footway", "bicycle": "yes"}, [False, True, True]),
        ({"highway": "cycleway"}, [False, True, True]),
        ({"highway": "motorway", "oneway": "no"}, [True, False, False]),
        ({"highway": "service", "access": "no", "foot": "yes"}, [False, True, False]),
        ({"highway": "construction"}, [False, False, False]),
    ],
)
def test_the_mode_decides_which_ways_are_usable(tags, usable):
    others = ",".join(f'"{key}"=>"{value}"' for key, value in tags.items() if key != "highway")
    network = roads(SIDE, ROUND, highway=[tags["highway"], "residential"], other_tags=[others, ""])
    assert [trips(network, [(1000, 0)], TRAVEL_MODE=mode) == [1000] for mode in range(3)] == usable


def test_a_field_named_like_a_tag_does_not_make_a_layer_openstreetmap():
    network = roads(SIDE, ROUND, fclass=[3, 5], access=["no", "yes"])
    assert trips(network, [(1000, 0)]) == [1000]


@pytest.mark.parametrize("own_field", [True, False])
def test_a_speed_that_cannot_be_read_is_the_default(own_field):
    values = [None, "0", "none", "walk", "DE:rural", "50;70", "30 mph", "60"]
    lines = [[(1000 * i, 0), (1000 * i + 1000, 0)] for i in range(8)]
    columns = {"kmh": values} if own_field else {"maxspeed": values, "highway": ["primary"] * 8}
    given = {"STRATEGY": 1, "DEFAULT_SPEED": 20, "SPEED_FIELD": "kmh" * own_field}
    answer = by_road(roads(*lines, **columns), [(8000, 0)], **given)
    # Cars drive at the user's own speed, but at 0.8 of a speed limit.
    share = 1 if own_field else 0.8
    assert answer["MEAN_DISTANCE"] == pytest.approx(6 * 3 + (60 / (30 * 1.609344) + 1) / share)
    assert len(answer.log.warnings) == 1
    assert "without a usable speed: 6" in answer.warnings


def test_the_fastest_route_is_not_the_shortest():
    network = roads(SIDE, ROUND, highway=["living_street", "trunk"], maxspeed=[0, 90])
    assert trips(network, [(1000, 0)], STRATEGY=1) == [pytest.approx(2.5)]


@pytest.mark.parametrize(
    "crs", [UTM, "EPSG:4326", "EPSG:3857", "PROJ:+proj=utm +zone=33 +datum=WGS84 +units=us-ft"]
)
def test_roads_in_any_crs_give_the_same_metres(crs):
    corners = transformed(ORIGIN + SQUARE[:3], UTM, "EPSG:4326")
    network = layer(
        [line_string(transformed(ORIGIN + SQUARE[:3], UTM, crs), origin=0)],
        crs,
        "roads",
        "LineString",
    )
    expected = geodesic(*corners[:2]) + geodesic(*corners[1:])
    assert trips(network, [(1000, 1000)], MEASURE=0) == [pytest.approx(expected, abs=0.05)]


def test_multi_lines_curves_heights_and_junk():
    shapes = [
        "MultiLineStringZ((0 0 5, 1000 0 900), (1000 0 0, 1000 1000 0))",
        "CircularString(1000 1000, 1500 1500, 2000 1000)",
        "LineString(1000 0, 0 0)",
        "LineString(7 7, 7 7)",
        None,
    ]
    bare = {"INPUT": layer([(2000, 1000)], None), "FIXED": depots([(0, 0)], None)}
    found = trips(layer(shapes, None, "roads", "MultiCurveZ"), (), **bare)
    assert found == [pytest.approx(2000 + 500 * math.pi, rel=1e-4)]


def test_a_bare_path_finds_the_lines(tmp_path):
    saved(layer([(0, 0)]), tmp_path / "city.gpkg", "homes")
    saved(roads(SQUARE), tmp_path / "city.gpkg", "streets")
    assert trips(str(tmp_path / "city.gpkg"), [(1000, 500)]) == [1500]


def test_too_many_segments_and_none(monkeypatch):
    assert "has no lines" in refused(roads(SQUARE, highway=["footway"]), [(0, 0)])
    assert "has no lines" in refused(layer([(0, 0)]), [(0, 0)])
    monkeypatch.setattr(ranges, "MOST_SEGMENTS", 3)
    assert "more than 3 segments" in refused(roads(SQUARE), [(0, 0)])


def offsets(shape):
    return (
        (np.array([[each.x(), each.y()] for each in shape.vertices()]) - ORIGIN).round(3).tolist()
    )


@pytest.mark.parametrize("measure", [0, 1])
def test_lines_follow_the_roads_and_areas_the_allocation(measure):
    # The second depot is just across the river from the first home.
    network = roads(
        [(0, 0), (200, 0), (200, 200)], [(200, 200), (200, 240), (-200, 240), (-200, 10), (-10, 10)]
    )
    points, fixed = [(-20, 15), (100, -5)], [(200, 200), (20, 0)]
    answer = by_road(network, points, fixed, **DRAWN, MEASURE=measure)
    assert answer.column("CLUSTER_ID") == [0, 1]
    lines = answer.shapes("OUTPUT_LINES")
    assert [line.length() for line in lines] == pytest.approx(answer.column("DISTANCE"), rel=1e-3)
    assert offsets(lines[1].simplify(0.01)) == [[100, -5], [100, 0], [20, 0]]
    spots = [QgsGeometry.fromPointXY(QgsPointXY(*(ORIGIN + each).tolist())) for each in points]
    holds = [[area.contains(spot) for spot in spots] for area in answer.shapes("OUTPUT_AREAS")]
    assert holds == [[True, False], [False, True]]


@pytest.mark.parametrize(
    ("capacity", "labels"), [(None, [0, 0, 1]), (4, [0, 0, 1]), (3, [0, 1, 1])]
)
def test_roads_carry_their_center_and_flow(capacity, labels):
    given = {"INPUT": layer([(100, 0), (400, 0), (900, 0)], w=[2, 2, 1]), "WEIGHT_FIELD": "w"}
    network = roads([(0, 0), (300, 0)], [(300, 0), (1000, 0)], [(300, 0), (300, 50)])
    answer = by_road(network, (), [(0, 0), (1000, 0)], **given, **DRAWN, CAPACITY=capacity)
    assert answer.column("CLUSTER_ID") == labels
    columns = (answer.column(name, "OUTPUT_ROADS") for name in ("CENTER", "DISTANCE", "FLOW"))
    moved = labels[1]
    assert list(zip(map(offsets, answer.shapes("OUTPUT_ROADS")), *columns)) == [
        ([[0, 0], [300, 0]], "Fixed 1", 300, 2 if moved else 4),
        ([[300, 0], [500, 0]], f"Fixed {moved + 1}", 700 if moved else 500, 2),
        ([[500, 0], [1000, 0]], "Fixed 2", 500, 3 if moved else 1),
        ([[300, 0], [300, 50]], "Fixed 1", 350, 0),
    ]


def test_candidates_by_road_have_a_gap():
    sites = layer([(0, 1000), (1000, 30)], name="sites", title=["North", "East"])
    given = {"CANDIDATES": sites, "CANDIDATE_NAME_FIELD": "title", "NEW_COUNT": 1}
    answer = by_road(roads(SQUARE), [(1000, 500), (1000, 600)], **given)
    assert (answer.column("CENTER"), answer["GAP"]) == (["East"] * 2, 0)


def test_without_roads_their_layer_is_empty():
    answer = by_road(None, [(3, 4)], **DRAWN)
    assert (answer.layer("OUTPUT_ROADS").featureCount(), answer["MEAN_DISTANCE"]) == (0, 5)
    assert "No roads are given" in answer.warnings


def test_routes_are_cut_at_the_antimeridian():
    street = ["LineString(179.99 -17, 179.999 -17, -179.999 -17, -179.99 -17)"]
    answer = run(
        "locate",
        INPUT=layer([(179.992, -17), (-179.992, -17)], "EPSG:4326"),
        FIXED=depots([(179.991, -17)], "EPSG:4326"),
        NETWORK=layer(street, "EPSG:4326", kind="LineString"),
        NEW_COUNT=0,
        OUTPUT_LINES="memory:",
        OUTPUT_ROADS="memory:",
    )
    routes, roads = (
        [shape.length() for shape in answer.shapes(name)]
        for name in ("OUTPUT_LINES", "OUTPUT_ROADS")
    )
    assert [*sorted(routes), sum(roads)] == pytest.approx([0.001, 0.017, 0.02], abs=1e-6)
