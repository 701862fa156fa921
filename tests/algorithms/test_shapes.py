"""Demand in polygons, lines and multipoints."""

import json
from functools import partial

import numpy as np
import pytest
from qgis.core import QgsGeometry, QgsPointXY

from fckmeans.algorithms.parameters import ranges
from fckmeans.algorithms.reading.layers import sources
from fckmeans.tests.geometries import MEAN_IN_A_SQUARE, box, geojson, outline
from fckmeans.tests.helpers import (
    LINES_AND_AREAS,
    SERVE_WHAT_FITS,
    UTM,
    WITH_WEIGHTS,
    case_terms,
    geodesic,
    layer,
    refusal_by,
    run,
    saved,
    table_of,
)

# The layers here have no CRS or are in degrees, so positions are not offsets.
rectangle, rim = partial(box, origin=0), partial(outline, origin=0)


def shapes(wkts, crs=None, **columns):
    kind = wkts[-1].partition("(")[0].strip()
    return layer(wkts, crs, kind=kind, **columns)


def plan(demand, fixed=(), name="locate", **more):
    facilities = layer(fixed, None, "depots") if fixed else None
    given = {"INPUT": demand, "FIXED": facilities, "NEW_COUNT": 0, "MEASURE": 1}
    return run(name, **{**given, **more})


def roads_without_crs(*lines):
    return layer([f"LineString({line})" for line in lines], None, "roads", "LineString")


def disc(radius):
    return QgsGeometry.fromPointXY(QgsPointXY(0, 0)).buffer(radius, 200)


@pytest.mark.parametrize(
    ("wkt", "mean"),
    [
        (rectangle(-500, -500, 500, 500), 1000 * MEAN_IN_A_SQUARE),
        (rectangle(500, -500, -500, 500), 1000 * MEAN_IN_A_SQUARE),
        ("PolygonZ((-5 -5 1,5 -5 2,5 5 3,-5 5 4,-5 -5 1))", 10 * MEAN_IN_A_SQUARE),
        (
            f"MultiPolygon(({rim(-5, -5, 3, 5)}),({rim(-3, -5, 5, 5)}))",
            10 * MEAN_IN_A_SQUARE,
        ),
        (disc(900).asWkt(), 600),
        ("CurvePolygon(CircularString(-900 0,0 900,900 0,0 -900,-900 0))", 600),
        (disc(900).difference(disc(600)).asWkt(), 760),
        ("LineString(-400 0,-399 0,400 0)", 200),
        ("Polygon((-400 0,0 0,400 0,-400 0))", 200),
        ("MultiLineString((-30 0,-10 0),(10 0,30 0),(0 10,0 30),(0 -10,0 -30))", 20),
        ("MultiPoint((-3 4),(3 4),(3 -4),(-3 -4))", 5),
        (f"GeometryCollection({rectangle(-5, -5, 5, 5)},Point(90 0))", 10 * MEAN_IN_A_SQUARE),
    ],
    ids=lambda value: str(value)[:24],
)
def test_the_distance_is_the_mean_over_the_shape(wkt, mean):
    answer = plan(shapes([wkt]), NEW_COUNT=1)
    assert answer["MEAN_DISTANCE"] == pytest.approx(mean, rel=2e-4)
    assert answer.column("DISTANCE") == pytest.approx([answer["MEAN_DISTANCE"]])


@pytest.mark.parametrize("name", WITH_WEIGHTS)
def test_every_algorithm_spreads_unless_told_not_to(name):
    demand = shapes([rectangle(-6, -6, 6, 6), rectangle(994, -6, 1006, 6)])
    given = {"NEW_COUNT": 1, **case_terms(name, None)}
    assert plan(demand, [(0, 0)], name, **given).best_sse == pytest.approx(2 * 12**2 / 6, rel=1e-3)
    assert plan(demand, [(0, 0)], name, **given, SPREAD=1).best_sse == 0


