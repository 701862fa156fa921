"""ALLOWED_AREA and EXCLUDED_AREA, judged by QGIS's own predicates on what was written."""

from itertools import combinations

import numpy as np
import pytest
from qgis.core import QgsCoordinateTransform, QgsProject

from fckmeans.tests.geometries import boxes, outline, ring, roads
from fckmeans.tests.helpers import (
    COVERAGE,
    LONGEST_TRIP,
    MERCATOR,
    ORIGIN,
    SQUARED_DISTANCE,
    TOTAL_DISTANCE,
    UTM,
    WGS84,
    WITH_WEIGHTS,
    depots,
    geodesic,
    layer,
    refusal,
    run,
    run_base_case,
    run_case,
    saved,
    table_of,
    transformed,
)

MEASURES = pytest.mark.parametrize("measure", [0, 1], ids=["ground", "planar"])


def area(*polygons, crs=UTM, name="zone"):
    """Each polygon is its rings, or WKT."""
    shapes = [f"Polygon({each})" if each[0] == "(" else each for each in polygons]
    return layer(shapes, crs, name, shapes[0].split("(")[0].strip() if shapes else "Polygon")


def reprojected(source, crs):
    transform = QgsCoordinateTransform(source.crs(), layer([], crs).crs(), QgsProject.instance())
    shapes = [feature.geometry() for feature in source.getFeatures()]
    for shape in shapes:
        shape.transform(transform)
    return area(*(shape.asWkt() for shape in shapes), crs=crs)


def assert_obeys(answer, allowed=None, excluded=None, name="OUTPUT_NEW_CENTERS"):
    assert answer.shapes(name)
    for source in filter(None, (allowed, excluded)):
        crs = answer.layer(name).crs()
        transform = QgsCoordinateTransform(crs, source.crs(), QgsProject.instance())
        shapes = [feature.geometry().makeValid() for feature in source.getFeatures()]
        for center in answer.shapes(name):
            center.transform(transform)
            if source is allowed:
                assert any(center.within(shape) for shape in shapes), center
            else:
                assert all(center.disjoint(shape) for shape in shapes), center


# This lake pushes the base case's new center to (1000, -30).
LAKE = outline(900, -30, 1100, 200)
SHORE = np.add(ORIGIN, (1000, -30))


@MEASURES
@pytest.mark.parametrize(
    "name", [name for name in WITH_WEIGHTS if name not in ("compare", "evaluate")]
)
def test_a_center_goes_to_the_nearest_shore(name, measure):
    lake = area(LAKE)
    answer = run_case(name, EXCLUDED_AREA=lake, MEASURE=measure)
    assert_obeys(answer, excluded=lake)
    assert max(answer.xy().tolist()) == pytest.approx([1000, -30], abs=0.1)


def test_every_compared_method_keeps_out():
    errors = run_base_case("compare", EXCLUDED_AREA=area(LAKE)).column("SSE_MEAN")
    assert errors == pytest.approx([400 + 2 * 30**2] * 5, abs=1)


@MEASURES
@pytest.mark.parametrize(
    "terms",
    [
        {"OBJECTIVE": TOTAL_DISTANCE},
        {"OBJECTIVE": SQUARED_DISTANCE},
        {"OBJECTIVE": COVERAGE, "SERVICE_DISTANCE": 300},
        {"OBJECTIVE": LONGEST_TRIP},
        {"OBJECTIVE": TOTAL_DISTANCE, "CAPACITY": 21},
    ],
    ids=["total", "squared", "covered", "longest", "capacity"],
)
def test_both_areas_in_other_crss_hold_for_every_aim(terms, measure):
    homes = layer(np.random.default_rng(0).normal(0, 400, (80, 2)).tolist())
    allowed = reprojected(
        area(outline(-100, -900, 900, 900) + "," + outline(0, -200, 500, 200)), WGS84
    )
    excluded = reprojected(
        area(outline(-500, 300, 400, 700), outline(300, 100, 600, 500)), MERCATOR
    )
    areas = {"ALLOWED_AREA": allowed, "EXCLUDED_AREA": excluded}
    answer = run_base_case("locate", INPUT=homes, NEW_COUNT=3, MEASURE=measure, **areas, **terms)
    assert_obeys(answer, allowed, excluded)
    # The depot is in the hole, but the areas do not bind existing facilities.
    assert answer.xy("OUTPUT_ALL_CENTERS")[0].tolist() == [0, 0]


