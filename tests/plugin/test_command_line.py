"""The real qgis_process, in a process of its own."""

import os
import resource
import signal
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from qgis.core import QgsVectorLayer
from qgis.PyQt.QtGui import QImage

from fckmeans.algorithms.styles.legend import NEW_HUES, STRONG
from fckmeans.tests.helpers import (
    FOUR_HOMES,
    ROOT,
    SAMPLE,
    geodesic,
    layer,
    run,
    run_base_case,
    saved,
)
from fckmeans.tests.saving import snapshot, tables
from fckmeans.tests.styles import legend

ARGUMENTS = [f"{name}={value}" for name, value in SAMPLE.items()]


def test_json_holds_numbers_and_nulls(command_line, project, tmp_path):
    output = tmp_path / "new.gpkg"
    given = {**SAMPLE, "NEW_COUNT": 4}
    results = command_line.run("fckmeans:locate", **given, OUTPUT_NEW_CENTERS=output)["results"]
    here = run("locate", **given)
    for name in ("SSE", "TOTAL_DISTANCE", "MAX_DISTANCE_BEFORE", "DAVIES_BOULDIN", "SILHOUETTE"):
        assert results[name] == pytest.approx(here[name])
    assert results["GAP"] is None
    assert QgsVectorLayer(str(output)).featureCount() == 4


def test_a_refusal_is_a_failure_without_a_traceback(command_line):
    done = command_line.call("run", "fckmeans:fckmeans2", "--", *ARGUMENTS, "NEW_COUNT=4000")
    assert done.returncode != 0
    assert "too few distinct places" in done.stderr
    assert "Traceback" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "output", ["OUTPUT=o.gpkg", "OUTPUT=o.shp", "OUTPUT=o.csv", "OUTPUT_HTML_FILE=r.html"]
)
def test_a_full_disk_is_a_failure(command_line, project, output, tmp_path):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    name, _, file = output.partition("=")
    run_base_case("fckmeans", **{name: str(tmp_path / file)})
    before = snapshot(tmp_path)
    size = 50_000 if output.endswith("csv") else 160_000
    quiet = replace(
        command_line, environment={**command_line.environment, "PYTHONDONTWRITEBYTECODE": "1"}
    )
    done = quiet.call(
        "run", "fckmeans:fckmeans", "--", *ARGUMENTS, output, cwd=tmp_path, preexec_fn=small_disk
    )
    assert done.returncode == 1
    assert "File too large" in done.stderr or "disk" in done.stderr
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("output", ["old.csv", "old.shp", "old.gpkg", "project.gpkg"])
def test_a_kill_while_writing_leaves_the_old_results(command_line, project, output, tmp_path):
    def writing():
        # The worst moment is halfway through writing to the file that holds other tables.
        if output == "project.gpkg":
            return path.stat().st_size > 1_000_000
        return any(file.stat().st_size > 500_000 for file in folder.rglob("*"))

    (folder := tmp_path / "results").mkdir()
    path, demand = folder / output, tmp_path / "demand.gpkg"
    saved(layer(FOUR_HOMES * 20_000), demand)
    if output == "project.gpkg":
        saved(layer(FOUR_HOMES), path, "roads")
    run_base_case("kmeans", OUTPUT=str(path))
    before = tables(path)
    command = [os.environ["QGIS_PROCESS"], "run", "fckmeans:kmeans", "--", "CLUSTERS=2"]
    given = [f"INPUT={demand}", f"OUTPUT={path}", f"OUTPUT_NEW_CENTERS={folder}/new.csv"]
    with subprocess.Popen([*command, *given], env=command_line.environment) as process:
        while process.poll() is None:
            with suppress(FileNotFoundError):
                if writing():
                    process.kill()
            time.sleep(0.005)
    assert process.returncode == -signal.SIGKILL
    assert QgsVectorLayer(str(path)).isValid()
    assert tables(path) == before
    assert not (folder / "new.csv").exists()


def test_tables_join_others_in_a_geopackage(command_line, project, tmp_path):
    path = tmp_path / "project.gpkg"
    saved(layer(FOUR_HOMES), path, "roads")
    outputs = {"OUTPUT": path, "OUTPUT_NEW_CENTERS": f"{path}|layername=new"}
    results = command_line.run("fckmeans:fckmeans", **SAMPLE, NEW_COUNT=3, **outputs)["results"]
    assert tables(path) == {"roads": 4, "project": 1600, "new": 3}
    assert results["OUTPUT"] == f"{path}|layername=project"


