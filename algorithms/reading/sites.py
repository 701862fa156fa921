"""Reading existing facilities and candidate sites."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.core import QgsFeature, QgsFields, QgsProcessingException

from ...core.arrays import Floats, Mask
from ...core.progress import Progress
from ...i18n import tr
from ..inputs import SitesInput
from ..parameters.ranges import is_blank
from ..wording import listed, quoted
from .layers.amounts import AmountReader
from .layers.identities import read_id
from .layers.sources import Source
from .layers.values import as_text
from .positions import find_positions
from .reprojection import convert_positions
from .spatial import SpatialContext

YES, NO = ("true", "t", "yes", "y", "1", "evet"), ("false", "f", "no", "n", "0", "hayır", "")


@dataclass(frozen=True)
class SiteLayer:
    """A layer of facilities, candidate sites or proposed centers, in the layer's own order."""

    layer_name: str | None  # It is None if the layer was left out.
    names: list[str]  # A site without a name has an empty one.
    points: Floats  # These are in the core's space.
    xy: Floats  # These are in the demand layer's CRS, and exact if the layer has that CRS too.
    capacities: Floats  # A site without a capacity of its own has NaN.
    costs: Floats  # A site without a cost of its own has NaN.
    kept: Mask  # These facilities may not close.
    identities: list[str]  # A travel matrix refers to the sites by these.
    fields: QgsFields
    features: list[QgsFeature]
    narrowed: bool = False  # Whether a filter, a selection or a limit leaves features out.


def build_empty_sites(spatial: SpatialContext) -> SiteLayer:
    """Return the empty layer that stands for one that was left out."""
    points, none = np.empty((0, 3 if spatial.ground else 2)), np.empty(0)
    return SiteLayer(None, [], points, points[:, :2], none, none, none > 0, [], QgsFields(), [])


def read_sites(
    source: Source, wanted: SitesInput, spatial: SpatialContext, progress: Progress
) -> SiteLayer:
    """Read every site of a layer. One without a location is refused, never dropped."""
    name_column = source.column(wanted.name_field)
    features = [
        feature
        for batch in source.batches(None, progress)
        for feature in batch
        if not source.is_empty_row(feature)
    ]
    xy = find_positions(features, source.crs)
    unlocated = np.flatnonzero(np.isnan(xy).any(axis=1))
    if lost := [_describe(features[index], name_column) for index in unlocated]:
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has features without a location: {features}. Give them one, or "
                "filter them out if they are not meant to count.",
                layer=source.name,
                features=listed(lost),
            )
        )
    capacities, costs = (
        _read_amounts(source, features, name) for name in (wanted.capacity_field, wanted.cost_field)
    )
    kept = _read_flags(features, source.column(wanted.keep_field), source)
    names = ["" if name_column is None else as_text(each[name_column]) for each in features]
    points = convert_positions(
        source, xy, np.array([each.id() for each in features]), spatial, progress
    )
    if np.isnan(in_demand_crs := spatial.transform(xy, source.crs, spatial.crs)).any():
        raise QgsProcessingException(
            tr(
                "Some features of layer “{layer}” lie outside what the demand layer's CRS can "
                "show. Check their coordinates, or reproject the demand to EPSG:4326.",
                layer=source.name,
            )
        )
    identities = [read_id(feature, name_column) for feature in features]
    return SiteLayer(
        source.name,
        names,
        points,
        in_demand_crs,
        capacities,
        costs,
        kept,
        identities,
        source.fields,
        features,
        source.narrowed,
    )


def _read_amounts(source: Source, features: list[QgsFeature], field: str) -> Floats:
    """Read a field of amounts. A blank is NaN, and so is every value if no field is named."""
    if (column := source.column(field)) is None:
        return np.full(len(features), np.nan)
    reader = AmountReader(source)
    values = reader.read(features, column)
    reader.refuse_faults()
    return values


def _read_flags(features: list[QgsFeature], column: int | None, source: Source) -> Mask:
    """Read a field of yes and no. A blank is no, and so is every value if there is no field."""
    if column is None:
        return np.zeros(len(features), bool)
    words = [as_text(feature.attribute(column)).strip().lower() for feature in features]
    if unclear := sorted(set(words) - {*YES, *NO}):
        raise QgsProcessingException(
            tr(
                "Field “{field}” of layer “{layer}” must hold true or false, or 1 or 0, but it "
                "has {values}. Correct those values.",
                field=source.fields.at(column).name(),
                layer=source.name,
                values=quoted(unclear),
            )
        )
    return np.array([word in YES for word in words], bool)


def _describe(feature: QgsFeature, name_column: int | None) -> str:
    """Describe a feature by its id, and by its name or else the first text that it holds."""
    values = [] if name_column is None else [feature[name_column]]
    values += [value for value in feature.attributes() if isinstance(value, str)]
    name = next((as_text(value) for value in values if not is_blank(value)), "")
    number = tr("feature {id}", id=feature.id())
    return f"“{name}” ({number})" if name else number
