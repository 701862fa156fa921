"""Each aim in words."""

from __future__ import annotations

import math

from ...core.analysis.build_order import BuildOrder
from ...core.analysis.change import Change
from ...core.analysis.closures import Closure
from ...i18n import tr
from ..questions import Aim
from ..reading.study import Study
from ..wording import amount


def gain(study: Study, order: BuildOrder, row: int) -> str:
    """What a new center gains. Empty if there is nothing to compare it with."""
    return _change(study, Change(order.gains[row], order.reached[row], order.shortening[row]))


def harm(study: Study, closure: Closure) -> str:
    """What a closure costs, likewise."""
    return "" if closure.harm is None else _change(study, closure.harm)


def within(study: Study) -> str:
    """The title of the covered share."""
    return tr(
        "Demand within {distance}", distance=study.unit.text(study.inputs.service_distance or 0, 6)
    )


def _change(study: Study, change: Change) -> str:
    """Nobody can picture a sum of trips, so its change is given as that of their mean."""
    aim, unit = study.inputs.aim, study.unit
    if math.isnan(change.gain):
        return ""
    if aim is Aim.COVERED:
        return tr("{amount} of covered demand", amount=amount(change.gain))
    length = change.gain if aim is Aim.LONGEST else change.shortening
    # Where more are served, that is the gain, and the others' trips may even grow.
    if change.served > 0 and not length > 0:
        return ""
    if aim is Aim.LONGEST:
        return tr("{amount} on the longest trip", amount=unit.text(length))
    return tr("{amount} of {measure}", amount=unit.text(length), measure=unit.noun)
