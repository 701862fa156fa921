"""Reading the demand layer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from qgis.core import (
    QgsFeature,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsWkbTypes,
)

from ...core.arrays import Floats, Ints, Mask
from ...core.progress import Progress
from ...i18n import tr
from ..inputs import DemandInput
from ..wording import amount
from .layers.amounts import AmountReader
from .layers.identities import identity
from .layers.sources import Source
from .layers.values import amounts
from .positions import as_wkb, extents_in, positions, types_in


@dataclass(frozen=True)
class DemandLayer:
    """The features that have a location. Their attributes stay in the source."""

    source: Source
    columns: list[int | None]  # of the weight, and of the load if that is apart
    ids: Ints
    xy: Floats
    weights: Floats
    loads: Floats | None
    located: Mask  # which of all the features these are
    unlocated_weight: float
    id_column: int | None
    identities: list[str]  # of all the features, if a matrix needs them
    shapes: list[bytes]  # as WKB, where a point may be left blank; empty if all are points
    spans: Floats  # the width and height of each of those

    def traits(self) -> Floats:
        """Columns that are equal only for features that the run treats alike."""
        values = [self.weights] if self.loads is None else [self.weights, self.loads]
        values += [_digests(self.shapes, self.spans)] if self.shapes else []
        return _traits(self.xy, values, list(compress(self.identities, self.located)))

    def traits_of(self, features: list[QgsFeature]) -> Floats:
        """The same columns, for a second pass. NaN for a feature without a location."""
        values = [np.nan_to_num(_amounts(features, self.source, each)) for each in self.columns]
        named = features if self.identities else []
        identities = [identity(feature, self.id_column) for feature in named]
        wkbs = as_wkb(map(QgsFeature.geometry, features))
        extents = extents_in(wkbs, self.source.crs)
        values += [_digests(wkbs, extents[:, 2:])] if self.shapes else []
        return _traits(extents[:, :2], values, identities)

    def positions_of(self, features: list[QgsFeature]) -> Floats:
        """As they were read."""
        return positions(map(QgsFeature.geometry, features), self.source.crs)


def read_demand(
    source: Source, wanted: DemandInput, feedback: QgsProcessingFeedback, progress: Progress
) -> DemandLayer:
    """One pass over the layer."""
    fields = [wanted.weight_field, *filter(None, [wanted.load_field])]
    columns, id_column = list(map(source.column, fields)), source.column(wanted.id_field or "")
    readers = {column: AmountReader(source) for column in columns if column is not None}
    types: set[Any] = set()
    parts, identities, shapes, spans = [], [], [], []
    needed = [*readers] if id_column is None else [*readers, id_column]
    for batch in source.batches(needed, progress, fleeting=True):
        if wanted.id_field is not None:
            identities += [identity(feature, id_column) for feature in batch]
        wkbs = as_wkb(map(QgsFeature.geometry, batch))
        types |= types_in(wkbs)
        values = {column: reader.read(batch, column) for column, reader in readers.items()}
        counts = [np.ones(len(batch)) if each is None else values[each] for each in columns]
        extents = extents_in(wkbs, source.crs)
        parts.append((ids_of(batch), extents[:, :2].copy(), *counts))
        if _has_extent(types):
            shapes += wkbs
            spans.append(extents[:, 2:])
    for reader in readers.values():
        reader.refuse_faults()
    if all(np.isnan(part[1]).any(axis=1).all() for part in parts):
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has no features with a location, so there is no demand to serve. "
                "Check its filter, its selection and its coordinates.",
                layer=source.name,
            )
        )

    ids, xy, *read = (np.concatenate(column) for column in zip(*parts))
    located = ~(np.isnan(xy[:, 0]) | np.isnan(xy[:, 1]))
    points = len(ids) - len(shapes) if shapes else 0  # those read before the first shape
    shapes = list(compress([b""] * points + shapes, located))
    sizes = np.vstack([np.zeros((points, 2)), *spans])[located[: len(ids) if shapes else 0]]
    lost = float(np.nansum(read[0][~located]))
    if unlocated := int(np.count_nonzero(~located)):
        ids, xy, *read = (column[located] for column in (ids, xy, *read))
        feedback.pushWarning(
            tr(
                "Features without a location in “{layer}”: {count}. They are kept, with no center.",
                layer=source.name,
                count=amount(unlocated),
            )
        )
    weights = _checked_weights(read[0], wanted.weight_field, source, feedback)
    loads = _checked_loads(read[1], wanted.load_field, source, feedback) if read[1:] else None
    source = replace(source, shape=_type_for(types, source.shape))
    return DemandLayer(
        source,
        columns,
        ids,
        xy,
        weights,
        loads,
        located,
        lost,
        id_column,
        identities,
        shapes,
        sizes,
    )


def ids_of(features: list[QgsFeature]) -> Ints:
    """QGIS's feature ids."""
    return np.fromiter(map(QgsFeature.id, features), np.int64)


def _checked_weights(
    values: Floats, field: str, source: Source, feedback: QgsProcessingFeedback
) -> Floats:
    """The weights, with NULL as 0."""
    if blank := int(np.count_nonzero(np.isnan(values))):
        values = np.nan_to_num(values)
        feedback.pushWarning(
            tr(
                "Features with a NULL weight in field “{field}”: {count}. They count as 0.",
                field=field,
                count=amount(blank),
            )
        )
    if not values.any():
        raise QgsProcessingException(
            tr(
                "Field “{field}” of layer “{layer}” is 0 or NULL for every feature, so there is "
                "no demand to serve. Choose another weight field, or none.",
                field=field,
                layer=source.name,
            )
        )
    return values


def _checked_loads(
    values: Floats, field: str, source: Source, feedback: QgsProcessingFeedback
) -> Floats:
    """The loads, with NULL as 0."""
    loads = np.nan_to_num(values)
    if not loads.any():
        raise QgsProcessingException(
            tr(
                "The load field “{field}” of layer “{layer}” is 0 or NULL for every feature, so "
                "no center would ever fill up. Choose another load field, or none to use the "
                "weights.",
                field=field,
                layer=source.name,
            )
        )
    if blank := int(np.count_nonzero(np.isnan(values))):
        feedback.pushWarning(
            tr(
                "Features with a NULL load in field “{field}”: {count}. They use no capacity.",
                field=field,
                count=amount(blank),
            )
        )
    return loads


def _has_extent(types: set[Any]) -> bool:
    """Whether any of these WKB types is more than a point."""
    bare = (QgsWkbTypes.Type.Point, QgsWkbTypes.Type.Unknown)  # the latter is a missing geometry
    return any(QgsWkbTypes.flatType(each) not in bare for each in types)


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


def _traits(xy: Floats, values: list[Floats], identities: list[str]) -> Floats:
    hashes = [np.array(list(map(hash, identities)), float)] if identities else []
    return np.column_stack([xy, *values, *hashes])


def _digests(shapes: list[bytes], spans: Floats) -> Floats:
    """Rings around one middle share their centroid, but not their trips."""
    return np.where(spans.any(axis=1), np.array(list(map(hash, shapes)), float), 0)


def _amounts(features: list[QgsFeature], source: Source, column: int | None) -> Floats:
    if column is None:
        return np.ones(len(features))
    cells = [feature.attribute(column) for feature in features]
    return amounts(cells, decimal_comma=source.decimal_comma)