@pytest.mark.parametrize("name", ["fckmeans", "fckmeans2", "kmeans"])
def test_one_published_run_keeps_out(name):
    answer = run_base_case(name, EXCLUDED_AREA=area(LAKE), SEARCH=2)
    assert max(answer.xy().tolist()) == pytest.approx([1000, -30], abs=0.1)


def test_a_facility_moves_only_to_allowed_ground():
    fixed, lake = depots([(0, 0), (0, 500)]), area(LAKE)
    answer = run_base_case(
        "reorganize", FIXED=fixed, CLOSE_COUNT=1, NEW_COUNT=1, EXCLUDED_AREA=lake
    )
    assert answer.xy() == pytest.approx(np.array([[1000, -30]]), abs=0.1)


X, Y = ORIGIN.tolist()
CIRCLE = ",".join(f"{X + 1000} {Y + y}" for y in (-30, 70, -30))
SHAPES = {
    "overlapping": ([outline(900, -30, 1050, 200), outline(950, -30, 1100, 200)], -30),
    "adjacent": ([outline(900, -30, 1000, 200), outline(1000, -30, 1100, 200)], -30),
    "overlapping parts": ([f"MultiPolygon(({LAKE}),({outline(950, -20, 1050, 20)}))"], -30),
    "island": ([LAKE + "," + outline(980, 5, 1020, 25)], 5),
    "bow tie": ([ring([(800, -30), (1200, -30), (800, 900), (1200, 900)])], -30),
    "spike": (
        [ring([(900, -30), (1100, -30), (1500, -30), (1100, -30), (1100, 200), (900, 200)])],
        -30,
    ),
    "circle": (
        [f"CurvePolygon(CircularString({CIRCLE}))"],
        -30,
    ),
    "heights": ([f"PolygonZ({LAKE.replace(',', ' 7,').replace(')', ' 7)')})"], -30),
}


@MEASURES
@pytest.mark.parametrize("case", SHAPES)
def test_shapes_as_people_draw_them(case, measure):
    polygons, y = SHAPES[case]
    answer = run_base_case("fckmeans", EXCLUDED_AREA=area(*polygons), MEASURE=measure)
    assert answer.xy()[0] == pytest.approx([1000, y], abs=0.5)


@MEASURES
def test_no_center_stands_in_the_sliver_between_two_layers_with_one_border(measure):
    town, lake = (
        area(outline(0, -500, 2000, 5)),
        reprojected(area(outline(800, -30, 1200, 5)), WGS84),
    )
    answer = run_base_case("fckmeans", ALLOWED_AREA=town, EXCLUDED_AREA=lake, MEASURE=measure)
    assert answer.xy()[0] == pytest.approx([1000, -30], abs=0.2)


@MEASURES
@pytest.mark.parametrize("crs", [WGS84, MERCATOR, "EPSG:3035", "EPSG:31287", "EPSG:4230"])
def test_a_long_edge_is_straight_in_its_own_crs(crs, measure):
    (middle,) = transformed([SHORE], UTM, crs)
    far = 9 if abs(middle[0]) < 180 else 700_000
    corners = np.array([(-1, -0.3), (1.2, 0.36), (0, 1)]) * far
    sea = area(ring(corners, middle), crs=crs)
    answer = run_base_case("fckmeans", EXCLUDED_AREA=sea, MEASURE=measure)
    assert_obeys(answer, excluded=sea)
    assert 26 < np.hypot(*(answer.xy()[0] - (1000, 0))) < 30


