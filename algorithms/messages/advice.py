"""The suggested number of centers in plain sentences."""

from __future__ import annotations

import numpy as np

from ...core.analysis.features import feature_shares
from ...i18n import tr
from ..figures import SERVED, format_service_distance
from ..outcome import Advice, Verdict
from ..reading.placing import located
from ..reading.study import Study
from ..wording import amount, new_centers, percent, share_of
from .summaries import describe_unserved_cost


def describe_advice(study: Study, advice: Advice) -> list[str]:
    """State the rule that was applied. The last line is the suggestion, or why there is none."""
    step, lines = advice.suggested, [_describe_rule(study, advice)]
    decided_by_trips = study.inputs.aim.sums_trips or study.inputs.has_opening_costs
    if np.isfinite(study.problem.penalty) and decided_by_trips:
        lines.append(describe_unserved_cost(study, study.problem.penalty))
    if advice.verdict is Verdict.TARGET_MISSED:
        lines.append(_explain_missed_target(study, advice))
    if study.inputs.prices is not None:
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
        return [*lines, _describe_suggestion(study, advice)]
    lines.append(
        tr("The result SUGGESTED_COUNT holds the largest number tried, which is no advice.")
    )
    return [*lines, _explain_no_suggestion(study, advice)]


def _explain_no_suggestion(study: Study, advice: Advice) -> str:
    step, target = advice.suggested, advice.target_share or 0
    centers = new_centers(step.count)
    if advice.verdict is Verdict.TARGET_MISSED:
        return tr(
            "No number tried reaches the target of {target} within {distance}. With {centers}, "
            "the most that was tried, it is {share}.",
            centers=centers,
            share=share_of(step.covered or 0, target),
            **_format_target(study, target),
        )
    if advice.verdict is Verdict.STILL_CHEAPER:
        return tr(
            "No number can be suggested yet: the cost is still falling at {centers}, the most "
            "that was tried. Try more centers.",
            centers=centers,
        )
    return tr(
        "No number can be suggested yet: the gains have not fallen off by {centers}, the most "
        "that was tried, with {figure}. Try more centers.",
        centers=centers,
        figure=_describe_suggested_value(study, advice),
    )


def _describe_suggestion(study: Study, advice: Advice) -> str:
    """Give the suggested count, with the figure that decided it."""
    centers, today = new_centers(advice.suggested.count), advice.steps[0]
    if advice.target_share is not None:
        return tr(
            "Suggested: {centers}, with {share} of the demand within {distance}.",
            centers=centers,
            share=share_of(advice.suggested.covered or 0, advice.target_share),
            distance=format_service_distance(study),
        )
    serves_more = not today.count and not advice.is_comparable(today)
    if serves_more and study.inputs.aim.series_figure.needs_same_demand:
        served = advice.compare_on(study, SERVED)
        return tr(
            "Suggested: {centers}. The demand served goes from {before} to {after}.",
            centers=centers,
            before=SERVED.format(study, served[0]),
            after=SERVED.format(study, served[advice.suggested_index]),
        )
    figure = _describe_suggested_value(study, advice)
    return tr("Suggested: {centers}, for {figure}.", centers=centers, figure=figure)


def _describe_suggested_value(study: Study, advice: Advice) -> str:
    aim, totals = study.inputs.aim, advice.totals[advice.suggested_index]
    return aim.describe_series_value(study, aim.series_figure.compute(study, totals))


def _format_target(study: Study, target: float) -> dict[str, str]:
    return {"target": percent(target, 6), "distance": format_service_distance(study)}


def _describe_rule(study: Study, advice: Advice) -> str:
    inputs = study.inputs
    if advice.target_share is not None:
        words = _format_target(study, advice.target_share)
        if inputs.has_opening_costs:
            return tr(
                "Rule: the cheapest number that brings {target} of the demand within {distance}.",
                **words,
            )
        return tr(
            "Rule: the first number that brings {target} of the demand within {distance}.", **words
        )
    if inputs.has_opening_costs:
        return tr("Rule: the number at which opening and travel together cost least.")
    return tr(
        "Rule: the last number before one more center gains under a third of the largest gain "
        "so far."
    )


def _explain_missed_target(study: Study, advice: Advice) -> str:
    """Say whether more centers could reach the target, and if not, which demand no site covers."""
    demand, mask, target = study.demand, advice.uncoverable, advice.target_share or 0
    shares = np.zeros(len(demand.weights)) if mask is None else feature_shares(study.problem, mask)
    rows, best_share = np.flatnonzero(shares), 1 - np.average(shares, weights=demand.weights)
    if best_share >= target:
        return tr("Try more centers.")
    return tr(
        "No number can: with every site open, {share} would be covered. Features that no site "
        "covers: {count}, namely {features}.",
        share=share_of(best_share, target),
        count=amount(len(rows)),
        features=located(demand.ids, demand.xy, rows),
    )
