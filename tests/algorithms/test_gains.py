"""The map of gains, against plain arithmetic and against “Evaluate a plan”."""

import numpy as np
import pytest
from qgis.core import QgsGeometry, QgsVectorLayer

from fckmeans.tests.algorithms.street import library_case
from fckmeans.tests.algorithms.town import AIMS, Town, hills, spots, streets
from fckmeans.tests.geometries import boxes
from fckmeans.tests.helpers import ORIGIN, depots, geodesic, layer, refusal_of, run
from fckmeans.tests.rasters import WALK, write_raster
from fckmeans.tests.styles import symbols


@pytest.mark.parametrize("homes", [40, 3000])
@pytest.mark.parametrize("aim", AIMS)
def test_every_cell_gains_what_a_center_in_its_middle_does(aim, homes):
    town = Town(aim, homes)
    answer = run("gains", **town.terms, CELL_SIZE=200)
    middles, gains = spots(answer), np.array(answer.column("GAIN"))
    expected = town.gains(town.fixed, middles)
    assert len(gains) > 600
    assert np.abs(gains - expected).max() <= (1e-9 if homes == 40 else 0.01) * expected.max()
    assert gains.max() == pytest.approx(expected.max())
    assert answer.column("OF_BEST") == pytest.approx(gains / gains.max())
    assert answer.column("RANK")[gains.argmax()] == 1
    for shape, middle in zip(answer.shapes()[::50], middles[::50]):
        assert [*shape.centroid().asPoint()] - ORIGIN == pytest.approx(middle)
        assert shape.area() == pytest.approx(200**2)


@pytest.mark.parametrize("travel", ["roads", "terrain"])
@pytest.mark.parametrize("aim", ["total", "coverage"])
def test_cells_agree_with_evaluating_a_center_there(aim, travel, tmp_path):
    town = Town(aim, 500)
    given = {**town.terms, "NETWORK": streets()}
    if travel == "terrain":
        given = {**town.terms, "FRICTION": hills(tmp_path), "SERVICE_DISTANCE": 20}
    answer = run("gains", **given, CELL_SIZE=230)
    gains = np.array(answer.column("GAIN"))
    for cell in np.argsort(-gains)[[0, 5, 60, 150, 300]]:
        proposal = run("evaluate", **given, PROPOSED=layer(spots(answer)[[cell]]))
        (expected,) = proposal.column("GAIN", "OUTPUT_NEW_CENTERS")
        assert gains[cell] == pytest.approx(expected, abs=0.01 * gains.max())


@pytest.mark.parametrize("travel", ["straight", "roads", "matrix"])
def test_candidates_are_ranked(travel):
    answer = run("gains", **library_case(travel, sites=[3000, 1100, 2000, 1000]))
    assert answer.column("SITE") == ["at 1000", "at 1100", "at 3000", "at 2000"]
    assert answer.column("title") == answer.column("SITE")
    assert answer.column("GAIN") == pytest.approx([110, 105, 90, 0])
    assert answer.column("OF_BEST") == pytest.approx([1, 105 / 110, 90 / 110, 0])
    assert answer.column("RANK") == [1, 2, 3, 4]
    assert "at 1000 (110), at 1100 (105), at 3000 (90)." in answer.log.lines[-1]


def test_the_best_of_many_candidates_are_exact():
    town = Town("total", 3000)
    sites = np.random.default_rng(1).uniform(0, 6000, (700, 2))
    answer = run("gains", **town.terms, CANDIDATES=layer(sites))
    expected = town.gains(town.fixed, sites)
    assert answer.column("GAIN")[:20] == pytest.approx(np.sort(expected)[::-1][:20])


def test_cells_are_cut_to_the_areas_and_tried_where_a_center_may_stand():
    town = Town("total", 40)
    allowed, lake = (
        boxes((1030, 1030, 2970, 2510), (4010, 4010, 4040, 4030)),
        (1500, 1500, 1720, 1720),
    )
    answer = run(
        "gains", **town.terms, ALLOWED_AREA=allowed, EXCLUDED_AREA=boxes(lake), CELL_SIZE=300
    )
    ground = QgsGeometry.unaryUnion(answer.shapes())
    assert ground.area() == pytest.approx(1940 * 1480 + 30 * 20 - 220**2, rel=1e-4)
    for shape, spot in zip(answer.shapes(), (spots(answer) + ORIGIN).tolist()):
        assert shape.contains(QgsGeometry.fromWkt("Point({} {})".format(*spot)))
    assert answer.column("GAIN") == pytest.approx(town.gains(town.fixed, spots(answer)))


def test_an_allowed_area_outside_the_demand_is_mapped():
    answer = run("gains", **Town("total", 40).terms, ALLOWED_AREA=boxes((9000, 0, 9500, 500)))
    assert sum(each.area() for each in answer.shapes()) == pytest.approx(500**2, rel=1e-3)


def test_cells_far_from_every_road_are_left_out():
    answer = run("gains", **Town("total", 40).terms, NETWORK=streets(2000), CELL_SIZE=100)
    to_road = np.abs((spots(answer) + 1000) % 2000 - 1000).min(axis=1)
    assert 200 < to_road.max() <= 250
    assert "Cells left out" in answer.logged


