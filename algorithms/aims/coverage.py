"""The aim “Most demand covered”, which maximizes the weight within the service distance."""

from __future__ import annotations

from ...i18n import tr
from ..figures import COVERED
from ..wording import amount, weight
from .base import Aim


def _check_distance(distance: float | None) -> str:
    if distance is None:
        return tr("To cover the most demand, give the service distance within which it counts.")
    return ""


MOST_DEMAND_COVERED = Aim(
    label=lambda: tr("Most demand covered"),
    explain=lambda: tr(
        "Coverage counts the demand within the service distance, and among equal answers takes "
        "the least travel."
    ),
    check_distance=_check_distance,
    build_objective=lambda core, distance: core.CoveredDemand(distance),
    headline=COVERED,
    describe_change=lambda _, change: tr("{amount} of covered demand", amount=amount(change.gain)),
    describe_harm=lambda _, harm: tr(
        "Closing it lowers the covered demand by {demand}.", demand=weight(harm.gain)
    ),
)
