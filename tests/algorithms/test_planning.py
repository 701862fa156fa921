"""The other questions: cover, shorten the worst trip, pay, close, judge, and fill up."""

import numpy as np
import pytest

from fckmeans.algorithms.messages.wording import share_of
from fckmeans.tests.helpers import (
    COVERAGE,
    LONGEST_TRIP,
    SQUARED_DISTANCE,
    depots,
    layer,
    refusal_of,
    run,
    run_base_case,
)

# A town at the depot, a larger one at 1000, and a hamlet at 3000.
XS, PEOPLE = [0, 900, 1000, 1100, 3000], [5, 4, 4, 4, 1]
TRAVEL = ["straight", "roads", "matrix"]


def on_a_line(xs, name="sites", **columns):
    return layer([(x, 0) for x in xs], name=name, title=[f"at {x}" for x in xs], **columns)


def town(travel="straight", fixed=(0,), sites=None, proposed=None, **more):
    """The same distances whatever the travel, since everything is on one street."""
    given = {
        "INPUT": on_a_line(XS, "homes", people=PEOPLE),
        "WEIGHT_FIELD": "people",
        "MEASURE": 1,
        "FIXED": on_a_line(fixed, "depots"),
        "CANDIDATES": sites and on_a_line(sites),
        **dict.fromkeys(("FIXED_NAME_FIELD", "PROPOSED_NAME_FIELD", "INPUT_ID_FIELD"), "title"),
        "CANDIDATE_NAME_FIELD": sites and "title",
        "PROPOSED": proposed and on_a_line(proposed, "idea"),
    }
    if travel == "roads":
        given["NETWORK"] = layer(["LineString(499000 5000000, 504000 5000000)"], kind="LineString")
    if travel == "matrix":
        pairs = [(x, y) for x in XS for y in {*fixed, *(sites or ()), *(proposed or ())}]
        columns = zip(*((f"at {x}", f"at {y}", abs(x - y)) for x, y in pairs))
        given["MATRIX"] = layer(
            [None] * len(pairs),
            None,
            kind="None",
            **dict(zip(("FROM_ID", "TO_ID", "COST"), columns)),
        )
    return {**given, **more}


def log(answer):
    return " ".join(answer.log.lines)


@pytest.mark.parametrize("travel", TRAVEL)
@pytest.mark.parametrize(
    ("aim", "site", "longest"), [(0, 1000, 2000), (1, 1200, 1800), (2, 1000, 2000), (3, 2000, 1000)]
)
def test_each_aim_has_its_own_site(travel, aim, site, longest):
    given = town(travel, sites=[800, 1000, 1200, 2000, 3000], OBJECTIVE=aim, SERVICE_DISTANCE=300)
    answer = run("locate", **given)
    assert (answer.xy().tolist(), answer["MAX_DISTANCE"], answer["GAP"]) == (
        [[site, 0]],
        longest,
        0,
    )
    assert answer["COVERED_BEFORE"] == 5 / 18
    assert answer["COVERED"] == (5 if aim == 3 else 17) / 18