def test_an_island_gains_by_the_trip_that_its_people_count_as_and_the_sea_has_no_cells(tmp_path):
    friction = np.full((10, 40), WALK)
    friction[:, 10:30] = np.nan
    homes = layer([(50, 50), (950, 950), (3550, 550)], people=[10, 10, 4])
    given = {"INPUT": homes, "WEIGHT_FIELD": "people", "FIXED": depots([(50, 50)]), "MEASURE": 1}
    path = write_raster(tmp_path / "islands.tif", friction)
    answer = run("gains", **given, FRICTION=path, CELL_SIZE=50, UNSERVED_COST=600)
    x, gains = spots(answer)[:, 0], np.array(answer.column("GAIN"))
    assert not ((x > 1025) & (x < 2975)).any()
    assert gains.max() == pytest.approx(4 * 600)
    assert x[gains.argmax()] == pytest.approx(3550, abs=50)
    assert "counts as a trip of 600 min" in answer.logged


def test_the_first_center_of_all_is_judged_by_the_travel_that_it_leaves():
    town = Town("total", 3000)
    answer = run("gains", **{**town.terms, "FIXED": None}, CELL_SIZE=200)
    travel = np.array([-town.value([spot]) for spot in spots(answer)])
    assert answer.column("OF_BEST") == pytest.approx(travel.min() / travel, abs=0.01)


def test_a_map_on_which_nothing_gains_says_so():
    answer = run("gains", **{**Town("coverage", 40).terms, "SERVICE_DISTANCE": 1e5}, CELL_SIZE=900)
    assert set(answer.column("GAIN")) == set(answer.column("OF_BEST")) == {0}
    assert "gains nothing at any of these places" in answer.warnings


def test_the_default_grid_has_about_ten_thousand_cells_even_for_one_home():
    for homes in ([(0, 0)], [(0, 0), (900, 0)], [(0, 0), (900, 700)]):
        answer = run("gains", INPUT=layer(homes), FIXED=depots([(-300, 0)]))
        assert 8000 < answer.layer().featureCount() < 12_000


def test_cells_are_square_on_the_ground_also_across_the_antimeridian():
    homes, depot = [(179.98, 60), (-179.98, 60.01)], (179.9, 60)
    given = {"INPUT": layer(homes, "EPSG:4326"), "FIXED": depots([depot], "EPSG:4326")}
    answer = run("gains", **given, CELL_SIZE=300)
    boxes = [part.boundingBox() for each in answer.shapes() for part in each.asGeometryCollection()]
    assert all(-180 <= box.xMinimum() < box.xMaximum() <= 180 for box in boxes)
    assert max(geodesic((0, 60), (box.width(), 60)) for box in boxes) == pytest.approx(300, abs=1)
    expected = [
        sum(max(geodesic(home, depot) - geodesic(home, spot), 0) for home in homes)
        for spot in spots(answer) + ORIGIN
    ]
    assert answer.column("GAIN") == pytest.approx(expected)


def test_a_raster_of_demand_gains_what_its_cells_do_as_points(tmp_path):
    counts = np.random.default_rng(0).integers(1, 9, (6, 8)) * 1.0
    homes = np.mgrid[:6, :8].reshape(2, -1).T[:, ::-1] * 100 + 50
    given = {"INPUT_RASTER": write_raster(tmp_path / "people.tif", counts), "SPREAD": 1}
    answer = run("gains", **given, FIXED=depots(), MEASURE=1, CELL_SIZE=100)
    saved = np.hypot(*homes.T) - np.linalg.norm(spots(answer)[:, None] - homes, axis=2)
    assert answer.column("GAIN") == pytest.approx(np.maximum(saved, 0) @ counts.ravel())


def test_the_saved_map_has_a_shade_for_each_share(tmp_path):
    path = str(tmp_path / "gains.gpkg")
    run("gains", **Town("coverage", 40).terms, CELL_SIZE=200, OUTPUT=path)
    # A cell that is not drawn counts as lighter than white.
    lightness = {
        feature["OF_BEST"]: symbol.color().lightness() if symbol else 256
        for feature, symbol in symbols(QgsVectorLayer(path))
    }
    falling = [lightness[share] for share in sorted(lightness)]
    assert falling == sorted(falling, reverse=True)
    assert falling[0] == 256
    assert len(set(falling)) > 5


@pytest.mark.parametrize(("size", "words"), [(0, "must be above 0"), (2, "the limit is 250,000")])
def test_cells_that_are_too_small_are_refused(size, words):
    assert words in refusal_of("gains", **Town("total", 40).terms, CELL_SIZE=size)


def test_an_area_that_excludes_every_site_is_refused():
    given = {"CANDIDATES": layer([(0, 0)]), "EXCLUDED_AREA": boxes((-9, -9, 9, 9))}
    assert "no site that may get a new center" in refusal_of(
        "gains", **Town("total", 40).terms, **given
    )