@pytest.mark.parametrize(("package", "title"), [("scipy", "SciPy"), ("plotly", "Plotly")])
def test_without_a_package_the_provider_loads_and_says_what_to_install(
    command_line, package, title, tmp_path
):
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules['{package}'] = None")
    path = f"{tmp_path}:{command_line.environment['PYTHONPATH']}"
    bare = replace(command_line, environment={**command_line.environment, "PYTHONPATH": path})
    done = bare.call(
        "run", "fckmeans:fckmeans", "--", *ARGUMENTS, f"OUTPUT_HTML_FILE={tmp_path}/r.html"
    )
    assert done.returncode != 0
    assert f"This needs {title}" in done.stderr
    assert f"apt install python3-{package}" in done.stderr
    if package == "plotly":
        assert bare.run("fckmeans:fckmeans", **SAMPLE)["results"]["SSE"] > 0


def test_the_demo_prints_the_answer_and_leaves_layers_and_a_map(tmp_path):
    printed = subprocess.check_output([ROOT / "scripts/demo", tmp_path], text=True)
    assert "Mean travel time: 7.04 min before, 3.23 min after." in printed
    assert QgsVectorLayer(f"{tmp_path}/result.gpkg|layername=demand").featureCount() == 1600
    picture = QImage(str(tmp_path / "map.png"))
    seen = {picture.pixelColor(x, y).name() for x in range(0, 1100, 3) for y in range(0, 900, 3)}
    assert {STRONG[hue] for hue in NEW_HUES[:4]} <= seen


def test_csv_files_as_plain_paths(command_line, tmp_path):
    homes, depots = tmp_path / "homes.csv", tmp_path / "depots.csv"
    homes.write_text("lon,lat\n15,45.01\n16,45\n")
    depots.write_text("Name;Longitude;Latitude\nDepot;15,0;45,0\n")
    results = command_line.run("fckmeans:fckmeans", INPUT=homes, FIXED=depots)["results"]
    assert results["MAX_DISTANCE"] == pytest.approx(geodesic((15, 45), (15, 45.01)))


@pytest.fixture
def server_without_grids():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_datum_grid_that_cannot_be_had_is_named(
    command_line, server_without_grids, project, tmp_path
):
    path = tmp_path / "london.gpkg"
    saved(layer([(530_000, 180_000), (531_000, 181_000)], "EPSG:27700"), path)
    network = {
        "PROJ_NETWORK": "ON",
        "PROJ_NETWORK_ENDPOINT": server_without_grids,
        "PROJ_USER_WRITABLE_DIRECTORY": str(tmp_path),
        "no_proxy": "127.0.0.1",
    }
    online = replace(command_line, environment={**command_line.environment, **network})
    done = online.call("run", "fckmeans:kmeans", "--", f"INPUT={path}")
    assert done.returncode != 0
    assert "wants the datum grid uk_os_OSTN15_NTv2_OSGBtoETRS.tif" in done.stderr


def test_qgis_process_draws_the_map_with_its_names(command_line, tmp_path):
    page = tmp_path / "report.html"
    command_line.run("fckmeans:locate", **SAMPLE, OUTPUT_HTML_FILE=page)
    assert ">Old Town</text>" in page.read_text(encoding="utf-8")


def test_every_output_is_saved_with_its_style(command_line, project, tmp_path):
    path = tmp_path / "plan.gpkg"
    outputs = {
        "OUTPUT": tmp_path / "homes.shp",
        **{f"OUTPUT_{name}": f"{path}|layername={name}" for name in ("NEW_CENTERS", "LINES")},
        "OUTPUT_AREAS": tmp_path / "areas.geojson",
    }
    command_line.run("fckmeans:fckmeans", **SAMPLE, NEW_COUNT=2, **outputs)
    assert all("New 2" in legend(source) for source in outputs.values())
    assert QgsVectorLayer(outputs["OUTPUT_NEW_CENTERS"]).labelsEnabled()
    assert QgsVectorLayer(str(outputs["OUTPUT"])).opacity() < 1