def test_one_polygon_takes_several_centers():
    answer = plan(shapes([rectangle(0, 0, 4000, 1000)]), NEW_COUNT=4)
    expected = [(x, 500) for x in (500, 1500, 2500, 3500)]
    np.testing.assert_allclose(sorted(answer.xy().tolist()), expected, atol=25)


def test_a_feature_has_its_main_center_and_loads_count_the_shares():
    demand = shapes(
        [rectangle(0, 0, 1000, 10), rectangle(0, 10, 200, 20), rectangle(900, 10, 1000, 20)],
        n=[100, 8, 0],
    )
    answer = plan(
        demand, [(0, 5), (600, 5)], WEIGHT_FIELD="n", SERVICE_DISTANCE=100, **LINES_AND_AREAS
    )
    assert answer.column("CLUSTER_ID") == [1, 0, 1]
    assert answer.column("DISTANCE") == pytest.approx([170, 101.1, 350.1], abs=0.3)
    assert answer.column("COVERED") == pytest.approx([0.3, 0.497, 0], abs=0.005)
    assert answer["COVERED"] == pytest.approx(34 / 108, abs=0.002)
    assert answer.column("DEMAND", "OUTPUT_ALL_CENTERS") == pytest.approx([38, 70], abs=0.1)
    assert answer.column("POINTS", "OUTPUT_ALL_CENTERS") == [1, 2]
    assert answer.column("DISTANCE", "OUTPUT_LINES") == answer.column("DISTANCE")
    assert answer.column("WEIGHT", "OUTPUT_LINES") == [100, 8, 0]
    assert [each.area() for each in answer.shapes("OUTPUT_AREAS")] == pytest.approx([5000, 8000])


def test_points_shapes_and_nothing_share_a_layer(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "BATCH", 1)
    wkts = ["Point(7 0)", None, rectangle(-5, -5, 5, 5), "LineString(0 0,0 8)"]
    geometries = [each and json.loads(QgsGeometry.fromWkt(each).asJson()) for each in wkts]
    path = geojson(tmp_path / "mixed.geojson", geometries)
    fixed = layer([(0, 0)], "EPSG:4326")
    distances = plan(path, FIXED=fixed).column("DISTANCE")
    assert distances == pytest.approx([7, None, 10 * MEAN_IN_A_SQUARE, 4], rel=1e-3)


def test_the_order_of_rows_changes_nothing():
    wkts = [rectangle(x, y, x + 90, y + 70) for x in (0, 100, 300) for y in (0, 80)]
    one, other = (plan(shapes(each), NEW_COUNT=3) for each in (wkts, wkts[::-1]))
    np.testing.assert_allclose(one.xy(), other.xy(), atol=1e-6)


def test_shapes_with_one_centroid_keep_their_own_distances_in_any_order(tmp_path):
    squares = [rectangle(-half, -half, half, half) for half in range(1, 21)]
    shuffling = saved(shapes(squares, UTM, half=[*range(1, 21)]), tmp_path / "rings.gpkg")
    assert shuffling.setSubsetString("SELECT geom, half FROM rings ORDER BY random()")
    answer = plan(shuffling, FIXED=layer(["Point(0 0)"]))
    means = 2 * MEAN_IN_A_SQUARE * np.array(answer.column("half"))
    assert answer.column("DISTANCE") == pytest.approx(means, rel=2e-3)


def test_a_small_shape_stays_one_point():
    rng = np.random.default_rng(0)
    demand = shapes([rectangle(x, y, x + 9, y + 9) for x, y in rng.uniform(500, 900, (1500, 2))])
    spread, centroids = (plan(demand, [(0, 0)], SPREAD=each) for each in (0, 1))
    assert spread.column("DISTANCE") == centroids.column("DISTANCE")


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857"])
def test_evenly_means_on_the_ground(crs):
    """Half of the Earth between the equator and 60° lies south of 25.7°."""
    north, far = (60, 51.45) if crs == "EPSG:4326" else (8_399_738, 6_701_300)
    width = north / 1000
    fixed = layer([(0, 0), (0, far)], crs)
    answer = run(
        "locate", INPUT=shapes([rectangle(0, 0, width, north)], crs), FIXED=fixed, NEW_COUNT=0
    )
    assert answer.column("DEMAND", "OUTPUT_ALL_CENTERS") == pytest.approx([0.5, 0.5], abs=0.003)


