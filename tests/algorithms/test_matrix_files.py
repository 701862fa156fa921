"""Travel matrices as routers, spreadsheets and QGIS write them."""

from functools import partial

import pytest
from qgis.core import QgsVectorLayer

from fckmeans.algorithms.parameters import ranges
from fckmeans.tests.geometries import roads
from fckmeans.tests.helpers import depots, layer, refusal_by, run, saved, table_of

HOMES = [(0, 0), (700, 0), (3500, 0)]
SITES = [(350, 0), (4300, 0)]
LONG = "FROM_ID,TO_ID,COST\na,P,2\nb,P,2\nc,P,30\na,Q,20\nb,Q,18\nc,Q,3\n"
WIDE = "id,P,Q\na,2,20\nb,2,18\nc,30,3\n"
WITHOUT_P = "FROM_ID,TO_ID,COST\na,Q,20\nb,Q,18\nc,Q,3\n"
TRIPS = [("P", 2), ("P", 2), ("Q", 3)]


@pytest.fixture
def evaluate(tmp_path):
    """Runs on a matrix, which may be given as the text of a CSV file."""

    def with_matrix(table, names=("P", "Q"), algorithm="evaluate", **changes):
        if isinstance(table, str) and "\n" in table:
            (tmp_path / "trips.csv").write_bytes(table.encode())
            table = str(tmp_path / "trips.csv")
        given = {
            "INPUT": layer(HOMES, code=list("abc")),
            "INPUT_ID_FIELD": "code",
            "FIXED": depots(SITES, title=list(names)),
            "FIXED_NAME_FIELD": "title",
        }
        return run(algorithm, **{**given, "MATRIX": table, **changes})

    return with_matrix


@pytest.fixture
def refused(evaluate):
    return partial(refusal_by, evaluate)


def trips(answer):
    return list(zip(answer.column("CENTER"), answer.column("DISTANCE")))


LAYOUTS = {
    "wide": WIDE,
    "wide with an empty corner": WIDE.removeprefix("id"),
    "wide with the ids last": "P,Q,id\n2,20,a\n2,18,b\n30,3,c\n",
    "wide with notes": "street,id,P,Q,note\nMill,a,2,20,\nHigh,b,2,18,ok\nLow,c,30,3,\n",
    "wide in capitals": WIDE.upper(),
    "wide with decimal commas": "id;P;Q\na;2;20,5\nb;2,0;18\nc;30;3\n",
    "wide under a title": "Minutes by car\n\n" + WIDE,
    "wide under a title that a spreadsheet saved": "Minutes,,\n,,\n" + WIDE,
    "a row for each site": "site,a,b,c\nP,2,2,30\nQ,20,18,3\n",
    "long under a title": "Minutes by car\n" + LONG,
    "long under one word": "Minutes\n" + LONG.replace(",", ";"),
    "long under a title that a spreadsheet saved": "Minutes,,\n,,\n" + LONG,
    "a decimal comma far down": LONG.replace(",", ";").replace("c;P;30\n", "a;P;2\n" * 5000)
    + "c;P;30,5\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_trips(layout, evaluate):
    answer = evaluate(LAYOUTS[layout])
    assert (trips(answer), answer.warnings) == (TRIPS, "")


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "gpkg"])
def test_a_wide_matrix_in_other_formats(suffix, evaluate, tmp_path):
    columns = {"id": list("abc"), "7": [2, 2, None], "12": [20, 18, 3]}
    saved(table_of(**columns), path := tmp_path / f"trips.{suffix}")
    assert trips(evaluate(str(path), names=(7, 12))) == [("7", 2), ("7", 2), ("12", 3)]


def test_a_wide_matrix_of_more_columns_than_gdal_reads(evaluate):
    numbers = range(2100)
    rows = [["id", *(f"s{n}" for n in numbers)], ["a", *(str(2100 - n) for n in numbers)]]
    sites = depots([(n, 0) for n in numbers], title=rows[0][1:])
    answer = evaluate("\n".join(map(",".join, rows)), FIXED=sites)
    assert trips(answer)[0] == ("s2099", 1)


def test_what_is_wrong_with_a_wide_matrix_is_named(refused, monkeypatch):
    assert "header of matrix “trips” has ids that match no single feature: “R”" in refused(
        WIDE.replace("Q", "R")
    )
    assert "Field “Q” of layer “trips” must hold numbers" in refused(WIDE.replace("18", "far"))
    monkeypatch.setattr(ranges, "MOST_MATRIX_ROWS", 5)
    assert "more than 5 pairs" in refused(WIDE)


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_sheet_whose_first_cost_is_empty_beside_a_sheet_of_notes(suffix, evaluate, tmp_path):
    path = tmp_path / f"trips.{suffix}"
    sheet = table_of(FROM_ID=list("cabc"), TO_ID=list("PPPQ"), COST=[None, 2.125, 2.0, 3.0])
    expected = [("P", 2.125), *TRIPS[1:]]
    saved(sheet, path)
    assert trips(evaluate(str(path))) == expected
    saved(table_of(about=["Minutes by car"]), path := tmp_path / f"book.{suffix}", "notes")
    saved(sheet, path, "trips")
    assert trips(evaluate(str(path))) == expected


