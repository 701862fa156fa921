"""“How many new centers?”: its table, its advice and the plan that it suggests."""

import numpy as np
import pytest

from fckmeans.algorithms.messages.wording import share_of
from fckmeans.tests.algorithms.street import TRAVELS, street_case
from fckmeans.tests.helpers import (
    CITY,
    SAMPLE,
    SQUARED_DISTANCE,
    TOTAL_DISTANCE,
    depots,
    layer,
    run,
    run_base_case,
)


def test_the_table_has_a_row_for_each_count():
    answer = run_base_case("howmany", MAX_NEW_COUNT=2, SERVICE_DISTANCE=10)
    names = ["NEW_COUNT", "SSE", "MEAN_DIST", "P95_DIST", "MAX_DIST", "COVERED", "GAIN", "UNSERVED"]
    assert answer.layer().fields().names() == names
    assert [answer.column(name) for name in names] == [
        [0, 1, 2],
        [2_000_400, 400, 200],
        [505, 10, 5],
        [1010, 10, 10],
        [1010, 10, 10],
        [0.5, 1, 1],
        [None, 495, 5],
        [0, 0, 0],
    ]
    assert answer.column("NEW_COUNT", "OUTPUT_NEW_CENTERS") == [1, 2, 2]
    assert sorted(answer.xy()[:, 0]) == [990, 1000, 1010]
    assert answer["SUGGESTED_COUNT"] == 1
    assert "Rule: the first number that brings 95% of the demand within 10 m." in answer.log.lines


def test_the_facilities_may_be_enough_already():
    assert run_base_case("howmany", SERVICE_DISTANCE=10, TARGET_SHARE=50)["SUGGESTED_COUNT"] == 0


def test_without_facilities_it_starts_at_one():
    answer = run_base_case("howmany", FIXED=None, MAX_NEW_COUNT=4)
    assert answer.column("NEW_COUNT") == [1, 2, 3, 4]
    assert answer.column("COVERED") == [None] * 4
    assert answer["SUGGESTED_COUNT"] == 2


def test_a_target_out_of_reach_is_said():
    answer = run_base_case("howmany", MAX_NEW_COUNT=2, SERVICE_DISTANCE=1)
    assert answer["SUGGESTED_COUNT"] == 2
    assert any("No number tried reaches the target" in line for line in answer.log.lines)


def test_the_gains_fall_off_after_the_sample_citys_four_suburbs_and_rows_match_single_runs():
    answer = run("howmany", **SAMPLE, OBJECTIVE=SQUARED_DISTANCE)
    assert answer["SUGGESTED_COUNT"] == 4
    assert "a third of the largest gain" in answer.log.lines[0]
    sses = answer.column("SSE")
    assert (np.diff(sses) < 0).all()
    for count in (2, 7, 10):
        assert sses[count] == pytest.approx(
            run("fckmeans", **SAMPLE, NEW_COUNT=count).sse, rel=2e-3
        )


@pytest.mark.parametrize("seed", range(3))
def test_sse_never_rises_even_without_the_search(seed):
    answer = run("howmany", **SAMPLE, OBJECTIVE=SQUARED_DISTANCE, SEARCH=2, SEED=seed)
    assert (np.diff(answer.column("SSE")) < 0).all()


@pytest.mark.parametrize("sites", [None, f"{CITY}|layername=sites"])
def test_objective_and_candidates_as_in_locate(sites):
    given = {
        **SAMPLE,
        "OBJECTIVE": TOTAL_DISTANCE,
        "CANDIDATES": sites,
        "CANDIDATE_NAME_FIELD": "name",
    }
    series, single = run("howmany", **given, MAX_NEW_COUNT=3), run("locate", **given, NEW_COUNT=3)
    assert series.column("MEAN_DIST")[3] == pytest.approx(single["MEAN_DISTANCE"])
    names = single.column("CENTER", "OUTPUT_NEW_CENTERS")
    assert series.column("CENTER", "OUTPUT_NEW_CENTERS")[-3:] == names


