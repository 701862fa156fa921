"""Answers that an analyst would sign, on the sample city and the like."""

import html
import re
from itertools import combinations

import numpy as np
import pytest
from qgis.core import QgsFeature, QgsFeatureRequest, QgsGeometry, QgsVectorLayer

from fckmeans.algorithms.parameters.inputs import Mode
from fckmeans.core.analysis import change
from fckmeans.tests.helpers import (
    CITY,
    COVERAGE,
    LONGEST_TRIP,
    SAMPLE,
    SQUARED_DISTANCE,
    TOTAL_DISTANCE,
    depots,
    layer,
    run,
)

SERVE_WHAT_FITS = 1
SITES = {"CANDIDATES": f"{CITY}|layername=sites", "CANDIDATE_NAME_FIELD": "name"}


def city(table):
    return QgsVectorLayer(f"{CITY}|layername={table}").materialize(QgsFeatureRequest())


def xy(source):
    return np.array([[*each.geometry().asPoint()] for each in source.getFeatures()])


def people():
    return np.array([each["people"] for each in city("homes").getFeatures()], float)


def with_more(table, wkt, **values):
    extended = city(table)
    feature = QgsFeature(extended.fields())
    feature.setGeometry(QgsGeometry.fromWkt(wkt))
    for name, value in values.items():
        feature[name] = value
    assert extended.dataProvider().addFeatures([feature])[0]
    return extended


def with_island(residents):
    """The city by road, and to its east a road that nothing joins, with one home."""
    x, y = xy(city("homes")).max(axis=0) + np.array([5000, -9000])
    road = with_more("streets", f"LineString({x} {y}, {x} {y + 11_000})", highway="residential")
    homes = with_more("homes", f"Point({x} {y})", people=residents)
    return {**SAMPLE, "INPUT": homes, "NETWORK": road}


def by_matrix(sites, cutoff):
    """The city's homes and these named sites, with a matrix of straight lines up to `cutoff`."""
    homes = city("homes")
    trips = np.linalg.norm(xy(homes)[:, None] - np.vstack([xy(each) for each in sites]), axis=2)
    starts = [str(each.id()) for each in homes.getFeatures()]
    ends = [each["name"] for source in sites for each in source.getFeatures()]
    rows, columns = np.nonzero(trips <= cutoff)
    matrix = layer(
        [None] * len(rows),
        None,
        kind="None",
        FROM_ID=[starts[row] for row in rows],
        TO_ID=[ends[column] for column in columns],
        COST=trips[rows, columns].tolist(),
    )
    given = {"INPUT": homes, "WEIGHT_FIELD": "people", "MATRIX": matrix}
    return given, np.where(trips <= cutoff, trips, np.inf)


def log(answer):
    return " ".join(answer.log.lines)


def long_trip(answer):
    return re.search(r"counts as a trip of (.*?)\. UNSERVED_COST", log(answer))[1]


@pytest.fixture
def reported(tmp_path):
    """Runs an algorithm, and gives its answer, its headline and the rows of its report."""

    def run_with_report(name, **given):
        answer = run(name, **given, OUTPUT_HTML_FILE=str(tmp_path / "report.html"))
        page = (tmp_path / "report.html").read_text(encoding="utf-8").partition("<body>")[2]
        rows = [re.findall("<td.*?>([^<]*)", row) for row in re.findall("<tr.*?</tr>", page)]
        headline = html.unescape(re.search("<h1>(.*?)</h1>", page)[1])
        return answer, headline, [list(map(html.unescape, row)) for row in rows if row]

    return run_with_report


@pytest.mark.parametrize("aim", [TOTAL_DISTANCE, SQUARED_DISTANCE, COVERAGE])
def test_one_islander_does_not_take_the_citys_only_new_center(aim):
    given = {"OBJECTIVE": int(aim), "SERVICE_DISTANCE": 3000}
    alone = run("locate", **SAMPLE, NETWORK=f"{CITY}|layername=streets", **given)
    answer = run("locate", **with_island(1), **given)
    assert answer["UNSERVED"] == 1
    assert answer["MEAN_DISTANCE"] == pytest.approx(alone["MEAN_DISTANCE"], rel=2e-3)
    assert answer["COVERED"] == pytest.approx(alone["COVERED"], rel=2e-3)
    assert "cannot reach any center: 1, with a demand of 1 " in answer.warnings
    assert "feature 1601" in answer.warnings
    assert ("counts as a trip of" in log(answer)) == (aim != COVERAGE)


