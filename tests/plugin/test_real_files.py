"""qgis_process on inputs that need nothing set up, and on a machine that lacks something."""

import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fckmeans.tests.helpers import geodesic, layer, saved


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
