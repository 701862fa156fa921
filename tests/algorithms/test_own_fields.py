"""Centers carry the fields of their facilities and sites, through any number of runs."""

import json

import pytest
from qgis.core import QgsFeature, QgsGeometry, QgsPointXY, QgsVectorLayer
from qgis.PyQt.QtCore import QDate

from fckmeans.tests.geometries import polygon
from fckmeans.tests.helpers import (
    ALL,
    FOUR_HOMES,
    NEW,
    ORIGIN,
    UTM,
    depots,
    layer,
    plain,
    run_base_case,
    saved,
)

# The second site is the one that is chosen.
SITES = [(5000, 0), (1000, 0)]


def typed(places, declared, *rows):
    """A layer whose fields are given as in a memory layer's address."""
    made = QgsVectorLayer(
        f"Point?crs={UTM}&field={'&field='.join(declared.split())}", "l", "memory"
    )
    for place, values in zip(places, rows):
        feature = QgsFeature(made.fields())
        feature.setAttributes(list(values))
        feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(*(ORIGIN + place).tolist())))
        assert made.dataProvider().addFeatures([feature])[0]
    return made


def own(answer, name=ALL):
    """The columns after the position and a plan's figures."""
    names = answer.layer(name).fields().names()
    last = "GAIN" if "GAIN" in names else "LAT"
    return {field: answer.column(field, name) for field in names[names.index(last) + 1 :]}


def kind(source, name):
    return source.fields().field(name).type()


def test_facilities_and_sites_share_columns_and_keep_their_types():
    day = QDate(2020, 2, 29)
    fixed = typed([(0, 0)], "store:long address:string(5) opened:date", [2**40, "Elm 1", day])
    sites = typed(
        SITES,
        "ADDRESS:string(40) store:integer rent:double",
        ["", 1, 1.0],
        ["Oak Avenue 2", 7, 9.5],
    )
    answer = run_base_case("locate", FIXED=fixed, CANDIDATES=sites)
    assert own(answer) == {
        "store": [2**40, 7],
        "address": ["Elm 1", "Oak Avenue 2"],
        "opened": [day, None],
        "rent": [None, 9.5],
    }
    assert own(answer, NEW) == {"store": [7], "address": ["Oak Avenue 2"], "rent": [9.5]}
    for name in ("store", "opened"):
        assert kind(answer.layer(ALL), name) == kind(fixed, name)


@pytest.mark.parametrize(
    ("declared", "value"), [("id:string", "007"), ("id:double", 2.5), ("id:long", 2**40)]
)
def test_a_value_that_the_column_cannot_hold_gets_a_column_of_its_own(declared, value):
    sites = typed(SITES, declared, [None], [value])
    answer = run_base_case("locate", FIXED=depots(id=[3]), CANDIDATES=sites)
    assert own(answer) == {"id": [3, None], "id_2": [None, value]}
    assert "Field id of “l” is id_2 in the centers." in answer.log.lines


def test_a_site_keeps_its_fields_when_others_are_ruled_out():
    lake = layer([polygon([(900, -100), (1100, -100), (1000, 100)])], kind="Polygon")
    sites = depots([(1000, 0), (5000, 0), (1200, 0)], lot=[1, 2, 3])
    assert own(run_base_case("locate", CANDIDATES=sites, EXCLUDED_AREA=lake), NEW) == {"lot": [3]}


def test_every_layer_of_centers_has_them():
    sites, outputs = depots(SITES, lot=[1, 2]), {"OUTPUT_BEST_CENTERS": "memory:"}
    proposed = depots([(800, 0)], lot=[3], by=["board"])
    answer = run_base_case("evaluate", CANDIDATES=sites, PROPOSED=proposed, **outputs)
    assert own(answer, NEW) == {"lot": [3], "by": ["board"]}
    assert own(answer, *outputs) == {"lot": [2], "by": [None]}
    assert own(run_base_case("howmany", CANDIDATES=sites), NEW) == {"lot": [2]}
    fixed = depots([(9000, 0), (0, 0)], store=[11, 12])
    moved = run_base_case("reorganize", FIXED=fixed, NEW_COUNT=1, OUTPUT_CLOSED="memory:")
    assert own(moved, "OUTPUT_CLOSED") == {"store": [11]}
    assert own(moved) == {"store": [12, None]}
    assert own(moved, NEW) == {}


@pytest.mark.parametrize("suffix", ["gpkg", "sqlite", "shp", "geojson"])
def test_the_keys_of_two_files_may_repeat(tmp_path, suffix):
    fixed = saved(depots([(0, 0), (-900, 0)], id=[1, 2]), tmp_path / "fixed.gpkg")
    sites = saved(depots(SITES, id=[1, 2]), tmp_path / "sites.gpkg")
    answer = run_base_case(
        "locate", FIXED=fixed, CANDIDATES=sites, **{ALL: f"{tmp_path}/all.{suffix}"}
    )
    assert own(answer) == {"SOURCE_FID": [1, 2, 2], "id": [1, 2, 2]}


