"""What makes a report fit to send: its title, its basemap, its map of coverage, its warnings."""

import re
import threading
from base64 import b64decode
from html import unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsFillSymbol,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsRasterLayer,
    QgsSingleSymbolRenderer,
)
from qgis.PyQt.QtCore import QBuffer, QEventLoop
from qgis.PyQt.QtGui import QColor, QImage

from fckmeans.algorithms.reports.maps import basemap, coverage
from fckmeans.tests.helpers import COVERAGE, ORIGIN, B, Log, depots, layer, refusal_by, run

AWKWARD = "</title><b>\"x'&"
GREEN, PINK = "#00c853", "#ff80ff"


class Report:
    def __init__(self, folder, name="locate", **changes):
        path = folder / "report.html"
        given = {"INPUT": layer(B), "FIXED": depots(), "OUTPUT_HTML_FILE": str(path)}
        self.answer = run(name, **{**given, **changes})
        self.head, self.body = path.read_text(encoding="utf-8").rsplit("<body>", 1)

    def share_of(self, colour):
        """The share of the map's pixels that have this colour."""
        image = QImage.fromData(b64decode(re.search('base64,([^"]*)', self.body)[1]))
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint32)
        return np.mean(pixels == QColor(colour).rgb())

    @property
    def key(self):
        return re.findall(r'">([^<]+)</li>', self.body.split('class="key"')[1].split("</ul>")[0])


def ground(colour, half_side=50_000, name="ground"):
    (left, bottom), (right, top) = ORIGIN - half_side, ORIGIN + half_side
    ring = f"{left} {bottom}, {right} {bottom}, {right} {top}, {left} {top}, {left} {bottom}"
    made = layer([f"POLYGON(({ring}))"], name=name, kind="Polygon")
    made.setRenderer(QgsSingleSymbolRenderer(QgsFillSymbol.createSimple({"color": colour})))
    return made


@pytest.fixture
def tiles(plugin):
    """Makes a layer of green tiles from a server of our own, which may fail or never answer."""
    image, file, released = (
        QImage(256, 256, QImage.Format.Format_RGB32),
        QBuffer(),
        threading.Event(),
    )
    image.fill(QColor(GREEN))
    image.save(file, "PNG")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/silent"):
                released.wait()
                return
            self.send_response(200 if self.path.startswith("/fine") else 404)
            self.send_header("Content-Type", "image/png")
            self.end_headers()
            self.wfile.write(file.data().data() * self.path.startswith("/fine"))

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    yield lambda mood: QgsRasterLayer(
        f"type=xyz&url={address}/{mood}/{{z}}/{{x}}/{{y}}.png", mood, "wms"
    )
    released.set()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", ["locate", "howmany", "fckmeans"])
def test_the_title_names_the_page_and_stays_text(name, tmp_path):
    report = Report(tmp_path, name, REPORT_TITLE=AWKWARD)
    assert unescape(re.search("<title>(.*?)</title>", report.head)[1]) == AWKWARD
    assert unescape(re.search("<p>(.*?)</p>", report.body)[1]) == AWKWARD


def test_a_basemap_is_drawn_in_its_style_with_its_credit_and_the_first_on_top(tmp_path):
    lower, upper = ground(GREEN, name=AWKWARD), ground(PINK, 100, "square")
    metadata = lower.metadata()
    metadata.setRights(["© The mappers"])
    lower.setMetadata(metadata)
    report = Report(tmp_path, BASEMAP=[upper, lower])
    assert report.share_of(GREEN) > 0.8
    assert report.share_of(PINK) > 0.01
    assert f"Basemap: square; {AWKWARD} (© The mappers)" in unescape(report.body)
    assert "<b>" not in report.body
    assert not report.answer.warnings


def test_polygons_of_demand_do_not_hide_the_basemap(tmp_path):
    report = Report(
        tmp_path, INPUT=ground("white", 500), SPREAD=1, NEW_COUNT=0, BASEMAP=ground(GREEN)
    )
    assert report.share_of(GREEN) > 0.9


