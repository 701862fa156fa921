"""The report of “How many new centers?”."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ...core.analysis.build_order import build_order
from ...core.analysis.counts import rebuild_solution
from ...core.progress import Progress
from ...i18n import tr
from ..messages.advice import of_advice
from ..messages.aims import within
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
    solution = rebuild_solution(study.problem, advice.suggested, progress.at(0))
    order, advised = build_order(study.problem, solution, progress), advice.verdict is Verdict.FOUND
    decision = Decision(centers, legend, solution, order, advised=advised)
    first, rest = decision_sections(study, decision)
    sections = [
        _coverage(study, advice),
        _served(study, advice),
        _costs(study, advice),
        _distances(study, advice),
        map_section(study, decision, progress.at(1)),
        _figures(study, advice, chosen if advised else -1),
        rest,
    ]
    return page(provenance, study, Lead(suggestion, rule, first), sections)


def _served(study: Study, advice: Advice) -> str:
    if advice.serves_alike:
        return ""
    shares = [1 - step.service.unserved / study.demand.weights.sum() for step in advice.steps]
    yaxis = axis(tr("Share of the demand"), tickformat=".1~%")
    return _by_count(advice, tr("Demand served"), shares, yaxis)


def _distances(study: Study, advice: Advice) -> str:
    """Only the measure that is aimed at: beside a larger one, its curve would look flat."""
    longest = study.inputs.aim is Aim.LONGEST
    values = [step.service.longest if longest else step.service.mean for step in advice.steps]
    divisor, unit = study.unit.scale(values[-1])
    title = study.unit.longest if longest else study.unit.mean
    shown = _comparable(advice, [each / divisor for each in values])
    return _by_count(advice, title, shown, axis(title, unit))


def _comparable(advice: Advice, values: Sequence[float]) -> list[float | None]:
    """A value for each count, but none where other people are served than by the suggested one."""
    pairs = zip(advice.steps, values)
    return [value if advice.is_comparable(step) else None for step, value in pairs]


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
    money = axis(tr("Opening and travel"), exponentformat="none", separatethousands=True)
    return _by_count(advice, *_totals(study, advice), money)


def _totals(study: Study, advice: Advice) -> tuple[str, Sequence[float | None]]:
    """A title, and costs that compare because they are for the same demand."""
    if advice.serves_alike or math.isinf(study.problem.penalty):
        return tr("Cost"), _comparable(advice, [step.money.total for step in advice.steps])
    title = tr("Cost, with a long trip for demand without a center")
    return title, [step.cost_of_all for step in advice.steps]


def _by_count(advice: Advice, title: str, values: Sequence[Any], yaxis: Trace, *more: Trace) -> str:
    counts, at = [step.count for step in advice.steps], advice.suggested.count
    if len(counts) > 1 == sum(each is not None for each in values):
        return ""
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
    steps, unit = advice.steps, study.unit

    def lengths(values: Sequence[float | None]) -> list[str]:
        return ["" if each is None else unit.text(each) for each in values]

    means, most, longest = (
        lengths(_comparable(advice, values))
        for values in zip(*((step.service.mean, step.p95, step.service.longest) for step in steps))
    )
    columns = [
        Column(tr("New centers"), [str(step.count) for step in steps]),
        Column(unit.mean, means),
        Column(tr("Saved by the last one"), lengths(advice.gains)),
        Column(tr("95% of the demand is within"), most),
        Column(unit.longest, longest),
    ]
    if study.inputs.service_distance is not None:
        shares = [share_of(step.covered or 0, advice.target_share) for step in steps]
        columns.append(Column(within(study), shares))
    if any(step.service.unserved for step in steps):
        unserved = [weight(step.service.unserved) for step in steps]
        columns.append(Column(tr("Demand without a center"), unserved))
    if study.inputs.money is not None:
        title, totals = _totals(study, advice)
        columns.append(Column(title, ["" if each is None else amount(each) for each in totals]))
    caption = ""
    if not advice.serves_alike:
        caption = tr("Trips are left blank where other people are served, as they do not compare.")
    return section(tr("The figures"), caption, table(columns, chosen))
