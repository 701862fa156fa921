"""The suggested number of centers in plain sentences."""

from __future__ import annotations

import numpy as np

from ...core.analysis.counts import CountResult
from ...core.analysis.features import feature_shares
from ...i18n import tr
from ..outcome import Advice, Verdict
from ..questions import Aim
from ..reading.placing import located
from ..reading.study import Study
from ..wording import amount, new_centers, percent, share_of
from .headlines import served
from .summaries import of_unserved_cost


def of_advice(study: Study, advice: Advice) -> list[str]:
    """The rule, and last the suggestion or why there is none."""
    step, lines = advice.suggested, [_rule(study, advice)]
    decided_by_trips = study.inputs.aim is not Aim.COVERED or study.inputs.pays_to_open
    if np.isfinite(study.problem.penalty) and decided_by_trips:
        lines.append(of_unserved_cost(study, study.problem.penalty))
    if advice.verdict is Verdict.TARGET_MISSED:
        lines.append(_out_of_reach(study, advice))
    if study.inputs.money is not None:
        lines.append(
            tr(
                "With {centers}, the cost is {total}: {opening} to open and {travel} in travel.",
                centers=new_centers(step.count),
                total=amount(step.money.total),
                opening=amount(step.money.opening),
                travel=amount(step.money.travel),
            )
        )
    if advice.verdict is Verdict.FOUND:
        return [*lines, _suggestion(study, advice)]
    lines.append(
        tr("The result SUGGESTED_COUNT holds the largest number tried, which is no advice.")
    )
    return [*lines, _no_suggestion(study, advice)]


def _no_suggestion(study: Study, advice: Advice) -> str:
    step = advice.suggested
    centers = new_centers(step.count)
    if advice.verdict is Verdict.TARGET_MISSED:
        return tr(
            "No number tried reaches the target of {target} within {distance}. With {centers}, "
            "the most that was tried, it is {share}.",
            target=percent(advice.target_share, 6),
            distance=study.unit.text(study.inputs.service_distance or 0, 6),
            centers=centers,
            share=share_of(step.covered or 0, advice.target_share),
        )
    if advice.verdict is Verdict.STILL_CHEAPER:
        return tr(
            "No number can be suggested yet: the cost is still falling at {centers}, the most "
            "that was tried. Try more centers.",
            centers=centers,
        )
    return tr(
        "No number can be suggested yet: the gains have not fallen off by {centers}, the most "
        "that was tried, with a {measure} of {length}. Try more centers.",
        centers=centers,
        **_trip(study, step),
    )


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
    if not (today := advice.steps[0]).count and not advice.is_comparable(today):
        return tr(
            "Suggested: {centers}. The demand served goes from {before} to {after}.",
            centers=centers,
            before=served(study, today.service),
            after=served(study, step.service),
        )
    return tr(
        "Suggested: {centers}, for a {measure} of {length}.", centers=centers, **_trip(study, step)
    )


def _trip(study: Study, step: CountResult) -> dict[str, str]:
    """The name and the length of the trip that the aim is about."""
    unit = study.unit
    if study.inputs.aim is Aim.LONGEST:
        return {"measure": tr("longest trip"), "length": unit.text(step.service.longest)}
    return {"measure": unit.noun, "length": unit.text(step.service.mean)}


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
        "Rule: the last number before one more center gains under a third of the largest gain "
        "so far."
    )


def _out_of_reach(study: Study, advice: Advice) -> str:
    demand, mask = study.demand, advice.uncoverable
    shares = np.zeros(len(demand.weights)) if mask is None else feature_shares(study.problem, mask)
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
