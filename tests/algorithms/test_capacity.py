"""Capacities with the two sums: loads, shortfalls, the build order and closures."""

import numpy as np
import pytest

from fckmeans.core.analysis import change
from fckmeans.tests.algorithms.city import CITY_SITES, city, positions
from fckmeans.tests.algorithms.street import TOWN_PEOPLE, TOWN_XS, TRAVELS, on_street, street_case
from fckmeans.tests.helpers import (
    CITY,
    COVERAGE,
    FOUR_HOMES,
    SAMPLE,
    SERVE_WHAT_FITS,
    SQUARED_DISTANCE,
    depots,
    layer,
    refusal,
    refusal_of,
    run,
    run_base_case,
)


@pytest.mark.parametrize("sites", [None, f"{CITY}|layername=sites"])
def test_capacity_is_never_exceeded(sites):
    answer = run("locate", **SAMPLE, NEW_COUNT=3, CAPACITY=17_500, CANDIDATES=sites)
    loads = np.bincount(answer.column("CLUSTER_ID"), answer.column("people"))
    assert 17_400 < loads.max() <= 17_500
    assert loads.tolist() == answer.column("DEMAND", "OUTPUT_ALL_CENTERS")
    assert answer["GAP"] is None
    assert 17_400 < max(answer.column("DEMAND_OLD", "OUTPUT_ALL_CENTERS")) <= 17_500
    left_out = f"{answer['UNSERVED_BEFORE']:,.0f} before, 0 after."
    assert f"Demand without a center, which counts in no distance: {left_out}" in answer.log.lines


def test_a_facilitys_own_capacity_overrides_the_general_one_before_and_after():
    fixed = depots([(0, 0), (-100, 0)], holds=[1, None])
    answer = run_base_case("locate", FIXED=fixed, FIXED_CAPACITY_FIELD="holds", CAPACITY=3)
    assert answer.column("CLUSTER_ID") == [1, 0, 2, 2]
    assert answer.column("DEMAND_OLD", "OUTPUT_ALL_CENTERS") == [1, 3, 0]
    assert answer["TOTAL_DISTANCE_BEFORE"] == 90 + 110 + 1090 + 1010


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([4, 4, 4, 1], "a shortfall of 3."),
        ([1, 1, 6, 1], "Feature 3 of layer “demand” needs a capacity of 6"),
        ([3, 3, 3, 0], "cannot fit whole"),
    ],
)
def test_impossible_capacity(weights, words):
    message = refusal("locate", INPUT=layer(FOUR_HOMES, w=weights), WEIGHT_FIELD="w", CAPACITY=5)
    assert words in message
    assert "(SHORTFALL)" in message


@pytest.mark.parametrize(
    "more", [{}, {"SHORTFALL": SERVE_WHAT_FITS}, {"OBJECTIVE": COVERAGE, "SERVICE_DISTANCE": 50}]
)
def test_a_shortfall_is_not_offered_where_no_feature_fits(more):
    demand = layer(FOUR_HOMES, w=[6, 7, 6, 6])
    message = refusal("locate", INPUT=demand, WEIGHT_FIELD="w", CAPACITY=5, **more)
    assert message.endswith("Raise the capacity, or split the feature.")


def test_a_bad_capacity_is_named():
    fixed = depots(holds=["many"])
    assert "feature 1 has “many”" in refusal("locate", FIXED=fixed, FIXED_CAPACITY_FIELD="holds")


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize("objective", [0, 1])
def test_a_full_center_gets_help_on_its_own_spot(objective, measure):
    crowd = {"INPUT": layer([(0, 0)] * 6), "OBJECTIVE": objective, "MEASURE": measure}
    answer = run_base_case("locate", **crowd, CAPACITY=2, NEW_COUNT=2, OUTPUT_AREAS="memory:")
    assert answer.column("DEMAND", "OUTPUT_ALL_CENTERS") == [2, 2, 2]
    assert answer["MAX_DISTANCE"] < 1e-3
    assert "at most 0" in refusal("locate", **crowd, CAPACITY=6)


def test_a_site_under_a_facility_with_a_capacity_is_free():
    given = {"FIXED": depots(holds=[0]), "FIXED_CAPACITY_FIELD": "holds", "NEW_COUNT": 2}
    answer = run_base_case("locate", **given, CANDIDATES=layer([(0, 0), (1000, 0)]))
    assert answer.column("CLUSTER_ID") == [1, 1, 2, 2]


