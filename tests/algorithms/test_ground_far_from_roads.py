"""Shapes of demand with ground that is far from every road: who lives there, and who does not."""

import numpy as np
import pytest
from qgis.core import QgsPointXY

from fckmeans.tests.geometries import box, coordinates, line_string, roads
from fckmeans.tests.helpers import ORIGIN, depots, layer, run

GROUND, PLANAR = 0, 1


def district(*extent):
    """Like all positions in this file, the extent is in kilometres."""
    return box(*np.multiply(extent, 1000))


def streets(*lines):
    return roads(*(np.multiply(line, 1000) for line in lines))


def town():
    """A ring road around a square of 4 km, whose east side is at x = 0."""
    return streets([(0, 0), (0, 4), (-4, 4), (-4, 0), (0, 0)])


def evaluate(shapes, network, **more):
    kind = shapes[0].partition("(")[0]
    demand = layer(shapes, kind=kind, people=[90_000] * len(shapes))
    given = {"INPUT": demand, "WEIGHT_FIELD": "people", "FIXED": depots(), "NETWORK": network}
    return run("evaluate", **given, **more)


@pytest.mark.parametrize("measure", [GROUND, PLANAR])
def test_a_district_beyond_a_clipped_road_layer_is_unserved(measure):
    # Only the first 200 m of its 20 km are within 2 km of the town's roads.
    more = {"MEASURE": measure, "SERVICE_DISTANCE": 9000, "OUTPUT_AREAS": "memory:"}
    answer = evaluate([district(1.8, 0, 21.8, 4)], town(), **more)
    assert answer["UNSERVED"] == pytest.approx(0.99 * 90_000, rel=0.002)
    assert answer["COVERED"] == pytest.approx(0.01, abs=0.002)
    assert "with a part that cannot reach any center: 1." in answer.warnings
    assert "feature 1 at" in answer.warnings
    (area,) = answer.shapes("OUTPUT_AREAS")
    assert area.area() == pytest.approx(200 * 4000, rel=0.15)


@pytest.mark.parametrize("measure", [GROUND, PLANAR])
@pytest.mark.parametrize(
    ("shape", "lines"),
    [
        (district(0, 0, 60, 60), [[(0, 0), (60, 0), (60, 60), (0, 60), (0, 0)]]),
        (district(0, 0, 40, 4), [[(40, 4), (40, -9), (0, -9), (0, 0), (0, 4)]]),
        (district(-4, 0, 4, 4), [[(0, 0), (0, 4), (-4, 4), (-4, 0), (0, 0)]]),
        (district(0, 0, 4, 4), [[(0, 0), (4, 0)]]),
    ],
    ids=["forest in a ring road", "forest between two roads", "half sea", "half sea by one road"],
)
def test_a_forest_and_the_sea_lose_nobody(shape, lines, measure):
    answer = evaluate([shape], streets(*lines), MEASURE=measure)
    assert (answer["UNSERVED"], answer.warnings) == (0, "")
    assert "which counts as uninhabited: 1." in answer.logged


def test_each_polygon_is_judged_on_its_own():
    sea, inland, clipped = district(-8, 0, 0, 4), district(-4, 0, 0, 4), district(0, 0, 20, 4)
    answer = evaluate([sea, inland, clipped], town(), OUTPUT_AREAS="memory:")
    assert answer["UNSERVED"] == pytest.approx(0.9 * 90_000, rel=0.01)
    (area,) = answer.shapes("OUTPUT_AREAS")
    spots = (QgsPointXY(*(ORIGIN + np.array([x, 2000])).tolist()) for x in (-7000, 1000, 3000))
    assert [area.contains(spot) for spot in spots] == [True, True, False]


def test_roads_of_a_distant_town_do_not_make_a_district_a_forest():
    network = streets([(0, 0), (0, 4)], [(100, 0), (100, 4)])
    assert evaluate([district(0, 0, 20, 4)], network)["UNSERVED"] == pytest.approx(81_000, rel=0.01)


@pytest.mark.parametrize(
    "shape",
    [
        line_string([(0, 2000), (4000, 2000)]),
        f"MultiPoint({coordinates([(1000, 2000), (3000, 2000)])})",
    ],
)
def test_the_far_half_of_a_line_or_multipoint_is_unserved(shape):
    assert evaluate([shape], town())["UNSERVED"] == pytest.approx(45_000, rel=0.01)