@pytest.mark.parametrize(
    ("residents", "more"),
    [(12_000, {}), (1, {"OBJECTIVE": LONGEST_TRIP}), (1, {"UNSERVED_COST": 1e9})],
)
def test_an_island_gets_it_if_it_is_large_or_the_worst_off_count_most(residents, more):
    assert run("locate", **with_island(residents), **more)["UNSERVED"] == 0


def test_the_long_trip_is_the_same_for_any_plan_seed_or_stray():
    given = with_island(1)
    usual = long_trip(run("locate", **given))
    assert long_trip(run("locate", **given, NEW_COUNT=3, SEED=5)) == usual
    assert long_trip(run("howmany", **given, MAX_NEW_COUNT=1)) == usual
    proposed = city("sites").materialize(QgsFeatureRequest().setLimit(2))
    assert long_trip(run("evaluate", **given, PROPOSED=proposed)) == usual
    x, y = xy(city("depots"))[0]
    for name, wkt in (
        ("INPUT", f"Point({x} {y + 300_000})"),
        ("NETWORK", f"LineString({x} {y}, {x} {y + 300_000})"),
    ):
        feature = next(given[name].getFeatures())
        feature.setGeometry(QgsGeometry.fromWkt(wkt))
        assert given[name].dataProvider().addFeatures([feature])[0]
    assert long_trip(run("locate", **given)) == usual


def test_a_long_trip_that_is_shorter_than_real_ones_draws_a_warning():
    answer = run("locate", **with_island(12_000), UNSERVED_COST=100)
    assert answer["UNSERVED"] == 12_000
    assert "counts as a trip of 100 m, but some trips are as long as" in answer.warnings


def test_a_proposal_never_covers_more_than_the_best_plan():
    given = {**with_island(1), "OBJECTIVE": COVERAGE, "SERVICE_DISTANCE": 3000}
    good = run("locate", **{**given, "INPUT": city("homes")})
    proposed = layer(good.xy(), city("homes").crs().authid())
    answer = run("evaluate", **given, PROPOSED=proposed)
    assert answer["COVERED_BEST"] >= answer["COVERED"] > 0.59


def test_a_matrix_that_is_cut_beyond_the_service_distance_covers_as_much():
    given, trips = by_matrix([city("depots"), city("sites")], 5000)
    given |= {"FIXED": SAMPLE["FIXED"], "FIXED_NAME_FIELD": "name", **SITES}
    answer = run("locate", **given, OBJECTIVE=COVERAGE, SERVICE_DISTANCE=2000, NEW_COUNT=3)
    near, weights = trips <= 2000, people()
    best = max(weights @ near[:, [0, 1, 2, *new]].any(1) for new in combinations(range(3, 33), 3))
    assert answer["COVERED"] == pytest.approx(best / weights.sum())


@pytest.mark.parametrize("shortfall", [0, SERVE_WHAT_FITS])
def test_capacity_does_not_prefer_large_sites_that_few_reach(shortfall):
    sites, holds = city("sites"), np.linspace(15_000, 45_000, 30).round()
    names = [each["name"] for each in sites.getFeatures()]
    given, trips = by_matrix([sites], 8000)
    sized = layer(xy(sites), sites.crs().authid(), title=names, holds=holds.tolist())
    given |= {"CANDIDATES": sized, "CANDIDATE_NAME_FIELD": "title", "NEW_COUNT": 3}
    answer = run("locate", **given, CANDIDATE_CAPACITY_FIELD="holds", SHORTFALL=shortfall)
    assert long_trip(answer) == "16,000"

    # Where everybody's nearest site has room, a plan is scored without any search.
    weights, scores = people(), []
    for three in map(list, combinations(range(30), 3)):
        least = trips[:, three].min(axis=1)
        loads = np.bincount(trips[:, three].argmin(axis=1), weights * np.isfinite(least), 3)
        if (loads <= holds[three]).all():
            scores.append(weights @ np.minimum(least, 16_000))
    assert answer["TOTAL_DISTANCE"] + 16_000 * answer["UNSERVED"] <= min(scores) * (1 + 1e-9)
    assert answer["UNSERVED"] < 4000


