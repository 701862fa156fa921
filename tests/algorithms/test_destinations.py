"""What each kind of destination replaces and keeps, and which ones are refused."""

import sqlite3
from contextlib import closing

import pytest
from osgeo import gdal
from qgis.core import QgsFeature

from fckmeans.tests.helpers import (
    FOUR_HOMES,
    UTM,
    Log,
    layer,
    refusal,
    run_base_case,
    saved,
    table_in,
)
from fckmeans.tests.saving import DATABASES, names, snapshot, tables, with_roads


@pytest.mark.parametrize("suffix", DATABASES)
def test_a_plain_path_writes_only_the_table_of_that_name(suffix, tmp_path):
    path = with_roads(tmp_path / f"project.{suffix}")
    for count in (2, 1):
        answer = run_base_case("fckmeans", INPUT=layer(FOUR_HOMES * count), OUTPUT=str(path))
        assert tables(path) == {"roads": 3, "project": 4 * count}
        assert answer["OUTPUT"] == f"{path}|layername=project"
    assert answer.column("CLUSTER_ID") == [0, 0, 1, 1]
    assert [name for name in names(tmp_path) if not name.startswith(path.name)] == []


@pytest.mark.parametrize("suffix", DATABASES)
@pytest.mark.parametrize("exists", [False, True])
def test_a_table_may_be_named_with_layername(exists, suffix, tmp_path):
    path = tmp_path / f"project.{suffix}"
    if exists:
        with_roads(path)
    answer = run_base_case("fckmeans", OUTPUT=str(path), OUTPUT_NEW_CENTERS=f"{path}|layername=New")
    assert tables(path) == {"project": 4, "New": 1, **({"roads": 3} if exists else {})}
    assert names(tmp_path) == [path.name]
    assert answer.xy().tolist() == [[1000, 0]]
    assert answer.layer().crs().authid() == UTM
    assert len(answer.column("DISTANCE")) == 4


@pytest.mark.parametrize("suffix", ["gpkg", "sqlite"])
@pytest.mark.parametrize("exists", [False, True])
def test_names_that_are_not_ascii(exists, suffix, tmp_path):
    path = tmp_path / f"Şişli.{suffix}"
    if exists:
        saved(layer(FOUR_HOMES), path, "yollar_ğ")
    for count in (2, 1):
        outputs = {"OUTPUT": str(path), "OUTPUT_NEW_CENTERS": f"{path}|layername=depo'ş"}
        answer = run_base_case("fckmeans", INPUT=layer(FOUR_HOMES * count), **outputs)
    assert answer.column("CLUSTER_ID") == [0, 0, 1, 1]
    assert answer.xy().tolist() == [[1000, 0]]


def test_what_gdal_lists_no_layer_for_survives_too(tmp_path):
    path = tmp_path / "out.gpkg"
    gdal.Translate(
        str(path),
        gdal.GetDriverByName("MEM").Create("", 4, 4),
        options="-a_srs EPSG:4326 -a_ullr 0 1 1 0 -co RASTER_TABLE=relief",
    )
    run_base_case("fckmeans", OUTPUT=str(path))
    assert tables(path) == {"out": 4}
    assert gdal.Open(str(path)).RasterXSize == 4


def test_a_copied_table_keeps_its_keys_and_has_a_spatial_index(tmp_path):
    path = with_roads(tmp_path / "project.gpkg")
    demand = saved(layer(FOUR_HOMES, fid=[5, 7, 8, 20], note=list("abcd")), tmp_path / "in.gpkg")
    answer = run_base_case("fckmeans", INPUT=demand, OUTPUT=str(path))
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT count(*) FROM rtree_project_geom").fetchone() == (4,)
    assert {f.id(): f["note"] for f in answer.layer().getFeatures()} == dict(
        zip([5, 7, 8, 20], "abcd")
    )


@pytest.mark.parametrize("others", [False, True])
def test_a_geopackage_that_is_open_in_qgis(others, project, tmp_path):
    path = tmp_path / "project.gpkg"
    shown = project.addMapLayer(saved(layer(FOUR_HOMES[:2]), path, "project"))
    assert len(list(shown.getFeatures())) == 2
    if others:
        roads = project.addMapLayer(saved(layer(FOUR_HOMES[:3]), path, "roads"))
        assert roads.startEditing()
        assert roads.addFeature(QgsFeature(roads.fields()))
    assert run_base_case("fckmeans", OUTPUT=str(path)).column("CLUSTER_ID") == [0, 0, 1, 1]
    assert len(list(shown.getFeatures())) == 4
    if others:
        assert roads.commitChanges()
    project.clear()
    assert tables(path) == {"project": 4, **({"roads": 4} if others else {})}


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "geojson", "csv"])
def test_a_script_that_still_holds_the_old_result_gets_the_new_one(suffix, tmp_path):
    path = f"{tmp_path}/out.{suffix}"
    first = run_base_case("fckmeans", OUTPUT=path)
    assert len(first.column("CENTER")) == 4
    assert (
        len(run_base_case("fckmeans", INPUT=layer(FOUR_HOMES * 2), OUTPUT=path).column("CENTER"))
        == 8
    )


