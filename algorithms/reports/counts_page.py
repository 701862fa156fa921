"""The report of “How many new centers?”."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...core.analysis.counts import Step
from ...core.analysis.plans import build_order
from ...core.geometry.nearest import nearest
from ...core.model.solution import NO_SITE, Solution, solution_of
from ...core.model.travel import Trips
from ...core.progress import Progress
from ...i18n import tr
from ..messages.advice import of_advice
from ..messages.aims import within
from ..outcome import Advice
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
    solution = _solution(study, advice.suggested, progress.at(0))
    decision = Decision(centers, legend, solution, build_order(study.problem, solution, progress))
    first, rest = decision_sections(study, decision)
    sections = [
        _coverage(study, advice),
        _costs(study, advice),
        _distances(study, advice),
        map_section(study, decision, progress.at(1)),
        _figures(study, advice, chosen),
        rest,
    ]
    return page(provenance, study, Lead(suggestion, rule, first), sections)


def _solution(study: Study, step: Step, progress: Progress) -> Solution:
    """A step keeps no trips, so they are measured again."""
    problem, given = study.problem, study.problem.given
    if NO_SITE in step.sites:
        labels = nearest(given.points, step.centers, progress)[0]
        trips = Trips(labels, given.space.distance(given.points, step.centers[labels]))
    else:
        trips = problem.travel.nearest(given, step.sites, progress)
    return solution_of(problem, step.centers, step.sites, trips)


def _distances(study: Study, advice: Advice) -> str:
    """Only the measure that is aimed at: beside a larger one, its curve would look flat."""
    longest = study.inputs.aim is Aim.LONGEST
    values = [step.service.longest if longest else step.service.mean for step in advice.steps]
    divisor, unit = study.unit.scale(values[-1])
    title = study.unit.longest if longest else study.unit.mean
    return _by_count(advice, title, [each / divisor for each in values], axis(title, unit))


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
    totals = [step.money.total for step in advice.steps]
    money = axis(tr("Opening and travel"), exponentformat="none", separatethousands=True)
    return _by_count(advice, tr("Cost"), totals, money)


def _by_count(advice: Advice, title: str, values: Sequence[Any], yaxis: Trace, *more: Trace) -> str:
    counts, at = [step.count for step in advice.steps], advice.suggested.count
    ring = {
        "mode": "markers",
        "marker": {"symbol": "circle-open", "size": 18, "line": {"width": 3}, "color": PALETTE[1]},
    }
    traces = [
        curve(title, counts, values, PALETTE[0], showlegend=False),
        curve(tr("Suggested"), [at], [values[counts.index(at)]], PALETTE[1], **ring),
        *more,
    ]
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
    columns = [
        Column(tr("New centers"), [str(step.count) for step in steps]),
        Column(study.unit.mean, [length(step.service.mean) for step in steps]),
        Column(
            tr("Saved by the last one"),
            ["" if each is None else length(each) for each in advice.gains],
        ),
        Column(tr("95% of the demand is within"), [length(step.p95) for step in steps]),
        Column(study.unit.longest, [length(step.service.longest) for step in steps]),
    ]
    if study.inputs.service_distance is not None:
        shares = [share_of(step.covered or 0, advice.target_share) for step in steps]
        columns.append(Column(within(study), shares))
    if any(step.service.unserved for step in steps):
        unserved = [weight(step.service.unserved) for step in steps]
        columns.append(Column(tr("Demand without a center"), unserved))
    if study.inputs.money is not None:
        columns.append(Column(tr("Cost"), [amount(step.money.total) for step in steps]))
    return section(tr("The figures"), "", table(columns, chosen))
