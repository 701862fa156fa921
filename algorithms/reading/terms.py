"""The terms of a problem, from the layers and the parameters: its objective and its sites."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProcessingException

from ...core.arrays import Floats, Mask
from ...core.geometry.nearest import nearest
from ...core.model.sites import Sites, Status
from ...core.objectives import base, coverage, longest_trip, squared_distance, total_distance
from ...i18n import tr
from ..questions import Aim, Inputs, MatrixInput
from ..wording import quoted
from .frame import Frame
from .sites import SiteLayer


def objective_of(inputs: Inputs) -> base.Objective:
    """The core's objective for the aim."""
    return {
        Aim.TOTAL: total_distance.TOTAL_DISTANCE,
        Aim.SQUARED: squared_distance.SQUARED_DISTANCE,
        Aim.COVERED: coverage.CoveredDemand(inputs.service_distance or 0),
        Aim.LONGEST: longest_trip.LONGEST_DISTANCE,
    }[inputs.aim]


def sites_of(
    inputs: Inputs, layers: list[SiteLayer], barred: list[Mask], frame: Frame, *, closing: bool
) -> Sites:
    """From the facilities, candidates and proposed centers. Of the last two some are `barred`."""
    fixed, candidates, proposed = layers
    anywhere = inputs.candidates is None and not isinstance(inputs.travel, MatrixInput)
    sites = Sites.of(fixed.points, None if anywhere else candidates.points)
    if closing:
        sites = sites.with_status(np.flatnonzero(~fixed.kept), Status.CLOSABLE)
    general = np.inf if inputs.capacity is None else inputs.capacity
    held = _filled(candidates.capacities, general)
    opening = inputs.money.opening if inputs.money else None
    sites = sites.with_capacities(
        _filled(fixed.capacities, general), held if len(held) else general
    )

    # A proposed center on a candidate site has that site's capacity and cost.
    capacities, costs = np.full((2, len(proposed.names)), np.nan)
    if candidates.names and proposed.names:
        site, apart = nearest(proposed.points, candidates.points)
        on_site = apart <= frame.space.resolution(candidates.points)
        capacities[on_site] = candidates.capacities[site[on_site]]
        costs[on_site] = candidates.costs[site[on_site]]
    if inputs.candidates is None or not inputs.candidates.cost_field:
        sites, costs = sites.with_opening_costs(opening or 0), np.zeros(len(costs))
    else:
        own = np.where(barred[0], 0, candidates.costs)  # a dropped site needs no cost
        sites = sites.with_opening_costs(_costs(candidates, own, opening))
        costs = _costs(proposed, costs, opening)
    sites = sites.with_proposed(proposed.points, _filled(capacities, general), costs)
    return sites.with_barred(len(fixed.points) + np.flatnonzero(np.concatenate(barred)))


def _filled(own: Floats, general: float) -> Floats:
    return np.where(np.isnan(own), general, own)


def _costs(layer: SiteLayer, own: Floats, general: float | None) -> Floats:
    """A site without a cost must not pass for a free one."""
    if general is None and np.isnan(own).any():
        raise QgsProcessingException(
            tr(
                "Some sites of layer “{layer}” have no opening cost: {names}. Give each one, or "
                "set “Cost of a new center” for those without.",
                layer=layer.layer_name,
                names=quoted([layer.identities[row] for row in np.flatnonzero(np.isnan(own))]),
            )
        )
    return _filled(own, general or 0)
