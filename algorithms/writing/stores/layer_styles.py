"""The table in which QGIS keeps the styles of a GeoPackage or an SQLite file.

QGIS's own call for saving one would open the file anew, outside the run's transaction.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from osgeo import gdal, ogr

from ...styles.saving import STYLE_NAME
from ..formats import STYLES
from .datasets import checked, query

TEXTS = ("f_table_catalog", "f_table_schema", "f_table_name", "f_geometry_column", "styleName")
COLUMNS = {
    **dict.fromkeys((*TEXTS, "styleQML", "styleSLD"), ogr.OFTString),
    "useAsDefault": ogr.OFTInteger,
    **dict.fromkeys(("description", "owner", "ui"), ogr.OFTString),
    "update_time": ogr.OFTDateTime,
}
# No text of the user's enters these.
HAS_STYLES = "SELECT name FROM sqlite_master WHERE lower(name) = 'layer_styles'"
COLUMN = "SELECT {column} || '' FROM layer_styles ORDER BY rowid"
DELETE = "DELETE FROM layer_styles WHERE rowid = {row:d}"
DEMOTE = "UPDATE layer_styles SET useAsDefault = 0 WHERE rowid = {row:d}"


class Stored(NamedTuple):
    """A row of the table."""

    row: int
    table: str  # in lower case
    ours: bool


def save_style(dataset: gdal.Dataset, table: str, qml: str) -> None:
    """Make it a new table's default, unless it is empty. The user's styles stay, as choices."""
    for old in _stored(dataset):
        if old.table == table.casefold():
            query(dataset, (DELETE if old.ours else DEMOTE).format(row=old.row))
    if not qml:
        return
    layer = checked(dataset.GetLayerByName, table)
    styles = checked(dataset.GetLayerByName, STYLES) if _has_styles(dataset) else _created(dataset)
    feature = ogr.Feature(styles.GetLayerDefn())
    texts = ("", "", layer.GetName(), layer.GetGeometryColumn(), STYLE_NAME)
    for name, value in (*zip(TEXTS, texts), ("styleQML", qml), ("useAsDefault", 1)):
        feature.SetField(name, value)
    checked(styles.CreateFeature, feature)
    checked(dataset.FlushCache)


def only_ours(dataset: gdal.Dataset, tables: Collection[str]) -> bool:
    """Whether every style is one that a run wrote for these tables, named in lower case."""
    return all(each.ours and each.table in tables for each in _stored(dataset))


def all_styled(dataset: gdal.Dataset) -> bool:
    """Whether every table with geometry has a style."""
    styled = {each.table for each in _stored(dataset)}
    layers = map(dataset.GetLayer, range(dataset.GetLayerCount()))
    return all(each.GetName().casefold() in styled for each in layers if each.GetGeometryColumn())


def _has_styles(dataset: gdal.Dataset) -> bool:
    return bool(query(dataset, HAS_STYLES))


def _stored(dataset: gdal.Dataset) -> list[Stored]:
    if not _has_styles(dataset):
        return []
    rows, tables, names = (
        query(dataset, COLUMN.format(column=column))
        for column in ("rowid", "f_table_name", "styleName")
    )
    return [
        Stored(int(row), (table or "").casefold(), name == STYLE_NAME)
        for row, table, name in zip(rows, tables, names)
    ]


def _created(dataset: gdal.Dataset) -> ogr.Layer:
    styles = checked(dataset.CreateLayer, STYLES, geom_type=ogr.wkbNone, options=["FID=id"])
    for name, kind in COLUMNS.items():
        column = ogr.FieldDefn(name, kind)
        if kind == ogr.OFTInteger:
            column.SetSubType(ogr.OFSTBoolean)
        if kind == ogr.OFTDateTime:
            column.SetDefault("CURRENT_TIMESTAMP")
        checked(styles.CreateField, column)
    return styles
