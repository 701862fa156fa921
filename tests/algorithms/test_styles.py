"""What the Toolbox does after a run: load the outputs and call their post-processors."""

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsExpressionContext,
    QgsLayerTreeModel,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProcessingOutputLayerDefinition,
    QgsRectangle,
)
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtXml import QDomDocument
from scipy.spatial import Delaunay

from fckmeans.algorithms.styles.centers import build_centers_style
from fckmeans.algorithms.styles.legend import PALE, STRONG, Legend
from fckmeans.tests.geometries import boxes, roads
from fckmeans.tests.helpers import FOUR_HOMES, ORIGIN, Log, depots, layer, run_base_case, saved
from fckmeans.tests.reports import AWKWARD
from fckmeans.tests.styles import symbols

OUTPUTS = ["OUTPUT_NEW_CENTERS", "OUTPUT_ALL_CENTERS", "OUTPUT", "OUTPUT_LINES", "OUTPUT_AREAS"]


def load_results(name, answer):
    from processing.gui import Postprocessing

    # A script has no desktop either, and pytest-qgis's stand-in has no layer tree.
    Postprocessing.iface = None
    algorithm = QgsApplication.processingRegistry().algorithmById(f"fckmeans:{name}")
    assert Postprocessing.handleAlgorithmResults(algorithm, answer.context, Log())


def loaded(project, name, outputs=OUTPUTS, **given):
    targets = {
        key: QgsProcessingOutputLayerDefinition(given.pop(key, "TEMPORARY_OUTPUT"), project)
        for key in outputs
    }
    answer = run_base_case(name, **targets, **given)
    load_results(name, answer)
    layers = {key: answer.layer(key) for key in outputs}
    # Each style is exported and imported, so that tests see only what a saved style keeps.
    for each in layers.values():
        each.exportNamedStyle(style := QDomDocument())
        assert each.importNamedStyle(style)[0]
    return layers


def colours(shown, field="CLUSTER_ID"):
    return {feature[field]: symbol.color().name() for feature, symbol in symbols(shown)}


def drawn(layers, west=-2000, east=3000):
    """The finished job of drawing so wide a square, with the first layer on top."""
    settings, (x, y), half = QgsMapSettings(), ORIGIN.tolist(), (east - west) / 2
    settings.setLayers(layers := list(layers))
    settings.setDestinationCrs(layers[0].crs())
    settings.setOutputSize(QSize(800, 800))
    settings.setOutputDpi(96)
    settings.setExtent(QgsRectangle(x + west, y - half, x + east, y + half))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    return job


def labels_on_map(layers, *span):
    job = drawn(layers, *span)
    results = job.takeLabelingResults()
    return sorted(each.labelText for each in results.labelsWithinRect(job.mapSettings().extent()))


def sizes(shown):
    context, found = QgsExpressionContext(), []
    for feature, symbol in symbols(shown):
        context.setFeature(feature)
        found.append(symbol.dataDefinedSize().valueAsDouble(context, symbol.size())[0])
    return found


def test_all_outputs_share_the_centers_colours_with_centers_on_top(project):
    demand = layer(FOUR_HOMES, CLUSTER_ID=[7] * 4)
    layers = loaded(
        project, "fckmeans", INPUT=demand, FIXED=depots(title=[AWKWARD]), FIXED_NAME_FIELD="title"
    )
    centers = layers["OUTPUT_ALL_CENTERS"]
    expected = colours(centers)
    assert expected[0] != expected[1]
    assert colours(layers["OUTPUT"], "CLUSTER_ID_2") == expected
    assert colours(layers["OUTPUT_AREAS"]) == expected
    for center, colour in colours(layers["OUTPUT_LINES"]).items():
        assert QColor(colour).hue() == pytest.approx(QColor(expected[center]).hue(), abs=2)
    assert QColor(expected[1]).saturation() > 1.5 * QColor(expected[0]).saturation()
    assert colours(layers["OUTPUT_NEW_CENTERS"]) == {1: expected[1]}
    fixed, new = (symbol.symbolLayer(0).shape() for _, symbol in symbols(centers))
    assert fixed != new
    assert labels_on_map(layers.values()) == [AWKWARD, "New 1"]
    assert [each.label() for each in centers.renderer().categories()] == ["New 1", AWKWARD]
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
    assert [(int(each.value()), each.renderState()) for each in categories] == [
        (1, True),
        (2, False),
        (3, False),
    ]


