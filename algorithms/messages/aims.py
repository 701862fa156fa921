"""Each aim in words."""

from __future__ import annotations

from ...i18n import tr
from ..questions import Aim
from ..reading.study import Study
from ..wording import amount


def change(study: Study, value: float) -> str:
    """A gain or a harm in the aim's value, in the terms that people think in."""
    aim, unit = study.inputs.aim, study.unit
    if aim is Aim.TOTAL:
        mean = unit.text(value / float(study.demand.weights.sum()))
        return tr("{amount} of {measure}", amount=mean, measure=unit.noun)
    if aim is Aim.LONGEST:
        return tr("{amount} on the longest trip", amount=unit.text(value))
    if aim is Aim.COVERED:
        return tr("{amount} of covered demand", amount=amount(value))
    return tr("{amount} of SSE", amount=amount(value, 3))


def within(study: Study) -> str:
    """The title of the covered share."""
    return tr(
        "Demand within {distance}", distance=study.unit.text(study.inputs.service_distance or 0, 6)
    )
