"""Files, which are written in a hidden folder beside their place and then renamed into it."""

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
from ..fields import feature_of
from ..formats import GEODATABASE, GEOPACKAGE, SHAPEFILE, UNFIT
from ..layouts import Batches, Layout
from .base import Store, cause_of, expect_rows, staging_name
from .datasets import (
    Table,
    copy_table,
    newest_table,
    opened,
    own_options,
    table_names,
    upload,
    write_table,
)
from .disk import flush_folder, is_locked, list_folder, remove_folder, retry_while_held
from .sidecar import sidecar_of
from .swap import Swap

LONG_AGO = 1_000_000_000  # a file's time that any write changes, and any file system can hold
WAIT_BEFORE_REFUSING = 2.0  # seconds; short, since QGIS stands still while destinations are tried


class FileStore(Store):
    """One file with its sidecars, or a geodatabase's folder.

    What must keep its present content is copied aside, and changed there.
    """

    def __init__(self, destination: Destination, path: Path) -> None:
        self._format, self._virtual = destination.format, is_virtual(destination.address)
        self._path = path.with_suffix(".shp") if self._format is SHAPEFILE else path
        home = Path(tempfile.gettempdir()) if self._virtual else path.parent
        self._folder = home / f".{staging_name()}"
        self._new = self._folder / "new"
        self._tables: dict[str, Table] = {}  # by the name that was asked for
        self._stale: list[Path] = []  # old files that go even if no new one takes their name
        self._qml: Path | None = None  # the style beside the file, if that is to change
        self._swap = Swap(self._folder)

    def check(self, destination: Destination, sample: Layout) -> None:
        self._check_place()
        if destination.provider:
            self._check_format(destination)
            # Some formats drop a row without geometry, which only shows with a row.
            rows = [] if sample.spatial or destination.append else [[feature_of([0])]]
            self.stage(destination, sample, rows)
        else:
            self.stage_page("")

    def stage(self, destination: Destination, layout: Layout, batches: Batches) -> None:
        name, asked = destination.layer_name, destination.options.get("layerOptions", [])
        if destination.append is None:
            options = [*asked, *own_options(self._format, layout)]
            table = Table(self._new / self._path.name, name, options)
        else:  # a GeoPackage holds the rows as they are, whatever format they are bound for
            options = own_options(GEOPACKAGE, layout)
            table = Table(self._folder / "rows.gpkg", name, options, append=True)
        with self._writing():
            self._tables[name] = self._written(table, layout, batches)

    def stage_style(
        self, destination: Destination, style: Style | None, everywhere: Destinations
    ) -> str:
        if self._virtual:  # QGIS looks for no .qml there
            return ""
        table, owner, tables = self._tables[destination.layer_name], self._path.name, set()
        if self._format.many_tables:
            owner += f"|{table.name}"
            tables = {each.layer_name for each in everywhere.values() if each.path == self._path}
            tables -= {destination.layer_name}
            tables |= set(table_names(str(self._path)) if self._is_folder else ()) - {table.name}
        files = [each.path for each in everywhere.values() if each.path and each.provider]
        parts = [self._path, *map(self._path.with_suffix, self._format.sidecars)]
        sidecar = sidecar_of(parts, owner, files, alone=not tables)
        qml = self._qml_of(table, style, owner)
        if sidecar.replaceable:
            self._qml = sidecar.path
        if qml and sidecar.writable:
            with self._writing():
                self._new_qml.write_text(qml, encoding="utf-8")
        elif qml:
            return tr(
                "{file} would serve another layer too, or is read-only. Choose another name, or a "
                "GeoPackage",
                file=sidecar.path.name,
            )
        return ""

    def stage_page(self, html: str) -> None:
        with self._writing():
            (self._new / self._path.name).write_text(html, encoding="utf-8")

    def prepare(self, canceled: Callable[[], bool]) -> None:
        if self._is_folder or any(table.append for table in self._tables.values()):
            self._new = self._folder / "copy"
            with self._writing():
                self._change_a_copy(canceled)
        elif not self._virtual:
            self._stale = self._old_files()

    def commit(self) -> None:
        if self._virtual:
            for file in list_folder(self._new):
                upload(file, self._path.with_name(file.name).as_posix())
            return
        new, home = self._new, self._path.parent
        if self._is_folder:
            new, home = new / self._path.name, self._path
        names = [file.name for file in list_folder(new)]
        for old in self._stale:
            if old.name not in names:
                self._swap.remove(old)
        for name in names:
            self._swap.put(new / name, home / name)
        if self._qml is not None and self._new_qml.exists():
            self._swap.put(self._new_qml, self._qml)
        elif self._qml is not None and self._qml.exists():
            self._swap.remove(self._qml)

    def undo(self) -> None:
        try:
            self._swap.undo()
        except OSError as error:
            # The folder now holds the only copy of the old files, so `close` must leave it.
            attic, self._folder = self._folder, self._new
            raise QgsProcessingException(
                tr(
                    "The outputs could not all be saved, and {file} cannot be put back as it "
                    "was: {cause}. Any earlier files that are missing are in {folder}.",
                    file=self._path.name,
                    cause=cause_of(error),
                    folder=attic,
                )
            ) from None

    def close(self) -> None:
        remove_folder(self._folder)

    def result(self, destination: Destination) -> str:
        address = destination.address
        if self._format is SHAPEFILE and not self._virtual:
            # GDAL spells the extension in lower case, and writes a table as the .dbf alone.
            return address[:-4] + (".shp" if self._path.exists() else ".dbf")
        if self._format.many_tables:
            name = self._tables[destination.layer_name].name
            if destination.table or table_names(address) != [name]:
                return f"{address}|layername={name}"
        return f"{address}|layername={destination.table}" if destination.append else address

    @property
    def _is_folder(self) -> bool:
        """Whether the place is a geodatabase that exists already."""
        return self._format is GEODATABASE and self._path.is_dir()

    @property
    def _new_qml(self) -> Path:
        return self._folder / "style.qml"

    def _qml_of(self, table: Table, style: Style | None, owner: str = "") -> str:
        uri = f"{table.path}|layername={table.name}" if self._format.many_tables else table.path
        return qml_of(style, str(uri), "ogr", owner) if self._format.drawn else ""

    def _check_place(self) -> None:
        if self._virtual:
            return
        if not self._path.parent.is_dir():
            raise OSError(tr("the folder does not exist"))
        if self._path.exists() and self._path.is_dir() != (self._format is GEODATABASE):
            raise OSError(tr("something of another kind has that name"))
        for file in self._old_files():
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
            opened(self._path, update=True)

    def _check_format(self, destination: Destination) -> None:
        suffix = self._path.suffix.lower()
        if suffix[1:] in UNFIT:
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

    def _old_files(self) -> list[Path]:
        if self._is_folder:
            return [file for file in list_folder(self._path) if file.is_file()]
        suffixes = [each for low in self._format.sidecars for each in (low, low.upper())]
        names = {self._path.name, *(self._path.stem + suffix for suffix in suffixes)}
        # As listed, since `a.dbf` and `a.DBF` are one file on some systems.
        listed = list_folder(self._path.parent)
        return [file for file in listed if file.name in names and file.is_file()]

    def _written(self, table: Table, layout: Layout, batches: Batches) -> Table:
        """Write and count, and return the table under the name that the format gave it."""
        count, path = write_table(table, layout, batches), table.path
        if self._format is SHAPEFILE and not table.append:
            path = path.with_suffix(".dbf")  # a table without geometry has no .shp
        if not self._format.many_tables and (not count or path.suffix.lower() == ".sql"):
            return table  # GDAL cannot read its own dumps, or some formats when they are empty
        name, stored = newest_table(path, table.name)
        expect_rows(stored, count)
        return replace(table, name=name)

    def _change_a_copy(self, canceled: Callable[[], bool]) -> None:
        """Leave only the files that GDAL changed, so a geodatabase's other tables never move."""
        dataset = self._new / self._path.name
        folder = dataset if self._is_folder else self._new
        folder.mkdir(exist_ok=True)
        copies = {old: folder / old.name for old in self._old_files()}
        for old, copy in copies.items():
            retry_while_held(shutil.copyfile, old, copy)
            # A share may refuse to set the time. The file then counts as changed, which is safe.
            with suppress(OSError):
                os.utime(copy, (LONG_AGO, LONG_AGO))
        if self._format is SHAPEFILE and not dataset.exists():
            dataset = dataset.with_suffix(".dbf")
        for table in self._tables.values():
            copy_table(table, opened(dataset, update=True), canceled)
        for old, copy in copies.items():
            if not copy.exists():
                self._stale.append(old)
            elif copy.stat().st_mtime == LONG_AGO:
                retry_while_held(copy.unlink)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Write in the folder. If the disk is at fault, its reason replaces a driver's."""
        self._new.mkdir(parents=True, exist_ok=True)
        try:
            yield
        except OSError:
            flush_folder(self._folder)
            raise
        flush_folder(self._folder)