def test_the_suggested_plan_is_written_as_the_table_and_the_report_have_it():
    answer = run("howmany", **SAMPLE, SERVICE_DISTANCE=3000, OUTPUT_DEMAND="memory:")
    count, of_counts = answer["SUGGESTED_COUNT"], answer.column("NEW_COUNT", "OUTPUT_NEW_CENTERS")
    suggested = np.array(of_counts) == count
    assert answer.xy("OUTPUT_ALL_CENTERS")[-count:].tolist() == answer.xy()[suggested].tolist()
    names = np.array(answer.column("CENTER", "OUTPUT_NEW_CENTERS"))[suggested].tolist()
    assert answer.column("CENTER", "OUTPUT_ALL_CENTERS")[-count:] == names
    assert sorted(answer.column("RANK", "OUTPUT_ALL_CENTERS")[-count:]) == [*range(1, count + 1)]
    people, covered = (answer.column(each, "OUTPUT_DEMAND") for each in ("people", "COVERED"))
    assert np.average(covered, weights=people) == pytest.approx(answer["COVERED"])
    assert None not in answer.column("DIST_OLD", "OUTPUT_DEMAND")


@pytest.mark.parametrize("limits", [{}, {"CAPACITY": 25_000}])
def test_today_is_the_same_in_the_suggested_plan_as_in_locate(limits):
    given = {**SAMPLE, **limits, "CANDIDATES": f"{CITY}|layername=sites"}
    series = run("howmany", **given, MAX_NEW_COUNT=2, OUTPUT_DEMAND="memory:")
    single = run("locate", **given, NEW_COUNT=2)
    assert series.column("DIST_OLD", "OUTPUT_DEMAND") == single.column("DIST_OLD")
    loads = (each.column("DEMAND_OLD", "OUTPUT_ALL_CENTERS") for each in (series, single))
    assert next(loads) == next(loads)


def test_with_only_the_table_the_suggested_plan_is_still_checked():
    answer = run_base_case(
        "howmany", MAX_NEW_COUNT=1, SERVICE_DISTANCE=0.1, OUTPUT_ALL_CENTERS=None
    )
    assert "far below the mean trip" in answer.warnings


@pytest.mark.parametrize("travel", TRAVELS)
def test_how_many_buys_the_fewest_that_cover(travel):
    given = street_case(travel, sites=[1000, 1200, 3000], SERVICE_DISTANCE=100, TARGET_SHARE=90)
    answer = run("howmany", **given)
    assert (answer["SUGGESTED_COUNT"], answer["COVERED"]) == (1, 17 / 18)
    assert run("howmany", **given, OBJECTIVE=SQUARED_DISTANCE)["SUGGESTED_COUNT"] == 2


def test_a_target_that_no_count_can_reach():
    answer = run("howmany", **street_case("roads", sites=[1000, 2000], SERVICE_DISTANCE=100))
    assert "with every site open, 94.4% would be covered" in answer.logged
    assert "covers: 1, namely feature 5 at (503000, 5000000)" in answer.logged
    short = run("howmany", **street_case(SERVICE_DISTANCE=100, MAX_NEW_COUNT=1))
    assert "Try more centers." in short.log.lines


def test_a_share_never_passes_for_the_target_that_it_misses():
    assert [share_of(share, 0.95) for share in (0.9497, 0.95, 0.9504)] == ["94.97%", "95%", "95%"]
    assert [share_of(share) for share in (0.99996, 1)] == ["99.996%", "100%"]


def test_a_site_that_stays_keeps_its_name():
    homes = layer([(0, 0), (5000, 0), (1000, 0), (1010, 0), (990, 0)])
    answer = run(
        "howmany",
        **street_case(INPUT=homes, WEIGHT_FIELD=None, INPUT_ID_FIELD=None, MAX_NEW_COUNT=2),
    )
    names = answer.column("CENTER", "OUTPUT_NEW_CENTERS")
    assert list(zip(names, answer.xy()[:, 0].round())) == [
        ("New 1", 5000),
        ("New 2", 1000),
        ("New 1", 5000),
    ]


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
def test_how_many_does_not_pass_the_maximum_off_as_advice(more, words, reported):
    answer, headline, _ = reported("howmany", **SAMPLE, MAX_NEW_COUNT=2, **more)
    assert headline.startswith(words)
    assert answer.log.lines[-1] == headline
    page = answer.page.partition("<body>")[2]
    assert "Suggested" not in page
    assert "Where to build" not in page


def test_how_many_suggests_every_site_if_each_gains_much():
    given = {"INPUT": layer([(0, 0), (1000, 0), (-1000, 0)]), "FIXED": depots(), "MAX_NEW_COUNT": 2}
    assert run("howmany", **given).log.lines[-1].startswith("Suggested: 2 new centers")
