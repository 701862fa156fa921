"""The real QGIS desktop under Xvfb. `--basetemp=FOLDER` keeps the tour's screenshots."""

import json
import os
import subprocess
from pathlib import Path

from fckmeans.tests.helpers import ALGORITHMS, away_from_the_checkout, program

OFFLINE = r"""
[core]
NewsFeed\httpsfeedqgisorg\disabled=true
[app]
news-feed\items\httpsfeedqgisorg\disabled=true
plugin_installer\checkOnStart=false
[plugin-manager]
automatically-check-for-updates=false
[PythonPlugins]
processing=true
"""
STYLED = "categorizedSymbol"


def test_a_new_users_first_minutes(package, tmp_path):
    settings = tmp_path / "profiles/default/QGIS/QGIS3.ini"
    settings.parent.mkdir(parents=True)
    settings.write_text(OFFLINE)
    environment = away_from_the_checkout(settings.parent, tmp_path)
    environment |= {
        "QT_QPA_PLATFORM": "xcb",
        "TOUR_FOLDER": str(tmp_path),
        "TOUR_ZIP": str(package),
    }
    screen = [program("xvfb-run"), "-a", "-s", "-screen 0 1500x1200x24"]
    desktop = os.environ["QGIS_PROCESS"].replace("qgis_process", "qgis")
    options = [
        "--nologo",
        "--noversioncheck",
        "--code",
        Path(__file__).with_name("desktop_tour.py"),
    ]
    subprocess.run([*screen, "timeout", "240", desktop, *options], env=environment, check=True)

    seen = json.loads((tmp_path / "seen.json").read_text())
    assert "error" not in seen, seen["error"]
    assert (seen["installed"], seen["disabled"]) == (9, 0)
    assert seen["found"] == [sorted(f"fckmeans:{name}" for name in ALGORITHMS)] * 2
    for name in (*ALGORITHMS, "polygons", "model", "enabled"):
        assert seen[name]["ok"] == [True], seen[name]["log"]
        assert "Traceback" not in seen[name]["log"]
    asked = ["INPUT", "WEIGHT_FIELD", "FIXED", "FIXED_NAME_FIELD", "NEW_COUNT"]
    asked += ["OBJECTIVE", "SERVICE_DISTANCE", "OUTPUT", "OUTPUT_NEW_CENTERS"]
    asked += ["OUTPUT_ALL_CENTERS", "OUTPUT_HTML_FILE"]
    assert seen["first run"] == asked
    unfolded = set(seen["locate"]["shown"])  # those sections that were given a value
    assert {"CANDIDATES", "CAPACITY", "OUTPUT_LINES"} <= unfolded
    assert not {"NETWORK", "OPENING_COST", "MATRIX"} & unfolded
    top_down = [
        "New centers",
        "All centers",
        "Demand by center",
        "Allocation lines",
        "Service areas",
    ]
    assert seen["fckmeans"]["layers"] == [[name, STYLED] for name in top_down]
    by_road = [
        "New centers",
        "Closed facilities",
        "All centers",
        "Roads by center",
        "Demand by center",
    ]
    assert [name for name, _ in seen["reorganize"]["layers"]] == by_road
    assert [name for name, _ in seen["enabled"]["layers"]] == top_down[:3]
    assert seen["model"]["layers"] == [["centers", STYLED], ["served", STYLED]]
    assert "Mean distance: 3.81 km before, 1.36 km after." in seen["fckmeans"]["log"]
    assert (seen["canceled"]["ok"], seen["canceled"]["layers"]) == ([False], [])
    assert seen["batch"] == [2, 3]
