"""A run changes every output or none, and leaves nothing else behind."""

import resource
import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from qgis.core import QgsApplication, QgsProcessingContext

from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    SAMPLE,
    AtStage,
    Log,
    case_terms,
    depots,
    layer,
    refusal,
    refusal_of,
    run_base_case,
    saved,
    table_in,
)
from fckmeans.tests.saving import (
    DATABASES,
    THREE_BATCHES,
    TWO_BATCHES,
    Interrupting,
    cancel_at_every_chance,
    names,
    snapshot,
    with_roads,
)


@contextmanager
def file_size_limit(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("suffix", [*DATABASES, "shp", "csv", "xlsx", "geojson"])
def test_a_cancel_while_writing_changes_nothing(suffix, tmp_path):
    earlier = {"OUTPUT": f"{tmp_path}/old.{suffix}", "OUTPUT_HTML_FILE": f"{tmp_path}/old.html"}
    run_base_case("fckmeans", **earlier)
    given = {"INPUT": layer(TWO_BATCHES), "OUTPUT_LINES": f"{tmp_path}/new.{suffix}", **earlier}
    rerun = partial(run_base_case, "fckmeans", **given)
    answer = cancel_at_every_chance(rerun, lambda: snapshot(tmp_path))
    assert answer.layer().featureCount() == len(TWO_BATCHES)


def test_a_cancel_is_still_heard_when_everything_is_staged(tmp_path):
    class Watchful(Log):
        def isCanceled(self):
            if any(page.stat().st_size for page in tmp_path.glob(".*/new/report.html")):
                self.cancel()
            return super().isCanceled()

    outputs = {"OUTPUT": f"{tmp_path}/out.shp", "OUTPUT_HTML_FILE": f"{tmp_path}/report.html"}
    assert refusal("fckmeans", log=Watchful(), **outputs).startswith("Canceled")
    assert not names(tmp_path)


def test_a_cancel_leaves_no_temporary_layer_and_loads_nothing():
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("fckmeans:fckmeans")
    given = {
        "INPUT": layer(TWO_BATCHES),
        "FIXED": depots(),
        "OUTPUT": "memory:",
        "OUTPUT_LINES": "memory:",
    }
    context = QgsProcessingContext()
    layers = context.temporaryLayerStore().mapLayers
    cancel_at_every_chance(lambda log: algorithm.run(given, context, log, {}, False), layers)
    assert len(layers()) == 2


def test_a_later_output_that_fails_takes_back_the_earlier_ones(tmp_path):
    package, report = with_roads(tmp_path / "project.gpkg"), tmp_path / "report.html"
    given = {"OUTPUT": f"{tmp_path}/old.csv", "OUTPUT_NEW_CENTERS": table_in(package, "new")}
    run_base_case("fckmeans", **given)
    before = snapshot(tmp_path)
    message = refusal(
        "fckmeans",
        log=Interrupting(lambda: report.mkdir(exist_ok=True)),
        INPUT=layer(THREE_BATCHES),
        OUTPUT_LINES=f"{tmp_path}/lines.shp",
        OUTPUT_HTML_FILE=str(report),
        **given,
    )
    assert "“Report”" in message
    assert "disk" not in message
    assert snapshot(tmp_path) == {**before, "report.html": False}


@pytest.mark.parametrize("suffix", [*DATABASES, "shp", "csv", "geojson", "xlsx", "fgb", "gml"])
def test_no_file_size_limit_lets_a_cut_file_through(suffix, tmp_path):
    path, demand = tmp_path / f"out.{suffix}", layer(FOUR_HOMES * 500)
    run_base_case("fckmeans", INPUT=demand, OUTPUT=str(path))
    needed = max(each.stat().st_size for each in tmp_path.rglob("*"))
    run_base_case("fckmeans", OUTPUT=str(path))
    before = snapshot(tmp_path)
    for size in (needed // 3, needed * 9 // 10, needed - 3):
        with file_size_limit(size):
            message = refusal("fckmeans", INPUT=demand, OUTPUT=str(path))
        assert "File too large" in message or "disk" in message
        assert snapshot(tmp_path) == before


def test_a_geopackage_that_cannot_grow_keeps_its_tables_and_the_other_outputs(tmp_path):
    path = tmp_path / "project.gpkg"
    saved(layer(THREE_BATCHES * 3), path, "roads")
    given = {"OUTPUT": table_in(path, "served"), "OUTPUT_NEW_CENTERS": f"{tmp_path}/new.csv"}
    run_base_case("fckmeans", **given, NEW_COUNT=2)
    before = snapshot(tmp_path)
    with file_size_limit(path.stat().st_size + 8192):
        assert "disk" in refusal("fckmeans", INPUT=layer(THREE_BATCHES), **given)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("suffix", DATABASES)
def test_a_cancel_while_a_table_is_copied_in(suffix, tmp_path, monkeypatch):
    """No file in the hidden folder may be open when that is deleted, or Windows would keep it."""

    class Watchful(Log):
        def isCanceled(self):
            if any(tmp_path.glob("*-journal")) or any(tmp_path.glob(".*/copy")):
                self.cancel()
            return super().isCanceled()

    def watched(folder, **options):
        files = (str(each.resolve()) for each in Path("/proc/self/fd").iterdir())
        held.append([file for file in files if file.startswith(str(folder))])
        remove(folder, **options)

    path, held, remove = with_roads(tmp_path / f"project.{suffix}"), [], shutil.rmtree
    run_base_case("fckmeans", OUTPUT=str(path))
    before = snapshot(tmp_path)
    monkeypatch.setattr(shutil, "rmtree", watched)
    assert "Canceled" in refusal(
        "fckmeans", log=Watchful(), INPUT=layer(THREE_BATCHES), OUTPUT=str(path)
    )
    assert snapshot(tmp_path) == before
    run_base_case("fckmeans", OUTPUT=str(path))
    assert held == [[]] * 4


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"NEW_COUNT": 9}, "too few distinct places"),
        ({"WEIGHT_FIELD": "nope"}, "has no field “nope”"),
        ({"OUTPUT_AREAS": "/no/such/folder/areas.gpkg"}, "folder does not exist"),
        ({"OUTPUT_HTML_FILE": "/no/such/folder/report.html"}, "folder does not exist"),
    ],
)
def test_a_refusal_leaves_an_earlier_output_alone(fault, cause, tmp_path):
    earlier = tmp_path / "out.gpkg"
    run_base_case("fckmeans", INPUT=layer(FOUR_HOMES * 2), OUTPUT=str(earlier))
    before = earlier.read_bytes()
    assert cause in refusal("fckmeans", OUTPUT=str(earlier), **fault)
    assert earlier.read_bytes() == before


@pytest.mark.parametrize("stage", ["Reading", "Placing", "Writing"])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_cancel_is_never_a_success(name, stage):
    stage = "Measuring" if (name, stage) == ("matrix", "Placing") else stage
    log = AtStage(stage)
    assert "Canceled" in refusal_of(name, log, **SAMPLE, **case_terms(name))
    assert log.stages[-1].startswith(stage)
