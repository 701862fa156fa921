"""Features are read into the same objects again and again. No row may show another's values."""

import time

import pytest

from fckmeans.algorithms.reading.layers import sources
from fckmeans.algorithms.writing import outputs
from fckmeans.algorithms.writing.savers import datasets, provider
from fckmeans.tests.geometries import geojson
from fckmeans.tests.helpers import FOUR_HOMES, join, layer, plain, run, run_base_case, saved

COUNT = 100
PLACES = [None if row % 7 == 3 else FOUR_HOMES[row % 4] for row in range(COUNT)]
NOTES = [None if row % 5 == 1 else f"note {row}" for row in range(COUNT)]
LABELS = [place and int(place[0] > 500) for place in PLACES]


@pytest.fixture(autouse=True)
def short_batches(monkeypatch):
    monkeypatch.setattr(sources, "BATCH", 3)


def homes():
    return layer(PLACES, row=[*range(COUNT)], note=NOTES)


def assert_intact(features):
    rows = [
        (plain(f["note"]), plain(f["CLUSTER_ID"]), not f.geometry().isEmpty()) for f in features
    ]
    assert rows == list(zip(NOTES, LABELS, map(bool, PLACES)))


@pytest.mark.parametrize("suffix", ["", "gpkg", "shp", "geojson"])
def test_every_kind_of_source_to_a_slow_disk(suffix, tmp_path, monkeypatch):
    add = datasets.add_features
    monkeypatch.setattr(datasets, "add_features", lambda *given: time.sleep(0.003) or add(*given))
    demand = saved(homes(), tmp_path / f"in.{suffix}") if suffix else homes()
    answer = run_base_case("fckmeans", INPUT=demand, OUTPUT=f"{tmp_path}/out.gpkg")
    assert_intact(answer.layer().getFeatures())


def test_a_join_that_only_some_rows_have(project, tmp_path):
    demand = project.addMapLayer(saved(homes(), tmp_path / "in.gpkg"))
    extra = project.addMapLayer(layer([None], name="x", kind="None", row=[0], tag=["first"]))
    join(demand, extra, "row", "x_")
    answer = run_base_case("fckmeans", INPUT=demand)
    assert answer.column("x_tag") == ["first", *[None] * (COUNT - 1)]
    assert_intact(answer.layer().getFeatures())


def test_a_temporary_layer_that_waits_for_its_type(tmp_path):
    line = {"type": "LineString", "coordinates": [[1, 0], [1, 1]]}
    shapes = [{"type": "Point", "coordinates": [0, 0]}, line] * (COUNT // 2)
    path = geojson(tmp_path / "mixed.geojson", shapes, [{"note": note} for note in NOTES])
    assert run("kmeans", INPUT=path, CLUSTERS=2).column("note") == NOTES


def test_a_saver_that_waits_for_the_commit(monkeypatch):
    exported = []

    def export(destination, layout, batches):
        for feature in batches[0]:
            feature.setFields(layout.fields, False)
            exported.append(feature)

    monkeypatch.setattr(outputs, "MemorySaver", lambda _: outputs.ProviderSaver())
    monkeypatch.setattr(provider, "export", export)
    run_base_case("fckmeans", INPUT=homes(), OUTPUT_NEW_CENTERS=None, OUTPUT_ALL_CENTERS=None)
    assert_intact(exported)
