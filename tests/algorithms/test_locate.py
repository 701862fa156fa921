import numpy as np
import pytest

from fckmeans.tests.helpers import (
    CITY,
    SAMPLE,
    TOTAL_DISTANCE,
    B,
    depots,
    layer,
    refusal,
    run,
    run_base_case,
)

TOWNS = {"WEIGHT_FIELD": "people", "FIXED": None}


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize(("objective", "x", "total"), [(None, 0, 2.7e6), (1, 3000, 3.6e6)])
def test_two_towns(objective, x, total, measure):
    towns = layer([(0, 0), (9000, 0)], people=[600, 300])
    answer = run_base_case("locate", INPUT=towns, **TOWNS, OBJECTIVE=objective, MEASURE=measure)
    np.testing.assert_allclose(answer.xy(), [(x, 0)], atol=0.01)
    assert answer["TOTAL_DISTANCE"] == pytest.approx(total, rel=1e-3)
    assert [answer["TOTAL_DISTANCE_BEFORE"], answer["GAP"]] == [None, None]


@pytest.mark.parametrize("measure", [0, 1])
def test_sites_are_selected_not_snapped_and_keep_their_names(measure):
    # The free optimum is at 1000, closest to "Near"; but the heavy point wants "Far".
    demand = layer([(0, 0), (700, 0), (1000, 0), (1000, 0), (1300, 900)], people=[1, 1, 3, 1, 4])
    sites = layer([(1000, -400), (1300 + 1 / 3, 500), (0, 0)], title=["Near", "Far", "Taken"])
    given = {"CANDIDATES": sites, "CANDIDATE_NAME_FIELD": "title", "WEIGHT_FIELD": "people"}
    answer = run_base_case(
        "locate", INPUT=demand, OBJECTIVE=TOTAL_DISTANCE, MEASURE=measure, **given
    )
    assert answer.column("CENTER", "OUTPUT_NEW_CENTERS") == ["Far"]
    assert answer.shapes("OUTPUT_NEW_CENTERS")[0].asWkb() == sites.getFeature(2).geometry().asWkb()
    assert answer["GAP"] == 0
    assert "This choice of sites is proven to be the best possible." in answer.log.lines
    assert "at most 2" in refusal("locate", INPUT=demand, **given, NEW_COUNT=3)


def test_a_site_that_would_serve_nobody_is_pointed_out():
    answer = run_base_case("locate", CANDIDATES=layer([(1000, 0), (9000, 0)]), NEW_COUNT=2)
    assert "serve nobody: “New 2”" in answer.warnings


def test_a_site_without_a_location_is_refused():
    assert "“Lot 2”" in refusal(
        "locate", CANDIDATES=layer([(5, 5), None], title=["Lot 1", "Lot 2"])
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
        ([1, 1, 6, 1], "Feature 3 of layer “demand” weighs 6"),
        ([3, 3, 3, 0], "cannot fit whole"),
    ],
)
def test_impossible_capacity(weights, words):
    assert words in refusal("locate", INPUT=layer(B, w=weights), WEIGHT_FIELD="w", CAPACITY=5)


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
