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
from .layers.identities import read_id
from .layers.sources import Source
from .layers.values import parse_amounts
from .positions import find_positions, find_types, list_wkbs, measure_geometries


@dataclass(frozen=True)
class DemandLayer:
    """The demand features that have a location, as arrays. Their attributes stay in the source."""

    source: Source
    columns: list[int | None]  # The index of the weight field, then of the load field if named.
    ids: Ints
    xy: Floats
    weights: Floats
    loads: Floats | None
    located: Mask  # For every feature of the layer, whether it has a location.
    unlocated_weight: float
    id_column: int | None
    identities: list[str]  # For every feature of the layer, its id in a travel matrix, if any.
    shapes: list[bytes]  # The WKB, which may be blank for a point. A layer of points has none.
    spans: Floats  # The width and height of each of the `shapes`.

    def compute_fingerprints(self) -> Floats:
        """Return a fingerprint of each feature. Features with equal ones get equal results."""
        values = [self.weights] if self.loads is None else [self.weights, self.loads]
        identities = list(compress(self.identities, self.located))
        return self._stack_fingerprints(self.xy, values, self.shapes, self.spans, identities)

    def read_fingerprints(self, features: list[QgsFeature]) -> Floats:
        """Return the fingerprints of features that are read again, with NaN for no location."""
        values = [np.nan_to_num(_read_column(features, self.source, each)) for each in self.columns]
        named = features if self.identities else []
        identities = [read_id(feature, self.id_column) for feature in named]
        wkbs = list_wkbs(features)
        xy, spans = np.hsplit(measure_geometries(wkbs, self.source.crs), 2)
        return self._stack_fingerprints(xy, values, wkbs, spans, identities)

    def read_positions(self, features: list[QgsFeature]) -> Floats:
        """Return the positions of features that are read again, to compare with `xy`."""
        return find_positions(features, self.source.crs)

    def _stack_fingerprints(
        self, xy: Floats, values: list[Floats], wkbs: list[bytes], spans: Floats, names: list[str]
    ) -> Floats:
        columns = [xy, *values]
        if self.shapes:  # Concentric rings share their centroid, but not their trips.
            columns.append(np.where(spans.any(axis=1), np.array(list(map(hash, wkbs)), float), 0))
        if names:
            columns.append(np.array(list(map(hash, names)), float))
        return np.column_stack(columns)


def read_demand(
    source: Source, wanted: DemandInput, feedback: QgsProcessingFeedback, progress: Progress
) -> DemandLayer:
    """Read the positions, weights and loads in one pass over the layer, and check them."""
    fields = [wanted.weight_field, *filter(None, [wanted.load_field])]
    columns, id_column = list(map(source.column, fields)), source.column(wanted.id_field or "")
    readers = {column: AmountReader(source) for column in columns if column is not None}
    types: set[Any] = set()
    parts, identities, shapes, spans = [], [], [], []
    needed = [*readers] if id_column is None else [*readers, id_column]
    for batch in source.batches(needed, progress, reuse_features=True):
        if wanted.id_field is not None:
            identities += [read_id(feature, id_column) for feature in batch]
        wkbs = list_wkbs(batch)
        types |= find_types(wkbs)
        values = {column: reader.read(batch, column) for column, reader in readers.items()}
        counts = [np.ones(len(batch)) if each is None else values[each] for each in columns]
        extents = measure_geometries(wkbs, source.crs)
        parts.append((get_ids(batch), extents[:, :2].copy(), *counts))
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
    # WKB is kept only from the first batch that has more than points, so pad for those before it.
    skipped = len(ids) - len(shapes) if shapes else 0
    shapes = list(compress([b""] * skipped + shapes, located))
    sizes = np.vstack([np.zeros((skipped, 2)), *spans])[located[: len(ids) if shapes else 0]]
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
    weights = _check_weights(read[0], wanted.weight_field, source, feedback)
    loads = _check_loads(read[1], wanted.load_field, source, feedback) if read[1:] else None
    source = replace(source, shape=_find_common_type(types, source.shape))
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


def get_ids(features: list[QgsFeature]) -> Ints:
    """Return the ids that QGIS gives the features."""
    return np.fromiter(map(QgsFeature.id, features), np.int64)


def _check_weights(
    values: Floats, field: str, source: Source, feedback: QgsProcessingFeedback
) -> Floats:
    """Return the weights with NULL as 0, and refuse them if all are 0."""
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


def _check_loads(
    values: Floats, field: str, source: Source, feedback: QgsProcessingFeedback
) -> Floats:
    """Return the loads with NULL as 0, and refuse them if all are 0."""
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
    """Tell whether any of these WKB types is more than a point or a missing geometry (Unknown)."""
    bare = (QgsWkbTypes.Type.Point, QgsWkbTypes.Type.Unknown)
    return any(QgsWkbTypes.flatType(each) not in bare for each in types)


def _find_common_type(types: set[Any], declared: Any) -> Any:
    """Find a WKB type that holds all these. QGIS types a GeoJSON or KML by its first feature."""
    types = types - {QgsWkbTypes.Type.Unknown}  # A missing geometry has this type.
    if types <= {declared}:
        return declared
    if len(set(map(QgsWkbTypes.geometryType, types))) > 1:
        return QgsWkbTypes.Type.Unknown
    common = QgsWkbTypes.flatType(next(iter(types)))
    for has, add in (
        (QgsWkbTypes.isCurvedType, QgsWkbTypes.curveType),
        (QgsWkbTypes.isMultiType, QgsWkbTypes.multiType),
        (QgsWkbTypes.hasZ, QgsWkbTypes.addZ),
        (QgsWkbTypes.hasM, QgsWkbTypes.addM),
    ):
        if any(map(has, types)):
            common = add(common)
    return common


def _read_column(features: list[QgsFeature], source: Source, column: int | None) -> Floats:
    if column is None:
        return np.ones(len(features))
    values = [feature.attribute(column) for feature in features]
    return parse_amounts(values, decimal_comma=source.decimal_comma)
