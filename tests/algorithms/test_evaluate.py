"""A proposal, beside today and beside the best plan."""

import pytest

from fckmeans.tests.algorithms.street import TRAVELS, street_case
from fckmeans.tests.helpers import LONGEST_TRIP, run


@pytest.mark.parametrize(
    ("travel", "sites"), [("straight", None), ("roads", None), ("matrix", [1000])]
)
def test_a_proposal_beside_today_and_the_best(travel, sites, tmp_path):
    outputs = {"OUTPUT_BEST_CENTERS": "memory:", "OUTPUT_HTML_FILE": str(tmp_path / "r.html")}
    answer = run("evaluate", **street_case(travel, sites=sites, proposed=[3000]), **outputs)
    totals = [answer[f"TOTAL_DISTANCE{end}"] for end in ("_BEFORE", "", "_BEST")]
    assert totals == [15_000, 12_000, 2800]
    assert answer.column("CENTER") == ["at 0"] * 4 + ["at 3000"]
    assert answer.xy("OUTPUT_BEST_CENTERS").tolist() == [[1000, 0]]
    assert answer["GAP"] == (pytest.approx(12_000 / 2800 - 1) if sites else None)
    assert " today, 667" in answer.logged
    assert "Side by side" in answer.page


def test_a_proposal_that_serves_less_than_the_best_plan_has_no_gap():
    given = street_case("matrix", sites=[3000], proposed=[1000])
    assert given["MATRIX"].setSubsetString("FROM_ID != 'at 3000' or TO_ID = 'at 3000'")
    answer = run("evaluate", **given, OBJECTIVE=LONGEST_TRIP)
    assert (answer["UNSERVED"], answer["UNSERVED_BEST"], answer["GAP"]) == (1, 0, None)


def test_a_proposals_gap_counts_the_long_trips_of_those_it_leaves_out():
    given = street_case("matrix", sites=[3000], proposed=[1000], UNSERVED_COST=50_000)
    assert given["MATRIX"].setSubsetString("FROM_ID != 'at 3000' or TO_ID = 'at 3000'")
    assert run("evaluate", **given)["GAP"] == pytest.approx((800 + 50_000) / 12_000 - 1)


def test_a_matrix_without_sites_has_no_plan_to_set_beside_the_proposal():
    assert "nothing to choose" in run("evaluate", **street_case("matrix", proposed=[3000])).logged
    assert "nothing to choose" not in run("evaluate", **street_case(proposed=[3000])).logged


@pytest.mark.parametrize("travel", TRAVELS)
def test_without_a_proposal_it_describes_today(travel):
    answer = run("evaluate", **street_case(travel))
    assert [answer[f"TOTAL_DISTANCE{end}"] for end in ("_BEFORE", "", "_BEST")] == [15_000] * 3
    assert answer.layer("OUTPUT_NEW_CENTERS").featureCount() == 0
