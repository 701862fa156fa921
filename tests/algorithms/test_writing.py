"""Input cases about what is written: names that clash, formats, and data that must not be lost."""

import zipfile

import pytest
from qgis.core import (
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsVectorLayer,
)

from fckmeans.tests.helpers import (
    ALGORITHMS,
    PLACING,
    SAMPLE,
    B,
    Log,
    case_refusal,
    case_terms,
    depots,
    layer,
    refusal,
    run,
    run_base_case,
    saved,
    table_in,
)
from fckmeans.tests.saving import appended_to

LABELLING = [*PLACING, "kmeans"]


@pytest.mark.parametrize("suffix", ["gpkg", "shp"])
@pytest.mark.parametrize("name", LABELLING)
def test_the_output_fed_back_in_twice_keeps_every_old_column(name, suffix, tmp_path):
    demand = layer(B, distance=[1, 2, 3, 4])
    for turn in range(3):
        answer = run_base_case(name, INPUT=demand, OUTPUT=str(tmp_path / f"{turn}.{suffix}"))
        demand = answer.layer().clone()
    names = [each for each in demand.fields().names() if each != "fid"]
    added = 4 if name == "kmeans" else 6
    assert len(names) == 1 + 3 * added
    assert names[:5] == ["distance", "CLUSTER_ID", "CENTER", "IS_FIXED", "DISTANCE_2"]
    assert answer.column("distance") == [1, 2, 3, 4]
    assert [answer.column(each) for each in names[1::added]] == [[0, 0, 1, 1]] * 3
    last = names[-added]
    assert f"The demand has a field CLUSTER_ID, so the new one is {last}." in answer.log.lines


@pytest.mark.parametrize("values", [[1, 1, 2, 2], list("aabb"), [4, 3, None, 1]])
@pytest.mark.parametrize("in_table", [False, True])
@pytest.mark.parametrize("name", LABELLING)
def test_a_fid_that_is_no_key_keeps_its_rows_and_values(name, in_table, values, tmp_path):
    path = tmp_path / "out.gpkg"
    output = table_in(path, "served") if in_table else str(path)
    answer = run_base_case(name, INPUT=layer(B, fid=values), OUTPUT=output)
    assert answer.column("fid") == values
    assert answer.column("CLUSTER_ID") == [0, 0, 1, 1]


def test_a_real_fid_stays_the_key(tmp_path):
    demand = saved(layer(B, fid=[5, 7, 8, 20]), tmp_path / "in.gpkg")
    answer = run_base_case("fckmeans", INPUT=demand, OUTPUT=str(tmp_path / "out.gpkg"))
    assert [feature.id() for feature in answer.layer().getFeatures()] == [5, 7, 8, 20]


def test_a_field_named_geom(tmp_path):
    answer = run_base_case(
        "fckmeans", INPUT=layer(B, geom=list("abcd")), OUTPUT=str(tmp_path / "o.gpkg")
    )
    assert answer.column("geom") == list("abcd")


@pytest.mark.parametrize("name", PLACING)
def test_a_shapefile_keeps_each_value_in_its_column(name, tmp_path):
    demand = layer(B, population_2020=[1] * 4, population_2021=[2] * 4, cluster_id_old=[9] * 4)
    output = QgsProcessingOutputLayerDefinition(str(tmp_path / "out.shp"))
    output.createOptions = {"fileEncoding": "ISO-8859-1"}  # as the dialog does on some systems
    fixed = {"FIXED": depots(title=["Şişli Depo"]), "FIXED_NAME_FIELD": "title"}
    answer = run_base_case(name, INPUT=demand, OUTPUT=output, **fixed)
    expected = [1, 2, 9, 0, "Şişli Depo", 1, 10, "Şişli Depo", 10]
    assert next(answer.layer().getFeatures()).attributes() == expected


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


