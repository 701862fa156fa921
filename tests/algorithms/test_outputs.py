"""What a run that places centers gives: its fields, figures, log and progress."""

from itertools import count

import numpy as np
import pytest
from qgis.core import QgsDistanceArea, QgsPointXY

from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    PLACING,
    POSITION,
    SAMPLE,
    Log,
    depots,
    geodesic,
    layer,
    run,
    run_base_case,
    run_case,
)

CENTER = ["CLUSTER_ID", "CENTER", "IS_FIXED", "POINTS", "DEMAND", "MEAN_DIST", "MAX_DIST", "SSE"]


@pytest.mark.parametrize("name", PLACING)
def test_the_base_case_gives_every_field_figure_and_sentence(name):
    answer = run_base_case(name, INPUT=layer(FOUR_HOMES, note=list("abcd")))
    assert [f.attributes() for f in answer.layer().getFeatures()] == [
        ["a", 0, "Fixed 1", 1, 10, "Fixed 1", 10],
        ["b", 0, "Fixed 1", 1, 10, "Fixed 1", 10],
        ["c", 1, "New 1", 0, 10, "Fixed 1", 990],
        ["d", 1, "New 1", 0, 10, "Fixed 1", 1010],
    ]
    trips = ["DISTANCE", "CENTER_OLD", "DIST_OLD"]
    assert answer.layer().fields().names() == ["note", *CENTER[:3], *trips]
    last = [*POSITION, "RANK", "GAIN"] if name == "locate" else POSITION
    assert answer.layer("OUTPUT_NEW_CENTERS").fields().names() == [*CENTER, *last]
    everyone = answer.layer("OUTPUT_ALL_CENTERS")
    assert everyone.fields().names() == [*CENTER, "DEMAND_OLD", *last]
    assert [f.attributes()[:11] for f in everyone.getFeatures()] == [
        [0, "Fixed 1", 1, 2, 2, 10, 10, 200, 4, 500_000, 5_000_000],
        [1, "New 1", 0, 2, 2, 10, 10, 200, 0, 501_000, 5_000_000],
    ]
    assert answer.xy().tolist() == [[1000, 0]]
    figures = ("SSE", "MEAN_DISTANCE", "MAX_DISTANCE")
    assert [answer[each] for each in figures] == [400, 10, 10]
    assert [answer[f"{each}_BEFORE"] for each in figures] == [2_000_400, 505, 1010]
    assert answer["DAVIES_BOULDIN"] == pytest.approx(0.02)
    assert answer["SILHOUETTE"] == pytest.approx(0.98, abs=1e-5)
    assert answer.log.lines == [
        "Mean distance: 505 m before, 10 m after.",
        "Longest distance: 1.01 km before, 10 m after.",
        "New 1 serves a demand of 2 (50%), at 10 m on average.",
    ]
    assert not answer.warnings


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("search", [0, 1, 2])
def test_kmeans_has_no_before(start, search):
    answer = run_base_case("kmeans", INIT=start, SEARCH=search)
    assert answer.xy().tolist() == [[0, 0], [1000, 0]]
    assert answer["SSE_BEFORE"] is None
    assert answer.column("DEMAND_OLD", "OUTPUT_ALL_CENTERS") == [None, None]


def test_the_two_methods_differ_as_published():
    groups = layer([(-11, 0), (10, 0), (0, 3)])
    given = {"INPUT": groups, "FIXED": depots([(-10, 0), (10, 0)]), "SEARCH": 2}
    assert run_base_case("fckmeans", **given).xy().tolist() == [[-11, 0]]
    assert run_base_case("fckmeans2", **given).xy().tolist() == [[0, 3]]


def test_labels_and_distances_agree_with_geodesics_across_a_country():
    points = np.random.default_rng(0).uniform((5, 56), (20, 66), (150, 2))
    fixed = depots([(10, 60), (18, 59)], "EPSG:4326")
    answer = run("fckmeans", INPUT=layer(points, "EPSG:4326"), FIXED=fixed, NEW_COUNT=3)
    centers = answer.xy("OUTPUT_ALL_CENTERS")
    table = np.array([[geodesic(point, center) for center in centers] for point in points])
    assert answer.column("CLUSTER_ID") == table.argmin(axis=1).tolist()
    np.testing.assert_allclose(answer.column("DISTANCE"), table.min(axis=1), rtol=1e-8)
    assert answer["SSE"] == pytest.approx((table.min(axis=1) ** 2).sum(), rel=1e-8)
    measure = QgsDistanceArea()
    measure.setEllipsoid("WGS84")
    by_qgis = measure.measureLine(QgsPointXY(*points[0]), QgsPointXY(*centers[table[0].argmin()]))
    assert answer.column("DISTANCE")[0] == pytest.approx(by_qgis, rel=1e-8)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_output_can_be_skipped(name):
    answer = run_case(name, OUTPUT=None, OUTPUT_NEW_CENTERS=None, OUTPUT_ALL_CENTERS="")
    assert not [key for key in answer.results if key.startswith("OUTPUT")]
    assert answer.log.lines


def test_the_log_says_when_the_iteration_limit_stopped_the_run():
    assert (
        "iteration limit of 1 "
        in run("fckmeans2", **SAMPLE, NEW_COUNT=9, SEARCH=2, MAX_ITERATIONS=1).warnings
    )


def test_progress_runs_through_all_three_stages(monkeypatch):
    # The bar moves with the time, so a second passes at each look at the clock.
    monkeypatch.setattr("fckmeans.core.progress.monotonic", count().__next__)
    log, heard = Log(), []
    log.progressChanged.connect(heard.append)
    run_base_case("fckmeans", log=log, INPUT=layer(FOUR_HOMES * 2000))
    assert heard == sorted(heard)
    assert np.histogram(heard, [1, 20, 60, 100, 101])[0].all()
