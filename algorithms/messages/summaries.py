"""One plan in plain sentences, for the end of the log and the top of the report."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.analysis.closures import Closure
from ...core.analysis.indices import SILHOUETTE_SAMPLE
from ...core.solvers.subgradient import PROVEN
from ...i18n import tr
from ..reading.study import Study
from ..results.figures import UNSERVED, Figure, format_service_distance
from ..results.naming import NamedCenters, list_facility_names
from ..results.outcome import Outcome, Plan
from .alternatives import summarize_alternatives
from .groups import describe_groups
from .wording import amount, listed, percent, share_of, weight

MOST_LISTED = 20  # The log names only so many new centers, and so many closures.


def summarize_outcome(study: Study, outcome: Outcome) -> Iterator[str]:
    """Give the figures before and after, what closes, and what each new center serves."""
    centers = outcome.centers
    yield from describe_counting(study)
    yield from list_remarks(study, outcome)
    if outcome.indices.sampled:
        yield tr(
            "The silhouette is estimated from a sample of {size}.",
            size=amount(SILHOUETTE_SAMPLE),
        )
    yield from _describe_figures(study, outcome)
    yield from describe_groups(study, outcome)
    for closure in outcome.closures[:MOST_LISTED]:
        yield " ".join(filter(None, _describe_closure(study, centers, closure)))
    if (more := len(outcome.closures) - MOST_LISTED) > 0:
        yield tr("Closures not listed here: {count}.", count=amount(more))
    for row in centers.new[:MOST_LISTED]:
        if demand := centers.loads.demand[row]:
            yield tr(
                "{name} serves a demand of {demand} ({share}), at {mean} on average.",
                name=centers.names[row],
                demand=weight(demand),
                share=percent(demand / study.total_weight),
                mean=study.unit.format(centers.loads.mean_distance[row]),
            )
    if (more := len(centers.new) - MOST_LISTED) > 0:
        yield tr("New centers not listed here: {count}.", count=amount(more))
    if outcome.order is not None and len(centers.new) > 1:
        yield describe_build_order([centers.names[row] for row in centers.list_new(outcome.order)])
    yield from summarize_alternatives(study, outcome.alternatives)


def describe_build_order(names: list[str]) -> str:
    """Name two or more new centers in the order to build them."""
    rest = listed(names[1:], most=MOST_LISTED - 1)
    return tr("Build order: first {name}, then {names}.", name=names[0], names=rest)


def describe_demand(study: Study) -> Iterator[str]:
    """Say how much demand there is, and how it counts."""
    demand, field = study.demand, study.inputs.demand.weight_field
    words = {"count": amount(len(demand.weights)), "layer": demand.source.name}
    if demand.raster is not None:
        yield tr(
            "Total demand: {total}, in {count} inhabited cells of “{layer}”.",
            total=amount(study.total_weight),
            **words,
        )
    elif field:
        yield tr(
            "Total demand: {total} (“{field}”), in {count} features of “{layer}”.",
            total=amount(study.total_weight),
            field=field,
            **words,
        )
    else:
        yield tr("Total demand: {count}, one for each feature of “{layer}”.", **words)
    if lost := demand.unlocated_weight:
        yield tr("A further {demand} has no location, so it has no center.", demand=amount(lost))
    yield from describe_counting(study)


def describe_counting(study: Study) -> Iterator[str]:
    """Say how many shapes have their demand spread, if any has, and what the aim counts."""
    spread = study.problem.spread
    if spread is not None and len(counts := spread.counts[spread.counts > 1]):
        words = {"count": amount(len(counts)), "points": amount(counts.sum())}
        shapes = tr(
            "Shapes whose demand is spread evenly over them: {count}, as {points} points in all.",
            **words,
        )
        cells = tr(
            "Cells whose demand is spread evenly over them: {count}, as {points} points in all.",
            **words,
        )
        yield shapes if study.demand.raster is None else cells
    yield from study.inputs.aim.define_own_figures(study)


def list_remarks(study: Study, outcome: Outcome) -> Iterator[str]:
    """Say who is left out, what a capacity did, and what is proven about a choice of sites."""
    diversions = outcome.diversions
    if UNSERVED in outcome.list_printed_figures(study):
        title = tr("Demand without a center, which counts in no distance")
        yield _compare_plans(study, outcome, UNSERVED, title)
    if outcome.unserved_cost is not None:
        yield describe_unserved_cost(study, outcome.unserved_cost)
    if study.fixed.names and outcome.before is None:
        yield tr("The existing facilities alone serve nobody, so there is no “before”.")
    yield from explain_uncovered(study, outcome.after)
    if diversions.diverted_rows:
        yield tr(
            "To stay within capacity, a demand of {demand} ({share}) goes past its nearest "
            "center. That adds {extra} to the {measure}, and at most {longest} to one trip.",
            demand=weight(diversions.diverted),
            share=percent(diversions.diverted / study.total_weight),
            extra=study.unit.format(diversions.detour / outcome.centers.loads.demand.sum()),
            measure=study.unit.mean_noun,
            longest=study.unit.format(diversions.longest_detour),
        )
    elif outcome.occupancy is not None:
        yield tr("No demand goes past its nearest center.")
    if outcome.unranked:
        yield tr(
            "There is no build order, and RANK and GAIN are empty. Under this capacity, "
            "working them out for so many centers would take too long."
        )
    if any(each.harm is None for each in outcome.closures):
        yield tr(
            "HARM is empty for the closures whose harm depends on the capacity. Working it out for "
            "so many would take too long."
        )
    among_sites = study.inputs.candidates is not None or not outcome.centers.new
    if outcome.best is None and outcome.differs_from_today and among_sites:
        yield _describe_proof(outcome.after)
    elif outcome.differs_from_today and outcome.best is not None and outcome.best.solution.forced:
        yield _describe_proof(outcome.best)


def explain_uncovered(study: Study, plan: Plan) -> Iterator[str]:
    """Under a capacity, tell those who are too far from those for whom there is no room."""
    if plan.uncovered is None:
        return

    def describe(demand: float) -> dict[str, str]:
        share, distance = percent(demand / study.total_weight), format_service_distance(study)
        return {"demand": weight(demand), "share": share, "distance": distance}

    if too_far := plan.uncovered.too_far:
        yield tr(
            "A demand of {demand} ({share}) is too far: it has no center within {distance}, and "
            "needs a new site.",
            **describe(too_far),
        )
    if no_room := plan.uncovered.no_room:
        yield tr(
            "A demand of {demand} ({share}) has a center within {distance} but no room there, and "
            "needs an extension.",
            **describe(no_room),
        )


def describe_unserved_cost(study: Study, length: float) -> str:
    """Say how long a trip the demand without a center counted as, and where that mattered."""
    text = study.unit.format(length, 6)
    if np.isfinite(study.problem.penalty):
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


def _describe_figures(study: Study, outcome: Outcome) -> Iterator[str]:
    """Give a line for each figure, with the plans side by side."""
    for figure in outcome.list_printed_figures(study):
        title = figure.title(study)
        if figure is UNSERVED:  # It is among the remarks.
            continue
        if outcome.serves_same_demand or not figure.needs_same_demand:
            yield _compare_plans(study, outcome, figure, title)
            continue
        if outcome.has_common_demand:
            common = tr("{figure}, for those who are served in each case", figure=title)
            yield _compare_plans(study, outcome, figure, common)
        value = figure.format(study, figure.compute(study, outcome.after.totals))
        yield tr("{figure}, for all whom this plan serves: {value}.", figure=title, value=value)


def _compare_plans(study: Study, outcome: Outcome, figure: Figure, title: str) -> str:
    """Give one figure's value in each plan that there is to compare."""

    def text(plan: Plan) -> str:
        return figure.format(study, plan.compare_on(study, figure))

    parts = [text(outcome.after)]
    if outcome.differs_from_today and outcome.best is not None:
        parts = [
            tr("{figure} proposed", figure=parts[0]),
            tr("{figure} in the best plan", figure=text(outcome.best)),
        ]
        if outcome.before is not None:
            parts.insert(0, tr("{figure} today", figure=text(outcome.before)))
    elif outcome.differs_from_today and outcome.before is not None:
        parts = [tr("{before} before, {after} after", before=text(outcome.before), after=parts[0])]
    return f"{title}: {', '.join(parts)}."