def test_a_file_of_one_table_is_renamed_into_place_and_keeps_its_mode(tmp_path):
    path = tmp_path / "out.gpkg"
    run_base_case("fckmeans", OUTPUT=str(path))
    path.chmod(0o600)
    old = path.stat()
    assert run_base_case("fckmeans", OUTPUT=str(path))["OUTPUT"] == str(path)
    assert path.stat().st_ino != old.st_ino
    assert path.stat().st_mode == old.st_mode


@pytest.mark.parametrize(
    ("suffix", "stale"),
    [("shp", ["qix", "sbn", "DBF", "qpj"]), ("csv", ["csvt"]), ("gml", ["gfs"])],
)
def test_stale_sidecars_go_and_other_files_stay(suffix, stale, tmp_path):
    for each in [*stale, "txt", "qml"]:
        (tmp_path / f"out.{each}").write_text("old")
    run_base_case("fckmeans", OUTPUT=f"{tmp_path}/out.{suffix}")
    old = [name for name, content in snapshot(tmp_path).items() if content == b"old"]
    assert sorted(old) == ["out.txt"]


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "real.csv").write_text("old")
    (tmp_path / "latest.csv").symlink_to("real.csv")
    run_base_case("fckmeans", OUTPUT=f"{tmp_path}/latest.csv")
    assert (tmp_path / "latest.csv").is_symlink()
    assert tables(tmp_path / "real.csv") == {"real": 4}


def test_gdals_memory_files():
    path = "/vsimem/run/out.gpkg"
    run_base_case("fckmeans", OUTPUT_NEW_CENTERS=table_in(path, "new"))
    answer = run_base_case("fckmeans", OUTPUT=path, OUTPUT_LINES="/vsimem/run/lines.shp")
    assert tables(path) == {"new": 1, "out": 4}
    assert answer["OUTPUT"] == f"{path}|layername=out"
    assert tables(answer["OUTPUT_LINES"]) == {"lines": 4}
    gdal.RmdirRecursive("/vsimem/run")


def refused_before_solving(**given):
    stages = []
    log = Log()
    log.setProgressText = stages.append
    message = refusal("fckmeans", log=log, **given)
    assert not stages
    assert "disk" not in message
    return message


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("missing/out.gpkg", "folder does not exist"),
        ("folder.csv", "another kind"),
        ("notes.gpkg", "notes.gpkg"),
        ("out.gpkg|layername=gpkg_x", "gpkg"),
        ("out.xlsx|layername=sheet", "written whole"),
        ("x" * 300 + ".csv", "too long"),
        *((f"out.{suffix}", "cannot hold") for suffix in ("gpx", "dxf", "dgn")),
    ],
    ids=lambda text: text[:25],
)
def test_a_destination_that_cannot_work_is_refused_before_solving(output, cause, tmp_path):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "notes.gpkg").write_text("no database, or one that is damaged or encrypted")
    before = snapshot(tmp_path)
    assert cause in refused_before_solving(OUTPUT=f"{tmp_path}/{output}")
    assert snapshot(tmp_path) == before


def test_a_geopackage_that_another_program_is_changing_is_refused_before_solving(tmp_path):
    path = with_roads(tmp_path / "project.gpkg")
    other = gdal.OpenEx(str(path), gdal.OF_UPDATE)
    other.ExecuteSQL("BEGIN IMMEDIATE")
    assert "locked" in refused_before_solving(OUTPUT=str(path))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a.gpkg", "A.gpkg"),
        ("a.gpkg|layername=x", "A.gpkg|layername=y"),
        ("\u00e9.csv", "e\u0301.csv"),
        ("a.shp", "A.dbf"),
    ],
)
def test_names_that_are_one_file_on_macos(one, other, tmp_path):
    given = {"OUTPUT": f"{tmp_path}/{one}", "OUTPUT_NEW_CENTERS": f"{tmp_path}/{other}"}
    assert "same place" in refused_before_solving(**given)
