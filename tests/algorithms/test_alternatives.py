"""The alternatives to new centers, against plain arithmetic and against “Evaluate a plan”."""

import re

import numpy as np
import pytest
from qgis.core import QgsGeometry, QgsPointXY

from fckmeans.tests.algorithms.street import library_case
from fckmeans.tests.algorithms.town import AIMS, Town, hills, streets
from fckmeans.tests.geometries import boxes
from fckmeans.tests.helpers import (
    COVERAGE,
    MOST_VISITS,
    NEW,
    ORIGIN,
    UTM,
    depots,
    geodesic,
    layer,
    refusal_of,
    run,
    transformed,
)
from fckmeans.tests.rasters import WALK, write_raster

ALTERNATIVES = "OUTPUT_ALTERNATIVES"


def locate(name="locate", **given):
    return run(name, **given, OUTPUT_ALTERNATIVES="memory:")


def contours(answer, center="New 1"):
    features = answer.layer(ALTERNATIVES).getFeatures()
    return {each["KEPT"]: each.geometry() for each in features if each["CENTER"] == center}


def holds(contour, spots, origin=ORIGIN):
    return np.array([contour.contains(QgsPointXY(*xy)) for xy in (spots + origin).tolist()])


def draw(contour, count):
    """Draw points evenly from a contour. QGIS 3.22's own method puts some outside it."""
    rng, parts, points = np.random.default_rng(0), contour.asGeometryCollection(), []
    areas = np.array([part.area() for part in parts])
    for index in rng.choice(len(parts), count, p=areas / areas.sum()):
        box, point = parts[index].boundingBox(), None
        while point is None or not parts[index].contains(QgsPointXY(*point)):
            point = rng.uniform((box.xMinimum(), box.yMinimum()), (box.xMaximum(), box.yMaximum()))
        points.append(point)
    return points - ORIGIN


def sentence(answer, center="New 1"):
    return next(line for line in answer.log.lines if line.startswith(f"{center}: "))


def radius(text):
    number, unit = re.search(r"(?:Anywhere|allowed place) within about (\S+) (k?m)", text).groups()
    return float(number) * (1000 if unit == "km" else 1)


def circle(length):
    angles = np.linspace(0, 2 * np.pi, 60)
    return length * np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize("aim", AIMS)
def test_contours_nest_keep_what_they_say_and_miss_little(aim):
    town = Town(aim, 100 if aim in ("longest", "backup") else 1500)  # Those take long to solve.
    answer = locate(**town.terms, NEW_COUNT=2)
    (center, other), found = answer.xy(), contours(answer)
    staying = [*town.fixed, other]
    (gain,) = town.gains(staying, [center])
    assert list(found) == [0.9, 0.95, 0.99][: len(found)]
    for level, contour in found.items():
        assert contour.isGeosValid()
        assert contour.difference(found[0.9]).area() < 1e-3
        assert town.gains(staying, draw(contour, 60)).min() / gain >= level - 0.01
    anywhere = np.random.default_rng(0).uniform(0, 6000, (1500, 2))
    good = anywhere[town.gains(staying, anywhere) / gain >= 0.93]
    assert holds(found[0.9], good).sum() >= 0.9 * len(good)


@pytest.mark.parametrize("aim", ["total", "squared", "visits"])
def test_the_stated_radius_keeps_95_percent_and_a_larger_one_does_not(aim):
    town = Town(aim, 1500)
    answer = locate(**town.terms, NEW_COUNT=1)
    (center,), length = answer.xy(), radius(sentence(answer))
    (gain,) = town.gains(town.fixed, [center])
    assert town.gains(town.fixed, center + circle(length)).min() / gain >= 0.945
    assert town.gains(town.fixed, center + circle(1.5 * length)).min() / gain < 0.95


@pytest.mark.parametrize("travel", ["roads", "terrain"])
def test_contours_agree_with_evaluating_a_center_there(travel, tmp_path):
    given = {**Town("total", 500).terms, "NETWORK": streets()}
    if travel == "terrain":
        given |= {"NETWORK": None, "FRICTION": hills(tmp_path)}
    answer = locate(**given)
    (gain,) = answer.column("GAIN", NEW)
    found = contours(answer)
    assert len(found) == 3
    for level, contour in found.items():
        for spot in draw(contour, 2):
            (there,) = run("evaluate", **given, PROPOSED=layer([spot])).column("GAIN", NEW)
            assert there / gain >= level - 0.01


