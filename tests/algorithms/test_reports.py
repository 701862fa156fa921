"""What the reports say."""

import re
from html import unescape

import pytest

from fckmeans.tests.algorithms.city import CITY_SITES
from fckmeans.tests.geometries import box
from fckmeans.tests.helpers import (
    CITY,
    COVERAGE,
    FOUR_HOMES,
    LONGEST_TRIP,
    SAMPLE,
    SERVE_WHAT_FITS,
    SQUARED_DISTANCE,
    TOTAL_DISTANCE,
    WITH_WEIGHTS,
    depots,
    layer,
    run,
    run_case,
)
from fckmeans.tests.reports import AWKWARD, rows, section, texts


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_every_report_leads_with_the_answer_and_ends_with_the_settings(name, report):
    fixed = {"FIXED": depots(title=[AWKWARD]), "FIXED_NAME_FIELD": "title"}
    _, page = report(name, run_case, INPUT=layer(FOUR_HOMES, name=AWKWARD), **fixed, SEED=42)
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
    _, page = report("kmeans", INPUT=layer(FOUR_HOMES, w=[1, 1, 3, 3]), WEIGHT_FIELD="w")
    assert texts("p", section(page, "Where to build")) == ["The busiest first."]
    assert rows(page, "Where to build") == [
        ["New 1", "501000, 5000000", "6", "75%"],
        ["New 2", "500000, 5000000", "2", "25%"],
    ]


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_the_total_demand_and_every_warning_are_in_the_report(name, report):
    demand = layer([*FOUR_HOMES, None, (5, 5)], name=AWKWARD, w=[1, 2, 3, 4, 775, None])
    answer, page = report(name, run_case, INPUT=demand, WEIGHT_FIELD="w", OUTPUT_ROADS="memory:")
    # The third warning arises while the outputs are written.
    assert len(answer.log.warnings) >= (3 if name == "locate" else 2)
    assert texts("li", section(page, "Warnings")) == answer.log.warnings
    assert "Total demand: 10 (“w”), in 5 features" in page
    assert "A further 775 has no location" in page


def test_the_headline_tells_close_figures_apart_and_names_a_change_in_who_is_served(report):
    demand = layer([(-1000, 0), (1000, 0), (0, 1000)], w=[1000, 1000, 1])
    sites = {"CANDIDATES": depots([(0, 1000)]), "WEIGHT_FIELD": "w"}
    assert "goes from 1 km to 0.9995 km." in report("locate", INPUT=demand, **sites)[1]
    assert (
        "stays at 10 m."
        in report("locate", INPUT=layer(FOUR_HOMES[:2]), CANDIDATES=depots([(0, 99)]))[1]
    )
    _, page = report("locate", CAPACITY=2, SHORTFALL=SERVE_WHAT_FITS)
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


@pytest.mark.parametrize("aim", [TOTAL_DISTANCE, SQUARED_DISTANCE, COVERAGE, LONGEST_TRIP])
def test_coverage_is_in_the_headline_whatever_the_aim(aim, reported):
    given = {**SAMPLE, **CITY_SITES, "OBJECTIVE": aim, "SERVICE_DISTANCE": 2000}
    answer, headline, _ = reported("locate", **given)
    shares = (f"{100 * answer[name]:.3g}%" for name in ("COVERED_BEFORE", "COVERED"))
    assert "share of the demand within 2 km goes from {} to {}.".format(*shares) in headline


@pytest.mark.parametrize("name", ["locate", "howmany", "fckmeans"])
def test_the_title_names_the_page_and_stays_text(name, report):
    title = f"</title>{AWKWARD}"
    answer, page = report(name, REPORT_TITLE=title)
    assert unescape(re.search("<title>(.*?)</title>", answer.page)[1]) == title
    assert unescape(re.search("<p>(.*?)</p>", page)[1]) == title


def test_features_without_demand_raise_no_warning_and_positions_have_one_form(report):
    def warnings_for(people):
        homes = layer(
            [(10, 50), (10.001, 50), (10.1234567, 50.7654321), None], "EPSG:4326", people=people
        )
        road = layer(["LINESTRING(10 50, 10.001 50)"], "EPSG:4326", "roads", "LineString")
        given = {"INPUT": homes, "WEIGHT_FIELD": "people", "NETWORK": road, "NEW_COUNT": 0}
        _, page = report("locate", run, **given, FIXED=depots([(10, 50)], "EPSG:4326"))
        return " ".join(re.findall("<li>([^<]+)</li>", page))

    assert not warnings_for([1, 1, 0, 0])
    assert "feature 3 at (50.76543, 10.12346)" in warnings_for([1, 1, 1, 0])
