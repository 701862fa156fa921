"""Demand as a raster, and the raster of results."""

import numpy as np
import pytest
from osgeo import gdal
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsRasterRange,
)

from fckmeans.algorithms.parameters import ranges
from fckmeans.algorithms.reading import rasters
from fckmeans.tests.geometries import MEAN_IN_A_SQUARE
from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    ORIGIN,
    SERVE_WHAT_FITS,
    UTM,
    Log,
    case_terms,
    depots,
    geodesic,
    layer,
    refusal_by,
    run,
)
from fckmeans.tests.rasters import bands, geotiff
from fckmeans.tests.saving import snapshot

AT_MIDDLES = {"SPREAD": 1, "MEASURE": 1}
COUNTS = np.array([[1.0, 0, 2], [0, 4, 3]])  # The depot is in the middle of the first cell.
TRIPS = np.array([[0, np.nan, 200], [np.nan, np.hypot(100, 100), np.hypot(200, 100)]])
TOTAL = np.nansum(COUNTS * TRIPS)


def assign(raster, **changes):
    """Send the cells to one depot."""
    given = {"INPUT_RASTER": raster, "FIXED": depots([(50, -50)]), "NEW_COUNT": 0, **AT_MIDDLES}
    return run("locate", **{**given, **changes})


@pytest.fixture
def people(tmp_path):
    return geotiff(tmp_path / "people.tif", COUNTS)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_takes_a_raster(name, tmp_path):
    counts = np.zeros((1, 52))
    counts[0, [0, 1, 50, 51]] = 1  # The middles of these cells are the base case.
    raster = geotiff(tmp_path / "base.tif", counts, (-20, 10), 20)
    answer = run(name, INPUT_RASTER=raster, FIXED=depots(), **AT_MIDDLES, **case_terms(name))
    assert answer.best_sse == pytest.approx(400)


def test_a_raster_gives_the_answer_of_its_points(tmp_path):
    counts = np.random.default_rng(0).poisson(0.7, (30, 40)) * 1.5
    raster = geotiff(tmp_path / "people.tif", counts, (10, 60), 0.01, "EPSG:4326")
    rows, columns = np.nonzero(counts)
    middles = np.column_stack([10.005 + columns / 100, 59.995 - rows / 100])
    points = layer(middles.tolist(), "EPSG:4326", people=counts[rows, columns].tolist())
    common = {"FIXED": depots([(10.1, 59.9)], "EPSG:4326"), "NEW_COUNT": 3, "SPREAD": 1}
    cells = run("fckmeans", INPUT_RASTER=raster, **common)
    expected = run("fckmeans", INPUT=points, WEIGHT_FIELD="people", **common)
    assert cells.xy() == pytest.approx(expected.xy())
    assert cells.column("DISTANCE") == pytest.approx(expected.column("DISTANCE"))
    assert cells.column("CELL") == (rows * 40 + columns).tolist()
    assert cells.column("VALUE") == expected.column("people")
    assert cells.column("DIST_OLD")[0] == pytest.approx(geodesic(middles[0], (10.1, 59.9)))


@pytest.mark.parametrize(
    ("stored", "settings"),
    [
        (np.where(COUNTS, COUNTS, np.nan), {}),
        (np.where(COUNTS, COUNTS, -99999), {"nodata": -99999}),
        (np.where(COUNTS, COUNTS, -3.4e38).astype(np.float32), {"nodata": -3.4e38}),
        (np.where(COUNTS, COUNTS, 255), {"nodata": 255}),
        (
            np.where(COUNTS, 10 * COUNTS - 50, 7).astype(np.int16),
            {"nodata": 7, "scale": 0.1, "offset": 5},
        ),
    ],
)
def test_nodata_is_nobody_and_values_are_scaled(stored, settings, tmp_path):
    answer = assign(geotiff(tmp_path / "people.tif", stored, **settings))
    assert answer["TOTAL_DISTANCE"] == pytest.approx(TOTAL)


def test_the_nodata_and_the_crs_that_the_user_set_in_qgis_count(tmp_path):
    path = geotiff(tmp_path / "people.tif", np.where(COUNTS, COUNTS, -1), ORIGIN, crs="")
    assert "no CRS" in refusal_by(assign, path)
    raster = QgsRasterLayer(path, "people")
    raster.setCrs(QgsCoordinateReferenceSystem(UTM))
    assert "“people” must hold counts" in refusal_by(assign, raster)
    raster.dataProvider().setUserNoDataValue(1, [QgsRasterRange(np.nan, -1)])
    assert assign(raster)["TOTAL_DISTANCE"] == pytest.approx(TOTAL)


