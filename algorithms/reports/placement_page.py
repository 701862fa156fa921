"""The report on one placement."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...core.analysis.build_order import find_build_order
from ...core.analysis.service import find_trip_quantiles
from ...core.progress import Progress
from ...i18n import tr
from ..messages.headlines import compose_headline
from ..messages.summaries import list_remarks
from ..messages.wording import amount, percent, round_up, weight
from ..reading.study import Study
from ..results.figures import BACKED_UP, COVERED, MEAN_DISTANCE, Figure
from ..results.outcome import Outcome, Plan
from ..styles.legend import PALETTE
from .alternatives import write_alternatives_section
from .charts import MUTED, escape_label, make_axis, write_chart
from .decision import Decision, build_occupancy_column, build_served_columns, write_decision
from .groups import tabulate_groups
from .maps.overview import write_map
from .maps.plan import build_plan_subject
from .page import Column, write_figure, write_page, write_section, write_table
from .provenance import Provenance

# The report finds a missing build order up to this many places times new centers. Beyond that,
# it would take longer than the clustering did.
MOST_RANKED = 50_000_000
MOST_BANDS = 7  # With one more band for longer trips, this is all that fits on a phone.
MOST_LOADS = 20  # The table of loads lists only so many of the busiest centers.


def build_page(provenance: Provenance, study: Study, outcome: Outcome, progress: Progress) -> str:
    solution, order = outcome.solution, outcome.order
    affordable = len(study.problem.demand) * len(solution.new) <= MOST_RANKED
    if order is None and affordable and not outcome.unranked:
        order = find_build_order(study.problem, solution, progress)
    decision = Decision.of(outcome, order)
    first, rest = write_decision(study, decision)
    plans = _title_plans(outcome)
    sections = [
        write_map(study, build_plan_subject(study, decision), provenance, progress),
        _tabulate_figures(study, outcome, plans),
        tabulate_groups(study, outcome),
        write_alternatives_section(provenance, study, outcome.alternatives, progress),
        _chart_trips(study, plans),
        _tabulate_loads(study, outcome),
        rest,
    ]
    answer, reasons = compose_headline(study, outcome)
    remarks = [*list_remarks(study, outcome)]
    return write_page(provenance, study, answer, reasons, sections, first, remarks)


def _title_plans(outcome: Outcome) -> dict[str, Plan]:
    """Return the plans that the page compares, by their titles."""
    if not outcome.differs_from_today:
        return {tr("Today"): outcome.after}
    plans = {tr("Before"): outcome.before, tr("After"): outcome.after}
    if outcome.best is not None:
        plans = {tr("Today"): outcome.before, tr("Proposal"): outcome.after}
        plans[tr("Best plan")] = outcome.best
    return {name: plan for name, plan in plans.items() if plan is not None}


def _chart_trips(study: Study, plans: dict[str, Plan]) -> str:
    """Chart the demand by length of trip, in round bands that hold 95% of it in every plan."""
    weights, solutions = study.problem.given.weights, [each.solution for each in plans.values()]
    p95 = [find_trip_quantiles(each, weights, np.array([0.95])) for each in solutions]
    widest = np.nanmax(p95) or 1.0
    step = round_up(widest / MOST_BANDS)
    edges = step * np.arange(math.ceil(widest / step) + 1)
    divisor, unit = study.unit.scale(edges[-1])
    ends = [amount(each / divisor) for each in edges]
    bands = [*(f"{low}–{high}" for low, high in zip(ends, ends[1:])), f"> {ends[-1]}"]
    if max(each.totals.service.longest for each in plans.values()) <= edges[-1]:
        bands.pop()
    colours = {tr("Before"): MUTED, tr("Best plan"): PALETTE[2]}
    colours |= {tr("Today"): MUTED} if len(plans) > 1 else {}
    traces = []
    for name, each in zip(plans, solutions):
        band = np.searchsorted(edges[1:] + study.problem.resolution, each.distances[each.served])
        shares = np.bincount(band, weights[each.served], len(bands)) / weights.sum()
        bars = {"type": "bar", "x": list(map(escape_label, bands)), "y": shares.tolist()}
        colour = colours.get(name, PALETTE[0])
        traces.append({**bars, "name": escape_label(name), "marker": {"color": colour}})
    xaxis = make_axis(study.unit.trip_title, unit, type="category")
    yaxis = make_axis(tr("Share of the demand"), tickformat=".0%", hoverformat=".1%")
    return write_chart(tr("How long the trips are"), "", traces, 260, xaxis=xaxis, yaxis=yaxis)


def _tabulate_figures(study: Study, outcome: Outcome, plans: dict[str, Plan]) -> str:
    """Set the plans' figures side by side. For two plans, add the change."""
    titles, values, figures = zip(*_list_figures(study, outcome, list(plans.values())))
    columns = [Column("", titles, "name")]
    for index, name in enumerate(plans):
        cells = [each.format(study, row[index]) for each, row in zip(figures, values)]
        columns.append(Column(name, cells))
    heading, caption = tr("Distances"), ""
    if tr("Best plan") in plans:
        heading = tr("Side by side")
    elif len(plans) > 1:
        heading = tr("Before and after")
        caption = tr("Before is today, with all the existing facilities and no new one.")
        columns.append(Column(tr("Change"), list(map(_format_change, figures, values))))
    if outcome.common_weights is not None and outcome.has_common_demand:
        common = tr(
            "Trips and costs are for the demand of {demand} that is served in each case.",
            demand=weight(outcome.common_weights.sum()),
        )
        caption = f"{caption} {common}".strip()
    return write_figure(heading, caption, write_table(columns))


