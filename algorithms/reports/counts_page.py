"""The report of “How many new centers?”."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ...core.progress import Progress
from ...i18n import tr
from ..figures import COST, COVERED, MAX_DISTANCE, MEAN_DISTANCE, UNSERVED, Figure
from ..messages.advice import describe_advice
from ..outcome import Advice, Verdict
from ..reading.study import Study
from ..styles.legend import INK, PALETTE
from ..wording import share_of
from .charts import Trace, axis, chart, curve
from .decision import Decision, render_decision
from .maps.overview import map_section
from .page import Column, Lead, figure, page, section, table
from .provenance import Provenance

MOST_TICKS = 12  # More labels on the axis of counts would not fit on a phone.


def build_page(
    provenance: Provenance, study: Study, advice: Advice, decision: Decision, progress: Progress
) -> str:
    """Build the whole page. `decision` is the plan at the suggested count."""
    *rule, suggestion = describe_advice(study, advice)
    first, rest = render_decision(study, decision)
    sections = [
        _chart_coverage(study, advice),
        _chart_served(study, advice),
        _chart_costs(study, advice),
        _chart_aim(study, advice),
        map_section(study, decision, progress),
        _tabulate(study, advice),
        rest,
    ]
    return page(provenance, study, Lead(suggestion, rule, first), sections)


def _chart_served(study: Study, advice: Advice) -> str:
    if advice.serves_same_demand:
        return ""
    shares = [1 - step.service.unserved / study.demand.weights.sum() for step in advice.steps]
    yaxis = axis(tr("Share of the demand"), tickformat=".1~%")
    return _chart_by_count(advice, tr("Demand served"), shares, yaxis)


def _chart_aim(study: Study, advice: Advice) -> str:
    """Chart the aim's figure alone. Beside a larger one, its curve would look flat."""
    shown = study.inputs.aim.series_figure
    title, values = shown.title(study), advice.compare_on(study, shown)
    divisor, symbol = 1.0, ""
    if shown in (MEAN_DISTANCE, MAX_DISTANCE):
        divisor, symbol = study.unit.scale(shown.compute(study, advice.totals[-1]) or 0)
    scaled = [value and value / divisor for value in values]
    return _chart_by_count(advice, title, scaled, axis(title, symbol))


def _chart_coverage(study: Study, advice: Advice) -> str:
    if advice.target_share is None:
        return ""
    ends = [advice.steps[0].count, advice.steps[-1].count]
    dashed = {"mode": "lines", "line": {"color": INK, "dash": "dash", "width": 1}}
    target = curve(tr("Target"), ends, [advice.target_share] * 2, INK, **dashed)
    shares = axis(tr("Share of the demand"), tickformat=".1~%")
    return _chart_by_count(
        advice, COVERED.title(study), advice.compare_on(study, COVERED), shares, target
    )


def _chart_costs(study: Study, advice: Advice) -> str:
    if study.inputs.prices is None:
        return ""
    money = axis(tr("Opening and travel"), exponentformat="none", separatethousands=True)
    return _chart_by_count(advice, *_compare_costs(study, advice), money)


def _compare_costs(study: Study, advice: Advice) -> tuple[str, Sequence[float | None]]:
    """Return a title, and the cost at each count where it is for the same demand."""
    if not study.inputs.prices or advice.serves_same_demand or math.isinf(study.problem.penalty):
        return COST.title(study), advice.compare_on(study, COST)
    title = tr("Cost, with a long trip for demand without a center")
    return title, [step.cost_of_all for step in advice.steps]


def _chart_by_count(
    advice: Advice, title: str, values: Sequence[Any], yaxis: Trace, *more: Trace
) -> str:
    """Chart a value for each count, with a ring around the suggested one."""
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


def _tabulate(study: Study, advice: Advice) -> str:
    """Build the table that has a row for each count."""
    steps, aim = advice.steps, study.inputs.aim

    def build_column(shown: Figure) -> Column:
        values = advice.compare_on(study, shown)
        return Column(shown.title(study), [shown.format(study, value) for value in values])

    gains = ["" if gain is None else aim.format_count_gain(study, gain) for gain in advice.gains]
    p95 = [study.unit.format(step.p95) if advice.is_comparable(step) else "" for step in steps]
    shares = [
        "" if step.covered is None else share_of(step.covered, advice.target_share or 1)
        for step in steps
    ]
    leading, *others = map(build_column, [*aim.own_figures, MEAN_DISTANCE])
    columns = [
        Column(tr("New centers"), [str(step.count) for step in steps]),
        leading,
        Column(tr("Gained by the last one"), gains),
        *others,
        Column(tr("95% of the demand is within"), p95),
        build_column(MAX_DISTANCE),
        Column(COVERED.title(study), shares),
    ]
    if any(advice.compare_on(study, UNSERVED)):
        columns.append(build_column(UNSERVED))
    title, costs = _compare_costs(study, advice)
    columns.append(Column(title, [COST.format(study, cost) for cost in costs]))
    caption = ""
    if not advice.serves_same_demand:
        caption = tr("Trips are left blank where other people are served, as they do not compare.")
    chosen = advice.suggested_index if advice.verdict is Verdict.FOUND else -1
    return section(tr("The figures"), caption, table(columns, chosen))