def test_a_matrix_without_a_header_loses_no_row(evaluate):
    fields = {
        f"MATRIX_{end}_FIELD": f"field_{n}" for n, end in enumerate(("FROM", "TO", "COST"), 1)
    }
    assert trips(evaluate(LONG.partition("\n")[2], **fields)) == TRIPS


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Café", "Cafe\u0301"),
        ("Cafe\u0301", "Café"),
        ("Old Mill", "Old\u00a0Mill"),
        ("Old Mill", "Old  Mill\u200b"),
        ("St Mary's", "St Mary’s"),
    ],
)
@pytest.mark.parametrize("table", [LONG, WIDE], ids=["long", "wide"])
def test_ids_that_look_the_same_match(table, name, written, evaluate):
    answer = evaluate(table.replace("P", written), names=(name, "Q"))
    assert answer.column("CENTER") == [name, name, "Q"]


def test_letter_case_tells_ids_apart_where_the_matrix_has_both(evaluate):
    homes = layer([*HOMES, (0, 9)], code=list("abcA"))
    assert homes.setSubsetString("code != 'A'")
    assert trips(evaluate(LONG + "A,Q,1\n", INPUT=homes)) == TRIPS


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (LONG.replace("a,P", 'a,"P'), "Line 2 of “trips.csv” has a quotation mark"),
        (LONG.replace("a,P", "a,P\0"), "Line 2 of “trips.csv” has a NUL"),
        (LONG.replace("30", "3,000"), "Line 4 of “trips.csv” has 4 cells"),
        (WIDE.replace("30", "3,000"), "Line 4 of “trips.csv” has 4 cells"),
        (LONG.replace(",", ";").replace("30", "3.125"), "ambiguous: feature 3 has “3.125”"),
        (LONG.replace("30", "3.000"), "ambiguous: feature 3 has “3.000”"),
        (WIDE.replace(",", ";").replace("20", "2.000"), "ambiguous: feature 1 has “2.000”"),
        (LONG.replace("30", "-1").replace("20", "-99"), "feature 3 has “-1”, feature 4 has “-99”"),
        (LONG.replace("30", "-1").replace("20", "-4"), "feature 4 has “-4”"),
    ],
)
def test_what_would_be_misread_is_refused_with_the_row(table, cause, refused):
    assert cause in refused(table)


@pytest.mark.parametrize("settings", ["", "&decimalPoint=,"])
def test_thousands_that_a_delimited_text_layer_has_taken_for_decimals(
    settings, evaluate, refused, tmp_path
):
    def loaded(name, cost):
        (path := tmp_path / name).write_text(LONG.replace(",", ";").replace("30", cost))
        uri = f"{path.as_uri()}?geomType=none&delimiter=;{settings}"
        return QgsVectorLayer(uri, "trips", "delimitedtext")

    assert "ambiguous: feature 4 has “2.000”" in refused(loaded("thousands.csv", "2.000"))
    assert trips(evaluate(loaded("decimals.csv", "2.5")))[2] == ("P", 2.5)


@pytest.mark.parametrize(
    ("separator", "costs"),
    [
        (",", ["2.000", "1.250", "3.125"]),
        (",", ["2", "1.251", "3.125"]),
        (",", ["0", "1.250", "3.125"]),
        (";", ["2.000", "1.25", "3"]),
        (";", ["2.000", "0.125", "3"]),
    ],
)
def test_three_decimals_are_read_where_they_cannot_be_thousands(separator, costs, evaluate):
    rows = [("FROM_ID", "TO_ID", "COST"), *zip("abc", "PPQ", costs)]
    answer = evaluate("\n".join(map(separator.join, rows)))
    assert answer.column("DISTANCE") == list(map(float, costs))


WORDS = ["NA", "N/A", "#N/A", "NaN", "NULL", "None", "inf", "Inf", "Infinity", "-", "-1", "-9999.0"]
HUGE = ["2147483647", "4294967295", "35791394.1", "3.4028235e38", "1e9", "99999"]


