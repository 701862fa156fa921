"""The aim “Shortest longest trip”: the p-center problem, for all demand that has a weight."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...i18n import tr
from ..figures import MAX_DISTANCE
from .base import Aim, describe_longer_trip

if TYPE_CHECKING:
    from ...core.analysis.change import Change
    from ..reading.study import Study


def _describe_change(study: Study, change: Change) -> str:
    if change.served > 0 and not change.gain > 0:  # Serving more demand is then the whole gain.
        return ""
    return tr("{amount} on the longest trip", amount=study.unit.format(change.gain))


SHORTEST_LONGEST_TRIP = Aim(
    label=lambda: tr("Shortest longest trip"),
    explain=lambda: tr(
        "The longest trip looks after the worst off, and among equal answers takes the least "
        "travel."
    ),
    build_objective=lambda core, _: core.LongestDistance(),
    headline=MAX_DISTANCE,
    series_figure=MAX_DISTANCE,
    describe_change=_describe_change,
    describe_harm=lambda study, harm: describe_longer_trip(
        study, tr("longest trip"), harm.gain, harm.served
    ),
)