def test_a_rotated_raster_keeps_its_grid(people, tmp_path):
    x, y = ORIGIN.tolist()
    turned = (x, 0, 100, y, -100, 0)  # Its rows run south.
    gdal.Open(people, gdal.GA_Update).SetGeoTransform(turned)
    answer = assign(people, OUTPUT_RASTER=str(tmp_path / "out.tif"))
    assert answer.xy("OUTPUT")[1] == pytest.approx([50, -250])
    assert gdal.Open(answer["OUTPUT_RASTER"]).GetGeoTransform() == turned


def test_blocks_and_tiles_join_up(tmp_path, monkeypatch):
    monkeypatch.setattr(rasters, "BLOCK_CELLS", 5000)
    counts = 1.0 * (np.random.default_rng(0).random((300, 530)) < 0.01)
    counts[:256, 256:512] = 0
    answer = assign(geotiff(tmp_path / "a.tif", counts), OUTPUT_RASTER=str(tmp_path / "out.tif"))
    expected = np.where(counts, 100 * np.hypot(*np.indices(counts.shape)), np.nan)
    assert bands(answer["OUTPUT_RASTER"])[0] == pytest.approx(expected, nan_ok=True)


def test_a_large_cell_is_spread(tmp_path):
    raster = geotiff(tmp_path / "one.tif", [[1000]], (-450, 450), 1000)
    answer = assign(raster, SPREAD=0, SERVICE_DISTANCE=500)
    assert answer["MEAN_DISTANCE"] == pytest.approx(1000 * MEAN_IN_A_SQUARE, rel=1e-3)
    assert answer["COVERED"] == pytest.approx(np.pi / 4, abs=2e-3)
    assert assign(raster)["MEAN_DISTANCE"] == 0


