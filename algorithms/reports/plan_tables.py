"""The tables that back a plan up: its figures beside today's, and each center's load."""

from __future__ import annotations

import math
from typing import Callable, Optional

import numpy as np

from ...core.analysis.service import trip_quantiles
from ...i18n import tr
from ..messages import aims
from ..outcome import Outcome, Plan
from ..reading.study import Study
from ..styles.legend import Legend
from ..wording import amount, percent, share_of, weight
from .decision import used
from .page import Column, figure, section, table

MOST_LOADS = 20
Measure = tuple[str, list[Optional[float]], Callable[..., str]]  # a title, values, and their form


def figures(study: Study, outcome: Outcome, plans: dict[str, Plan]) -> str:
    """The plans side by side, and for two of them the change."""
    measures = _measures(study, outcome, list(plans.values()))
    columns = [Column("", [title for title, _, _ in measures], "name")]
    columns += [
        Column(name, [text(values[index]) for _, values, text in measures])
        for index, name in enumerate(plans)
    ]
    heading, caption = tr("Distances"), ""
    if tr("Best plan") in plans:
        heading = tr("Side by side")
    elif len(plans) > 1:
        heading = tr("Before and after")
        caption = tr("Before is today, with all the existing facilities and no new one.")
        columns.append(Column(tr("Change"), list(map(_change, measures))))
    if outcome.common is not None and outcome.common_demand:
        common = tr(
            "Trips and costs are for the demand of {demand} that is served in each case.",
            demand=weight(outcome.common.sum()),
        )
        caption = f"{caption} {common}".strip()
    return figure(heading, caption, table(columns))


def loads(study: Study, outcome: Outcome, legend: Legend) -> str:
    """What the busiest centers serve."""
    centers, usage, unit = outcome.centers, outcome.usage, study.unit
    served, total = centers.loads, study.demand.weights.sum()
    rows = np.argsort(-served.demand, kind="stable")[:MOST_LOADS].tolist()
    bars = [(served.demand[row] / served.demand.max(), legend.colour(row)) for row in rows]
    columns = [
        Column(tr("Center"), [centers.names[row] for row in rows], "name", bars),
        Column(tr("Demand served"), list(map(weight, served.demand[rows]))),
        Column(tr("Share"), [percent(each / total) for each in served.demand[rows]]),
    ]
    if (before := outcome.demand_before) is not None and outcome.changes:
        old = ["" if row in centers.new else weight(before[row]) for row in rows]
        columns.append(Column(tr("Demand today"), old))
    if usage is not None:
        limits = ["" if math.isinf(each) else amount(each) for each in usage.capacity[rows]]
        columns += [Column(tr("Capacity"), limits), used(usage, rows)]
    columns += [
        Column(unit.mean, list(map(unit.text, served.mean_distance[rows]))),
        Column(unit.longest, list(map(unit.text, served.max_distance[rows]))),
    ]
    caption = ""
    if len(rows) < len(centers.names):
        count = amount(len(centers.names))
        caption = tr("The {shown} busiest of {count} centers.", shown=len(rows), count=count)
    return section(tr("Each center's load"), caption, table(columns))


def _measures(study: Study, outcome: Outcome, plans: list[Plan]) -> list[Measure]:
    unit, total = study.unit, study.demand.weights.sum()
    unserved = [each.service.unserved for each in plans]
    measures: list[Measure] = []
    if not outcome.serves_alike:
        measures.append((tr("Demand served"), [total - each for each in unserved], weight))
    if outcome.common_demand:
        weights = study.problem.given.weights if outcome.common is None else outcome.common
        shares = np.array([0.5, 0.95])
        halves, most = zip(*(trip_quantiles(each.solution, weights, shares) for each in plans))
        measures += [
            (unit.mean, [each.compared.mean for each in plans], unit.text),
            (tr("Half of the demand is within"), list(halves), unit.text),
            (tr("95% of the demand is within"), list(most), unit.text),
            (unit.longest, [each.compared.longest for each in plans], unit.text),
        ]
    if study.inputs.service_distance is not None:
        measures.append((aims.within(study), [each.covered for each in plans], share_of))
    if any(unserved):
        measures.append((tr("Demand without a center"), list(unserved), weight))
    if study.inputs.money is not None and outcome.common_demand:
        measures.append((tr("Cost"), [each.compared_cost for each in plans], amount))
    return measures


def _change(measure: Measure) -> str:
    """In percent, but for a share, whose change in percent is taken for its difference."""
    _, (before, after), text = measure
    if before is None or after is None:
        return ""
    if text is share_of:
        change = round(100 * (after - before), 1)
        number = "+" * int(change > 0) + amount(change)
        if abs(change) == 1:
            return tr("{number} point", number=number)
        return tr("{number} points", number=number)
    change = round(after / before - 1, 3) if before else math.nan
    return "" if math.isnan(change) else "+" * int(change > 0) + percent(change)
