"""Writing, counting and copying the tables of a file, through QGIS and GDAL."""

from __future__ import annotations

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from osgeo import gdal
from qgis.core import QgsCoordinateTransformContext, QgsFeature, QgsVectorFileWriter, QgsWkbTypes
from qgis.PyQt import sip

from ....i18n import tr
from ...reading.layers.sources import BATCHES_KEPT
from ..fields import unused_name
from ..formats import (
    GEOJSON,
    GEOPACKAGE,
    SQLITE,
    STYLES,
    Format,
    driver_of,
    format_of,
    usual_suffix,
)
from ..layouts import Batches, Layout
from .base import add
from .disk import rename, retry_while_held


@dataclass(frozen=True)
class Table:
    """A table in a staged file."""

    path: Path
    name: str
    options: list[str]  # those that a copy of it needs too
    append: bool = False


def own_options(kind: Format, layout: Layout) -> list[str]:
    """The layer creation options that keep this layout intact in the format."""
    options, names = list(kind.options), layout.fields.names()
    if kind.key:
        stays_key = kind is GEOPACKAGE and layout.key.casefold() == kind.key
        options.append(f"FID={layout.key if stays_key else unused_name(kind.key, names)}")
        options.append(f"GEOMETRY_NAME={unused_name(kind.geometry, names)}")
    # GeoJSON can only name a CRS by its code, and without one is read as WGS 84.
    if kind is GEOJSON and layout.crs.isValid() and not layout.crs.authid().startswith("EPSG:"):
        options.append("RFC7946=YES")
    return options


def write_table(table: Table, layout: Layout, batches: Batches) -> int:
    """Add the table to its file, and return the number of rows."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = driver = driver_of(table.path)
    options.fileEncoding = "UTF-8"  # QGIS's default, the system's, can lose letters
    options.layerName = table.name
    options.datasourceOptions = QgsVectorFileWriter.defaultDatasetOptions(driver)
    # With its default `SRID=`, QGIS 3.22 would leave an SQLite table without a CRS.
    defaults = [each for each in QgsVectorFileWriter.defaultLayerOptions(driver) if each[-1] != "="]
    every = [*defaults, *table.options]
    options.layerOptions = list({each.partition("=")[0]: each for each in every}.values())
    # QGIS adds its own extension to one such as .json, so the file gets its name afterwards.
    usual = table.path.with_suffix(usual_suffix(table.path))
    if table.path.exists():
        rename(table.path, usual)
        actions = QgsVectorFileWriter.ActionOnExistingFile
        options.actionOnExistingFile = actions.CreateOrOverwriteLayer
    # QGIS writes a missing point as an empty one, which several formats turn into (0, 0).
    kind, shape, unlocated = format_of(table.path), layout.shape, list[int]()
    if QgsWkbTypes.flatType(shape) == QgsWkbTypes.Type.Point:
        shape = shape if kind.typed else QgsWkbTypes.Type.Unknown
        batches = _noting_unlocated(batches, unlocated) if kind is SQLITE else batches
    arguments = layout.fields, shape, layout.crs, QgsCoordinateTransformContext(), options
    writer = QgsVectorFileWriter.create(str(usual), *arguments)
    try:
        if writer.hasError():
            raise OSError(writer.errorMessage())
        written = _added_meanwhile(writer, batches)
    except BaseException:
        sip.delete(writer)
        raise
    checked(sip.delete, writer)  # a file is complete, and unlocked, only once its writer is gone
    if usual != table.path:
        rename(usual, table.path)
    if unlocated:
        _clear_geometry(table, unlocated)
    return written


def _noting_unlocated(batches: Batches, numbers: list[int]) -> Batches:
    count = 1  # as SQLite numbers its rows
    for batch in batches:
        numbers += (number for number, each in enumerate(batch, count) if not each.hasGeometry())
        count += len(batch)
        yield batch


def _clear_geometry(table: Table, numbers: list[int]) -> None:
    dataset = opened(table.path, update=True)
    layer = dataset.GetLayerByName(table.name)
    checked(dataset.StartTransaction)
    for feature in map(layer.GetFeature, numbers):
        feature.SetGeometry(None)
        checked(layer.SetFeature, feature)
    checked(dataset.CommitTransaction)


def _added_meanwhile(writer: QgsVectorFileWriter, batches: Batches) -> int:
    """Write on a second thread while Python prepares the next batches, and count the rows."""
    # Each batch is kept, so that it is this thread that frees it, and the writer never pauses.
    waiting: deque[tuple[Future[int], list[QgsFeature]]] = deque()
    written = 0
    with ThreadPoolExecutor(1) as thread:
        for batch in batches:
            waiting.append((thread.submit(add, writer, batch), batch))
            if len(waiting) > BATCHES_KEPT:
                written += waiting.popleft()[0].result()
    return written + sum(job.result() for job, _ in waiting)


def opened(path: Path | str, *, update: bool = False) -> gdal.Dataset:
    """The file's dataset, which closes when it is let go."""
    flags = gdal.OF_VECTOR | gdal.OF_VERBOSE_ERROR | (gdal.OF_UPDATE if update else 0)
    dataset = checked(gdal.OpenEx, str(path), flags)
    # Where SQLite is built with ICU, GDAL reports a harmless failure on first reading the fields
    # of a table whose name is not ASCII. Later it could not be told from a real one.
    for index in range(dataset.GetLayerCount()):
        with suppress(OSError):
            checked(dataset.GetLayer(index).GetLayerDefn)
    return dataset


