"""Writes, counts and copies the tables of a file, through QGIS and GDAL."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Callable

from osgeo import gdal, ogr
from qgis.core import QgsCoordinateTransformContext, QgsFeature, QgsVectorFileWriter, QgsWkbTypes
from qgis.PyQt import sip

from ....i18n import tr
from ...reading.layers.sources import BATCHES_KEPT
from ..formats import GEOJSON, GEOPACKAGE, SQLITE, Format, get_format
from ..schema import Batches, LayerSchema, choose_free_name
from .base import add_features, require_all_stored
from .disk import rename, retry_while_held

# A GeoPackage's spatial index is saved in an order that jumps all over a table of 15 bytes for each
# feature. With SQLite's own cache of 2 MB, nearly every feature would cost a read and a write.
SQLITE_CACHE_MB = 150


@dataclass(frozen=True)
class StagedTable:
    """A table in a staged file."""

    path: Path
    name: str
    options: list[str]  # These layer creation options also apply when the table is copied.
    append: bool = False


def choose_layer_options(kind: Format, schema: LayerSchema) -> list[str]:
    """Return the layer creation options that keep this schema intact in the format."""
    options, names = list(kind.layer_options), schema.fields.names()
    if kind.key_column:
        stays_key = kind is GEOPACKAGE and schema.key.casefold() == kind.key_column
        key = schema.key if stays_key else choose_free_name(kind.key_column, names)
        options += [f"FID={key}", f"GEOMETRY_NAME={choose_free_name(kind.geometry_column, names)}"]
    # GeoJSON can only name a CRS by its code, and without one is read as WGS 84.
    if kind is GEOJSON and schema.crs.isValid() and not schema.crs.authid().startswith("EPSG:"):
        options.append("RFC7946=YES")
    return options


def write_table(table: StagedTable, schema: LayerSchema, batches: Batches) -> int:
    """Add the table to its file, and return the number of features."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    kind, suffix = get_format(table.path), table.path.suffix
    options.driverName = driver = kind.driver or QgsVectorFileWriter.driverForExtension(suffix)
    options.fileEncoding = "UTF-8"  # QGIS defaults to the system's, which can lose letters.
    options.layerName = table.name
    options.datasourceOptions = QgsVectorFileWriter.defaultDatasetOptions(driver)
    # With its default `SRID=`, QGIS 3.22 would leave an SQLite table without a CRS.
    defaults = [each for each in QgsVectorFileWriter.defaultLayerOptions(driver) if each[-1] != "="]
    by_name = {each.partition("=")[0]: each for each in (*defaults, *table.options)}
    options.layerOptions = list(by_name.values())
    # QGIS would write `a.json` as `a.json.geojson`, so such a file gets its name afterwards.
    QgsVectorFileWriter.driverMetadata(driver, known := QgsVectorFileWriter.MetaData())
    accepted = [f".{extension}" for extension in known.ext.split()] or [suffix]
    usual = table.path if suffix.lower() in accepted else table.path.with_suffix(accepted[0])
    if table.path.exists():
        rename(table.path, usual)
        actions = QgsVectorFileWriter.ActionOnExistingFile
        options.actionOnExistingFile = actions.CreateOrOverwriteLayer
    # QGIS writes a missing point as an empty one, which several formats turn into (0, 0).
    shape, unlocated = schema.shape, list[int]()
    if QgsWkbTypes.flatType(shape) == QgsWkbTypes.Type.Point:
        shape = shape if kind.declares_geometry_type else QgsWkbTypes.Type.Unknown
        batches = _note_unlocated(batches, unlocated) if kind is SQLITE else batches
    arguments = schema.fields, shape, schema.crs, QgsCoordinateTransformContext(), options
    with _enlarge_sqlite_cache():
        writer = QgsVectorFileWriter.create(str(usual), *arguments)
    try:
        if writer.hasError():
            raise OSError(writer.errorMessage())
        written = _write_in_background(writer, batches)
    except BaseException:
        sip.delete(writer)
        raise
    call_gdal(sip.delete, writer)  # Only deleting the writer completes and unlocks the file.
    if usual != table.path:
        rename(usual, table.path)
    if unlocated:
        _clear_geometry(table, unlocated)
    return written


@contextmanager
def _enlarge_sqlite_cache() -> Iterator[None]:
    """Give the databases that this thread opens inside the block a larger cache."""
    before = gdal.GetThreadLocalConfigOption("OGR_SQLITE_CACHE", None)
    gdal.SetThreadLocalConfigOption("OGR_SQLITE_CACHE", str(SQLITE_CACHE_MB))
    try:
        yield
    finally:
        gdal.SetThreadLocalConfigOption("OGR_SQLITE_CACHE", before)


def _note_unlocated(batches: Batches, numbers: list[int]) -> Batches:
    """Pass the batches on, and add the number of each feature without geometry to `numbers`."""
    count = 1  # SQLite numbers from 1.
    for batch in batches:
        numbers += (number for number, each in enumerate(batch, count) if not each.hasGeometry())
        count += len(batch)
        yield batch