@pytest.mark.parametrize("apart", [5, 55])
def test_a_large_raster_is_spread_only_where_that_changes_the_mean_trip(apart, tmp_path):
    """The depots stand on a grid, so each serves a square of `apart` cells across."""
    middles = 100 * apart * (np.arange(330 // apart) + 0.5)
    given = {"FIXED": depots([(x, -y) for x in middles for y in middles]), "OUTPUT": None}
    answer = assign(geotiff(tmp_path / "many.tif", np.ones((330, 330))), SPREAD=0, **given)
    assert answer["MEAN_DISTANCE"] == pytest.approx(100 * apart * MEAN_IN_A_SQUARE, rel=2e-3)
    assert any("spread evenly" in line for line in answer.log.lines) == (apart == 5)


def test_the_bands_are_the_trip_the_center_and_the_trip_today(people, tmp_path):
    sites = layer([(250, -150)], name="sites")
    answer = assign(people, CANDIDATES=sites, NEW_COUNT=1, OUTPUT_RASTER=str(tmp_path / "out"))
    trips, centers, today = bands(tmp_path / "out.tif")
    nan = np.nan
    assert trips == pytest.approx(np.array([[0, nan, 100], [nan, 100, 0]]), nan_ok=True)
    assert centers == pytest.approx(np.array([[0, nan, 1], [nan, 1, 1]]), nan_ok=True)
    assert today == pytest.approx(TRIPS, nan_ok=True)
    written, given = gdal.Open(answer["OUTPUT_RASTER"]), gdal.Open(people)
    assert written.GetGeoTransform() == given.GetGeoTransform()
    assert QgsRasterLayer(answer["OUTPUT_RASTER"]).crs().authid() == UTM


def colours_of(path):
    """The colours in which QGIS draws the cells of a raster that it has just opened."""
    raster = QgsRasterLayer(path)
    block = raster.renderer().block(1, raster.extent(), raster.width(), raster.height())
    return [[block.color(row, column) for column in range(3)] for row in range(2)]


def test_the_saved_style_tells_covered_cells_from_others(people, tmp_path):
    answer = assign(people, SERVICE_DISTANCE=200, OUTPUT_RASTER=str(tmp_path / "out.tif"))
    (near, nobody, at_the_limit), (_, within, beyond) = colours_of(answer["OUTPUT_RASTER"])
    assert nobody >> 24 == 0
    assert at_the_limit == within
    assert len({near, within, beyond}) == 3


def test_cells_without_a_center_have_no_trip_and_show_on_the_map(people, tmp_path):
    answer = assign(
        people, CAPACITY=7, SHORTFALL=SERVE_WHAT_FITS, OUTPUT_RASTER=str(tmp_path / "out.tif")
    )
    trips, centers, _ = bands(answer["OUTPUT_RASTER"])
    assert (centers[1, 2], np.isnan(trips[1, 2])) == (-1, True)
    assert colours_of(answer["OUTPUT_RASTER"])[1][2] == 0xFFC0182A


def test_a_rerun_removes_the_old_overviews(people, tmp_path):
    target = str(tmp_path / "out.tif")
    assign(people, OUTPUT_RASTER=target)
    gdal.Open(target).BuildOverviews("NEAREST", [2])
    assert (tmp_path / "out.tif.ovr").exists()
    assign(people, FIXED=depots([(250, -50)]), OUTPUT_RASTER=target)
    assert not (tmp_path / "out.tif.ovr").exists()
    assert bands(target)[0, 0, 0] == 200


class CancelsAtTheEnd(Log):
    def setProgressText(self, text):
        if "Writing" in text:
            self.progressChanged.connect(lambda percent: percent > 85 and self.cancel())


def test_a_cancel_leaves_the_old_raster(people, tmp_path):
    (folder := tmp_path / "results").mkdir()
    assign(people, OUTPUT_RASTER=str(folder / "out.tif"))
    before = snapshot(folder)
    outputs = {
        "OUTPUT_RASTER": str(folder / "out.tif"),
        "OUTPUT_LINES": "memory:",
        "OUTPUT_AREAS": "memory:",
    }
    assert "Canceled" in refusal_by(assign, people, log=CancelsAtTheEnd(), NEW_COUNT=1, **outputs)
    assert snapshot(folder) == before


def test_a_matrix_of_cells_is_read_back(people, tmp_path):
    matrix = str(tmp_path / "matrix.csv")
    fixed = depots([(50, -50)], title=["Depot"])
    common = {"INPUT_RASTER": people, "FIXED": fixed, "FIXED_NAME_FIELD": "title", "MEASURE": 1}
    run("matrix", **common, OUTPUT=matrix)
    assert run("evaluate", **common, MATRIX=matrix)["TOTAL_DISTANCE"] == pytest.approx(TOTAL)


def test_a_dialog_asks_for_points_only_if_they_are_saved_or_are_the_only_map(people):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("fckmeans:fckmeans")

    def keeps_points(points="TEMPORARY_OUTPUT", **changes):
        outputs = {"OUTPUT": points, "OUTPUT_RASTER": "TEMPORARY_OUTPUT"}
        shown = {
            name: QgsProcessingOutputLayerDefinition(text, QgsProject.instance())
            for name, text in outputs.items()
        }
        return "OUTPUT" in algorithm.preprocessParameters(
            {"INPUT_RASTER": people, **shown, **changes}
        )

    assert not keeps_points()
    assert keeps_points("points.gpkg")
    assert keeps_points(OUTPUT_RASTER=None)
    assert keeps_points(INPUT_RASTER=None)


def test_a_temporary_raster_is_skipped_for_a_layer_of_demand():
    assert (
        "OUTPUT_RASTER"
        not in assign(None, INPUT=layer(FOUR_HOMES), OUTPUT_RASTER="TEMPORARY_OUTPUT").results
    )


def test_refusals_name_their_cause(people, tmp_path):
    for words, raster, changes in [
        ("Both “Demand” (INPUT) and “Demand as a raster”", people, {"INPUT": layer(FOUR_HOMES)}),
        ("There is no demand", None, {}),
        ("Give it as “Demand as a raster” (INPUT_RASTER)", None, {"INPUT": people}),
        ("Give it as “Demand as a raster”", None, {"INPUT": QgsRasterLayer(people)}),
        ("“Demand weight” is given", people, {"WEIGHT_FIELD": "VALUE"}),
        ("has -5 at (500150, 4999950)", geotiff(tmp_path / "a.tif", [[1, -5]]), {}),
        ("has inf at", geotiff(tmp_path / "b.tif", [[1, np.inf]]), {}),
        ("0 or NoData in every cell", geotiff(tmp_path / "c.tif", [[0, np.nan]]), {}),
        ("would overwrite the data of input", people, {"OUTPUT_RASTER": people}),
        ("end its name with .tif", people, {"OUTPUT_RASTER": str(tmp_path / "out.png")}),
        (
            "needs “Demand as a raster”",
            None,
            {"INPUT": layer(FOUR_HOMES), "OUTPUT_RASTER": str(tmp_path / "d.tif")},
        ),
    ]:
        assert words in refusal_by(assign, raster, **changes)


def test_a_cut_off_file_is_refused(tmp_path):
    path = tmp_path / "cut.tif"
    gdal.Translate(str(path), geotiff(tmp_path / "whole.tif", np.ones((200, 200))))
    path.write_bytes(path.read_bytes()[:100_000])
    assert "cut off or damaged" in refusal_by(assign, str(path))


def test_too_many_cells_are_refused(people, tmp_path, monkeypatch):
    huge = tmp_path / "huge.vrt"
    gdal.Translate(str(huge), people, width=40_000, height=30_000)
    assert "1,200,000,000 cells" in refusal_by(assign, str(huge))
    monkeypatch.setattr(ranges, "MOST_DEMAND", 3)
    assert "more than 3 inhabited cells" in refusal_by(assign, people)