@pytest.mark.parametrize("suffix", [".shp", ".geojson"])
def test_a_saved_center_on_another_datum_is_still_inside(suffix, tmp_path):
    homes = layer([(400_000, 300_000), (400_100, 300_000)], "EPSG:27700")
    (corner,) = transformed([(400_500, 300_500)], "EPSG:27700", "EPSG:4277")
    parcel = saved(area(outline(0, 0, 0.001, 0.001, corner), crs="EPSG:4277"), tmp_path / "a.gpkg")
    path = str(tmp_path / f"centers{suffix}")
    answer = run("kmeans", INPUT=homes, CLUSTERS=1, ALLOWED_AREA=parcel, OUTPUT_NEW_CENTERS=path)
    assert_obeys(answer, parcel)
    assert answer.xy()[0] == pytest.approx([400_500, 300_500], abs=0.2)


def dateline(crs):
    if crs == "halves":
        return area(outline(179, -17.2, 180, -16, 0), outline(-180, -17.2, -179, -16, 0), crs=WGS84)
    whole = area(outline(179, -17.2, 181, -16, 0), crs=WGS84)
    return whole if crs == WGS84 else reprojected(whole, crs)


@pytest.mark.parametrize("crs", ["halves", WGS84, "EPSG:3832", "EPSG:32760"])
def test_the_antimeridian_is_no_border(crs):
    homes = layer([(179.9, -17), (-179.88, -17)], WGS84)
    kept_out = run("kmeans", INPUT=homes, CLUSTERS=1, EXCLUDED_AREA=dateline(crs))
    assert kept_out.xy()[0] == pytest.approx([-179.99, -17.2], abs=0.005)
    kept_in = run("kmeans", INPUT=homes, CLUSTERS=1, ALLOWED_AREA=dateline(crs))
    assert kept_in.xy()[0] == pytest.approx([-179.99, -17], abs=0.001)


@pytest.mark.parametrize("crs", ["EPSG:32760", "EPSG:3832"])
def test_the_antimeridian_is_no_border_on_a_plane_that_runs_across_it(crs):
    homes = layer(transformed([(179.9, -17), (-179.88, -17)], WGS84, crs).tolist(), crs)
    answer = run("kmeans", INPUT=homes, CLUSTERS=1, MEASURE=1, EXCLUDED_AREA=dateline("halves"))
    assert_obeys(answer, excluded=dateline("halves"))
    assert transformed(answer.xy(), crs, WGS84)[0] == pytest.approx([-179.99, -17.2], abs=0.005)


def test_an_area_may_hold_a_pole():
    cap = area(outline(-2e5, -1e5, 2e5, 3e5, 0), crs="EPSG:3031")
    homes = layer([(0, -89.9), (180, -89.8), (90, -89.9), (-90, -89.9)], WGS84)
    answer = run("kmeans", INPUT=homes, CLUSTERS=1, EXCLUDED_AREA=cap)
    assert_obeys(answer, excluded=cap)
    assert transformed(answer.xy(), WGS84, "EPSG:3031")[0] == pytest.approx([0, -1e5], abs=20)


@MEASURES
def test_an_area_may_reach_where_the_demands_crs_does_not(measure):
    ((_, lat),) = transformed([SHORE], UTM, WGS84)
    north = area(outline(-180, lat, 180, 90, 0), crs=WGS84)
    answer = run_base_case("fckmeans", EXCLUDED_AREA=north, MEASURE=measure)
    assert_obeys(answer, excluded=north)
    assert answer.xy()[0] == pytest.approx([1000, -30], abs=0.2)


def test_an_allowed_area_far_from_all_demand():
    homes, far = layer([(10, 50), (10.1, 50)], WGS84), area(outline(40, 10, 41, 11, 0), crs=WGS84)
    answer = run("kmeans", INPUT=homes, CLUSTERS=1, ALLOWED_AREA=far)
    assert_obeys(answer, far)
    assert geodesic(answer.xy()[0], (40, 11)) < 1
    corner = area(outline(90_000, 90_000, 91_000, 91_000))
    assert "more than 1 would shorten no trip" in refusal("kmeans", ALLOWED_AREA=corner)
    assert "no nearer to any demand" in refusal("locate", ALLOWED_AREA=corner)


