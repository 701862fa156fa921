"""Saves tables in GeoPackage and SQLite files, without disturbing their other tables or users."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Callable

from osgeo import gdal

from ....i18n import tr
from ...styles.loading import Style
from ...styles.saving import STYLE_NAME
from ..destinations import Destination, Destinations
from ..formats import STYLE_TABLE
from ..schema import LayerSchema
from .datasets import call_gdal, copy_table, open_dataset, query
from .disk import is_locked
from .files import FileSaver
from .styles import list_styles, save_styles

SYSTEM_TABLES = ("gpkg_", "sqlite_", "rtree_", "geometry_columns", "spatial_ref_sys")


class SqliteSaver(FileSaver):
    """Copies the staged tables and their styles into the database, in one transaction.

    A file that nobody has open, and that holds nothing to keep, is replaced by renaming instead.
    That saves writing a large table twice.
    """

    def __init__(self, destination: Destination, path: Path, all_outputs: Destinations) -> None:
        super().__init__(destination, path, all_outputs)
        self._loaded = bool(destination.open_layer_ids)
        self._address = destination.address if self._virtual else str(path)
        self._styles: dict[str, str] = {}  # This has each table's QML, which may be empty.
        self._transaction: gdal.Dataset = None

    def check(self, destination: Destination, schema: LayerSchema) -> None:
        if destination.layer_name.casefold() == STYLE_TABLE:
            raise OSError(tr("QGIS keeps its styles in the table {name}", name=STYLE_TABLE))
        super().check(destination, schema)
        if self._exists():
            # This fails if the file is not a database, or if another program is changing it.
            dataset = open_dataset(self._address, update=True)
            query(dataset, "BEGIN IMMEDIATE")
            query(dataset, "END")

    def stage_style(self, destination: Destination, style: Style | None) -> str:
        table = self._tables[destination.layer_name]
        self._styles[table.name] = self._make_qml(table, style)
        return ""

    def prepare(self, canceled: Callable[[], bool]) -> None:
        appends = any(table.append for table in self._tables.values())
        if not (appends or (self._exists() and (self._is_in_use() or self._holds_others()))):
            with self._write_safely():
                save_styles(open_dataset(self._new / self._path.name, update=True), self._styles)
            return
        self.reversible = False
        self._transaction = open_dataset(self._address, update=True)
        call_gdal(self._transaction.StartTransaction)
        for table in self._tables.values():
            copy_table(table, self._transaction, canceled)
        save_styles(self._transaction, self._styles)

    def commit(self) -> None:
        if self._transaction is None:
            super().commit()
        else:
            call_gdal(self._transaction.CommitTransaction)
            self._transaction = None

    def close(self) -> None:
        if self._transaction is not None:
            with suppress(OSError):  # SQLite has rolled back by itself if the disk was full.
                call_gdal(self._transaction.RollbackTransaction)
            self._transaction = None
        super().close()

    def _exists(self) -> bool:
        found = gdal.VSIStatL(self._address)
        return found is not None and found.size > 0

    def _is_in_use(self) -> bool:
        journals = (Path(self._address + suffix) for suffix in ("-wal", "-shm", "-journal"))
        is_open = self._loaded or any(map(Path.exists, journals))
        return self._virtual or is_open or is_locked(self._path)

    def _holds_others(self) -> bool:
        """Return whether the file has anything to keep, be it a raster, view, project or style."""
        sql = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
        dataset = open_dataset(self._address, update=True)
        names, styles = query(dataset, sql), list_styles(dataset)
        staged = {each.name.casefold() for each in self._tables.values()}
        tables = {name.casefold() for name in names if not name.startswith(SYSTEM_TABLES)}
        has_styles = any(name != STYLE_NAME or table not in staged for _, table, name in styles)
        return has_styles or bool(tables - staged - {STYLE_TABLE})
