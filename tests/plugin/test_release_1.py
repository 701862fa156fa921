"""What release 1.0.0 offered and saved. The files in saved_by_1.0.0 came from it and never change.

outputs.gpkg is its FC-Kmeans with two new centers, on every 40th home of the sample city.
"""

import json
import re
import shutil

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsVectorLayer,
)

from fckmeans.tests.helpers import PLACING, ROOT, SAMPLE, plain, run, table_in

SAVED = ROOT / "tests/plugin/saved_by_1.0.0"
ROWS = {"demand": 40, "new_centers": 2, "all_centers": 5, "lines": 40, "areas": 5, "counts": 3}
MEAN_BEFORE, MEAN = 3914.507, 2322.446  # as 1.0.0 reported them
NEW_DEFAULTS = {  # the changelog names each
    ("howmany", "OBJECTIVE"): None,
    **{(name, "OUTPUT_ALL_CENTERS"): True for name in PLACING},  # only the dialog heeds it
}


@pytest.fixture
def path(project, tmp_path):
    return shutil.copy(SAVED / "outputs.gpkg", tmp_path)


def opened(path, table):
    return QgsVectorLayer(f"{path}|layername={table}", table)


def contents(path, table):
    layer = opened(path, table)
    return [
        dict(zip(layer.fields().names(), map(plain, row.attributes())), wkt=row.geometry().asWkt())
        for row in layer.getFeatures()
    ]


def test_its_ids_defaults_and_options_are_still_there(plugin):
    for name, key, kind, default, options in json.loads((SAVED / "interface.json").read_text()):
        algorithm = QgsApplication.processingRegistry().algorithmById(f"fckmeans:{name}")
        if kind == "outputNumber":
            assert algorithm.outputDefinition(key).type() == kind
            continue
        parameter = algorithm.parameterDefinition(key)
        now = parameter.createByDefault() if parameter.isDestination() else parameter.defaultValue()
        assert (parameter.type(), plain(now)) == (kind, NEW_DEFAULTS.get((name, key), default)), key
        for index, option in enumerate(options):
            assert option.lower() in parameter.options()[index].lower()


def test_its_output_opens_whole(path):
    assert {table: len(contents(path, table)) for table in ROWS} == ROWS
    demand = contents(path, "demand")
    distances, people = ([row[field] for row in demand] for field in ("DISTANCE", "people"))
    assert np.average(distances, weights=people) == pytest.approx(MEAN)


def test_the_same_run_gives_every_field_as_it_did(path):
    tables = {
        "OUTPUT": "demand",
        "OUTPUT_NEW_CENTERS": "new_centers",
        "OUTPUT_ALL_CENTERS": "all_centers",
        "OUTPUT_LINES": "lines",
        "OUTPUT_AREAS": "areas",
    }
    homes = QgsVectorLayer(SAMPLE["INPUT"] + "|subset=fid % 40 = 0")
    given = {**SAMPLE, "INPUT": homes, **dict.fromkeys(tables, "memory:")}
    answer = run("fckmeans", **given, NEW_COUNT=2)
    assert answer["MEAN_DISTANCE_BEFORE"] == pytest.approx(MEAN_BEFORE)
    for output, table in tables.items():
        rows = contents(path, table)
        for field in rows[0].keys() - {"fid", "wkt"}:
            stored = pytest.approx([row[field] for row in rows], rel=1e-5)
            assert answer.column(field, output) == stored, (table, field)


def test_its_demand_and_centers_are_the_next_runs_inputs(path):
    answer = run(
        "locate",
        INPUT=opened(path, "demand"),
        WEIGHT_FIELD="people",
        FIXED=opened(path, "all_centers"),
        FIXED_NAME_FIELD="CENTER",
    )
    assert answer["MEAN_DISTANCE"] < answer["MEAN_DISTANCE_BEFORE"] == pytest.approx(MEAN)
    names = [row["CENTER"] for row in contents(path, "all_centers")]
    assert answer.column("CENTER", "OUTPUT_ALL_CENTERS") == [*names, "New 3"]
    assert answer.column("CENTER") == [row["CENTER"] for row in contents(path, "demand")]
    assert "New 3" in answer.column("CENTER_2")
    fed, fresh = (
        set(each.layer("OUTPUT_ALL_CENTERS").fields().names())
        for each in (answer, run("locate", **SAMPLE))
    )
    assert fed <= fresh  # no stale fields pile up


def test_its_tables_can_be_written_over_and_the_others_are_kept(path):
    kept = {table: contents(path, table) for table in ROWS.keys() - {"demand", "new_centers"}}
    outputs = {
        "OUTPUT": table_in(path, "demand"),
        "OUTPUT_NEW_CENTERS": table_in(path, "new_centers"),
    }
    run("locate", **SAMPLE, NEW_COUNT=4, **outputs)
    assert len(contents(path, "demand")) == 1600
    assert sorted(row["RANK"] for row in contents(path, "new_centers")) == [1, 2, 3, 4]
    assert {table: contents(path, table) for table in kept} == kept


def test_no_parameter_has_come_that_its_models_would_lack(plugin):
    offered = {(name, key) for name, key, *_ in json.loads((SAVED / "interface.json").read_text())}
    for name in {name for name, _ in offered}:
        model, step = QgsProcessingModelAlgorithm(), QgsProcessingModelChildAlgorithm()
        step.setAlgorithmId(f"fckmeans:{name}")
        missing = re.findall(
            "<i>(\\w+)</i>", str(model.validateChildAlgorithm(model.addChildAlgorithm(step)))
        )
        assert "INPUT" in missing
        assert {(name, key) for key in missing} <= offered