@pytest.mark.parametrize("travel", TRAVELS)
def test_short_capacity_is_refused_or_shows_who_is_left_out(travel):
    given = street_case(travel, sites=[1000, 3000], CAPACITY=8)
    assert "(SHORTFALL)" in refusal_of("locate", **given)
    answer = run("locate", **given, SHORTFALL=SERVE_WHAT_FITS)
    # The weights 5 + 1 fit in one center, and 4 + 4 in the other.
    assert (answer["UNSERVED"], answer["UNSERVED_BEFORE"]) == (4, 10)
    assert answer.column("CAPACITY", "OUTPUT_ALL_CENTERS") == [8, 8]
    assert "for which no center has room" in answer.warnings


def test_each_site_has_its_own_capacity_and_each_feature_its_load():
    homes = on_street(TOWN_XS, "homes", people=TOWN_PEOPLE, beds=[1, 1, 1, 1, 6])
    sites = on_street([1000, 1100], room=[3, None])
    given = street_case(
        INPUT=homes, CANDIDATES=sites, CANDIDATE_CAPACITY_FIELD="room", LOAD_FIELD="beds"
    )
    answer = run("locate", **given, CAPACITY=9)
    assert (answer.xy().tolist(), answer["TOTAL_DISTANCE"]) == ([[1100, 0]], 3100)
    assert answer.column("USED", "OUTPUT_ALL_CENTERS") == [1 / 9, 1]
    assert answer["TOTAL_DISTANCE_BEFORE"] is not None


def test_the_log_says_how_much_passes_its_nearest_center():
    homes = layer([(x, 0) for x in (0, 10, 20, 1000)])
    given = {"INPUT": homes, "CANDIDATES": on_street([0, 10, 25, 1000]), "MEASURE": 1}
    answer = run("locate", **given, NEW_COUNT=2, CAPACITY=2, OBJECTIVE=SQUARED_DISTANCE)
    assert "No demand goes past its nearest center." in answer.log.lines
    passing = run(
        "locate", INPUT=homes, FIXED=on_street([0, 1000]), MEASURE=1, NEW_COUNT=0, CAPACITY=2
    )
    assert "a demand of 1 (25%) goes past its nearest center. That adds 240 m" in passing.logged


def test_two_full_centers_on_one_spot_share_its_area():
    given = street_case(fixed=(1000, 1000), NEW_COUNT=0, OUTPUT_AREAS="memory:")
    assert run("locate", **given).column("CLUSTER_ID", "OUTPUT_AREAS") == [0]
    first, second = run("locate", **given, CAPACITY=10).shapes("OUTPUT_AREAS")
    assert first.equals(second)


@pytest.mark.parametrize("more", [{}, CITY_SITES, {"NETWORK": f"{CITY}|layername=streets"}])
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
    held = layer(
        positions(city("depots")), city("depots").crs().authid(), holds=[9000, 90_000, 9000]
    )
    given = {**SAMPLE, "FIXED": held, "FIXED_NAME_FIELD": None, "FIXED_CAPACITY_FIELD": "holds"}
    answer = run("locate", **given, **CITY_SITES, CAPACITY=20_000, NEW_COUNT=3)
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
    given = {**SAMPLE, **CITY_SITES, "NEW_COUNT": 2, "OUTPUT_CLOSED": "memory:"}
    answer, _, rows = reported("reorganize", **given, CAPACITY=26_000, SHORTFALL=SERVE_WHAT_FITS)
    assert answer.column("RANK", "OUTPUT_NEW_CENTERS") == [None, None]
    assert answer.column("GAIN", "OUTPUT_NEW_CENTERS") == [None, None]
    assert answer.column("HARM", "OUTPUT_CLOSED") == [None]
    assert "There is no build order" in answer.logged
    assert "HARM is empty" in answer.logged
    assert "Build order:" not in answer.logged
    assert not any("step 1" in row for row in rows)
    roomy, _, rows = reported("reorganize", **given, CAPACITY=1e6)
    assert any("step 1" in row for row in rows)
    assert sorted(roomy.column("RANK", "OUTPUT_NEW_CENTERS")) == [1, 2]
    assert roomy.column("HARM", "OUTPUT_CLOSED")[0] > 0
