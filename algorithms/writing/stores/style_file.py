"""Decides whether an output may have the .qml file beside it.

QGIS finds a layer's .qml by the file's stem alone, so `a.shp` and `a.geojson` share `a.qml`. A run
must never change how another layer looks.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from osgeo import gdal

from ...styles.saving import owner_of
from ..formats import FORMATS, GEOPACKAGE, SQLITE, get_format, list_offered_extensions
from .datasets import open_dataset
from .disk import list_folder, retry_while_held
from .style_table import is_fully_styled


def check_style_file(
    output: Path, owner: str, run_files: Iterable[Path], other_tables: set[str]
) -> tuple[bool, bool]:
    """Return whether the output's old .qml may be removed, and whether a new one may be written.

    `owner` is the mark that this layer's own .qml bears. `run_files` are the files of all the run's
    layers, and `other_tables` are those that share the output's file.
    """
    qml, parts = output.with_suffix(".qml"), _list_parts(output)
    siblings = [each for each in run_files if _share_stem(each, qml) and each not in parts]
    rivals = {each.name for each in siblings if _needs_qml(each)}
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
        if (made_for := retry_while_held(owner_of, qml)) == owner:
            return True, True
        if is_shared or made_for in rivals or any(map(gdal.IdentifyDriver, map(str, foreign))):
            return False, False
    # An output with nothing to draw leaves the file to one that has geometry.
    return get_format(output).opens_with_geometry or not rivals, not (is_shared or rivals)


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
    """Return whether the file is a database with styles inside, which QGIS prefers to a .qml."""
    with suppress(OSError):
        return get_format(file) in (GEOPACKAGE, SQLITE) and is_fully_styled(open_dataset(file))
    return False