@pytest.mark.parametrize("travel", TRAVEL[:2])
def test_covering_anywhere_marks_who_is_outside(travel):
    answer = run("locate", **town(travel, OBJECTIVE=COVERAGE, SERVICE_DISTANCE=100))
    assert answer.column("COVERED") == [1, 1, 1, 1, 0]
    assert "Demand within 100 m: 27.8% before, 94.4% after." in answer.log.lines
    longest = run("locate", **town(travel, OBJECTIVE=LONGEST_TRIP))
    assert longest["MAX_DISTANCE"] == pytest.approx(1000, abs=0.5)
    assert "COVERED" not in longest.layer().fields().names()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"OBJECTIVE": COVERAGE}, "give the service distance"),
        (
            {"OBJECTIVE": 4, "SERVICE_DISTANCE": 50, "CAPACITY": 99},
            "“Most visits” does not work with a capacity",
        ),
        ({"OPENING_COST": 5}, "give a price of travel"),
        ({"CANDIDATE_COST_FIELD": "rent", "TRAVEL_PRICE": 1}, "but no “Candidate sites”"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(changes, words):
    assert words in refusal_of("locate", **town(**changes))


@pytest.mark.parametrize("travel", TRAVEL)
def test_how_many_buys_the_fewest_that_cover(travel):
    given = town(travel, sites=[1000, 1200, 3000], SERVICE_DISTANCE=100, TARGET_SHARE=90)
    answer = run("howmany", **given)
    assert (answer["SUGGESTED_COUNT"], answer["COVERED"]) == (1, 17 / 18)
    assert run("howmany", **given, OBJECTIVE=SQUARED_DISTANCE)["SUGGESTED_COUNT"] == 2


def test_a_target_that_no_count_can_reach():
    answer = run("howmany", **town("roads", sites=[1000, 2000], SERVICE_DISTANCE=100))
    assert "with every site open, 94.4% would be covered" in log(answer)
    assert "covers: 1, namely feature 5 at (503000, 5000000)" in log(answer)
    short = run("howmany", **town(SERVICE_DISTANCE=100, MAX_NEW_COUNT=1))
    assert "Try more centers." in short.log.lines


def test_a_share_never_passes_for_the_target_that_it_misses():
    assert [share_of(share, 0.95) for share in (0.9497, 0.95, 0.9504)] == ["94.97%", "95%", "95%"]
    assert [share_of(share) for share in (0.99996, 1)] == ["99.996%", "100%"]


def test_a_site_that_stays_keeps_its_name():
    homes = layer([(0, 0), (5000, 0), (1000, 0), (1010, 0), (990, 0)])
    answer = run(
        "howmany", **town(INPUT=homes, WEIGHT_FIELD=None, INPUT_ID_FIELD=None, MAX_NEW_COUNT=2)
    )
    names = answer.column("CENTER", "OUTPUT_NEW_CENTERS")
    assert list(zip(names, answer.xy()[:, 0].round())) == [
        ("New 1", 5000),
        ("New 2", 1000),
        ("New 1", 5000),
    ]


def test_money_decides_the_site_and_the_count(tmp_path):
    sites = on_a_line([900, 1000, 3000], rent=[100, 900, None])
    given = town(CANDIDATES=sites, CANDIDATE_COST_FIELD="rent", TRAVEL_PRICE=0.5)
    assert "no opening cost: “3”" in refusal_of("locate", **given)
    given["OPENING_COST"] = 1000
    answer = run("locate", **given)
    assert (answer.xy().tolist(), answer["COST"], answer["COST_BEFORE"]) == ([[900, 0]], 1750, 7500)
    assert "only with the aim “Least total" in refusal_of(
        "locate", **given, OBJECTIVE=SQUARED_DISTANCE
    )

    series = run("howmany", **given, OUTPUT_HTML_FILE=str(tmp_path / "r.html"))
    assert series.column("COST") == [7500, 1750, 1700, 2200]
    assert series.column("OPENING") == [0, 100, 1100, 2000]
    assert (series["SUGGESTED_COUNT"], series["COST"]) == (2, 1700)
    assert '"y":[7500.0,1750.0,1700.0,2200.0]' in (tmp_path / "r.html").read_text(
        encoding="utf-8"
    ).replace(" ", "")


def test_the_price_of_travel_is_for_a_kilometre_on_the_ground():
    answer = run("locate", **town(MEASURE=0, NEW_COUNT=0, TRAVEL_PRICE=2))
    assert answer["COST"] == pytest.approx(2 * answer["TOTAL_DISTANCE"] / 1000)


@pytest.mark.parametrize("travel", TRAVEL)
def test_closing_names_the_harm_and_where_the_demand_goes(travel, tmp_path):
    outputs = {"OUTPUT_CLOSED": "memory:", "OUTPUT_HTML_FILE": str(tmp_path / "r.html")}
    answer = run("reorganize", **town(travel, fixed=(0, 3000, 1000)), **outputs)
    (closed,) = answer.layer("OUTPUT_CLOSED").getFeatures()
    assert closed.attributes()[:5] == ["at 3000", 1, 2000, "at 1000 (100%)", 503_000]
    assert closed["title"] == "at 3000"
    assert answer.column("CENTER", "OUTPUT_ALL_CENTERS") == ["at 0", "at 1000"]
    assert answer.column("DEMAND_OLD", "OUTPUT_ALL_CENTERS") == [5, 12]
    assert (answer["TOTAL_DISTANCE_BEFORE"], answer["TOTAL_DISTANCE"]) == (800, 2800)
    assert "Its demand of 1 goes to at 1000 (100%)." in log(answer)
    assert "What closes" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "keep", [[0, 1, 0], ["no", "true", None], [None, 1.0, 0.0], ["HAYIR", "EVET", "Hayır"]]
)
def test_a_facility_that_must_stay(keep):
    given = town(FIXED=on_a_line([0, 3000, 1000], "depots", keep=keep), FIXED_KEEP_FIELD="keep")
    answer = run("reorganize", **given)
    assert answer.column("CENTER", "OUTPUT_ALL_CENTERS") == ["at 3000", "at 1000"]
    assert "Close at most 2" in refusal_of("reorganize", **given, CLOSE_COUNT=3)


