"""Travel over a friction raster, through the algorithms and their outputs."""

import math
import re
from itertools import combinations

import numpy as np
import pytest
from osgeo import gdal

from fckmeans.algorithms.reading.travel import friction_window
from fckmeans.tests.core.naive_terrain import draw_cells, make_friction, spread_from
from fckmeans.tests.geometries import boxes, line_string
from fckmeans.tests.helpers import (
    COVERAGE,
    DRAWN,
    ORIGIN,
    ROOT,
    UTM,
    WGS84,
    depots,
    geodesic,
    layer,
    refusal_of,
    run,
    transformed,
)
from fckmeans.tests.rasters import WALK, write_raster


def to_xy(cells):
    return (100 * (np.reshape(cells, (-1, 2))[:, ::-1] + 0.5)).tolist()


def today(friction, homes, clinics, crs=UTM, **more):
    terms = {"INPUT": layer(homes, crs), "FIXED": depots(clinics, crs), "NEW_COUNT": 0}
    return run("locate", **{**terms, "FRICTION": friction, "MEASURE": int(crs == UTM), **more})


@pytest.fixture
def plain(tmp_path):
    """Three by two kilometres, all at 5 km/h."""
    return write_raster(tmp_path / "plain.tif", np.full((20, 30), WALK))


class Hills:
    """Rough ground with 40 homes, 3 clinics and 8 sites, and the minutes between those."""

    def __init__(self, folder):
        values = make_friction(1, 20, 30)
        homes, sites = draw_cells(values, 40, 1), draw_cells(values, 11, 2)
        self.minutes = 100 * np.array([spread_from(values, one)[tuple(homes.T)] for one in sites]).T
        self.sites = layer(to_xy(sites[3:]), name="sites")
        self.terms = {
            "INPUT": layer(to_xy(homes)),
            "FIXED": depots(to_xy(sites[:3])),
            "FRICTION": write_raster(folder / "hills.tif", values),
            "MEASURE": 1,
        }

    def list_plans(self, new, kept=3):
        """The trips of every plan with so many new centers and so many of the clinics."""
        stays, opens = combinations(range(3), kept), list(combinations(range(3, 11), new))
        return np.array([self.minutes[:, a + b].min(axis=1) for a in stays for b in opens])


@pytest.fixture
def hills(tmp_path):
    return Hills(tmp_path)


@pytest.mark.parametrize(
    ("aim", "loss"),
    enumerate(
        [
            lambda trips: trips.sum(axis=-1),
            lambda trips: (trips**2).sum(axis=-1),
            lambda trips: (trips > 7).sum(axis=-1),
            lambda trips: trips.max(axis=-1),
            lambda trips: np.minimum(trips, 7).sum(axis=-1),
        ]
    ),
)
def test_every_aim_finds_the_best_candidates_and_does_no_worse_anywhere(hills, aim, loss):
    terms = {**hills.terms, "NEW_COUNT": 2, "OBJECTIVE": aim, "SERVICE_DISTANCE": 7}
    among, best = run("locate", **terms, CANDIDATES=hills.sites), loss(hills.list_plans(2)).min()
    assert among["UNIT"] == "min"
    assert loss(np.array(among.column("DISTANCE"))) == pytest.approx(best)
    assert loss(np.array(run("locate", **terms).column("DISTANCE"))) <= best + 1e-6


def test_closures_counts_proposals_and_the_matrix_follow_the_terrain(hills):
    terms = {**hills.terms, "CANDIDATES": hills.sites}
    moved = run("reorganize", **terms, NEW_COUNT=1, CLOSE_COUNT=1)
    assert sum(moved.column("DISTANCE")) == pytest.approx(hills.list_plans(1, 2).sum(1).min())
    means = run("howmany", **terms, MAX_NEW_COUNT=2, OBJECTIVE=0).column("MEAN_DIST")
    assert means == pytest.approx([hills.list_plans(new).mean(1).min() for new in range(3)])
    proposal = run("evaluate", **hills.terms, PROPOSED=hills.sites)
    assert proposal.column("DISTANCE") == pytest.approx(hills.minutes.min(axis=1))
    costs = run("matrix", **hills.terms).column("COST")
    assert costs == pytest.approx(np.sort(hills.minutes[:, :3]).ravel())


