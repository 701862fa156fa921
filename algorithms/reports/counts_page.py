"""The report of “How many new centers?”."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ...core.analysis.build_order import build_order
from ...core.analysis.counts import Step, solution_at
from ...core.progress import Progress
from ...i18n import tr
from ..messages.advice import of_advice
from ..messages.aims import within
from ..messages.summaries import in_each_case
from ..outcome import Advice, Verdict
from ..questions import Aim
from ..reading.study import Study
from ..styles.legend import INK, PALETTE, Legend
from ..wording import amount, share_of, weight
from .charts import Trace, axis, chart, curve
from .decision import Decision, decision_sections
from .maps.overview import map_section
from .page import Column, Lead, figure, page, section, table
from .provenance import Provenance

MOST_TICKS = 12  # on the axis of counts, so that a phone shows them all


def build(provenance: Provenance, study: Study, advice: Advice, progress: Progress) -> str:
    """The whole page."""
    *rule, suggestion = of_advice(study, advice)
    chosen = advice.suggested.count - advice.steps[0].count
    centers = advice.centers[chosen]
    legend = Legend(centers.names, centers.points, centers.fixed_count)
    solution = solution_at(study.problem, advice.suggested, progress.at(0))
    order, advised = build_order(study.problem, solution, progress), advice.verdict is Verdict.FOUND
    decision = Decision(centers, legend, solution, order, advised=advised)
    first, rest = decision_sections(study, decision)
    sections = [
        _coverage(study, advice),
        _costs(study, advice),
        _distances(study, advice),
        map_section(study, decision, progress.at(1)),
        _figures(study, advice, chosen if advised else -1),
        rest,
    ]
    return page(provenance, study, Lead(suggestion, rule, first), sections)


def _distances(study: Study, advice: Advice) -> str:
    """Only the measure that is aimed at: beside a larger one, its curve would look flat."""
    longest = study.inputs.aim is Aim.LONGEST
    values = [step.compared.longest if longest else step.compared.mean for step in advice.steps]
    if math.isnan(values[0]):  # Nobody is served at every count.
        return ""
    divisor, unit = study.unit.scale(values[-1])
    title = study.unit.longest if longest else study.unit.mean
    heading = title if advice.serves_alike else in_each_case(title)
    return _by_count(advice, heading, [each / divisor for each in values], axis(title, unit))


def _coverage(study: Study, advice: Advice) -> str:
    if study.inputs.service_distance is None:
        return ""
    ends = [advice.steps[0].count, advice.steps[-1].count]
    dashed = {"mode": "lines", "line": {"color": INK, "dash": "dash", "width": 1}}
    target = curve(tr("Target"), ends, [advice.target_share] * 2, INK, **dashed)
    shares = axis(tr("Share of the demand"), tickformat=".1~%")
    return _by_count(advice, within(study), [each.covered for each in advice.steps], shares, target)


def _costs(study: Study, advice: Advice) -> str:
    if study.inputs.money is None:
        return ""
    totals = [_cost(study, advice, step) for step in advice.steps]
    money = axis(tr("Opening and travel"), exponentformat="none", separatethousands=True)
    return _by_count(advice, _cost_title(study, advice), totals, money)


def _cost(study: Study, advice: Advice, step: Step) -> float:
    """A cost that compares with the other counts', because it is for the same demand."""
    if advice.serves_alike:
        return step.money.total
    if math.isfinite(study.problem.penalty):
        return step.cost_of_all
    return step.money.opening + study.problem.travel_price * step.compared.total


def _cost_title(study: Study, advice: Advice) -> str:
    if advice.serves_alike:
        return tr("Cost")
    if math.isfinite(study.problem.penalty):
        return tr("Cost, with a long trip for demand without a center")
    return in_each_case(tr("Cost"))


def _by_count(advice: Advice, title: str, values: Sequence[Any], yaxis: Trace, *more: Trace) -> str:
    counts, at = [step.count for step in advice.steps], advice.suggested.count
    ring = {
        "mode": "markers",
        "marker": {"symbol": "circle-open", "size": 18, "line": {"width": 3}, "color": PALETTE[1]},
    }
    traces = [curve(title, counts, values, PALETTE[0], showlegend=False), *more]
    if advice.verdict is Verdict.FOUND:
        chosen = [values[counts.index(at)]]
        traces.insert(1, curve(tr("Suggested"), [at], chosen, PALETTE[1], **ring))
    step = next(each for each in (1, 2, 5, 10, 20, 50) if len(counts) <= MOST_TICKS * each)
    xaxis = axis(
        tr("Number of new centers"),
        dtick=step,
        zeroline=False,
        range=[counts[0] - step / 2, counts[-1] + step / 2],
    )
    return figure(title, "", chart(traces, 270, xaxis=xaxis, yaxis=yaxis, showlegend=True))


def _figures(study: Study, advice: Advice, chosen: int) -> str:
    steps, length = advice.steps, study.unit.text
    means = [step.compared.mean for step in steps]
    savings = [length(earlier - later) for earlier, later in zip(means, means[1:])]
    most = [length(step.p95) if advice.serves_alike else "" for step in steps]
    columns = [
        Column(tr("New centers"), [str(step.count) for step in steps]),
        Column(study.unit.mean, list(map(length, means))),
        Column(tr("Saved by the last one"), ["", *savings]),
        Column(tr("95% of the demand is within"), most),
        Column(study.unit.longest, [length(step.compared.longest) for step in steps]),
    ]
    if study.inputs.service_distance is not None:
        shares = [share_of(step.covered or 0, advice.target_share) for step in steps]
        columns.append(Column(within(study), shares))
    if any(step.service.unserved for step in steps):
        unserved = [weight(step.service.unserved) for step in steps]
        columns.append(Column(tr("Demand without a center"), unserved))
    if study.inputs.money is not None:
        costs = [amount(_cost(study, advice, step)) for step in steps]
        columns.append(Column(_cost_title(study, advice), costs))
    caption = (
        "" if advice.serves_alike else tr("Trips are for the demand that every number serves.")
    )
    return section(tr("The figures"), caption, table(columns, chosen))
