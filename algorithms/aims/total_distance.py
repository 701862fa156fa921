"""The aim “Least total distance”: the p-median problem among sites, and Weber's anywhere.

It minimizes the sum of weight × trip. Nobody can picture that sum, so its gains and harms are
worded as changes of the mean.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...i18n import tr
from ..figures import MEAN_DISTANCE
from .base import Aim, describe_longer_trip

if TYPE_CHECKING:
    from ...core.analysis.change import Change
    from ..reading.study import Study


def _describe_change(study: Study, change: Change) -> str:
    # If more demand is served, that is the gain, and the trips of the rest may even grow.
    if change.served > 0 and not change.shortening > 0:
        return ""
    length = study.unit.format(change.shortening)
    return tr("{amount} of {measure}", amount=length, measure=study.unit.mean_noun)


LEAST_TOTAL_DISTANCE = Aim(
    label=lambda: tr("Least total distance"),
    explain=lambda: tr("Total distance gives the least travel and favours the busiest places."),
    build_objective=lambda core, _: core.TotalDistance(),
    headline=MEAN_DISTANCE,
    describe_change=_describe_change,
    describe_harm=lambda study, harm: describe_longer_trip(
        study, tr("mean trip"), harm.shortening, harm.served
    ),
    allows_capacity=True,
    sums_trips=True,
)
