"""One plan in plain sentences, for the end of the log and the top of the report."""

from __future__ import annotations

import math
from typing import Callable

from ...core.analysis.indices import SILHOUETTE_SAMPLE
from ...core.solvers.subgradient import PROVEN
from ...i18n import tr
from ..outcome import Outcome, Plan
from ..reading.study import Study
from ..wording import amount, listed, percent, share_of, weight
from . import aims
from .closures import of_closure
from .headlines import served

MOST_LISTED = 20


def of_outcome(study: Study, outcome: Outcome) -> list[str]:
    """The figures before and after, what closes, and what each new center serves."""
    length, centers = study.unit.text, outcome.centers
    lines = [*of_spread(study), *remarks(study, outcome)]
    if outcome.indices.sampled:
        lines.append(
            tr(
                "The silhouette is estimated from a sample of {size}.",
                size=amount(SILHOUETTE_SAMPLE),
            )
        )
    lines += _figures(study, outcome)
    lines += [of_closure(study, centers, each) for each in outcome.closures[:MOST_LISTED]]
    if (more := len(outcome.closures) - MOST_LISTED) > 0:
        lines.append(tr("Closures not listed here: {count}.", count=amount(more)))

    loads = centers.loads
    lines += [
        tr(
            "{name} serves a demand of {demand} ({share}), at {mean} on average.",
            name=centers.names[row],
            demand=weight(loads.demand[row]),
            share=percent(loads.demand[row] / study.demand.weights.sum()),
            mean=length(loads.mean_distance[row]),
        )
        for row in centers.new[:MOST_LISTED]
        if loads.demand[row]
    ]
    if (more := len(centers.new) - MOST_LISTED) > 0:
        lines.append(tr("New centers not listed here: {count}.", count=amount(more)))
    if outcome.order is not None and len(centers.new) > 1:
        names = [centers.names[centers.new[row]] for row in outcome.order.ranks.argsort()]
        lines.append(tr("Build order: {names}.", names=listed(names, most=MOST_LISTED)))
    return lines


def of_demand(study: Study) -> list[str]:
    """How much demand there is, and how it counts."""
    demand, field = study.demand, study.inputs.demand.weight_field
    terms = {"count": amount(len(demand.weights)), "layer": demand.source.name}
    lines = [
        tr(
            "Total demand: {total} (“{field}”), in {count} features of “{layer}”.",
            total=amount(demand.weights.sum()),
            field=field,
            **terms,
        )
        if field
        else tr("Total demand: {count}, one for each feature of “{layer}”.", **terms)
    ]
    if lost := demand.unlocated_weight:
        lines.append(
            tr("A further {demand} has no location and counts in no figure.", demand=amount(lost))
        )
    return lines + of_spread(study)


def of_spread(study: Study) -> list[str]:
    """How shapes count, if any is spread."""
    if (spread := study.problem.spread) is None or not len(
        counts := spread.counts[spread.counts > 1]
    ):
        return []
    return [
        tr(
            "Shapes whose demand is spread evenly over them: {count}, as {points} points in all.",
            count=amount(len(counts)),
            points=amount(counts.sum()),
        )
    ]