@MEASURES
def test_nowhere_left_is_refused(measure):
    lake, town = area(LAKE, name="lake"), area(outline(950, 0, 1050, 100))
    message = refusal("locate", ALLOWED_AREA=town, EXCLUDED_AREA=lake, MEASURE=measure)
    assert "No ground is left" in message
    assert "“zone”" in message
    assert "“lake”" in message
    world = area(outline(-180, -90, 180, 90, 0), crs=WGS84)
    assert "No ground is left" in refusal("locate", EXCLUDED_AREA=world, MEASURE=measure)
    assert run_base_case("locate", ALLOWED_AREA=world, MEASURE=measure).sse == pytest.approx(
        400, abs=1
    )


def test_an_empty_layer_allows_nothing_and_excludes_nothing():
    assert "has no polygons" in refusal("locate", ALLOWED_AREA=area())
    answer = run_base_case("locate", EXCLUDED_AREA=area(crs=None))
    assert answer.sse == 400
    assert "excludes nothing" in answer.warnings


def test_an_area_with_a_wrong_or_no_crs_is_refused():
    assert "has no CRS" in refusal("locate", EXCLUDED_AREA=area(LAKE, crs=None))
    assert "impossible in its CRS" in refusal("locate", EXCLUDED_AREA=area(LAKE, crs=WGS84))


def test_a_plane_without_any_crs():
    homes, lake = layer([(0, 0), (0.2, 0)], None), area(outline(-1, -0.1, 1, 1, 0), crs=None)
    answer = run("kmeans", INPUT=homes, CLUSTERS=1, MEASURE=1, EXCLUDED_AREA=lake)
    assert answer.xy()[0] == pytest.approx([0.1, -0.1], abs=1e-7)


def test_candidates_outside_are_dropped_and_counted():
    rng = np.random.default_rng(1)
    homes, sites = rng.uniform(0, 1000, (40, 2)), rng.uniform(0, 1000, (14, 2))
    town = area(outline(0, 0, 1000, 600))
    terms = {
        "INPUT": layer(homes.tolist()),
        "FIXED": None,
        "ALLOWED_AREA": town,
        "OBJECTIVE": TOTAL_DISTANCE,
    }
    answer = run_base_case("locate", CANDIDATES=layer(sites.tolist()), NEW_COUNT=3, **terms)
    inside = sites[sites[:, 1] < 600]
    table = np.linalg.norm(homes[:, None] - inside, axis=2)
    best = min(table[:, each].min(axis=1).sum() for each in combinations(range(len(inside)), 3))
    assert answer["TOTAL_DISTANCE"] == pytest.approx(best)
    assert any(f"{14 - len(inside)} of 14" in line for line in answer.log.lines)
    message = refusal("locate", CANDIDATES=layer(sites.tolist()), NEW_COUNT=14, **terms)
    assert f"leave {len(inside)} usable sites" in message


def test_a_candidate_is_judged_exactly_and_needs_no_cost_if_dropped():
    sites = layer([(1000, 0), (1000, -30), (1000, -30.001), (1000, -99)], cost=[None, 1, 1, 1])
    terms = {
        "CANDIDATES": sites,
        "CANDIDATE_COST_FIELD": "cost",
        "OBJECTIVE": TOTAL_DISTANCE,
        "MEASURE": 0,
    }
    answer = run_base_case("locate", EXCLUDED_AREA=area(LAKE), TRAVEL_PRICE=1, **terms)
    assert answer.xy()[0] == pytest.approx([1000, -30.001], abs=1e-6)


def test_a_matrix_may_list_dropped_candidates():
    homes = layer([(990, 0), (1010, 0)], id=["a", "b"])
    sites = layer([(1000, 0), (0, 0), (5, 0)], name="sites", site=["wet", "dry", "far"])
    starts, ends = ["a", "b"] * 3, ["wet", "wet", "dry", "dry", "far", "far"]
    matrix = table_of(a=starts, b=ends, c=[1, 1, 5, 5, 9, 9])
    terms = {"MATRIX_FROM_FIELD": "a", "MATRIX_TO_FIELD": "b", "MATRIX_COST_FIELD": "c"}
    terms |= {"INPUT_ID_FIELD": "id", "CANDIDATE_NAME_FIELD": "site", "EXCLUDED_AREA": area(LAKE)}
    answer = run_base_case(
        "locate", INPUT=homes, FIXED=None, CANDIDATES=sites, MATRIX=matrix, **terms
    )
    assert answer.column("CENTER", "OUTPUT_NEW_CENTERS") == ["dry"]


