"""Input cases about where things are: CRS, the antimeridian, missing and odd geometry."""

import numpy as np
import pytest
from qgis.core import QgsCoordinateReferenceSystem

from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    MERCATOR,
    ORIGIN,
    PLACING,
    UTM,
    WGS84,
    WITH_FIXED,
    case_refusal,
    depots,
    geodesic,
    layer,
    refusal,
    run_base_case,
    run_case,
    transformed,
)

FEET = "PROJ:+proj=tmerc +lon_0=14 +datum=WGS84 +units=us-ft"
ON_GROUND = 400 / 0.9996**2


def on_ground(name, demand, fixed, crs=WGS84, **more):
    return run_case(name, INPUT=layer(demand, crs), FIXED=depots(fixed, crs), MEASURE=0, **more)


@pytest.mark.parametrize("name", PLACING)
def test_degrees_are_not_a_plane(name):
    answer = on_ground(name, [(10, 60)], [(11.5, 60), (10, 61)], NEW_COUNT=0)
    assert answer.column("CLUSTER_ID") == [0]
    assert answer.column("DISTANCE") == [pytest.approx(83_700, abs=50)]


@pytest.mark.parametrize("east", [-179.9, 180.1])
@pytest.mark.parametrize("name", [*PLACING, "howmany"])
def test_the_antimeridian(name, east):
    answer = on_ground(name, [(179.9, -17), (east, -17), (177, -17)], [(177, -17)])
    assert abs(answer.xy()[0, 0]) == pytest.approx(180)
    assert answer.column("MAX_DIST", "OUTPUT_NEW_CENTERS") == [pytest.approx(10_650, abs=10)]


def test_longitudes_from_0_to_360_stay_so():
    assert on_ground("kmeans", [(285, 40), (287, 40)], [], CLUSTERS=1).xy()[0, 0] == pytest.approx(
        286
    )


@pytest.mark.parametrize("name", PLACING)
def test_a_pole(name):
    answer = on_ground(name, [(0, -89), (120, -89), (-120, -89), (33, -90)], [(0, 0)])
    assert answer.xy()[0, 1] == pytest.approx(-90)


@pytest.mark.parametrize("crs", [WGS84, FEET, MERCATOR])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_crs_of_either_layer_or_the_project_changes_nothing(name, crs, project):
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:2263"))
    project.setEllipsoid("NONE")
    demand, fixed = transformed(ORIGIN + FOUR_HOMES, UTM, crs), transformed([ORIGIN], UTM, crs)
    for change, shown in (
        ({"INPUT": layer(demand, crs)}, crs),
        ({"FIXED": depots(fixed, crs)}, UTM),
    ):
        answer = run_case(name, MEASURE=0, **change)
        assert answer.best_sse == pytest.approx(ON_GROUND, rel=1e-6)
        if name not in ("compare", "matrix"):
            assert answer.layer("OUTPUT_NEW_CENTERS").crs() == QgsCoordinateReferenceSystem(shown)
            found = answer.xy() if shown == UTM else transformed(answer.xy(), crs, UTM) - ORIGIN
            assert np.hypot(*(found - (1000, 0)).T).min() < 0.01


def test_planar_distances_are_in_the_demand_layers_units():
    answer = run_base_case(
        "fckmeans", INPUT=layer(transformed(ORIGIN + FOUR_HOMES, UTM, FEET), FEET)
    )
    assert answer["MAX_DISTANCE"] == pytest.approx(32.8, abs=0.1)
    assert "32.8 ft" in answer.log.lines[0]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_missing_crs(name):
    bare = {"INPUT": layer(FOUR_HOMES, None), "FIXED": depots(crs=None)}
    assert run_case(name, **bare).best_sse == 400
    message = case_refusal(name, **bare, MEASURE=0)
    assert "“demand” has no CRS" in message
    assert "Assign projection" in message


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize("name", WITH_FIXED)
def test_only_one_layer_has_a_crs(name, measure):
    assert "“depots” has no CRS" in case_refusal(name, FIXED=depots(crs=None), MEASURE=measure)
    assert "“demand” has no CRS" in case_refusal(
        name, INPUT=layer(FOUR_HOMES, None), MEASURE=measure
    )


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_metres_labelled_as_degrees(name, measure):
    message = case_refusal(name, INPUT=layer(ORIGIN + FOUR_HOMES, WGS84), MEASURE=measure)
    assert "“demand” has coordinates that are impossible" in message
    assert "feature 1 at (499990, 5000000)" in message


