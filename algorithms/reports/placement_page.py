"""The report on one placement."""

from __future__ import annotations

import numpy as np

from ...core.analysis.service import overall, reach
from ...core.geometry.space import GROUND
from ...core.model.solution import Solution
from ...i18n import tr
from ..messages.summaries import remarks
from ..outcome import Outcome
from ..reading.study import Study
from ..styles.legend import INK, PALETTE, Legend
from ..wording import amount, new_centers, percent
from .charts import GREY, axis, chart, curve, plain
from .overview import map_section
from .page import page, section, table
from .provenance import Provenance

MOST_ROWS = 30


def build(provenance: Provenance, study: Study, outcome: Outcome, legend: Legend) -> str:
    """The whole page."""
    states = {tr("After"): outcome.solution}
    if outcome.before is not None and outcome.before.served.any() and outcome.centers.new:
        states = {tr("Before"): outcome.before, **states}
    sections = [
        map_section(study, outcome.centers, legend, outcome.solution),
        _distances(study, states),
        _loads(study, outcome, legend),
        _spread(study, states),
    ]
    return page(provenance, study, _answer(study, outcome), remarks(study, outcome), sections)


def _answer(study: Study, outcome: Outcome) -> str:
    after, before = study.unit.text(outcome.service.mean), outcome.service_before
    terms = {
        "centers": new_centers(len(outcome.centers.new)),
        "after": after,
        "measure": study.unit.noun,
    }
    if not outcome.centers.new:
        return tr("With the existing facilities, the {measure} is {after}.", **terms)
    if before is None:
        return tr("With {centers}, the {measure} is {after}.", **terms)
    return tr(
        "With {centers}, the {measure} goes from {before} to {after}.",
        before=study.unit.text(before.mean),
        **terms,
    )


def _distances(study: Study, states: dict[str, Solution]) -> str:
    titles = [
        study.unit.mean,
        tr("Half of the demand is within"),
        tr("95% of the demand is within"),
        study.unit.longest,
    ]
    weights, columns = study.problem.given.weights, []
    for result in states.values():
        travel = overall(result, weights)
        columns.append(
            [travel.mean, *reach(result, weights, np.array([0.5, 0.95])), travel.longest]
        )
    rows = [[title, *map(study.unit.text, pair)] for title, pair in zip(titles, zip(*columns))]
    if len(states) == 1:
        return section(tr("Distances"), "", table(["", tr("Value")], rows))
    for row, before, after in zip(rows, *columns):
        change = after / before - 1 if before else 0
        row.append("+" * int(change > 0) + percent(round(change, 3)))
    caption = tr("Before is with the existing facilities alone.")
    return section(tr("Before and after"), caption, table(["", *states, tr("Change")], rows))


def _loads(study: Study, outcome: Outcome, legend: Legend) -> str:
    centers, loads, frame = outcome.centers, outcome.centers.loads, study.frame
    shown, caption = centers.foremost(MOST_ROWS), ""
    if len(shown) < len(centers.names):
        caption = tr(
            "Shown are {shown} of the {count} centers: the new ones first, then the busiest.",
            shown=len(shown),
            count=amount(len(centers.names)),
        )
    places = list(range(len(shown)))
    bars = {"type": "bar", "orientation": "h", "y": places, "x": loads.demand[shown].tolist()}
    colours = {"color": [legend.colour(row) for row in shown]}
    traces = [{**bars, "marker": colours, "showlegend": False, "hoverinfo": "x"}]
    if outcome.demand_before is not None and centers.new:
        old = [
            (outcome.demand_before[row], i)
            for i, row in enumerate(shown)
            if row < centers.fixed_count
        ]
        tick = {"symbol": "line-ns-open", "size": 14, "color": INK, "line": {"width": 2.5}}
        xs, ys = [float(x) for x, _ in old], [y for _, y in old]
        traces.append(
            curve(
                tr("Before"),
                xs,
                ys,
                INK,
                mode="markers",
                marker=tick,
                showlegend=True,
                hoverinfo="x",
            )
        )
    names = [plain(centers.names[row][:40]) + " " for row in shown]
    drawing = chart(
        traces,
        100 + 24 * len(shown),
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

    where = GROUND.to_degrees(centers.points)[:, ::-1] if frame.ground else centers.xy
    digits = ".5f" if frame.ground else ".9g"
    head = [tr("Center"), tr("Demand"), tr("Share"), study.unit.mean, study.unit.longest]
    rows = [
        [
            centers.names[row],
            amount(loads.demand[row]),
            percent(loads.demand[row] / loads.demand.sum()),
            *(
                study.unit.text(d[row]) if loads.demand[row] else ""
                for d in (loads.mean_distance, loads.max_distance)
            ),
            ", ".join(format(value, digits) for value in where[row]),
        ]
        for row in shown
    ]
    listing = table([*head, tr("Latitude, longitude") if frame.ground else "x, y"], rows)
    return section(tr("Each center's load"), caption, drawing, listing)


def _spread(study: Study, states: dict[str, Solution]) -> str:
    shares = np.linspace(0.005, 1, 200)
    curves = {
        name: reach(result, study.problem.given.weights, shares) for name, result in states.items()
    }
    widest = max(float(distances[-3]) for distances in curves.values()) or 1
    divisor, unit = study.unit.scale(widest)
    traces = [
        curve(name, (distances / divisor).tolist(), shares.tolist(), colour, mode="lines")
        for (name, distances), colour in zip(curves.items(), (GREY, PALETTE[0])[-len(curves) :])
    ]
    drawing = chart(
        traces,
        320,
        xaxis=axis(study.unit.trip, unit, range=[0, 1.05 * widest / divisor]),
        yaxis=axis(tr("Demand within it"), tickformat=".0%", range=[0, 1.02]),
    )
    caption = tr("The sooner a curve rises, the closer the demand is to its centers.")
    return section(tr("Spread of distances"), caption, drawing)