@pytest.mark.parametrize("more", [{}, SITES, {"NETWORK": f"{CITY}|layername=streets"}])
def test_a_capacity_that_never_binds_changes_nothing_for_districts(more):
    given = {**SAMPLE, "INPUT": f"{CITY}|layername=districts", "SERVICE_DISTANCE": 2000, **more}
    free, held = (run("locate", **given, NEW_COUNT=2, CAPACITY=each) for each in (None, 1e12))
    for name in ("COVERED", "COVERED_BEFORE", "MEAN_DISTANCE", "GAP"):
        assert held[name] == free[name]
    for field in ("X", "DEMAND", "RANK", "GAIN"):
        assert held.column(field, "OUTPUT_NEW_CENTERS") == free.column(field, "OUTPUT_NEW_CENTERS")


def test_the_build_order_respects_capacity_and_its_gains_add_up():
    # The first depot is too small for its town, whose overflow travels to the second.
    homes = layer([(0, 0)] * 8 + [(4000, 0)] * 2 + [(10_000, 0)] * 2)
    given = {"INPUT": homes, "MEASURE": 1, "NEW_COUNT": 2, "FIXED_CAPACITY_FIELD": "holds"}
    given["FIXED"] = depots([(0, 0), (10_000, 0)], holds=[4, 100])
    for sites in (None, layer([(10, 0), (4000, 0), (9000, 0)])):
        answer = run("locate", **given, CANDIDATES=sites, CAPACITY=4)
        gains, ranks = (answer.column(name, "OUTPUT_NEW_CENTERS") for name in ("GAIN", "RANK"))
        assert answer.xy()[ranks.index(1), 0] < 11
        assert sorted(gains) == pytest.approx([2 * 6000, 4 * 10_000], rel=2e-3)
        assert sum(gains) == pytest.approx(
            answer["TOTAL_DISTANCE_BEFORE"] - answer["TOTAL_DISTANCE"]
        )


def test_in_the_city_the_first_center_saves_most_if_built_alone():
    held = layer(xy(city("depots")), city("depots").crs().authid(), holds=[9000, 90_000, 9000])
    given = {**SAMPLE, "FIXED": held, "FIXED_NAME_FIELD": None, "FIXED_CAPACITY_FIELD": "holds"}
    answer = run("locate", **given, **SITES, CAPACITY=20_000, NEW_COUNT=3)
    alone = [
        run("evaluate", **given, CAPACITY=20_000, PROPOSED=proposed, CANDIDATES=proposed)
        for proposed in (layer([at], held.crs().authid()) for at in answer.xy())
    ]
    savings = [each["TOTAL_DISTANCE_BEFORE"] - each["TOTAL_DISTANCE"] for each in alone]
    gains, ranks = (answer.column(name, "OUTPUT_NEW_CENTERS") for name in ("GAIN", "RANK"))
    assert ranks.index(1) == np.argmax(savings)
    assert gains[ranks.index(1)] == pytest.approx(max(savings), rel=2e-3)
    assert sum(gains) == pytest.approx(answer["TOTAL_DISTANCE_BEFORE"] - answer["TOTAL_DISTANCE"])


