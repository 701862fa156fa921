"""Reading the allowed and the excluded area, and testing given sites against them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from qgis.core import (
    QgsGeometry,
    QgsPoint,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsRectangle,
    QgsSpatialIndex,
)

from ....core.arrays import Floats, Mask
from ....core.progress import Progress
from ....i18n import tr
from ...inputs import Inputs
from ...wording import amount, quoted
from ..frame import Frame
from ..layers.sources import Source
from ..placing import placed
from ..sites import SiteLayer
from . import polygons as shapes


@dataclass(frozen=True)
class Area:
    """A layer's ground as valid polygons in its own CRS. Those of an allowed area are apart."""

    source: Source
    polygons: list[QgsGeometry]
    allowed: bool  # or else excluded

    def permits(self, xy: Floats, frame: Frame) -> Mask:
        """Whether a center may stand on each position in the frame's CRS. The border is out."""
        index, hit = QgsSpatialIndex(), np.zeros(len(xy), bool)
        for row, each in enumerate(self.polygons if len(xy) else []):
            index.addFeature(row, each.boundingBox())

        @cache
        def prepared(row: int) -> Any:
            engine = QgsGeometry.createGeometryEngine(self.polygons[row].constGet())
            engine.prepareGeometry()
            return engine.contains if self.allowed else engine.intersects

        crs = self.source.crs
        if np.isnan(own := frame.transform(xy, frame.crs, crs)).any():  # it stops at a failure
            own = np.vstack([frame.transform(each[None], frame.crs, crs) for each in xy])
        for turn in (0, -360, 360) if crs.isGeographic() else (0,):
            for site in np.flatnonzero(np.isfinite(own).all(axis=1)):
                x, y = (own[site] + (turn, 0)).tolist()
                near = index.intersects(QgsRectangle(x, y, x, y))
                hit[site] |= any(prepared(row)(QgsPoint(x, y)) for row in near)
        return hit == self.allowed


def read_areas(
    inputs: Inputs,
    sources: Mapping[str, Source],
    frame: Frame,
    feedback: QgsProcessingFeedback,
    progress: Progress,
) -> list[Area]:
    """The areas that were given and have any ground, the allowed one first."""
    areas = []
    for wanted, stretch in zip((inputs.allowed, inputs.excluded), progress.split(2)):
        if wanted is None:
            continue
        source, allowed = sources[wanted.parameter], wanted is inputs.allowed
        with explained([source]):
            polygons = _read(source, frame, stretch)
            polygons = shapes.dissolved(polygons, stretch.at(1)) if allowed else polygons
        if polygons:
            areas.append(Area(source, polygons, allowed))
        elif allowed:
            raise QgsProcessingException(
                tr(
                    "The allowed area “{layer}” has no polygons, so a new center has nowhere to "
                    "go. Check the layer, its filter and its selection.",
                    layer=source.name,
                )
            )
        else:
            feedback.pushWarning(
                tr("Layer “{layer}” has no polygons, so it excludes nothing.", layer=source.name)
            )
    return areas


def barred_sites(
    areas: list[Area], layers: list[SiteLayer], frame: Frame, feedback: QgsProcessingFeedback
) -> list[Mask]:
    """Which candidates and which proposed centers are where no new center may stand."""
    barred = [np.zeros(len(layer.xy), bool) for layer in layers]
    for area in areas:
        barred = [out | ~area.permits(layer.xy, frame) for out, layer in zip(barred, layers)]
    (candidates, proposed), (dropped, outside) = layers, barred
    if areas and len(dropped):
        feedback.pushInfo(
            tr(
                "Candidate sites of “{layer}” dropped for lying outside the allowed area or in "
                "the excluded one: {count} of {total}.",
                layer=candidates.layer_name,
                count=amount(np.count_nonzero(dropped)),
                total=amount(len(dropped)),
            )
        )
    if outside.any():
        feedback.pushWarning(
            tr(
                "Some proposed centers of “{layer}” lie outside the allowed area or in the "
                "excluded one: {names}. They are judged as given. The best plan keeps to the "
                "areas, so it may be worse.",
                layer=proposed.layer_name,
                names=quoted([proposed.identities[row] for row in np.flatnonzero(outside)]),
            )
        )
    return barred


def _read(source: Source, frame: Frame, progress: Progress) -> list[QgsGeometry]:
    polygons, corners, ids = [], [], []
    for batch in source.batches([], progress):
        for feature in batch:
            for each in shapes.polygons_in(feature.geometry()):
                if not np.isfinite(each.length()):
                    raise shapes.Unusable
                polygons += shapes.valid([each])
                corners.append((each.vertexAt(0).x(), each.vertexAt(0).y()))
                ids.append(feature.id())
    # For its refusals. Another CRS is reached by way of the ground.
    checking = replace(frame, ground=frame.ground or source.crs != frame.crs)
    placed(source, np.array(corners), np.array(ids), checking, progress.at(1))
    return polygons


@contextmanager
def explained(sources: list[Source]) -> Iterator[None]:
    try:
        yield
    except shapes.Unusable:
        raise QgsProcessingException(
            tr(
                "Some polygons of {layers} cannot be mended, or reach past what a CRS can show. "
                "Run “Fix geometries”, clip them to the study area, and reproject them to the "
                "demand's CRS.",
                layers=quoted([source.name for source in sources]),
            )
        ) from None
