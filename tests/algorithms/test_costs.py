"""Opening costs and the price of travel."""

import pytest

from fckmeans.tests.algorithms.street import on_street, street_case
from fckmeans.tests.helpers import SQUARED_DISTANCE, refusal_of, run


def test_money_decides_the_site_and_the_count(tmp_path):
    sites = on_street([900, 1000, 3000], rent=[100, 900, None])
    given = street_case(CANDIDATES=sites, CANDIDATE_COST_FIELD="rent", TRAVEL_PRICE=0.5)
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
    assert '"y":[7500.0,1750.0,1700.0,2200.0]' in series.page.replace(" ", "")


def test_the_price_of_travel_is_for_a_kilometre_on_the_ground():
    answer = run("locate", **street_case(MEASURE=0, NEW_COUNT=0, TRAVEL_PRICE=2))
    assert answer["COST"] == pytest.approx(2 * answer["TOTAL_DISTANCE"] / 1000)


@pytest.mark.parametrize(("most", "warned"), [(1, True), (2, False)])
def test_a_series_that_ends_at_its_cheapest_says_so(most, warned):
    answer = run("howmany", **street_case(OPENING_COST=5000, TRAVEL_PRICE=1, MAX_NEW_COUNT=most))
    assert answer["SUGGESTED_COUNT"] == 1
    assert ("the cost is still falling" in answer.log.lines[-1]) == warned
