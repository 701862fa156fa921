"""Joins the facilities, the candidates and the proposed centers into the core's `Sites`."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProcessingException

from ...core.arrays import Floats, Mask
from ...core.geometry.nearest import find_nearest
from ...core.model.sites import Sites, Status
from ...i18n import tr
from ..inputs import Inputs, MatrixInput
from ..wording import quoted
from .frame import Frame
from .sites import SiteLayer


def build_sites(
    inputs: Inputs, layers: list[SiteLayer], barred: list[Mask], frame: Frame, *, closing: bool
) -> Sites:
    """Build the sites from the three layers, with their capacities and opening costs.

    `barred` marks the candidates and the proposed centers that the areas rule out.
    """
    fixed, candidates, proposed = layers
    anywhere = inputs.candidates is None and not isinstance(inputs.travel, MatrixInput)
    sites = Sites.of(fixed.points, None if anywhere else candidates.points)
    if closing:
        sites = sites.with_status(np.flatnonzero(~fixed.kept), Status.CLOSABLE)
    default = np.inf if inputs.capacity is None else inputs.capacity
    candidate_capacities = _fill_gaps(candidates.capacities, default)
    opening = inputs.prices.opening if inputs.prices else None
    sites = sites.with_capacities(
        _fill_gaps(fixed.capacities, default),
        candidate_capacities if len(candidate_capacities) else default,
    )

    # A proposed center on a candidate site has that site's capacity and cost.
    capacities, costs = np.full((2, len(proposed.names)), np.nan)
    if candidates.names and proposed.names:
        site, apart = find_nearest(proposed.points, candidates.points)
        on_site = apart <= frame.space.resolution(candidates.points)
        capacities[on_site] = candidates.capacities[site[on_site]]
        costs[on_site] = candidates.costs[site[on_site]]
    if inputs.candidates is None or not inputs.candidates.cost_field:
        sites, costs = sites.with_opening_costs(opening or 0), np.zeros(len(costs))
    else:
        own = np.where(barred[0], 0, candidates.costs)  # a dropped site needs no cost
        sites = sites.with_opening_costs(_complete_costs(candidates, own, opening))
        costs = _complete_costs(proposed, costs, opening)
    sites = sites.with_proposed(proposed.points, _fill_gaps(capacities, default), costs)
    return sites.with_barred(len(fixed.points) + np.flatnonzero(np.concatenate(barred)))


def _fill_gaps(own: Floats, default: float) -> Floats:
    return np.where(np.isnan(own), default, own)


def _complete_costs(layer: SiteLayer, own: Floats, default: float | None) -> Floats:
    """Give sites without a cost the general one. If there is none, refuse: they are not free."""
    if default is None and np.isnan(own).any():
        raise QgsProcessingException(
            tr(
                "Some sites of layer “{layer}” have no opening cost: {names}. Give each one, or "
                "set “Cost of a new center” for those without.",
                layer=layer.layer_name,
                names=quoted([layer.identities[row] for row in np.flatnonzero(np.isnan(own))]),
            )
        )
    return _fill_gaps(own, default or 0)