def _describe_proof(plan: Plan) -> str:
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


def _describe_closure(study: Study, centers: NamedCenters, closure: Closure) -> Iterator[str]:
    """Say where the facility's demand goes, and what harm its closure does."""
    yield tr("“{name}” closes.", name=list_facility_names(study)[closure.site])
    words = {"demand": weight(closure.demand), "centers": describe_destinations(centers, closure)}
    if closure.unserved and closure.goes_to.any():
        yield tr(
            "Of its demand of {demand}, {unserved} is left without a center, and the rest "
            "goes to {centers}.",
            unserved=weight(closure.unserved),
            **words,
        )
    elif closure.unserved:
        yield tr("Its demand of {demand} is left without a center.", **words)
    elif closure.demand:
        yield tr("Its demand of {demand} goes to {centers}.", **words)
    if (harm := closure.harm) is not None:
        if harm.served:
            yield tr("Keeping it would serve {demand} more in all.", demand=weight(harm.served))
        yield study.inputs.aim.describe_harm(study, harm)


def describe_destinations(centers: NamedCenters, closure: Closure, most: int = 5) -> str:
    """List the centers that take over a closed facility's demand, the largest share first."""
    rows = [row for row in np.argsort(-closure.goes_to, kind="stable") if closure.goes_to[row]]
    shares = [share_of(closure.goes_to[row] / closure.demand, digits=2) for row in rows]
    return listed(
        [f"{centers.names[row]} ({share})" for row, share in zip(rows, shares)], most=most
    )
