"""Inputs that are not plain files: selections, edits, joins, spreadsheets and queries."""

import numpy as np
import pytest
from qgis.core import (
    Qgis,
    QgsFeature,
    QgsFeatureRequest,
    QgsGeometry,
    QgsProcessingFeatureSourceDefinition,
    QgsVectorLayer,
    QgsWkbTypes,
)

from fckmeans.algorithms.parameters import ranges
from fckmeans.tests.geometries import geojson
from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    ORIGIN,
    UTM,
    WITH_WEIGHTS,
    AtStage,
    case_refusal,
    join,
    layer,
    refusal,
    run,
    run_base_case,
    run_case,
    saved,
)

EXTRA = [*FOUR_HOMES, (5000, 5000)]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_selected_features_only(name, project):
    demand = project.addMapLayer(layer(EXTRA))
    demand.selectByIds([1, 2, 3, 4])
    assert (
        run_case(name, INPUT=QgsProcessingFeatureSourceDefinition(demand.id(), True)).best_sse
        == 400
    )


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_filter(name, tmp_path):
    demand = saved(layer(EXTRA, row=[*range(5)]), tmp_path / "homes.gpkg")
    assert demand.setSubsetString("row < 4")
    assert run_case(name, INPUT=demand).best_sse == 400


@pytest.mark.parametrize("name", ALGORITHMS)
def test_unsaved_edits(name, tmp_path):
    demand = saved(layer([*FOUR_HOMES[:3], (5000, 5000)]), tmp_path / "homes.gpkg")
    demand.startEditing()
    demand.deleteFeature(4)
    added = QgsFeature(demand.fields())
    added.setGeometry(QgsGeometry.fromWkt("Point(501010 5000000)"))
    demand.addFeature(added)
    answer = run_case(name, INPUT=demand, OUTPUT=str(tmp_path / "out.gpkg"))
    assert answer.best_sse == 400
    assert demand.isModified()
    demand.rollBack()


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_a_joined_weight(name, project, tmp_path):
    census = layer([None] * 4, kind="None", key=[4, 3, 2, 1], people=[3, 1, 1, 1])
    demand, census = project.addMapLayers(
        [layer(FOUR_HOMES, key=[1, 2, 3, 4]), saved(census, tmp_path / "c.gpkg")]
    )
    join(demand, census, "key", "c_")
    assert run_case(name, INPUT=demand, WEIGHT_FIELD="c_people").best_sse == 500
    assert "would overwrite" in case_refusal(name, INPUT=demand, OUTPUT=str(tmp_path / "c.gpkg"))


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_a_spreadsheet_made_into_points(name, tmp_path):
    import processing

    x, y = (ORIGIN + FOUR_HOMES).T.tolist()
    sheet = saved(
        layer([None] * 4, kind="None", x=x, y=y, w=["1", "1", "1", " 3"]), tmp_path / "s.xlsx"
    )
    given = {"INPUT": sheet, "XFIELD": "x", "YFIELD": "y", "TARGET_CRS": UTM, "OUTPUT": "memory:"}
    points = processing.run("native:createpointslayerfromtable", given)["OUTPUT"]
    assert run_case(name, INPUT=points, WEIGHT_FIELD="w").best_sse == 500


@pytest.mark.skipif(Qgis.QGIS_VERSION_INT < 33200, reason="source filters came with QGIS 3.32")
def test_a_source_that_cannot_count(project, monkeypatch):
    filtered = QgsProcessingFeatureSourceDefinition(project.addMapLayer(layer(EXTRA)).id())
    filtered.filterExpression = "$y = 5000000"
    assert run_base_case("fckmeans", INPUT=filtered).column("CLUSTER_ID") == [0, 0, 1, 1]
    # A count that ignored the filter would be 5, and so above this limit.
    monkeypatch.setattr(ranges, "MOST_DEMAND", 4)
    assert run_base_case("fckmeans", INPUT=filtered).sse == 400
    monkeypatch.setattr(ranges, "MOST_DEMAND", 3)
    assert "more than 3 features" in refusal("fckmeans", INPUT=filtered)


@pytest.mark.parametrize("capacity", [None, 900])
def test_labels_land_on_the_right_rows_of_a_source_that_shuffles(capacity, tmp_path):
    rng = np.random.default_rng(0)
    points, weights = rng.integers(0, 30, (1500, 2)) * 50, rng.integers(0, 3, 1500).tolist()
    shuffling = saved(layer(points, row=[*range(1500)], w=weights), tmp_path / "homes.gpkg")
    assert shuffling.setSubsetString('SELECT geom, "row", w FROM homes ORDER BY random()')
    answer = run_base_case("locate", INPUT=shuffling, WEIGHT_FIELD="w", CAPACITY=capacity)
    rows, labels = answer.column("row"), answer.column("CLUSTER_ID")
    assert rows != sorted(rows) == [*range(1500)]
    centers = answer.xy("OUTPUT_ALL_CENTERS")
    np.testing.assert_allclose(
        answer.column("DISTANCE"), np.hypot(*(points[rows] - centers[labels]).T)
    )
    loads = np.bincount(labels, answer.column("w")).tolist()
    assert loads == answer.column("DEMAND", "OUTPUT_ALL_CENTERS")
    assert (max(loads) <= 900) == bool(capacity)


