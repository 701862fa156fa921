"""What users stored with an earlier release opens whole, and no public name is gone.

The files in each folder saved_by_… came from that release and never change:

- interface.json has a row for each parameter and result: algorithm, id, type, default, options.
- The models, and outputs.gpkg, work on every 40th home of the sample city. The GeoPackage holds
  FC-Kmeans with two new centers, and the table of “How many new centers?”.
- From 2.0.0 on, the GeoPackage also holds styles, a travel matrix by road, and a plan by road with
  a capacity and a closure. fields.json lists the fields of the models' outputs, and core.json the
  exports of `core`.

Some things may change, and are not checked: the labels of parameters, figures by road or with a
capacity, and the number that “How many new centers?” suggests without a target or costs.
"""

import json
import re
import shutil
from difflib import get_close_matches

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsVectorLayer,
)

from fckmeans import core
from fckmeans.tests.helpers import CITY, PLACING, ROOT, SAMPLE, plain, run, table_in
from fckmeans.tests.plugin.models import open_model
from fckmeans.tests.styles import legend, symbols

CLUSTERING = {"demand": 40, "new_centers": 2, "all_centers": 5, "lines": 40, "areas": 5}
# These are the numbers of rows in the tables of outputs.gpkg.
ROWS = {
    "1.0.0": {**CLUSTERING, "counts": 3},
    "2.0.0": {
        **CLUSTERING,
        **{"counts": 3, "matrix": 120, "plan_demand": 40, "plan_centers": 3, "closed": 1},
    },
}
# Both releases reported these mean distances.
MEAN_BEFORE, MEAN = 3914.507, 2322.446
# These defaults were changed on purpose, and the changelog names each.
CHANGED_DEFAULTS = {
    "1.0.0": {("howmany", "OBJECTIVE"), *((name, "OUTPUT_ALL_CENTERS") for name in PLACING)},
    "2.0.0": {("howmany", "OBJECTIVE")},
}
MODELS = {
    "1.0.0": ["suggest_and_place", "two_rounds"],
    "2.0.0": ["by_road", "by_matrix", "clusters"],
}

every_release = pytest.mark.parametrize("release", ROWS)
since_2 = pytest.mark.parametrize("release", [each for each in ROWS if each != "1.0.0"])


def saved_by(release, name):
    return ROOT / f"tests/plugin/saved_by_{release}" / name


def listed(release, name):
    return json.loads(saved_by(release, name).read_text(encoding="utf-8"))


@pytest.fixture
def path(release, project, tmp_path):
    """A copy of the release's outputs.gpkg."""
    return shutil.copy(saved_by(release, "outputs.gpkg"), tmp_path)


def opened(path, table):
    return QgsVectorLayer(f"{path}|layername={table}", table)


def contents(path, table):
    layer = opened(path, table)
    return [
        dict(zip(layer.fields().names(), map(plain, row.attributes())), wkt=row.geometry().asWkt())
        for row in layer.getFeatures()
    ]


def few_homes():
    return QgsVectorLayer(SAMPLE["INPUT"] + "|subset=fid % 40 = 0", "homes")


@every_release
def test_its_ids_defaults_and_options_are_still_there(release, plugin):
    for name, key, kind, default, options in listed(release, "interface.json"):
        algorithm = QgsApplication.processingRegistry().algorithmById(f"fckmeans:{name}")
        if kind.startswith("output"):
            assert algorithm.outputDefinition(key).type() == kind, (name, key)
            continue
        parameter = algorithm.parameterDefinition(key)
        assert parameter.type() == kind, (name, key)
        now = parameter.createByDefault() if parameter.isDestination() else parameter.defaultValue()
        if (name, key) not in CHANGED_DEFAULTS[release]:
            assert plain(now) == default, (name, key)
        # An option may be reworded, but it must keep its index.
        for index, option in enumerate(options):
            (closest,) = get_close_matches(option, parameter.options(), n=1, cutoff=0)
            assert closest == parameter.options()[index], (name, key)


