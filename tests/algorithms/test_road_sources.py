"""Roads as OSMnx, Overture, Geofabrik and Shapefiles deliver them."""

import json

import pytest
from osgeo import gdal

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
    travel,
    trips,
    write_geojson,
    write_osm,
)

SEGMENT = {"subtype": "road", "class": "residential"}


def convert(path, suffix, **options):
    # GDAL warns of each name and text that it cuts.
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    gdal.VectorTranslate(f"{path}.{suffix}", path, **options)
    gdal.PopErrorHandler()
    return f"{path}.{suffix}"


def rule(access_type, between=None, **when):
    return {"access_type": access_type, "when": when or None, "between": between}


@pytest.mark.parametrize(
    ("highway", "expected"),
    [
        ("['residential', 'unclassified']", 2000),
        (["residential", "unclassified"], 2000),
        ("(2:residential,unclassified)", 2000),
        ("['residential', 'steps']", 5000),
    ],
)
def test_a_car_takes_a_merged_edge_if_it_may_take_all_its_ways(tmp_path, highway, expected):
    answer = travel(write_geojson(tmp_path, (DIRECT, {"highway": highway}), (DETOUR, STREET)))
    assert answer["MEAN_DISTANCE"] == pytest.approx(expected, abs=1)
    assert "from OSMnx" in answer.logged


def test_each_speed_limit_of_a_merged_edge_holds_for_an_equal_part(tmp_path):
    network = write_geojson(tmp_path, (DIRECT, {"highway": "primary", "maxspeed": "['50', '25']"}))
    assert trips(network, **FASTEST) == [60 / 40 + 60 / 20]


def test_merged_and_unmerged_exports_give_the_same_trips(tmp_path):
    def edge(line, highway, **more):
        return line, {"u": 1, "v": 2, "osmid": "3", "highway": highway, "oneway": False, **more}

    # The lane passes under the path, 5 cm from one of its vertices.
    lane = edge([CLINIC, (0, -900), (1000.05, -900), (1000.05, 900)], "service")
    parts = edge(DIRECT[:2], "footway", bridge="yes"), edge(DIRECT[1:], "steps")
    merged = edge(DIRECT, "['footway', 'steps']", bridge="yes")
    homes, walking = [HOME, (600, 10), (1000.05, 900)], {"TRAVEL_MODE": WALKING, **FASTEST}
    for lines in (parts, [merged]):
        network = write_geojson(tmp_path, lane, *lines)
        assert trips(network, homes, **walking) == [24, 7.32, 44.4]


@pytest.mark.parametrize(
    ("fields", "direct_for"),
    [
        ({"class": "steps"}, [WALKING]),
        ({"subtype": "rail", "class": "unknown"}, []),
        ({"subtype": "water", "class": None}, [DRIVING, WALKING, CYCLING]),
        ({"road_flags": [{"values": ["is_under_construction"]}]}, []),
        ([rule("denied", heading="backward")], [WALKING]),
        ([rule("denied", heading="backward"), rule("designated", mode=["bicycle"])], [WALKING]),
        (
            [
                rule("denied", heading="backward"),
                rule("allowed", heading="backward", mode=["bicycle"]),
            ],
            [WALKING, CYCLING],
        ),
        (
            [rule("denied", mode=["motor_vehicle"]), rule("denied", mode=["hgv"])],
            [WALKING, CYCLING],
        ),
        ([rule("denied"), rule("allowed", mode=["foot"])], [WALKING]),
        ([rule("allowed", using=["at_destination"], mode=["car"])], [WALKING, CYCLING]),
        ([rule("allowed", recognized=["as_private"])], []),
        ([rule("denied", mode=["foot"], during="22:00-05:00")], [DRIVING, WALKING, CYCLING]),
    ],
)
@pytest.mark.parametrize("encode", [json.dumps, lambda rules: rules], ids=["text", "json"])
def test_who_takes_an_overture_segment(tmp_path, fields, direct_for, encode):
    if isinstance(fields, list):
        fields = {"access_restrictions": fields}
    own = {key: encode(each) if isinstance(each, list) else each for key, each in fields.items()}
    network = write_geojson(tmp_path, (DIRECT, {**SEGMENT, **own}), (DETOUR, SEGMENT))
    answers = {mode: travel(network, TRAVEL_MODE=mode) for mode in (DRIVING, WALKING, CYCLING)}
    assert [mode for mode, each in answers.items() if each["MEAN_DISTANCE"] < 2001] == direct_for
    assert "is read as Overture segments" in answers[DRIVING].logged
    assert not answers[DRIVING].warnings


def test_an_overture_rule_holds_only_between_its_ends(tmp_path):
    limit = {"max_speed": {"value": 75, "unit": "km/h"}, "between": [0, 0.25]}
    fields = {
        "access_restrictions": json.dumps([rule("denied", [0.499, 0.6], mode=["car"])]),
        "speed_limits": json.dumps([limit]),
    }
    side = [(1000, 0), (1000, -500)], SEGMENT
    network = write_geojson(tmp_path, (DIRECT, {**SEGMENT, **fields}), (DETOUR, SEGMENT), side)
    assert trips(network, [(1300, 0), (1000, -500)]) == [5700, 1500]
    assert trips(network, [(1000, 0)], **FASTEST) == [60 * 0.5 / 60 + 60 * 0.5 / 25]


def test_overture_rules_that_are_no_json_are_counted(tmp_path):
    cut = {**SEGMENT, "access_restrictions": '[{"access_type": "den'}
    assert "unreadable: 1." in travel(write_geojson(tmp_path, (DIRECT, cut))).warnings


def test_geofabriks_letters_and_what_its_files_cannot_tell(tmp_path):
    fields = {"fclass": "primary", "oneway": "F", "maxspeed": 0, "bridge": "F", "tunnel": "F"}
    lines = (DIRECT, fields), (DETOUR, {**fields, "oneway": "T"})
    network = convert(write_geojson(tmp_path, *lines), "shp")
    assert trips(network) == [5000]
    assert trips(network, **FROM_THE_CENTER, DIRECTION_FIELD="oneway") == [2000]
    expected = "tells nothing of: who may use a way; surfaces; ferries; gates and bollards."
    assert expected in travel(network).logged


@pytest.mark.parametrize(
    ("fields", "mode", "expected"),
    [
        ({"motor_vehicle": "no"}, DRIVING, 5000),
        ({"oneway": "yes", "oneway:bicycle": "no"}, CYCLING, 2000),
        ({"oneway": "yes", "oneway_bicycle": "no"}, CYCLING, 2000),
    ],
)
def test_field_names_that_a_shapefile_has_cut(tmp_path, fields, mode, expected):
    network = write_geojson(tmp_path, (DIRECT, {**STREET, **fields}), (DETOUR, STREET))
    assert trips(convert(network, "shp"), TRAVEL_MODE=mode) == [expected]


def test_other_tags_that_a_shapefile_has_cut_are_counted(tmp_path):
    names = {f"name:l{each}": "Long Street Name" for each in range(12)}
    whole = write_osm(tmp_path, (DIRECT, {**STREET, **names, "oneway": "yes"}), (DETOUR, STREET))
    assert (trips(whole), travel(whole).warnings) == ([5000], "")
    assert "cut short or unreadable: 1." in travel(convert(whole, "shp", layers=["lines"])).warnings


def test_one_ferry_does_not_make_plain_lines_openstreetmaps(tmp_path):
    network = write_geojson(tmp_path, (DIRECT, {"route": "A1"}), (DETOUR, {"route": "ferry"}))
    assert trips(network) == [2000]
