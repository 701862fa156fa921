"""Reading the demand layer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import compress
from sys import intern
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsProcessingFeedback, QgsWkbTypes

from ...core.arrays import Floats, Ints, Mask
from ...core.progress import Progress
from ...i18n import tr
from ..messages.wording import amount
from ..parameters.inputs import DemandInput
from .layers.amounts import AmountReader, parse_amounts
from .layers.ids import read_id
from .layers.sources import Source
from .positions import find_positions, find_types, list_wkbs, measure_geometries
from .rasters import Raster


@dataclass(frozen=True)
class DemandLayer:
    """The demand features that have a location, as arrays. Their attributes stay in the source.

    Attributes:
        columns: The index of the weight field, and then that of the load field if one is named.
        located: For every feature of the layer, whether it has a location.
        unlocated_weights: The weights of the features that have none.
        groups: For every feature of the layer, its value in the group field, if one is named.
        identities: For every feature of the layer, its id in a travel matrix, if one is used.
        shapes: Each feature's WKB, which may be blank for a point. A layer of points has none.
        spans: The width and height of each of the `shapes`, or of each cell of a raster.
        raster: The raster whose inhabited cells the features are, if the demand is one.
    """

    source: Source
    wanted: DemandInput
    columns: list[int | None]
    ids: Ints
    xy: Floats
    weights: Floats
    loads: Floats | None
    located: Mask
    unlocated_weights: Floats
    groups: list[str]
    identities: list[str]
    shapes: list[bytes]
    spans: Floats
    raster: Raster | None = None

    @property
    def unlocated_weight(self) -> float:
        return float(self.unlocated_weights.sum())

    @property
    def spreads(self) -> bool:
        """Whether there are polygons, lines, multipoints or cells to spread the demand over."""
        return self.wanted.spread and self.has_extents

    @property
    def has_extents(self) -> bool:
        """Whether any feature is more than a point."""
        return bool(self.shapes or self.raster)

    def compute_fingerprints(self) -> Floats:
        """Return a fingerprint of each feature. Features with equal ones get equal results."""
        values = [self.weights] if self.loads is None else [self.weights, self.loads]
        identities = list(compress(self.identities, self.located))
        return self._stack_fingerprints(self.xy, values, self.shapes, self.spans, identities)

    def read_fingerprints(self, features: list[QgsFeature]) -> Floats:
        """Return the fingerprints of features that are read again, with NaN for no location."""
        id_column = self.source.column(self.wanted.id_field or "")
        values = [np.nan_to_num(_read_column(features, self.source, each)) for each in self.columns]
        identities = [read_id(each, id_column) for each in features] if self.identities else []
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
    parts, groups, identities, shapes, spans = [], [], [], [], []
    group_column = source.column(wanted.group_field)
    needed = [each for each in (*readers, id_column, group_column) if each is not None]
    for batch in source.batches(needed, progress, reuse_features=True):
        if wanted.id_field is not None:
            identities += [read_id(feature, id_column) for feature in batch]
        if group_column is not None:
            groups += [intern(read_id(feature, group_column)) for feature in batch]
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
        raise source.build_refusal(
            "Layer “{layer}” has no features with a location, so there is no demand to serve. "
            "Check its filter, its selection and its coordinates."
        )

    ids, xy, *amounts = (np.concatenate(column) for column in zip(*parts))
    located = ~(np.isnan(xy[:, 0]) | np.isnan(xy[:, 1]))
    # WKB is kept only from the first batch that has more than points, so pad for those before it.
    skipped = len(ids) - len(shapes) if shapes else 0
    shapes = list(compress([b""] * skipped + shapes, located))
    sizes = np.vstack([np.zeros((skipped, 2)), *spans])[located[: len(ids) if shapes else 0]]
    lost = np.nan_to_num(amounts[0][~located])
    if unlocated := int(np.count_nonzero(~located)):
        ids, xy, *amounts = (column[located] for column in (ids, xy, *amounts))
        tell = feedback.pushWarning if lost.any() else feedback.pushInfo
        tell(
            tr(
                "Features without a location in “{layer}”: {count}. They are kept, with no center.",
                layer=source.name,
                count=amount(unlocated),
            )
        )
    _check_amounts(amounts, wanted, source, feedback)
    amounts = [np.nan_to_num(each, copy=False) for each in amounts]
    return DemandLayer(
        source=replace(source, shape=_find_common_type(types, source.shape)),
        wanted=wanted,
        columns=columns,
        ids=ids,
        xy=xy,
        weights=amounts[0],
        loads=amounts[1] if wanted.load_field else None,
        located=located,
        unlocated_weights=lost,
        groups=groups,
        identities=identities,
        shapes=shapes,
        spans=sizes,
    )


def get_ids(features: list[QgsFeature]) -> Ints:
    return np.fromiter(map(QgsFeature.id, features), np.int64)


def _check_amounts(
    amounts: list[Floats], wanted: DemandInput, source: Source, feedback: QgsProcessingFeedback
) -> None:
    """Warn of NULL among the weights and any loads, and refuse a field that has nothing above 0."""
    weights, loads = amounts[0], amounts[-1]  # Without a load field, these are the same.
    if count := np.count_nonzero(np.isnan(weights)):
        feedback.pushWarning(
            tr(
                "Features with a NULL weight in field “{field}”: {count}. They count as 0.",
                field=wanted.weight_field,
                count=amount(count),
            )
        )
    if not (weights > 0).any():
        raise source.build_refusal(
            "Field “{field}” of layer “{layer}” is 0 or NULL for every feature, so there is no "
            "demand to serve. Choose another weight field, or none.",
            field=wanted.weight_field,
        )
    if not (loads > 0).any():
        raise source.build_refusal(
            "The load field “{field}” of layer “{layer}” is 0 or NULL for every feature, so no "
            "center would ever fill up. Choose another load field, or none to use the weights.",
            field=wanted.load_field,
        )
    if wanted.load_field and (count := np.count_nonzero(np.isnan(loads))):
        feedback.pushWarning(
            tr(
                "Features with a NULL load in field “{field}”: {count}. They use no capacity.",
                field=wanted.load_field,
                count=amount(count),
            )
        )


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
    values = [feature[column] for feature in features]
    return parse_amounts(values, decimal_comma=source.decimal_comma)
