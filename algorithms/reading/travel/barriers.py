"""Reading BARRIERS: lines and polygons that nobody may travel through."""

from __future__ import annotations

from qgis.core import QgsGeometry, QgsProcessingException

from ....core.arrays import Floats
from ....core.geometry.sampling import LINE, POINTS
from ....core.geometry.space import Region
from ....core.progress import Progress
from ....i18n import tr
from ..areas.layers import Area, read_polygons
from ..areas.region import build_region
from ..geometries import extract_parts
from ..layers.sources import Source
from ..polygons import Polygons, list_polygons
from ..spatial import SpatialContext, get_metre

LINE_BUFFER_METRES = 0.1  # Without a buffer, a barrier that ends on a road might not close it.


def read_open_ground(
    source: Source, spatial: SpatialContext, demand: Floats, progress: Progress
) -> Region | None:
    """Return the region outside the barriers, or None if there are none. See `build_region`."""
    width = LINE_BUFFER_METRES * get_metre(source.crs)

    def convert(geometry: QgsGeometry) -> Polygons:
        if geometry.constGet().dimension() == POINTS:
            raise QgsProcessingException(
                tr(
                    "Layer “{layer}” has points, but barriers must be lines or polygons. Run "
                    "“Buffer” on them, wide enough to cover the road, and use the result.",
                    layer=source.name,
                )
            )
        buffers = [line.buffer(width, 2) for line in extract_parts(geometry, LINE)]
        return [polygon for each in (geometry, *buffers) for polygon in list_polygons(each)]

    polygons = read_polygons(source, spatial, progress, convert)
    areas = [Area(source, polygons, allowed=False)] if polygons else []
    return build_region(areas, spatial, demand, progress)
