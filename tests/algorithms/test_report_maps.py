"""What a report's map shows."""

import re
from html import unescape

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from fckmeans.algorithms.reports.maps import coverage
from fckmeans.tests.geometries import boxes, roads
from fckmeans.tests.helpers import (
    CITY,
    COVERAGE,
    SAMPLE,
    SERVE_WHAT_FITS,
    Log,
    depots,
    finish,
    layer,
    run,
)
from fckmeans.tests.reports import (
    AWKWARD,
    colours_in,
    map_key,
    picture,
    section,
    share_painted,
    texts,
)


def painted(page):
    """The share of the map's pixels that differ from its corner."""
    pixels = colours_in(picture(page))
    return np.mean(pixels != pixels[0, 0])


def centers_on(page):
    """The picture of the centers on the wide map, and where each center's name is on it."""
    svg = re.search('<svg class="wide".*?</svg>', page, re.DOTALL)[0]
    found = re.findall(r'cx="(\d+)" cy="(\d+)" r="7"><title>(.*?)<', svg, re.DOTALL)
    return picture(svg), {unescape(name): (2 * int(x), 2 * int(y)) for x, y, name in found}


def test_the_map_has_the_roads_and_the_outlines(report):
    street = roads([(-1000, 0), (2000, 0)])
    bare, by_road = report("locate")[1], report("locate", NETWORK=street)[1]
    assert painted(by_road) > painted(bare) + 0.0005
    assert ("Roads" in section(bare, "Map"), "Roads" in section(by_road, "Map")) == (False, True)
    districts = {"INPUT": f"{CITY}|layername=districts", "SPREAD": 1}
    assert painted(report("locate", run, **{**SAMPLE, **districts})[1]) > 0.3


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        ("CurvePolygon", "CurvePolygon(CircularString(0 0, 9 0, 0 0))"),
        ("PolygonZ", "PolygonZ((0 0 1, 9 0 1, 9 9 1, 0 9 1, 0 0 1))"),
        (
            "GeometryCollection",
            "GeometryCollection(Point(1 1), Polygon((0 0, 9 0, 9 9, 0 9, 0 0)))",
        ),
    ],
)
def test_the_map_outlines_polygons_of_any_kind(kind, shape, report):
    demand = layer([shape], "EPSG:4326", kind=kind)
    _, page = report("kmeans", run, INPUT=demand, CLUSTERS=1, SPREAD=1)
    assert painted(page) > 0.4


@pytest.mark.parametrize(
    ("crs", "points"),
    [("", [(0, 0), (1, 1)]), ("", [(0, 0), (1e-3, 0)]), ("EPSG:2263", [(1e6, 2e5)])],
)
def test_the_map_shows_a_plane_of_small_numbers_and_a_single_point(crs, points, report):
    _, page = report("kmeans", INPUT=layer(points, crs), FIXED=None, CLUSTERS=1)
    assert painted(page) > 0
    assert set(texts("text", page)) == {"New 1"}


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize(("area", "hatched"), [("EXCLUDED_AREA", 0), ("ALLOWED_AREA", 1)])
def test_the_map_hatches_the_ground_that_is_off_limits(area, hatched, measure, report):
    north = boxes((-900, 0, 2000, 2000))
    _, page = report("locate", MEASURE=measure, **{area: north})
    image = picture(page)
    top, bottom = (image.pixelColor(700, y).name() for y in (30, image.height() - 30))
    assert (bottom, top)[hatched] == "#ffffff" != (top, bottom)[hatched]
    assert "Off limits" in section(page, "Map")


def test_the_map_of_a_far_flung_study_has_no_scale_bar(report):
    def bar(*places):
        page = report("kmeans", run, INPUT=layer(places, "EPSG:4326"), CLUSTERS=1)[1]
        return 'class="scale"' in page

    assert bar((179.9, -17), (-179.9, -17))
    assert not bar((-74, 41), (29, 41), (151, -34))


def test_the_map_draws_each_center_where_its_name_pops_up_in_the_colour_of_its_layer(
    report, tmp_path
):
    name, path = f"{AWKWARD} [% 1 + 1 %] and a long tail", str(tmp_path / "centers.gpkg")
    given = {"FIXED": depots(title=[name]), "FIXED_NAME_FIELD": "title"}
    _, page = report("locate", **given, OUTPUT_ALL_CENTERS=path)
    image, spots = centers_on(page)
    saved = QgsVectorLayer(path)
    expected = {
        each.label(): each.symbol().color().name() for each in saved.renderer().categories()
    }
    assert spots.keys() == expected.keys() == {name, "New 1"}
    for center, (x, y) in spots.items():
        around = colours_in(image)[y - 12 : y + 12, x - 12 : x + 12]
        assert QColor(expected[center]).rgba() in around
    assert set(texts("text", page)) == {"New 1", name[:23] + "…"}


