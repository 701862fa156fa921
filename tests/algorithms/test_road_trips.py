"""Ferries, walks off the road, traffic and barriers, through the algorithms and their outputs."""

import pytest
from qgis.core import QgsPointXY, QgsVectorLayer

from fckmeans.algorithms.reports.maps.background import CLOSED
from fckmeans.tests.algorithms.road_layers import (
    CLINIC,
    CYCLING,
    DETOUR,
    DIRECT,
    FASTEST,
    HOME,
    STREET,
    WALKING,
    around,
    points,
    refused,
    shapes,
    to_degrees,
    travel,
    trips,
    write_geojson,
    write_osm,
)
from fckmeans.tests.geometries import corners_of
from fckmeans.tests.helpers import (
    CITY,
    DRAWN,
    SAMPLE,
    SERVE_WHAT_FITS,
    layer,
    matrix_of,
    run,
    saved,
    transformed,
)
from fckmeans.tests.reports import picture, section

FERRY = {"route": "ferry", "motor_vehicle": "yes", "foot": "yes"}
FAR = {"POINT_TOLERANCE": 6000}


@pytest.fixture
def island(tmp_path):
    """A town 10 km along the coast from the clinic, and an island 3 km off it."""
    coast, lane = [CLINIC, (10_000, 0)], [(0, 3000), (500, 3000)]
    crossing = [CLINIC, (0, 3000)]
    network = write_osm(tmp_path, (coast, STREET), (crossing, FERRY), (lane, STREET))
    homes = points([(10_000, 0), (500, 3000)], people=[5000, 1])
    return {"network": network, "INPUT": homes, "WEIGHT_FIELD": "people"}


@pytest.fixture
def loop(tmp_path):
    return write_geojson(tmp_path, (DIRECT, STREET), (DETOUR, STREET))


def test_a_ferry_is_a_short_cut_unless_it_is_left_out_or_not_for_cars(tmp_path):
    network = write_osm(tmp_path, (DIRECT, FERRY), (DETOUR, STREET))
    assert trips(network) == [2000]
    assert trips(network, FERRIES=False) == [5000]
    # Nobody boards at sea.
    assert trips(network, [(1900, 50)]) == [2150]
    on_foot = write_osm(tmp_path, (DIRECT, {**FERRY, "motorcar": "no"}), (DETOUR, STREET))
    assert (trips(on_foot), trips(on_foot, TRAVEL_MODE=WALKING)) == ([5000], [2000])


@pytest.mark.parametrize(
    ("duration", "minutes"),
    [("", 8), ("soon", 8), ("25", 25), ("1:30", 90), ("00:04:30", 4.5), ("PT1H5M", 65)],
)
def test_a_ferry_takes_its_duration_and_a_wait(tmp_path, duration, minutes):
    quays = ([CLINIC, (-500, 0)], STREET), ([HOME, (2500, 0)], STREET)
    network = write_osm(tmp_path, (DIRECT, {**FERRY, "duration": duration}), *quays)
    assert trips(network, **FASTEST, TRAFFIC_FACTOR=2) == [minutes + 10]
    assert trips(network, **FASTEST, TRAVEL_MODE=WALKING, DEFAULT_SPEED=4) == [minutes + 10]


def test_an_island_with_a_ferry_does_not_take_the_towns_center(island, tmp_path):
    page = tmp_path / "report.html"
    answer = travel(**island, name="locate", NEW_COUNT=1, **DRAWN, OUTPUT_HTML_FILE=str(page))
    assert answer.column("DISTANCE") == pytest.approx([0, 3500], abs=0.1)
    assert answer.column("FLOW", "OUTPUT_ROADS").count(1) == 2
    assert "Ferries</li>" in page.read_text(encoding="utf-8")
    assert travel(**island, FERRIES=False)["UNSERVED"] == 1


@pytest.mark.parametrize(
    ("name", "more", "sentence"),
    [
        ("evaluate", {}, "takes a ferry: 1 (0.02%)."),
        ("locate", {"NEW_COUNT": 2}, "takes a ferry: 0 (0%)."),
        ("evaluate", {"CAPACITY": 5000, "SHORTFALL": SERVE_WHAT_FITS}, "takes a ferry: 0 (0%)."),
        ("howmany", {"MAX_NEW_COUNT": 1, "SERVICE_DISTANCE": 5000}, "takes a ferry: 1 (0.02%)."),
        ("matrix", {}, "takes a ferry to its nearest center: 1 (50%)."),
    ],
)
def test_the_log_says_how_much_demand_takes_a_ferry(island, name, more, sentence):
    assert sentence in travel(**island, name=name, **more).logged


