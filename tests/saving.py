"""Aiming an output at a store, and seeing what the store holds afterwards."""

import sqlite3
from collections import Counter
from contextlib import closing
from inspect import currentframe
from traceback import walk_stack

import pytest
from osgeo import gdal
from qgis.core import (
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsProperty,
    QgsRemappingSinkDefinition,
)

from fckmeans.tests.helpers import FOUR_HOMES, Log, depots, layer, run_base_case, saved

TWO_BATCHES = FOUR_HOMES * 520  # Features are written 2,048 at a time.
THREE_BATCHES = FOUR_HOMES * 1500
writes_gdb = pytest.mark.skipif(int(gdal.VersionInfo()) < 3060000, reason="needs GDAL 3.6")
GDB = pytest.param("gdb", marks=writes_gdb)
DATABASES = ["gpkg", "sqlite", GDB]


class Interrupting(Log):
    """Cancels, or calls `act`, when the run looks for a cancel for the n-th time while writing.

    GDAL looks once for each feature that it copies, so only eight looks from one call count.
    """

    def __init__(self, act=None, nth=1):
        super().__init__()
        self.act, self.nth = act or self.cancel, nth
        self.writing, self.looks, self.by_stack = False, 0, Counter()

    def setProgressText(self, text):
        self.writing |= text.startswith("Writing")

    def isCanceled(self):
        stack = tuple((frame.f_code, line) for frame, line in walk_stack(currentframe()))
        if self.writing and self.by_stack[stack] < 8:
            self.by_stack[stack] += 1
            self.looks += 1
            if self.looks == self.nth:
                self.act()
        return super().isCanceled()


def cancel_at_every_chance(start_run, see_state):
    """Cancel one run at each look for a cancel, from the start of writing to the commit.

    None of them may change the state. Returns the answer of a last run, which is not canceled.
    """
    before, nth = see_state(), 0
    while True:
        nth += 1
        log, message = Interrupting(nth=nth), ""
        try:
            answer = start_run(log=log)
        except QgsProcessingException as error:
            message = str(error)
        if log.looks < nth:
            assert not message
            assert log.looks > 3
            return answer
        assert message.startswith("Canceled"), f"look {nth}"
        assert see_state() == before, f"look {nth}"


def snapshot(folder):
    """Everything below the folder, hidden or not, with its content."""
    return {
        str(path.relative_to(folder)): path.is_file() and _content(path)
        for path in folder.rglob("*")
    }


def _content(path):
    content = path.read_bytes()
    if not content.startswith(b"SQLite format"):
        return content
    # A rollback restores every table, but not the bytes of unused pages.
    with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as database:
        return len(content), list(database.iterdump())


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def tables(path):
    """The rows that can really be read from each table, styles aside."""
    dataset = gdal.OpenEx(str(path), gdal.OF_VECTOR)
    layers = map(dataset.GetLayer, range(dataset.GetLayerCount()))
    return {
        layer.GetName(): sum(1 for _ in layer)
        for layer in layers
        if layer.GetName() != "layer_styles"
    }


def appended_to(source, **expressions):
    mapping = QgsRemappingSinkDefinition()
    for field, expression in expressions.items():
        mapping.addMappedField(field, QgsProperty.fromExpression(expression))
    output = QgsProcessingOutputLayerDefinition(source)
    output.setRemappingDefinition(mapping)
    return output


def with_depot(name, **outputs):
    """Run the base case with a depot of this name, which tells one run's outputs from another's."""
    fixed = {"FIXED": depots(title=[name]), "FIXED_NAME_FIELD": "title"}
    return run_base_case("fckmeans", **fixed, **{key: str(value) for key, value in outputs.items()})


def with_roads(path):
    """Put a table of three rows into the database, which no run may touch."""
    saved(layer(FOUR_HOMES[:3]), path, "roads")
    return path


def log_book(path):
    """A layer with its own CRS, order of fields, and a field that nothing is mapped to."""
    first = layer([(15, 45)], "EPSG:4326", note=["kept"], metres=[1.5], depot=["Old"])
    return saved(
        first, path, "book" if path.suffix in (".gpkg", ".sqlite", ".gdb") else None
    ).source()
