"""CENTER_OLD and DIST_OLD: each feature's trip with the existing facilities alone."""

import pytest

from fckmeans.tests.algorithms.street import TRAVELS, street_case
from fckmeans.tests.helpers import FOUR_HOMES, depots, layer, run, run_base_case


def trips(answer):
    return list(zip(answer.column("CENTER_OLD"), answer.column("DIST_OLD")))


@pytest.mark.parametrize("travel", TRAVELS)
def test_a_facility_that_closes_keeps_its_name(travel):
    answer = run("reorganize", **street_case(travel, fixed=(3000, 0, 1000)))
    assert answer.column("CENTER") == ["at 0", *["at 1000"] * 4]
    assert answer.column("CENTER_OLD") == ["at 0", *["at 1000"] * 3, "at 3000"]
    assert answer.column("DIST_OLD") == pytest.approx([0, 100, 0, 100, 0], abs=1e-6)


def test_what_had_no_room_or_has_no_location_had_no_center():
    homes = layer([(10, 0), None, (990, 0)])
    answer = run_base_case("locate", INPUT=homes, CAPACITY=1)
    assert answer.column("CENTER") == ["Fixed 1", None, "New 1"]
    assert trips(answer) == [("Fixed 1", 10), (None, None), (None, None)]


def test_facilities_that_serve_nobody_leave_the_fields_empty():
    full = {"FIXED": depots(room=[0]), "FIXED_CAPACITY_FIELD": "room"}
    answer = run_base_case("locate", **full, CAPACITY=4)
    assert answer["SSE_BEFORE"] is None
    assert trips(answer) == [(None, None)] * len(FOUR_HOMES)


@pytest.mark.parametrize("name", ["locate", "kmeans"])
def test_without_existing_facilities_there_are_no_such_fields(name):
    answer = run_base_case(name, FIXED=None)
    assert answer.layer().fields().names()[-1] == "DISTANCE"


@pytest.mark.parametrize(("suffix", "name"), [("gpkg", "CENTER_OLD_2"), ("shp", "CENTER_O_2")])
def test_a_second_round_keeps_the_first_rounds_trips(suffix, name, tmp_path):
    first = run_base_case("locate")
    grown = {"FIXED": first.layer("OUTPUT_ALL_CENTERS"), "FIXED_NAME_FIELD": "CENTER"}
    second = run_base_case(
        "locate", INPUT=first.layer(), **grown, OUTPUT=f"{tmp_path}/out.{suffix}"
    )
    assert trips(second) == trips(first)
    assert second.column(name) == first.column("CENTER")
    assert second.column("DIST_OLD_2") == first.column("DISTANCE")
