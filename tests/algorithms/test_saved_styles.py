"""An output reopens in its style, and no other layer's style is touched."""

import sqlite3
from contextlib import closing

import pytest
from osgeo import gdal
from qgis.core import QgsProviderRegistry

from fckmeans.tests.helpers import FOUR_HOMES, depots, layer, refusal, run_base_case, saved
from fckmeans.tests.saving import (
    GDB,
    THREE_BATCHES,
    Interrupting,
    appended_to,
    names,
    snapshot,
    with_depot,
)
from fckmeans.tests.styles import PINK, interface_font, label_fonts, legend, paint_pink

# These formats keep their styles in a table.
SQLITES = ["gpkg", "sqlite"]


def stored(path):
    with closing(sqlite3.connect(path)) as database:
        sql = "SELECT f_table_name, styleName, useAsDefault FROM layer_styles"
        return sorted(database.execute(sql))


@pytest.mark.parametrize("suffix", [*SQLITES, GDB, "shp", "geojson", "json", "fgb", "gml"])
def test_a_file_reopens_in_the_style_of_its_latest_run(suffix, tmp_path):
    path = tmp_path / f"a.b ş.{suffix}"
    for name in ("Old", "<Ş'&\">"):
        answer = with_depot(name, OUTPUT=path)
        assert legend(answer["OUTPUT"]) == sorted([name, "New 1"])
        assert not answer.warnings
    assert path.with_suffix(".qml").exists() == (suffix not in SQLITES)


@pytest.mark.parametrize("suffix", SQLITES)
def test_one_table_and_its_style_are_still_one_layer(suffix, tmp_path):
    path = tmp_path / f"out.{suffix}"
    for _ in range(2):
        assert run_base_case("fckmeans", OUTPUT=str(path))["OUTPUT"] == str(path)
    assert stored(path) == [("out", "FC-Kmeans", 1)]
    provider = QgsProviderRegistry.instance().providerMetadata("ogr")
    assert [each.name() for each in provider.querySublayers(str(path))] == ["out"]
    assert run_base_case("fckmeans", INPUT=str(path)).sse == 400
    assert "would overwrite" in refusal("fckmeans", INPUT=str(path), OUTPUT=str(path))


# QGIS downloads the first, which is GNOME's. It warns of those of Windows and macOS.
@pytest.mark.parametrize("family", ["Cantarell", "Segoe UI", ".AppleSystemUIFont"])
@pytest.mark.parametrize("suffix", ["gpkg", "shp"])
def test_labels_open_in_the_readers_font_and_not_the_writers(suffix, family, tmp_path):
    outputs = {
        name: f"{tmp_path}/{name}.{suffix}" for name in ("OUTPUT_ALL_CENTERS", "OUTPUT_CLOSED")
    }
    with interface_font(family):
        run_base_case("reorganize", FIXED=depots([(0, 0), (5000, 0)]), NEW_COUNT=1, **outputs)
    with interface_font("Reader's"):
        bold, plain = ("Reader's", True, True), ("Reader's", False, True)
        assert label_fonts(outputs["OUTPUT_ALL_CENTERS"]) == [bold, plain]
        assert label_fonts(outputs["OUTPUT_CLOSED"]) == [bold]


@pytest.mark.parametrize("suffix", SQLITES)
def test_other_tables_styles_and_the_users_named_ones_stay(suffix, tmp_path):
    path = tmp_path / f"out.{suffix}"
    with_depot("Old", OUTPUT=path)
    paint_pink(path, "mine")
    assert legend(path) == PINK
    with_depot("Later", OUTPUT=path)
    assert legend(path) == ["Later", "New 1"]
    paint_pink(saved(layer(FOUR_HOMES), path, "roads").source(), "roads")
    with_depot("Last", OUTPUT=path, OUTPUT_LINES=f"{path}|layername=lines")
    assert legend(f"{path}|layername=roads") == PINK
    assert legend(f"{path}|layername=lines") == legend(f"{path}|layername=out") == ["Last", "New 1"]
    assert stored(path) == [
        ("lines", "FC-Kmeans", 1),
        ("out", "FC-Kmeans", 1),
        ("out", "mine", 0),
        ("roads", "roads", 1),
    ]


def test_a_table_without_geometry_takes_the_old_style_away(tmp_path):
    path = tmp_path / "out.gpkg"
    with_depot("Old", OUTPUT=path, OUTPUT_LINES=f"{path}|layername=lines")
    run_base_case("howmany", OUTPUT=str(path))
    assert stored(path) == [("lines", "FC-Kmeans", 1)]


