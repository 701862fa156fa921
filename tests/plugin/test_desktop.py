"""The real QGIS desktop under Xvfb. `--basetemp=FOLDER` keeps the tour's screenshots."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from fckmeans.tests.helpers import EVERY_ALGORITHM, PLANNING, away_from_the_checkout, program

OFFLINE = r"""
[core]
NewsFeed\httpsfeedqgisorg\disabled=true
[app]
news-feed\items\httpsfeedqgisorg\disabled=true
plugin_installer\checkOnStart=false
[plugin-manager]
automatically-check-for-updates=false
[fonts]
downloadMissingFonts=false
[PythonPlugins]
processing=true
"""
STYLED = "categorizedSymbol"
ASKED = [  # by “Locate facilities”, in a first run
    *("INPUT", "WEIGHT_FIELD", "INPUT_RASTER", "FIXED", "FIXED_NAME_FIELD"),
    *("NEW_COUNT", "OBJECTIVE", "SERVICE_DISTANCE"),
]
OFFERED = ["OUTPUT", "OUTPUT_NEW_CENTERS", "OUTPUT_ALL_CENTERS", "OUTPUT_HTML_FILE"]
ROADS = ["NETWORK", "TRAVEL_MODE", "STRATEGY"]


@pytest.fixture(scope="module")
def seen(package, tmp_path_factory):
    """What the tour noted."""
    tmp_path = tmp_path_factory.mktemp("tour")
    settings = tmp_path / "profiles/default/QGIS/QGIS3.ini"
    settings.parent.mkdir(parents=True)
    settings.write_text(OFFLINE)
    environment = away_from_the_checkout(settings.parent, tmp_path)
    environment |= {
        "QT_QPA_PLATFORM": "xcb",
        "TOUR_FOLDER": str(tmp_path),
        "TOUR_ZIP": str(package),
    }
    screen = [program("xvfb-run"), "-a", "-s", "-screen 0 1500x1400x24"]
    desktop = os.environ["QGIS_PROCESS"].replace("qgis_process", "qgis")
    options = [
        "--nologo",
        "--noversioncheck",
        "--code",
        Path(__file__).with_name("desktop_tour.py"),
    ]
    subprocess.run([*screen, "timeout", "360", desktop, *options], env=environment, check=True)

    notes = json.loads((tmp_path / "seen.json").read_text())
    assert "error" not in notes, notes["error"]
    return notes


def test_a_new_users_first_minutes(seen):
    assert (seen["installed"], seen["disabled"]) == (len(EVERY_ALGORITHM), 0)
    assert seen["found"] == [sorted(f"fckmeans:{name}" for name in EVERY_ALGORITHM)] * 2
    for name in (*EVERY_ALGORITHM, "limits", "roads", "polygons", "model", "enabled", "by road"):
        assert seen[name]["ok"] == [True], seen[name]["log"]
        assert "Traceback" not in seen[name]["log"]
    top_down = [
        "New centers",
        "All centers",
        "Demand by center",
        "Allocation lines",
        "Service areas",
    ]
    assert seen["limits"]["layers"] == [[name, STYLED] for name in top_down]
    by_road = [
        "New centers",
        "Closed facilities",
        "All centers",
        "Roads by center",
        "Demand by center",
    ]
    assert [name for name, _ in seen["roads"]["layers"]] == by_road
    assert [name for name, _ in seen["enabled"]["layers"]] == top_down[:3]
    market = ["New stores", "All stores", "The chain's share"]
    assert seen["compete"]["layers"] == [[name, STYLED] for name in market]
    assert seen["model"]["layers"] == [["centers", STYLED], ["served", STYLED]]
    assert "Mean distance: 3.81 km before, 1.36 km after." in seen["fckmeans"]["log"]
    assert (seen["canceled"]["ok"], seen["canceled"]["layers"]) == ([False], [])
    assert seen["batch"] == [2, 3]


@pytest.mark.parametrize("name", EVERY_ALGORITHM)
def test_a_first_run_needs_no_folded_section_and_takes_the_active_layer_as_its_demand(seen, name):
    first = seen[name]
    assert first["ok"] == [True], first["log"]
    assert "layername=homes" in first["log"]
    assert first["shown"] == seen["folded"][name]["at first"]
    for layout in ("folded", "standard"):
        assert set(first["given"]) <= set(seen[layout][name]["at first"]) - {"INPUT"}


def test_qgis_3_folds_each_section_until_it_has_a_value(seen):
    assert seen["folded"]["locate"]["at first"] == [*ASKED, *OFFERED]
    assert {"COMPETITORS", "NEW_COUNT"} <= set(seen["folded"]["compete"]["at first"])
    unfolded = set(seen["limits"]["shown"])
    assert {"CANDIDATES", "CAPACITY", "OUTPUT_LINES"} <= unfolded
    assert not {"NETWORK", "OPENING_COST", "MATRIX"} & unfolded


def test_the_layout_of_qgis_4_adds_only_the_roads_to_a_first_run(seen):
    more_layers = ["OUTPUT_LINES", "OUTPUT_AREAS", "OUTPUT_ROADS", "OUTPUT_ALTERNATIVES"]
    more_layers += ["OUTPUT_RASTER", "OUTPUT_GROUPS"]
    assert seen["standard"]["locate"]["at first"] == [*ASKED, *ROADS, *OFFERED, *more_layers]
    for name in EVERY_ALGORITHM:
        folded, standard = (
            {each for each in seen[layout][name]["at first"] if not each.startswith("OUTPUT")}
            for layout in ("folded", "standard")
        )
        assert standard == folded.union(ROADS if name in PLANNING else []), name


def test_in_the_layout_of_qgis_4_advanced_values_reach_the_run(seen):
    assert not {"CANDIDATES", "CAPACITY"} & set(seen["by road"]["shown"])
    assert "Lot " in seen["by road"]["log"]
    assert ["Roads by center", STYLED] in seen["by road"]["layers"]


@pytest.mark.parametrize("layout", ["folded", "standard"])
def test_every_parameter_can_be_reached(seen, layout):
    assert {name: each["never"] for name, each in seen[layout].items()} == {
        name: [] for name in EVERY_ALGORITHM
    }
