"""Fields of the demand whose names clash with the plugin's or with a format's own."""

import pytest
from qgis.core import QgsProcessingOutputLayerDefinition

from fckmeans.tests.helpers import (
    FOUR_HOMES,
    PLACING,
    depots,
    layer,
    run_base_case,
    saved,
    table_in,
)

LABELLING = [*PLACING, "kmeans"]


@pytest.mark.parametrize("suffix", ["gpkg", "shp"])
@pytest.mark.parametrize("name", LABELLING)
def test_the_output_fed_back_in_twice_keeps_every_old_column(name, suffix, tmp_path):
    demand = layer(FOUR_HOMES, distance=[1, 2, 3, 4])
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
    answer = run_base_case(name, INPUT=layer(FOUR_HOMES, fid=values), OUTPUT=output)
    assert answer.column("fid") == values
    assert answer.column("CLUSTER_ID") == [0, 0, 1, 1]


def test_a_real_fid_stays_the_key(tmp_path):
    demand = saved(layer(FOUR_HOMES, fid=[5, 7, 8, 20]), tmp_path / "in.gpkg")
    answer = run_base_case("fckmeans", INPUT=demand, OUTPUT=str(tmp_path / "out.gpkg"))
    assert [feature.id() for feature in answer.layer().getFeatures()] == [5, 7, 8, 20]


def test_a_field_named_geom(tmp_path):
    answer = run_base_case(
        "fckmeans", INPUT=layer(FOUR_HOMES, geom=list("abcd")), OUTPUT=str(tmp_path / "o.gpkg")
    )
    assert answer.column("geom") == list("abcd")


@pytest.mark.parametrize("name", PLACING)
def test_a_shapefile_keeps_each_value_in_its_column(name, tmp_path):
    demand = layer(
        FOUR_HOMES, population_2020=[1] * 4, population_2021=[2] * 4, cluster_id_old=[9] * 4
    )
    output = QgsProcessingOutputLayerDefinition(str(tmp_path / "out.shp"))
    # The dialog asks for this encoding on some systems.
    output.createOptions = {"fileEncoding": "ISO-8859-1"}
    fixed = {"FIXED": depots(title=["Şişli Depo"]), "FIXED_NAME_FIELD": "title"}
    answer = run_base_case(name, INPUT=demand, OUTPUT=output, **fixed)
    expected = [1, 2, 9, 0, "Şişli Depo", 1, 10, "Şişli Depo", 10]
    assert next(answer.layer().getFeatures()).attributes() == expected


@pytest.mark.parametrize("in_table", [False, True])
def test_sqlite_keeps_fields_named_like_its_own(in_table, tmp_path):
    path = tmp_path / "out.sqlite"
    saved(layer(FOUR_HOMES), path, "earlier")
    demand = layer(FOUR_HOMES, ogc_fid=[1, 1, 2, 2], geometry=list("abcd"))
    answer = run_base_case(
        "fckmeans", INPUT=demand, OUTPUT=table_in(path, "t") if in_table else str(path)
    )
    rows = [feature.attributes()[-8:-2] for feature in answer.layer().getFeatures()]
    assert rows[1:3] == [[1, "b", 0, "Fixed 1", 1, 10], [2, "c", 1, "New 1", 0, 10]]
