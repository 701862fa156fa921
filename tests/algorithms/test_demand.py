"""Input cases about how much there is: weights, too few places, empty layers, the limits."""

import sqlite3
from itertools import product

import numpy as np
import pytest

from fckmeans.algorithms.parameters import ranges
from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    PLACING,
    WITH_FIXED,
    WITH_WEIGHTS,
    case_refusal,
    depots,
    layer,
    refusal,
    run_base_case,
    run_case,
    saved,
)


def weighted(weights, points=FOUR_HOMES):
    return {"INPUT": layer(points, people=weights), "WEIGHT_FIELD": "people"}


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_a_weight_is_a_repeated_row(name):
    for change in (
        weighted([1, 1, 1, 3]),
        weighted(["1", "1.0", "1e0", " 3 "]),
        {"INPUT": layer([*FOUR_HOMES, FOUR_HOMES[3], FOUR_HOMES[3]])},
    ):
        answer = run_case(name, **change, OUTPUT_BEST_CENTERS="memory:")
        assert answer.best_sse == 500
        centers = "OUTPUT_BEST_CENTERS" if name == "evaluate" else "OUTPUT_NEW_CENTERS"
        assert name == "compare" or [1005, 0] in answer.xy(centers).tolist()


@pytest.mark.parametrize("nothing", [0, None])
@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_a_point_without_weight_is_labelled_and_pulls_on_nothing(name, nothing):
    answer = run_case(name, **weighted([1, 1, 1, 1, nothing], [*FOUR_HOMES, (90_000, 0)]))
    assert answer.best_sse == 400
    assert ("NULL weight in field “people”: 1" in answer.warnings) == (nothing is None)
    if name in PLACING:
        assert answer.column("DISTANCE")[-1] == 89_000
        assert answer["MAX_DISTANCE"] == 10
        assert answer.column("POINTS", "OUTPUT_NEW_CENTERS") == [3]


@pytest.mark.parametrize("text", ["1 000", "1'000", "1,000.0"])
def test_an_unambiguous_thousands_separator_is_read(text):
    answer = run_base_case("fckmeans", **weighted(["1", "1", "1", text]))
    assert answer.column("DEMAND", "OUTPUT_NEW_CENTERS") == [1001]


@pytest.mark.parametrize("bad", [-2.5, float("inf"), "n/a", "1,5", "1,000", "1 0", "nan"])
@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_a_bad_weight_names_field_feature_and_value(name, bad):
    good = type(bad)(1)
    message = case_refusal(name, **weighted([good, good, bad, good]))
    assert "“people” of layer “demand”" in message
    assert f"feature 3 has “{bad}”" in message


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_no_weight_at_all(name):
    assert "0 or NULL for every feature" in case_refusal(name, **weighted([0, 0, None, 0]))
    assert "“demand” has no field “pop”" in case_refusal(
        name, **{**weighted([1] * 4), "WEIGHT_FIELD": "pop"}
    )


def loaded(loads):
    demand = layer(FOUR_HOMES, people=[1] * 4, beds=loads)
    return {"INPUT": demand, "WEIGHT_FIELD": "people", "LOAD_FIELD": "beds", "CAPACITY": 5}


def test_a_fault_in_the_loads_is_not_blamed_on_the_weights():
    message = refusal("locate", **loaded([0, 0, None, 0]))
    assert "load field “beds” of layer “demand” is 0 or NULL for every feature" in message
    assert "weight field" not in message
    warnings = run_base_case("locate", **loaded([1, 1, None, 1])).warnings
    assert warnings == "Features with a NULL load in field “beds”: 1. They use no capacity."


@pytest.mark.parametrize("name", PLACING)
def test_extreme_weights(name):
    points = [(0, 0), (1000, 0), (2000, 0), (100_000, 0)]
    answer = run_base_case(name, **weighted([1e8, 1e8, 1e8, 1e-8], points), NEW_COUNT=2)
    np.testing.assert_allclose(sorted(answer.xy()[:, 0]), [1000, 2000])