def test_an_unclear_word_for_staying_is_refused():
    given = town(FIXED=depots([(0, 0), (5, 0)], keep=["maybe", "no"]), FIXED_NAME_FIELD=None)
    assert "“maybe”" in refusal_of("reorganize", **given, FIXED_KEEP_FIELD="keep")


@pytest.mark.parametrize(
    ("travel", "sites"), [("straight", None), ("roads", None), ("matrix", [1000, 2500])]
)
def test_moving_one(travel, sites):
    answer = run(
        "reorganize", **town(travel, (0, 2000), sites), NEW_COUNT=1, OUTPUT_CLOSED="memory:"
    )
    assert answer.column("CENTER", "OUTPUT_CLOSED") == ["at 2000"]
    assert answer.xy().tolist() == [[1000, 0]]
    assert answer.column("IS_FIXED", "OUTPUT_ALL_CENTERS") == [1, 0]


@pytest.mark.parametrize(
    ("travel", "sites"), [("straight", None), ("roads", None), ("matrix", [1000])]
)
def test_a_proposal_beside_today_and_the_best(travel, sites, tmp_path):
    outputs = {"OUTPUT_BEST_CENTERS": "memory:", "OUTPUT_HTML_FILE": str(tmp_path / "r.html")}
    answer = run("evaluate", **town(travel, sites=sites, proposed=[3000]), **outputs)
    totals = [answer[f"TOTAL_DISTANCE{end}"] for end in ("_BEFORE", "", "_BEST")]
    assert totals == [15_000, 12_000, 2800]
    assert answer.column("CENTER") == ["at 0"] * 4 + ["at 3000"]
    assert answer.xy("OUTPUT_BEST_CENTERS").tolist() == [[1000, 0]]
    assert answer["GAP"] == (pytest.approx(12_000 / 2800 - 1) if sites else None)
    assert " today, 667" in log(answer)
    assert "Side by side" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_proposal_that_serves_less_than_the_best_plan_has_no_gap():
    given = town("matrix", sites=[3000], proposed=[1000])
    assert given["MATRIX"].setSubsetString("FROM_ID != 'at 3000' or TO_ID = 'at 3000'")
    answer = run("evaluate", **given, OBJECTIVE=LONGEST_TRIP)
    assert (answer["UNSERVED"], answer["UNSERVED_BEST"], answer["GAP"]) == (1, 0, None)


def test_a_proposals_gap_counts_the_long_trips_of_those_it_leaves_out():
    given = town("matrix", sites=[3000], proposed=[1000], UNSERVED_COST=50_000)
    assert given["MATRIX"].setSubsetString("FROM_ID != 'at 3000' or TO_ID = 'at 3000'")
    assert run("evaluate", **given)["GAP"] == pytest.approx((800 + 50_000) / 12_000 - 1)


def test_a_matrix_without_sites_has_no_rival_to_the_proposal():
    assert "nothing to choose" in log(run("evaluate", **town("matrix", proposed=[3000])))
    assert "nothing to choose" not in log(run("evaluate", **town(proposed=[3000])))


def test_minutes_are_not_rounded_like_metres():
    given = town("roads", MEASURE=0, STRATEGY=1, NEW_COUNT=0)
    longest = run("locate", **given)["MAX_DISTANCE"]
    assert run("locate", **given, SERVICE_DISTANCE=longest)["COVERED"] == 1
    assert run("locate", **given, SERVICE_DISTANCE=longest - 5e-4)["COVERED"] == 17 / 18


@pytest.mark.parametrize("travel", TRAVEL)
def test_without_a_proposal_it_describes_today(travel):
    answer = run("evaluate", **town(travel))
    assert [answer[f"TOTAL_DISTANCE{end}"] for end in ("_BEFORE", "", "_BEST")] == [15_000] * 3
    assert answer.layer("OUTPUT_NEW_CENTERS").featureCount() == 0


def test_using_every_site_is_no_achievement():
    answer = run("locate", **town(sites=[500, 2000], NEW_COUNT=2))
    assert "nothing to choose" in log(answer)
    assert "best possible" not in log(answer)


@pytest.mark.parametrize("travel", TRAVEL)
def test_the_build_order(travel):
    answer = run("locate", **town(travel, sites=[3000, 1000, 2000], NEW_COUNT=2))
    assert answer.column("RANK", "OUTPUT_ALL_CENTERS") == [None, 1, 2]
    assert answer.column("GAIN", "OUTPUT_NEW_CENTERS") == [12_200, 2000]
    assert "Build order: first at 1000, then at 3000." in answer.log.lines


