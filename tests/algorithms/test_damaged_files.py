"""Files of which GDAL and QGIS would lose or shift a part without a word."""

import sqlite3
import struct
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from osgeo import gdal
from qgis.core import (
    QgsApplication,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsVectorLayer,
)

from fckmeans.tests.geometries import geojson
from fckmeans.tests.helpers import (
    FOUR_HOMES,
    Log,
    layer,
    refusal,
    refusal_of,
    run,
    run_base_case,
    saved,
)

HEADER = "name,lon,lat,people\n"
FIRST, LAST = "A,10,50,1\n", "D,10.3,50,1000\n"


def file_of(folder, content):
    (folder / "homes.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / "homes.csv"


def as_delimited_text(path, settings=""):
    uri = f"{path.as_uri()}?xField=lon&yField=lat&crs=EPSG:4326{settings}"
    return QgsVectorLayer(uri, "homes", "delimitedtext")


def as_filtered_layer(path):
    loaded = QgsVectorLayer(str(path), "homes")
    assert loaded.setSubsetString("name <> 'Z'")
    return loaded


def in_an_archive(path):
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        archive.write(path, path.name)
    return QgsVectorLayer(f"/vsizip/{path.with_suffix('.zip')}/{path.name}", "homes")


def clustered(demand):
    return run("kmeans", INPUT=demand, WEIGHT_FIELD="people", CLUSTERS=1)


def refused(demand):
    return refusal_of("kmeans", INPUT=demand, WEIGHT_FIELD="people", CLUSTERS=1)


@pytest.mark.parametrize("load", [str, as_delimited_text, as_filtered_layer, in_an_archive])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (b'"Old Mill,10.1,50,10\n', "Line 3 of “homes.csv” has a quotation mark that is not"),
        (b'"Old,10.1,50,10\n"New,10.2,50,10\n', "Line 3 of “homes.csv” has a quotation mark"),
        (b"B,10.1,50,1,200\n", "Line 3 of “homes.csv” has 5 cells, but the header has 4: “B,10."),
        (b'"two\nlines",10,50,1\nB,10.1,50,1,200\n', "Line 5 of “homes.csv” has 5 cells"),
        (b"B,10.1,50,1\x0000\n", "Line 3 of “homes.csv” has a NUL character"),
        (b"M\xfchle,10.1,50,10\n", "“homes.csv” is not UTF-8 text, as line 3 shows. Save it as"),
    ],
    ids=["open quote", "two open quotes", "extra cell", "after two lines", "NUL", "windows-1252"],
)
def test_a_bad_line_is_refused_with_its_number(rows, cause, load, tmp_path):
    path = file_of(tmp_path, (HEADER + FIRST).encode() + rows + LAST.encode())
    assert cause in refused(load(path))


def test_a_bad_line_far_down_and_under_a_title(tmp_path):
    path = file_of(tmp_path, "Homes\n\n" + HEADER + FIRST * 5000 + "B,10.1,50,1,200\n")
    assert "Line 5,004 of “homes.csv” has 5 cells" in refused(str(path))


def test_an_extra_cell_that_pushes_out_an_empty_one(tmp_path):
    path = file_of(tmp_path, "name,lon,lat,people,note\nB,10.1,50,1,200,\nA,10,50,1,\n")
    assert "Line 2 of “homes.csv” has 6 cells" in refused(str(path))


@pytest.mark.parametrize("load", [str, as_delimited_text])
@pytest.mark.parametrize("name", ['5" pipe', 'Cafe "Roma"'])
def test_a_quotation_mark_inside_a_value_loses_no_row(name, load, tmp_path):
    row = f"{name},10.1,50,10\n"
    demand = load(file_of(tmp_path, HEADER + row + FIRST + row + LAST))
    gdal_copes = name.count('"') == 2 or int(gdal.VersionInfo()) >= 3_10_02_00
    if load is str and gdal_copes:
        assert clustered(demand).column("DEMAND", "OUTPUT_NEW_CENTERS") == [1021]
    else:
        assert "Line 2 of “homes.csv” has a quotation mark" in refused(demand)


