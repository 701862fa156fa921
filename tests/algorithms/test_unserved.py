"""Demand without a route or without room: what it counts as, and how plans are compared."""

import re
from itertools import combinations

import numpy as np
import pytest
from qgis.core import QgsFeatureRequest, QgsGeometry

from fckmeans.tests.algorithms.city import CITY_SITES, city, city_people, positions, with_island
from fckmeans.tests.helpers import (
    CITY,
    COVERAGE,
    LONGEST_TRIP,
    SAMPLE,
    SERVE_WHAT_FITS,
    SQUARED_DISTANCE,
    TOTAL_DISTANCE,
    depots,
    layer,
    matrix_of,
    run,
)


def by_matrix(sites, cutoff):
    """The city's homes and these named sites, with a matrix of straight lines up to `cutoff`."""
    homes = city("homes")
    trips = np.linalg.norm(
        positions(homes)[:, None] - np.vstack([positions(each) for each in sites]), axis=2
    )
    starts = [str(each.id()) for each in homes.getFeatures()]
    ends = [each["name"] for source in sites for each in source.getFeatures()]
    rows, columns = np.nonzero(trips <= cutoff)
    matrix = matrix_of((starts[i], ends[j], float(trips[i, j])) for i, j in zip(rows, columns))
    given = {"INPUT": homes, "WEIGHT_FIELD": "people", "MATRIX": matrix}
    return given, np.where(trips <= cutoff, trips, np.inf)


def long_trip(answer):
    return re.search(r"counts as a trip of (.*?)\. UNSERVED_COST", answer.logged)[1]


@pytest.mark.parametrize("aim", [TOTAL_DISTANCE, SQUARED_DISTANCE, COVERAGE])
def test_one_islander_does_not_take_the_citys_only_new_center(aim):
    given = {"OBJECTIVE": aim, "SERVICE_DISTANCE": 3000}
    alone = run("locate", **SAMPLE, NETWORK=f"{CITY}|layername=streets", **given)
    answer = run("locate", **with_island(1), **given)
    assert answer["UNSERVED"] == 1
    assert answer["MEAN_DISTANCE"] == pytest.approx(alone["MEAN_DISTANCE"], rel=2e-3)
    assert answer["COVERED"] == pytest.approx(alone["COVERED"], rel=2e-3)
    assert "cannot reach any center: 1, with a demand of 1 " in answer.warnings
    assert "feature 1601" in answer.warnings
    assert ("counts as a trip of" in answer.logged) == (aim != COVERAGE)


@pytest.mark.parametrize(
    ("residents", "more"),
    [(12_000, {}), (1, {"OBJECTIVE": LONGEST_TRIP}), (1, {"UNSERVED_COST": 1e9})],
)
def test_an_island_gets_it_if_it_is_large_or_the_worst_off_count_most(residents, more):
    assert run("locate", **with_island(residents), **more)["UNSERVED"] == 0


@pytest.mark.parametrize("count", [2, 25])
@pytest.mark.parametrize("name", ["locate", "howmany"])
def test_the_longest_trip_serves_an_islander_among_any_number_of_centers(name, count):
    given = {**with_island(1), "OBJECTIVE": LONGEST_TRIP}
    answer = run(name, **given, NEW_COUNT=count, MAX_NEW_COUNT=min(count, 3))
    assert answer["UNSERVED"] == 0


def test_the_long_trip_is_the_same_for_any_plan_seed_or_stray():
    given = with_island(1)
    usual = long_trip(run("locate", **given))
    assert long_trip(run("locate", **given, NEW_COUNT=3, SEED=5)) == usual
    assert long_trip(run("howmany", **given, MAX_NEW_COUNT=1)) == usual
    proposed = city("sites").materialize(QgsFeatureRequest().setLimit(2))
    assert long_trip(run("evaluate", **given, PROPOSED=proposed)) == usual
    x, y = positions(city("depots"))[0]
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
    given |= {"FIXED": SAMPLE["FIXED"], "FIXED_NAME_FIELD": "name", **CITY_SITES}
    answer = run("locate", **given, OBJECTIVE=COVERAGE, SERVICE_DISTANCE=2000, NEW_COUNT=3)
    near, weights = trips <= 2000, city_people()
    best = max(weights @ near[:, [0, 1, 2, *new]].any(1) for new in combinations(range(3, 33), 3))
    assert answer["COVERED"] == pytest.approx(best / weights.sum())


