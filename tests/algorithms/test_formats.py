"""What each format gets: coordinates, a CRS that it can name, and fields that it can hold."""

import json
import zipfile

import pytest
from osgeo import gdal
from qgis.core import QgsApplication, QgsVectorLayer, QgsWkbTypes
from qgis.PyQt.QtCore import QByteArray

from fckmeans.tests.geometries import geojson
from fckmeans.tests.helpers import (
    FOUR_HOMES,
    POSITION,
    UTM,
    depots,
    layer,
    refusal,
    run,
    run_base_case,
    saved,
    transformed,
)
from fckmeans.tests.saving import names, tables, writes_gdb

NEW_XY = [501_000, 5_000_000]
POINTS = [{"type": "Point", "coordinates": [x / 1e4, 0]} for x, _ in FOUR_HOMES]


def clustered(demand, output):
    return run("kmeans", INPUT=demand, CLUSTERS=2, OUTPUT=str(output))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "ods"])
@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("fckmeans", "OUTPUT_NEW_CENTERS"),
        ("locate", "OUTPUT_ALL_CENTERS"),
        ("howmany", "OUTPUT_NEW_CENTERS"),
    ],
)
def test_centers_in_a_spreadsheet_carry_their_coordinates(name, output, suffix, tmp_path):
    answer = run_base_case(name, **{output: f"{tmp_path}/centers.{suffix}"})
    fields = answer.layer(output).fields().names()
    assert fields[fields.index("X") :][:4] == POSITION
    found = [float(answer.column(field, output)[-1]) for field in POSITION]
    assert found == pytest.approx([*NEW_XY, *transformed([NEW_XY], UTM, "EPSG:4326")[0]], abs=1e-9)


@pytest.mark.parametrize("crs", [None, 'WKT:LOCAL_CS["Mine grid",UNIT["metre",1]]'])
def test_a_plane_that_is_nowhere_has_no_longitude(crs):
    answer = run_base_case("fckmeans", INPUT=layer(FOUR_HOMES, crs), FIXED=depots(crs=crs))
    found = [answer.column(field, "OUTPUT_NEW_CENTERS") for field in POSITION]
    assert found == [[1000], [0], [None], [None]]


def test_longitude_is_the_usual_one_on_a_map_from_0_to_360():
    answer = run("kmeans", INPUT=layer([(200, 10), (200, 10)], "EPSG:4326"), CLUSTERS=1)
    found = [answer.column(field, "OUTPUT_NEW_CENTERS")[0] for field in POSITION]
    assert found == pytest.approx([200, 10, -160, 10])


@pytest.mark.parametrize("suffix", ["shp", "dbf"])
def test_a_table_as_a_shapefile(suffix, tmp_path):
    run_base_case("fckmeans", OUTPUT=f"{tmp_path}/out.shp")
    answer = run_base_case("howmany", OUTPUT=f"{tmp_path}/out.{suffix}")
    assert answer.column("NEW_COUNT") == [0, 1]
    assert names(tmp_path) == ["out.cpg", "out.dbf"]


def test_every_offered_format_holds_layers_and_tables(tmp_path):
    algorithm = QgsApplication.processingRegistry().algorithmById("fckmeans:howmany")
    offered = algorithm.parameterDefinition("OUTPUT").supportedOutputVectorLayerExtensions()
    assert {"gpkg", "shp", "csv", "xlsx"} <= set(offered)
    assert not {"gpx", "dxf", "dgn"} & set(offered)
    for suffix in offered:
        table, centers = tmp_path / f"table.{suffix}", tmp_path / f"centers.{suffix}"
        # Older releases of GDAL drop the rows without geometry from a FlatGeobuf.
        if suffix == "fgb":
            table = table.with_suffix(".csv")
        answer = run_base_case("howmany", OUTPUT=str(table), OUTPUT_NEW_CENTERS=str(centers))
        if suffix == "sql":
            assert "New 1" in centers.read_text()
        else:
            assert answer.column("CENTER", "OUTPUT_NEW_CENTERS") == ["New 1"], suffix
            assert len(answer.column("SSE")) == 2, suffix


