"""The suggested number of centers in plain sentences."""

from __future__ import annotations

import numpy as np

from ...core.analysis.features import shares_of
from ...i18n import tr
from ..outcome import Advice
from ..questions import Aim
from ..reading.placing import located
from ..reading.study import Study
from ..wording import amount, new_centers, percent, share_of


def of_advice(study: Study, advice: Advice) -> list[str]:
    """The rule, and then the suggestion."""
    step, lines = advice.suggested, [_rule(study, advice)]
    share = share_of(step.covered or 0, advice.target_share)
    if not advice.reached:
        lines += [
            tr(
                "No number tried reaches the target. The largest brings {share} within that "
                "distance, and is suggested for want of a better one.",
                share=share,
            ),
            _out_of_reach(study, advice),
        ]
    if study.inputs.money is not None:
        lines.append(
            tr(
                "The suggested number costs {total}: {opening} to open and {travel} in travel.",
                total=amount(step.money.total),
                opening=amount(step.money.opening),
                travel=amount(step.money.travel),
            )
        )
    return [*lines, _suggestion(study, advice)]


def _suggestion(study: Study, advice: Advice) -> str:
    """With the figure that decided it."""
    step, unit, centers = advice.suggested, study.unit, new_centers(advice.suggested.count)
    if step.covered is not None:
        return tr(
            "Suggested: {centers}, with {share} of the demand within {distance}.",
            centers=centers,
            share=share_of(step.covered, advice.target_share),
            distance=unit.text(study.inputs.service_distance or 0, 6),
        )
    longest = study.inputs.aim is Aim.LONGEST
    return tr(
        "Suggested: {centers}, for a {measure} of {mean}.",
        centers=centers,
        measure=tr("longest trip") if longest else unit.noun,
        mean=unit.text(step.service.longest if longest else step.service.mean),
    )


def _rule(study: Study, advice: Advice) -> str:
    inputs = study.inputs
    if inputs.service_distance is not None:
        distance = study.unit.text(inputs.service_distance, 6)
        terms = {"target": percent(advice.target_share, 6), "distance": distance}
        if inputs.pays_to_open:
            return tr(
                "Rule: the cheapest number that brings {target} of the demand within {distance}.",
                **terms,
            )
        return tr(
            "Rule: the first number that brings {target} of the demand within {distance}.", **terms
        )
    if inputs.pays_to_open:
        return tr("Rule: the number at which opening and travel together cost least.")
    return tr(
        "Rule: the knee of the curve. Further centers shorten the {measure} by less, on average, "
        "than those up to it.",
        measure=tr("longest trip") if inputs.aim is Aim.LONGEST else study.unit.noun,
    )


def _out_of_reach(study: Study, advice: Advice) -> str:
    demand, mask = study.demand, advice.uncoverable
    shares = np.zeros(len(demand.weights)) if mask is None else shares_of(study.problem, mask)
    rows, most = np.flatnonzero(shares), 1 - np.average(shares, weights=demand.weights)
    if most >= advice.target_share:
        return tr("Try more centers.")
    return tr(
        "No number can: with every site open, {share} would be covered. Features that no site "
        "covers: {count}, namely {features}.",
        share=share_of(most, advice.target_share),
        count=amount(len(rows)),
        features=located(demand.ids, demand.xy, rows),
    )
