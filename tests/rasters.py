"""Building rasters, and reading back those that a run wrote."""

import numpy as np
from osgeo import gdal
from qgis.core import QgsCoordinateReferenceSystem

from fckmeans.tests.helpers import ORIGIN, UTM

WALK = 0.012  # This friction, in minutes per metre, is 5 km/h.
TYPES = {"float64": gdal.GDT_Float64, "float32": gdal.GDT_Float32, "int16": gdal.GDT_Int16}


def geotiff(path, values, corner=(0, 0), side=100, crs=UTM, nodata=None, scale=None, offset=None):
    """A raster with its top left `corner`, which in UTM is an offset from ORIGIN."""
    values = np.asarray(values, getattr(values, "dtype", float))
    height, width = values.shape
    dataset = gdal.GetDriverByName("GTiff").Create(
        str(path), width, height, 1, TYPES[values.dtype.name]
    )
    x, y = np.add(corner, ORIGIN if crs == UTM else 0.0).tolist()
    dataset.SetGeoTransform((x, side, 0, y, 0, -side))
    dataset.SetProjection(QgsCoordinateReferenceSystem(crs).toWkt())
    band = dataset.GetRasterBand(1)
    band.WriteRaster(0, 0, width, height, values.tobytes())
    for setter, value in (
        (band.SetNoDataValue, nodata),
        (band.SetScale, scale),
        (band.SetOffset, offset),
    ):
        if value is not None:
            setter(value)
    return str(path)


def write_raster(path, values, crs=UTM, corner=(0, 0), side=100):
    """A raster from its bottom left `corner`, so that its rows grow with y. NaN is NoData."""
    stored = np.where(np.isnan(values), -9999, values)[::-1].astype(np.float32)
    return geotiff(path, stored, np.add(corner, (0, len(stored) * side)), side, crs, nodata=-9999)


def bands(path):
    """The (bands, rows, columns) values, with NaN for NoData."""
    dataset = gdal.Open(str(path))
    values = np.frombuffer(dataset.ReadRaster(buf_type=gdal.GDT_Float64))
    values = values.reshape(dataset.RasterCount, dataset.RasterYSize, dataset.RasterXSize)
    return np.where(values == dataset.GetRasterBand(1).GetNoDataValue(), np.nan, values)
