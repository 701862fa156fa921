"""Travel by the user's own matrix, and the algorithm that writes one."""

from functools import partial

import pytest

from fckmeans.algorithms.parameters import ranges
from fckmeans.tests.helpers import (
    CITY,
    SAMPLE,
    TOTAL_DISTANCE,
    depots,
    layer,
    matrix_of,
    refusal_by,
    run,
)

STREETS = {"NETWORK": f"{CITY}|layername=streets"}
SITES = f"{CITY}|layername=sites"


def by_matrix(table, ids=("a", "b"), names=("X", "Y"), **more):
    """Every home stands on the same spot, so only the matrix tells them apart."""
    given = {
        "INPUT": layer([(0, 0)] * len(ids), code=list(ids)),
        "INPUT_ID_FIELD": "code",
        "FIXED": depots([(0, 0), (900, 0)], title=list(names)),
        "FIXED_NAME_FIELD": "title",
        "NEW_COUNT": 0,
    }
    return run("locate", **{**given, "MATRIX": table, **more})


refused = partial(refusal_by, by_matrix)


def test_the_matrix_alone_decides():
    rows = [("b", "X", 9.0), ("b", "Y", 0.0), ("a", "X", 2.0), ("a", "Y", 3.0), ("c", "X", None)]
    answer = by_matrix(matrix_of(rows), "abc", OUTPUT_LINES="memory:", OUTPUT_AREAS="memory:")
    assert answer.column("CENTER") == ["X", "Y", None]
    assert answer.column("DISTANCE") == [2, 0, None]
    assert (answer["UNIT"], answer["UNSERVED"]) == ("matrix", 1)
    assert "Mean travel cost: 1." in answer.log.lines
    assert [line.length() for line in answer.shapes("OUTPUT_LINES")] == [0, 900]


@pytest.mark.parametrize(
    ("ids", "written"),
    [
        ([7, 12], ["7", "12"]),
        (["7", "12"], [7.0, 12.0]),
        (["007", "012"], [7, 12]),
        ([7, 12], ["007", " 12.0"]),
        (["007", "7"], ["007", "7"]),
        (["060750479.01", "060750479.10"], [60750479.01, 60750479.1]),
        (["90071992547409921", "90071992547409922"], ["090071992547409921", "90071992547409922"]),
    ],
)
def test_ids_match_where_one_reading_fits(ids, written):
    table = matrix_of([(written[0], "X", 1), (written[1], "Y", 2), (written[1], "Y", 2)])
    assert by_matrix(table, ids).column("CENTER") == ["X", "Y"]


@pytest.mark.parametrize(
    ("rows", "changes", "words"),
    [
        ([(7, "X", 1)], {"ids": ["007", "07"]}, "match no single feature: “7”"),
        ([("a", "X", 1), ("z", "X", 1)], {}, "match no single feature: “z”"),
        ([("a", "X", 1), ("b", "Q", 1)], {}, "“Q”. The features have “X”, “Y”"),
        ([("a", "X", 1), ("a", "X", 2)], {}, "more than one cost for some pairs: “a” → “X”"),
        ([("a", "X", 1), ("b", "X", -2)], {}, "feature 2 has “-2”"),
        ([("a", "X", 1)], {"ids": "aa"}, "repeated or missing: “a”"),
        ([("a", "X", 1)], {"names": ["X", None]}, "repeated or missing: “NULL”"),
        ([("a", "X", 1)], {"NEW_COUNT": 1}, "need candidate sites"),
        ([("a", "X", 1)], STREETS, "Keep one"),
        ([("a", "X", 1)], {"MATRIX_COST_FIELD": "fare"}, "no field “fare”"),
    ],
)
def test_what_has_no_single_reading_is_refused_with_examples(rows, changes, words):
    assert words in refused(matrix_of(rows), **changes)


def test_costs_may_have_decimal_commas(tmp_path):
    table = tmp_path / "fares.csv"
    table.write_text("FROM_ID;TO_ID;COST\na;X;3,125\nb;X;1.234,5\n")
    assert by_matrix(str(table)).column("DISTANCE") == [3.125, 1234.5]


@pytest.mark.parametrize("costs", [("1.350", "12,5"), ("1,350", "12.5"), ("1,350", "12")])
def test_a_mark_that_may_be_for_thousands_is_refused(costs):
    assert "is ambiguous" in refused(matrix_of([("a", "X", costs[0]), ("b", "X", costs[1])]))