def test_a_source_that_changes_between_the_passes_is_an_error(tmp_path):
    demand = saved(layer(FOUR_HOMES), tmp_path / "homes.gpkg")
    log = AtStage("Writing", lambda: demand.dataProvider().deleteFeatures([2]))
    assert "changed during the run" in refusal("fckmeans", INPUT=demand, log=log)


def test_ids_that_name_other_places_on_the_second_pass(tmp_path):
    demand = saved(layer(FOUR_HOMES), tmp_path / "homes.gpkg")
    moved = {each.id(): QgsGeometry.fromWkt("Point (1 2)") for each in demand.getFeatures()}
    log = AtStage("Writing", lambda: demand.dataProvider().changeGeometryValues(moved))
    assert "changed during the run" in refusal("fckmeans", INPUT=demand, log=log)


def test_a_file_with_several_layers_needs_one_named(project, tmp_path):
    folder = "<Folder><name>{}</name><Placemark><Point><coordinates>{},45</coordinates></Point>"
    folders = "".join(
        folder.format(name, lon) + "</Placemark></Folder>" for name, lon in (("A", 15), ("B", 16))
    )
    path = tmp_path / "depots.kml"
    path.write_text(
        f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{folders}</Document></kml>'
    )
    assert "“depots.kml” holds several layers: “A”, “B”" in refusal("fckmeans", FIXED=str(path))
    loaded = project.addMapLayer(QgsVectorLayer(str(path), "first"))
    for named in (f"{path}|layername=B", loaded, loaded.id()):
        answer = run_base_case("fckmeans", FIXED=named)
        assert answer.column("IS_FIXED", "OUTPUT_ALL_CENTERS") == [1, 0]


def test_the_only_layer_with_positions_needs_no_name(tmp_path):
    path = tmp_path / "city.gpkg"
    saved(layer([]), path, "empty")
    saved(layer([None], kind="None", note=["census"]), path, "notes")
    saved(layer(FOUR_HOMES), path, "homes")
    assert run_base_case("fckmeans", INPUT=str(path)).sse == 400


POINT = {"type": "Point", "coordinates": [15, 45]}
LINE = {"type": "LineString", "coordinates": [[16, 45], [16, 46]]}
POINTS = {"type": "MultiPoint", "coordinates": [[16, 45], [16, 46]]}


@pytest.mark.parametrize(
    "shapes",
    [
        [{"type": "GeometryCollection", "geometries": [each]} for each in (POINT, LINE)],
        [POINT, LINE],
        [POINT, POINTS],
    ],
    ids=["collections", "point and line", "point and multipoint"],
)
def test_geojson_of_mixed_shapes(shapes, tmp_path):
    path = geojson(tmp_path / "homes.geojson", shapes)
    answer = run("kmeans", INPUT=path, CLUSTERS=2, SPREAD=1)
    np.testing.assert_allclose(sorted(answer.xy().tolist()), [[15, 45], [16, 45.5]])
    assert [shape.centroid().asPoint().x() for shape in answer.shapes()] == [15, 16]


def test_a_missing_geometry_leaves_the_type_alone():
    answer = run_base_case("fckmeans", INPUT=layer([*FOUR_HOMES, None]))
    assert answer.layer().wkbType() == QgsWkbTypes.Type.Point


def test_an_inputs_own_rule_for_invalid_geometry_is_obeyed(project):
    square, bow = "Polygon((0 0,2 0,2 2,0 2,0 0))", "Polygon((10 0,12 2,12 0,10 2,10 0))"
    demand = project.addMapLayer(layer([square, bow], None, kind="Polygon"))
    chosen = QgsProcessingFeatureSourceDefinition(demand.id())
    check, terms = (
        QgsFeatureRequest.InvalidGeometryCheck,
        {"INPUT": chosen, "CLUSTERS": 1, "SPREAD": 1},
    )
    # Without the flag, QGIS's default is not the user's choice.
    chosen.geometryCheck = check.GeometryAbortOnInvalid
    assert run_base_case("kmeans", **terms).xy().tolist() == [[6, 1]]
    chosen.flags = chosen.Flag.FlagOverrideDefaultGeometryCheck
    assert "Feature 2 of layer “demand” has an invalid geometry" in refusal("kmeans", **terms)
    chosen.geometryCheck = check.GeometrySkipInvalid
    answer = run_base_case("kmeans", **terms)
    assert (answer.xy().tolist(), answer.column("CLUSTER_ID")) == ([[1, 1]], [0])


def test_a_limit_on_a_selection(project):
    demand = project.addMapLayer(layer([(9000, 0), *EXTRA]))
    demand.selectByIds([2, 3, 4, 5])
    answer = run_base_case(
        "fckmeans", INPUT=QgsProcessingFeatureSourceDefinition(demand.id(), True, 3)
    )
    assert len(answer.xy("OUTPUT")) == 3
    assert {*map(tuple, answer.xy("OUTPUT").tolist())} < {*FOUR_HOMES}


@pytest.mark.skipif(Qgis.QGIS_VERSION_INT < 33200, reason="source filters came with QGIS 3.32")
def test_a_filter_on_a_selection(project):
    demand = project.addMapLayer(layer([*EXTRA, (9000, 0)]))
    demand.selectByIds([1, 2, 3, 4, 5])
    chosen = QgsProcessingFeatureSourceDefinition(demand.id(), True)
    chosen.filterExpression = "$y = 5000000"
    assert run_base_case("fckmeans", INPUT=chosen).sse == 400