@pytest.mark.parametrize(
    ("west", "east"),
    [((179.9, -17), (-179.9, -17)), ((-120, 40), (140, -30)), ((-30, 88), (60, 88))],
)
def test_west_is_left_across_the_antimeridian_around_the_world_and_at_a_pole(report, west, east):
    ends = layer([west, east], "EPSG:4326", title=["West", "East"])
    _, page = report("evaluate", run, INPUT=ends, FIXED=ends, FIXED_NAME_FIELD="title")
    image, spots = centers_on(page)
    assert spots["West"][0] < 0.15 * image.width() < 0.85 * image.width() < spots["East"][0]
    demand = picture(page)
    for x, y in np.array(list(spots.values())) * demand.width() / image.width():
        assert demand.pixelColor(round(x), round(y)).name() != "#ffffff"


def test_the_scale_bar_is_as_long_as_it_says(report):
    _, page = report("locate")
    image, spots = centers_on(page)
    share, metres = re.search(r'class="scale" style="width:([\d.]+)%">(\d+) m<', page).groups()
    kilometre = spots["New 1"][0] - spots["Fixed 1"][0]
    assert float(share) / 100 * image.width() == pytest.approx(
        int(metres) / 1000 * kilometre, abs=2
    )


def test_the_key_names_only_what_the_map_has(report):
    def key(**given):
        return map_key(report("locate", **given)[1])

    assert key() == key(SERVICE_DISTANCE=50) == ["New", "Existing"]
    assert key(SERVICE_DISTANCE=5) == ["New", "Existing", "Beyond 5 m"]
    assert key(CAPACITY=1, SHORTFALL=SERVE_WHAT_FITS) == ["New", "Existing", "No center"]


def test_a_background_task_draws_the_map_that_the_main_thread_does(report, tmp_path):
    path, context, log = tmp_path / "task.html", QgsProcessingContext(), Log()
    algorithm = QgsApplication.processingRegistry().algorithmById("fckmeans:locate")
    given = {**SAMPLE, "NETWORK": f"{CITY}|layername=streets", "OUTPUT": "memory:"}
    given |= {"OUTPUT_NEW_CENTERS": "memory:"}
    task = QgsProcessingAlgRunnerTask(
        algorithm, {**given, "OUTPUT_HTML_FILE": str(path)}, context, log
    )
    finish(task)
    expected = section(report("locate", run, **given)[1], "Map")
    assert section(path.read_text(encoding="utf-8"), "Map") == expected


def test_the_page_does_not_grow_with_the_demand(report):
    sizes = []
    for count in (30_000, 90_000):
        corners = np.random.default_rng(0).uniform(0, 9000, (count, 2))
        shapes = [f"Polygon(({x} {y}, {x + 9} {y}, {x} {y + 9}, {x} {y}))" for x, y in corners]
        demand = layer(shapes, "EPSG:3857", kind="Polygon")
        page = report("kmeans", INPUT=demand, OUTPUT=None, SPREAD=1, SEARCH=2)[1]
        sizes.append(len(page))
    assert sizes[1] < min(1.3 * sizes[0], 2_000_000)


def test_the_map_of_coverage_shows_who_gains_who_loses_and_who_is_left_out(report):
    demand = layer([(0, 0), (500, 0), (1000, 0), (500, 500)], people=[9, 2, 8, 1])
    given = {
        "INPUT": demand,
        "WEIGHT_FIELD": "people",
        "OBJECTIVE": COVERAGE,
        "SERVICE_DISTANCE": 100,
    }
    _, page = report("reorganize", run, **given, FIXED=depots([(0, 0), (500, 0)]), NEW_COUNT=1)
    kinds = ["No longer covered", "Newly covered", "Still beyond 100 m", "Covered today too"]
    assert map_key(page)[-4:] == kinds
    colours = (coverage.UNCHANGED, coverage.LOST, coverage.GAINED, coverage.LEFT_OUT)
    areas = np.array([share_painted(colour, page) for colour in colours])
    assert 20 * areas / areas.sum() == pytest.approx([9, 2, 8, 1], abs=0.5)
    assert "8 more are covered" in page
    assert "2 fewer are covered" in page