def test_a_village_is_at_its_own_clinic(loop):
    assert trips(loop, [(700, -400)], [(700, -400)]) == [0]


@pytest.mark.parametrize("mode", [{}, {"TRAVEL_MODE": WALKING}, {"TRAVEL_MODE": CYCLING}])
def test_a_village_far_from_the_road_walks_to_its_clinic(loop, mode):
    assert trips(loop, [(500, -4000)], [(1000, -4000)], **FASTEST, **FAR, **mode) == [6]


def test_a_car_does_not_cross_open_ground(loop):
    assert trips(loop, [(0, -5000)], **FASTEST, **FAR) == [60 * (0.1 / 20 + 4.9 / 5)]


def test_no_walk_is_longer_than_the_two_legs(tmp_path):
    network = write_geojson(tmp_path, (DETOUR, STREET))
    assert trips(network, [(1000 + 1, 0)], [(900, 0)]) == [101]
    assert trips(network, [(1600, 0)], [(400, 0)]) == [5800]


def test_lines_flows_areas_and_the_matrix_agree_on_a_walk(loop):
    homes, clinics = [(700, -900), (1900, 0)], [(1000, -1300), HOME]
    answer = travel(loop, homes, clinics, **DRAWN)
    assert answer.column("CLUSTER_ID") == [0, 1]
    assert answer.column("DISTANCE") == pytest.approx([500, 100], abs=0.1)
    ((start, end),) = answer.shapes("OUTPUT_LINES")[0].asMultiPolyline()
    assert [[*start], [*end]] == to_degrees([homes[0], clinics[0]])
    assert sum(answer.column("FLOW", "OUTPUT_ROADS")) == 1
    assert answer.shapes("OUTPUT_AREAS")[0].contains(QgsPointXY(*to_degrees(homes[0])))
    matrix = travel(loop, homes, clinics, name="matrix", SERVICE_DISTANCE=600)
    assert matrix.column("COST") == pytest.approx([500, 100], abs=0.1)


def test_lines_are_drawn_when_everybody_walks(loop):
    answer = travel(loop, [(700, -900)], [(1000, -1300)], **DRAWN)
    assert len(answer.shapes("OUTPUT_LINES")[0].asMultiPolyline()[0]) == 2
    assert set(answer.column("FLOW", "OUTPUT_ROADS")) == {0}


def test_a_station_on_an_islet_gives_the_same_trips_in_every_role(tmp_path):
    coast, lane = around(0, 0, 40_000, 9000), [(0, -1500), (600, -1500), (600, -1900)]
    network = write_geojson(tmp_path, (coast, STREET), (lane, STREET))
    homes, station = [(600, -1900), (50, 0)], points([(0, -1500)], "station")
    expected = [60 * 1 / 25, 60 * 0.05 / 25]
    assert trips(network, homes, [CLINIC, (0, -1500)], **FASTEST) == expected
    assert trips(network, homes, PROPOSED=station, **FASTEST) == expected
    chosen = {"name": "locate", "CANDIDATES": station, "NEW_COUNT": 1}
    assert trips(network, homes, **chosen, **FASTEST) == expected


def test_traffic_slows_the_drive_but_not_the_walk(loop, tmp_path):
    page, drive, walk = tmp_path / "report.html", 60 * (2 / 25 + 0.1 / 20), 60 * 0.2 / 5
    for factor, sentence in ((1, "for free-flowing traffic"), (1.8, "1.8 times those in free")):
        more = {"TRAFFIC_FACTOR": factor, "OUTPUT_HTML_FILE": str(page)}
        assert trips(loop, [(2000, -300)], **FASTEST, **more) == [factor * drive + walk]
        assert sentence in page.read_text(encoding="utf-8")
    assert trips(loop, **FASTEST, TRAVEL_MODE=CYCLING, TRAFFIC_FACTOR=2) == [8]
    assert trips(loop, TRAFFIC_FACTOR=2) == [2000]
    assert "traffic factor is 0" in refused(loop, TRAFFIC_FACTOR=0)


@pytest.mark.parametrize(
    ("kind", "outline"),
    [
        ("Polygon", corners_of(900, -50, 1100, 50)),
        ("Polygon", corners_of(900, 0, 1100, 50)),
        ("LineString", [(950, -50), (1050, 50)]),
        ("LineString", [(950, -50), (950, 0)]),
        ("LineString", [(900, 0), (1100, 0)]),
    ],
    ids=["over", "beside", "across", "ending on", "along"],
)
def test_a_barrier_closes_a_road_only_where_it_touches(loop, kind, outline):
    homes = [HOME, (1200, 0), (800, 0)]
    assert trips(loop, homes, BARRIERS=shapes(kind, outline)) == [5000, 5800, 800]


