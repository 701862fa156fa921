"""GeoPackage and SQLite files, whose other tables and other users must not be disturbed."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Callable

from osgeo import gdal

from ....i18n import tr
from ...styles.loading import Style
from ..destinations import Destination, Destinations
from ..formats import STYLES
from ..layouts import Layout
from .datasets import checked, copy_table, opened, query
from .disk import is_locked
from .files import FileStore
from .layer_styles import only_ours, save_style

BOOKKEEPING = ("gpkg_", "sqlite_", "rtree_", "geometry_columns", "spatial_ref_sys")


class SqliteStore(FileStore):
    """The staged tables and their styles are copied in within one transaction.

    A file that nobody has open, and that holds nothing to keep, is replaced like any other.
    That saves writing a large table twice.
    """

    def __init__(self, destination: Destination, path: Path) -> None:
        super().__init__(destination, path)
        self._loaded = bool(destination.shown_by)
        self._name = destination.address if self._virtual else str(path)
        self._styles: dict[str, str] = {}  # QML by table, empty for one that has none
        self._transaction: gdal.Dataset = None

    def check(self, destination: Destination, sample: Layout) -> None:
        if destination.layer_name.casefold() == STYLES:
            raise OSError(tr("QGIS keeps its styles in the table {name}", name=STYLES))
        super().check(destination, sample)
        if self._exists():
            # Fails if it is no database, or if another program is in the middle of changing it.
            dataset = opened(self._name, update=True)
            query(dataset, "BEGIN IMMEDIATE")
            query(dataset, "END")

    def stage_style(
        self, destination: Destination, style: Style | None, everywhere: Destinations
    ) -> str:
        table = self._tables[destination.layer_name]
        self._styles[table.name] = self._qml_of(table, style)
        return ""

    def prepare(self, canceled: Callable[[], bool]) -> None:
        appends = any(table.append for table in self._tables.values())
        if not (appends or (self._exists() and (self._in_use() or self._holds_others()))):
            with self._writing():
                self._save_styles(opened(self._new / self._path.name, update=True))
            return
        self.reversible = False
        self._transaction = opened(self._name, update=True)
        checked(self._transaction.StartTransaction)
        for table in self._tables.values():
            copy_table(table, self._transaction, canceled)
        self._save_styles(self._transaction)

    def commit(self) -> None:
        if self._transaction is None:
            super().commit()
        else:
            checked(self._transaction.CommitTransaction)
            self._transaction = None

    def close(self) -> None:
        if self._transaction is not None:
            with suppress(OSError):  # SQLite has rolled back by itself if the disk was full
                checked(self._transaction.RollbackTransaction)
            self._transaction = None
        super().close()

    def _save_styles(self, dataset: gdal.Dataset) -> None:
        for table, qml in self._styles.items():
            save_style(dataset, table, qml)

    def _exists(self) -> bool:
        found = gdal.VSIStatL(self._name)
        return found is not None and found.size > 0

    def _in_use(self) -> bool:
        journals = (Path(self._name + suffix) for suffix in ("-wal", "-shm", "-journal"))
        return (
            self._loaded
            or self._virtual
            or any(map(Path.exists, journals))
            or is_locked(self._path)
        )

    def _holds_others(self) -> bool:
        """Rasters, views, projects and others' styles count, though they are listed as no layer."""
        sql = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
        dataset = opened(self._name, update=True)
        names, ours = query(dataset, sql), {each.name.casefold() for each in self._tables.values()}
        others = {name.casefold() for name in names if not name.startswith(BOOKKEEPING)}
        return bool(others - ours - {STYLES}) or not only_ours(dataset, ours)