@pytest.mark.parametrize("name", ["out.json", "out.db", "out.mif", "OUT.CSV", "a.b ş.gpkg"])
def test_a_file_gets_the_name_that_was_asked_for(name, tmp_path):
    answer = run_base_case("fckmeans", OUTPUT=str(tmp_path / name))
    assert answer["OUTPUT"] == str(tmp_path / name)
    assert len(answer.column("CENTER")) == 4


def test_a_table_joins_a_spatialite_database(tmp_path):
    path, homes = (
        tmp_path / "city.sqlite",
        saved(layer(FOUR_HOMES), tmp_path / "homes.gpkg").source(),
    )
    gdal.VectorTranslate(str(path), homes, options="-f SQLite -dsco SPATIALITE=YES")
    for count in (2, 1):
        output = f"spatialite://dbname='{path}' table=\"served\" (geom)"
        answer = run_base_case("fckmeans", INPUT=layer(FOUR_HOMES * count), OUTPUT=output)
    assert tables(path) == {"homes": 4, "served": 4}
    assert answer.layer().crs().authid() == UTM


def test_a_custom_crs_goes_to_geojson_as_wgs_84(tmp_path):
    custom = "PROJ:+proj=aeqd +lat_0=45 +lon_0=15 +datum=WGS84"
    given = {"INPUT": layer(FOUR_HOMES, custom), "FIXED": depots(crs=custom)}
    answer = run_base_case("fckmeans", **given, OUTPUT_NEW_CENTERS=f"{tmp_path}/new.geojson")
    assert answer.layer("OUTPUT_NEW_CENTERS").crs().isGeographic()
    assert answer.xy() == pytest.approx(transformed([(1000, 0)], custom, "EPSG:4326"), abs=1e-9)


@writes_gdb
@pytest.mark.parametrize("exists", [False, True])
def test_a_repeated_objectid_in_a_geodatabase(exists, tmp_path):
    path = tmp_path / "out.gdb"
    if exists:
        run_base_case("fckmeans", OUTPUT=f"{path}|layername=earlier")
    answer = run_base_case(
        "fckmeans", INPUT=layer(FOUR_HOMES, OBJECTID=[1, 1, 2, 2]), OUTPUT=str(path)
    )
    # GDAL 3.6 calls the field OBJECTID_.
    assert answer.column(answer.layer().fields().names()[1]) == [1, 1, 2, 2]


@pytest.mark.parametrize("suffix", ["gpkg", "sqlite", "csv", "gml", "shp"])
def test_fields_that_differ_only_in_case(suffix, tmp_path):
    demand = geojson(tmp_path / "in.geojson", POINTS, [{"type": "a", "TYPE": "b"}] * 4)
    answer = clustered(demand, tmp_path / f"out.{suffix}")
    assert (answer.column("type"), answer.column("TYPE_2")) == (["a"] * 4, ["b"] * 4)
    assert "This format ignores case, so field TYPE is TYPE_2." in answer.log.lines


@pytest.mark.parametrize("suffix", ["tab", "mif"])
def test_mapinfo_gets_ascii_names(suffix, tmp_path):
    answer = clustered(layer(FOUR_HOMES, sayı=[1] * 4, sayş=[2] * 4), tmp_path / f"out.{suffix}")
    assert (answer.column("say_"), answer.column("say__2")) == ([1] * 4, [2] * 4)
    assert "This format's names are ASCII, so field sayı is say_." in answer.log.lines


@pytest.mark.parametrize("suffix", ["geojson", "csv", "shp", "gpkg", "xlsx"])
def test_nested_json(suffix, tmp_path):
    values = [{"floors": [1, 2], "şehir": None}, {"a": {"b": "c"}}, None, {}]
    demand = geojson(tmp_path / "in.geojson", POINTS, [{"tags": value} for value in values])
    found = clustered(demand, tmp_path / f"out.{suffix}").column("tags")
    assert [json.loads(v or "null") if isinstance(v, str) else v for v in found] == values


