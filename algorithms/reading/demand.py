"""Reading the demand layer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsProcessingException, QgsProcessingFeedback, QgsWkbTypes

from ...core.arrays import Floats, Ints
from ...core.progress import Progress
from ...i18n import tr
from ..wording import amount
from .positions import positions
from .sources import Source
from .values import amounts, faults, refuse_faults


@dataclass(frozen=True)
class DemandLayer:
    """The features that have a location. Their attributes stay in the source."""

    source: Source
    weight_column: int | None
    ids: Ints
    xy: Floats
    weights: Floats
    unlocated: int

    def parse(self, features: list[QgsFeature]) -> tuple[Floats, Floats]:
        """Positions and weights exactly as they were read, for a second pass."""
        xy = positions([feature.geometry() for feature in features], self.source.crs)
        return xy, np.nan_to_num(_weights(features, self.source, self.weight_column))


def read_demand(
    source: Source, weight_field: str, feedback: QgsProcessingFeedback, progress: Progress
) -> DemandLayer:
    """One pass over the layer."""
    column = source.column(weight_field)
    parts, bad, shapes = [], [], set()
    for batch in source.batches([] if column is None else [column], progress):
        geometries = [feature.geometry() for feature in batch]
        xy, weights = positions(geometries, source.crs), _weights(batch, source, column)
        parts.append((np.array([feature.id() for feature in batch]), xy, weights))
        shapes |= {geometry.wkbType() for geometry in geometries}
        if column is not None:
            bad += faults(batch, column, weights)
    if column is not None:
        refuse_faults(source, column, bad)
    if all(np.isnan(xy).any(axis=1).all() for _, xy, _ in parts):
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has no features with a location, so there is no demand to serve. "
                "Check its filter, its selection and its coordinates.",
                layer=source.name,
            )
        )

    ids, xy, weights = (np.concatenate(column) for column in zip(*parts))
    located = ~(np.isnan(xy[:, 0]) | np.isnan(xy[:, 1]))
    if unlocated := int(np.count_nonzero(~located)):
        ids, xy, weights = ids[located], xy[located], weights[located]
        feedback.pushWarning(
            tr(
                "Features without a location in “{layer}”: {count}. They are kept, with no center.",
                layer=source.name,
                count=amount(unlocated),
            )
        )
    if blank := int(np.count_nonzero(np.isnan(weights))):
        weights = np.nan_to_num(weights)
        feedback.pushWarning(
            tr(
                "Features with a NULL weight in field “{field}”: {count}. They count as 0.",
                field=weight_field,
                count=amount(blank),
            )
        )
    if not weights.any():
        raise QgsProcessingException(
            tr(
                "Field “{field}” of layer “{layer}” is 0 or NULL for every feature, so there is "
                "no demand to serve. Choose another weight field, or none.",
                field=weight_field,
                layer=source.name,
            )
        )
    source = replace(source, shape=_type_for(shapes, source.shape))
    return DemandLayer(source, column, ids, xy, weights, unlocated)


def _type_for(shapes: set[Any], declared: Any) -> Any:
    """A WKB type that holds all the shapes. QGIS types a GeoJSON or KML layer by its first."""
    shapes = shapes - {QgsWkbTypes.Type.Unknown}  # the type of a missing geometry
    if shapes <= {declared}:
        return declared
    if len({QgsWkbTypes.geometryType(shape) for shape in shapes}) > 1:
        return QgsWkbTypes.Type.Unknown
    common = QgsWkbTypes.flatType(next(iter(shapes)))
    for has, add in (
        (QgsWkbTypes.isCurvedType, QgsWkbTypes.curveType),
        (QgsWkbTypes.isMultiType, QgsWkbTypes.multiType),
        (QgsWkbTypes.hasZ, QgsWkbTypes.addZ),
        (QgsWkbTypes.hasM, QgsWkbTypes.addM),
    ):
        if any(map(has, shapes)):
            common = add(common)
    return common


def _weights(features: list[QgsFeature], source: Source, column: int | None) -> Floats:
    return np.ones(len(features)) if column is None else amounts(features, column, source)