def test_a_contour_of_metres_is_found_in_a_country_and_so_is_its_twin():
    homes = layer([(0, 0), (90_000, 0), (0, 70_000), (40_000, 0)], people=[100, 96, 30, 1])
    given = {
        "INPUT": homes,
        "WEIGHT_FIELD": "people",
        "OBJECTIVE": MOST_VISITS,
        "SERVICE_DISTANCE": 400,
    }
    answer = locate(**given, MEASURE=1)
    found = contours(answer)
    # Visits fall by 1% with every 4 m.
    assert found[0.99].area() == pytest.approx(np.pi * 4**2, rel=0.3)
    assert 15 <= radius(sentence(answer)) <= 20
    assert holds(found[0.9], np.array([(90_010, 0), (0, 70_000)])).tolist() == [True, False]
    assert re.search("A separate area (89|90) km away keeps 95%", sentence(answer))


def test_contours_keep_to_the_areas():
    town = Town("total", 300)
    ((x, y),) = run("locate", **town.terms).xy()
    lake, allowed = boxes((x - 40, y - 40, x + 40, y + 40)), boxes((0, 0, x + 150, 6000))
    answer = locate(**town.terms, EXCLUDED_AREA=lake, ALLOWED_AREA=allowed)
    (water,), (land,) = ([f.geometry() for f in each.getFeatures()] for each in (lake, allowed))
    assert contours(answer)
    for contour in contours(answer).values():
        assert land.difference(water).contains(contour)
        assert contour.distance(water) < 0.1
    assert "Any allowed place within" in sentence(answer)


def test_the_first_center_of_all_is_judged_by_the_travel_that_it_leaves():
    town = Town("total", 1500)
    answer = locate(**{**town.terms, "FIXED": None})
    (center,), length = answer.xy(), radius(sentence(answer))
    kept = [town.value([center]) / town.value([spot]) for spot in center + circle(length)]
    assert 0.945 <= min(kept) < 0.97
    assert "no other center to compare with" in answer.logged


def test_a_center_that_gains_nothing_has_no_alternatives():
    answer = locate(**{**Town("coverage", 40).terms, "SERVICE_DISTANCE": 1e5})
    assert not answer.layer(ALTERNATIVES).featureCount()
    assert "as well without it" in sentence(answer)


def test_an_islands_contour_stays_on_the_island(tmp_path):
    friction = np.full((10, 40), WALK)
    friction[:, 10:30] = np.nan
    given = {"INPUT": layer([(50, 50), (3550, 550), (3150, 150)]), "FIXED": depots([(50, 50)])}
    answer = locate(**given, MEASURE=1, FRICTION=write_raster(tmp_path / "sea.tif", friction))
    (island,) = boxes((2999, -1, 4001, 1001)).getFeatures()
    assert island.geometry().contains(contours(answer)[0.9])
    assert contours(answer)[0.9].area() > 200_000
    assert "demand that can reach no other center" in sentence(answer)


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "ESRI:54009"])
def test_lengths_are_true_on_the_ground_in_any_crs(crs):
    given = {"INPUT": layer(transformed([(100, 60)], "EPSG:4326", crs), crs), "OBJECTIVE": COVERAGE}
    answer = locate(**given, SERVICE_DISTANCE=1000)
    assert 850 <= radius(sentence(answer)) <= 1000
    rim = transformed([(v.x(), v.y()) for v in contours(answer)[0.99].vertices()], crs, "EPSG:4326")
    assert all(850 < geodesic((100, 60), each) <= 1000.01 for each in rim)


def test_a_contour_is_split_at_the_antimeridian():
    answer = locate(
        INPUT=layer([(179.999, 0)], "EPSG:4326"), OBJECTIVE=COVERAGE, SERVICE_DISTANCE=1000
    )
    parts = contours(answer)[0.95].asGeometryCollection()
    assert {round(each.centroid().asPoint().x()) for each in parts} == {-180, 180}
    assert QgsGeometry.collectGeometry(parts).area() < 1e-3


