"""What the Toolbox does after a run: load the outputs and call their post-processors."""

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsExpressionContext,
    QgsExpressionContextUtils,
    QgsProcessingOutputLayerDefinition,
    QgsRenderContext,
)
from scipy.spatial import Delaunay

from fckmeans.tests.helpers import B, Log, depots, layer, run_b, saved

OUTPUTS = ["OUTPUT_NEW_CENTERS", "OUTPUT_ALL_CENTERS", "OUTPUT", "OUTPUT_LINES", "OUTPUT_AREAS"]
HOSTILE = "<b>\"x'&"


def loaded(project, name, outputs=OUTPUTS, **given):
    from processing.gui import Postprocessing

    Postprocessing.iface = None  # as in a script; pytest-qgis's stand-in has no layer tree

    targets = {
        key: QgsProcessingOutputLayerDefinition("TEMPORARY_OUTPUT", project) for key in outputs
    }
    answer = run_b(name, **targets, **given)
    algorithm = QgsApplication.processingRegistry().algorithmById(f"fckmeans:{name}")
    assert Postprocessing.handleAlgorithmResults(algorithm, answer.context, Log())
    return {key: project.mapLayer(answer[key]) for key in outputs}


def symbols(shown):
    """Each feature with a copy of the symbol that draws it."""
    context, renderer = QgsRenderContext(), shown.renderer()
    context.expressionContext().appendScopes(
        QgsExpressionContextUtils.globalProjectLayerScopes(shown)
    )
    renderer.startRender(context, shown.fields())
    found = []
    for feature in shown.getFeatures():
        context.expressionContext().setFeature(feature)
        found.append((feature, renderer.symbolForFeature(feature, context).clone()))
    renderer.stopRender(context)
    return found


def colours(shown, field="CLUSTER_ID"):
    return {feature[field]: symbol.color().name() for feature, symbol in symbols(shown)}


def test_all_outputs_share_the_centers_colours_with_centers_on_top(project):
    demand = layer(B, CLUSTER_ID=[7] * 4)
    layers = loaded(
        project, "fckmeans", INPUT=demand, FIXED=depots(title=[HOSTILE]), FIXED_NAME_FIELD="title"
    )
    centers = layers["OUTPUT_ALL_CENTERS"]
    expected = colours(centers)
    assert expected[0] != expected[1]
    assert colours(layers["OUTPUT"], "CLUSTER_ID_2") == expected
    assert colours(layers["OUTPUT_LINES"]) == colours(layers["OUTPUT_AREAS"]) == expected
    assert colours(layers["OUTPUT_NEW_CENTERS"]) == {1: expected[1]}
    fixed, new = (symbol.symbolLayer(0).shape() for _, symbol in symbols(centers))
    assert fixed != new
    assert centers.labelsEnabled()
    assert not centers.labeling().settings().isExpression
    assert [each.label() for each in centers.renderer().categories()] == [HOSTILE, "New 1"]
    assert [node.layer() for node in project.layerTreeRoot().findLayers()] == list(layers.values())


@pytest.mark.parametrize("count", [40, 400])
def test_neighbours_never_share_a_colour(project, count):
    fixed = np.random.default_rng(0).uniform(0, 1000, (count, 2))
    shown = colours(
        loaded(project, "fckmeans2", FIXED=depots(fixed), NEW_COUNT=0)["OUTPUT_ALL_CENTERS"]
    )
    for triangle in Delaunay(fixed).simplices:
        assert len({shown[center] for center in triangle}) == 3


def test_how_many_shows_the_suggested_count(project):
    layers = loaded(project, "howmany", OUTPUTS[:1], MAX_NEW_COUNT=3)
    categories = layers["OUTPUT_NEW_CENTERS"].renderer().categories()
    assert [(each.value(), each.renderState()) for each in categories] == [
        (1, True),
        (2, False),
        (3, False),
    ]


def test_files_are_loaded_and_styled_under_their_final_names_every_time(project, tmp_path):
    from processing.gui import Postprocessing

    Postprocessing.iface = None
    package = tmp_path / "project.gpkg"
    project.addMapLayer(saved(layer(B), package, "roads"))
    project.addMapLayer(saved(layer(B, note=list("abcd")), package, "served"))
    paths = {
        "OUTPUT": f"{package}|layername=served",
        "OUTPUT_ALL_CENTERS": str(package),
        "OUTPUT_LINES": f"{tmp_path}/lines.shp",
    }
    algorithm = QgsApplication.processingRegistry().algorithmById("fckmeans:fckmeans")
    for count in (1, 2):
        targets = {k: QgsProcessingOutputLayerDefinition(v, project) for k, v in paths.items()}
        answer = run_b("fckmeans", NEW_COUNT=count, **targets)
        assert Postprocessing.handleAlgorithmResults(algorithm, answer.context, Log())
        by_source = {each.source(): each for each in project.mapLayers().values()}
        for name in paths:
            assert len(set(colours(by_source[answer[name]]).values())) == count + 1


def test_the_closed_the_uncovered_and_the_unserved_have_looks_of_their_own(project):
    street = layer(["LineString(499000 5000000, 503000 5000000)"], kind="LineString")
    given = {
        "INPUT": layer([*B, (0, 0), (0, 9000)]),
        "FIXED": depots([(0, 0), (2500, 0)]),
        "NETWORK": street,
        "SERVICE_DISTANCE": 100,
    }
    shown = loaded(project, "reorganize", ["OUTPUT", "OUTPUT_CLOSED", "OUTPUT_ROADS"], **given)
    looks = [symbol.symbolLayer(0).properties() for _, symbol in symbols(shown["OUTPUT"])]
    covered, _, beyond, _, _, unserved = ((look["name"], look["color"]) for look in looks)
    assert len({covered, beyond, unserved}) == 3
    labels = [category.label() for category in shown["OUTPUT"].renderer().categories()]
    assert labels == ["Fixed 1", "Beyond 100 m", "No center"]
    ((_, closed),) = symbols(shown["OUTPUT_CLOSED"])
    assert closed.symbolLayerCount() == 3

    context, widths = QgsExpressionContext(), {}
    for feature, symbol in symbols(shown["OUTPUT_ROADS"]):
        context.setFeature(feature)
        widths[feature["FLOW"]] = symbol.dataDefinedWidth().value(context)[0]
    assert widths[1] < widths[3]
