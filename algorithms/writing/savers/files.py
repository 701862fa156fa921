"""Stages files in a hidden folder beside their destination, and commits them by renaming."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Callable

from ....i18n import tr
from ...framework.refusal import build_refusal
from ...styles.loading import Style
from ...styles.saving import export_qml
from ..destinations import Destination, Destinations, is_virtual
from ..formats import GEODATABASE, GEOPACKAGE, SHAPEFILE, STYLE_TABLE, UNSUITABLE
from ..schema import Batches, LayerSchema, make_feature
from . import datasets
from .base import Saver, as_clause, make_staging_name
from .disk import flush_folder, is_locked, list_folder, remove_folder, rename, retry_while_held
from .styles import check_style_file

LONG_AGO = 1_000_000_000  # A copied file gets this time, so that any later write shows.
WAIT_BEFORE_REFUSING = 2.0  # This is in seconds, and short since QGIS freezes meanwhile.


class FileSaver(Saver):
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
        self._tables: dict[str, datasets.StagedTable] = {}  # The keys are the names asked for.
        self._obsolete: list[Path] = []  # These old files go even if no new one takes their name.
        self._qml: Path | None = None  # This is set if the style beside the file is to change.
        self._renames: list[tuple[Path, Path]] = []  # `undo` takes these back.

    def check(self, destination: Destination, schema: LayerSchema) -> None:
        self._check_path()
        if destination.provider:
            self._check_format(destination)
            # Some formats drop a feature without geometry, which only shows if one is written.
            batches = [] if schema.has_geometry or destination.append else [[make_feature([0])]]
            self.stage(destination, schema, batches)
        else:
            self.stage_report("")

    def stage(self, destination: Destination, schema: LayerSchema, batches: Batches) -> None:
        name, asked = destination.layer_name, destination.options.get("layerOptions", [])
        if destination.append is None:
            options = [*asked, *datasets.choose_layer_options(self._format, schema)]
            table = datasets.StagedTable(self._new / self._path.name, name, options)
        else:  # A GeoPackage holds the features unchanged until they are appended.
            options = datasets.choose_layer_options(GEOPACKAGE, schema)
            table = datasets.StagedTable(self._folder / "rows.gpkg", name, options, append=True)
        with self._write_safely():
            count, path = datasets.write_table(table, schema, batches), table.path
            if self._format is SHAPEFILE and not table.append:
                path = path.with_suffix(".dbf")  # A table without geometry has no .shp.
            # GDAL cannot read its own SQL dumps, or some formats when they are empty.
            if self._format.many_tables or (count and path.suffix.lower() != ".sql"):
                table = datasets.verify_table(table, path, count)
        self._tables[name] = table

    def stage_style(self, destination: Destination, style: Style | None) -> str:
        table, owner, others = self._tables[destination.layer_name], self._path.name, set()
        if self._format.many_tables:
            owner += f"|{table.name}"
            others = {each.layer_name for each in self._all_layers if each.path == self._path}
            others -= {destination.layer_name}
            if self._is_existing_gdb:
                others |= set(_list_table_names(self._path)) - {table.name}
        return self._stage_qml(self._make_qml(table, style, owner), owner, others)

    def _stage_qml(self, qml: str, owner: str, others: set[str]) -> str:
        """Stage the style beside the file. For the other arguments, see `check_style_file`."""
        if self._virtual:  # QGIS does not look for a .qml there.
            return ""
        files = [each.path for each in self._all_layers if each.path]
        removable, writable = check_style_file(self._path, owner, files, others)
        path = self._path.with_suffix(".qml")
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
        if self._is_existing_gdb or any(table.append for table in self._tables.values()):
            self._new = self._folder / "copy"
            with self._write_safely():
                self._change_copy(canceled)
        elif not self._virtual:
            self._obsolete = self._list_old_files()

    def commit(self) -> None:
        if self._virtual:
            for file in list_folder(self._new):
                datasets.upload(file, self._path.with_name(file.name).as_posix())
            return
        new, home = self._new, self._path.parent
        if self._is_existing_gdb:
            new, home = new / self._path.name, self._path
        names = [file.name for file in list_folder(new)]
        for old in self._obsolete:
            if old.name not in names:
                self._replace(old, None)
        for name in names:
            self._replace(home / name, new / name)
        if self._qml is not None:
            self._replace(self._qml, self._new_qml if self._new_qml.exists() else None)

    def undo(self) -> None:
        try:
            for start, end in reversed(self._renames):
                rename(end, start)
        except OSError as error:
            # The folder now holds the only copy of the old files, so `close` must leave it.
            backup, self._folder = self._folder, self._new
            raise build_refusal(
                "The outputs could not all be saved, and {file} cannot be put back as it "
                "was: {cause}. Any earlier files that are missing are in {folder}.",
                file=self._path.name,
                cause=as_clause(error),
                folder=backup,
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
    def _is_existing_gdb(self) -> bool:
        return self._format is GEODATABASE and self._path.is_dir()

    def _replace(self, target: Path, new: Path | None) -> None:
        """Move any old file to the hidden folder, and any new one to its place."""
        if target.is_file():
            if new is not None:
                with suppress(OSError):  # A share that sets permissions itself refuses chmod.
                    shutil.copymode(target, new)
            rename(target, backup := self._folder / f"old-{len(self._renames)}-{target.name}")
            self._renames.append((target, backup))
        if new is not None:
            rename(new, target)
            self._renames.append((new, target))

    def _make_qml(self, table: datasets.StagedTable, style: Style | None, owner: str = "") -> str:
        uri = f"{table.path}|layername={table.name}" if self._format.many_tables else table.path
        return export_qml(style, str(uri), "ogr", owner) if self._format.opens_with_geometry else ""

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
        if self._is_existing_gdb:
            datasets.open_dataset(self._path, update=True)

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
        if self._is_existing_gdb:
            return [file for file in list_folder(self._path) if file.is_file()]
        suffixes = [each for low in self._format.sidecars for each in (low, low.upper())]
        names = {self._path.name, *(self._path.stem + suffix for suffix in suffixes)}
        # The folder is listed, since both `a.dbf` and `a.DBF` would seem to exist on some systems.
        listed = list_folder(self._path.parent)
        return [file for file in listed if file.name in names and file.is_file()]

    def _change_copy(self, canceled: Callable[[], bool]) -> None:
        """Copy the destination's files, and put the staged tables into the copy.

        Only the files that change are kept, so a geodatabase's other tables are never moved.
        """
        dataset = self._new / self._path.name
        folder = dataset if self._is_existing_gdb else self._new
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
            datasets.copy_table(table, datasets.open_dataset(dataset, update=True), canceled)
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
    dataset = datasets.open_dataset(path)
    names = [layer.GetName() for layer in datasets.list_layers(dataset)]
    return [name for name in names if name != STYLE_TABLE]