@pytest.mark.parametrize("capacity", [None, 11])
def test_districts_as_demand_keep_their_centers_on_the_shore(capacity):
    districts = boxes((-100, -100, 100, 100), (900, -100, 1100, 100), people=[10, 10])
    terms = {"INPUT": districts, "WEIGHT_FIELD": "people", "CAPACITY": capacity}
    answer = run_base_case("locate", EXCLUDED_AREA=area(LAKE), **terms)
    assert_obeys(answer, excluded=area(LAKE))
    assert answer.xy()[0] == pytest.approx([1000, -30], abs=1)
    assert answer.sse == pytest.approx(10 * (4 * 200**2 / 12 + 30**2), rel=0.01)


def street():
    return roads([(-100, 0), (3000, 0)])


@MEASURES
@pytest.mark.parametrize("aim", [TOTAL_DISTANCE, SQUARED_DISTANCE, LONGEST_TRIP])
def test_by_road_a_center_may_stand_where_the_road_crosses_the_border(aim, measure):
    park = area(outline(876.5, -50, 1300, 50))
    answer = run_base_case(
        "locate", NETWORK=street(), EXCLUDED_AREA=park, OBJECTIVE=aim, MEASURE=measure
    )
    assert_obeys(answer, excluded=park)
    assert answer.xy()[0] == pytest.approx([876.5, 0], abs=0.1)


def test_by_road_an_area_without_roads_is_refused():
    message = refusal("locate", NETWORK=street(), ALLOWED_AREA=area(outline(900, 10, 1100, 90)))
    assert "leave 0 spots on usable roads" in message


def test_a_dropped_candidate_may_be_off_the_roads():
    sites, town = layer([(1000, 90_000), (700, 0)]), area(outline(0, -50, 2000, 50))
    assert "from every usable road" in refusal("locate", NETWORK=street(), CANDIDATES=sites)
    answer = run_base_case("locate", NETWORK=street(), CANDIDATES=sites, ALLOWED_AREA=town)
    assert answer.xy().tolist() == [[700, 0]]


@pytest.mark.parametrize("way", ["anywhere", "candidates", "roads"])
def test_a_proposal_outside_is_judged_as_given_but_the_best_plan_keeps_out(way):
    terms = {
        "anywhere": {},
        "candidates": {"CANDIDATES": layer([(1000, 0), (800, 0)])},
        "roads": {"NETWORK": street()},
    }[way]
    lake, plan = area(LAKE), layer([(1000, 0)], name="plan")
    answer = run_base_case(
        "evaluate", PROPOSED=plan, EXCLUDED_AREA=lake, OUTPUT_BEST_CENTERS="memory:", **terms
    )
    assert answer["TOTAL_DISTANCE"] == pytest.approx(40)
    assert answer["TOTAL_DISTANCE_BEST"] > 80
    assert "judged as given" in answer.warnings
    assert_obeys(answer, excluded=lake, name="OUTPUT_BEST_CENTERS")


def test_a_proposal_with_no_allowed_site_and_no_facility_is_refused():
    terms = {"PROPOSED": layer([(1000, 0)]), "CANDIDATES": layer([(1000, 9)]), "FIXED": None}
    assert "leave 0 usable sites" in refusal("evaluate", EXCLUDED_AREA=area(LAKE), **terms)


def test_demand_too_deep_in_an_excluded_area_is_named_as_out_of_reach():
    answer = run_base_case(
        "howmany", EXCLUDED_AREA=area(LAKE), SERVICE_DISTANCE=20, TARGET_SHARE=100
    )
    assert any("No number of centers can reach" in line for line in answer.log.lines)