def test_a_capacity_is_kept_and_every_output_is_drawn(hills, tmp_path):
    report = tmp_path / "report.html"
    plan = run(
        "locate", **hills.terms, **DRAWN, NEW_COUNT=1, CAPACITY=10, OUTPUT_HTML_FILE=str(report)
    )
    assert np.bincount(plan.column("CLUSTER_ID")).tolist() == [10] * 4
    centers = plan.xy("OUTPUT_ALL_CENTERS") + ORIGIN
    for line, label in zip(plan.shapes("OUTPUT_LINES"), plan.column("CLUSTER_ID", "OUTPUT_LINES")):
        assert [*line.asMultiPolyline()[0][-1]] == pytest.approx(centers[label])
    assert len(plan.shapes("OUTPUT_AREAS")) == 4
    assert 1 < max(plan.column("FLOW", "OUTPUT_ROADS")) <= 10
    assert "quickest way over the cells of “hills”" in report.read_text(encoding="utf-8")


def test_a_route_goes_round_a_lake(tmp_path):
    values = np.full((10, 11), WALK)
    values[:5, 5] = -1
    plan = today(write_raster(tmp_path / "f.tif", values), [(50, 50)], [(1050, 50)], **DRAWN)
    length = 1000 * math.sqrt(2)
    assert plan.column("DISTANCE") == pytest.approx([WALK * length])
    for output in ("OUTPUT_LINES", "OUTPUT_ROADS"):
        (line,) = plan.shapes(output)
        assert (line.length(), len({(each.x(), each.y()) for each in line.vertices()})) == (
            pytest.approx(length),
            3,
        )
    assert "from 5 to 5 km/h" in plan.logged


def test_new_centers_keep_to_the_areas(plain):
    terms = {"INPUT": layer([(250, 250)]), "FRICTION": plain, "MEASURE": 1, "NEW_COUNT": 1}
    assert run("locate", **terms).xy().tolist() == [[250, 250]]
    assert run("locate", **terms, ALLOWED_AREA=boxes((2000, 0, 3000, 900))).xy().tolist() == [
        [2050, 250]
    ]
    assert "middle of a cell" in refusal_of("locate", **terms, ALLOWED_AREA=boxes((0, 0, 20, 20)))


def test_a_polygons_people_live_on_its_land(tmp_path):
    values = np.full((1, 40), WALK)
    values[:, 20:] = np.nan
    friction, district = write_raster(tmp_path / "f.tif", values), boxes((0, 0, 4000, 100))
    plan = today(friction, [], [(50, 50)], INPUT=district, SERVICE_DISTANCE=11, **DRAWN)
    assert plan.column("DISTANCE") == pytest.approx([950 * WALK], rel=0.01)
    assert plan["COVERED"] == pytest.approx(0.5, abs=0.01)
    assert "counts as uninhabited: 1" in plan.logged


def test_a_large_cells_people_live_on_its_land_and_a_small_cell_is_not_spread(tmp_path):
    values = np.full((40, 40), WALK)
    values[1:], values[:, 20:] = np.nan, np.nan
    friction = write_raster(tmp_path / "f.tif", values)
    terms = {"FRICTION": friction, "FIXED": depots([(50, 50)]), "NEW_COUNT": 0, "MEASURE": 1}
    large = write_raster(tmp_path / "large.tif", [[100.0]], side=4000)
    plan = run("locate", **terms, INPUT_RASTER=large, POINT_TOLERANCE=0)
    assert plan["MEAN_DISTANCE"] == pytest.approx(950 * WALK, rel=0.02)
    # Its middle is on the line between two cells of the friction, and counts at the later one.
    small = write_raster(tmp_path / "small.tif", [[100.0]], corner=(50, 0))
    assert run("locate", **terms, INPUT_RASTER=small)["MEAN_DISTANCE"] == pytest.approx(100 * WALK)


def test_the_raster_may_have_another_crs_and_lengths_are_those_on_the_ground(tmp_path):
    corner = transformed([(10, 60)], WGS84, "EPSG:3857")[0]
    friction = write_raster(tmp_path / "f.tif", np.full((9, 60), WALK), "EPSG:3857", corner)
    ends = transformed(np.add(corner, [(50, 450), (5050, 450)]), "EPSG:3857", WGS84)
    home, clinic = transformed(ends, WGS84, "EPSG:32632")
    (minutes,) = today(friction, [home], [clinic], "EPSG:32632").column("DISTANCE")
    assert minutes == pytest.approx(WALK * geodesic(*ends), rel=1e-6)


@pytest.mark.parametrize(("west", "width"), [(-180, 3600), (0, 3600), (170, 200)])
def test_a_route_crosses_the_antimeridian(tmp_path, west, width):
    friction = write_raster(
        tmp_path / "f.tif", np.full((99, width), WALK), WGS84, (west, -4.95), 0.1
    )
    home, clinic = (179.55, 0), (-179.75, 0)
    plan = today(friction, [home], [clinic], WGS84, **DRAWN)
    assert plan.column("DISTANCE") == pytest.approx([WALK * geodesic(home, clinic)], rel=1e-6)
    assert plan.shapes("OUTPUT_LINES")[0].length() == pytest.approx(0.7)


