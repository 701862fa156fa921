"""A capacity with coverage, with the longest trip, and in “How many new centers?”."""

import pytest

from fckmeans.tests.geometries import boxes
from fckmeans.tests.helpers import COVERAGE, LONGEST_TRIP, depots, layer, refusal_by, run

# A town of 90 has a depot that holds 50. A village of 30 lies 2 km east of it.
HOMES = [(x, 0) for x in (-40, -30, -20, -10, 0, 10, 20, 30, 40, 1990, 2000, 2010)]
SITES = [(0, 50), (2000, 0), (1000, 0), (0, -300)]


def plan(name="locate", **changes):
    given = {
        "INPUT": layer(HOMES, people=[10] * 12),
        "WEIGHT_FIELD": "people",
        "FIXED": depots(),
        "CANDIDATES": layer(SITES, name="sites"),
        "CAPACITY": 50,
        "MEASURE": 1,
    }
    return run(name, **{**given, **changes})


def covering(name="locate", **changes):
    return plan(name, **{"OBJECTIVE": COVERAGE, "SERVICE_DISTANCE": 100, **changes})


@pytest.mark.parametrize("free", [False, True])
def test_coverage_counts_only_those_who_have_a_place(free):
    answer = covering(**({"CANDIDATES": None} if free else {}))
    assert abs(answer.xy()[0, 0]) < 200  # The town's 40 without room outweigh the village.
    assert (answer["COVERED_BEFORE"], answer["COVERED"]) == pytest.approx((50 / 120, 90 / 120))
    assert (answer["UNSERVED_BEFORE"], answer["UNSERVED"]) == (70, 20)
    assert answer.column("DEMAND", "OUTPUT_ALL_CENTERS") == [50, 50]
    assert answer.column("GAIN", "OUTPUT_NEW_CENTERS") == [40]


def test_the_log_tells_too_far_from_no_room():
    lines = covering("evaluate").logged
    assert "A demand of 30 (25%) is too far: it has no center within 100 m" in lines
    assert "A demand of 40 (33.3%) has a center within 100 m but no room there" in lines


def test_closing_and_evaluating_respect_the_capacity():
    moved = covering(
        "reorganize", FIXED=depots([(0, 0), (5000, 0)]), NEW_COUNT=1, OUTPUT_CLOSED="memory:"
    )
    assert moved.xy("OUTPUT_CLOSED").tolist() == [[5000, 0]]
    assert moved["COVERED"] == pytest.approx(90 / 120)
    judged = covering("evaluate", PROPOSED=layer([(2000, 0)], name="proposal"))
    assert (judged["COVERED"], judged["COVERED_BEST"]) == pytest.approx((80 / 120, 90 / 120))


def test_the_longest_trip_with_a_capacity():
    answer = plan(OBJECTIVE=LONGEST_TRIP, CAPACITY=60)
    assert answer.xy().tolist() == [[1000, 0]]  # Three homes of the town must go there too.
    assert answer["MAX_DISTANCE"] == pytest.approx(1010)
    assert "a shortfall of 20" in refusal_by(plan, OBJECTIVE=LONGEST_TRIP)


def test_how_many_suggests_the_fewest_that_hold_everyone():
    answer = plan("howmany", MAX_NEW_COUNT=4, CAPACITY=30, OUTPUT_DEMAND="memory:")
    assert answer["SUGGESTED_COUNT"] == 3
    assert answer.column("UNSERVED") == [90, 60, 30, 0, 0]
    assert "Rule: the first number that has room for everyone." in answer.log.lines
    assert answer.column("USED", "OUTPUT_ALL_CENTERS") == [1, 1, 1, 1]
    assert None not in answer.column("CENTER", "OUTPUT_DEMAND")
    assert plan("howmany", CAPACITY=100, FIXED=depots([(0, 0), (9, 9)]))["SUGGESTED_COUNT"] == 0


def test_how_many_reaches_the_target_within_the_capacity():
    answer = plan("howmany", SERVICE_DISTANCE=100)
    assert answer.column("COVERED")[:3] == pytest.approx([50 / 120, 90 / 120, 1])
    assert answer["SUGGESTED_COUNT"] == 2


@pytest.mark.parametrize(("most", "advice"), [(3, "Try more centers."), (4, "Raise the capacity")])
def test_more_centers_are_advised_only_while_sites_remain(most, advice):
    answer = plan("howmany", SERVICE_DISTANCE=100, CAPACITY=20, MAX_NEW_COUNT=most)
    assert advice in answer.logged
    assert ("Try more centers." in answer.logged) == (most < len(SITES))


def test_a_count_that_leaves_people_out_is_never_the_cheapest():
    answer = plan("howmany", OPENING_COST=1e6, TRAVEL_PRICE=1)
    assert answer["SUGGESTED_COUNT"] == 2


def test_how_many_says_when_no_count_has_room():
    lines = plan("howmany", MAX_NEW_COUNT=2, CAPACITY=30).log.lines
    assert lines[-1].startswith("No number tried has room for everyone.")
    assert "a demand of 30 is left out" in lines[-1]


def test_a_capacity_that_holds_everyone_changes_no_count():
    roomy, plain = (plan("howmany", CAPACITY=each) for each in (1e12, None))
    assert roomy.column("MEAN_DIST") == pytest.approx(plain.column("MEAN_DIST"))
    assert roomy["SUGGESTED_COUNT"] == plain["SUGGESTED_COUNT"] == 1


@pytest.mark.parametrize("aim", [COVERAGE, LONGEST_TRIP])
def test_free_centers_keep_to_the_allowed_area(aim):
    strip = boxes((-500, 60, 2500, 90))
    answer = covering(OBJECTIVE=aim, CANDIDATES=None, ALLOWED_AREA=strip, NEW_COUNT=2)
    assert all(60 <= y <= 90 for _, y in answer.xy())
    assert answer["COVERED"] == 1
    assert max(answer.column("USED", "OUTPUT_ALL_CENTERS")) <= 1
