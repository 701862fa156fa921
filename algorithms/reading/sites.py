"""Reading facilities, candidates, proposed centers and competitors, and joining them as `Sites`."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain

import numpy as np
from qgis.core import QgsFeature, QgsFields

from ...core.arrays import Floats, Mask
from ...core.geometry.nearest import find_nearest
from ...core.model.sites import Sites, Status
from ...i18n import tr
from ..framework.refusal import build_refusal
from ..messages.wording import listed, quoted
from ..parameters.inputs import MatrixInput, SitesInput
from ..parameters.ranges import is_blank
from .context import Reading
from .demand import get_ids
from .layers.amounts import AmountReader
from .layers.ids import read_id
from .layers.sources import Source
from .layers.values import as_text
from .positions import find_positions
from .reprojection import convert_positions

YES = ("true", "t", "yes", "y", "1", "evet")
NO = ("false", "f", "no", "n", "0", "hayır", "hayir", "")  # Python lowers HAYIR to hayir.


@dataclass(frozen=True)
class SiteLayer:
    """A layer of facilities, candidates, proposed centers or competitors, in its own order.

    Attributes:
        layer_name: What messages call the layer, or None if it was left out.
        names: Each site's name, which may be empty.
        points: The positions in the core's space.
        xy: The positions in the demand layer's CRS. They are exact if this layer has that CRS too.
        capacities, costs, sizes, sales: Each site's own value, or NaN if it has none.
        kept: Which facilities may not close.
        identities: The ids by which a travel matrix refers to the sites.
        narrowed: Whether a filter, a selection or a limit leaves features out.
    """

    layer_name: str | None
    names: list[str]
    points: Floats
    xy: Floats
    capacities: Floats
    costs: Floats
    sizes: Floats
    sales: Floats
    kept: Mask
    identities: list[str]
    fields: QgsFields
    features: list[QgsFeature]
    narrowed: bool = False


def read_sites(wanted: SitesInput | None, reading: Reading) -> SiteLayer:
    """Read every site of a layer. One without a location is refused, never dropped."""
    spatial = reading.spatial
    if wanted is None:
        empty, none = np.empty((0, 3 if spatial.ground else 2)), np.empty(0)
        amounts = none, none, none, none
        return SiteLayer(None, [], empty, empty[:, :2], *amounts, none > 0, [], QgsFields(), [])
    source = reading.sources[wanted.parameter]
    name_column = source.column(wanted.name_field)
    every = chain.from_iterable(source.batches(None, reading.progress))
    features = [feature for feature in every if not source.is_empty_row(feature)]
    xy = find_positions(features, source.crs)
    unlocated = np.flatnonzero(np.isnan(xy).any(axis=1))
    if lost := [_describe(features[index], name_column) for index in unlocated]:
        raise source.build_refusal(
            "Layer “{layer}” has features without a location: {features}. Give them one, or "
            "filter them out if they are not meant to count.",
            features=listed(lost),
        )
    names = ["" if name_column is None else as_text(each[name_column]) for each in features]
    points = convert_positions(source, xy, get_ids(features), reading)
    if np.isnan(xy := spatial.transform(xy, source.crs, spatial.crs)).any():
        raise source.build_refusal(
            "Some features of layer “{layer}” lie outside what the demand layer's CRS can show. "
            "Check their coordinates, or reproject the demand to EPSG:4326."
        )
    return SiteLayer(
        layer_name=source.name,
        names=names,
        points=points,
        xy=xy,
        capacities=_read_amounts(source, features, wanted.capacity_field),
        costs=_read_amounts(source, features, wanted.cost_field),
        sizes=_read_amounts(source, features, wanted.size_field),
        sales=_read_amounts(source, features, wanted.sales_field),
        kept=_read_flags(source, features, wanted.keep_field),
        identities=[read_id(feature, name_column) for feature in features],
        fields=source.fields,
        features=features,
        narrowed=source.narrowed,
    )


def _read_amounts(source: Source, features: list[QgsFeature], field: str) -> Floats:
    """Read a field of amounts. A blank is NaN, and so is every value if no field is named."""
    if (column := source.column(field)) is None:
        return np.full(len(features), np.nan)
    reader = AmountReader(source)
    values = reader.read(features, column)
    reader.refuse_faults()
    return values


def _read_flags(source: Source, features: list[QgsFeature], field: str) -> Mask:
    """Read a field of yes and no. A blank is no, and so is every value if there is no field."""
    if (column := source.column(field)) is None:
        return np.zeros(len(features), bool)
    words = [as_text(feature[column]).strip().lower() for feature in features]
    if unclear := sorted(set(words) - {*YES, *NO}):
        raise source.build_refusal(
            "Field “{field}” of layer “{layer}” must hold true or false, or 1 or 0, but it has "
            "{values}. Correct those values.",
            field=source.fields.at(column).name(),
            values=quoted(unclear),
        )
    return np.array([word in YES for word in words], bool)


def _describe(feature: QgsFeature, name_column: int | None) -> str:
    """Describe a feature by its id, and by its name or else the first text that it holds."""
    values = [] if name_column is None else [feature[name_column]]
    values += [value for value in feature.attributes() if isinstance(value, str)]
    name = next((as_text(value) for value in values if not is_blank(value)), "")
    number = tr("feature {id}", id=feature.id())
    return f"“{name}” ({number})" if name else number


def build_sites(
    layers: list[SiteLayer], barred: list[Mask], reading: Reading, *, closing: bool
) -> Sites:
    """Build the sites from all layers but the competitors, with their capacities and opening costs.

    `barred` marks the candidates and the proposed centers that the areas rule out.
    """
    (fixed, candidates, proposed, _), inputs = layers, reading.inputs
    anywhere = inputs.candidates is None and not isinstance(inputs.travel, MatrixInput)
    sites = Sites.of(fixed.points, None if anywhere else candidates.points)
    if closing:
        sites = sites.with_status(np.flatnonzero(~fixed.kept), Status.CLOSABLE)
    default = np.inf if inputs.capacity is None else inputs.capacity
    candidate_capacities = np.nan_to_num(candidates.capacities, nan=default)
    opening = inputs.prices.opening if inputs.prices else None
    sites = sites.with_capacities(
        np.nan_to_num(fixed.capacities, nan=default),
        candidate_capacities if len(candidate_capacities) else default,
    )

    # A proposed center on a candidate site has that site's capacity and cost.
    capacities, costs = np.full((2, len(proposed.names)), np.nan)
    if candidates.names and proposed.names:
        site, apart = find_nearest(proposed.points, candidates.points)
        on_site = apart <= reading.spatial.space.resolution(candidates.points)
        capacities[on_site] = candidates.capacities[site[on_site]]
        costs[on_site] = candidates.costs[site[on_site]]
    if inputs.candidates is None or not inputs.candidates.cost_field:
        sites, costs = sites.with_opening_costs(opening or 0), np.zeros(len(costs))
    else:
        own = np.where(barred[0], 0, candidates.costs)  # A dropped site needs no cost.
        sites = sites.with_opening_costs(_complete_costs(candidates, own, opening))
        costs = _complete_costs(proposed, costs, opening)
    sites = sites.with_proposed(proposed.points, np.nan_to_num(capacities, nan=default), costs)
    return sites.with_barred(len(fixed.points) + np.flatnonzero(np.concatenate(barred)))


def _complete_costs(layer: SiteLayer, own: Floats, default: float | None) -> Floats:
    """Give sites without a cost the general one. If there is none, refuse: they are not free."""
    if default is None and np.isnan(own).any():
        raise build_refusal(
            "Some sites of layer “{layer}” have no opening cost: {names}. Give each one, or set "
            "“Cost of a new center” for those without.",
            layer=layer.layer_name,
            names=quoted([layer.identities[row] for row in np.flatnonzero(np.isnan(own))]),
        )
    return np.nan_to_num(own, nan=default or 0)
