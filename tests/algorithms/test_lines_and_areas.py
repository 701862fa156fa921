"""The lines from demand to its center, and the area that each center serves."""

import numpy as np
import pytest
from qgis.core import QgsGeometry, QgsPointXY

from fckmeans.core.geometry import voronoi
from fckmeans.tests.helpers import (
    FOUR_HOMES,
    LINES_AND_AREAS,
    WGS84,
    depots,
    geodesic,
    layer,
    run,
    run_base_case,
    transformed,
)


def scatter(low, high, count=400):
    return np.random.default_rng(0).uniform(low, high, (count, 2))


def assert_areas_hold_their_demand(answer, *, overlapping=False):
    shapes = answer.shapes("OUTPUT_AREAS")
    areas = dict(zip(answer.column("CLUSTER_ID", "OUTPUT_AREAS"), shapes))
    assert all(shape.isGeosValid() for shape in shapes)
    for point, label in zip(answer.shapes(), answer.column("CLUSTER_ID")):
        assert areas[label].intersects(point)
    if not overlapping:
        whole = QgsGeometry.unaryUnion(shapes).area()
        assert sum(shape.area() for shape in shapes) == pytest.approx(whole, rel=1e-5)


@pytest.mark.parametrize("name", ["fckmeans", "fckmeans2", "kmeans", "locate"])
def test_lines_end_at_the_centers_and_areas_meet_halfway(name):
    answer = run_base_case(
        name,
        INPUT=layer([*FOUR_HOMES, None], w=[1, 1, 2, 2, 5]),
        WEIGHT_FIELD="w",
        **LINES_AND_AREAS,
    )
    ends = [
        [point.x() - 500_000 for point in line.vertices()] for line in answer.shapes("OUTPUT_LINES")
    ]
    assert ends == [[-10, 0], [10, 0], [990, 1000], [1010, 1000]]
    assert answer.column("DISTANCE", "OUTPUT_LINES") == [10] * 4
    assert answer.column("WEIGHT", "OUTPUT_LINES") == [1, 1, 2, 2]
    areas, centers = answer.layer("OUTPUT_AREAS"), answer.layer("OUTPUT_ALL_CENTERS")
    assert [f.attributes() for f in areas.getFeatures()] == [
        f.attributes()[:8] for f in centers.getFeatures()
    ]
    west, east = sorted(
        (area.boundingBox() for area in answer.shapes("OUTPUT_AREAS")),
        key=lambda box: box.xMinimum(),
    )
    assert west.xMaximum() == east.xMinimum() == pytest.approx(500_500, abs=1e-6)
    assert 1020 < east.xMaximum() - west.xMinimum() < 1200


@pytest.mark.parametrize("count", [1, 2, 3, 4, 30])
@pytest.mark.parametrize(
    ("crs", "low", "high"),
    [
        (WGS84, (10, 59.5), (12, 60.5)),
        (WGS84, (10, 60), (10.002, 60.001)),
        (WGS84, (178, -18), (183, -15)),
        (WGS84, (-180, -80), (180, 80)),
        ("EPSG:3857", (178, -18), (183, -15)),
        ("EPSG:3460", (178, -18), (182, -15)),
        ("EPSG:3031", (-180, -89), (180, -70)),
    ],
)
def test_areas_agree_with_the_labels_on_the_ground(crs, low, high, count):
    degrees = scatter(low, high)
    degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
    demand = layer(transformed(degrees, WGS84, crs), crs)
    answer = run("kmeans", INPUT=demand, CLUSTERS=count, SEARCH=2, **LINES_AND_AREAS)
    assert_areas_hold_their_demand(answer)


def test_a_border_at_latitude_60_is_equally_far_from_both_centers():
    fixed = [(10.2, 59.8), (11.5, 60.3)]
    demand = layer(scatter((10, 59.5), (12, 60.5)), WGS84)
    answer = run(
        "fckmeans", INPUT=demand, FIXED=depots(fixed, WGS84), NEW_COUNT=0, **LINES_AND_AREAS
    )
    one, other = answer.shapes("OUTPUT_AREAS")
    shared = [
        (v.x(), v.y()) for v in one.vertices() if other.distance(QgsGeometry(v.clone())) < 1e-9
    ]
    assert len(shared) > 10
    for vertex in shared:
        assert geodesic(vertex, fixed[0]) == pytest.approx(geodesic(vertex, fixed[1]), rel=1e-6)