@pytest.mark.parametrize("name", ALGORITHMS)
def test_no_output_may_replace_an_input(name, tmp_path):
    package, shapes = tmp_path / "city.gpkg", tmp_path / "homes.shp"
    homes, flat = saved(layer(B), package, "homes"), saved(layer(B), shapes)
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
    if name != "matrix":  # which has no report
        assert "would overwrite" in case_refusal(name, INPUT=homes, OUTPUT_HTML_FILE=str(package))
    assert (package.read_bytes(), shapes.read_bytes()) == before


def test_appending_to_the_input_is_refused(tmp_path):
    demand = saved(layer(B, note=list("abcd")), tmp_path / "city.gpkg", "homes")
    output = appended_to(demand.source(), note='"CENTER"')
    assert "would overwrite" in refusal("fckmeans", INPUT=demand, OUTPUT=output)
    assert demand.featureCount() == 4


@pytest.mark.parametrize("name", [*LABELLING, "howmany"])
def test_two_outputs_to_one_place(name, tmp_path):
    path = tmp_path / "out.gpkg"
    for one, other in [(path, path), (path, table_in(path, "OUT")), (table_in(path, "a"),) * 2]:
        assert "same place" in refusal(name, OUTPUT=str(one), OUTPUT_NEW_CENTERS=str(other))
    assert not path.exists()


def test_new_tables_in_the_inputs_geopackage(tmp_path):
    package = tmp_path / "city.gpkg"
    homes = saved(layer(B * 3000), package, "homes")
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


@pytest.mark.parametrize(
    "fault",
    [
        {"NEW_COUNT": 9},
        {"WEIGHT_FIELD": "nope"},
        {"OUTPUT_AREAS": "/no/such/folder/areas.gpkg"},
        {"OUTPUT_HTML_FILE": "/no/such/folder/report.html"},
    ],
)
def test_a_refusal_leaves_an_earlier_output_alone(fault, tmp_path):
    earlier = tmp_path / "out.gpkg"
    earlier.write_bytes(b"last week's work")
    refusal("fckmeans", OUTPUT=str(earlier), **fault)
    assert earlier.read_bytes() == b"last week's work"


@pytest.mark.parametrize("stage", ["Reading", "Placing", "Writing"])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_cancel_is_never_a_success(name, stage):
    stage = "Measuring" if (name, stage) == ("matrix", "Placing") else stage

    class Impatient(Log):
        def setProgressText(self, text):
            self.lines.append(text)
            if text.startswith(stage):
                self.cancel()

    log = Impatient()
    with pytest.raises(QgsProcessingException, match="Canceled"):
        run(name, log, **SAMPLE, **case_terms(name))
    assert log.lines[-1].startswith(stage)


def test_the_files_behind_a_folder_or_a_vrt_are_protected(tmp_path):
    saved(layer(B), tmp_path / "homes.shp")
    (tmp_path / "view.vrt").write_text(
        "<OGRVRTDataSource><OGRVRTLayer name='homes'>"
        "<SrcDataSource relativeToVRT='1'>homes.shp</SrcDataSource>"
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    for source in (f"{tmp_path}|layername=homes", f"{tmp_path}/view.vrt"):
        demand = QgsVectorLayer(source, "demand")
        assert "would overwrite" in refusal("kmeans", INPUT=demand, OUTPUT=f"{tmp_path}/homes.shp")
        assert run_base_case("kmeans", INPUT=demand, OUTPUT=f"{tmp_path}/other.SHP").sse == 400


@pytest.mark.parametrize("in_table", [False, True])
def test_sqlite_keeps_fields_named_like_its_own(in_table, tmp_path):
    path = tmp_path / "out.sqlite"
    saved(layer(B), path, "earlier")
    demand = layer(B, ogc_fid=[1, 1, 2, 2], geometry=list("abcd"))
    answer = run_base_case(
        "fckmeans", INPUT=demand, OUTPUT=table_in(path, "t") if in_table else str(path)
    )
    rows = [feature.attributes()[-8:-2] for feature in answer.layer().getFeatures()]
    assert rows[1:3] == [[1, "b", 0, "Fixed 1", 1, 10], [2, "c", 1, "New 1", 0, 10]]
