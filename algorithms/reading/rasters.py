"""Opens a raster input, and reads its first band in blocks with GDAL."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, NamedTuple

import numpy as np
from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsProcessingException,
    QgsRasterLayer,
)

from ...core.arrays import Floats
from ...core.progress import Progress
from ...i18n import tr as translate  # Only calls named `tr` must have a literal text.
from ..framework.refusal import build_refusal
from ..parameters.arguments import Arguments

BLOCK_CELLS = 1 << 19  # A block of this many cells takes 4 MB. Larger ones are slower to work on.


class Window(NamedTuple):
    """A rectangle of a raster's cells, in the order in which GDAL takes it."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Raster:
    """A raster as QGIS showed it: with the CRS and the NoData values that the user has set."""

    name: str  # Messages call it this.
    source: str  # GDAL opens it by this text, on any thread.
    crs: QgsCoordinateReferenceSystem
    transforms: QgsCoordinateTransformContext
    whole: Window
    geotransform: tuple[float, ...]
    added_nodata: tuple[tuple[float, float], ...]  # The user set these ranges as NoData.

    @property
    def cell_sides(self) -> Floats:
        """The (2, 2) steps in x and y from a cell to the next column, and to the next row."""
        return np.reshape(self.geotransform, (2, 3))[:, 1:].T

    def to_xy(self, cells: Floats) -> Floats:
        """Convert (n, 2) columns and rows to the raster's CRS. A cell's middle is at a half."""
        return cells @ self.cell_sides + self.geotransform[::3]

    def to_cells(self, xy: Floats) -> Floats:
        """Convert (n, 2) positions in the raster's CRS to columns and rows with fractions."""
        return (xy - self.geotransform[::3]) @ np.linalg.inv(self.cell_sides)

    def read_blocks(self, window: Window, progress: Progress) -> Iterator[tuple[Window, Floats]]:
        """Yield the parts of a window with their values, row by row. NoData becomes NaN."""
        dataset = self._call(gdal.Open, self.source)
        band = dataset.GetRasterBand(1)
        scale, offset = band.GetScale() or 1, band.GetOffset() or 0
        # Whole rows of the file's own tiles are read, so that none is decompressed twice.
        tile_height = band.GetBlockSize()[1]
        step = max(BLOCK_CELLS // window.width // tile_height, 1) * tile_height
        bottom = window.top + window.height
        for top in range(window.top, bottom, step):
            progress()
            part = window._replace(top=top, height=min(step, bottom - top))
            # ReadAsArray needs a module of GDAL that often does not match the installed NumPy.
            stored = np.frombuffer(self._call(band.ReadRaster, *part, buf_type=gdal.GDT_Float64))
            valid = np.frombuffer(self._call(band.GetMaskBand().ReadRaster, *part), np.uint8) > 0
            for least, most in self.added_nodata:
                valid &= ~((stored >= least) & (stored <= most))
            values = np.where(valid, stored, np.nan)
            if (scale, offset) != (1, 0):
                values = values * scale + offset
            yield part, values.reshape(part.height, part.width)

    def build_refusal(self, text: str, /, **values: object) -> QgsProcessingException:
        """Build a refusal whose message names this raster as {layer}."""
        return QgsProcessingException(translate(text, layer=self.name, **values))

    def _call(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """Call GDAL. It fails by an exception if another plugin has asked for those."""
        try:
            result = function(*arguments, **options)
        except RuntimeError:
            result = None
        if result is None:
            raise self.build_refusal(
                "Layer “{layer}” cannot be read in full, so its file may be cut off or damaged. "
                "Download or export it again. GDAL says: {message}",
                message=gdal.GetLastErrorMsg().encode(errors="replace").decode(),
            )
        return result


def find_raster_layer(arguments: Arguments, parameter: str) -> QgsRasterLayer | None:
    """Find or load the layer that a raster parameter names."""
    algorithm = arguments.algorithm
    return algorithm.parameterAsRasterLayer(arguments.parameters, parameter, arguments.context)


def name_raster(layer: QgsRasterLayer) -> str:
    return str(layer.name() or Path(layer.source()).name)


def open_raster(arguments: Arguments, parameter: str) -> Raster:
    """Describe the raster that a parameter names. This runs on the thread that owns the layer."""
    layer = find_raster_layer(arguments, parameter)
    if layer is None or not layer.isValid():
        message = arguments.algorithm.invalidRasterError(arguments.parameters, parameter)
        raise QgsProcessingException(message)
    name = name_raster(layer)
    if layer.providerType() != "gdal":
        raise build_refusal(
            "Raster “{layer}” is not in a file. Export it as a GeoTIFF, and choose that.",
            layer=name,
        )
    # QGIS appends its own options to the text that GDAL opens.
    source = layer.source().partition("|")[0]
    dataset = gdal.Open(source)
    geotransform = dataset.GetGeoTransform(can_return_null=True)
    if geotransform is None or not dataset.RasterCount:
        raise build_refusal(
            "Raster “{layer}” does not say where on the map its cells are. Georeference it, or "
            "export it as a GeoTIFF with “Warp (reproject)”.",
            layer=name,
        )
    # QGIS gives NaN for an end of a range that is left open.
    ranges = [(each.min(), each.max()) for each in layer.dataProvider().userNoDataValues(1)]
    added = tuple((np.fmax(least, -np.inf), np.fmin(most, np.inf)) for least, most in ranges)
    whole = Window(0, 0, dataset.RasterXSize, dataset.RasterYSize)
    transforms = arguments.context.transformContext()
    return Raster(name, source, layer.crs(), transforms, whole, geotransform, added)
