"""Keeps styles where QGIS looks for them: in a database's table, or in a .qml beside a file.

QGIS's own call for saving to the table would open the file again, outside the run's transaction.
QGIS finds a .qml by the file's stem alone, so `a.shp` and `a.geojson` share `a.qml`, and a run
must never change how another layer looks.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from osgeo import gdal, ogr

from ...styles.saving import STYLE_NAME, read_qml_owner
from ..formats import FORMATS, GEOPACKAGE, SQLITE, STYLE_TABLE, get_format, list_offered_extensions
from .datasets import call_gdal, list_layers, open_dataset, query
from .disk import list_folder, retry_while_held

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


def save_styles(dataset: gdal.Dataset, qml_by_table: dict[str, str]) -> None:
    """Replace each table's generated style, or remove it for an empty QML. The user's are kept."""
    for table, qml in qml_by_table.items():
        for rowid, styled, name in list_styles(dataset):
            if styled == table.casefold():
                query(dataset, (DELETE if name == STYLE_NAME else DEMOTE).format(rowid=rowid))
        if qml:
            layer, styles = call_gdal(dataset.GetLayerByName, table), _open_style_table(dataset)
            feature = ogr.Feature(styles.GetLayerDefn())
            texts = ("", "", layer.GetName(), layer.GetGeometryColumn(), STYLE_NAME)
            for column, value in (*zip(TEXTS, texts), ("styleQML", qml), ("useAsDefault", 1)):
                feature.SetField(column, value)
            call_gdal(styles.CreateFeature, feature)
            call_gdal(dataset.FlushCache)


def list_styles(dataset: gdal.Dataset) -> list[tuple[int, str, str]]:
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


def check_style_file(
    output: Path, owner: str, run_files: Iterable[Path], other_tables: set[str]
) -> tuple[bool, bool]:
    """Return whether the output's old .qml may be removed, and whether a new one may be written.

    `owner` is the mark that this layer's own .qml bears. `run_files` are the files of all the run's
    layers, and `other_tables` are those that share the output's file.
    """
    qml, parts = output.with_suffix(".qml"), _list_parts(output)
    siblings = [each for each in run_files if _share_stem(each, qml) and each not in parts]
    contenders = {each.name for each in siblings if _needs_qml(each)}
    of_this_run = [qml, *parts, *(part for each in siblings for part in _list_parts(each))]
    known = {each.name.casefold() for each in of_this_run}
    foreign = [
        each
        for each in list_folder(qml.parent)
        if _share_stem(each, qml) and each.name.casefold() not in known
        if not _has_own_styles(each)
    ]
    is_shared = bool(other_tables) or any(map(_may_be_drawn, foreign))
    if qml.exists():
        if not (qml.is_file() and os.access(qml, os.R_OK | os.W_OK)):
            return False, False
        if (made_for := retry_while_held(read_qml_owner, qml)) == owner:
            return True, True
        if is_shared or made_for in contenders or any(map(gdal.IdentifyDriver, map(str, foreign))):
            return False, False
    # An output with nothing to draw leaves the file to one that has geometry.
    return get_format(output).opens_with_geometry or not contenders, not (is_shared or contenders)


def _list_parts(file: Path) -> list[Path]:
    return [file, *map(file.with_suffix, get_format(file).sidecars)]


def _share_stem(one: Path, other: Path) -> bool:
    return one.parent == other.parent and one.stem.casefold() == other.stem.casefold()


def _needs_qml(output: Path) -> bool:
    return get_format(output).opens_with_geometry and get_format(output) not in (GEOPACKAGE, SQLITE)


def _may_be_drawn(file: Path) -> bool:
    """Return whether the file may be a vector layer. A user may well open a CSV file as points."""
    suffix, kind = file.suffix.lower(), get_format(file)
    is_vector = suffix in FORMATS or suffix[1:] in list_offered_extensions()
    return suffix == ".csv" or (is_vector and suffix != ".dbf" and kind.opens_with_geometry)


def _has_own_styles(file: Path) -> bool:
    """Return whether the file is a database with a style for each layer, so it needs no .qml."""
    with suppress(OSError):
        if get_format(file) in (GEOPACKAGE, SQLITE):
            dataset = open_dataset(file)
            drawn = [each.GetName() for each in list_layers(dataset) if each.GetGeometryColumn()]
            return set(map(str.casefold, drawn)) <= {table for _, table, _ in list_styles(dataset)}
    return False
