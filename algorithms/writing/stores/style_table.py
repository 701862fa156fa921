"""Reads and writes the table in which QGIS keeps the styles of a GeoPackage or an SQLite file.

QGIS's own call for saving a style would open the file again, outside the run's transaction.
"""

from __future__ import annotations

from collections.abc import Collection

from osgeo import gdal, ogr

from ...styles.saving import STYLE_NAME
from ..formats import STYLE_TABLE
from .datasets import call_gdal, list_layers, query

TEXTS = ("f_table_catalog", "f_table_schema", "f_table_name", "f_geometry_column", "styleName")
COLUMNS = {
    **dict.fromkeys((*TEXTS, "styleQML", "styleSLD"), ogr.OFTString),
    "useAsDefault": ogr.OFTInteger,
    **dict.fromkeys(("description", "owner", "ui"), ogr.OFTString),
    "update_time": ogr.OFTDateTime,
}
EXISTS = "SELECT name FROM sqlite_master WHERE lower(name) = 'layer_styles'"
SELECT = "SELECT {column} || '' FROM layer_styles ORDER BY rowid"
DELETE = "DELETE FROM layer_styles WHERE rowid = {rowid:d}"
DEMOTE = "UPDATE layer_styles SET useAsDefault = 0 WHERE rowid = {rowid:d}"


def save_style(dataset: gdal.Dataset, table: str, qml: str) -> None:
    """Replace the table's generated style, or remove it if `qml` is empty. The user's are kept."""
    for rowid, styled, name in _list_styles(dataset):
        if styled == table.casefold():
            query(dataset, (DELETE if name == STYLE_NAME else DEMOTE).format(rowid=rowid))
    if not qml:
        return
    layer, styles = call_gdal(dataset.GetLayerByName, table), _open_style_table(dataset)
    feature = ogr.Feature(styles.GetLayerDefn())
    texts = ("", "", layer.GetName(), layer.GetGeometryColumn(), STYLE_NAME)
    for column, value in (*zip(TEXTS, texts), ("styleQML", qml), ("useAsDefault", 1)):
        feature.SetField(column, value)
    call_gdal(styles.CreateFeature, feature)
    call_gdal(dataset.FlushCache)


def has_other_styles(dataset: gdal.Dataset, tables: Collection[str]) -> bool:
    """Return whether a style is the user's, or is for none of these lower-case table names."""
    styles = _list_styles(dataset)
    return any(name != STYLE_NAME or table not in tables for _, table, name in styles)


def is_fully_styled(dataset: gdal.Dataset) -> bool:
    """Return whether every table with geometry has a style."""
    drawn = {each.GetName().casefold() for each in list_layers(dataset) if each.GetGeometryColumn()}
    return drawn <= {table for _, table, _ in _list_styles(dataset)}


def _list_styles(dataset: gdal.Dataset) -> list[tuple[int, str, str]]:
    """Return each style's rowid, its table's name in lower case, and its own name."""
    if not query(dataset, EXISTS):
        return []
    wanted = ("rowid", "f_table_name", "styleName")
    columns = (query(dataset, SELECT.format(column=column)) for column in wanted)
    return [(int(rowid), (table or "").casefold(), name) for rowid, table, name in zip(*columns)]


def _open_style_table(dataset: gdal.Dataset) -> ogr.Layer:
    """Return the table of styles. If there is none, create it as QGIS would."""
    if query(dataset, EXISTS):
        return call_gdal(dataset.GetLayerByName, STYLE_TABLE)
    styles = call_gdal(dataset.CreateLayer, STYLE_TABLE, geom_type=ogr.wkbNone, options=["FID=id"])
    for name, kind in COLUMNS.items():
        column = ogr.FieldDefn(name, kind)
        if kind == ogr.OFTInteger:
            column.SetSubType(ogr.OFSTBoolean)
        if kind == ogr.OFTDateTime:
            column.SetDefault("CURRENT_TIMESTAMP")
        call_gdal(styles.CreateField, column)
    return styles