@pytest.mark.parametrize("shortfall", [0, SERVE_WHAT_FITS])
def test_capacity_does_not_prefer_large_sites_that_few_reach(shortfall):
    sites, holds = city("sites"), np.linspace(15_000, 45_000, 30).round()
    names = [each["name"] for each in sites.getFeatures()]
    given, trips = by_matrix([sites], 8000)
    sized = layer(positions(sites), sites.crs().authid(), title=names, holds=holds.tolist())
    given |= {"CANDIDATES": sized, "CANDIDATE_NAME_FIELD": "title", "NEW_COUNT": 3}
    answer = run("locate", **given, CANDIDATE_CAPACITY_FIELD="holds", SHORTFALL=shortfall)
    assert long_trip(answer) == "16,000"

    # Where everybody's nearest site has room, a plan is scored without any search.
    weights, scores = city_people(), []
    for three in map(list, combinations(range(30), 3)):
        least = trips[:, three].min(axis=1)
        loads = np.bincount(trips[:, three].argmin(axis=1), weights * np.isfinite(least), 3)
        if (loads <= holds[three]).all():
            scores.append(weights @ np.minimum(least, 16_000))
    assert answer["TOTAL_DISTANCE"] + 16_000 * answer["UNSERVED"] <= min(scores) * (1 + 1e-9)
    assert answer["UNSERVED"] < 4000


def test_plans_that_serve_different_people_are_compared_over_those_that_both_serve(reported):
    given = {**SAMPLE, "CAPACITY": 17_000, "NEW_COUNT": 3, "TRAVEL_PRICE": 1}
    answer, headline, rows = reported("locate", **given)
    old, new = (np.array(answer.column(name), float) for name in ("DIST_OLD", "DISTANCE"))
    both = city_people() * np.isfinite(old)
    before, after = (
        f"{both @ np.nan_to_num(each) / both.sum() / 1000:.3g} km" for each in (old, new)
    )
    assert headline == (
        "With 3 new centers, the demand served goes from 51,000 (50.3%) to 101,337 (100%)."
    )
    assert f"who are served in each case goes from {before} to {after}.</p>" in answer.page
    assert f"served in each case: {before} before, {after} after." in answer.logged
    assert "Mean distance: " not in answer.logged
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
    assert "in each case: 0 m today, 0 m proposed, 0 m in the best plan." in answer.logged
    assert "Mean distance, for all whom this plan serves: 500 m." in answer.log.lines


def test_the_sentences_on_a_closure_under_a_shortfall_agree(reported):
    given = {**SAMPLE, "CAPACITY": 30_000, "SHORTFALL": SERVE_WHAT_FITS, "OUTPUT_CLOSED": "memory:"}
    answer, headline, _ = reported("reorganize", **given)
    (name,) = answer.column("CENTER", "OUTPUT_CLOSED")
    pairs = zip(answer.column("CENTER_OLD"), answer.column("CENTER"))
    stranded = city_people() @ [old == name and new is None for old, new in pairs]
    assert "the demand served goes from 90,000 (88.8%) to 60,000 (59.2%)." in headline
    assert (
        f"Of its demand of 30,000, {stranded:,.0f} is left without a center, and the rest goes to"
    ) in answer.logged
    assert "Keeping it would serve 30,000 more in all." in answer.logged


def test_a_centers_share_is_of_all_the_demand(reported):
    given = {"INPUT": layer([(0, 0), (9000, 0)]), "CAPACITY": 1, "SHORTFALL": SERVE_WHAT_FITS}
    answer, headline, rows = reported("locate", **given)
    assert "New 1 serves a demand of 1 (50%)" in answer.logged
    # The center is in the table of where to build, and in that of the loads.
    assert ["50%" in row for row in rows if row[0] == "New 1"] == [True, True]
    assert headline.endswith("A demand of 1 (50%) has no center.")


def test_how_many_buys_no_center_for_one_islander_and_compares_the_same_people(reported):
    answer = run("howmany", **with_island(1), OPENING_COST=30_000, TRAVEL_PRICE=1)
    assert (answer["SUGGESTED_COUNT"], answer["UNSERVED"]) == (4, 1)
    answer, headline, rows = reported("howmany", **with_island(12_000), MAX_NEW_COUNT=2)
    assert answer.column("UNSERVED") == [12_000, 0, 0]
    assert headline == (
        "Suggested: 1 new center. The demand served goes from 101,337 (89.4%) to 113,337 (100%)."
    )
    assert [bool(row[1]) for row in rows if row[0] in ("0", "1", "2")] == [False, True, True]
