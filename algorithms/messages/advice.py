"""The suggested number of centers in plain sentences."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.analysis.features import measure_feature_shares
from ...i18n import tr
from ..reading.reprojection import locate_features
from ..reading.study import Study
from ..results.advice import Advice, CountVerdict, Rule, choose_target_figure
from ..results.figures import SERVED, format_backup_distance, format_service_distance
from .summaries import describe_unserved_cost
from .wording import amount, new_centers, percent, share_of, weight


def describe_advice(study: Study, advice: Advice) -> Iterator[str]:
    """State the rule that was applied. The last line is the suggestion, or why there is none."""
    result, target, aim = advice.suggested, advice.target_share or 0, study.inputs.aim
    totals, distance = advice.totals[advice.suggested_index], format_service_distance(study)
    if study.backup_distance is not None:
        distances = {"distance": distance, "backup": format_backup_distance(study)}
        distance = tr("{distance} of a center and {backup} of a second one", **distances)
    words = {
        "centers": new_centers(result.count),
        "figure": aim.describe_series_value(study, aim.series_figure.compute(study, totals)),
        "share": share_of(choose_target_figure(study).compute(study, totals) or 0, target),
        "target": percent(target, 6),
        "distance": distance,
        "left_out": weight(result.left_out),
    }
    yield _describe_rule(study, advice, words)
    charged = aim.sums_trips or study.inputs.has_opening_costs
    if charged and np.isfinite(study.problem.penalty):
        yield describe_unserved_cost(study, study.problem.penalty)
    if advice.verdict is CountVerdict.TARGET_MISSED:
        yield _explain_missed_target(study, advice)
    if study.inputs.prices is not None:
        yield tr(
            "With {centers}, the cost is {total}: {opening} to open and {travel} in travel.",
            total=amount(result.money.total),
            opening=amount(result.money.opening),
            travel=amount(result.money.travel),
            **words,
        )
    if advice.verdict is CountVerdict.FOUND:
        yield _describe_suggestion(study, advice, words)
    else:
        yield tr(
            "The result SUGGESTED_COUNT is only the largest number tried, and not a suggestion."
        )
        yield _explain_no_suggestion(advice.verdict, words)


def _describe_rule(study: Study, advice: Advice, words: dict[str, str]) -> str:
    if advice.target_share is not None and study.inputs.has_opening_costs:
        return tr(
            "Rule: the cheapest number that brings {target} of the demand within {distance}.",
            **words,
        )
    if advice.target_share is not None:
        return tr(
            "Rule: the first number that brings {target} of the demand within {distance}.", **words
        )
    if advice.rule is Rule.HOLD_EVERYONE and study.inputs.has_opening_costs:
        return tr("Rule: the cheapest number that has room for everyone.")
    if advice.rule is Rule.HOLD_EVERYONE:
        return tr("Rule: the first number that has room for everyone.")
    if advice.rule is Rule.COST_LEAST:
        return tr("Rule: the number at which opening and travel together cost least.")
    return tr(
        "Rule: the last number before one more center gains under a third of the largest gain "
        "so far."
    )


def _describe_suggestion(study: Study, advice: Advice, words: dict[str, str]) -> str:
    """Give the suggested count, with the figure that decided it."""
    if advice.target_share is not None:
        return tr("Suggested: {centers}, with {share} of the demand within {distance}.", **words)
    serves_more = not advice.series[0].count and not advice.is_comparable(advice.series[0])
    if serves_more and study.inputs.aim.series_figure.needs_same_demand:
        served = advice.compare_on(study, SERVED)
        return tr(
            "Suggested: {centers}. The demand served goes from {before} to {after}.",
            before=SERVED.format(study, served[0]),
            after=SERVED.format(study, served[advice.suggested_index]),
            **words,
        )
    return tr("Suggested: {centers}, for {figure}.", **words)


def _explain_no_suggestion(verdict: CountVerdict, words: dict[str, str]) -> str:
    if verdict is CountVerdict.TARGET_MISSED:
        return tr(
            "No number tried reaches the target of {target} within {distance}. With {centers}, "
            "the most that was tried, it is {share}.",
            **words,
        )
    if verdict is CountVerdict.TOO_FULL:
        return tr(
            "No number tried has room for everyone. With {centers}, the most that was tried, a "
            "demand of {left_out} is left out.",
            **words,
        )
    if verdict is CountVerdict.STILL_CHEAPER:
        return tr(
            "No number can be suggested yet: the cost is still falling at {centers}, the most "
            "that was tried. Try more centers.",
            **words,
        )
    return tr(
        "No number can be suggested yet: the gains have not fallen off by {centers}, the most "
        "that was tried, with {figure}. Try more centers.",
        **words,
    )


def _explain_missed_target(study: Study, advice: Advice) -> str:
    """Say whether more centers could reach the target, and if not, which demand no site covers."""
    demand, mask, target = study.demand, advice.uncoverable, advice.target_share or 0
    shares = (
        np.zeros(len(demand.weights))
        if mask is None
        else measure_feature_shares(study.problem, mask)
    )
    rows, best_share = np.flatnonzero(shares), 1 - np.average(shares, weights=demand.weights)
    if best_share >= target and study.problem.has_capacity and not advice.more_possible:
        return tr("Every site is open, but they lack room. Raise the capacity, or add sites.")
    if best_share >= target:
        return tr("Try more centers.")
    return tr(
        "No number of centers can reach the target: with every site open, {share} would be "
        "covered. Features that no site covers: {count}, namely {features}.",
        share=share_of(best_share, target),
        count=amount(len(rows)),
        features=locate_features(demand, study.spatial, rows),
    )
