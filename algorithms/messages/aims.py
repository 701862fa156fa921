"""Each aim in words."""

from __future__ import annotations

import math

from ...core.analysis.plans import BuildOrder, Closure
from ...i18n import tr
from ..questions import Aim
from ..reading.study import Study
from ..wording import amount


def gain(study: Study, order: BuildOrder, row: int) -> str:
    """What a new center gains. Empty if there is nothing to compare it with."""
    return _change(study, order.gains[row], order.shortening[row])


def harm(study: Study, closure: Closure) -> str:
    """What a closure costs, likewise."""
    return _change(study, closure.harm, closure.lengthening)


def within(study: Study) -> str:
    """The title of the covered share."""
    return tr(
        "Demand within {distance}", distance=study.unit.text(study.inputs.service_distance or 0, 6)
    )


def _change(study: Study, value: float, mean: float) -> str:
    """A change in the aim's `value`. Nobody can picture a sum of trips, so it is their `mean`."""
    aim, unit = study.inputs.aim, study.unit
    if math.isnan(value):
        return ""
    if aim is Aim.LONGEST:
        return tr("{amount} on the longest trip", amount=unit.text(value))
    if aim is Aim.COVERED:
        return tr("{amount} of covered demand", amount=amount(value))
    return tr("{amount} of {measure}", amount=unit.text(mean), measure=unit.noun)
