"""The tables of a report on one plan."""

from __future__ import annotations

import math

import numpy as np

from ...core.analysis.service import reach
from ...core.geometry.space import GROUND
from ...i18n import tr
from ..messages import aims
from ..messages.summaries import destinations
from ..naming import Centers, fixed_names
from ..outcome import Outcome, Plan
from ..reading.study import Study
from ..wording import amount, percent, share_of
from .page import section, table

MOST_ROWS = 30


def figures(study: Study, plans: dict[str, Plan]) -> str:
    """The plans side by side, and for two of them the change."""
    unit, weights = study.unit, study.problem.given.weights
    halves, most = zip(
        *(reach(each.solution, weights, np.array([0.5, 0.95])) for each in plans.values())
    )
    services = [each.service for each in plans.values()]
    measures = [
        (unit.mean, [each.mean for each in services], unit.text),
        (tr("Half of the demand is within"), halves, unit.text),
        (tr("95% of the demand is within"), most, unit.text),
        (unit.longest, [each.longest for each in services], unit.text),
        (aims.within(study), [each.covered for each in plans.values()], share_of),
        (tr("Demand without a center"), [each.unserved for each in services], amount),
        (tr("Cost"), [each.cost for each in plans.values()], amount),
    ]
    shown = [each for row, each in enumerate(measures) if row < 4 or any(each[1])]
    rows = [[title, *map(text, values)] for title, values, text in shown]
    if len(plans) == 1:
        return section(tr("Distances"), "", table(["", tr("Value")], rows))
    if tr("Best plan") in plans:
        caption = tr("The best plan has as many new centers as the proposal.")
        return section(tr("Side by side"), caption, table(["", *plans], rows))
    for row, (_, (before, after), _) in zip(rows, shown):
        change = round(after / before - 1, 3) if before else None
        row.append("" if change is None else "+" * int(change > 0) + percent(change))
    caption = tr("Before is today, with all the existing facilities and no new one.")
    return section(tr("Before and after"), caption, table(["", *plans, tr("Change")], rows))


def closures(study: Study, outcome: Outcome) -> str:
    """What closes."""
    if not outcome.closures:
        return ""
    names = fixed_names(study)
    rows = [
        [
            names[each.site],
            amount(each.demand),
            _change(study, each.harm),
            destinations(outcome.centers, each),
        ]
        for each in outcome.closures[:MOST_ROWS]
    ]
    head = [tr("Facility"), tr("Demand today"), tr("Harm"), tr("Its demand goes to")]
    caption = tr("The harm is how much better the plan would be with that one facility kept.")
    return section(tr("What closes"), caption, table(head, rows, words=True))


def build_order(study: Study, outcome: Outcome) -> str:
    """The new centers, in the order in which to build them."""
    centers, order = outcome.centers, outcome.order
    if order is None or len(centers.new) < 2:
        return ""
    rows = []
    for row in order.ranks.argsort()[:MOST_ROWS]:
        gain = _change(study, order.gains[row])
        if order.reached[row] > 0:
            gain = tr("reaches a demand of {demand}", demand=amount(order.reached[row]))
        rows.append([str(order.ranks[row]), centers.names[centers.new[row]], gain])
    caption = tr("Each is the one that adds most to those before it.")
    return section(
        tr("Build order"), caption, table([tr("Rank"), tr("Center"), tr("Gain")], rows, words=True)
    )


def best_plan(study: Study, outcome: Outcome) -> str:
    """Where the proposal's rival puts its centers."""
    centers = outcome.best_centers
    if centers is None or not centers.new:
        return ""
    return section(
        tr("New centers of the best plan"), "", loads(study, centers, list(centers.new[:MOST_ROWS]))
    )


def loads(study: Study, centers: Centers, shown: list[int], **more: list[str]) -> str:
    """What some centers serve and where they are, with `more` columns."""
    ground, served, unit = study.frame.ground, centers.loads, study.unit
    where = GROUND.to_degrees(centers.points)[:, ::-1] if ground else centers.xy
    head = [tr("Center"), tr("Demand"), tr("Share"), *more, unit.mean, unit.longest]
    rows = [
        [
            centers.names[row],
            amount(served.demand[row]),
            percent(served.demand[row] / served.demand.sum()),
            *(column[index] for column in more.values()),
            *(
                unit.text(each[row]) if served.demand[row] else ""
                for each in (served.mean_distance, served.max_distance)
            ),
            ", ".join(format(value, ".5f" if ground else ".9g") for value in where[row]),
        ]
        for index, row in enumerate(shown)
    ]
    return table([*head, tr("Latitude, longitude") if ground else "x, y"], rows)


def _change(study: Study, value: float) -> str:
    return "" if math.isnan(value) else aims.change(study, value)