@pytest.mark.parametrize(("suffix", "stored"), [("csv", "00ff"), ("gpkg", b"\0\xff")])
def test_binary_values(suffix, stored, tmp_path):
    demand = QgsVectorLayer(f"Point?crs={UTM}&field=photo:binary", "demand", "memory")
    for point in layer(FOUR_HOMES).getFeatures():
        point.setAttributes([QByteArray(b"\0\xff")])
        demand.dataProvider().addFeature(point)
    assert clustered(demand, tmp_path / f"out.{suffix}").column("photo") == [stored] * 4


POINT = {"type": "Point", "coordinates": [0, 0]}
LINE = {"type": "LineString", "coordinates": [[1, 0], [1, 1]]}


@pytest.mark.parametrize("output", ["TEMPORARY_OUTPUT", "out.gpkg"])
def test_mixed_geometries_stay_as_they_are(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answer = clustered(geojson(tmp_path / "in.geojson", [POINT, LINE, POINT]), output)
    assert [each.asWkt() for each in answer.shapes()] == [
        "Point (0 0)",
        "LineString (1 0, 1 1)",
        "Point (0 0)",
    ]
    assert answer.column("CLUSTER_ID") == [0, 1, 0]
    assert answer.layer().isSpatial()


def test_geometry_collections_in_a_temporary_layer():
    shapes = ["GeometryCollection (Point (0 0))", "GeometryCollection (LineString (1 0, 1 1))"]
    answer = clustered(layer(shapes, "EPSG:4326", kind="GeometryCollection"), "memory:")
    assert [each.asWkt() for each in answer.shapes()] == shapes
    assert answer.layer().crs().authid() == "EPSG:4326"


def test_a_format_that_cannot_hold_the_shapes_does_not_blame_the_disk(tmp_path):
    demand = geojson(tmp_path / "in.geojson", [POINT, LINE])
    message = refusal("kmeans", INPUT=demand, OUTPUT=f"{tmp_path}/out.shp")
    assert "LINESTRING" in message
    assert "disk" not in message
    assert names(tmp_path) == ["in.geojson"]


@pytest.mark.parametrize("suffix", ["gpkg", "sqlite", "shp", "geojson", "gml", "kml", "tab", "mif"])
def test_a_feature_without_a_location_gets_none(suffix, tmp_path):
    demand = layer([FOUR_HOMES[0], None, *FOUR_HOMES[1:]], name="homes", n=[1, 2, 3, 4, 5])
    answer = run_base_case("fckmeans", INPUT=demand, OUTPUT=str(tmp_path / f"served.{suffix}"))
    assert [shape.isEmpty() for shape in answer.shapes()] == [False, True, False, False, False]
    assert QgsWkbTypes.flatType(answer.layer().wkbType()) == QgsWkbTypes.Type.Point


@pytest.mark.parametrize("suffix", ["shp", "tab", "gpkg"])
def test_text_that_a_format_cuts_short_is_counted(suffix, tmp_path):
    # The limit is in bytes, and ş takes two.
    notes = ["x" * 254, "x" * 255, "ş" * 128, None]
    answer = clustered(
        layer(FOUR_HOMES, note=notes, short=list("abcd")), tmp_path / f"out.{suffix}"
    )
    stored = answer.column("note")
    if suffix == "gpkg":
        assert (stored, answer.warnings) == (notes, "")
    else:
        assert stored[:2] == ["x" * 254] * 2
        (warning,) = answer.log.warnings
        assert "field “note” that are cut short in output “Demand by center”: 2." in warning


@pytest.mark.parametrize("suffix", ["csv", "geojson", "xlsx", "fgb", "sqlite", "kml", "gml", "ods"])
def test_other_formats_hold_every_row(suffix, tmp_path):
    answer = run_base_case("fckmeans", OUTPUT=str(tmp_path / f"out.{suffix}"))
    assert sorted(answer.column("CENTER")) == ["Fixed 1", "Fixed 1", "New 1", "New 1"]


def test_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    path = tmp_path / "centers.xlsx"
    run_base_case(
        "fckmeans",
        FIXED=depots(title=["=1+1"]),
        FIXED_NAME_FIELD="title",
        OUTPUT_ALL_CENTERS=str(path),
    )
    with zipfile.ZipFile(path) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
        assert b">=1+1<" in book.read("xl/sharedStrings.xml")
