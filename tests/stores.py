"""Aiming an output at a store, and seeing what the store holds afterwards."""

import sqlite3
from contextlib import closing

import pytest
from osgeo import gdal
from qgis.core import QgsProcessingOutputLayerDefinition, QgsProperty, QgsRemappingSinkDefinition

writes_gdb = pytest.mark.skipif(int(gdal.VersionInfo()) < 3060000, reason="needs GDAL 3.6")
GDB = pytest.param("gdb", marks=writes_gdb)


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
