"""The .qml beside a file. QGIS finds it by the stem alone, so other layers may use it too."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from osgeo import gdal

from ...styles.saving import owner_of
from ..formats import FORMATS, GEOPACKAGE, SQLITE, format_of, offered_extensions
from .datasets import opened
from .disk import list_folder, retry_while_held
from .layer_styles import all_styled


@dataclass(frozen=True)
class Sidecar:
    """What a run may do with the style that goes by an output's stem."""

    path: Path
    replaceable: bool  # whether an old one is the output's own, or no other layer's
    writable: bool  # whether a new one would leave every other layer as it looks now


def sidecar_of(parts: list[Path], owner: str, written: Iterable[Path], *, alone: bool) -> Sidecar:
    """For the layer `owner`, whose files are `parts`, the first being the one that is opened.

    `written` are all the run's files, and `alone` is false if the layer's file has other tables.
    """
    path = parts[0].with_suffix(".qml")
    rivals = [each for each in written if _same_stem(each, path) and each not in parts]
    known = {each.name.casefold() for each in (path, *parts)}
    known |= {
        (each.stem + suffix).casefold()
        for each in rivals
        for suffix in (each.suffix, *format_of(each).sidecars)
    }
    others = [
        each
        for each in list_folder(path.parent)
        if _same_stem(each, path) and each.name.casefold() not in known
        if not _has_own_styles(each)
    ]
    if path.exists():
        if not (path.is_file() and os.access(path, os.R_OK | os.W_OK)):
            return Sidecar(path, replaceable=False, writable=False)
        if (made_for := retry_while_held(owner_of, path)) == owner:
            return Sidecar(path, replaceable=True, writable=True)
        layers = any(_may_be_drawn(each) or gdal.IdentifyDriver(str(each)) for each in others)
        if layers or not alone or made_for in {each.name for each in filter(_takes_qml, rivals)}:
            return Sidecar(path, replaceable=False, writable=False)
    shared = any(map(_may_be_drawn, others)) or any(map(_takes_qml, rivals))
    # An output with nothing to draw leaves the file to one that has.
    yields = not format_of(parts[0]).drawn and any(map(_takes_qml, rivals))
    return Sidecar(path, replaceable=not yields, writable=alone and not shared)


def _same_stem(one: Path, other: Path) -> bool:
    return one.parent == other.parent and one.stem.casefold() == other.stem.casefold()


def _takes_qml(output: Path) -> bool:
    return format_of(output).drawn and format_of(output) not in (GEOPACKAGE, SQLITE)


def _may_be_drawn(file: Path) -> bool:
    """Somebody else's CSV file may well be opened as points."""
    suffix = file.suffix.lower()
    is_vector = suffix in FORMATS or suffix[1:] in offered_extensions()
    return suffix == ".csv" or (is_vector and suffix != ".dbf" and format_of(file).drawn)


def _has_own_styles(file: Path) -> bool:
    """A style in a database comes before any beside it."""
    with suppress(OSError):
        return format_of(file) in (GEOPACKAGE, SQLITE) and all_styled(opened(file))
    return False
