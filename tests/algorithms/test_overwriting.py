"""No output replaces an input or another output."""

from urllib.parse import quote

import pytest
from qgis.core import QgsVectorLayer

from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    PLACING,
    case_refusal,
    layer,
    refusal,
    run_base_case,
    saved,
    table_in,
)
from fckmeans.tests.saving import appended_to, tables


@pytest.mark.parametrize("name", ALGORITHMS)
def test_no_output_may_replace_an_input(name, tmp_path):
    package, shapes = tmp_path / "city.gpkg", tmp_path / "homes.shp"
    homes, flat = saved(layer(FOUR_HOMES), package, "homes"), saved(layer(FOUR_HOMES), shapes)
    (tmp_path / "homes.gpkg").symlink_to(package)
    before = package.read_bytes(), shapes.read_bytes()
    for demand, output in [
        (homes, f"{package}|layername=homes"),
        (homes, tmp_path / "homes.gpkg"),
        (homes, tmp_path / "homes"),
        (homes, table_in(package, "HOMES")),
        (str(package), table_in(package, "homes")),
        (flat, shapes),
        (flat, tmp_path / "homes.dbf"),
    ]:
        assert "would overwrite" in case_refusal(name, INPUT=demand, OUTPUT=str(output))
    # The matrix has no report.
    if name != "matrix":
        assert "would overwrite" in case_refusal(name, INPUT=homes, OUTPUT_HTML_FILE=str(package))
    assert (package.read_bytes(), shapes.read_bytes()) == before


def test_appending_to_the_input_is_refused(tmp_path):
    demand = saved(layer(FOUR_HOMES, note=list("abcd")), tmp_path / "city.gpkg", "homes")
    output = appended_to(demand.source(), note='"CENTER"')
    assert "would overwrite" in refusal("fckmeans", INPUT=demand, OUTPUT=output)
    assert tables(tmp_path / "city.gpkg") == {"homes": 4}


@pytest.mark.parametrize("name", [*PLACING, "kmeans", "howmany"])
def test_two_outputs_to_one_place(name, tmp_path):
    path = tmp_path / "out.gpkg"
    for one, other in [(path, path), (path, table_in(path, "OUT")), (table_in(path, "a"),) * 2]:
        assert "same place" in refusal(name, OUTPUT=str(one), OUTPUT_NEW_CENTERS=str(other))
    assert not path.exists()


def test_new_tables_in_the_inputs_geopackage(tmp_path):
    package = tmp_path / "city.gpkg"
    homes = saved(layer(FOUR_HOMES * 3000), package, "homes")
    outputs = {
        "OUTPUT": table_in(package, "served"),
        "OUTPUT_NEW_CENTERS": table_in(package, "new"),
    }
    run_base_case("fckmeans", INPUT=homes, **outputs)
    counts = [
        QgsVectorLayer(f"{package}|layername={t}").featureCount()
        for t in ("homes", "served", "new")
    ]
    assert counts == [12_000, 12_000, 1]


def test_the_files_behind_a_folder_or_a_vrt_are_protected(tmp_path):
    saved(layer(FOUR_HOMES), tmp_path / "homes.shp")
    (tmp_path / "view.vrt").write_text(
        "<OGRVRTDataSource><OGRVRTLayer name='homes'>"
        "<SrcDataSource relativeToVRT='1'>homes.shp</SrcDataSource>"
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    for source in (f"{tmp_path}|layername=homes", f"{tmp_path}/view.vrt"):
        demand = QgsVectorLayer(source, "demand")
        assert "would overwrite" in refusal("kmeans", INPUT=demand, OUTPUT=f"{tmp_path}/homes.shp")
        assert run_base_case("kmeans", INPUT=demand, OUTPUT=f"{tmp_path}/other.SHP").sse == 400


def test_the_file_behind_a_query_is_protected(project, tmp_path):
    project.addMapLayer(saved(layer(FOUR_HOMES), tmp_path / "homes.gpkg"))
    uri = f"?query={quote('SELECT * FROM demand')}&geometry=geometry:1:32633"
    query = QgsVectorLayer(uri, "query", "virtual")
    assert query.isValid()
    assert "would overwrite" in refusal(
        "fckmeans", INPUT=query, OUTPUT=str(tmp_path / "homes.gpkg")
    )
