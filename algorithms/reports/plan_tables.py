"""The tables that back a plan up: its figures beside today's, and each center's load."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.analysis.service import trip_quantiles
from ...i18n import tr
from ..figures import COVERED, MEAN_DISTANCE, Figure
from ..outcome import Outcome, Plan
from ..reading.study import Study
from ..wording import amount, percent, weight
from .decision import build_usage_column
from .page import Column, figure, section, table

MOST_LOADS = 20  # The table of loads lists only so many centers.


class FigureRow(NamedTuple):
    """One row of the table that sets the plans side by side."""

    title: str
    values: Sequence[float | None]  # one for each plan
    figure: Figure  # prints the values


def render_figures(study: Study, outcome: Outcome, plans: dict[str, Plan]) -> str:
    """Render the plans' figures side by side. For two plans, add the change."""
    rows = _list_rows(study, outcome, list(plans.values()))
    columns = [Column("", [row.title for row in rows], "name")]
    columns += [
        Column(name, [row.figure.format(study, row.values[index]) for row in rows])
        for index, name in enumerate(plans)
    ]
    heading, caption = tr("Distances"), ""
    if tr("Best plan") in plans:
        heading = tr("Side by side")
    elif len(plans) > 1:
        heading = tr("Before and after")
        caption = tr("Before is today, with all the existing facilities and no new one.")
        columns.append(Column(tr("Change"), list(map(_format_change, rows))))
    if outcome.common_weights is not None and outcome.has_common_demand:
        common = tr(
            "Trips and costs are for the demand of {demand} that is served in each case.",
            demand=weight(outcome.common_weights.sum()),
        )
        caption = f"{caption} {common}".strip()
    return figure(heading, caption, table(columns))


def render_loads(study: Study, outcome: Outcome) -> str:
    """Render what the busiest centers serve."""
    centers, usage, unit = outcome.centers, outcome.usage, study.unit
    served, total = centers.loads, study.demand.weights.sum()
    rows = np.argsort(-served.demand, kind="stable")[:MOST_LOADS].tolist()
    bars = [(served.demand[row] / served.demand.max(), centers.legend.colour(row)) for row in rows]
    columns = [
        Column(tr("Center"), [centers.names[row] for row in rows], "name", bars),
        Column(tr("Demand served"), list(map(weight, served.demand[rows]))),
        Column(tr("Share"), [percent(each / total) for each in served.demand[rows]]),
    ]
    if (before := outcome.demand_before) is not None and outcome.differs_from_today:
        old = ["" if row in centers.new else weight(before[row]) for row in rows]
        columns.append(Column(tr("Demand today"), old))
    if usage is not None:
        limits = ["" if math.isinf(each) else amount(each) for each in usage.capacity[rows]]
        columns += [Column(tr("Capacity"), limits), build_usage_column(usage, rows)]
    columns += [
        Column(unit.mean_title, list(map(unit.format, served.mean_distance[rows]))),
        Column(unit.longest_title, list(map(unit.format, served.max_distance[rows]))),
    ]
    caption = ""
    if len(rows) < len(centers.names):
        count = amount(len(centers.names))
        caption = tr("The {shown} busiest of {count} centers.", shown=len(rows), count=count)
    return section(tr("Each center's load"), caption, table(columns))


def _list_rows(study: Study, outcome: Outcome, plans: list[Plan]) -> list[FigureRow]:
    """List the run's figures. Two percentiles of the trips follow the mean."""
    rows = []
    for each in outcome.list_printed_figures(study):
        if each.needs_same_demand and not outcome.has_common_demand:
            continue
        values = [plan.compare_on(study, each) for plan in plans]
        rows.append(FigureRow(each.title(study), values, each))
        if each is MEAN_DISTANCE:
            common, shares = outcome.common_weights, np.array([0.5, 0.95])
            weights = study.problem.given.weights if common is None else common
            median, p95 = zip(*(trip_quantiles(plan.solution, weights, shares) for plan in plans))
            rows.append(FigureRow(tr("Half of the demand is within"), median, each))
            rows.append(FigureRow(tr("95% of the demand is within"), p95, each))
    return rows


def _format_change(row: FigureRow) -> str:
    """Print a change in percent. A share changes in points, as a percent of a percent misleads."""
    before, after = row.values
    if before is None or after is None:
        return ""
    if row.figure is COVERED:
        change = round(100 * (after - before), 1)
        number = "+" * int(change > 0) + amount(change)
        if abs(change) == 1:
            return tr("{number} point", number=number)
        return tr("{number} points", number=number)
    change = round(after / before - 1, 3) if before else math.nan
    return "" if math.isnan(change) else "+" * int(change > 0) + percent(change)