@pytest.mark.parametrize("marker", [*WORDS, *HUGE])
@pytest.mark.parametrize("table", [LONG, WIDE], ids=["long", "wide"])
def test_the_ways_to_write_no_route(table, marker, evaluate):
    answer = evaluate(table.replace("30", "@").replace("3\n", "@\n").replace("@", marker))
    assert trips(answer) == [*TRIPS[:2], (None, None)]
    assert (answer["MEAN_DISTANCE"], answer["UNSERVED"]) == (2, 1)
    assert ("taken to mean that there is no route" in answer.warnings) == (marker in HUGE)


@pytest.mark.parametrize("marker", [-1.0, float("inf"), 2147483647.0])
def test_no_route_in_a_numeric_field(marker, evaluate):
    table = table_of(FROM_ID=list("abcc"), TO_ID=list("PQPQ"), COST=[2.0, 2.0, marker, marker])
    assert evaluate(table).column("DISTANCE") == [2, 2, None]


@pytest.mark.parametrize("costs", [(6000, 8000, 9999), (10, 20, 5_432_109.8), (2e9, 3e9, 5e9)])
def test_a_long_trip_is_still_a_trip(costs, evaluate):
    table = table_of(FROM_ID=list("abc"), TO_ID=list("PPQ"), COST=list(map(float, costs)))
    assert evaluate(table).column("DISTANCE") == list(costs)


def test_a_place_serves_itself_though_qgis_leaves_that_pair_out():
    import processing

    villages = layer([(0, 0), (1000, 0), (5000, 0)], title=list("abc"), people=[1000, 10, 10])
    ends = {"INPUT": villages, "INPUT_FIELD": "title", "TARGET": villages, "TARGET_FIELD": "title"}
    table = processing.run("qgis:distancematrix", {**ends, "OUTPUT": "memory:"})["OUTPUT"]
    assert table.featureCount() == 6
    answer = run(
        "locate",
        **{"INPUT": villages, "INPUT_ID_FIELD": "title", "WEIGHT_FIELD": "people", "NEW_COUNT": 2},
        **{"CANDIDATES": villages, "CANDIDATE_NAME_FIELD": "title", "MATRIX": table},
        MATRIX_FROM_FIELD="InputID",
        MATRIX_TO_FIELD="TargetID",
        MATRIX_COST_FIELD="Distance",
    )
    assert answer.column("CENTER") == ["a", "a", "c"]
    assert answer.column("DISTANCE") == pytest.approx([0, 1000, 0], rel=1e-3)


@pytest.mark.parametrize(
    ("own_cost", "spot", "expected"),
    [("", HOMES[0], ("a", 0)), ("4", HOMES[0], ("a", 4)), ("", (5, 0), ("Q", 20))],
    ids=["empty", "given", "elsewhere"],
)
def test_only_a_missing_trip_to_the_same_spot_becomes_0(own_cost, spot, expected, evaluate):
    sites = depots([spot, SITES[1]], title=["a", "Q"])
    assert trips(evaluate(f"id,a,Q\na,{own_cost},20\nb,2,18\n", FIXED=sites))[0] == expected


@pytest.mark.parametrize("table", [WITHOUT_P, "id,Q\na,20\nb,18\nc,3\n"], ids=["long", "wide"])
def test_a_forgotten_facility_is_refused_by_name(table, refused):
    assert "no trips to “P” of layer “depots”" in refused(table, algorithm="reorganize")


def test_a_forgotten_facility_in_a_matrix_of_the_nearest(refused):
    sites = depots([*SITES, (-2000, 0)], title=list("PQR"))
    assert "no trips to “P”" in refused("FROM_ID,TO_ID,COST\na,R,9\nb,R,12\nc,Q,3\n", FIXED=sites)


def test_a_forgotten_proposal_is_refused_by_name(refused):
    proposal = {"PROPOSED": layer([(700, 5)], name="plan", n=["R"]), "PROPOSED_NAME_FIELD": "n"}
    assert "no trips to “R” of layer “plan”" in refused(LONG, **proposal)


def test_a_facility_that_the_matrix_gives_no_route_draws_a_warning(evaluate):
    answer = evaluate(WITHOUT_P + ",P,\n")
    assert answer.column("CENTER") == ["Q"] * 3
    assert "without any cost: 1. No demand can travel to them: “P”" in answer.warnings


def test_sites_without_a_row_are_counted(evaluate):
    given = {
        "FIXED": depots([SITES[1], (90_000, 0)], title=["Q", "Far"]),
        "CANDIDATES": layer([SITES[0], (0, 1), (0, 2)], name="sites", title=list("PRS")),
        "CANDIDATE_NAME_FIELD": "title",
    }
    answer = evaluate(LONG, algorithm="locate", **given)
    assert trips(answer) == TRIPS
    depots_warning, sites_warning = answer.log.warnings
    assert "“depots” without a row" in depots_warning
    assert "“sites” without a row in matrix “trips”, or without any cost: 2." in sites_warning


