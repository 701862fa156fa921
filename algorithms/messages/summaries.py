"""The answer in plain sentences, for the end of the log and the top of the report."""

from __future__ import annotations

from ...core.analysis.comparison import Record
from ...core.analysis.indices import SILHOUETTE_SAMPLE
from ...core.model.options import Method
from ...i18n import tr
from ..outcome import Advice, Outcome
from ..reading.study import Study
from ..wording import amount, new_centers, percent

MOST_LISTED = 20


def of_outcome(study: Study, outcome: Outcome) -> list[str]:
    """Distances before and after, and what each new center serves."""
    length, centers = study.unit.text, outcome.centers
    lines = remarks(study, outcome)
    if outcome.indices.sampled:
        lines.append(
            tr(
                "The silhouette is estimated from a sample of {size}.",
                size=amount(SILHOUETTE_SAMPLE),
            )
        )
    after, before = outcome.service, outcome.service_before
    if before and centers.new:
        mean = tr(
            "{before} before, {after} after", before=length(before.mean), after=length(after.mean)
        )
        longest = tr(
            "{before} before, {after} after",
            before=length(before.longest),
            after=length(after.longest),
        )
    else:
        mean, longest = length(after.mean), length(after.longest)
    lines += [
        f"{study.unit.mean}: {mean}.",
        f"{study.unit.longest}: {longest}.",
    ]

    loads = centers.loads
    lines += [
        tr(
            "{name} serves a demand of {demand} ({share}), at {mean} on average.",
            name=centers.names[row],
            demand=amount(loads.demand[row]),
            share=percent(loads.demand[row] / loads.demand.sum()),
            mean=length(loads.mean_distance[row]),
        )
        for row in centers.new[:MOST_LISTED]
        if loads.demand[row]
    ]
    if (more := len(centers.new) - MOST_LISTED) > 0:
        lines.append(tr("New centers not listed here: {count}.", count=amount(more)))
    return lines


def remarks(study: Study, outcome: Outcome) -> list[str]:
    """What a capacity did, and what is proven about a choice of sites."""
    lines, gap = [], outcome.solution.gap
    after, before = outcome.service.unserved, (outcome.service_before or outcome.service).unserved
    if before != after:
        lines.append(
            tr(
                "Demand without a center, which counts in no distance: {before} before, "
                "{after} after.",
                before=amount(before),
                after=amount(after),
            )
        )
    elif after:
        lines.append(
            tr(
                "Demand without a center, which counts in no distance: {after}.",
                after=amount(after),
            )
        )
    if outcome.centers.fixed_count and outcome.before is None:
        lines.append(
            tr("The existing facilities alone cannot hold the demand, so there is no “before”.")
        )
    elif outcome.service_before and outcome.service_before.unserved > outcome.service.unserved:
        lines.append(
            tr(
                "The existing facilities alone leave a demand of {demand} unserved. “Before” "
                "describes the rest.",
                demand=amount(outcome.service_before.unserved),
            )
        )
    if not outcome.solution.nearest_served:
        lines.append(tr("To stay within capacity, some demand goes past its nearest center."))
    if study.candidates is not None and outcome.centers.new:
        if gap is None:
            lines.append(tr("There is no proof of how close this choice of sites is to the best."))
        elif gap <= 1e-6:
            lines.append(tr("This choice of sites is proven to be the best possible."))
        else:
            lines.append(
                tr(
                    "This choice of sites is proven to be within {gap} of the best possible.",
                    gap=percent(gap, 2),
                )
            )
    return lines


def of_advice(study: Study, advice: Advice) -> list[str]:
    """The rule, and then the suggestion."""
    step, length = advice.suggested, study.unit.text
    suggestion = tr(
        "Suggested: {centers}, for a {measure} of {mean}.",
        measure=study.unit.noun,
        centers=new_centers(step.count),
        mean=length(step.service.mean),
    )
    if advice.service_distance is None:
        rule = tr(
            "Rule: the knee of the curve, where the {measure} lies farthest below the straight "
            "line from the first number tried to the last.",
            measure=study.unit.noun,
        )
        return [rule, suggestion]
    terms = {"target": percent(advice.target_share), "distance": length(advice.service_distance)}
    rule = tr(
        "Rule: the first number that brings {target} of the demand within {distance}.", **terms
    )
    share = percent(step.covered or 0)
    if advice.reached:
        return [
            study.travel_note,
            rule,
            tr("The suggested number brings {share} within it.", share=share),
            suggestion,
        ]
    missed = tr(
        "No number tried reaches the target. The largest brings {share} within that distance, and "
        "is suggested for want of a better one. Try more centers.",
        share=share,
    )
    return [rule, missed, suggestion]


def of_comparison(records: list[Record]) -> list[str]:
    """For each count, every method's mean SSE as a share of K-means'."""
    lines = []
    for base in (record for record in records if record.method == Method.KMEANS.value):
        ratios = [
            f"{method_title(record)} {percent((record.sse.mean or 0) / base.sse.mean)}"
            for record in records
            if record.new_count == base.new_count and record is not base and base.sse.mean
        ]
        lines.append(
            tr(
                "With {centers} ({ratio} fixed), mean SSE as a share of K-means': {ratios}.",
                centers=new_centers(base.new_count),
                ratio=percent(base.fixed_ratio, 2),
                ratios=", ".join(ratios) or "0",
            )
        )
    return lines


def method_title(record: Record) -> str:
    """The published methods keep their names in every language."""
    published = {method.value for method in Method}
    return record.method if record.method in published else tr("Default search")