def test_a_site_may_share_a_facilitys_name_only_on_its_spot():
    table = matrix_of([("a", "X", 5), ("b", "Y", 5), ("a", "Z", 1)])
    given = {"CANDIDATE_NAME_FIELD": "title", "NEW_COUNT": 1}
    sites = layer([(0, 0), (5, 5)], title=["X", "Z"])
    assert by_matrix(table, CANDIDATES=sites, **given).column("CENTER") == ["Z", "Y"]
    elsewhere = layer([(1, 0), (5, 5)], title=["X", "Z"])
    assert "cannot tell them apart: “X”" in refused(table, CANDIDATES=elsewhere, **given)


def test_a_filtered_layer_leaves_rows_over():
    homes = layer([(0, 0), None, (0, 0)], code=list("abc"))
    assert homes.setSubsetString("code != 'c'")
    table = matrix_of([("a", "Y", 1), ("b", "X", 1), ("c", "X", 1)])
    assert by_matrix(table, INPUT=homes).column("CENTER") == ["Y", None]


def test_a_capacity_sends_demand_on_but_never_where_there_is_no_way():
    table = matrix_of([("a", "X", 1), ("a", "Y", 50), ("b", "X", 2)])
    assert by_matrix(table, CAPACITY=1).column("CENTER") == ["Y", "X"]


@pytest.mark.parametrize("travel", [{}, STREETS, {**STREETS, "STRATEGY": 1}])
def test_feeding_the_matrix_back_gives_the_same_answer(travel, tmp_path):
    import processing

    merged = processing.run(
        "native:mergevectorlayers", {"LAYERS": [SAMPLE["FIXED"], SITES], "OUTPUT": "memory:"}
    )
    table = str(tmp_path / "matrix.csv")
    written = run("matrix", **{**SAMPLE, "FIXED": merged["OUTPUT"]}, **travel, OUTPUT=table)
    assert written["UNIT"] == ("min" if "STRATEGY" in travel else "m")
    given = {**SAMPLE, "CANDIDATES": SITES, "CANDIDATE_NAME_FIELD": "name", "NEW_COUNT": 3}
    direct, fed = run("locate", **given, **travel), run("locate", **given, MATRIX=table)
    assert fed.column("CENTER") == direct.column("CENTER")
    assert fed.column("DISTANCE") == pytest.approx(direct.column("DISTANCE"), rel=1e-6)
    series = run("howmany", **given, MATRIX=table, MAX_NEW_COUNT=3, OBJECTIVE=TOTAL_DISTANCE)
    assert series.column("MEAN_DIST")[-1] == pytest.approx(direct["MEAN_DISTANCE"])


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({}, ["1X0", "1Y900", "3Y100", "3X1000"]),
        ({"NEAREST_COUNT": 1}, ["1X0", "3Y100"]),
        ({"SERVICE_DISTANCE": 900}, ["1X0", "1Y900", "3Y100"]),
    ],
)
def test_the_table_lists_the_nearest_first(limits, expected, monkeypatch):
    given = {
        "INPUT": layer([(0, 0), None, (1000, 0)]),
        "FIXED": depots([(0, 0), (900, 0)], title=["X", "Y"]),
        "FIXED_NAME_FIELD": "title",
        "MEASURE": 1,
    }
    answer = run("matrix", **given, **limits)
    rows = answer.layer().getFeatures()
    assert ["{}{}{:g}".format(*row.attributes()) for row in rows] == expected
    monkeypatch.setattr(ranges, "MOST_MATRIX_ROWS", 1)
    assert "more than 1 rows" in refusal_by(run, "matrix", **given, **limits)


@pytest.mark.parametrize("unit", [1, 1e-4])
def test_coverage_is_exact_whatever_the_unit(unit):
    table = matrix_of([("a", "X", (0.1 + 0.2) * unit), ("b", "X", 0.3005 * unit), ("b", "Y", 1e30)])
    assert by_matrix(table, SERVICE_DISTANCE=0.3 * unit).column("COVERED") == [1, 0]


def test_positions_draw_no_warning_where_they_decide_nothing():
    homes = layer([(90_000, 0), (90_010, 0), (90_030, 0)], code=list("abc"))
    rows = [(code, name, cost) for code in "abc" for name, cost in (("X", 1), ("Y", 2))]
    assert not by_matrix(matrix_of(rows), INPUT=homes).warnings


def test_a_facility_that_lacks_room_for_those_who_reach_no_other_is_named():
    rows = [("a", "X", 1.0), ("b", "X", 1.0), ("c", "X", 1.0), ("d", "Y", 1.0)]
    message = refused(matrix_of(rows), "abcd", CAPACITY=2)
    assert "a demand of 3 can reach no other facilities than “X”" in message
    assert "hold 2: a shortfall of 1" in message