@pytest.mark.parametrize("load", [str, as_delimited_text])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("separator", [",", "\t"])
def test_utf_16_is_not_blamed_on_a_title(separator, encoding, load, tmp_path):
    path = file_of(tmp_path, (HEADER + FIRST).replace(",", separator).encode(encoding))
    assert "“homes.csv” is not UTF-8 text" in refused(load(path))


@pytest.mark.parametrize("encoding", ["windows-1252", "UTF-16", "latin-9"])
def test_the_way_to_load_another_encoding_works(encoding, tmp_path):
    # Python does not know Qt's name for one of the encodings.
    codec = "iso8859-15" if encoding == "latin-9" else encoding
    path = file_of(tmp_path, (HEADER + "Mühle,10,50,1\n").encode(codec))
    assert clustered(as_delimited_text(path, f"&encoding={encoding}")).column("name") == ["Mühle"]


def test_utf_16_without_a_byte_order_mark_can_be_loaded_too(tmp_path):
    path = file_of(tmp_path, (HEADER + FIRST).encode("utf-16-le"))
    assert clustered(as_delimited_text(path, "&encoding=UTF-16")).column("name") == ["A"]


def test_a_layers_own_rules_for_splitting_lines_are_followed(tmp_path):
    path = file_of(tmp_path, HEADER + "'Mill, old',10,50,1\n")
    assert clustered(as_delimited_text(path, "&quote='")).column("name") == ["Mill, old"]


def cut_off(path):
    path.write_bytes(path.read_bytes()[:-20])
    return str(path)


def cut_off_shapefile(folder):
    saved(layer(FOUR_HOMES * 100), folder / "homes.shp")
    return cut_off(folder / "homes.shp")


@pytest.mark.parametrize("exceptions", [False, True])
def test_a_cut_off_shapefile(exceptions, tmp_path):
    demand, before = cut_off_shapefile(tmp_path), gdal.GetUseExceptions()
    (gdal.UseExceptions if exceptions else gdal.DontUseExceptions)()
    try:
        assert "“homes” cannot be read in full" in refusal("fckmeans", INPUT=demand)
    finally:
        (gdal.UseExceptions if before else gdal.DontUseExceptions)()


def test_gdals_error_is_heard_on_the_thread_that_reads(tmp_path):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("fckmeans:kmeans")
    given, context, log = {"INPUT": cut_off_shapefile(tmp_path)}, QgsProcessingContext(), Log()
    assert algorithm.prepareAlgorithm(given, context, log)
    with ThreadPoolExecutor(1) as thread, pytest.raises(QgsProcessingException, match="GDAL says"):
        thread.submit(algorithm.processAlgorithm, given, context, log).result()


def test_a_geopackage_with_a_damaged_geometry(tmp_path):
    path = tmp_path / "homes.gpkg"
    saved(layer(FOUR_HOMES), path)
    with sqlite3.connect(path) as package:
        triggers = package.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        # The triggers call functions that only GDAL has.
        for (trigger,) in triggers.fetchall():
            package.execute(f'DROP TRIGGER "{trigger}"')
        package.execute("UPDATE homes SET geom = substr(geom, 1, 15) WHERE fid = 2")
    package.close()
    assert "cannot be read in full" in refusal("fckmeans", INPUT=str(path))


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def protobuf(*fields):
    """A protocol buffer from (number, value), where a value is bytes or a whole number."""
    return b"".join(
        varint(8 * key) + varint(value)
        if isinstance(value, int)
        else varint(8 * key + 2) + varint(len(value)) + value
        for key, value in fields
    )


