"""The report of “How many new centers?”."""

from __future__ import annotations

from ...i18n import tr
from ..messages.advice import of_advice
from ..messages.aims import within
from ..outcome import Advice
from ..questions import Aim
from ..reading.study import Study
from ..styles.legend import INK, PALETTE, Legend
from ..wording import amount, share_of
from .charts import GREY, Trace, axis, chart, curve
from .overview import map_section
from .page import page, section, table
from .provenance import Provenance


def build(provenance: Provenance, study: Study, advice: Advice) -> str:
    """The whole page."""
    *rule, suggestion = of_advice(study, advice)
    chosen = advice.suggested.count - advice.steps[0].count
    centers = advice.centers[chosen]
    sections = [
        map_section(study, centers, Legend(centers.names, centers.points, centers.fixed_count)),
        _distances(study, advice),
        _coverage(study, advice),
        _costs(study, advice),
        _figures(study, advice, chosen),
    ]
    return page(provenance, study, suggestion, rule, sections)


def _distances(study: Study, advice: Advice) -> str:
    steps = advice.steps
    counts = [step.count for step in steps]
    divisor, unit = study.unit.scale(steps[-1].p95)
    traces = [
        curve(study.unit.mean, counts, [s.service.mean / divisor for s in steps], PALETTE[0]),
        curve(tr("95% of the demand is within"), counts, [s.p95 / divisor for s in steps], GREY),
    ]
    if study.inputs.aim is Aim.LONGEST:
        longest = [s.service.longest / divisor for s in steps]
        traces.append(curve(study.unit.longest, counts, longest, INK))
    drawing = _by_count(advice, traces, axis(study.unit.trip, unit, rangemode="tozero"))
    return section(
        tr("What each center gains"), tr("The upright line marks the suggestion."), drawing
    )


def _coverage(study: Study, advice: Advice) -> str:
    if study.inputs.service_distance is None:
        return ""
    counts = [step.count for step in advice.steps]
    dashed = {"mode": "lines", "line": {"color": INK, "dash": "dash", "width": 1}}
    traces = [
        curve(tr("Covered"), counts, [step.covered for step in advice.steps], PALETTE[2]),
        curve(tr("Target"), [counts[0], counts[-1]], [advice.target_share] * 2, INK, **dashed),
    ]
    drawing = _by_count(advice, traces, axis(tr("Share"), tickformat=".0%", range=[0, 1.04]))
    return section(within(study), "", drawing)


def _costs(study: Study, advice: Advice) -> str:
    if study.inputs.money is None:
        return ""
    counts, money = [step.count for step in advice.steps], [step.money for step in advice.steps]
    traces = [
        curve(tr("Opening"), counts, [each.opening for each in money], GREY),
        curve(tr("Travel"), counts, [each.travel for each in money], PALETTE[0]),
        curve(tr("Both"), counts, [each.total for each in money], INK),
    ]
    return section(tr("Cost"), "", _by_count(advice, traces, axis(tr("Cost"), rangemode="tozero")))


def _by_count(advice: Advice, traces: list[Trace], yaxis: Trace) -> str:
    at = advice.suggested.count
    mark = {"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    xaxis = axis(tr("Number of new centers"), dtick=len(advice.steps) // 20 + 1, zeroline=False)
    shapes = [{**mark, "line": {"color": PALETTE[1], "width": 3}}]
    return chart(traces, 320, xaxis=xaxis, yaxis=yaxis, shapes=shapes)


def _figures(study: Study, advice: Advice, chosen: int) -> str:
    length = study.unit.text
    head = [
        tr("New centers"),
        study.unit.mean,
        tr("Saved by the last one"),
        tr("95% of the demand is within"),
        study.unit.longest,
    ]
    rows = [
        [
            str(step.count),
            length(step.service.mean),
            "" if gain is None else length(gain),
            length(step.p95),
            length(step.service.longest),
            *([] if step.covered is None else [share_of(step.covered, advice.target_share)]),
            *([] if study.inputs.money is None else [amount(step.money.total)]),
        ]
        for step, gain in zip(advice.steps, advice.gains)
    ]
    if study.inputs.service_distance is not None:
        head.append(tr("Covered"))
    if study.inputs.money is not None:
        head.append(tr("Cost"))
    return section(tr("The figures"), "", table(head, rows, chosen))
