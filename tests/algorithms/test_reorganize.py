"""Closing and moving facilities."""

import pytest

from fckmeans.tests.algorithms.street import TRAVELS, on_street, street_case
from fckmeans.tests.helpers import SERVE_WHAT_FITS, depots, layer, refusal_of, run


@pytest.mark.parametrize("travel", TRAVELS)
def test_closing_names_the_harm_and_where_the_demand_goes(travel, tmp_path):
    outputs = {"OUTPUT_CLOSED": "memory:", "OUTPUT_HTML_FILE": str(tmp_path / "r.html")}
    answer = run("reorganize", **street_case(travel, fixed=(0, 3000, 1000)), **outputs)
    (closed,) = answer.layer("OUTPUT_CLOSED").getFeatures()
    assert closed.attributes()[:5] == ["at 3000", 1, 2000, "at 1000 (100%)", 503_000]
    assert closed["title"] == "at 3000"
    assert answer.column("CENTER", "OUTPUT_ALL_CENTERS") == ["at 0", "at 1000"]
    assert answer.column("DEMAND_OLD", "OUTPUT_ALL_CENTERS") == [5, 12]
    assert (answer["TOTAL_DISTANCE_BEFORE"], answer["TOTAL_DISTANCE"]) == (800, 2800)
    assert "Its demand of 1 goes to at 1000 (100%)." in answer.logged
    assert "What closes" in answer.page


@pytest.mark.parametrize(
    "keep", [[0, 1, 0], ["no", "true", None], [None, 1.0, 0.0], ["HAYIR", "EVET", "Hayır"]]
)
def test_a_facility_that_must_stay(keep):
    given = street_case(
        FIXED=on_street([0, 3000, 1000], "depots", keep=keep), FIXED_KEEP_FIELD="keep"
    )
    answer = run("reorganize", **given)
    assert answer.column("CENTER", "OUTPUT_ALL_CENTERS") == ["at 3000", "at 1000"]
    assert "Close at most 2" in refusal_of("reorganize", **given, CLOSE_COUNT=3)


def test_an_unclear_word_for_staying_is_refused():
    given = street_case(FIXED=depots([(0, 0), (5, 0)], keep=["maybe", "no"]), FIXED_NAME_FIELD=None)
    assert "“maybe”" in refusal_of("reorganize", **given, FIXED_KEEP_FIELD="keep")


@pytest.mark.parametrize(
    ("travel", "sites"), [("straight", None), ("roads", None), ("matrix", [1000, 2500])]
)
def test_a_facility_moves_to_the_best_place(travel, sites):
    answer = run(
        "reorganize", **street_case(travel, (0, 2000), sites), NEW_COUNT=1, OUTPUT_CLOSED="memory:"
    )
    assert answer.column("CENTER", "OUTPUT_CLOSED") == ["at 2000"]
    assert answer.xy().tolist() == [[1000, 0]]
    assert answer.column("IS_FIXED", "OUTPUT_ALL_CENTERS") == [1, 0]


@pytest.mark.parametrize("travel", TRAVELS)
def test_closing_within_capacity(travel):
    fixed = on_street([0, 3000, 1000], "depots", room=[5, 9, 12])
    given = street_case(travel, (0, 3000, 1000), FIXED=fixed, FIXED_CAPACITY_FIELD="room")
    answer = run("reorganize", **given, OUTPUT_CLOSED="memory:")
    assert answer.column("CENTER", "OUTPUT_CLOSED") == ["at 0"]
    assert max(answer.column("USED", "OUTPUT_ALL_CENTERS")) <= 1


def test_closing_is_no_gain_where_capacity_is_short():
    homes = layer([(x, 0) for x in (600, 500, 500, 900)], people=[1, 3, 3, 1])
    given = street_case(
        fixed=(0, 500), INPUT=homes, CAPACITY=3, SHORTFALL=SERVE_WHAT_FITS, OUTPUT_CLOSED="memory:"
    )
    answer = run("reorganize", **given, UNSERVED_COST=2000)
    # Kept, the facility at 0 would serve 3 more, each 500 away.
    assert answer.column("HARM", "OUTPUT_CLOSED") == [3 * (2000 - 500)]
    assert "Keeping it would serve 3 more in all." in answer.logged