def newest_table(path: Path, name: str) -> tuple[str, int]:
    """The name that the format gave the table just written, and the rows that can be read."""
    try:
        dataset = opened(path)
    except OSError:  # such as a file that is empty because the driver dropped every row
        return name, 0
    layer = checked(dataset.GetLayerByName, name)
    if layer is None:
        layer = checked(dataset.GetLayer, dataset.GetLayerCount() - 1)
    return (name, 0) if layer is None else (layer.GetName(), checked(layer.GetFeatureCount))


def table_names(path: str) -> list[str]:
    """The layers that QGIS would list for the file."""
    dataset = opened(path)
    names = (dataset.GetLayer(index).GetName() for index in range(dataset.GetLayerCount()))
    return [name for name in names if name != STYLES]


def copy_table(table: Table, dataset: gdal.Dataset, canceled: Callable[[], bool]) -> None:
    """Replace the table of that name in an open dataset, or append to it."""
    arguments = ["-append"] if table.append else ["-overwrite", "-preserve_fid"]
    options = gdal.VectorTranslateOptions(
        # The transaction is the caller's. With `-gt 0` alone, GDAL 3.6 commits after every row.
        [*arguments, "-gt", "0", "-lyr_transaction", "-nln", table.name],
        layers=[table.name],
        layerCreationOptions=[] if table.append else table.options,
        callback=lambda *_: int(not canceled()),
    )
    source = opened(table.path)
    if not checked(gdal.VectorTranslate, dataset, source, options=options):
        raise OSError(gdal.GetLastErrorMsg())
    checked(dataset.GetLayerByName(table.name).SyncToDisk)  # builds the spatial index
    checked(dataset.FlushCache)


def upload(file: Path, address: str) -> None:
    """Copy a file into one of GDAL's virtual file systems."""
    content, handle = retry_while_held(file.read_bytes), gdal.VSIFOpenL(address, "wb")
    if handle is None:
        raise OSError(tr("GDAL cannot create {file}", file=address))
    checked(gdal.VSIFWriteL, content, 1, len(content), handle)
    checked(gdal.VSIFCloseL, handle)


def query(dataset: gdal.Dataset, sql: str) -> list[Any]:
    """The first column of what a statement returns."""
    rows = checked(dataset.ExecuteSQL, sql)
    if rows is None:
        return []
    values = [row.GetField(0) for row in rows]
    dataset.ReleaseResultSet(rows)
    return values


def checked(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call into GDAL, and fail with its first error, which caused the others.

    Whether GDAL raises by itself is a global setting that any plugin may change.
    """
    errors: list[str] = []

    def hear(level: int, _: int, text: str) -> None:
        if level >= gdal.CE_Failure:
            errors.append(text)

    gdal.PushErrorHandler(hear)
    try:
        result = function(*arguments, **options)
    except RuntimeError as error:
        errors.append(str(error))
    finally:
        gdal.PopErrorHandler()
    if errors:
        raise OSError(errors[0])
    return result