def test_a_surface_that_is_read_all_round_the_world_has_no_seam(tmp_path):
    friction = write_raster(tmp_path / "f.tif", np.full((1, 360), WALK), WGS84, (-180, -0.5), 1)
    homes, clinic = [(lon + 0.5, 0) for lon in range(-180, 180, 10)], (175.5, 0)
    minutes = today(friction, homes, [clinic], WGS84).column("DISTANCE")
    assert minutes[0] == pytest.approx(WALK * geodesic(homes[0], clinic), rel=1e-4)


def test_only_a_window_of_a_global_surface_is_read(tmp_path):
    land = write_raster(
        tmp_path / "land.tif", np.full((600, 600), WALK), WGS84, (30, -2.5), 1 / 120
    )
    world = str(tmp_path / "world.vrt")
    gdal.BuildVRT(world, [land], outputBounds=(-180, -60, 180, 85)).FlushCache()
    assert gdal.Open(world).RasterXSize == 43_200
    home, clinic = (32 + 1 / 240, 1 / 240), (32.25 + 1 / 240, 1 / 240)
    plan = today(world, [home], [clinic, (100, 30)], WGS84)
    assert plan.column("DISTANCE") == pytest.approx([WALK * geodesic(home, clinic)], rel=1e-6)
    (line,) = [each for each in plan.log.lines if each.startswith("Cells read")]
    assert int(line.split(": ")[1].split(".")[0].replace(",", "")) < 30_000


@pytest.fixture
def gorge(tmp_path):
    """A home and a clinic on the two sides of a gorge, whose only bridge is 15 km away."""
    values = np.full((400, 41), WALK)
    values[:, 20], values[350, 20] = np.nan, WALK
    terms = {"INPUT": layer(to_xy([200, 19])), "FIXED": depots(to_xy([200, 21])), "MEASURE": 1}
    return {**terms, "FRICTION": write_raster(tmp_path / "f.tif", values), "POINT_TOLERANCE": 0}


def test_the_window_grows_to_a_distant_bridge(gorge):
    minutes = pytest.approx([200 * (149 + math.sqrt(2)) * WALK])
    plan = run("locate", **gorge, NEW_COUNT=0)
    assert (plan.column("DISTANCE"), plan.warnings) == (minutes, "")
    assert run("matrix", **gorge).column("COST") == minutes


@pytest.mark.parametrize("name", ["locate", "matrix"])
def test_the_window_grows_to_a_distant_fast_road(tmp_path, name):
    values = np.full((120, 120), 0.4)
    values[:, [50, 70]], values[100] = 0.001, 0.001
    terms = {"INPUT": layer(to_xy([20, 50])), "FIXED": depots(to_xy([20, 70])), "MEASURE": 1}
    friction = write_raster(tmp_path / "f.tif", values)
    found = run(name, **terms, FRICTION=friction, POINT_TOLERANCE=0, NEW_COUNT=0)
    expected = 100 * spread_from(values, (20, 50))[20, 70]
    assert found.column("COST" if name == "matrix" else "DISTANCE") == pytest.approx([expected])


def test_a_window_that_cannot_grow_is_told_of_and_one_that_is_too_large_is_refused(
    gorge, monkeypatch
):
    monkeypatch.setattr(friction_window, "MOST_USABLE_CELLS", 3000)
    assert "would be missed" in run("matrix", **gorge).warnings
    monkeypatch.setattr(friction_window, "MOST_USABLE_CELLS", 100)
    assert "The limit is 100 that can be crossed" in refusal_of("matrix", **gorge)


def test_a_harbour_counts_at_the_shore_and_a_ship_is_unserved(plain):
    plan = today(plain, [(3300, 50), (9000, 50)], [(-200, 50)])
    assert plan.column("DISTANCE") == [pytest.approx(2900 * WALK), None]
    assert "too far from every cell of “plain” that can be crossed: 1" in plan.warnings
    assert "nearest that can: 1 (50" in plan.logged


def test_barriers_close_cells(plain):
    river = layer([line_string([(1550, -10), (1550, 950)])], UTM, "river", "LineString")
    plan = today(plain, [(550, 50), (1530, 50), (1570, 50)], [(2550, 50)], BARRIERS=river)
    around, bank, other_bank = np.array(plan.column("DISTANCE")) / WALK
    assert (around, other_bank) == pytest.approx((2000 * math.sqrt(2), 900))
    assert bank == pytest.approx(900 + 1100 * math.sqrt(2))
    assert "Cells closed by “river”: 10." in plan.log.lines
    flood = boxes((10, 10, 490, 490), name="flood")
    plan = today(plain, [(250, 250), (950, 50)], [(150, 150), (2950, 50)], BARRIERS=flood)
    assert plan.column("DISTANCE") == [None, pytest.approx(2000 * WALK)]
    assert "where nobody can reach them" in plan.warnings
    afar = today(plain, [(50, 50)], [(950, 50)], BARRIERS=boxes((9000, 0, 9500, 500)))
    assert "closes nothing" in afar.warnings