@pytest.mark.parametrize(
    "wkt",
    [
        f"MultiPolygon(({rim(179.9, -0.1, 180, 0.1)}),({rim(-180, -0.1, -179.9, 0.1)}))",
        rectangle(179.9, -0.1, -179.9, 0.1),
    ],
)
def test_a_shape_across_the_antimeridian(wkt):
    answer = run("locate", INPUT=shapes([wkt], "EPSG:4326"), NEW_COUNT=1)
    assert geodesic(answer.xy()[0], (180, 0)) < 100
    assert answer["MEAN_DISTANCE"] == pytest.approx(22_190 * MEAN_IN_A_SQUARE, rel=1e-3)


def test_a_polygon_that_ends_at_the_pole():
    coast = ",".join(f"{lon} -89" for lon in range(-180, 181, 10))
    cap = f"Polygon(({coast},180 -90,-180 -90,-180 -89))"
    fixed = layer([(0, -90)], "EPSG:4326")
    answer = run("locate", INPUT=shapes([cap], "EPSG:4326"), FIXED=fixed, NEW_COUNT=0)
    assert answer["MEAN_DISTANCE"] == pytest.approx(geodesic((0, -89), (0, -90)) * 2 / 3, rel=2e-3)


@pytest.mark.parametrize(
    "more", [{}, {"SPREAD": 1}, {"CAPACITY": 2}, {"NETWORK": "0 0,0.01 0.01,0.05 0.01"}]
)
def test_service_areas_are_exactly_the_polygons(more):
    lake = f"Polygon({rim(0, 0, 0.02, 0.02)},{rim(0.005, 0.005, 0.01, 0.01)})"
    demand = shapes(
        [lake, rectangle(0.02, 0, 0.05, 0.01), rectangle(0.03, 0.05, 0.09, 0.06)], "EPSG:4326"
    )
    if "NETWORK" in more:
        network = layer([f"LineString({more['NETWORK']})"], "EPSG:4326", kind="LineString")
        more = {"NETWORK": network, "POINT_TOLERANCE": 9000}
    areas = run("locate", INPUT=demand, NEW_COUNT=2, **more, **LINES_AND_AREAS).shapes(
        "OUTPUT_AREAS"
    )
    whole = QgsGeometry.unaryUnion([each.geometry() for each in demand.getFeatures()])
    assert len(areas) == 2
    assert all(each.isGeosValid() for each in areas)
    assert sum(each.area() for each in areas) == pytest.approx(whole.area())
    assert QgsGeometry.unaryUnion(areas).symDifference(whole).area() < 1e-9 * whole.area()


def test_with_a_capacity_a_shape_is_shared_unless_it_counts_at_its_centroid():
    demand = shapes(["LineString(0 0,1000 0)", "LineString(1000 0,1200 0)"], n=[70, 30])
    # The border between the two centers is at 300, or where the second one is full.
    for more, loads in (({"CAPACITY": 500}, [21, 79]), ({"CAPACITY": 60}, [40, 60])):
        answer = plan(demand, [(0, 0), (600, 0)], WEIGHT_FIELD="n", **more)
        assert answer.column("DEMAND", "OUTPUT_ALL_CENTERS") == pytest.approx(loads, abs=0.05)
    answer = plan(demand, [(0, 0), (600, 0)], WEIGHT_FIELD="n", CAPACITY=70, SPREAD=1)
    assert answer.column("DEMAND", "OUTPUT_ALL_CENTERS") == [30, 70]