@since_2
def test_the_core_still_has_its_exports(release):
    assert set(listed(release, "core.json")) <= set(core.__all__) <= set(dir(core))


def ids_of(release, algorithm_id):
    rows = listed(release, "interface.json")
    return {key for name, key, *_ in rows if f"fckmeans:{name}" == algorithm_id}


def faulted(model, step_id):
    """The ids of the parameters that the model designer complains of in a step."""
    complaints = model.validateChildAlgorithm(step_id)[1]
    return {re.sub(r".*?<i>(\w+)</i>.*", r"\1", each) for each in complaints}


@every_release
def test_no_parameter_has_come_that_its_models_would_lack(release, plugin):
    for algorithm_id in {f"fckmeans:{name}" for name, *_ in listed(release, "interface.json")}:
        model = QgsProcessingModelAlgorithm()
        step_id = model.addChildAlgorithm(QgsProcessingModelChildAlgorithm(algorithm_id))
        assert faulted(model, step_id) <= ids_of(release, algorithm_id)
        if algorithm_id == "fckmeans:fckmeans":  # This shows that a missing value is noticed.
            assert "FIXED" in faulted(model, step_id)


def run_model(file):
    """The answer for the sample city, with every output in memory."""
    model = open_model(file)
    inputs = {
        "demand": few_homes(),
        "weight": "people",
        "facilities": SAMPLE["FIXED"],
        "names": "name",
        "sites": f"{CITY}|layername=sites",
        "roads": f"{CITY}|layername=streets",
    }
    outputs = {each.name(): "memory:" for each in model.destinationParameterDefinitions()}
    return run(model, **inputs, **outputs), model


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release in MODELS for name in MODELS[release]]
)
def test_its_models_are_valid_and_run(release, name, project):
    answer, model = run_model(saved_by(release, f"{name}.model3"))
    for step_id, step in model.childAlgorithms().items():
        # QGIS 3.22 asks even for values that have defaults, which the models of 1.0.0 left out.
        left_out = ids_of(release, step.algorithmId()).difference(step.parameterSources())
        assert faulted(model, step_id) <= left_out
    for output in model.destinationParameterDefinitions():
        without_roads = name == "by_matrix" and "OUTPUT_ROADS" in output.name()
        assert answer.layer(output.name()).featureCount() > 0 or without_roads, output.name()


@since_2
def test_its_models_outputs_still_have_every_field(release, project):
    rows = listed(release, "fields.json")
    for name in MODELS[release]:
        answer, model = run_model(saved_by(release, f"{name}.model3"))
        ids = {each.description(): each.name() for each in model.destinationParameterDefinitions()}
        for step, output, fields in (row[1:] for row in rows if row[0] == name):
            now = answer.layer(ids[f"{step} {output}"]).fields().names()
            assert set(fields) <= set(now), (name, step, output)


@every_release
def test_its_output_opens_whole(release, path):
    assert {table: len(contents(path, table)) for table in ROWS[release]} == ROWS[release]
    demand = contents(path, "demand")
    distances, people = ([row[field] for row in demand] for field in ("DISTANCE", "people"))
    assert np.average(distances, weights=people) == pytest.approx(MEAN)


@since_2
def test_its_layers_open_in_their_styles(path):
    names = ["Market", "New 1", "New 2", "Old Town", "Station"]
    for table in ("demand", "all_centers", "lines", "areas"):
        assert legend(f"{path}|layername={table}") == names
    assert {"Lot 9", "No center"} <= set(legend(f"{path}|layername=plan_demand"))
    for table in ("new_centers", "all_centers", "plan_centers", "closed"):
        assert opened(path, table).labelsEnabled()
    centers = opened(path, "all_centers")
    assert len({symbol.color().name() for _, symbol in symbols(centers)}) == len(names)