@pytest.mark.parametrize("aim", AIMS)
def test_the_five_best_replacements(aim):
    town, sites = Town(aim, 200), np.random.default_rng(1).uniform(0, 6000, (25, 2))
    answer = locate(**town.terms, CANDIDATES=layer(sites), NEW_COUNT=2)
    new, names = answer.xy(), np.array(answer.column("CENTER", ALTERNATIVES))
    free = [site for site in sites if np.hypot(*(new - site).T).min() > 1e-6]
    for name, center, other in zip(("New 1", "New 2"), new, new[::-1]):
        gain, *gains = town.gains([*town.fixed, other], [center, *free])
        expected = [each / gain for each in sorted(gains)[::-1][:5] if each > 0]
        kept, spots = np.array(answer.column("KEPT", ALTERNATIVES)), answer.xy(ALTERNATIVES)
        assert kept[names == name] == pytest.approx(expected)
        there = town.gains([*town.fixed, other], spots[names == name])
        assert there / gain == pytest.approx(expected)


@pytest.mark.parametrize("travel", ["straight", "roads", "matrix"])
def test_runners_up_are_named_and_a_useless_or_barred_site_is_none(travel):
    given = library_case(travel, sites=[3000, 1100, 2000, 1000, 1200])
    answer = locate(**given, EXCLUDED_AREA=boxes((1190, -9, 1210, 9)))
    assert (
        answer.column("SITE", ALTERNATIVES)
        == answer.column("title", ALTERNATIVES)
        == ["at 1100", "at 3000"]
    )
    assert answer.column("KEPT", ALTERNATIVES) == pytest.approx([105 / 110, 90 / 110])
    assert answer.column("RANK", ALTERNATIVES) == [1, 2]
    assert sentence(answer, "at 1000").endswith("at 1100 (95.5%), at 3000 (81.8%).")


def test_a_dearer_site_loses_what_it_costs_more():
    sites = layer([(1000, 0), (990, 0), (900, 0)], rent=[100, 400, 50])
    given = {"INPUT": layer([(1000, 0)]), "FIXED": depots(), "CANDIDATES": sites, "MEASURE": 1}
    answer = locate(**given, CANDIDATE_COST_FIELD="rent", TRAVEL_PRICE=1)
    assert answer.column("rent", ALTERNATIVES) == [50, 400]
    assert answer.column("KEPT", ALTERNATIVES) == pytest.approx([0.95, 0.69])


def test_a_gain_counts_from_after_the_closures():
    town, sites = Town("total", 200), np.random.default_rng(1).uniform(0, 6000, (9, 2))
    answer = locate("reorganize", **town.terms, CANDIDATES=layer(sites), NEW_COUNT=1)
    assert answer.layer(ALTERNATIVES).featureCount() == 5
    kept, new = answer.xy("OUTPUT_ALL_CENTERS")
    gain, *gains = town.gains([kept], [new, *answer.xy(ALTERNATIVES)])
    assert answer.column("KEPT", ALTERNATIVES) == pytest.approx(np.array(gains) / gain)


def test_without_new_centers_the_layer_is_empty():
    answer = locate(**Town("total", 40).terms, NEW_COUNT=0)
    assert (
        answer.layer(ALTERNATIVES).featureCount(),
        answer.layer(ALTERNATIVES).crs().authid(),
    ) == (0, UTM)


def test_a_capacity_is_refused_by_name():
    given = {**Town("total", 40).terms, "CAPACITY": 500, ALTERNATIVES: "memory:"}
    assert "(OUTPUT_ALTERNATIVES) does not work with a capacity" in refusal_of("locate", **given)


@pytest.mark.parametrize(
    ("changes", "pictures"),
    [
        ({}, 2),
        ({"CANDIDATES": True}, 2),
        ({"NEW_COUNT": 11}, 0),
        ({"NEW_COUNT": 11, ALTERNATIVES: "memory:"}, 10),
        ({"CAPACITY": 500}, 0),
    ],
)
def test_the_report_draws_them_if_they_are_cheap_or_asked_for(changes, pictures, report):
    town = Town("total", 40)
    if "CANDIDATES" in changes:
        changes = {"CANDIDATES": layer(town.homes)}
    answer, page = report("locate", run, **{**town.terms, "NEW_COUNT": 2, **changes})
    section = page.partition("What else is nearly as good")[2]
    assert section.partition("</section>")[0].count('<img alt="New') == pictures
    if pictures:
        assert sentence(answer).partition(": ")[2] in section