def test_a_full_centers_area_is_the_part_of_a_polygon_that_it_serves():
    demand, fixed = shapes([rectangle(0, 0, 1000, 100)], n=[100]), [(0, 50), (600, 50)]
    answer = plan(demand, fixed, WEIGHT_FIELD="n", CAPACITY=60, **LINES_AND_AREAS)
    areas = [each.area() for each in answer.shapes("OUTPUT_AREAS")]
    assert areas == pytest.approx([40_000, 60_000], rel=0.02)


def test_capacity_counts_features_and_their_loads():
    demand = shapes([rectangle(0, 0, 9, 9), rectangle(9, 0, 18, 9)], beds=[3, 8])
    given = {"LOAD_FIELD": "beds", "CAPACITY": 6}
    refusal = refusal_by(plan, demand, NEW_COUNT=2, SPREAD=1, **given)
    assert "Feature 2 of layer “demand” needs a capacity of 8" in refusal
    answer = plan(demand, [(0, 0)], SHORTFALL=SERVE_WHAT_FITS, **given)
    assert answer["UNSERVED"] == pytest.approx(5 / 8, abs=1e-3)
    assert answer.column("USED", "OUTPUT_ALL_CENTERS") == pytest.approx([1], abs=1e-3)
    assert "no center has room: 1, with a demand of 0.62" in answer.warnings


@pytest.mark.parametrize("more", [{}, {"CAPACITY": 5}])
def test_by_road_demand_is_only_within_reach_of_one(more):
    demand = shapes([rectangle(0, 0, 1000, 200), rectangle(0, 20_000, 1000, 21_000)])
    network = {
        "NETWORK": roads_without_crs("0 0,1000 0"),
        "POINT_TOLERANCE": 100,
        "OUTPUT_ROADS": "memory:",
    }
    answer = plan(demand, [(0, 0)], **network, **more, **LINES_AND_AREAS)
    assert answer.column("DISTANCE") == pytest.approx([550, None], rel=0.01)
    assert (answer["UNSERVED"], answer.column("FLOW", "OUTPUT_ROADS")) == (1, [1])
    assert "too far from every usable road: 1." in answer.warnings
    ((start, *_, end),) = answer.shapes("OUTPUT_LINES")[0].asMultiPolyline()
    np.testing.assert_allclose([[*start], [*end]], [(500, 100), (0, 0)], atol=20)


@pytest.mark.parametrize("more", [{}, {"CAPACITY": 5}])
def test_the_part_on_an_island_without_a_center_is_unserved(more):
    demand = shapes(["MultiLineString((0 0,3000 0),(0 9000,1000 9000))"])
    answer = plan(
        demand, [(0, 0)], NETWORK=roads_without_crs("0 0,3000 0", "0 9000,1000 9000"), **more
    )
    assert (answer["UNSERVED"], *answer.column("DISTANCE")) == pytest.approx((0.25, 1500), rel=1e-3)
    assert "with a part that cannot reach any center: 1." in answer.warnings


def test_with_a_matrix_nothing_is_spread():
    table = table_of(a=["x"], b=["y"], cost=[7.0])
    answer = run(
        "locate",
        INPUT=shapes([rectangle(0, 0, 99, 99)], code=["x"]),
        FIXED=layer([(0, 0)], None, code=["y"]),
        **{"INPUT_ID_FIELD": "code", "FIXED_NAME_FIELD": "code", "NEW_COUNT": 0, "MEASURE": 1},
        **{"MATRIX": table, "MATRIX_FROM_FIELD": "a", "MATRIX_TO_FIELD": "b"},
        MATRIX_COST_FIELD="cost",
    )
    assert answer.column("DISTANCE") == [7]


def test_too_many_large_shapes_are_refused(monkeypatch):
    monkeypatch.setattr(ranges, "MOST_SPREAD", 1)
    demand = shapes([rectangle(0, 0, 9, 9), rectangle(9, 0, 18, 9)])
    assert "has 2 shapes that are large" in refusal_by(plan, demand, NEW_COUNT=1)
