"""The report on one placement."""

from __future__ import annotations

import math

import numpy as np

from ...core.analysis.service import reach
from ...core.model.solution import Solution
from ...i18n import tr
from ..messages.summaries import remarks
from ..outcome import Outcome, Plan
from ..questions import Aim
from ..reading.study import Study
from ..styles.legend import INK, PALETTE, Legend
from ..wording import amount, new_centers, share_of
from . import plan_tables
from .charts import GREY, GRID, axis, chart, curve, plain
from .overview import map_section
from .page import page, section
from .provenance import Provenance


def build(provenance: Provenance, study: Study, outcome: Outcome, legend: Legend) -> str:
    """The whole page."""
    plans = {tr("Before"): outcome.before, tr("After"): outcome.after}
    if outcome.best is not None:
        plans = {
            tr("Today"): outcome.before,
            tr("Proposal"): outcome.after,
            tr("Best plan"): outcome.best,
        }
    compared = {name: plan for name, plan in plans.items() if plan is not None}
    if not outcome.changes:
        compared = {tr("Today"): outcome.after}
    closed = [each.site for each in outcome.closures]
    sections = [
        map_section(study, outcome.centers, legend, outcome.solution, closed),
        plan_tables.figures(study, compared),
        plan_tables.closures(study, outcome),
        plan_tables.build_order(study, outcome),
        _loads(study, outcome, legend),
        plan_tables.best_plan(study, outcome),
        _spread(study, {name: plan.solution for name, plan in compared.items()}),
    ]
    return page(provenance, study, _answer(study, outcome), remarks(study, outcome), sections)


def _answer(study: Study, outcome: Outcome) -> str:
    """The figure that the aim is about."""
    aim, unit = study.inputs.aim, study.unit

    def figure(plan: Plan) -> str:
        if aim is Aim.COVERED:
            return share_of(plan.covered or 0)
        return unit.text(plan.service.longest if aim is Aim.LONGEST else plan.service.mean)

    distance = unit.text(study.inputs.service_distance or 0, 6)
    measures = {
        Aim.COVERED: tr("share of the demand within {distance}", distance=distance),
        Aim.LONGEST: tr("longest trip"),
    }
    terms = {"after": figure(outcome.after), "measure": measures.get(aim, unit.noun)}
    if not outcome.changes:
        return tr("With the existing facilities, the {measure} is {after}.", **terms)
    if outcome.best is not None:
        best = figure(outcome.best)
        return tr(
            "With the proposal, the {measure} is {after}. The best plan gives {best}.",
            best=best,
            **terms,
        )
    changes = [new_centers(len(outcome.centers.new))] if outcome.centers.new else []
    if closed := len(outcome.closures):
        changes.insert(
            0, tr("1 closure") if closed == 1 else tr("{count} closures", count=amount(closed))
        )
    terms["centers"] = tr(" and ").join(changes)
    if outcome.before is None:
        return tr("With {centers}, the {measure} is {after}.", **terms)
    before = figure(outcome.before)
    return tr(
        "With {centers}, the {measure} goes from {before} to {after}.", before=before, **terms
    )


def _loads(study: Study, outcome: Outcome, legend: Legend) -> str:
    centers, usage = outcome.centers, outcome.usage
    shown, caption = centers.foremost(plan_tables.MOST_ROWS), ""
    if len(shown) < len(centers.names):
        caption = tr(
            "Shown are {shown} of the {count} centers: the new ones and the busiest others.",
            shown=len(shown),
            count=amount(len(centers.names)),
        )
    places, more = list(range(len(shown))), {}
    served = centers.loads.demand if usage is None else usage.load
    bars = {"type": "bar", "orientation": "h", "y": places, "hoverinfo": "x"}
    colours = {"color": [legend.colour(row) for row in shown]}
    traces = [{**bars, "x": served[shown].tolist(), "marker": colours, "showlegend": False}]
    if usage is not None:
        limits = [None if math.isinf(each) else each for each in usage.capacity[shown].tolist()]
        frames = {"color": GRID, "line": {"color": GREY, "width": 1}}
        traces.insert(
            0,
            {
                **bars,
                "x": limits,
                "marker": frames,
                "name": plain(tr("Capacity")),
                "showlegend": True,
            },
        )
        more[tr("Capacity")] = ["" if each is None else amount(each) for each in limits]
        more[tr("Used")] = [
            "" if math.isnan(each) else share_of(each) for each in usage.used[shown]
        ]
    if outcome.demand_before is not None and outcome.changes and study.demand.loads is None:
        old = [i for i, row in enumerate(shown) if row < centers.fixed_count]
        tick = {"symbol": "line-ns-open", "size": 14, "color": INK, "line": {"width": 2.5}}
        look = {"mode": "markers", "marker": tick, "showlegend": True, "hoverinfo": "x"}
        traces.append(
            curve(tr("Before"), outcome.demand_before[shown][old].tolist(), old, INK, **look)
        )
    names = [plain(centers.names[row][:40]) + " " for row in shown]
    drawing = chart(
        traces,
        100 + 24 * len(shown),
        barmode="overlay",
        xaxis=axis(tr("Demand served"), rangemode="tozero"),
        yaxis=axis(
            "",
            tickvals=places,
            ticktext=names,
            range=[len(shown) - 0.4, -0.6],
            showgrid=False,
            zeroline=False,
        ),
    )
    listing = plan_tables.loads(study, centers, shown, **more)
    return section(tr("Each center's load"), caption, drawing, listing)


def _spread(study: Study, states: dict[str, Solution]) -> str:
    shares = np.linspace(0.005, 1, 200)
    curves = {
        name: reach(result, study.problem.given.weights, shares) for name, result in states.items()
    }
    colours = (GREY, PALETTE[0], PALETTE[2]) if tr("Best plan") in states else (GREY, PALETTE[0])
    widest = max(float(distances[-3]) for distances in curves.values()) or 1
    divisor, unit = study.unit.scale(widest)
    traces = [
        curve(name, (distances / divisor).tolist(), shares.tolist(), colour, mode="lines")
        for (name, distances), colour in zip(curves.items(), colours[-len(curves) :])
    ]
    drawing = chart(
        traces,
        320,
        xaxis=axis(study.unit.trip, unit, range=[0, 1.05 * widest / divisor]),
        yaxis=axis(tr("Demand within it"), tickformat=".0%", range=[0, 1.02]),
    )
    caption = tr("The sooner a curve rises, the closer the demand is to its centers.")
    return section(tr("Spread of distances"), caption, drawing)
