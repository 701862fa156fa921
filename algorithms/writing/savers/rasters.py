"""Stages a GeoTIFF, which is then committed like any other file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from osgeo import gdal
from qgis.core import QgsCoordinateReferenceSystem

from ....core.arrays import Floats
from ....i18n import tr
from ...reading.rasters import Raster, Window
from ...styles.loading import Style
from ...styles.saving import export_qml
from ..destinations import Destination
from ..formats import GEOTIFF
from ..schema import LayerSchema
from .datasets import call_gdal
from .files import FileSaver

NO_DATA = -9999.0
TILE = 256  # This is the side of a tile in cells. A tile that is never written takes no room.
OPTIONS = [
    *("TILED=YES", f"BLOCKXSIZE={TILE}", f"BLOCKYSIZE={TILE}", "SPARSE_OK=YES", "INTERLEAVE=BAND"),
    *("COMPRESS=DEFLATE", "ZLEVEL=1", "NUM_THREADS=2", "BIGTIFF=IF_SAFER"),
]


@dataclass(frozen=True)
class RasterContent:
    """The bands of a raster on the grid of another."""

    grid: Raster
    band_names: list[str]
    tiles: Iterable[tuple[Window, Floats]]  # The values are (bands, height, width) in float32.


class RasterSaver(FileSaver):
    """Saves one GeoTIFF, with its style in a .qml beside it."""

    def check(self, destination: Destination, schema: LayerSchema) -> None:
        self._check_path()
        if self._format is not GEOTIFF:
            raise OSError(tr("a raster is written as a GeoTIFF, so end its name with .tif"))
        self.stage_report("")

    def stage_raster(self, content: RasterContent) -> None:
        # The style is made for a raster of one cell, since QGIS scans any raster that it opens.
        bands = '<VRTRasterBand dataType="Float32"/>' * len(content.band_names)
        grid = "<GeoTransform>0, 1, 0, 0, 0, -1</GeoTransform>"
        self._stand_in = f'<VRTDataset rasterXSize="1" rasterYSize="1">{grid}{bands}</VRTDataset>'
        with self._write_safely():
            _write_geotiff(str(self._new / self._path.name), content)

    def stage_style(self, destination: Destination, style: Style | None) -> str:
        qml = export_qml(style, self._stand_in, "gdal", self._path.name)
        return self._stage_qml(qml, self._path.name, set())


def _write_geotiff(path: str, content: RasterContent) -> None:
    grid, create = content.grid, gdal.GetDriverByName("GTiff").Create
    size = grid.whole.width, grid.whole.height, len(content.band_names)
    dataset = call_gdal(create, path, *size, gdal.GDT_Float32, OPTIONS)
    try:
        dataset.SetGeoTransform(grid.geotransform)
        variant = QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED_GDAL
        call_gdal(dataset.SetProjection, grid.crs.toWkt(variant))
        for number, name in enumerate(content.band_names, 1):
            dataset.GetRasterBand(number).SetDescription(name)
            dataset.GetRasterBand(number).SetNoDataValue(NO_DATA)
        for window, values in content.tiles:
            call_gdal(dataset.WriteRaster, *window, np.nan_to_num(values, nan=NO_DATA).tobytes())
        call_gdal(dataset.FlushCache)
    finally:
        del dataset  # This closes the file, which Windows could not move or delete otherwise.
