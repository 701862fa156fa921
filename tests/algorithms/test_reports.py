"""What the reports say. How they look in a browser is in test_report_pages.py."""

import re
from base64 import b64decode
from html import unescape

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop
from qgis.PyQt.QtGui import QColor, QImage

from fckmeans.tests.helpers import (
    CITY,
    ORIGIN,
    SAMPLE,
    SQUARED_DISTANCE,
    WITH_WEIGHTS,
    B,
    Log,
    depots,
    layer,
    run,
    run_base_case,
    run_case,
)

AWKWARD = "</script><b>\"x'&"


@pytest.fixture
def report(tmp_path):
    """Runs an algorithm, and gives its answer and the body of its report."""

    def make(name, runner=run_base_case, **parameters):
        path = tmp_path / "report.html"
        answer = runner(name, **parameters, OUTPUT_HTML_FILE=str(path))
        assert answer["OUTPUT_HTML_FILE"] == str(path)
        return answer, path.read_text(encoding="utf-8").split("<body>")[-1]

    return make


def box(left, bottom, right, top):
    (x0, y0), (x1, y1) = ORIGIN + np.array([(left, bottom), (right, top)])
    return f"Polygon(({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))"


def texts(tag, markup):
    found = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", markup, re.DOTALL)
    return [unescape(re.sub("<[^>]*>", "", each)) for each in found]


def section(page, heading):
    return page.split(f"<h2>{heading}</h2>")[1].split("</section>")[0]


def rows(page, heading):
    return [texts("td", row) for row in section(page, heading).split("<tr ")[1:]]


def picture(page):
    return QImage.fromData(b64decode(re.search('base64,([^"]*)', page)[1]))


def painted(page):
    """The share of the map's pixels that differ from its corner."""
    pixels = colours_in(picture(page))
    return np.mean(pixels != pixels[0, 0])


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_every_report_leads_with_the_answer_and_ends_with_the_settings(name, report):
    fixed = {"FIXED": depots(title=[AWKWARD]), "FIXED_NAME_FIELD": "title"}
    _, page = report(name, run_case, INPUT=layer(B, name=AWKWARD), **fixed, SEED=42)
    (headline,) = texts("h1", page)
    assert re.search(r"(10 m|0%).*\.$", headline)
    assert "SSE" not in headline
    assert ["Random seed", "SEED", "42"] in rows(page, "How to repeat this run")
    assert texts("h2", page)[-1] == "How to repeat this run"
    assert "<b>" not in page
    assert f"Total demand: 4, one for each feature of “{AWKWARD}”." in texts("header", page)[0]
    assert not re.search(r' (src|href)="(?!data:)', page)
    assert "Warnings" not in texts("h2", page)


@pytest.mark.parametrize("name", ["locate", "fckmeans", "howmany"])
def test_the_sites_come_first_in_order_with_coordinates_and_gains(name, report):
    demand = layer([(0, 0), (1000, 0), (0, -9000)], w=[5, 4, 1])
    given = {"INPUT": demand, "WEIGHT_FIELD": "w", "NEW_COUNT": 2, "MAX_NEW_COUNT": 2}
    if name == "howmany":
        given |= {"SERVICE_DISTANCE": 1, "OBJECTIVE": SQUARED_DISTANCE}
    _, page = report(name, **given)
    assert texts("h2", page)[0] == "Where to build"
    far, near = rows(page, "Where to build")
    assert far[1:] == ["step 1", "500000, 4991000", "the mean trip gets 900 m shorter", "1", "10%"]
    assert near[1:] == ["step 2", "501000, 5000000", "the mean trip gets 400 m shorter", "4", "40%"]


def test_coordinates_on_the_ground_are_those_of_the_layer_latitude_first(report):
    answer, page = report("locate", run, **SAMPLE, NEW_COUNT=3)
    fields = (
        answer.column(each, "OUTPUT_NEW_CENTERS") for each in ("RANK", "CENTER", "LAT", "LON")
    )
    assert [row[:3] for row in rows(page, "Where to build")] == [
        [name, f"step {rank}", f"{lat:.5f}, {lon:.5f}"]
        for rank, name, lat, lon in sorted(zip(*fields))
    ]