def remarks(study: Study, outcome: Outcome) -> list[str]:
    """Who is left out, what a capacity did, and what is proven about a choice of sites."""
    lines, passed = [], outcome.overruled
    if any(plan and plan.service.unserved for plan in (outcome.before, outcome.after)):
        title = tr("Demand without a center, which counts in no distance")
        lines.append(_figure(title, outcome, lambda plan: weight(plan.service.unserved)))
    if outcome.unserved_cost is not None:
        lines.append(of_unserved_cost(study, outcome.unserved_cost))
    if study.fixed.names and outcome.before is None:
        lines.append(tr("The existing facilities alone serve nobody, so there is no “before”."))
    if passed.passing_rows:
        lines.append(
            tr(
                "To stay within capacity, a demand of {demand} ({share}) goes past its nearest "
                "center. That adds {extra} to the {measure}, and at most {longest} to one trip.",
                demand=weight(passed.passing),
                share=percent(passed.passing / study.demand.weights.sum()),
                extra=study.unit.text(passed.detour / outcome.centers.loads.demand.sum()),
                measure=study.unit.noun,
                longest=study.unit.text(passed.longest_detour),
            )
        )
    elif outcome.usage is not None:
        lines.append(tr("No demand goes past its nearest center."))
    if outcome.unranked:
        lines.append(
            tr(
                "There is no build order, and RANK and GAIN are empty. Under this capacity, "
                "working them out for so many centers would take too long."
            )
        )
    if any(each.harm is None for each in outcome.closures):
        lines.append(
            tr(
                "HARM is empty where capacity bears on it. Working it out for so many closures "
                "would take too long."
            )
        )
    among_sites = study.inputs.candidates is not None or not outcome.centers.new
    if outcome.best is None and outcome.changes and among_sites:
        lines.append(_proof(outcome.after))
    elif outcome.changes and outcome.best is not None and outcome.best.solution.forced:
        lines.append(_proof(outcome.best))
    return lines


def of_unserved_cost(study: Study, length: float) -> str:
    """How demand without a center was weighed."""
    text = study.unit.text(length, 6)
    if math.isfinite(study.problem.penalty):
        return tr(
            "In the choice of sites, demand without a center counts as a trip of {length}. "
            "UNSERVED_COST sets that length.",
            length=text,
        )
    return tr(
        "In GAIN and HARM, demand without a center counts as a trip of {length}. UNSERVED_COST "
        "sets that length.",
        length=text,
    )


def _figures(study: Study, outcome: Outcome) -> list[str]:
    """The plans side by side. Trips and costs are compared only over the same demand."""
    unit, own, lines = study.unit, outcome.after, []
    means = {
        unit.mean: lambda plan: unit.text(plan.compared.mean),
        unit.longest: lambda plan: unit.text(plan.compared.longest),
    }
    alone = [unit.text(own.service.mean), unit.text(own.service.longest)]
    if own.cost is not None:
        means[tr("Cost")] = lambda plan: amount(plan.compared_cost or 0)
        alone.append(amount(own.cost))
    if outcome.serves_alike:
        lines += [_figure(title, outcome, text) for title, text in means.items()]
    else:
        lines.append(
            _figure(tr("Demand served"), outcome, lambda plan: served(study, plan.service))
        )
        if outcome.common_demand:
            lines += [
                _figure(
                    tr("{figure}, for those who are served in each case", figure=title),
                    outcome,
                    text,
                )
                for title, text in means.items()
            ]
        lines += [
            tr("{figure}, for all whom this plan serves: {value}.", figure=title, value=value)
            for title, value in zip(means, alone)
        ]
    if own.covered is not None:
        lines.append(_figure(aims.within(study), outcome, lambda plan: share_of(plan.covered or 0)))
    return lines


def _figure(title: str, outcome: Outcome, text: Callable[[Plan], str]) -> str:
    """One figure for each plan that there is to compare."""
    parts = [text(outcome.after)]
    if outcome.changes and outcome.best is not None:
        parts = [
            tr("{figure} proposed", figure=parts[0]),
            tr("{figure} in the best plan", figure=text(outcome.best)),
        ]
        parts[:0] = [tr("{figure} today", figure=text(outcome.before))] if outcome.before else []
    elif outcome.changes and outcome.before is not None:
        parts = [tr("{before} before, {after} after", before=text(outcome.before), after=parts[0])]
    return f"{title}: {', '.join(parts)}."


def _proof(plan: Plan) -> str:
    gap = plan.solution.gap
    if plan.solution.forced:
        return tr("Every site had to be used, so there was nothing to choose.")
    if gap is None:
        return tr("There is no proof of how close this choice of sites is to the best.")
    if gap <= PROVEN:
        return tr("This choice of sites is proven to be the best possible.")
    return tr(
        "This choice of sites is proven to be within {gap} of the best possible.",
        gap=percent(gap, 2),
    )
