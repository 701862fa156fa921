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
from .frame import Frame
from .layers.amounts import AmountReader
from .layers.identities import identity
from .layers.sources import Source
from .layers.values import as_text
from .placing import placed
from .positions import positions

YES, NO = ("true", "t", "yes", "y", "1", "evet"), ("false", "f", "no", "n", "0", "hayır", "")


@dataclass(frozen=True)
class SiteLayer:
    """Named positions, in the order of their layer."""

    layer_name: str | None  # None if the layer was left out
    names: list[str]  # empty where a site has none
    points: Floats  # in the core's space
    xy: Floats  # in the demand layer's CRS; untouched if that is their own
    capacities: Floats  # NaN where a site has none of its own
    costs: Floats  # likewise
    kept: Mask  # which may not close
    identities: list[str]  # by which a matrix knows them
    fields: QgsFields
    features: list[QgsFeature]
    narrowed: bool = False


def no_sites(frame: Frame) -> SiteLayer:
    """What stands for a layer that was left out."""
    points, none = np.empty((0, 3 if frame.ground else 2)), np.empty(0)
    return SiteLayer(None, [], points, points[:, :2], none, none, none > 0, [], QgsFields(), [])


def read_sites(source: Source, wanted: SitesInput, frame: Frame, progress: Progress) -> SiteLayer:
    """Every site of a layer. One without a location is refused, never dropped."""
    name_column = source.column(wanted.name_field)
    features = [
        feature
        for batch in source.batches(None, progress)
        for feature in batch
        if not source.is_empty_row(feature)
    ]
    crs = source.crs
    xy = positions([feature.geometry() for feature in features], crs)
    if lost := [_title(features[row], name_column) for row in np.flatnonzero(np.isnan(xy).any(1))]:
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has features without a location: {features}. Give them one, or "
                "filter them out if they are not meant to count.",
                layer=source.name,
                features=listed(lost),
            )
        )
    capacities, costs = (
        _own(source, features, name) for name in (wanted.capacity_field, wanted.cost_field)
    )
    kept = _flags(features, source.column(wanted.keep_field), source)
    names = ["" if name_column is None else as_text(each[name_column]) for each in features]
    points = placed(source, xy, np.array([each.id() for each in features]), frame, progress.at(1))
    if np.isnan(shown := frame.transform(xy, crs, frame.crs)).any():
        raise QgsProcessingException(
            tr(
                "Some features of layer “{layer}” lie outside what the demand layer's CRS can "
                "show. Check their coordinates, or reproject the demand to EPSG:4326.",
                layer=source.name,
            )
        )
    identities = [identity(feature, name_column) for feature in features]
    return SiteLayer(
        source.name,
        names,
        points,
        shown,
        capacities,
        costs,
        kept,
        identities,
        source.fields,
        features,
        source.narrowed,
    )


def _own(source: Source, features: list[QgsFeature], field: str) -> Floats:
    if (column := source.column(field)) is None:
        return np.full(len(features), np.nan)
    reader = AmountReader(source)
    values = reader.read(features, column)
    reader.refuse_faults()
    return values


def _flags(features: list[QgsFeature], column: int | None, source: Source) -> Mask:
    """A field as yes or no. Blank is no, and so is all without a field."""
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


def _title(feature: QgsFeature, name_column: int | None) -> str:
    """The feature's id, with its name or else the first text that it holds."""
    values = [] if name_column is None else [feature[name_column]]
    values += [value for value in feature.attributes() if isinstance(value, str)]
    name = next((as_text(value) for value in values if not is_blank(value)), "")
    number = tr("feature {id}", id=feature.id())
    return f"“{name}” ({number})" if name else number