@pytest.mark.parametrize("measure", [0, 1])
def test_barriers_in_another_crs(loop, measure):
    def in_utm(spots):
        return transformed(to_degrees(spots), "EPSG:4326", "EPSG:32632").tolist()

    (x, y), (other_x, other_y) = transformed(
        to_degrees([(950, -50), (950, 50)]), "EPSG:4326", "EPSG:3857"
    )
    line = layer([f"LineString({x} {y},{other_x} {other_y})"], "EPSG:3857", kind="LineString")
    given = {"INPUT": layer(in_utm([HOME]), "EPSG:32632"), "BARRIERS": line, "MEASURE": measure}
    assert travel(loop, **given)["MEAN_DISTANCE"] == pytest.approx(5000, rel=1e-3)


def test_a_flood_strands_homes_and_a_clinic_and_is_on_the_map(loop, tmp_path):
    flood, page = shapes("Polygon", corners_of(500, -50, 1500, 50)), tmp_path / "report.html"
    homes, clinics = [(700, 10), HOME], [CLINIC, (1400, 0)]
    answer = travel(loop, homes, clinics, BARRIERS=flood, **DRAWN, OUTPUT_HTML_FILE=str(page))
    assert answer.column("DISTANCE") == [None, pytest.approx(5000, abs=1)]
    assert "on a closed road, which nobody can take: “2” of “clinics”" in answer.warnings
    drawn = sum(each.length() for each in answer.shapes("OUTPUT_ROADS"))
    assert drawn * 111_000 == pytest.approx(6000, rel=0.01)
    assert "Closed roads</li>" in page.read_text(encoding="utf-8")


def test_the_map_shows_where_a_line_closes_a_road(loop, tmp_path):
    page, line = tmp_path / "report.html", shapes("LineString", [(950, -50), (950, 50)])
    travel(loop, BARRIERS=line, OUTPUT_HTML_FILE=str(page))
    image = picture(section(page.read_text(encoding="utf-8"), "Map"))
    middle = (image.pixelColor(x, image.height() // 2).name() for x in range(image.width()))
    assert CLOSED in middle


def test_the_river_as_a_barrier_closes_every_bridge_of_the_city():
    given = {**SAMPLE, "NETWORK": f"{CITY}|layername=streets"}
    answer = run("evaluate", **given, BARRIERS=f"{CITY}|layername=river")
    assert "closed by “river”: 3." in answer.logged
    river = next(QgsVectorLayer(f"{CITY}|layername=river").getFeatures()).geometry()
    for home, center in zip(answer.shapes(), answer.column("CENTER")):
        _, _, _, side = river.closestSegmentWithContext(home.asPoint())
        assert home.distance(river) < 500 or (center is None) == (side > 0)


def test_barriers_that_close_nothing_or_cannot(loop, tmp_path):
    wall = shapes("LineString", [(500, 500), (600, 600)])
    for barriers in (wall, shapes("Polygon")):
        answer = travel(loop, BARRIERS=barriers)
        assert "touches no usable road" in answer.warnings
    assert "Give a layer of roads" in refused(None, BARRIERS=wall)
    table = matrix_of([(1, 1, 7.0)])
    assert "Give a layer of roads" in refused(None, BARRIERS=wall, MATRIX=table)
    assert "Run “Buffer”" in refused(loop, BARRIERS=points([(1000, 0)]))


def test_a_bare_path_finds_the_barriers(loop, tmp_path):
    saved(points([HOME]), tmp_path / "flood.gpkg", "gauges")
    saved(shapes("Polygon", corners_of(900, -50, 1100, 50)), tmp_path / "flood.gpkg", "water")
    assert trips(loop, BARRIERS=str(tmp_path / "flood.gpkg")) == [5000]


def test_a_barrier_over_all_the_roads_and_lines_without_length(loop, tmp_path):
    everything = {"BARRIERS": shapes("Polygon", corners_of(-99, -99, 2999, 2999))}
    assert "can reach" in refused(loop, **everything)
    allowed = shapes("Polygon", corners_of(-99, -99, 999, 999))
    for more, words in (({}, "too few sites"), ({"ALLOWED_AREA": allowed}, "leave 0 spots")):
        assert words in refused(loop, name="locate", NEW_COUNT=1, **everything, **more)
    for line in (([HOME, HOME], STREET), (DIRECT, {**FERRY, **STREET})):
        assert "of a usable road" in refused(write_geojson(tmp_path, line), **everything)
