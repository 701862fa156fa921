"""Locating new centers: the aims, candidate sites, the build order and the warnings."""

import numpy as np
import pytest

from fckmeans.algorithms.parameters.inputs import Mode
from fckmeans.tests.algorithms.city import CITY_SITES, city, positions, with_more
from fckmeans.tests.algorithms.street import TRAVELS, street_case
from fckmeans.tests.helpers import (
    CITY,
    COVERAGE,
    LONGEST_TRIP,
    SAMPLE,
    SQUARED_DISTANCE,
    TOTAL_DISTANCE,
    layer,
    refusal,
    refusal_of,
    run,
    run_base_case,
)

TOWNS = {"WEIGHT_FIELD": "people", "FIXED": None}


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize(("objective", "x", "total"), [(None, 0, 2.7e6), (1, 3000, 3.6e6)])
def test_between_two_towns_the_median_and_the_mean_differ(objective, x, total, measure):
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


@pytest.mark.parametrize("travel", TRAVELS)
@pytest.mark.parametrize(
    ("aim", "site", "longest"), [(0, 1000, 2000), (1, 1200, 1800), (2, 1000, 2000), (3, 2000, 1000)]
)
def test_each_aim_has_its_own_site(travel, aim, site, longest):
    given = street_case(
        travel, sites=[800, 1000, 1200, 2000, 3000], OBJECTIVE=aim, SERVICE_DISTANCE=300
    )
    answer = run("locate", **given)
    assert (answer.xy().tolist(), answer["MAX_DISTANCE"], answer["GAP"]) == (
        [[site, 0]],
        longest,
        0,
    )
    assert answer["COVERED_BEFORE"] == 5 / 18
    assert answer["COVERED"] == (5 if aim == 3 else 17) / 18


@pytest.mark.parametrize("travel", TRAVELS[:2])
def test_covering_anywhere_marks_who_is_outside(travel):
    answer = run("locate", **street_case(travel, OBJECTIVE=COVERAGE, SERVICE_DISTANCE=100))
    assert answer.column("COVERED") == [1, 1, 1, 1, 0]
    assert "Demand within 100 m: 27.8% before, 94.4% after." in answer.log.lines
    longest = run("locate", **street_case(travel, OBJECTIVE=LONGEST_TRIP))
    assert longest["MAX_DISTANCE"] == pytest.approx(1000, abs=0.5)
    assert "COVERED" not in longest.layer().fields().names()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"OBJECTIVE": COVERAGE}, "give the service distance"),
        ({"OPENING_COST": 5}, "give a price of travel"),
        ({"CANDIDATE_COST_FIELD": "rent", "TRAVEL_PRICE": 1}, "but no “Candidate sites”"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(changes, words):
    assert words in refusal_of("locate", **street_case(**changes))


def test_minutes_are_not_rounded_like_metres():
    given = street_case("roads", MEASURE=0, STRATEGY=1, NEW_COUNT=0)
    longest = run("locate", **given)["MAX_DISTANCE"]
    assert run("locate", **given, SERVICE_DISTANCE=longest)["COVERED"] == 1
    assert run("locate", **given, SERVICE_DISTANCE=longest - 5e-4)["COVERED"] == 17 / 18


def test_using_every_site_is_not_called_the_best_choice():
    answer = run("locate", **street_case(sites=[500, 2000], NEW_COUNT=2))
    assert "nothing to choose" in answer.logged
    assert "best possible" not in answer.logged


@pytest.mark.parametrize("travel", TRAVELS)
def test_the_build_order(travel):
    answer = run("locate", **street_case(travel, sites=[3000, 1000, 2000], NEW_COUNT=2))
    assert answer.column("RANK", "OUTPUT_ALL_CENTERS") == [None, 1, 2]
    assert answer.column("GAIN", "OUTPUT_NEW_CENTERS") == [12_200, 2000]
    assert "Build order: first at 1000, then at 3000." in answer.log.lines


def test_minutes_without_roads_are_not_taken_for_metres():
    assert "needs roads" in refusal_of("locate", **street_case(STRATEGY=1, SERVICE_DISTANCE=10))


@pytest.mark.parametrize("name", ["locate", "howmany"])
@pytest.mark.parametrize(
    ("fastest", "distance", "words"),
    [(0, 15, "15 m is far below"), (1, 8000, "8,000 min is far above"), (1, 15, ""), (0, 800, "")],
)
def test_a_service_distance_in_the_wrong_unit_draws_a_warning(name, fastest, distance, words):
    given = {**SAMPLE, **CITY_SITES, "NETWORK": f"{CITY}|layername=streets", "STRATEGY": fastest}
    answer = run(name, **given, TRAVEL_MODE=int(Mode.WALKING), SERVICE_DISTANCE=distance)
    assert words in answer.warnings
    assert bool(words) == bool(answer.warnings) == ("“Route”" in answer.warnings)


@pytest.mark.parametrize(("travel", "fastest"), [("matrix", 0), ("roads", 1)])
def test_the_fastest_route_is_no_remedy_with_a_matrix_or_once_it_is_chosen(travel, fastest):
    given = street_case(travel, NEW_COUNT=0, STRATEGY=fastest, SERVICE_DISTANCE=0.01)
    assert run("locate", **given).warnings.endswith("Check its unit.")


@pytest.mark.parametrize("aim", [SQUARED_DISTANCE, LONGEST_TRIP])
def test_one_stray_home_is_named(aim):
    x, y = positions(city("homes")).mean(axis=0)
    homes = with_more("homes", f"Point({x + 100_000} {y})", people=60)
    answer = run("locate", **{**SAMPLE, "INPUT": homes}, **CITY_SITES, OBJECTIVE=aim)
    assert "can dominate the result: feature 1601 at" in answer.warnings
    assert not run("locate", **SAMPLE, **CITY_SITES, OBJECTIVE=aim).warnings
