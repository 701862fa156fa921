"""The report of “How many new centers?”."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ...core.progress import Progress
from ...i18n import tr
from ..messages.advice import describe_advice
from ..messages.summaries import explain_uncovered
from ..messages.wording import share_of
from ..reading.study import Study
from ..results.advice import Advice, CountVerdict, choose_target_figure
from ..results.figures import (
    BACKED_UP,
    COST,
    COVERED,
    MAX_DISTANCE,
    MEAN_DISTANCE,
    UNSERVED,
    Figure,
)
from ..results.outcome import Outcome
from ..styles.legend import INK, PALETTE
from .charts import Trace, make_axis, make_curve, write_chart
from .decision import Decision, write_decision
from .groups import tabulate_groups
from .maps.overview import write_map
from .maps.plan import build_plan_subject
from .page import Column, write_page, write_section, write_table
from .provenance import Provenance

MOST_TICKS = 12  # More labels on the axis of counts would not fit on a phone.


def build_page(
    provenance: Provenance, study: Study, advice: Advice, plan: Outcome, progress: Progress
) -> str:
    """Build the whole page. `plan` is that of the suggested count."""
    decision = Decision.of(plan, plan.order, advised=advice.verdict is CountVerdict.FOUND)
    *rule, suggestion = describe_advice(study, advice)
    first, rest = write_decision(study, decision)
    charts, table = _chart_figures(study, advice), _tabulate_counts(study, advice)
    overview = write_map(study, build_plan_subject(study, decision), provenance, progress)
    sections = [*charts, overview, table, tabulate_groups(study, plan), rest]
    remarks = [*explain_uncovered(study, plan.after)]
    return write_page(provenance, study, suggestion, rule, sections, first, remarks)


def _chart_figures(study: Study, advice: Advice) -> Iterator[str]:
    """Chart each figure alone. Beside a larger one, its curve would look flat."""
    shares = make_axis(tr("Share of the demand"), tickformat=".1~%")
    if advice.target_share is not None:
        ends = [advice.series[0].count, advice.series[-1].count]
        dashed = {"mode": "lines", "line": {"color": INK, "dash": "dash", "width": 1}}
        target = make_curve(tr("Target"), ends, [advice.target_share] * 2, INK, **dashed)
        shown = choose_target_figure(study)
        yield _chart_by_count(
            advice, shown.title(study), advice.compare_on(study, shown), shares, target
        )
    if not advice.serves_same_demand:
        served = [1 - result.service.unserved / study.total_weight for result in advice.series]
        yield _chart_by_count(advice, tr("Demand served"), served, shares)
    if study.inputs.prices is not None:
        money = make_axis(tr("Opening and travel"), exponentformat="none", separatethousands=True)
        yield _chart_by_count(advice, *_compare_costs(study, advice), money)
    shown, divisor, symbol = study.inputs.aim.series_figure, 1.0, ""
    if shown in (MEAN_DISTANCE, MAX_DISTANCE):
        divisor, symbol = study.unit.scale(shown.compute(study, advice.totals[-1]) or 0)
    scaled = [value and value / divisor for value in advice.compare_on(study, shown)]
    yield _chart_by_count(advice, shown.title(study), scaled, make_axis(shown.title(study), symbol))


def _compare_costs(study: Study, advice: Advice) -> tuple[str, Sequence[float | None]]:
    """Return a title, and the cost at each count where it is for the same demand."""
    if not study.inputs.prices or advice.serves_same_demand or math.isinf(study.problem.penalty):
        return COST.title(study), advice.compare_on(study, COST)
    title = tr("Cost, with a long trip for demand without a center")
    return title, [result.cost_of_all for result in advice.series]


def _chart_by_count(
    advice: Advice, title: str, values: Sequence[Any], yaxis: Trace, *more: Trace
) -> str:
    """Chart a value for each count, with a ring around the suggested one."""
    counts = [result.count for result in advice.series]
    if len(counts) > 1 and sum(each is not None for each in values) == 1:
        return ""
    ring = {"symbol": "circle-open", "size": 18, "line": {"width": 3}, "color": PALETTE[1]}
    traces = [make_curve(title, counts, values, PALETTE[0], showlegend=False), *more]
    if advice.verdict is CountVerdict.FOUND:
        x, y = [advice.suggested.count], [values[advice.suggested_index]]
        traces.insert(1, make_curve(tr("Suggested"), x, y, PALETTE[1], mode="markers", marker=ring))
    tick = next(each for each in (1, 2, 5, 10, 20, 50) if len(counts) <= MOST_TICKS * each)
    ends = [counts[0] - tick / 2, counts[-1] + tick / 2]
    xaxis = make_axis(tr("Number of new centers"), dtick=tick, zeroline=False, range=ends)
    return write_chart(title, "", traces, 270, xaxis=xaxis, yaxis=yaxis, showlegend=True)


def _tabulate_counts(study: Study, advice: Advice) -> str:
    series, aim = advice.series, study.inputs.aim

    def build_column(shown: Figure) -> Column:
        values = advice.compare_on(study, shown)
        return Column(shown.title(study), [shown.format(study, value) for value in values])

    gains = ["" if gain is None else aim.format_count_gain(study, gain) for gain in advice.gains]
    p95 = [
        study.unit.format(result.p95) if advice.is_comparable(result) else "" for result in series
    ]
    targeted = choose_target_figure(study)
    shares = [
        "" if share is None else share_of(share, advice.target_share or 1)
        for share in advice.compare_on(study, targeted)
    ]
    leading, *others = map(build_column, [*aim.own_figures, MEAN_DISTANCE])
    columns = [
        Column(tr("New centers"), [str(result.count) for result in series]),
        leading,
        Column(tr("Gained by the last one"), gains),
        *others,
        Column(tr("95% of the demand is within"), p95),
        build_column(MAX_DISTANCE),
        *map(build_column, [] if targeted is COVERED else [COVERED, BACKED_UP]),
        Column(targeted.title(study), shares),
    ]
    if any(advice.compare_on(study, UNSERVED)):
        columns.append(build_column(UNSERVED))
    title, costs = _compare_costs(study, advice)
    columns.append(Column(title, [COST.format(study, cost) for cost in costs]))
    caption = ""
    if not advice.serves_same_demand:
        caption = tr("Trips are left blank where other people are served, as they do not compare.")
    chosen = advice.suggested_index if advice.verdict is CountVerdict.FOUND else -1
    return write_section(tr("The figures"), caption, write_table(columns, chosen))
