"""Reading the allowed and the excluded area, and testing given sites against them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from qgis.core import QgsGeometry, QgsPoint, QgsRectangle, QgsSpatialIndex

from ....core.arrays import Floats, Mask
from ....i18n import tr
from ...framework.refusal import build_refusal
from ...messages.wording import amount, quoted
from ..antimeridian import list_shifts
from ..context import Reading
from ..layers.sources import Source
from ..polygons import GeometryError, Polygons, dissolve, list_polygons, list_repaired
from ..reprojection import convert_positions
from ..sites import SiteLayer
from ..spatial import SpatialContext


@dataclass(frozen=True)
class Area:
    """The valid polygons of a layer, in its own CRS. Those of an allowed area are dissolved."""

    source: Source
    polygons: Polygons
    allowed: bool  # If so, new centers must stay inside the polygons, and otherwise out of them.

    def permits(self, xy: Floats, spatial: SpatialContext) -> Mask:
        """Mark the positions in the demand's CRS where a center may stand. The border is out."""
        index, inside = QgsSpatialIndex(), np.zeros(len(xy), bool)
        for number, each in enumerate(self.polygons if len(xy) else []):
            index.addFeature(number, each.boundingBox())

        @cache
        def prepare_test(number: int) -> Any:
            engine = QgsGeometry.createGeometryEngine(self.polygons[number].constGet())
            engine.prepareGeometry()
            return engine.contains if self.allowed else engine.intersects

        crs = self.source.crs
        moved = spatial.transform(xy, spatial.crs, crs, past_failures=True)
        for shift in list_shifts(crs):
            for site in np.flatnonzero(np.isfinite(moved).all(axis=1)):
                x, y = (moved[site] + (shift, 0)).tolist()
                near = index.intersects(QgsRectangle(x, y, x, y))
                inside[site] |= any(prepare_test(number)(QgsPoint(x, y)) for number in near)
        return inside == self.allowed


def read_areas(reading: Reading) -> list[Area]:
    """Read the areas that were given and have polygons, the allowed one first."""
    inputs, areas = reading.inputs, []
    for wanted in filter(None, (inputs.allowed, inputs.excluded)):
        source, allowed = reading.sources[wanted.parameter], wanted is inputs.allowed
        polygons = read_polygons(source, reading, list_polygons)
        with refuse_geometry_errors([source]):
            polygons = dissolve(polygons, reading.progress) if allowed else polygons
        if polygons:
            areas.append(Area(source, polygons, allowed))
        elif allowed:
            raise source.build_refusal(
                "The allowed area “{layer}” has no polygons, so a new center has nowhere to go. "
                "Check the layer, its filter and its selection."
            )
        else:
            reading.feedback.pushWarning(
                tr("Layer “{layer}” has no polygons, so it excludes nothing.", layer=source.name)
            )
    return areas


def find_barred_sites(areas: list[Area], layers: list[SiteLayer], reading: Reading) -> list[Mask]:
    """Mark the candidates and the proposed centers that lie where no new center may stand."""
    candidates, proposed = layers
    dropped, outside = barred = [np.zeros(len(layer.xy), bool) for layer in layers]
    for area, (is_barred, layer) in product(areas, zip(barred, layers)):
        is_barred |= ~area.permits(layer.xy, reading.spatial)
    if areas and len(dropped):
        reading.feedback.pushInfo(
            tr(
                "Candidate sites of “{layer}” dropped for lying outside the allowed area or in "
                "the excluded one: {count} of {total}.",
                layer=candidates.layer_name,
                count=amount(np.count_nonzero(dropped)),
                total=amount(len(dropped)),
            )
        )
    if outside.any():
        reading.feedback.pushWarning(
            tr(
                "Some proposed centers of “{layer}” lie outside the allowed area or in the "
                "excluded one: {names}. They are judged as given. The best plan keeps to the "
                "areas, so it may be worse.",
                layer=proposed.layer_name,
                names=quoted([proposed.identities[row] for row in np.flatnonzero(outside)]),
            )
        )
    return barred


def read_polygons(
    source: Source, reading: Reading, convert: Callable[[QgsGeometry], Polygons]
) -> Polygons:
    """Read and repair the polygons that `convert` makes of each geometry in a layer."""
    polygons, given, ids = [], [], []
    with refuse_geometry_errors([source]):
        for batch in source.batches([], reading.progress):
            for feature in batch:
                if (geometry := feature.geometry()).isEmpty():
                    continue
                if not np.isfinite(geometry.length()):
                    raise GeometryError
                for each in convert(geometry):
                    polygons += list_repaired(each)
                    given.append(each)
                    ids.append(feature.id())
    check_polygons_crs(source, given, ids, reading)
    return polygons


def check_polygons_crs(
    source: Source, polygons: Polygons, ids: list[int], reading: Reading
) -> None:
    """Refuse a wrong CRS, by converting one corner of each polygon."""
    spatial = reading.spatial
    corners = [(corner.x(), corner.y()) for corner in (each.vertexAt(0) for each in polygons)]
    # A layer in another CRS than the demand's is reprojected through WGS 84, so it is checked as if
    # for the ellipsoid.
    checking = replace(spatial, ground=spatial.ground or source.crs != spatial.crs)
    convert_positions(source, np.array(corners), np.array(ids), replace(reading, spatial=checking))


@contextmanager
def refuse_geometry_errors(sources: list[Source]) -> Iterator[None]:
    """Turn a `GeometryError` into a message that names these layers."""
    try:
        yield
    except GeometryError:
        raise build_refusal(
            "Some polygons of {layers} cannot be mended, or reach past what a CRS can show. Run "
            "“Fix geometries”, clip them to the study area, and reproject them to the demand's "
            "CRS.",
            layers=quoted([source.name for source in sources]),
        ) from None