def street_as_pbf():
    """Two nodes and two ways between them, each way in a block of its own."""

    def block(kind, data):
        blob = protobuf((1, data))
        header = protobuf((1, kind), (3, len(blob)))
        return struct.pack(">I", len(header)) + header + blob

    def data(*group):
        strings = protobuf((1, b""), (1, b"highway"), (1, b"residential"))
        return block(b"OSMData", protobuf((1, strings), (2, protobuf(*group))))

    # A signed number is stored doubled, and a coordinate in ten-millionths of a degree.
    nodes = [(1, protobuf((1, 2 * n), (8, 10**9), (9, 2 * 10**8 + 200_000 * n))) for n in (1, 2)]
    ways = [(3, protobuf((1, n), (2, b"\1"), (3, b"\2"), (8, b"\2\2"))) for n in (1, 2)]
    start = block(b"OSMHeader", protobuf((4, b"OsmSchema-V0.6")))
    return start + data(*nodes) + b"".join(map(data, ways))


def test_a_cut_off_pbf(tmp_path):
    whole, cut = tmp_path / "whole.osm.pbf", tmp_path / "cut.osm.pbf"
    whole.write_bytes(street_as_pbf())
    cut.write_bytes(street_as_pbf()[:-5])
    ends = {"INPUT": layer([(10.01, 50)], "EPSG:4326"), "FIXED": layer([(10.02, 50)], "EPSG:4326")}
    answer = run("evaluate", **ends, NETWORK=f"{whole}|layername=lines")
    assert answer["MEAN_DISTANCE"] == pytest.approx(717, abs=1)
    for roads in (f"{cut}|layername=lines", str(cut)):
        assert "cannot be read in full" in refusal_of("evaluate", **ends, NETWORK=roads)


def test_a_warning_of_gdals_is_logged_and_refuses_nothing(tmp_path):
    rows = "10,50,1\n" * 1000 + "10,50,big\n"
    path = file_of(tmp_path, f"lon,lat,Größe\n{rows}".encode("cp1252"))
    path.with_suffix(".csvt").write_text("Real,Real,Integer\n")
    demand = QgsVectorLayer(str(path), "homes")
    # GDAL's warning then quotes a name that is not UTF-8.
    demand.setProviderEncoding("windows-1252")
    answer = run("kmeans", INPUT=demand, CLUSTERS=1)
    assert any(line.startswith("GDAL notes about “homes”: Invalid") for line in answer.log.lines)
    assert not answer.warnings


@pytest.mark.parametrize(
    "broken",
    [
        {"type": "Point"},
        {"type": "Point", "coordinates": []},
        {"type": "Point", "coordinates": ["", ""]},
        {"type": "Point", "coordinates": "none"},
        {"type": "Polygon", "coordinates": [3]},
        {"type": "Spot"},
        {"coordinates": [1, 2]},
    ],
    ids=str,
)
def test_a_malformed_geojson_geometry_is_a_feature_without_a_location(broken, tmp_path):
    shapes = [{"type": "Point", "coordinates": [10, 50]}, broken]
    path = geojson(tmp_path / "homes.geojson", shapes)
    assert run("kmeans", INPUT=path, CLUSTERS=1).column("CLUSTER_ID") == [0, None]


@pytest.mark.parametrize("query", ["n < 4", "SELECT * FROM homes WHERE n < 4"])
@pytest.mark.parametrize("suffix", ["gpkg", "sqlite", "shp", "geojson", "fgb", "gml", "tab"])
def test_a_filtered_and_selected_layer_is_not_taken_for_damaged(suffix, query, project, tmp_path):
    homes = saved(layer([*FOUR_HOMES, (5000, 0)], n=[*range(5)]), tmp_path / f"homes.{suffix}")
    assert project.addMapLayer(homes).setSubsetString(query)
    homes.selectAll()
    for demand in (homes, QgsProcessingFeatureSourceDefinition(homes.id(), True)):
        assert run_base_case("fckmeans", INPUT=demand).sse == pytest.approx(400, rel=0.01)


def test_an_earlier_error_of_gdals_is_not_blamed_on_the_run():
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    try:
        # GDAL raises the error if some other code has turned exceptions on.
        with suppress(RuntimeError):
            gdal.Error(gdal.CE_Failure, 1, "from another plugin")
    finally:
        gdal.PopErrorHandler()
    assert run_base_case("fckmeans").sse == 400