def test_files_are_loaded_and_styled_under_their_final_names_every_time(project, tmp_path):
    package = tmp_path / "project.gpkg"
    project.addMapLayer(saved(layer(FOUR_HOMES), package, "roads"))
    project.addMapLayer(saved(layer(FOUR_HOMES, note=list("abcd")), package, "served"))
    paths = {
        "OUTPUT": f"{package}|layername=served",
        "OUTPUT_ALL_CENTERS": str(package),
        "OUTPUT_LINES": f"{tmp_path}/lines.shp",
    }
    for count in (1, 2):
        targets = {k: QgsProcessingOutputLayerDefinition(v, project) for k, v in paths.items()}
        answer = run_base_case("fckmeans", NEW_COUNT=count, **targets)
        load_results("fckmeans", answer)
        by_source = {each.source(): each for each in project.mapLayers().values()}
        for name in paths:
            assert len(set(colours(by_source[answer[name]]).values())) == count + 1


def test_the_closed_the_uncovered_and_the_unserved_have_looks_of_their_own(project):
    street = roads([(-1000, 0), (3000, 0)])
    given = {
        "INPUT": layer([*FOUR_HOMES, (0, 0), (0, 9000)]),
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
    assert closed.symbolLayer(1).properties()["name"] == "cross2"
    assert labels_on_map([shown["OUTPUT_CLOSED"]]) == ["Fixed 2"]

    context, widths = QgsExpressionContext(), {}
    for feature, symbol in symbols(shown["OUTPUT_ROADS"]):
        context.setFeature(feature)
        widths[feature["FLOW"]] = symbol.dataDefinedWidth().value(context)[0]
    assert widths[1] < widths[3]


@pytest.mark.parametrize(("existing", "new"), [(0, 10), (11, 3), (400, 10), (150, 150)])
def test_new_centers_differ_from_each_other_and_from_their_neighbours(project, existing, new):
    rng = np.random.default_rng(existing)
    demand, fixed = (rng.uniform(0, 1000, (count, 2)) for count in (600, existing))
    given = {"INPUT": layer(demand), "FIXED": depots(fixed), "NEW_COUNT": new, "SEARCH": 2}
    layers = loaded(project, "fckmeans", OUTPUTS[:3], **given)
    shown, own = colours(layers["OUTPUT_ALL_CENTERS"]), colours(layers["OUTPUT_NEW_CENTERS"])
    assert len(set(own.values())) == min(new, 10)
    assert not set(own.values()) & {shown[center] for center in range(existing)}
    assert {**shown, **own, **colours(layers["OUTPUT"])} == shown
    xy = [[each["X"], each["Y"]] for each in layers["OUTPUT_ALL_CENTERS"].getFeatures()]
    for triangle in Delaunay(xy - ORIGIN).simplices:
        assert len({shown[center] for center in triangle}) == 3


def test_centers_on_one_spot_differ(project):
    shown = loaded(project, "fckmeans", OUTPUTS[1:2], FIXED=depots([(0, 0)] * 5 + [(9, 9)] * 4))
    assert len(set(colours(shown["OUTPUT_ALL_CENTERS"]).values())) == 10


def test_a_crowd_of_facilities_is_named_only_when_zoomed_in(project):
    grid = [(x, y) for x in range(-1500, 0, 100) for y in range(-700, 800, 100)]
    layers = loaded(project, "fckmeans", OUTPUTS[:2], FIXED=depots(grid)).values()
    assert labels_on_map(layers) == ["New 1"]
    assert len(labels_on_map(layers, -1150, -850)) == 9


def test_new_centers_side_by_side_are_each_named_once(project):
    demand = layer([(0, 0), (2500, 0), (2560, 20)])
    layers = loaded(project, "fckmeans", OUTPUTS[:2], INPUT=demand, NEW_COUNT=2)
    assert labels_on_map(layers.values()) == ["Fixed 1", "New 1", "New 2"]


@pytest.mark.parametrize("name", ["", "demand.shp", "demand.gpkg", "demand.geojson"])
@pytest.mark.parametrize(
    "weights",
    [[100, 400, 1600, None], ["100", " 4e2", "1 600", ""]],
)
def test_a_dots_area_follows_its_weight_whatever_the_field_is_called_by_then(
    project, tmp_path, name, weights
):
    demand = layer(
        FOUR_HOMES, population_2020=[9, 5, 3, 1], population_2030=weights, note=list("abcd")
    )
    target = {"OUTPUT": str(tmp_path / name)} if name else {}
    given = {"INPUT": demand, "WEIGHT_FIELD": "population_2030", **target}
    one, two, four, none = sizes(loaded(project, "fckmeans", ["OUTPUT"], **given)["OUTPUT"])
    assert (two, four) == pytest.approx((2 * one, 4 * one))
    assert 0 < none < one


def test_weights_with_decimal_commas_size_the_dots(project, tmp_path):
    rows = ["lon;lat;people", "15,0;45,1;100,0", "15,1;45,1;400", "15,2;45,1;1.600,0"]
    (table := tmp_path / "homes.csv").write_text("\n".join(rows))
    given = {"INPUT": str(table), "WEIGHT_FIELD": "people", "MEASURE": 0}
    one, two, four = sizes(loaded(project, "fckmeans", ["OUTPUT"], **given)["OUTPUT"])
    assert (two, four) == pytest.approx((2 * one, 4 * one))


def test_polygons_hide_no_line_in_any_order(project):
    demand = boxes((-200, -300, 2200, 300))
    outputs = ["OUTPUT_ALL_CENTERS", "OUTPUT_LINES", "OUTPUT", "OUTPUT_AREAS"]
    layers = loaded(project, "fckmeans", outputs, INPUT=demand, NEW_COUNT=0)
    stack = [node.layer() for node in project.layerTreeRoot().findLayers()]
    assert stack == list(layers.values())
    for order in (stack, stack[::-1]):
        picture = drawn(order).renderedImage()
        on, off = (
            min(picture.pixelColor(400, y + i).lightness() for i in (-1, 0)) for y in (400, 390)
        )
        assert on < off - 15


def test_a_center_shows_through_dense_demand_that_is_reopened_above_it(project):
    crowd = layer(np.random.default_rng(0).uniform(-100, 100, (2000, 2)))
    centers, demand = loaded(project, "fckmeans", OUTPUTS[1:3], INPUT=crowd, NEW_COUNT=0).values()
    picture = drawn([demand, centers], -2500, 2500).renderedImage()
    across = [picture.pixelColor(x, 400).lightness() for x in range(388, 412)]
    assert max(across) - min(across) > 30


def test_a_spreadsheet_is_loaded_without_a_style(project, tmp_path):
    given = {"OUTPUT": str(tmp_path / "demand.csv"), "SERVICE_DISTANCE": 5}
    assert loaded(project, "locate", ["OUTPUT"], **given)["OUTPUT"].renderer() is None


def test_a_style_finds_fields_whose_case_a_database_has_changed():
    points = np.array([(0.0, 0.0), (1000.0, 0.0)])
    shown = layer(points, cluster_id=[0, 1], center=["Depot", "New 1"])
    build_centers_style(Legend(["Depot", "New 1"], points, 1), existing=True).apply(shown)
    found = colours(shown, "cluster_id")
    assert found[0] in PALE
    assert found[1] in STRONG
    assert labels_on_map([shown]) == ["Depot", "New 1"]


@pytest.mark.parametrize("beside_new", [True, False])
def test_the_legend_lists_a_new_center_once(project, beside_new):
    model = QgsLayerTreeModel(project.layerTreeRoot())
    outputs = ["OUTPUT_ALL_CENTERS", *["OUTPUT_NEW_CENTERS"] * beside_new]
    layers = loaded(project, "fckmeans", outputs)
    nodes = project.layerTreeRoot().findLayers()
    entries = [each.data(0) for node in nodes for each in model.layerLegendNodes(node)]
    assert sorted(entries) == ["Fixed 1", "New 1"]
    assert len(layers["OUTPUT_ALL_CENTERS"].renderer().categories()) == 2
