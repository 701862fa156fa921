"""Inputs that are not plain files: selections, edits, joins, spreadsheets and queries."""

from urllib.parse import quote

import numpy as np
import pytest
from qgis.core import (
    Qgis,
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsVectorLayer,
    QgsVectorLayerJoinInfo,
)

from fckmeans.algorithms.parameters import ranges
from fckmeans.tests.helpers import (
    ALGORITHMS,
    ORIGIN,
    UTM,
    B,
    Log,
    layer,
    refusal,
    run_b,
    saved,
)

EXTRA = [*B, (5000, 5000)]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_selected_features_only(name, project):
    demand = project.addMapLayer(layer(EXTRA))
    demand.selectByIds([1, 2, 3, 4])
    assert run_b(name, INPUT=QgsProcessingFeatureSourceDefinition(demand.id(), True)).sse == 400


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_filter(name, tmp_path):
    demand = saved(layer(EXTRA, row=[*range(5)]), tmp_path / "homes.gpkg")
    assert demand.setSubsetString("row < 4")
    assert run_b(name, INPUT=demand).sse == 400


@pytest.mark.parametrize("name", ALGORITHMS)
def test_unsaved_edits(name, tmp_path):
    demand = saved(layer([*B[:3], (5000, 5000)]), tmp_path / "homes.gpkg")
    demand.startEditing()
    demand.deleteFeature(4)
    added = QgsFeature(demand.fields())
    added.setGeometry(QgsGeometry.fromWkt("Point(501010 5000000)"))
    demand.addFeature(added)
    answer = run_b(name, INPUT=demand, OUTPUT=str(tmp_path / "out.gpkg"))
    assert answer.sse == 400
    assert demand.isModified()
    demand.rollBack()


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_joined_weight(name, project, tmp_path):
    census = layer([None] * 4, kind="None", key=[4, 3, 2, 1], people=[3, 1, 1, 1])
    demand, census = project.addMapLayers(
        [layer(B, key=[1, 2, 3, 4]), saved(census, tmp_path / "c.gpkg")]
    )
    join = QgsVectorLayerJoinInfo()
    join.setJoinLayer(census)
    join.setJoinFieldName("key")
    join.setTargetFieldName("key")
    join.setPrefix("c_")
    assert demand.addJoin(join)
    assert run_b(name, INPUT=demand, WEIGHT_FIELD="c_people").sse == 500
    assert "would overwrite" in refusal(name, INPUT=demand, OUTPUT=str(tmp_path / "c.gpkg"))


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_spreadsheet_made_into_points(name, tmp_path):
    import processing

    x, y = (ORIGIN + B).T.tolist()
    sheet = saved(
        layer([None] * 4, kind="None", x=x, y=y, w=["1", "1", "1", " 3"]), tmp_path / "s.xlsx"
    )
    given = {"INPUT": sheet, "XFIELD": "x", "YFIELD": "y", "TARGET_CRS": UTM, "OUTPUT": "memory:"}
    points = processing.run("native:createpointslayerfromtable", given)["OUTPUT"]
    assert run_b(name, INPUT=points, WEIGHT_FIELD="w").sse == 500


@pytest.mark.skipif(Qgis.QGIS_VERSION_INT < 33200, reason="source filters came with QGIS 3.32")
def test_a_source_that_cannot_count(project, monkeypatch):
    filtered = QgsProcessingFeatureSourceDefinition(project.addMapLayer(layer(EXTRA)).id())
    filtered.filterExpression = "$y = 5000000"
    assert run_b("fckmeans", INPUT=filtered).column("CLUSTER_ID") == [0, 0, 1, 1]
    monkeypatch.setattr(ranges, "MOST_DEMAND", 4)  # all five would be refused, had it counted
    assert run_b("fckmeans", INPUT=filtered).sse == 400
    monkeypatch.setattr(ranges, "MOST_DEMAND", 3)
    assert "more than 3 features" in refusal("fckmeans", INPUT=filtered)


def virtual(query):
    made = QgsVectorLayer(f"?query={quote(query)}&geometry=geometry:1:32633", "query", "virtual")
    assert made.isValid()
    return made


@pytest.mark.parametrize("capacity", [None, 900])
def test_labels_land_on_the_right_rows_of_a_source_that_shuffles(capacity, project):
    rng = np.random.default_rng(0)
    points, weights = rng.integers(0, 30, (1500, 2)) * 50, rng.integers(0, 3, 1500).tolist()
    project.addMapLayer(layer(points, row=[*range(1500)], w=weights))
    shuffling = virtual("SELECT * FROM demand ORDER BY random()")
    answer = run_b("locate", INPUT=shuffling, WEIGHT_FIELD="w", CAPACITY=capacity)
    rows, labels = answer.column("row"), answer.column("CLUSTER_ID")
    assert rows != sorted(rows) == [*range(1500)]
    centers = answer.xy("OUTPUT_ALL_CENTERS")
    np.testing.assert_allclose(
        answer.column("DISTANCE"), np.hypot(*(points[rows] - centers[labels]).T)
    )
    loads = np.bincount(labels, answer.column("w")).tolist()
    assert loads == answer.column("DEMAND", "OUTPUT_ALL_CENTERS")
    assert (max(loads) <= 900) == bool(capacity)


def test_the_file_behind_a_query_is_protected(project, tmp_path):
    project.addMapLayer(saved(layer(B), tmp_path / "homes.gpkg"))
    query = virtual("SELECT * FROM demand")
    assert "would overwrite" in refusal(
        "fckmeans", INPUT=query, OUTPUT=str(tmp_path / "homes.gpkg")
    )


def test_a_source_that_changes_between_the_passes_is_an_error(tmp_path):
    demand = saved(layer(B), tmp_path / "homes.gpkg")

    class Meddler(Log):
        def setProgressText(self, text):
            if text.startswith("Writing"):
                demand.dataProvider().deleteFeatures([2])

    with pytest.raises(QgsProcessingException, match="changed during the run"):
        run_b("fckmeans", INPUT=demand, log=Meddler())
