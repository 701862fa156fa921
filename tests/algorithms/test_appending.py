"""“Append to Layer”, as the dialog sets it up."""

from functools import partial

import pytest

from fckmeans.tests.helpers import UTM, layer, refusal, run_base_case, transformed
from fckmeans.tests.saving import (
    GDB,
    TWO_BATCHES,
    appended_to,
    cancel_at_every_chance,
    log_book,
    names,
    snapshot,
    tables,
)


@pytest.mark.parametrize("suffix", ["gpkg", "sqlite", GDB, "shp", "geojson", "csv"])
def test_rows_are_mapped_and_added(suffix, tmp_path):
    source = log_book(tmp_path / f"book.{suffix}")
    before = names(tmp_path)
    output = appended_to(source, fid="1", depot='"CENTER"', metres='"MEAN_DIST" * 2')
    for _ in range(2):
        answer = run_base_case("fckmeans", OUTPUT_NEW_CENTERS=output)
    assert names(tmp_path) == before
    book = answer.layer("OUTPUT_NEW_CENTERS")
    rows = [(f["note"] or None, float(f["metres"]), f["depot"]) for f in book.getFeatures()]
    assert rows == [("kept", 1.5, "Old"), *[(None, 20, "New 1")] * 2]
    if suffix != "csv":
        expected = transformed([(501_000, 5_000_000)], UTM, "EPSG:4326")[0]
        assert answer.xy()[-1] == pytest.approx(expected)


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "csv"])
def test_a_cancel_appends_nothing(suffix, tmp_path):
    output = appended_to(log_book(tmp_path / f"book.{suffix}"), depot='"CENTER"')
    append = partial(run_base_case, "fckmeans", INPUT=layer(TWO_BATCHES), OUTPUT=output)
    cancel_at_every_chance(append, lambda: snapshot(tmp_path))
    assert tables(tmp_path / f"book.{suffix}") == {"book": 1 + len(TWO_BATCHES)}


def test_appending_and_replacing_in_one_geopackage(tmp_path):
    path = tmp_path / "book.gpkg"
    output = appended_to(log_book(path), depot='"CENTER"')
    run_base_case("fckmeans", OUTPUT=f"{path}|layername=served", OUTPUT_NEW_CENTERS=output)
    assert tables(path) == {"book": 2, "served": 4}


def test_a_layer_that_is_gone_is_refused(tmp_path):
    output = appended_to(f"{tmp_path}/gone.gpkg|layername=book", depot='"CENTER"')
    assert "no such layer" in refusal("fckmeans", OUTPUT=output)
    assert not names(tmp_path)