def test_what_closes_comes_first_with_its_place_and_harm(report):
    fixed = depots([(0, 0), (1000, 0)], title=["West", "East"])
    demand = layer([(0, 0), (1000, 0)], w=[3, 1])
    given = {"INPUT": demand, "WEIGHT_FIELD": "w", "FIXED": fixed, "FIXED_NAME_FIELD": "title"}
    _, page = report("reorganize", **given, OBJECTIVE=SQUARED_DISTANCE)
    assert texts("h2", page)[0] == "What closes"
    assert rows(page, "What closes") == [
        ["East", "501000, 5000000", "1", "the mean trip gets 250 m longer", "West (100%)"]
    ]
    assert {"East", "West"} <= set(texts("text", page))


def test_a_long_list_goes_on_at_the_end_and_the_busiest_are_the_busiest(report):
    demand = layer([(100 * i, 0) for i in range(40)], w=list(range(1, 41)))
    _, page = report("kmeans", INPUT=demand, WEIGHT_FIELD="w", CLUSTERS=40)
    first, rest = rows(page, "Where to build"), rows(page, "Where to build, continued")
    assert f"The first {len(first)} of 40" in page
    assert [row[1] for row in first + rest] == [f"step {rank}" for rank in range(1, 41)]
    assert "The 20 busiest of 40 centers." in page
    assert [int(row[1]) for row in rows(page, "Each center&#x27;s load")] == list(range(40, 20, -1))


def test_a_large_clustering_is_listed_by_demand_and_claims_no_order(report, monkeypatch):
    monkeypatch.setattr("fckmeans.algorithms.reports.placement_page.MOST_RANKED", 7)
    _, page = report("kmeans", INPUT=layer(B, w=[1, 1, 3, 3]), WEIGHT_FIELD="w")
    assert texts("p", section(page, "Where to build")) == ["The busiest first."]
    assert rows(page, "Where to build") == [
        ["New 1", "501000, 5000000", "6", "75%"],
        ["New 2", "500000, 5000000", "2", "25%"],
    ]


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_the_total_demand_and_every_warning_are_in_the_report(name, report):
    demand = layer([*B, None, (5, 5)], name=AWKWARD, w=[1, 2, 3, 4, 775, None])
    answer, page = report(name, run_case, INPUT=demand, WEIGHT_FIELD="w", OUTPUT_ROADS="memory:")
    assert len(answer.log.warnings) >= (3 if name == "locate" else 2)  # the third is from writing
    assert texts("li", section(page, "Warnings")) == answer.log.warnings
    assert "Total demand: 10 (“w”), in 5 features" in page
    assert "A further 775 has no location" in page


def test_the_headline_tells_close_figures_apart_and_names_a_change_in_who_is_served(report):
    demand = layer([(-1000, 0), (1000, 0), (0, 1000)], w=[1000, 1000, 1])
    sites = {"CANDIDATES": depots([(0, 1000)]), "WEIGHT_FIELD": "w"}
    assert "goes from 1 km to 0.9995 km." in report("locate", INPUT=demand, **sites)[1]
    assert "stays at 10 m." in report("locate", INPUT=layer(B[:2]), CANDIDATES=depots([(0, 99)]))[1]
    _, page = report("locate", CAPACITY=2, SHORTFALL=1)
    assert texts("h1", page)[0].startswith(
        "With 1 new center, the demand served goes from 2 (50%) to 4 (100%)."
    )


def test_only_settings_that_played_a_part_are_listed(report):
    def listed(name, **given):
        page = report(name, run, **SAMPLE, **given)[1]
        return {row[1] for row in rows(page, "How to repeat this run")}

    by_road = {"TRAVEL_MODE", "STRATEGY", "TOLERANCE", "POINT_TOLERANCE"}
    assert not listed("locate") & {*by_road, "SHORTFALL", "SPREAD"}
    assert "TARGET_SHARE" not in listed("howmany", MAX_NEW_COUNT=1)
    assert "TARGET_SHARE" in listed("howmany", MAX_NEW_COUNT=1, SERVICE_DISTANCE=3000)
    roads = listed("locate", NETWORK=f"{CITY}|layername=streets", DEFAULT_SPEED=9, CAPACITY=1e6)
    assert {*by_road, "SHORTFALL"} <= roads
    assert "DEFAULT_SPEED" not in roads


