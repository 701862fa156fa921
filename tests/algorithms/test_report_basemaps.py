"""The layers that are drawn under a report's map."""

import threading
from functools import partial
from html import unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from qgis.core import (
    QgsApplication,
    QgsFillSymbol,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsRasterLayer,
    QgsSingleSymbolRenderer,
)
from qgis.PyQt.QtCore import QBuffer
from qgis.PyQt.QtGui import QColor, QImage

from fckmeans.algorithms.reports.maps import basemap
from fckmeans.tests.geometries import boxes
from fckmeans.tests.helpers import FOUR_HOMES, Log, finish, layer, refusal_by
from fckmeans.tests.reports import AWKWARD, share_painted

GREEN, PINK = "#00c853", "#ff80ff"


def ground(colour, half_side=50_000, name="ground"):
    made = boxes((-half_side, -half_side, half_side, half_side), name=name)
    made.setRenderer(QgsSingleSymbolRenderer(QgsFillSymbol.createSimple({"color": colour})))
    return made


@pytest.fixture
def draw(report):
    """Reports on the base case, on the ground."""
    return partial(report, "locate", MEASURE=0)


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


def test_a_basemap_is_drawn_in_its_style_with_its_credit_and_the_first_on_top(draw):
    lower, upper = ground(GREEN, name=AWKWARD), ground(PINK, 100, "square")
    metadata = lower.metadata()
    metadata.setRights(["© The mappers"])
    lower.setMetadata(metadata)
    answer, page = draw(BASEMAP=[upper, lower])
    assert share_painted(GREEN, page) > 0.8
    assert share_painted(PINK, page) > 0.01
    assert f"Basemap: square; {AWKWARD} (© The mappers)" in unescape(page)
    assert "<b>" not in page
    assert not answer.warnings


def test_polygons_of_demand_do_not_hide_the_basemap(draw):
    _, page = draw(INPUT=ground("white", 500), SPREAD=1, NEW_COUNT=0, BASEMAP=ground(GREEN))
    assert share_painted(GREEN, page) > 0.9


def test_tiles_are_copied_into_the_page(tiles, draw):
    _, page = draw(BASEMAP=[tiles("fine")])
    assert share_painted(GREEN, page) > 0.9
    assert "127.0.0.1" not in page


def test_a_basemap_that_cannot_be_drawn_costs_a_warning(tiles, draw, tmp_path, monkeypatch):
    monkeypatch.setattr(basemap, "LONGEST_WAIT", 2)
    faulty = [tiles("missing"), tiles("silent"), str(tmp_path / "gone.tif")]
    answer, page = draw(BASEMAP=[*faulty, ground(PINK)])
    for name in ("missing", "silent", "gone.tif"):
        assert f"The basemap “{name}” is not on the map" in page
    assert share_painted(PINK, page) > 0.9
    assert answer["SSE"] > 0


def test_a_cancel_is_heard_while_a_server_is_silent(tiles, draw, monkeypatch):
    log, prepare = Log(), basemap.prepare_rendering
    monkeypatch.setattr(basemap, "LONGEST_WAIT", 3600)
    monkeypatch.setattr(
        basemap, "prepare_rendering", lambda *given: log.cancel() or prepare(*given)
    )
    assert "Canceled" in refusal_by(draw, log=log, BASEMAP=[tiles("silent")])


def test_a_run_in_the_background_draws_basemaps_that_were_removed_meanwhile(
    tiles, project, tmp_path
):
    basemaps, path = [ground(PINK, 100), tiles("fine")], tmp_path / "report.html"
    project.addMapLayers(basemaps)
    given = {
        "INPUT": layer(FOUR_HOMES),
        "BASEMAP": [each.id() for each in basemaps],
        "OUTPUT_HTML_FILE": str(path),
    }
    context, log = QgsProcessingContext(), Log()
    context.setProject(project)
    algorithm = QgsApplication.processingRegistry().algorithmById("fckmeans:locate")
    task = QgsProcessingAlgRunnerTask(algorithm, given, context, log)
    project.removeAllMapLayers()
    finish(task)
    assert not log.warnings
    assert "Basemap: ground; fine" in path.read_text(encoding="utf-8")