def test_a_users_style_goes_with_the_file_that_it_served(tmp_path):
    path = tmp_path / "out.shp"
    paint_pink(saved(layer(FOUR_HOMES), path).source())
    assert legend(path) == PINK
    with_depot("Depot", OUTPUT=path, OUTPUT_HTML_FILE=tmp_path / "out.html")
    assert legend(path) == ["Depot", "New 1"]


@pytest.mark.parametrize("by_user", [False, True])
@pytest.mark.parametrize("suffix", ["geojson", "gpkg", "csv", GDB])
def test_a_qml_that_serves_another_file_stays(suffix, by_user, tmp_path):
    with_depot("First", OUTPUT=tmp_path / "result.shp")
    if by_user:
        paint_pink(tmp_path / "result.shp")
    before = (tmp_path / "result.qml").read_bytes()
    for _ in range(2):
        answer = with_depot("Second", OUTPUT=tmp_path / f"result.{suffix}")
    assert (tmp_path / "result.qml").read_bytes() == before
    assert ("result.qml" in answer.warnings) == (suffix in ("geojson", "gdb"))
    if suffix == "gpkg":
        assert legend(answer["OUTPUT"]) == ["New 1", "Second"]
    if not by_user:
        with_depot("Third", OUTPUT=tmp_path / "result.shp")
        assert legend(tmp_path / "result.shp") == ["New 1", "Third"]


def test_a_rasters_qml_stays(tmp_path):
    gdal.GetDriverByName("GTiff").Create(f"{tmp_path}/city.tif", 2, 2)
    (tmp_path / "city.qml").write_text("<qgis/>")
    assert "city.qml" in with_depot("Depot", OUTPUT=tmp_path / "city.shp").warnings
    assert (tmp_path / "city.qml").read_text() == "<qgis/>"


@pytest.mark.parametrize("suffix", ["shp", "gpkg", "csv"])
def test_no_qml_is_made_that_another_layer_would_open_in(suffix, tmp_path):
    saved(layer(FOUR_HOMES, note=list("abcd")), tmp_path / f"homes.{suffix}")
    assert "homes.qml" in with_depot("Depot", OUTPUT=tmp_path / "homes.geojson").warnings
    assert "homes.qml" not in names(tmp_path)


def test_a_geopackage_with_its_own_style_leaves_the_qml_free(tmp_path):
    with_depot("First", OUTPUT=tmp_path / "result.gpkg")
    with_depot("Second", OUTPUT=tmp_path / "result.shp")
    assert legend(tmp_path / "result.gpkg") == ["First", "New 1"]
    assert legend(tmp_path / "result.shp") == ["New 1", "Second"]


@pytest.mark.parametrize("other", ["gpkg", "csv", "xlsx", "geojson"])
@pytest.mark.parametrize("outputs", [("OUTPUT", "OUTPUT_LINES"), ("OUTPUT_LINES", "OUTPUT")])
def test_two_outputs_with_one_stem(outputs, other, tmp_path):
    (tmp_path / "a.qml").write_text("<qgis/>")
    for name in ("Old", "Depot"):
        answer = with_depot(
            name, **dict(zip(outputs, (f"{tmp_path}/a.shp", f"{tmp_path}/a.{other}")))
        )
        if other == "geojson":
            assert "a.qml" not in names(tmp_path)
            assert len(answer.log.warnings) == 2
        else:
            assert legend(tmp_path / "a.shp") == sorted([name, "New 1"])


@pytest.mark.parametrize("suffix", [*SQLITES, "shp"])
def test_appending_leaves_the_style(suffix, tmp_path):
    source = saved(layer(FOUR_HOMES, cluster_id=[0] * 4), tmp_path / f"book.{suffix}").source()
    paint_pink(source, None if suffix == "shp" else "book")
    answer = run_base_case("fckmeans", OUTPUT=appended_to(source, cluster_id='"CLUSTER_ID"'))
    assert len(answer.column("cluster_id")) == 8
    assert legend(source) == PINK


def test_a_failure_at_the_very_end_leaves_every_old_style(tmp_path):
    path, report = tmp_path / "plan.gpkg", tmp_path / "report.html"
    saved(layer(FOUR_HOMES), path, "roads")
    given = {"OUTPUT": f"{tmp_path}/homes.shp", "OUTPUT_LINES": str(path)}
    with_depot("Old", **given)
    before, log = snapshot(tmp_path), Interrupting(lambda: report.mkdir(exist_ok=True))
    assert "“Report”" in refusal(
        "fckmeans", log=log, INPUT=layer(THREE_BATCHES), OUTPUT_HTML_FILE=str(report), **given
    )
    assert snapshot(tmp_path) == {**before, "report.html": False}


def test_the_table_of_styles_is_no_destination(tmp_path):
    assert "keeps its styles" in refusal("fckmeans", OUTPUT=f"{tmp_path}/layer_styles.gpkg")
