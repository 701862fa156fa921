"""Stages files in a hidden folder beside their destination, and commits them by renaming."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Callable

from qgis.core import QgsProcessingException

from ....i18n import tr
from ...styles.loading import Style
from ...styles.saving import qml_of
from ..destinations import Destination, Destinations, is_virtual
from ..fields import make_feature
from ..formats import GEODATABASE, GEOPACKAGE, SHAPEFILE, STYLE_TABLE, UNSUITABLE
from ..layouts import Batches, LayerSchema
from .base import Store, as_clause, make_staging_name, require_all_stored
from .datasets import (
    StagedTable,
    choose_layer_options,
    copy_table,
    inspect_new_table,
    list_layers,
    open_dataset,
    upload,
    write_table,
)
from .disk import FileSwap, flush_folder, is_locked, list_folder, remove_folder, retry_while_held
from .style_file import check_style_file

LONG_AGO = 1_000_000_000  # A copied file gets this time, so that any later write shows.
WAIT_BEFORE_REFUSING = 2.0  # This is in seconds, and short since QGIS freezes meanwhile.


class FileStore(Store):
    """Saves one file with its sidecars, or the tables of one geodatabase.

    A destination that must keep its content is copied to the hidden folder and changed there.
    """

    def __init__(self, destination: Destination, path: Path, all_outputs: Destinations) -> None:
        self._format, self._virtual = destination.format, is_virtual(destination.address)
        self._all_layers = [each for each in all_outputs.values() if each.provider]
        self._path = path.with_suffix(".shp") if self._format is SHAPEFILE else path
        home = Path(tempfile.gettempdir()) if self._virtual else path.parent
        self._folder = home / f".{make_staging_name()}"
        self._new, self._new_qml = self._folder / "new", self._folder / "style.qml"
        self._tables: dict[str, StagedTable] = {}  # The keys are the names that were asked for.
        self._obsolete: list[Path] = []  # These old files go even if no new one takes their name.
        self._qml: Path | None = None  # This is set if the style beside the file is to change.
        self._swap = FileSwap(self._folder)

    def check(self, destination: Destination, layout: LayerSchema) -> None:
        self._check_path()
        if destination.provider:
            self._check_format(destination)
            # Some formats drop a feature without geometry, which only shows if one is written.
            batches = [] if layout.has_geometry or destination.append else [[make_feature([0])]]
            self.stage(destination, layout, batches)
        else:
            self.stage_report("")

    def stage(self, destination: Destination, layout: LayerSchema, batches: Batches) -> None:
        name, asked = destination.layer_name, destination.options.get("layerOptions", [])
        if destination.append is None:
            options = [*asked, *choose_layer_options(self._format, layout)]
            table = StagedTable(self._new / self._path.name, name, options)
        else:  # A GeoPackage holds the features unchanged until they are appended.
            options = choose_layer_options(GEOPACKAGE, layout)
            table = StagedTable(self._folder / "rows.gpkg", name, options, append=True)
        with self._write_safely():
            self._tables[name] = self._write_and_count(table, layout, batches)

    def stage_style(self, destination: Destination, style: Style | None) -> str:
        if self._virtual:  # QGIS does not look for a .qml there.
            return ""
        table, owner, others = self._tables[destination.layer_name], self._path.name, set()
        if self._format.many_tables:
            owner += f"|{table.name}"
            others = {each.layer_name for each in self._all_layers if each.path == self._path}
            others -= {destination.layer_name}
            others |= set(_list_table_names(self._path) if self._is_folder else ()) - {table.name}
        files = [each.path for each in self._all_layers if each.path]
        removable, writable = check_style_file(self._path, owner, files, others)
        path, qml = self._path.with_suffix(".qml"), self._make_qml(table, style, owner)
        self._qml = path if removable else self._qml
        if qml and writable:
            with self._write_safely():
                self._new_qml.write_text(qml, encoding="utf-8")
        elif qml:
            return tr(
                "{file} would serve another layer too, or is read-only. Choose another name, or a "
                "GeoPackage",
                file=path.name,
            )
        return ""

    def stage_report(self, html: str) -> None:
        with self._write_safely():
            (self._new / self._path.name).write_text(html, encoding="utf-8")

    def prepare(self, canceled: Callable[[], bool]) -> None:
        if self._is_folder or any(table.append for table in self._tables.values()):
            self._new = self._folder / "copy"
            with self._write_safely():
                self._change_copy(canceled)
        elif not self._virtual:
            self._obsolete = self._list_old_files()

    def commit(self) -> None:
        if self._virtual:
            for file in list_folder(self._new):
                upload(file, self._path.with_name(file.name).as_posix())
            return
        new, home = self._new, self._path.parent
        if self._is_folder:
            new, home = new / self._path.name, self._path
        names = [file.name for file in list_folder(new)]
        for old in self._obsolete:
            if old.name not in names:
                self._swap.replace(old, None)
        for name in names:
            self._swap.replace(home / name, new / name)
        if self._qml is not None:
            self._swap.replace(self._qml, self._new_qml if self._new_qml.exists() else None)

    def undo(self) -> None:
        try:
            self._swap.undo()
        except OSError as error:
            # The folder now holds the only copy of the old files, so `close` must leave it.
            backup, self._folder = self._folder, self._new
            raise QgsProcessingException(
                tr(
                    "The outputs could not all be saved, and {file} cannot be put back as it "
                    "was: {cause}. Any earlier files that are missing are in {folder}.",
                    file=self._path.name,
                    cause=as_clause(error),
                    folder=backup,
                )
            ) from None

    def close(self) -> None:
        remove_folder(self._folder)

    def get_address(self, destination: Destination) -> str:
        address = destination.address
        if self._format is SHAPEFILE and not self._virtual:
            # GDAL spells the extension in lower case, and writes a table as the .dbf alone.
            return address[:-4] + (".shp" if self._path.exists() else ".dbf")
        if self._format.many_tables:
            name = self._tables[destination.layer_name].name
            if destination.table or _list_table_names(address) != [name]:
                return f"{address}|layername={name}"
        return f"{address}|layername={destination.table}" if destination.append else address

    @property
    def _is_folder(self) -> bool:
        """Return whether the destination is a geodatabase that exists already."""
        return self._format is GEODATABASE and self._path.is_dir()

    def _make_qml(self, table: StagedTable, style: Style | None, owner: str = "") -> str:
        uri = f"{table.path}|layername={table.name}" if self._format.many_tables else table.path
        return qml_of(style, str(uri), "ogr", owner) if self._format.opens_with_geometry else ""

    def _check_path(self) -> None:
        if self._virtual:
            return
        if not self._path.parent.is_dir():
            raise OSError(tr("the folder does not exist"))
        if self._path.exists() and self._path.is_dir() != (self._format is GEODATABASE):
            raise OSError(tr("something of another kind has that name"))
        for file in self._list_old_files():
            if not os.access(file, os.W_OK):
                raise OSError(tr("{file} is read-only", file=file.name))
            if not self._format.many_tables and is_locked(file, WAIT_BEFORE_REFUSING):
                raise OSError(
                    tr(
                        "{file} is open in QGIS or in another program. Close it there, or choose "
                        "another name",
                        file=file.name,
                    )
                )
        if self._is_folder:
            open_dataset(self._path, update=True)

    def _check_format(self, destination: Destination) -> None:
        suffix = self._path.suffix.lower()
        if suffix[1:] in UNSUITABLE:
            raise OSError(
                tr("a {suffix} file cannot hold the results. Choose a GeoPackage", suffix=suffix)
            )
        appends = destination.append is not None and not self._format.many_tables
        if self._virtual and (appends or self._format is GEODATABASE):
            raise OSError(tr("in a virtual file system only a GeoPackage can be added to"))
        named = destination.table not in ("", self._path.stem) and destination.append is None
        if named and not self._format.many_tables:
            raise OSError(
                tr("a {suffix} file is written whole, so leave out the table's name", suffix=suffix)
            )

    def _list_old_files(self) -> list[Path]:
        if self._is_folder:
            return [file for file in list_folder(self._path) if file.is_file()]
        suffixes = [each for low in self._format.sidecars for each in (low, low.upper())]
        names = {self._path.name, *(self._path.stem + suffix for suffix in suffixes)}
        # The folder is listed, since both `a.dbf` and `a.DBF` would seem to exist on some systems.
        listed = list_folder(self._path.parent)
        return [file for file in listed if file.name in names and file.is_file()]

    def _write_and_count(
        self, table: StagedTable, layout: LayerSchema, batches: Batches
    ) -> StagedTable:
        """Write the table, check its size, and return it under the name that the format gave it."""
        count, path = write_table(table, layout, batches), table.path
        if self._format is SHAPEFILE and not table.append:
            path = path.with_suffix(".dbf")  # A table without geometry has no .shp.
        if not self._format.many_tables and (not count or path.suffix.lower() == ".sql"):
            return table  # GDAL cannot read its own SQL dumps, or some formats when they are empty.
        name, stored = inspect_new_table(path, table.name)
        require_all_stored(stored, count)
        return replace(table, name=name)

    def _change_copy(self, canceled: Callable[[], bool]) -> None:
        """Copy the destination's files, and put the staged tables into the copy.

        Only the files that change are kept, so a geodatabase's other tables are never moved.
        """
        dataset = self._new / self._path.name
        folder = dataset if self._is_folder else self._new
        folder.mkdir(exist_ok=True)
        copies = {old: folder / old.name for old in self._list_old_files()}
        for old, copy in copies.items():
            retry_while_held(shutil.copyfile, old, copy)
            # A share may refuse to set the time. The file then counts as changed, which is safe.
            with suppress(OSError):
                os.utime(copy, (LONG_AGO, LONG_AGO))
        if self._format is SHAPEFILE and not dataset.exists():
            dataset = dataset.with_suffix(".dbf")
        for table in self._tables.values():
            copy_table(table, open_dataset(dataset, update=True), canceled)
        for old, copy in copies.items():
            if not copy.exists():
                self._obsolete.append(old)
            elif copy.stat().st_mtime == LONG_AGO:
                retry_while_held(copy.unlink)

    @contextmanager
    def _write_safely(self) -> Iterator[None]:
        """Flush the hidden folder after the block. A disk's error takes the place of GDAL's."""
        self._new.mkdir(parents=True, exist_ok=True)
        try:
            yield
        except OSError:
            flush_folder(self._folder)
            raise
        flush_folder(self._folder)


def _list_table_names(path: Path | str) -> list[str]:
    """Return the names of the layers that QGIS would list for the file."""
    dataset = open_dataset(path)
    return [each.GetName() for each in list_layers(dataset) if each.GetName() != STYLE_TABLE]