@pytest.mark.parametrize("measure", [0, 1])
def test_too_few_places(measure):
    few = {"INPUT": layer([(0, 0)] * 3 + [(1000, 0)] * 3), "MEASURE": measure}
    for name in PLACING:
        assert "at most 1" in refusal(name, **few, NEW_COUNT=2)
    assert "at most 2" in refusal("kmeans", **few, CLUSTERS=3)
    assert "at most 1" in refusal("compare", **few, NEW_COUNTS="1,2")
    series = run_base_case("howmany", **few, MAX_NEW_COUNT=5)
    assert series.column("NEW_COUNT") == [0, 1]
    assert "ends at 1 new center:" in series.warnings


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize(
    ("name", "search"),
    [*product(["fckmeans", "fckmeans2"], range(3)), ("locate", 0), ("locate", 1)],
)
def test_just_enough_places(name, search, measure):
    grid = layer([*product(range(0, 50, 10), repeat=2)] * 2)
    answer = run_base_case(name, INPUT=grid, NEW_COUNT=24, SEARCH=search, MEASURE=measure)
    assert len(np.unique(answer.xy().round(3), axis=0)) == 24
    assert answer["SSE"] == (0 if measure else pytest.approx(0, abs=1e-9))


@pytest.mark.parametrize("search", [0, 2])
@pytest.mark.parametrize("name", ["fckmeans", "fckmeans2"])
def test_more_facilities_than_demand(name, search):
    far = depots([(5000 + 100 * i, 9000) for i in range(10)])
    answer = run_base_case(name, FIXED=far, NEW_COUNT=2, SEARCH=search)
    assert answer.xy().tolist() == [[0, 0], [1000, 0]]
    assert "“depots”" in answer.warnings


@pytest.mark.parametrize("name", PLACING)
def test_no_facilities(name):
    answer = run_base_case(name, FIXED=depots([]), NEW_COUNT=2)
    assert (answer.sse, answer["SSE_BEFORE"]) == (400, None)
    assert "“depots” has no facilities, so every center is new." in answer.warnings
    assert "no existing facilities and no new centers" in refusal(
        name, FIXED=depots([]), NEW_COUNT=0
    )


@pytest.mark.parametrize("rows", [[], [None]])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_no_demand(name, rows):
    assert "“demand” has no features with a location" in case_refusal(name, INPUT=layer(rows))


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize("name", PLACING)
def test_idle_and_twin_facilities_are_listed_exactly(name, measure):
    fixed = depots([(0.123456789, 0), (0.123456789, 0), (7e3, 1 / 3)])
    answer = run_base_case(name, FIXED=fixed, MEASURE=measure)
    exact = [feature.geometry().asWkb() for feature in fixed.getFeatures()]
    assert [shape.asWkb() for shape in answer.shapes("OUTPUT_ALL_CENTERS")[:3]] == exact
    assert answer.column("POINTS", "OUTPUT_ALL_CENTERS") == [2, 0, 0, 2]
    assert answer.column("MEAN_DIST", "OUTPUT_ALL_CENTERS")[1:3] == [None, None]


@pytest.mark.parametrize("search", [0, 2])
@pytest.mark.parametrize("name", ["fckmeans", "fckmeans2", "kmeans", "howmany"])
def test_row_order_and_reruns_change_nothing(name, search):
    rng = np.random.default_rng(0)
    points = rng.uniform(0, 1000, (200, 2))
    counts = {"NEW_COUNT": 4, "CLUSTERS": 4, "MAX_NEW_COUNT": 3, "SEARCH": search, "SEED": 0}
    first, *others = (
        run_base_case(name, INPUT=layer(rows), **counts).xy().tolist()
        for rows in (points, points, rng.permutation(points))
    )
    assert others == [first, first]


@pytest.mark.parametrize(
    ("name", "role", "limit"),
    [
        *((name, "INPUT", 20_000_000) for name in ALGORITHMS),
        *((name, "FIXED", 100_000) for name in WITH_FIXED),
        ("locate", "CANDIDATES", 10_000),
    ],
)
def test_a_layer_above_its_limit_is_refused_unread(name, role, limit, tmp_path):
    path = tmp_path / "huge.gpkg"
    saved(layer(FOUR_HOMES), path)
    # A GeoPackage keeps its own count of features.
    with sqlite3.connect(path) as package:
        package.execute("UPDATE gpkg_ogr_contents SET feature_count = ?", [limit + 1])
    package.close()
    assert f"“huge” has more than {limit:,} features" in case_refusal(name, **{role: str(path)})


def test_capacity_has_limits_of_its_own(monkeypatch):
    assert "limit is 1,000 centers" in refusal("locate", CAPACITY=9, NEW_COUNT=1000)
    monkeypatch.setattr(ranges, "MOST_DEMAND_WITH_CAPACITY", 3)
    assert "more than 3 features" in refusal("locate", CAPACITY=9)