def _tabulate_loads(study: Study, outcome: Outcome) -> str:
    centers, occupancy, unit = outcome.centers, outcome.occupancy, study.unit
    served, legend = centers.loads, centers.legend
    rows = np.argsort(-served.demand, kind="stable")[:MOST_LOADS].tolist()
    bars = [(served.demand[row] / served.demand.max(), legend.get_colour(row)) for row in rows]
    columns = [
        Column(tr("Center"), [centers.names[row] for row in rows], "name", bars),
        *build_served_columns(study, centers, rows),
    ]
    if (before := outcome.demand_before) is not None and outcome.differs_from_today:
        old = ["" if row in centers.new else weight(before[row]) for row in rows]
        columns.append(Column(tr("Demand today"), old))
    if occupancy is not None:
        limits = ["" if math.isinf(each) else amount(each) for each in occupancy.capacity[rows]]
        columns += [Column(tr("Capacity"), limits), build_occupancy_column(occupancy, rows)]
    columns += [
        Column(unit.mean_title, list(map(unit.format, served.mean_distance[rows]))),
        Column(unit.longest_title, list(map(unit.format, served.max_distance[rows]))),
    ]
    caption = ""
    if len(rows) < len(centers.names):
        count = amount(len(centers.names))
        caption = tr("The {shown} busiest of {count} centers.", shown=len(rows), count=count)
    return write_section(tr("Each center's load"), caption, write_table(columns))


def _list_figures(
    study: Study, outcome: Outcome, plans: list[Plan]
) -> Iterator[tuple[str, Sequence[float | None], Figure]]:
    """Yield each row's title, its value in each plan, and the figure that prints those values."""
    for each in outcome.list_printed_figures(study):
        if each.needs_same_demand and not outcome.has_common_demand:
            continue
        yield each.title(study), [plan.compare_on(study, each) for plan in plans], each
        if each is MEAN_DISTANCE:
            common, shares = outcome.common_weights, np.array([0.5, 0.95])
            weights = study.problem.given.weights if common is None else common
            median, p95 = zip(
                *(find_trip_quantiles(plan.solution, weights, shares) for plan in plans)
            )
            yield tr("Half of the demand is within"), median, each
            yield tr("95% of the demand is within"), p95, each


def _format_change(shown: Figure, values: Sequence[float | None]) -> str:
    """Print a change in percent. A share changes in points, as a percent of a percent misleads."""
    before, after = values
    if before is None or after is None:
        return ""
    if shown in (COVERED, BACKED_UP):
        change = round(100 * (after - before), 1)
        number = _add_plus(change, amount(change))
        if abs(change) == 1:
            return tr("{number} point", number=number)
        return tr("{number} points", number=number)
    change = round(after / before - 1, 3) if before else math.nan
    return "" if math.isnan(change) else _add_plus(change, percent(change))


def _add_plus(change: float, text: str) -> str:
    return f"+{text}" if change > 0 else text