def test_the_map_has_the_roads_and_the_outlines(report):
    street = layer(["LineString(499000 5000000, 502000 5000000)"], kind="LineString")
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
    north = layer([box(-900, 0, 2000, 2000)], kind="Polygon")
    _, page = report("locate", MEASURE=measure, **{area: north})
    image = picture(page)
    top, bottom = (image.pixelColor(700, y).name() for y in (30, image.height() - 30))
    assert (bottom, top)[hatched] == "#ffffff" != (top, bottom)[hatched]
    assert "Off limits" in section(page, "Map")


@pytest.mark.parametrize("name", ["locate", "howmany", "compare"])
def test_spread_demand_is_said_to_be_so_and_counts_in_features(name, report):
    shapes = layer([box(0, 0, 900, 900), box(900, 0, 1800, 900)], kind="Polygon", w=[30, 10])
    answer, page = report(name, INPUT=shapes, WEIGHT_FIELD="w")
    (said,) = [line for line in answer.log.lines if "spread evenly over them: 2, as" in line]
    assert f"Total demand: 40 (“w”), in 2 features of “demand”. {said}" in page
    assert "spread evenly over them" not in report(name, INPUT=shapes, SPREAD=1)[1]


def test_what_no_site_covers_counts_in_features_and_by_the_share_left_out(report):
    shapes = layer([box(0, 0, 1000, 10), box(0, 10, 100, 20)], kind="Polygon", w=[80, 20])
    given = {"INPUT": shapes, "WEIGHT_FIELD": "w", "CANDIDATES": depots([(10, 0)])}
    _, page = report("howmany", **given, SERVICE_DISTANCE=490)
    share, count = re.search(r"open, ([\d.]+)% would be covered.*?: (\d+), namely", page).groups()
    assert (float(share), count) == (pytest.approx(60, abs=1), "1")


def test_the_map_of_a_far_flung_study_has_no_scale_bar(report):
    def bar(*places):
        page = report("kmeans", run, INPUT=layer(places, "EPSG:4326"), CLUSTERS=1)[1]
        return 'class="scale"' in page

    assert bar((179.9, -17), (-179.9, -17))
    assert not bar((-74, 41), (29, 41), (151, -34))


def colours_in(image):
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint32)
    return pixels.reshape(image.height(), image.width())


def centers_on(page):
    """The picture of the centers on the wide map, and where each center's name is on it."""
    svg = re.search('<svg class="wide".*?</svg>', page, re.DOTALL)[0]
    found = re.findall(r'cx="(\d+)" cy="(\d+)" r="7"><title>(.*?)<', svg, re.DOTALL)
    return picture(svg), {unescape(name): (2 * int(x), 2 * int(y)) for x, y, name in found}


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
        return texts("li", section(report("locate", **given)[1], "Map"))

    assert key() == key(SERVICE_DISTANCE=50) == ["New", "Existing"]
    assert key(SERVICE_DISTANCE=5) == ["New", "Existing", "Beyond 5 m"]
    assert key(CAPACITY=1, SHORTFALL=1) == ["New", "Existing", "No center"]


def test_a_background_task_draws_the_map_that_the_main_thread_does(report, tmp_path):
    path, context, log = tmp_path / "task.html", QgsProcessingContext(), Log()
    algorithm = QgsApplication.processingRegistry().algorithmById("fckmeans:locate")
    given = {**SAMPLE, "NETWORK": f"{CITY}|layername=streets", "OUTPUT": "memory:"}
    given |= {"OUTPUT_NEW_CENTERS": "memory:"}
    task = QgsProcessingAlgRunnerTask(
        algorithm, {**given, "OUTPUT_HTML_FILE": str(path)}, context, log
    )
    loop = QEventLoop()
    task.executed.connect(loop.quit)
    QgsApplication.taskManager().addTask(task)
    loop.exec()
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
