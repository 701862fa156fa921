"""Reading the demand layer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsProcessingException, QgsProcessingFeedback, QgsWkbTypes

from ...core.arrays import Floats, Ints, Mask
from ...core.progress import Progress
from ...i18n import tr
from ..questions import DemandInput
from ..wording import amount
from .identities import identity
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
    located: Mask  # which of all the features these are
    unlocated_weight: float
    id_column: int | None
    identities: list[str]  # of all the features, if a matrix needs them

    def key(self) -> Floats:
        """Columns that are equal only for features that the run treats alike."""
        return _key(self.xy, self.weights, list(compress(self.identities, self.located)))

    def key_of(self, features: list[QgsFeature]) -> Floats:
        """The same columns, for a second pass. NaN for a feature without a location."""
        xy = positions([feature.geometry() for feature in features], self.source.crs)
        weights = np.nan_to_num(_weights(features, self.source, self.weight_column))
        named = features if self.identities else []
        return _key(xy, weights, [identity(feature, self.id_column) for feature in named])


def read_demand(
    source: Source, wanted: DemandInput, feedback: QgsProcessingFeedback, progress: Progress
) -> DemandLayer:
    """One pass over the layer."""
    weight_field, id_column = wanted.weight_field, source.column(wanted.id_field or "")
    column = source.column(weight_field)
    parts, bad, shapes, identities = [], [], set(), []
    for batch in source.batches(
        [each for each in (column, id_column) if each is not None], progress
    ):
        if wanted.id_field is not None:
            identities += [identity(feature, id_column) for feature in batch]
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
    lost = float(np.nansum(weights[~located]))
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
    return DemandLayer(source, column, ids, xy, weights, located, lost, id_column, identities)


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


def _key(xy: Floats, weights: Floats, identities: list[str]) -> Floats:
    hashes = [np.array(list(map(hash, identities)), float)] if identities else []
    return np.column_stack([xy, weights, *hashes])


def _weights(features: list[QgsFeature], source: Source, column: int | None) -> Floats:
    return np.ones(len(features)) if column is None else amounts(features, column, source)