@every_release
def test_the_same_run_gives_every_field_as_it_did(path):
    tables = {
        "OUTPUT": "demand",
        "OUTPUT_NEW_CENTERS": "new_centers",
        "OUTPUT_ALL_CENTERS": "all_centers",
        "OUTPUT_LINES": "lines",
        "OUTPUT_AREAS": "areas",
    }
    given = {**SAMPLE, "INPUT": few_homes(), **dict.fromkeys(tables, "memory:")}
    answer = run("fckmeans", **given, NEW_COUNT=2)
    assert answer["MEAN_DISTANCE_BEFORE"] == pytest.approx(MEAN_BEFORE)
    for output, table in tables.items():
        rows = contents(path, table)
        for field in rows[0].keys() - {"fid", "wkt"}:
            stored = pytest.approx([row[field] for row in rows], rel=1e-5)
            assert answer.column(field, output) == stored, (table, field)


def next_run(path, demand, centers):
    """One more center, with a stored run's demand and centers as the inputs."""
    answer = run(
        "locate",
        INPUT=opened(path, demand),
        WEIGHT_FIELD="people",
        FIXED=opened(path, centers),
        FIXED_NAME_FIELD="CENTER",
    )
    assert answer["MEAN_DISTANCE"] < answer["MEAN_DISTANCE_BEFORE"]
    *kept, new = answer.column("CENTER", "OUTPUT_ALL_CENTERS")
    assert kept == [row["CENTER"] for row in contents(path, centers)]
    assert answer.column("CENTER") == [row["CENTER"] for row in contents(path, demand)]
    assert new in set(answer.column("CENTER_2")) - set(kept)
    fed, fresh = (
        set(each.layer("OUTPUT_ALL_CENTERS").fields().names())
        for each in (answer, run("locate", **SAMPLE))
    )
    # No stale fields pile up.
    assert fed <= fresh
    return answer


@every_release
def test_its_demand_and_centers_are_the_next_runs_inputs(path):
    answer = next_run(path, "demand", "all_centers")
    assert answer["MEAN_DISTANCE_BEFORE"] == pytest.approx(MEAN)
    assert answer.column("CENTER", "OUTPUT_ALL_CENTERS")[-1] == "New 3"


@since_2
def test_its_plan_with_capacity_and_unserved_demand_is_the_next_runs_input(path):
    assert next_run(path, "plan_demand", "plan_centers")["UNSERVED"] == 0


@since_2
def test_its_closed_facility_can_be_proposed_again(path):
    answer = run(
        "evaluate",
        **{**SAMPLE, "FIXED": opened(path, "plan_centers"), "FIXED_NAME_FIELD": "CENTER"},
        PROPOSED=opened(path, "closed"),
        PROPOSED_NAME_FIELD="CENTER",
    )
    assert answer.column("CENTER", "OUTPUT_NEW_CENTERS") == ["Station"]
    assert "HARM" not in answer.layer("OUTPUT_NEW_CENTERS").fields().names()


@since_2
def test_its_travel_matrix_is_read_as_it_was_written(path):
    answer = run("evaluate", **{**SAMPLE, "INPUT": few_homes()}, MATRIX=opened(path, "matrix"))
    pairs = contents(path, "matrix")
    nearest = [
        min(pair["COST"] for pair in pairs if pair["FROM_ID"] == str(home))
        for home in answer.column("fid")
    ]
    assert len(nearest) == 40
    assert answer.column("DISTANCE") == pytest.approx(nearest)


@every_release
def test_its_tables_can_be_written_over_and_the_others_are_kept(release, path):
    others = ROWS[release].keys() - {"demand", "new_centers"}
    kept = {table: contents(path, table) for table in others}
    outputs = {
        "OUTPUT": table_in(path, "demand"),
        "OUTPUT_NEW_CENTERS": table_in(path, "new_centers"),
    }
    run("locate", **SAMPLE, NEW_COUNT=4, **outputs)
    assert len(contents(path, "demand")) == 1600
    assert sorted(row["RANK"] for row in contents(path, "new_centers")) == [1, 2, 3, 4]
    assert legend(f"{path}|layername=new_centers") == ["New 1", "New 2", "New 3", "New 4"]
    assert {table: contents(path, table) for table in kept} == kept