@pytest.mark.parametrize("suffix", ["csv", "gpkg", "xlsx", "shp"])
@pytest.mark.parametrize("limit", [{"NEAREST_COUNT": 1}, {"SERVICE_DISTANCE": 5000}])
def test_the_plugins_own_cut_matrix_reads_back_by_road(limit, suffix, evaluate, tmp_path):
    """P is just across the river from two homes, but the bridge is far off."""
    given = {
        "INPUT": layer(HOMES, code=list("abc")),
        "INPUT_ID_FIELD": "code",
        "FIXED": depots([(350, 200), SITES[1]], title=["P", "Q"]),
        "FIXED_NAME_FIELD": "title",
    }
    network = roads([(0, 0), (9000, 0), (9000, 200), (0, 200)])
    table = str(tmp_path / f"own.{suffix}")
    written = run("matrix", **given, **limit, NETWORK=network, MEASURE=1, OUTPUT=table)
    assert trips(evaluate(written["OUTPUT"], **given)) == [("Q", 4300), ("Q", 3600), ("Q", 800)]


@pytest.mark.parametrize(
    ("limit", "sites", "rows"),
    [
        # P is the nearest, but it is too far.
        ({"SERVICE_DISTANCE": 900}, [(350, 2000), SITES[1]], 1),
        # P and Q are on one spot.
        ({"NEAREST_COUNT": 1}, [SITES[0], SITES[0]], 3),
        # P and Q are equally near.
        ({"NEAREST_COUNT": 1}, [(350, 100), (350, -100)], 3),
    ],
)
def test_the_plugins_own_cut_matrix_reads_back_in_straight_lines(limit, sites, rows, evaluate):
    given = {"FIXED": depots(sites, title=["P", "Q"]), "MEASURE": 1}
    written = evaluate(None, algorithm="matrix", **given, **limit)
    costs = written.column("COST")
    assert len(costs) == rows
    assert list(filter(None, evaluate(written.layer(), **given).column("DISTANCE"))) == costs


def test_a_remote_village_is_not_forgotten_in_a_matrix_of_each_ones_nearest_other(evaluate):
    villages = layer(HOMES, name="villages", title=list("abc"), code=list("abc"))
    answer = evaluate("FROM_ID,TO_ID,COST\na,b,7\nb,a,7\nc,b,28\n", INPUT=villages, FIXED=villages)
    assert trips(answer) == [("a", 0), ("b", 0), ("c", 0)]


NUMBERED = LONG.replace("a,", "1,").replace("b,", "2,").replace("c,", "3,")
SORTED = [HOMES[2], *HOMES[:2]]


def test_ids_that_a_field_has_in_another_order_are_ambiguous(evaluate, refused):
    homes = layer(SORTED, id=[3, 1, 2])
    message = refused(NUMBERED, INPUT=homes, INPUT_ID_FIELD=None)
    assert "ambiguous: they could be the feature numbers of “demand”, or its field “id”" in message
    assert evaluate(NUMBERED, INPUT=homes, INPUT_ID_FIELD="id").column("CENTER") == ["Q", "P", "P"]


def test_ids_of_facilities_that_a_field_has_in_another_order_are_ambiguous(refused):
    table, sites = LONG.replace("P", "1").replace("Q", "2"), depots(SITES[::-1], number=[2, 1])
    assert "“depots”, or its field “number”" in refused(table, FIXED=sites, FIXED_NAME_FIELD=None)


@pytest.mark.parametrize("values", [[1, 2, 3], [3, 1, 1], [2, 3, 4], ["x", "1", "2"]])
def test_other_fields_leave_feature_numbers_alone(values, evaluate):
    answer = evaluate(NUMBERED, INPUT=layer(HOMES, id=values), INPUT_ID_FIELD=None)
    assert (trips(answer), answer.warnings) == (TRIPS, "")


@pytest.mark.parametrize("limit", [{}, {"NEAREST_COUNT": 1}])
def test_the_plugins_own_matrix_of_feature_numbers_reads_back(limit, evaluate, tmp_path):
    given = {"INPUT": layer(SORTED, id=[3, 1, 2]), "INPUT_ID_FIELD": None, "MEASURE": 1}
    path = evaluate(None, algorithm="matrix", **given, **limit, OUTPUT=f"{tmp_path}/own.csv")
    answer = evaluate(QgsVectorLayer(path["OUTPUT"], "own"), **given)
    assert trips(answer) == [("Q", 800), ("P", 350), ("P", 350)]
    assert "Its field “id” has the same numbers in another order" in answer.warnings