def test_an_order_or_a_harm_that_is_too_dear_is_left_empty(monkeypatch, reported):
    monkeypatch.setattr(change, "FEW_REALLOCATED", 0)
    monkeypatch.setattr(change, "MOST_REALLOCATED", 0)
    given = {**SAMPLE, **SITES, "NEW_COUNT": 2, "OUTPUT_CLOSED": "memory:"}
    answer, _, rows = reported("reorganize", **given, CAPACITY=26_000, SHORTFALL=SERVE_WHAT_FITS)
    assert answer.column("RANK", "OUTPUT_NEW_CENTERS") == [None, None]
    assert answer.column("GAIN", "OUTPUT_NEW_CENTERS") == [None, None]
    assert answer.column("HARM", "OUTPUT_CLOSED") == [None]
    assert "There is no build order" in log(answer)
    assert "HARM is empty" in log(answer)
    assert "Build order:" not in log(answer)
    assert not any(row[0].startswith("1. ") for row in rows)
    roomy = run("reorganize", **given, CAPACITY=1e6)
    assert sorted(roomy.column("RANK", "OUTPUT_NEW_CENTERS")) == [1, 2]
    assert roomy.column("HARM", "OUTPUT_CLOSED")[0] > 0


def test_plans_that_serve_different_people_are_compared_over_those_that_both_serve(
    reported, tmp_path
):
    given = {**SAMPLE, "CAPACITY": 17_000, "NEW_COUNT": 3, "TRAVEL_PRICE": 1}
    answer, headline, rows = reported("locate", **given)
    old, new = (np.array(answer.column(name), float) for name in ("DIST_OLD", "DISTANCE"))
    both = people() * np.isfinite(old)
    before, after = (
        f"{both @ np.nan_to_num(each) / both.sum() / 1000:.3g} km" for each in (old, new)
    )
    assert headline == (
        "With 3 new centers, the demand served goes from 51,000 (50.3%) to 101,337 (100%)."
    )
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"who are served in each case goes from {before} to {after}.</p>" in page
    assert f"served in each case: {before} before, {after} after." in log(answer)
    assert "Mean distance: " not in log(answer)
    figures = {row[0]: row[1:] for row in rows}
    assert figures["Mean distance"][:2] == [before, after]
    assert float(figures["Cost"][1].replace(",", "")) == pytest.approx(both @ new / 1000, abs=0.1)


def test_evaluate_compares_three_plans_over_those_that_all_serve(reported):
    homes = layer([(0, 0), (100, 0), (5000, 0)], w=[10, 10, 10])
    given = {"INPUT": homes, "WEIGHT_FIELD": "w", "FIXED": depots(), "MEASURE": 1, "CAPACITY": 10}
    answer, headline, _ = reported(
        "evaluate", **given, PROPOSED=layer([(4000, 0)]), SHORTFALL=SERVE_WHAT_FITS
    )
    assert headline.startswith("With the proposal, the demand served goes from 10 (33.3%) to 20")
    assert "in each case: 0 m today, 0 m proposed, 0 m in the best plan." in log(answer)
    assert "Mean distance, for all whom this plan serves: 500 m." in answer.log.lines


def test_the_sentences_on_a_closure_under_a_shortfall_agree(reported):
    given = {**SAMPLE, "CAPACITY": 30_000, "SHORTFALL": SERVE_WHAT_FITS, "OUTPUT_CLOSED": "memory:"}
    answer, headline, _ = reported("reorganize", **given)
    (name,) = answer.column("CENTER", "OUTPUT_CLOSED")
    pairs = zip(answer.column("CENTER_OLD"), answer.column("CENTER"))
    stranded = people() @ [old == name and new is None for old, new in pairs]
    assert "the demand served goes from 90,000 (88.8%) to 60,000 (59.2%)." in headline
    assert (
        f"Of its demand of 30,000, {stranded:,.0f} is left without a center, and the rest goes to"
    ) in log(answer)
    assert "Keeping it would serve 30,000 more in all." in log(answer)


def test_a_centers_share_is_of_all_the_demand(reported):
    given = {"INPUT": layer([(0, 0), (9000, 0)]), "CAPACITY": 1, "SHORTFALL": SERVE_WHAT_FITS}
    answer, headline, rows = reported("locate", **given)
    assert "New 1 serves a demand of 1 (50%)" in log(answer)
    assert all("50%" in row for row in rows if row[0] == "New 1")
    assert headline.endswith("A demand of 1 (50%) has no center.")


