"""Datum grids, without which PROJ can fail on coordinates that are sound."""

from __future__ import annotations

from qgis.core import QgsCoordinateReferenceSystem as Crs
from qgis.core import QgsDatumTransform

from ...core.arrays import Floats
from .frame import Frame


def wanted_grids(xy: Floats, crs: Crs, frame: Frame) -> list[str]:
    """The grids of the best operation that covers one position, if it is a position at all."""
    lon, lat = frame.transform(xy[None], crs, Crs(crs.geographicCrsAuthId()))[0]
    for operation in QgsDatumTransform.operations(crs, frame.working_crs):
        area = operation.bounds
        if operation.isAvailable and area.contains(float(lon), float(lat)):
            return [grid.shortName for grid in operation.grids]
    return []
