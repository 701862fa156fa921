"""What OpenStreetMap's tags say about access, obstacles, direction and speed."""

import pytest
from osgeo import gdal
from qgis.core import QgsProcessingFeatureSourceDefinition, QgsVectorLayer

from fckmeans.tests.algorithms.road_layers import (
    CLINIC,
    CYCLING,
    DETOUR,
    DIRECT,
    DRIVING,
    FASTEST,
    FROM_THE_CENTER,
    HOME,
    STREET,
    WALKING,
    around,
    refused,
    travel,
    trips,
    write_geojson,
    write_osm,
)

SHORT, LONG = 2000, 5000


def parse(text):
    return dict(tag.split("=") for tag in text.split())


def by_each_mode(network):
    modes = DRIVING, WALKING, CYCLING
    return [round(travel(network, TRAVEL_MODE=mode)["MEAN_DISTANCE"]) for mode in modes]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("highway=service access=emergency", [LONG, LONG, LONG]),
        ("highway=service access=psv bicycle=yes", [LONG, LONG, SHORT]),
        ("highway=unclassified motor_vehicle=agricultural;forestry", [LONG, SHORT, SHORT]),
        ("highway=service access=agricultural;yes foot=no;private", [SHORT, LONG, SHORT]),
        ("highway=service service=emergency_access", [LONG, SHORT, SHORT]),
        ("highway=trunk motorroad=yes", [SHORT, LONG, LONG]),
        ("highway=residential smoothness=impassable", [LONG, SHORT, LONG]),
        ("highway=residential impassable=yes", [LONG, LONG, LONG]),
        ("highway=residential motor_vehicle:backward=no", [LONG, SHORT, SHORT]),
        ("highway=track access=yes", [SHORT, SHORT, SHORT]),
        ("highway=steps motor_vehicle=yes", [LONG, SHORT, LONG]),
        ("highway=elevator", [LONG, SHORT, LONG]),
        ("highway=busway foot=yes", [LONG, SHORT, LONG]),
        ("man_made=pier", [LONG, SHORT, SHORT]),
        ("railway=platform", [LONG, SHORT, LONG]),
        ("highway=residential oneway=yes cycleway=opposite_lane", [LONG, SHORT, SHORT]),
        ("highway=residential oneway=yes cycleway:left:oneway=-1", [LONG, SHORT, SHORT]),
        ("highway=residential oneway=yes bicycle:backward=yes", [LONG, SHORT, SHORT]),
        ("highway=footway oneway:foot=yes", [LONG, LONG, LONG]),
    ],
)
@pytest.mark.parametrize("write", [write_osm, write_geojson])
def test_who_takes_the_direct_way(tmp_path, write, tags, expected):
    assert by_each_mode(write(tmp_path, (DIRECT, parse(tags)), (DETOUR, STREET))) == expected


@pytest.mark.parametrize(
    "tags",
    [
        *(
            f"highway=residential access={value}"
            for value in ("destination", "customers", "delivery", "permit", "private")
        ),
        "highway=service service=driveway access=private",
        "highway=track motor_vehicle=destination",
    ],
)
@pytest.mark.parametrize("direction", [{}, FROM_THE_CENTER])
def test_an_access_only_way_serves_its_homes_and_no_others(tmp_path, tags, direction):
    network = write_geojson(tmp_path, (DIRECT, parse(tags)), (DETOUR, STREET))
    homes = [HOME, (1600, -10), (2000, 700)]
    assert trips(network, homes, **direction) == [LONG, 1610, 4300]
    assert "Ways without through traffic: 1." in travel(network).logged


def test_a_home_does_not_join_the_private_road_of_the_works_next_door(tmp_path):
    works = [HOME, (2000, 1450), (100, 1450)], parse("highway=service access=private")
    assert trips(write_geojson(tmp_path, works, (DETOUR, STREET)), [(200, 1460)]) == [1740]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("barrier=bollard", [LONG, SHORT, SHORT]),
        ("barrier=a_new_kind", [LONG, SHORT, SHORT]),
        ("barrier=bollard motor_vehicle=yes bicycle=no", [SHORT, SHORT, LONG]),
        ("barrier=stile", [LONG, SHORT, LONG]),
        ("barrier=wall", [LONG, LONG, LONG]),
        ("barrier=gate", [SHORT, SHORT, SHORT]),
        ("barrier=gate locked=yes", [LONG, LONG, LONG]),
        ("barrier=gate locked=yes foot=yes", [LONG, SHORT, LONG]),
        ("barrier=lift_gate access=private", [LONG, LONG, LONG]),
    ],
)
def test_who_passes_a_barrier_node(tmp_path, tags, expected):
    nodes = {(1000, 0): parse(tags)}
    network = write_osm(tmp_path, (DIRECT, STREET), (DETOUR, STREET), nodes=nodes)
    assert by_each_mode(network) == expected


def test_residents_pass_their_private_gate(tmp_path):
    nodes = {(1000, 0): parse("barrier=gate access=private")}
    network = write_osm(tmp_path, (DIRECT, STREET), nodes=nodes)
    assert trips(network, **FASTEST) == [60 * 2 / 25]