@pytest.mark.parametrize("measure", [0, 1])
@pytest.mark.parametrize(
    "fixed",
    [
        [(100, 100), (900, 100), (900, 900), (100, 900)],
        [(100 * i, 500) for i in range(1, 9)],
        [(x, y) for x in range(100, 1000, 200) for y in range(100, 1000, 200)] * 2,
        [(500, 500), (500.5, 500), (90_000, 0), (0, 70_000), (20, 30)],
    ],
)
def test_facilities_in_a_ring_a_row_a_grid_or_far_apart(fixed, measure):
    demand = layer(scatter((0, 0), (1000, 1000)))
    assert_areas_hold_their_demand(
        run_base_case(
            "fckmeans",
            INPUT=demand,
            FIXED=depots(fixed),
            NEW_COUNT=0,
            MEASURE=measure,
            **LINES_AND_AREAS,
        )
    )


@pytest.mark.parametrize("measure", [0, 1])
def test_a_single_place_has_an_area(measure):
    assert_areas_hold_their_demand(
        run_base_case(
            "kmeans", INPUT=layer([(5, 5)]), CLUSTERS=1, MEASURE=measure, **LINES_AND_AREAS
        )
    )


@pytest.mark.parametrize("measure", [0, 1])
def test_with_a_capacity_areas_follow_the_labels(measure):
    points = np.vstack(
        [scatter((0, 0), (300, 300)), scatter((0, 0), (2000, 2000), 100), [(150, 150)] * 140]
    )
    answer = run_base_case(
        "locate", INPUT=layer(points), NEW_COUNT=4, CAPACITY=130, MEASURE=measure, **LINES_AND_AREAS
    )
    assert "past its nearest" in answer.logged
    assert_areas_hold_their_demand(answer, overlapping=True)
    alone = QgsGeometry.fromPointXY(QgsPointXY(answer.shapes()[0].asPoint()))
    assert sum(area.intersects(alone) for area in answer.shapes("OUTPUT_AREAS")) == 1


@pytest.mark.parametrize(("crs", "unit"), [(WGS84, 1), ("EPSG:3857", 111_320)])
def test_a_line_crosses_the_antimeridian_the_short_way(crs, unit):
    demand = layer(transformed([(179.9, -17), (-179.7, -17)], WGS84, crs), crs)
    answer = run(
        "fckmeans",
        INPUT=demand,
        FIXED=depots([(-179.9, -17)], WGS84),
        NEW_COUNT=0,
        **LINES_AND_AREAS,
    )
    crossing, beside = answer.shapes("OUTPUT_LINES")
    assert [len(line.asMultiPolyline()) for line in (crossing, beside)] == [2, 1]
    assert crossing.length() == pytest.approx(0.2 * unit, rel=1e-3)


def test_a_long_line_follows_the_earth():
    answer = run(
        "fckmeans",
        INPUT=layer([(-74, 41)], WGS84),
        FIXED=depots([(29, 41)], WGS84),
        NEW_COUNT=0,
        **LINES_AND_AREAS,
    )
    (path,) = answer.shapes("OUTPUT_LINES")[0].asMultiPolyline()
    walked = sum(geodesic([*a], [*b]) for a, b in zip(path, path[1:]))
    assert walked == pytest.approx(answer["MAX_DISTANCE"], rel=1e-5)
    assert max(point.y() for point in path) > 54


@pytest.mark.parametrize("metres", [0.3, 0.003, 1e-5])
@pytest.mark.parametrize("measure", [0, 1])
def test_with_a_capacity_households_at_one_address_do_not_break_the_areas(metres, measure):
    rng = np.random.default_rng(0)
    points = np.repeat(rng.random((100, 2)) * 10_000, 5, 0) + rng.normal(0, metres, (500, 2))
    given = {"INPUT": layer(points), "FIXED": depots(rng.random((3, 2)) * 10_000), "CAPACITY": 127}
    assert_areas_hold_their_demand(
        run("locate", **given, MEASURE=measure, **LINES_AND_AREAS), overlapping=True
    )


def test_areas_drawn_from_a_few_of_many_points_still_hold_them_all(monkeypatch):
    monkeypatch.setattr(voronoi, "MOST_GENERATORS", 30)
    points = np.random.default_rng(0).random((900, 2)) ** 2 * 10_000
    fixed = depots([(1000, 1000), (9000, 2000), (4000, 8000)])
    answer = run_base_case(
        "locate", INPUT=layer(points), FIXED=fixed, NEW_COUNT=0, CAPACITY=301, **LINES_AND_AREAS
    )
    areas = answer.shapes("OUTPUT_AREAS")
    for point, label in zip(answer.shapes(), answer.column("CLUSTER_ID")):
        assert [area.contains(point) for area in areas] == [row == label for row in range(3)]
