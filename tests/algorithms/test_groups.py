"""Figures by group, from a field of the demand or from zones."""

import re
from html import unescape

import numpy as np
import pytest
from qgis.core import QgsVectorLayer

from fckmeans.tests.geometries import box, polygon
from fckmeans.tests.helpers import (
    FOUR_HOMES,
    ORIGIN,
    PLACING,
    SERVE_WHAT_FITS,
    UTM,
    case_terms,
    depots,
    layer,
    refusal_by,
    run,
    transformed,
)
from fckmeans.tests.rasters import geotiff
from fckmeans.tests.styles import symbols

FIELDS = ("DEMAND", "MEAN_DIST", "MEAN_OLD", "MAX_DIST", "COVERED", "COV_OLD", "UNSERVED")


def strip(west, east):
    return box(west, -100, east, 100)


def zones(crs=UTM, **shapes):
    made = layer(list(shapes.values()), crs, "districts", "Polygon", district=list(shapes))
    return {"ZONES": made, "ZONE_NAME_FIELD": "district"}


def plan(name="locate", **changes):
    given = {
        "INPUT": layer(FOUR_HOMES),
        "FIXED": depots(),
        "MEASURE": 1,
        "OUTPUT_GROUPS": "memory:",
    }
    return run(name, **{**given, **changes})


def by_group(answer, field="DEMAND"):
    return dict(zip(*(answer.column(each, "OUTPUT_GROUPS") for each in ("GROUP", field))))


@pytest.mark.parametrize("name", [*PLACING, "kmeans", "reorganize", "evaluate"])
def test_every_algorithm_with_a_plan_has_groups(name):
    answer = plan(name, **case_terms(name), **zones(West=strip(-50, 50), East=strip(900, 1100)))
    assert by_group(answer, "MEAN_DIST") == pytest.approx({"West": 10, "East": 10})
    assert [shape.area() for shape in answer.shapes("OUTPUT_GROUPS")] == [20_000, 40_000]


def test_each_figure_is_that_of_the_groups_own_features():
    rng = np.random.default_rng(0)
    xy, people, ward = (
        rng.uniform(0, 1000, (200, 2)),
        rng.integers(0, 9, 200),
        rng.integers(8, 12, 200),
    )
    demand = layer(xy.tolist(), people=people.tolist(), ward=[f"Ward {each}" for each in ward])
    answer = plan(INPUT=demand, WEIGHT_FIELD="people", GROUP_FIELD="ward", SERVICE_DISTANCE=400)
    today = np.hypot(*xy.T)
    after = np.minimum(today, np.hypot(*(xy - answer.xy()).T))
    assert list(by_group(answer)) == ["Ward 8", "Ward 9", "Ward 10", "Ward 11"]
    for number in range(8, 12):
        own = people * (ward == number)
        means = [own @ each / own.sum() for each in (after, today, after <= 400, today <= 400)]
        expected = [own.sum(), *means[:2], after[own > 0].max(), *means[2:], 0]
        assert [by_group(answer, each)[f"Ward {number}"] for each in FIELDS] == pytest.approx(
            expected
        )


def test_demand_without_a_group_or_a_location_is_counted():
    demand = layer([*FOUR_HOMES, None], people=[1, 2, 4, 8, 16], ward=["a", " a", None, "", "a"])
    given = {"INPUT": demand, "WEIGHT_FIELD": "people"}
    answer = plan(**given, GROUP_FIELD="ward")
    assert by_group(answer) == {"a": 19, None: 12}
    assert by_group(answer, "UNSERVED") == {"a": 16, None: 0}
    answer = plan(**given, **zones(West=strip(-50, 50), Empty=strip(200, 300)))
    assert by_group(answer) == {"West": 3, "Empty": 0, None: 28}
    assert by_group(answer, "MEAN_DIST")["Empty"] is None
    assert answer.shapes("OUTPUT_GROUPS")[-1].isNull()


def test_a_point_on_a_border_is_in_one_zone_and_is_no_overlap():
    grid = [(x, y) for x in range(0, 201, 50) for y in range(-100, 101, 50)]
    answer = plan(INPUT=layer(grid), **zones(Small=strip(0, 50), Large=strip(50, 200)))
    assert by_group(answer) == {"Small": 10, "Large": 15}
    assert not answer.warnings


@pytest.mark.parametrize("step", [1, -1])
def test_of_overlapping_zones_the_smallest_counts(step):
    shapes = [("County", strip(-50, 2000)), ("City", strip(900, 1000))][::step]
    answer = plan(**zones(**dict(shapes)))
    assert by_group(answer) == {"County": 3, "City": 1}
    assert "overlap where there is a demand of 1 (25%)" in answer.warnings


def test_polygons_of_one_name_are_one_zone():
    islands = layer(
        [strip(-50, 0), strip(0, 50), strip(900, 1000)],
        UTM,
        "islands",
        "Polygon",
        name_=["A", "B", "A"],
    )
    assert by_group(plan(ZONES=islands, ZONE_NAME_FIELD="name_")) == {"A": 2, "B": 1, None: 1}
    assert by_group(plan(ZONES=islands)) == {"1": 1, "2": 1, "3": 1, None: 1}