def _clear_geometry(table: StagedTable, numbers: list[int]) -> None:
    dataset = open_dataset(table.path, update=True)
    layer = dataset.GetLayerByName(table.name)
    call_gdal(dataset.StartTransaction)
    for feature in map(layer.GetFeature, numbers):
        feature.SetGeometry(None)
        call_gdal(layer.SetFeature, feature)
    call_gdal(dataset.CommitTransaction)


def _write_in_background(writer: QgsVectorFileWriter, batches: Batches) -> int:
    """Write on a second thread while Python prepares the next batches, and count the features."""
    # Each batch is kept here so that this thread frees it, and the writing thread never pauses.
    waiting: deque[tuple[Future[int], list[QgsFeature]]] = deque()
    written = 0
    with ThreadPoolExecutor(1) as thread:
        for batch in batches:
            waiting.append((thread.submit(add_features, writer, batch), batch))
            if len(waiting) > BATCHES_KEPT:
                written += waiting.popleft()[0].result()
    return written + sum(job.result() for job, _ in waiting)


def open_dataset(path: Path | str, *, update: bool = False) -> gdal.Dataset:
    """Open a file with GDAL. It closes when the last reference to the dataset goes."""
    flags = gdal.OF_VECTOR | gdal.OF_VERBOSE_ERROR | (gdal.OF_UPDATE if update else 0)
    dataset = call_gdal(gdal.OpenEx, str(path), flags)
    # Where SQLite is built with ICU, GDAL reports a harmless failure on first reading the fields
    # of a table whose name is not ASCII. Later it could not be told from a real one.
    for layer in list_layers(dataset):
        with suppress(OSError):
            call_gdal(layer.GetLayerDefn)
    return dataset


def verify_table(table: StagedTable, path: Path, written: int) -> StagedTable:
    """Check the size of the table just written. Return it under the name that the format gave."""
    try:
        dataset = open_dataset(path)
    except OSError:  # The file may be empty because the driver dropped every feature.
        layer = None
    else:
        layer = call_gdal(dataset.GetLayerByName, table.name)
        if layer is None:
            layer = call_gdal(dataset.GetLayer, dataset.GetLayerCount() - 1)
    require_all_stored(0 if layer is None else call_gdal(layer.GetFeatureCount), written)
    return table if layer is None else replace(table, name=layer.GetName())


def list_layers(dataset: gdal.Dataset) -> list[ogr.Layer]:
    """Return the dataset's layers, which are valid only while it stays open."""
    return [dataset.GetLayer(index) for index in range(dataset.GetLayerCount())]


def copy_table(table: StagedTable, dataset: gdal.Dataset, canceled: Callable[[], bool]) -> None:
    """Replace the table of that name in an open dataset, or append to it."""
    arguments = ["-append"] if table.append else ["-overwrite", "-preserve_fid"]
    options = gdal.VectorTranslateOptions(
        # The transaction is the caller's. With `-gt 0` alone, GDAL 3.6 commits after every row.
        [*arguments, "-gt", "0", "-lyr_transaction", "-nln", table.name],
        layers=[table.name],
        layerCreationOptions=[] if table.append else table.options,
        callback=lambda *_: int(not canceled()),
    )
    source = open_dataset(table.path)
    if not call_gdal(gdal.VectorTranslate, dataset, source, options=options):
        raise OSError(gdal.GetLastErrorMsg())
    call_gdal(dataset.GetLayerByName(table.name).SyncToDisk)  # This builds the spatial index.
    call_gdal(dataset.FlushCache)


def upload(file: Path, address: str) -> None:
    """Copy a file into one of GDAL's virtual file systems."""
    content, handle = retry_while_held(file.read_bytes), gdal.VSIFOpenL(address, "wb")
    if handle is None:
        raise OSError(tr("GDAL cannot create {file}", file=address))
    call_gdal(gdal.VSIFWriteL, content, 1, len(content), handle)
    call_gdal(gdal.VSIFCloseL, handle)


def query(dataset: gdal.Dataset, sql: str) -> list[Any]:
    """Run an SQL statement, and return the first column of its result."""
    rows = call_gdal(dataset.ExecuteSQL, sql)
    if rows is None:
        return []
    values = [row.GetField(0) for row in rows]
    dataset.ReleaseResultSet(rows)
    return values


def call_gdal(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call into GDAL, and fail with its first error, which caused the others.

    Whether GDAL raises by itself is a global setting that any plugin may change.
    """
    errors: list[str] = []

    def note_error(level: int, _: int, text: str) -> None:
        if level >= gdal.CE_Failure:
            errors.append(text)

    gdal.PushErrorHandler(note_error)
    try:
        result = function(*arguments, **options)
    except RuntimeError as error:
        errors.append(str(error))
    finally:
        gdal.PopErrorHandler()
    if errors:
        raise OSError(errors[0])
    return result