@pytest.mark.parametrize("aim", [TOTAL_DISTANCE, SQUARED_DISTANCE, COVERAGE, LONGEST_TRIP])
def test_coverage_is_in_the_headline_whatever_the_aim(aim, reported):
    given = {**SAMPLE, **SITES, "OBJECTIVE": int(aim), "SERVICE_DISTANCE": 2000}
    answer, headline, _ = reported("locate", **given)
    shares = (f"{100 * answer[name]:.3g}%" for name in ("COVERED_BEFORE", "COVERED"))
    assert "share of the demand within 2 km goes from {} to {}.".format(*shares) in headline


def test_how_many_takes_total_distance_and_its_advice_does_not_move_with_the_maximum():
    answers = [run("howmany", **SAMPLE, MAX_NEW_COUNT=most) for most in (5, 12)]
    assert [each["SUGGESTED_COUNT"] for each in answers] == [4, 4]
    means = answers[0].column("MEAN_DIST")
    assert means[4] == pytest.approx(
        run("locate", **SAMPLE, NEW_COUNT=4)["MEAN_DISTANCE"], rel=1e-4
    )
    gains = -np.diff(means)
    assert gains[:4].min() > gains.max() / 3 > gains[4]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({}, "No number can be suggested yet: the gains have not fallen off by 2 new centers"),
        ({"SERVICE_DISTANCE": 1000}, "No number tried reaches the target of 95% within 1 km."),
        ({"OPENING_COST": 1, "TRAVEL_PRICE": 1}, "No number can be suggested yet: the cost is"),
    ],
)
def test_how_many_does_not_pass_the_maximum_off_as_advice(more, words, reported, tmp_path):
    answer, headline, _ = reported("howmany", **SAMPLE, MAX_NEW_COUNT=2, **more)
    assert headline.startswith(words)
    assert answer.log.lines[-1] == headline
    page = (tmp_path / "report.html").read_text(encoding="utf-8").partition("<body>")[2]
    assert "Suggested" not in page
    assert "Where to build" not in page


def test_how_many_suggests_every_site_if_each_gains_much():
    given = {"INPUT": layer([(0, 0), (1000, 0), (-1000, 0)]), "FIXED": depots(), "MAX_NEW_COUNT": 2}
    assert run("howmany", **given).log.lines[-1].startswith("Suggested: 2 new centers")


def test_how_many_buys_no_center_for_one_islander_and_compares_the_same_people(reported):
    answer = run("howmany", **with_island(1), OPENING_COST=30_000, TRAVEL_PRICE=1)
    assert (answer["SUGGESTED_COUNT"], answer["UNSERVED"]) == (4, 1)
    answer, headline, rows = reported("howmany", **with_island(12_000), MAX_NEW_COUNT=2)
    assert answer.column("UNSERVED") == [12_000, 0, 0]
    assert headline == (
        "Suggested: 1 new center. The demand served goes from 101,337 (89.4%) to 113,337 (100%)."
    )
    assert [bool(row[1]) for row in rows if row[0] in ("0", "1", "2")] == [False, True, True]


@pytest.mark.parametrize("name", ["locate", "howmany"])
@pytest.mark.parametrize(
    ("fastest", "distance", "words"),
    [(0, 15, "15 m is far below"), (1, 8000, "8,000 min is far above"), (1, 15, ""), (0, 800, "")],
)
def test_a_service_distance_in_the_wrong_unit_draws_a_warning(name, fastest, distance, words):
    given = {**SAMPLE, **SITES, "NETWORK": f"{CITY}|layername=streets", "STRATEGY": fastest}
    answer = run(name, **given, TRAVEL_MODE=int(Mode.WALKING), SERVICE_DISTANCE=distance)
    assert words in answer.warnings
    assert bool(words) == bool(answer.warnings)


@pytest.mark.parametrize("aim", [SQUARED_DISTANCE, LONGEST_TRIP])
def test_one_stray_home_is_named(aim):
    x, y = xy(city("homes")).mean(axis=0)
    homes = with_more("homes", f"Point({x + 100_000} {y})", people=60)
    answer = run("locate", **{**SAMPLE, "INPUT": homes}, **SITES, OBJECTIVE=int(aim))
    assert "can dominate the result: feature 1601 at" in answer.warnings
    assert not run("locate", **SAMPLE, **SITES, OBJECTIVE=int(aim)).warnings
