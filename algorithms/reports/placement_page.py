"""The report on one placement."""

from __future__ import annotations

import math

import numpy as np

from ...core.analysis.build_order import build_order
from ...core.analysis.service import trip_quantiles
from ...core.progress import Progress
from ...i18n import tr
from ..messages.headlines import compose_headline
from ..messages.summaries import list_remarks
from ..outcome import Outcome, Plan
from ..reading.study import Study
from ..styles.legend import PALETTE
from ..wording import amount
from . import plan_tables
from .charts import GREY, axis, chart, escape_label
from .decision import Decision, render_decision
from .maps.overview import map_section
from .page import Lead, figure, page
from .provenance import Provenance

# The report finds a missing build order up to this many places times new centers. Beyond that,
# it would take longer than the clustering did.
MOST_RANKED = 50_000_000
MOST_BANDS = 7  # With one more band for longer trips, this is all that fits on a phone.


def build_page(provenance: Provenance, study: Study, outcome: Outcome, progress: Progress) -> str:
    """Build the whole page."""
    solution, order = outcome.solution, outcome.order
    affordable = len(study.problem.demand) * len(solution.new) <= MOST_RANKED
    if order is None and affordable and not outcome.unranked:
        order = build_order(study.problem, solution, progress)
    best = outcome.best_centers if outcome.differs_from_today else None
    decision = Decision(outcome.centers, solution, order, outcome.closures, outcome.usage, best)
    first, rest = render_decision(study, decision)
    plans = _title_plans(outcome)
    sections = [
        map_section(study, decision, progress),
        plan_tables.render_figures(study, outcome, plans),
        _chart_trips(study, plans),
        plan_tables.render_loads(study, outcome),
        rest,
    ]
    lead = Lead(
        *compose_headline(study, outcome), tables=first, remarks=[*list_remarks(study, outcome)]
    )
    return page(provenance, study, lead, sections)


def _title_plans(outcome: Outcome) -> dict[str, Plan]:
    """Return the plans that the page compares, by their titles."""
    if not outcome.differs_from_today:
        return {tr("Today"): outcome.after}
    plans = {tr("Before"): outcome.before, tr("After"): outcome.after}
    if outcome.best is not None:
        plans = {
            tr("Today"): outcome.before,
            tr("Proposal"): outcome.after,
            tr("Best plan"): outcome.best,
        }
    return {name: plan for name, plan in plans.items() if plan is not None}


def _chart_trips(study: Study, plans: dict[str, Plan]) -> str:
    """Chart the demand by length of trip, in round bands that hold 95% of it in every plan."""
    weights, solutions = study.problem.given.weights, [each.solution for each in plans.values()]
    widest = (
        np.nanmax([trip_quantiles(each, weights, np.array([0.95])) for each in solutions]) or 1.0
    )
    power = 10.0 ** math.floor(math.log10(widest / MOST_BANDS))
    step = next(power * each for each in (1, 2, 5, 10, 20) if power * each * MOST_BANDS >= widest)
    edges = step * np.arange(math.ceil(widest / step) + 1)
    divisor, unit = study.unit.scale(edges[-1])
    ends = [amount(each / divisor) for each in edges]
    bands = [*(f"{low}–{high}" for low, high in zip(ends, ends[1:])), f"> {ends[-1]}"]
    if max(each.totals.service.longest for each in plans.values()) <= edges[-1]:
        bands.pop()
    colours = {tr("Before"): GREY, tr("Best plan"): PALETTE[2]}
    colours |= {tr("Today"): GREY} if len(plans) > 1 else {}
    traces = []
    for name, each in zip(plans, solutions):
        band = np.searchsorted(edges[1:] + study.problem.resolution, each.distances[each.served])
        shares = np.bincount(band, weights[each.served], len(bands)) / weights.sum()
        look = {
            "type": "bar",
            "name": escape_label(name),
            "marker": {"color": colours.get(name, PALETTE[0])},
        }
        traces.append({**look, "x": list(map(escape_label, bands)), "y": shares.tolist()})
    drawing = chart(
        traces,
        260,
        xaxis=axis(study.unit.trip_title, unit, type="category"),
        yaxis=axis(tr("Share of the demand"), tickformat=".0%", hoverformat=".1%"),
    )
    return figure(tr("How long the trips are"), "", drawing)
