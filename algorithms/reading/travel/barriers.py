"""Reading BARRIERS: lines and polygons that nobody may travel through."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from qgis.core import QgsGeometry, QgsProcessingException, QgsUnitTypes

from ....core.arrays import Floats
from ....core.geometry.regions import Region
from ....core.progress import Progress
from ....i18n import tr
from ..areas import polygons as shapes
from ..areas.layers import Area, explained
from ..areas.region import region_of
from ..frame import Frame
from ..geometries import flat
from ..layers.sources import Source
from ..placing import placed

LINE_MARGIN_METRES = 0.1  # on each side, so that a line which ends on a road still closes it


def read_open_ground(
    source: Source, frame: Frame, demand: Floats, progress: Progress
) -> Region | None:
    """All the ground but the barriers, for demand at these positions. None if there are none."""
    metres = QgsUnitTypes.DistanceUnit.DistanceMeters
    margin = LINE_MARGIN_METRES * QgsUnitTypes.fromUnitToUnitFactor(metres, source.crs.mapUnits())
    polygons, corners, ids = [], [], []
    with explained([source]):
        for batch in source.batches([], progress.part(0, 0.5)):
            for feature in batch:
                for each in _to_polygons(feature.geometry(), margin, source.name):
                    polygons.append(each)
                    corners.append((each.vertexAt(0).x(), each.vertexAt(0).y()))
                    ids.append(feature.id())
    if not polygons:
        return None
    # Placing a corner of each refuses a layer whose CRS is wrong.
    checking = replace(frame, ground=frame.ground or source.crs != frame.crs)
    placed(source, np.array(corners), np.array(ids), checking, progress.at(0.5))
    return region_of([Area(source, polygons, allowed=False)], frame, demand, progress.part(0.5, 1))


def _to_polygons(geometry: QgsGeometry, margin: float, layer: str) -> list[QgsGeometry]:
    """A barrier's polygons, and a thin one around each of its lines."""
    if geometry.isEmpty():
        return []
    if not np.isfinite(geometry.length()):
        raise shapes.Unusable
    if geometry.constGet().dimension() == 0:
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has points, but barriers must be lines or polygons. Run “Buffer” "
                "on them, wide enough to cover the road, and use the result.",
                layer=layer,
            )
        )
    lines = (flat(part) for part in geometry.constParts() if part.dimension() == 1)
    ground = [geometry, *(shapes.checked(line.buffer(margin, 2)) for line in lines)]
    return shapes.valid(polygon for each in ground for polygon in shapes.polygons_in(each))