def test_zones_may_have_another_crs():
    corners = ORIGIN + np.array([(900, -50), (1100, -50), (1100, 50), (900, 50)])
    east = polygon(transformed(corners, UTM, "EPSG:4326"), origin=0)
    answer = plan(**zones("EPSG:4326", East=east))
    assert by_group(answer) == {"East": 2, None: 2}
    assert answer.layer("OUTPUT_GROUPS").crs().authid() == "EPSG:4326"


def test_demand_that_the_zones_crs_cannot_show_is_in_no_zone():
    near = transformed(ORIGIN + np.array(FOUR_HOMES), UTM, "EPSG:4326").tolist()
    demand = layer([(105, 0), *near, (-75, 1)], "EPSG:4326")
    assert by_group(plan(INPUT=demand, MEASURE=0, **zones(West=strip(-50, 50)))) == {
        "West": 2,
        None: 4,
    }


def test_spread_demand_counts_by_its_shares(tmp_path):
    halves = zones(West=box(0, -600, 250, 600), East=box(250, -600, 1000, 600))
    tract = layer([box(0, -500, 1000, 500)], kind="Polygon", people=[1000])
    cell = geotiff(tmp_path / "cell.tif", [[1000]], (0, 500), 1000)
    for demand in (
        {"INPUT": tract, "WEIGHT_FIELD": "people"},
        {"INPUT": None, "INPUT_RASTER": cell},
    ):
        assert by_group(plan(**demand, **halves)) == pytest.approx(
            {"West": 250, "East": 750}, abs=3
        )


def test_ragged_districts_that_are_their_own_zones_lose_nobody():
    teeth = [(500 + 30 * (at % 2), y) for at, y in enumerate(np.linspace(0, 1000, 701))]
    west, east = (polygon([(x, 0), *teeth, (x, 1000)]) for x in (0, 1000))
    districts = layer([west, east], kind="Polygon", people=[100, 900])
    answer = plan(INPUT=districts, WEIGHT_FIELD="people", ZONES=districts)
    assert by_group(answer) == {"1": 100, "2": 900}


def text_of(report):
    page = report.read_text(encoding="utf-8").split("Who gains", 1)[1].split("</section>")[0]
    return unescape(re.sub("<[^>]+>", "|", page))


def test_the_report_says_who_gains_and_who_is_worst_off(tmp_path):
    demand = layer(
        [(10, 0), (1000, 0), (0, 300)], people=[5, 5, 1], ward=["Old", "<b>East", "North"]
    )
    report = tmp_path / "report.html"
    plan(INPUT=demand, WEIGHT_FIELD="people", GROUP_FIELD="ward", OUTPUT_HTML_FILE=str(report))
    text = text_of(report)
    assert "“<b>East” gains most: its mean distance goes from 1 km to 0 m." in text
    assert "“North” is worst off: its mean distance is 300 m." in text
    assert text.index("|North|") < text.index("|Old|") < text.index("|<b>East|")


def test_a_closure_names_who_loses_and_a_shortfall_who_is_left_out():
    demand = layer(FOUR_HOMES, people=[3, 3, 1, 1], ward=["West", "West", "East", "East"])
    given = {
        "INPUT": demand,
        "WEIGHT_FIELD": "people",
        "GROUP_FIELD": "ward",
        "FIXED": depots([(0, 0), (1000, 0)]),
    }
    assert (
        "“East” loses most: its mean distance goes from 10 m to 1 km."
        in plan("reorganize", **given).log.lines
    )
    short = plan("reorganize", **given, CAPACITY=7, SHORTFALL=SERVE_WHAT_FITS)
    assert "“East” loses most: its share without a center goes from 0% to 50%." in short.log.lines
    assert by_group(short, "UNSERVED") == {"East": 1, "West": 0}


@pytest.mark.parametrize("distance", [None, 100])
def test_the_saved_style_is_darker_where_people_are_worse_off(distance, tmp_path):
    shapes = zones(West=strip(-50, 50), East=strip(900, 1100), Empty=strip(200, 300))
    target = str(tmp_path / "groups.shp")
    plan(NEW_COUNT=0, SERVICE_DISTANCE=distance, OUTPUT_GROUPS=target, **shapes)
    west, east, empty = (symbol.color() for _, symbol in symbols(QgsVectorLayer(target)))
    assert west.lightness() > east.lightness()
    assert empty.alpha() == 0


def test_refusals_name_their_cause(tmp_path):
    west = zones(West=strip(-50, 50))
    for words, changes in [
        ("Both “Group field” (GROUP_FIELD) and “Zones”", {**west, "GROUP_FIELD": "a"}),
        ("has no field “ward”", {"GROUP_FIELD": "ward"}),
        ("“Zone name” is given, but no “Zones”", {"ZONE_NAME_FIELD": "district"}),
        ("No demand lies in any zone of “districts”", zones(Far=strip(5000, 6000))),
        ("has no polygons", {"ZONES": layer([], kind="Polygon")}),
        (
            "needs “Group field” (GROUP_FIELD) or “Zones”",
            {"OUTPUT_GROUPS": str(tmp_path / "a.csv")},
        ),
    ]:
        assert words in refusal_by(plan, **changes)