def test_a_trip_of_just_the_service_distance_is_covered(tmp_path):
    friction = write_raster(tmp_path / "f.tif", np.full((1, 52), 0.0012), side=1000)
    terms = {"SERVICE_DISTANCE": 60, "OBJECTIVE": COVERAGE}
    assert today(friction, [(50_500, 500), (51_500, 500)], [(500, 500)], **terms)["COVERED"] == 0.5


def test_a_service_distance_in_metres_is_warned_of_without_advice_about_roads(plain):
    warning = today(plain, [(50, 50)], [(950, 50)], SERVICE_DISTANCE=5000).warnings
    assert warning.endswith("above every trip, whose mean is 10.8 min. Check its unit.")


def test_what_cannot_be_right_is_refused(tmp_path, plain):
    terms = {"INPUT": layer([(50, 50)]), "FIXED": depots([(950, 50)]), "NEW_COUNT": 0}

    def refuse(**changes):
        return refusal_of("locate", **{**terms, "FRICTION": plain, **changes})

    def fill(name, value):
        return write_raster(tmp_path / f"{name}.tif", np.full((9, 20), value))

    assert "friction = 0.06 / speed in km/h" in refuse(FRICTION=fill("speeds", 5))
    assert "No demand of layer “demand” is within" in refuse(FRICTION=fill("zeros", 0))
    assert "No demand of layer “demand” is within" in refuse(INPUT=layer([(90_000, 0)]))
    assert "“far” of “depots”" in refuse(
        FIXED=depots([(9000, 0)], title=["far"]), FIXED_NAME_FIELD="title"
    )
    assert "Both roads and a friction" in refuse(NETWORK=layer([], kind="LineString"))
    assert "and a travel matrix" in refuse(MATRIX=layer([]))
    split = np.full((9, 20), WALK)
    split[:, 5] = np.nan
    assert "NoData between them" in refuse(FRICTION=write_raster(tmp_path / "split.tif", split))


def test_the_recipe_in_the_docs_makes_a_friction_raster(tmp_path):
    import processing

    page = (ROOT / "docs/terrain.md").read_text(encoding="utf-8")
    rows = re.findall(r"km/h \| (\d+) \| (\d+) \| ([\d.]+) \|$", page, re.MULTILINE)
    classes = re.findall(r"\| `(.+)` \| \d+ km/h \| ([\d.]+) \|$", page, re.MULTILINE)
    # From west to east: trees, fields, a river and a town.
    cover = np.tile(np.repeat([10.0, 40, 80, 50], [20, 20, 4, 16]), (40, 1))
    across, along = [(10, 1050), (2990, 1050)], [(1550, 10), (1550, 1990)]
    lines = [line_string(across), line_string(along)]
    roads = layer(lines, UTM, "roads", "LineString", highway=["primary", "path"])

    def step(name, file, **parameters):
        return processing.run(name, {**parameters, "OUTPUT": str(tmp_path / file)})["OUTPUT"]

    fine = write_raster(tmp_path / "cover.tif", cover, side=50)
    warp = {"TARGET_CRS": UTM, "TARGET_RESOLUTION": 100, "RESAMPLING": 6}
    coarse = step("gdal:warpreproject", "coarse.tif", INPUT=fine, **warp)
    table = {"TABLE": [float(each) for row in rows for each in row], "RANGE_BOUNDARIES": 2}
    table |= {"RASTER_BAND": 1, "NODATA_FOR_MISSING": True, "DATA_TYPE": 5}
    friction = step("native:reclassifybytable", "friction.tif", INPUT_RASTER=coarse, **table)
    for expression, value in classes:
        some = step(
            "native:extractbyexpression", f"{value}.gpkg", INPUT=roads, EXPRESSION=expression
        )
        burn = {"INPUT": some, "INPUT_RASTER": friction, "BURN": float(value), "EXTRA": "-at"}
        processing.run("gdal:rasterize_over_fixed_value", burn)

    values = np.tile(np.repeat([0.03, 0.015, np.nan, 0.012], [10, 10, 2, 8]), (20, 1))
    values[:, 15], values[10] = WALK, 0.0012
    homes, clinic = np.array([(0, 0), (19, 14), (10, 0), (2, 22)]), (0, 29)
    expected = 100 * spread_from(values, clinic)[tuple(homes.T)]
    assert today(friction, to_xy(homes), to_xy(clinic)).column("DISTANCE") == pytest.approx(
        expected
    )