def test_a_users_field_with_one_of_our_names_is_never_lost():
    fixed = depots(CAPACITY=[9], X=["x"], lat=[1.5], Center=["c"], DEMAND=[4], X_2=[2], used=[1])
    expected = {"CAPACITY_2": [9], "X_3": ["x"], "lat_2": [1.5], "Center_2": ["c"]}
    expected |= {"DEMAND_2": [4], "X_2": [2], "used_2": [1]}
    for capacity in (None, 50, None):
        answer = run_base_case("locate", FIXED=fixed, NEW_COUNT=0, CAPACITY=capacity)
        assert own(answer) == expected
        fixed = answer.layer(ALL)


def test_a_field_added_to_an_earlier_runs_centers_is_kept():
    figures = {"POINTS": [2], "DEMAND": [2.0], "MEAN_DIST": [1.0], "MAX_DIST": [1.0], "SSE": [2.0]}
    of_1_0_0 = {"CLUSTER_ID": [0], "CENTER": ["A"], "IS_FIXED": [1], **figures, "DEMAND_OLD": [1.0]}
    answer = run_base_case("fckmeans", FIXED=depots(**of_1_0_0, CAPACITY=[9], RANK=["gold"], X=[1]))
    assert own(answer) == {"CAPACITY": [9, None], "RANK": ["gold", None], "X_2": [1, None]}


@pytest.mark.parametrize("output", [ALL, NEW])
@pytest.mark.parametrize("role", ["FIXED", "CANDIDATES"])
@pytest.mark.parametrize(
    "suffix", ["", "gpkg", "sqlite", "shp", "geojson", "csv", "xlsx", "tab", "gml", "fgb"]
)
def test_fields_do_not_pile_up(tmp_path, suffix, role, output):
    declared = (
        "id:{} address_line_1:string address_line_2:string addr%3Acity:string capacity:integer "
        "longitude:double latitude:double opened:date çalışan_sayısı:integer"
    )
    rest = ["Elm", "2nd floor", "Izmir", 9, 15.0, 45.0, QDate(2020, 2, 29), 4]
    given = {
        "FIXED": typed([(0, 0)], declared.format("string"), ["A1", *rest]),
        "CANDIDATES": typed(
            [(0, 90), (1000, 0)], declared.format("integer"), [7, *rest], [8, *rest]
        ),
    }
    sizes = []
    for turn in range(4):
        target = f"{tmp_path}/turn{turn}.{suffix}" if suffix else "memory:"
        demand = layer([*FOUR_HOMES, (0, 80)] * 2)
        answer = run_base_case("locate", INPUT=demand, **given, CAPACITY=50, **{output: target})
        given[role] = answer.layer(output)
        sizes.append(len(answer.layer(ALL).fields()))
        for feature in answer.layer(output).getFeatures():
            values = list(map(plain, feature.attributes()))
            assert [values.count(text) for text in rest[:3]] == [1, 1, 1]
    assert max(sizes) == sizes[0]


def test_closed_facilities_can_be_the_next_runs_sites():
    fixed = depots([(0, 0), (5000, 0)], store=[11, 12])
    closing = run_base_case("reorganize", FIXED=fixed, OUTPUT_CLOSED="memory:")
    answer = run_base_case("locate", FIXED=None, CANDIDATES=closing.layer("OUTPUT_CLOSED"))
    assert own(answer) == {"store": [12]}


def test_centers_merge_with_their_facilities_and_go_into_the_next_run(tmp_path):
    import processing

    fixed = saved(depots(store=[11], DEMAND=[5.0]), tmp_path / "fixed.gpkg")
    sites = saved(depots(SITES, store=["a", "b"]), tmp_path / "sites.gpkg")
    first = run_base_case("locate", FIXED=fixed, CANDIDATES=sites)
    merging = {"LAYERS": [fixed, first.layer(NEW)], "OUTPUT": f"{tmp_path}/merged.gpkg"}
    merged = processing.run("native:mergevectorlayers", merging)["OUTPUT"]
    carried = own(run_base_case("locate", FIXED=merged, NEW_COUNT=0))
    assert carried["store"] == [11, None]
    assert carried["store_2"] == [None, "b"]
    assert carried["DEMAND_2"] == [5, None]
    assert not [name for name in carried if name.startswith(("CENTER", "SSE", "X", "RANK"))]


@pytest.mark.parametrize("suffix", ["", "gpkg", "shp", "geojson", "csv", "xlsx"])
def test_any_value_of_a_facility_can_be_written(tmp_path, suffix):
    values = {"tags": {"a": 1}, "days": ["Mon"], "open": True, "note": "long " * 80, "none": None}
    point = {"type": "Point", "coordinates": [15, 45]}
    feature = {"type": "Feature", "geometry": point, "properties": {**values, "store": 2**40}}
    (path := tmp_path / "stores.geojson").write_text(json.dumps(feature))
    target = f"{tmp_path}/all.{suffix}" if suffix else "memory:"
    carried = own(run_base_case("fckmeans", FIXED=str(path), MEASURE=0, **{ALL: target}))
    assert list(carried) == [*values, "store"]
    assert int(carried["store"][0]) == 2**40
    assert "Mon" in str(carried["days"][0])
    assert carried["note"][0].startswith("long " * 50)
