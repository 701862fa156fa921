"""Converting a layer's positions to the core's points, and refusing a wrong CRS."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem as Crs
from qgis.core import QgsCoordinateTransform, QgsDatumTransform, QgsRectangle

from ...core.arrays import Floats, Ints, Mask
from ...i18n import tr
from ..messages.wording import listed
from .context import Reading
from .demand import DemandLayer
from .layers.sources import Source
from .rasters import Raster
from .spatial import SpatialContext, get_wgs84


def convert_positions(source: Source | Raster, xy: Floats, ids: Ints, reading: Reading) -> Floats:
    """Convert the (n, 2) positions of the features `ids` to the core's points, or refuse them."""
    crs, spatial = source.crs, reading.spatial
    if not len(xy):
        return np.empty((0, 3 if spatial.ground else 2))
    target = spatial.working_crs
    if crs != target and not QgsCoordinateTransform(crs, target, spatial.transforms).isValid():
        raise source.build_refusal(
            "Layer “{layer}” cannot be transformed from {crs} to {target}. Give all layers the "
            "same CRS. If it is not a CRS of the Earth, set “Measure distance” to planar too.",
            crs=crs.userFriendlyIdentifier(),
            target=target.userFriendlyIdentifier(),
        )
    most_x, most_y = (360 + 1e-6, 90 + 1e-9) if crs.isGeographic() else (1e100, 1e100)
    _refuse_outside(source, xy, ids, (np.abs(xy[:, 0]) > most_x) | (np.abs(xy[:, 1]) > most_y))
    points = spatial.to_space(xy, crs, reading.progress)
    failed = np.isnan(points[:, 0]) | np.isnan(points[:, 1])
    if failed.any() and (grids := _list_datum_grids(xy[failed.argmax()], crs, spatial)):
        raise source.build_refusal(
            "To transform layer “{layer}” from {crs}, PROJ wants the datum grid {grids} and "
            "cannot get it. Connect to the network, install the grid, or start QGIS with "
            "PROJ_NETWORK=OFF to do without it.",
            crs=crs.userFriendlyIdentifier(),
            grids=listed(grids),
        )
    _refuse_outside(source, xy, ids, failed)
    if spatial.ground and _looks_like_degrees(crs, xy, spatial):
        raise source.build_refusal(
            "The coordinates of layer “{layer}” look like longitude and latitude, but its CRS is "
            "{crs}. Set its real CRS, probably EPSG:4326, with “Assign projection”. If they "
            "really are planar, set “Measure distance” to planar.",
            crs=crs.userFriendlyIdentifier(),
        )
    return points


def _refuse_outside(source: Source | Raster, xy: Floats, ids: Ints, outside: Mask) -> None:
    rows = np.flatnonzero(outside)
    if len(rows) and isinstance(source, Source) and source.table is not None:
        raise source.build_refusal(
            "Table “{layer}” has longitudes or latitudes that are impossible: {features}. Check "
            "that the columns are not swapped, and delete any row of totals. For another CRS than "
            "WGS 84, run “Create points layer from table”.",
            features=_describe_features(ids, xy, rows),
        )
    if len(rows):
        raise source.build_refusal(
            "Layer “{layer}” has coordinates that are impossible in its CRS, {crs}: {features}. "
            "Set its real CRS with “Assign projection”, check that x and y are not swapped, or "
            "correct those features.",
            crs=source.crs.userFriendlyIdentifier(),
            features=_describe_features(ids, xy, rows),
        )


def _describe_features(ids: Ints, xy: Floats, rows: Ints) -> str:
    """Describe the first few of the features at the indexes `rows`, by id and raw x and y."""
    some = [
        tr("feature {id} at ({x}, {y})", id=ids[row], x=f"{xy[row, 0]:.9g}", y=f"{xy[row, 1]:.9g}")
        for row in rows[:5]
    ]
    return listed(some, len(rows))


def locate_features(demand: DemandLayer, spatial: SpatialContext, rows: Ints) -> str:
    """Describe the first few features of demand at `rows`, with positions as a report has them."""
    positions = spatial.format_positions(spatial.to_space(demand.xy[rows[:5]], spatial.crs))
    pairs = zip(demand.ids[rows], positions)
    return listed(
        [tr("feature {id} at ({position})", id=id_, position=at) for id_, at in pairs], len(rows)
    )


def _list_datum_grids(xy: Floats, crs: Crs, spatial: SpatialContext) -> list[str]:
    """List the datum grids that PROJ wants at a position. Without them, it may fail there."""
    lon, lat = spatial.transform(xy[None], crs, Crs(crs.geographicCrsAuthId()))[0]
    for operation in QgsDatumTransform.operations(crs, spatial.working_crs):
        if operation.isAvailable and operation.bounds.contains(float(lon), float(lat)):
            return [grid.shortName for grid in operation.grids]
    return []


def _looks_like_degrees(crs: Crs, xy: Floats, spatial: SpatialContext) -> bool:
    """Tell whether the coordinates fit the CRS's area of use as degrees, but not as its units."""
    x, y = xy.T
    extent = QgsRectangle(x.min(), y.min(), x.max(), y.max())
    area = crs.bounds().buffered(3)
    if crs.isGeographic() or crs.bounds().isEmpty() or not area.contains(extent):
        return False
    lon, lat = spatial.transform(xy[:1], crs, get_wgs84())[0]
    # Any coordinates fit a world-wide CRS. There, an extent under 2 m gives the mistake away.
    return not area.contains(lon, lat) or 0 < max(extent.width(), extent.height()) < 2