@pytest.mark.parametrize("travel", TRAVEL)
def test_short_capacity_is_refused_or_shows_who_is_left_out(travel):
    given = town(travel, sites=[1000, 3000], CAPACITY=8)
    assert "(SHORTFALL)" in refusal_of("locate", **given)
    answer = run("locate", **given, SHORTFALL=1)
    assert (answer["UNSERVED"], answer["UNSERVED_BEFORE"]) == (4, 10)  # 5 + 1 and 4 + 4 fit
    assert answer.column("CAPACITY", "OUTPUT_ALL_CENTERS") == [8, 8]
    assert "for which no center has room" in answer.warnings


def test_each_site_has_its_own_capacity_and_each_feature_its_load():
    homes = on_a_line(XS, "homes", people=PEOPLE, beds=[1, 1, 1, 1, 6])
    sites = on_a_line([1000, 1100], room=[3, None])
    given = town(INPUT=homes, CANDIDATES=sites, CANDIDATE_CAPACITY_FIELD="room", LOAD_FIELD="beds")
    answer = run("locate", **given, CAPACITY=9)
    assert (answer.xy().tolist(), answer["TOTAL_DISTANCE"]) == ([[1100, 0]], 3100)
    assert answer.column("USED", "OUTPUT_ALL_CENTERS") == [1 / 9, 1]
    assert answer["TOTAL_DISTANCE_BEFORE"] is not None


def test_the_log_says_how_much_passes_its_nearest_center():
    homes = layer([(x, 0) for x in (0, 10, 20, 1000)])
    given = {"INPUT": homes, "CANDIDATES": on_a_line([0, 10, 25, 1000]), "MEASURE": 1}
    answer = run("locate", **given, NEW_COUNT=2, CAPACITY=2, OBJECTIVE=SQUARED_DISTANCE)
    assert "No demand goes past its nearest center." in answer.log.lines
    passing = run(
        "locate", INPUT=homes, FIXED=on_a_line([0, 1000]), MEASURE=1, NEW_COUNT=0, CAPACITY=2
    )
    assert "a demand of 1 (25%) goes past its nearest center. That adds 240 m" in log(passing)


@pytest.mark.parametrize("travel", TRAVEL)
def test_closing_within_capacity(travel):
    fixed = on_a_line([0, 3000, 1000], "depots", room=[5, 9, 12])
    given = town(travel, (0, 3000, 1000), FIXED=fixed, FIXED_CAPACITY_FIELD="room")
    answer = run("reorganize", **given, OUTPUT_CLOSED="memory:")
    assert answer.column("CENTER", "OUTPUT_CLOSED") == ["at 0"]
    assert max(answer.column("USED", "OUTPUT_ALL_CENTERS")) <= 1


def test_closing_is_no_gain_where_capacity_is_short():
    homes = layer([(x, 0) for x in (600, 500, 500, 900)], people=[1, 3, 3, 1])
    given = town(fixed=(0, 500), INPUT=homes, CAPACITY=3, SHORTFALL=1, OUTPUT_CLOSED="memory:")
    answer = run("reorganize", **given, UNSERVED_COST=2000)
    # Kept, the facility at 0 would serve 3 more, each 500 away.
    assert answer.column("HARM", "OUTPUT_CLOSED") == [3 * (2000 - 500)]
    assert "Keeping it would serve 3 more in all." in log(answer)


def test_minutes_without_roads_are_not_taken_for_metres():
    assert "needs roads" in refusal_of("locate", **town(STRATEGY=1, SERVICE_DISTANCE=10))


@pytest.mark.parametrize(("most", "warned"), [(1, True), (2, False)])
def test_a_series_that_ends_at_its_cheapest_says_so(most, warned):
    answer = run("howmany", **town(OPENING_COST=5000, TRAVEL_PRICE=1, MAX_NEW_COUNT=most))
    assert answer["SUGGESTED_COUNT"] == 1
    assert ("the cost is still falling" in answer.log.lines[-1]) == warned


def test_two_full_centers_on_one_spot_share_its_area():
    given = town(fixed=(1000, 1000), NEW_COUNT=0, OUTPUT_AREAS="memory:")
    assert run("locate", **given).column("CLUSTER_ID", "OUTPUT_AREAS") == [0]
    first, second = run("locate", **given, CAPACITY=10).shapes("OUTPUT_AREAS")
    assert first.equals(second)


def test_numbers_may_be_numpys():
    answer = run_base_case("locate", SERVICE_DISTANCE=np.float64(15))
    assert answer["COVERED"] == 1