@pytest.mark.parametrize("crs", [UTM, MERCATOR])
def test_degrees_labelled_as_metres(crs):
    degrees = np.array([(15.01, 45.1), (15.2, 45.3)]) - (ORIGIN if crs == UTM else 0)
    assert "look like longitude and latitude" in refusal(
        "kmeans", INPUT=layer(degrees, crs), MEASURE=0
    )


def test_a_point_that_cannot_be_transformed_is_named():
    assert "feature 3 at" in refusal(
        "kmeans", INPUT=layer([*FOUR_HOMES[:2], (1e12, 0), *FOUR_HOMES[2:]]), MEASURE=0
    )


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_failed_geocode_is_named(name):
    demand = [*transformed(ORIGIN + FOUR_HOMES, UTM, WGS84), (0, 0)]
    assert "feature 5 at (0.00000, 0.00000)" in on_ground(name, demand, [demand[0]]).warnings


@pytest.mark.parametrize("name", WITH_FIXED)
def test_swapped_facilities_are_named(name):
    demand = transformed(ORIGIN + FOUR_HOMES, UTM, WGS84)
    swapped = depots([demand[0][::-1]], WGS84, title=["Depot A"])
    answer = run_case(
        name, INPUT=layer(demand, WGS84), FIXED=swapped, FIXED_NAME_FIELD="title", MEASURE=0
    )
    assert "swapped" in answer.warnings
    assert ("“Depot A”" if name != "compare" else "“Fixed 1”") in answer.warnings


@pytest.mark.parametrize("name", ALGORITHMS)
def test_demand_without_geometry_shifts_nothing(name):
    answer = run_case(
        name,
        INPUT=layer(
            [FOUR_HOMES[0], None, FOUR_HOMES[1], "Point EMPTY", *FOUR_HOMES[2:]], row=[*range(6)]
        ),
    )
    assert answer.best_sse == 400
    assert "without a location in “demand”: 2" in answer.warnings
    if name not in ("howmany", "compare", "matrix"):
        assert answer.column("row") == [*range(6)]
        assert answer.column("CLUSTER_ID") == [0, None, 0, None, 1, 1]
        assert answer.column("DISTANCE") == [10, None, 10, None, 10, 10]


@pytest.mark.parametrize("name", WITH_FIXED)
def test_a_facility_without_geometry(name):
    assert "“North” (feature 2)" in case_refusal(
        name, FIXED=depots([(0, 0), None], title=["A", "North"])
    )
    assert (
        run_case(name, FIXED=depots([None, (0, 0)], title=[" ", "A"], fid=[1, 2])).best_sse == 400
    )


@pytest.mark.parametrize(
    ("kind", "wkt"),
    [
        ("MultiPoint", "MultiPoint(({w} {y}), ({e} {y}))"),
        ("PointZM", "PointZM({x} {y} 70 3)"),
        ("LineString", "LineString({w} {s}, {e} {n})"),
        ("Polygon", "Polygon(({w} {s}, {e} {s}, {e} {n}, {w} {n}, {w} {s}))"),
        ("Polygon", "Polygon(({w} {s}, {e} {n}, {e} {s}, {w} {n}, {w} {s}))"),
    ],
)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_other_geometry_counts_at_its_centroid_on_request(name, kind, wkt):
    shapes = [
        wkt.format(x=x, y=y, w=x - 5, e=x + 5, s=y - 5, n=y + 5) for x, y in ORIGIN + FOUR_HOMES
    ]
    demand = layer(shapes, kind=kind)
    answer = run_case(name, INPUT=demand, SPREAD=1)
    assert answer.best_sse == pytest.approx(400)
    if name in PLACING:
        assert [g.asWkb() for g in answer.shapes()] == [
            f.geometry().asWkb() for f in demand.getFeatures()
        ]


def test_a_lopsided_self_crossing_polygon_counts_inside_itself():
    bow = layer(["Polygon((0 0, 10 11, 10 0, 0 10, 0 0))"], None, kind="Polygon")
    np.testing.assert_allclose(
        run_base_case("kmeans", INPUT=bow, CLUSTERS=1).xy(), [(5.3, 5.3)], atol=0.2
    )


def test_an_island_cut_by_the_antimeridian_counts_where_it_is():
    halves = (
        "MultiPolygon(((179 -17, 180 -17, 180 -16, 179 -16, 179 -17)),"
        "((-180 -17, -178 -17, -178 -16, -180 -16, -180 -17)))"
    )
    island = layer([halves], "EPSG:4326", kind="MultiPolygon")
    answer = run_base_case("kmeans", INPUT=island, CLUSTERS=1, MEASURE=0, SPREAD=1)
    assert geodesic(answer.xy()[0], (-179.5, -16.5)) < 1