def test_tiles_are_copied_into_the_page(tiles, tmp_path):
    report = Report(tmp_path, BASEMAP=[tiles("fine")])
    assert report.share_of(GREEN) > 0.9
    assert "127.0.0.1" not in report.body


def test_a_basemap_that_cannot_be_drawn_costs_a_warning(tiles, tmp_path, monkeypatch):
    monkeypatch.setattr(basemap, "LONGEST_WAIT", 2)
    faulty = [tiles("missing"), tiles("silent"), str(tmp_path / "gone.tif")]
    report = Report(tmp_path, BASEMAP=[*faulty, ground(PINK)])
    for name in ("missing", "silent", "gone.tif"):
        assert f"The basemap “{name}” is not on the map" in report.body
    assert report.share_of(PINK) > 0.9
    assert report.answer["SSE"] > 0


def test_a_cancel_is_heard_while_a_server_is_silent(tiles, tmp_path, monkeypatch):
    log, prepare = Log(), basemap.prepare_rendering
    monkeypatch.setattr(basemap, "LONGEST_WAIT", 3600)
    monkeypatch.setattr(
        basemap, "prepare_rendering", lambda *given: log.cancel() or prepare(*given)
    )
    assert "Canceled" in refusal_by(Report, tmp_path, log=log, BASEMAP=[tiles("silent")])


def test_the_map_of_coverage_shows_who_gains_who_loses_and_who_is_left_out(tmp_path):
    demand = layer([(0, 0), (500, 0), (1000, 0), (500, 500)], people=[9, 2, 8, 1])
    given = {
        "INPUT": demand,
        "WEIGHT_FIELD": "people",
        "OBJECTIVE": COVERAGE,
        "SERVICE_DISTANCE": 100,
    }
    report = Report(tmp_path, "reorganize", **given, FIXED=depots([(0, 0), (500, 0)]), NEW_COUNT=1)
    kinds = ["No longer covered", "Newly covered", "Still beyond 100 m", "Covered today too"]
    assert report.key[-4:] == kinds
    colours = (coverage.UNCHANGED, coverage.LOST, coverage.GAINED, coverage.LEFT_OUT)
    areas = np.array([report.share_of(colour) for colour in colours])
    assert 20 * areas / areas.sum() == pytest.approx([9, 2, 8, 1], abs=0.5)
    assert "8 more are covered" in report.body
    assert "2 fewer are covered" in report.body


def test_features_without_demand_raise_no_warning_and_positions_have_one_form(tmp_path):
    def warnings_for(people):
        homes = layer(
            [(10, 50), (10.001, 50), (10.1234567, 50.7654321), None], "EPSG:4326", people=people
        )
        road = layer(["LINESTRING(10 50, 10.001 50)"], "EPSG:4326", "roads", "LineString")
        given = {"INPUT": homes, "WEIGHT_FIELD": "people", "NETWORK": road, "NEW_COUNT": 0}
        report = Report(tmp_path, **given, FIXED=depots([(10, 50)], "EPSG:4326"))
        return " ".join(re.findall("<li>([^<]+)</li>", report.body))

    assert not warnings_for([1, 1, 0, 0])
    assert "feature 3 at (50.76543, 10.12346)" in warnings_for([1, 1, 1, 0])


def test_a_run_in_the_background_draws_basemaps_that_were_removed_meanwhile(
    tiles, project, tmp_path
):
    basemaps, path = [ground(PINK, 100), tiles("fine")], tmp_path / "report.html"
    project.addMapLayers(basemaps)
    given = {
        "INPUT": layer(B),
        "BASEMAP": [each.id() for each in basemaps],
        "OUTPUT_HTML_FILE": str(path),
    }
    context, log, loop = QgsProcessingContext(), Log(), QEventLoop()
    context.setProject(project)
    algorithm = QgsApplication.processingRegistry().algorithmById("fckmeans:locate")
    task = QgsProcessingAlgRunnerTask(algorithm, given, context, log)
    project.removeAllMapLayers()
    task.executed.connect(loop.quit)
    QgsApplication.taskManager().addTask(task)
    loop.exec()
    assert not log.warnings
    assert "Basemap: ground; fine" in path.read_text(encoding="utf-8")