@pytest.mark.parametrize("suffix", ["osm", "gpkg"])
def test_barrier_nodes_are_found_however_the_layer_is_given(tmp_path, project, suffix):
    nodes = {(1000, 0): parse("barrier=bollard")}
    path = write_osm(tmp_path, (DIRECT, STREET), (DETOUR, STREET), nodes=nodes)
    if suffix == "gpkg":
        gdal.VectorTranslate(path + ".gpkg", path)
        path += ".gpkg"
    loaded = project.addMapLayer(QgsVectorLayer(f"{path}|layername=lines", "roads"))
    limited = QgsProcessingFeatureSourceDefinition(loaded.id(), featureLimit=9)
    for network in (path, loaded, loaded.id(), limited):
        answer = travel(network)
        assert answer["MEAN_DISTANCE"] == pytest.approx(LONG, abs=1)
        assert "tells nothing" not in answer.logged


@pytest.mark.parametrize("tags", ["highway=pedestrian area=yes", "man_made=pier area=yes"])
def test_a_route_on_foot_follows_the_edge_of_a_square(tmp_path, tags):
    path = parse("highway=footway")
    ways = [([CLINIC, (950, 0)], path), ([(1050, 0), HOME], path), (DETOUR, STREET)]
    squares = [(around(950, 0, 1050, 50), parse(tags)), (around(2010, 0, 2300, 300), parse(tags))]
    network = write_osm(tmp_path, *ways, *squares)
    assert trips(network, [HOME, (2020, 0)], TRAVEL_MODE=WALKING) == [SHORT, SHORT + 20]


@pytest.mark.parametrize(
    ("tags", "mode", "speed"),
    [
        ("highway=primary", DRIVING, 65),
        ("highway=primary maxspeed=50", DRIVING, 40),
        ("highway=primary maxspeed=RO:urban", DRIVING, 40),
        ("highway=residential maxspeed=DE:zone30", DRIVING, 24),
        ("highway=primary maxspeed=100 maxspeed:backward=50", DRIVING, 40),
        ("highway=primary maxspeed=100 surface=unpaved", DRIVING, 40),
        ("highway=primary surface=gravel smoothness=horrible", DRIVING, 10),
        ("highway=residential surface=gravel", DRIVING, 25),
        ("highway=residential surface=sand", CYCLING, 3),
        ("highway=footway bicycle=dismount", CYCLING, 5),
        ("highway=primary maxspeed=50 surface=mud", WALKING, 5),
    ],
)
def test_the_speed_follows_the_class_the_limit_and_the_surface(tmp_path, tags, mode, speed):
    network = write_geojson(tmp_path, (DIRECT, parse(tags)))
    assert trips(network, TRAVEL_MODE=mode, **FASTEST) == [60 * 2 / speed]


def test_a_junction_with_a_faster_road_takes_time_unless_the_speeds_are_the_users(tmp_path):
    main = [(1000, -900), (1000, 0), (1000, 900)], {"highway": "primary", "kmh": 80}
    network = write_geojson(tmp_path, (DIRECT, {**STREET, "kmh": 25, "surface": "asphalt"}), main)
    assert trips(network, **FASTEST) == [60 * 2 / 25 + 4 / 60]
    assert trips(network, SPEED_FIELD="kmh", **FASTEST) == [60 * 2 / 25]
    assert trips(network, [(1000, 900)], [(1000, -900)], **FASTEST) == [60 * 1.8 / 65]
    assert trips(network) == [SHORT]


def test_a_roundabout_stays_one_way_beside_a_direction_field(tmp_path):
    ring = {"highway": "primary", "junction": "roundabout", "oneway": None}
    network = write_geojson(tmp_path, (DIRECT, ring), (DETOUR, {**STREET, "oneway": "no"}))
    assert trips(network, DIRECTION_FIELD="oneway") == [LONG]
    assert trips(network, DIRECTION_FIELD="oneway", **FROM_THE_CENTER) == [SHORT]


@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), (True, False), (1, 0), ("F", "B")])
def test_a_field_named_oneway_is_read_on_plain_lines(tmp_path, yes, no):
    network = write_geojson(tmp_path, (DIRECT, {"oneway": yes}), (DETOUR, {"oneway": no}))
    assert by_each_mode(network) == [LONG, SHORT, LONG]


@pytest.mark.parametrize("fields", [{}, STREET])
def test_t_and_f_are_refused_as_ambiguous_and_the_remedy_works(tmp_path, fields):
    lines = (DIRECT, {**fields, "oneway": "T"}), (DETOUR, {**fields, "oneway": "F"})
    network = write_geojson(tmp_path, *lines)
    assert "“oneway” of layer" in refused(network)
    assert "is ambiguous" in refused(network, DIRECTION_FIELD="oneway")
    assert trips(network, DIRECTION_FIELD="oneway", VALUE_FORWARD="T", VALUE_BOTH="F") == [LONG]
    assert trips(network, TRAVEL_MODE=WALKING) == [SHORT]


def test_direction_values_without_their_field_are_refused(tmp_path):
    network = write_geojson(tmp_path, (DIRECT, {"dir": "FT"}), (DETOUR, {"dir": None}))
    assert "no field that holds them" in refused(network, VALUE_FORWARD="FT")
    assert trips(network, VALUE_FORWARD="FT", DIRECTION_FIELD="dir") == [LONG]


def test_a_small_grid_that_is_not_split_says_so(tmp_path):
    steps = range(0, 1200, 300)
    lines = [[(x, -50), (x, 950)] for x in steps] + [[(-50, y), (950, y)] for y in steps]
    network = write_geojson(tmp_path, *((line, {}) for line in lines))
    assert "Split with lines" in refused(network, [(900, 850)], [(0, 100)])
