"""A plan's answer, as the report's headline."""

from __future__ import annotations

from typing import Callable, NamedTuple

from ...core.analysis.service import Service
from ...i18n import tr
from ..outcome import Outcome, Plan
from ..questions import Aim
from ..reading.study import Study
from ..wording import amount, new_centers, percent, share_of, weight

DIGITS = (3, 4, 5)  # a smaller change than these show is none to speak of
NOTABLE = 0.01  # A headline mentions unserved demand from this share on, even if it stays the same.


class Measure(NamedTuple):
    """What a sentence is about, and a plan's figure for it with so many digits."""

    name: str
    figure: Callable[[Plan, int], str]


def of_plan(study: Study, outcome: Outcome) -> tuple[str, list[str]]:
    """The headline, and any line that goes under it.

    It gives the demand served if that changes, or else the figure that the aim is about. The
    coverage is in it whatever the aim.
    """
    trip, coverage = _trip(study, outcome), _coverage(study)
    measures, details = [trip, coverage], []
    if not outcome.serves_alike:
        demand = Measure(tr("demand served"), lambda plan, n: served(study, plan.service, n))
        measures = [demand, coverage]
        details = [" ".join(_sentences(outcome, trip, None))] if trip else []
    first, *others = filter(None, measures)
    sentences = _sentences(outcome, first, _changes(outcome))
    sentences += [sentence for each in others for sentence in _sentences(outcome, each, None)]
    unserved, total = outcome.after.service.unserved, study.demand.weights.sum()
    if outcome.serves_alike and unserved >= NOTABLE * total:
        sentences.append(
            tr(
                "A demand of {demand} ({share}) has no center.",
                demand=weight(unserved),
                share=percent(unserved / total),
            )
        )
    return " ".join(sentences), details


def served(study: Study, service: Service, digits: int = 3) -> str:
    """The demand that has a center, and its share of all."""
    total = study.demand.weights.sum()
    demand = total - service.unserved
    return f"{amount(demand, digits)} ({share_of(demand / total, digits=digits)})"


def _trip(study: Study, outcome: Outcome) -> Measure | None:
    """The trip that the aim is about, for the demand that all the plans serve."""
    aim, unit = study.inputs.aim, study.unit
    if aim is Aim.COVERED or not outcome.common_demand:
        return None
    name = tr("longest trip") if aim is Aim.LONGEST else unit.noun
    if not outcome.serves_alike:
        name = tr("{measure} of those who are served in each case", measure=name)

    def figure(plan: Plan, digits: int) -> str:
        return unit.text(
            plan.compared.longest if aim is Aim.LONGEST else plan.compared.mean, digits
        )

    return Measure(name, figure)


def _coverage(study: Study) -> Measure | None:
    if (distance := study.inputs.service_distance) is None:
        return None
    name = tr("share of the demand within {distance}", distance=study.unit.text(distance, 6))
    return Measure(name, lambda plan, digits: share_of(plan.covered or 0, digits=digits))


def _sentences(outcome: Outcome, measure: Measure, cause: str | None) -> list[str]:
    """How a measure changes, and what the best plan gives. The first measure names the `cause`."""
    plans = [outcome.before or outcome.after, outcome.after, outcome.best or outcome.after]
    spelled = ([measure.figure(plan, digits) for plan in plans] for digits in DIGITS)
    # These are the fewest digits that tell the plans apart.
    before, after, best = max(spelled, key=lambda figures: len(set(figures)))
    terms = {"centers": cause, "measure": measure.name, "before": before, "after": after}
    if outcome.before is None or not outcome.changes:
        leading = tr("With {centers}, the {measure} is {after}.", **terms)
        following = tr("The {measure} is {after}.", **terms)
    elif before == after:
        leading = tr("With {centers}, the {measure} stays at {after}.", **terms)
        following = tr("The {measure} stays at {after}.", **terms)
    else:
        leading = tr("With {centers}, the {measure} goes from {before} to {after}.", **terms)
        following = tr("The {measure} goes from {before} to {after}.", **terms)
    sentences = [leading if cause else following]
    if outcome.changes and outcome.best is not None:
        sentences.append(tr("The best plan gives {best}.", best=best))
    return sentences


def _changes(outcome: Outcome) -> str:
    if not outcome.changes:
        return tr("the existing facilities")
    if outcome.best is not None:
        return tr("the proposal")
    changes = [new_centers(len(outcome.centers.new))] if outcome.centers.new else []
    if closed := len(outcome.closures):
        changes.insert(
            0, tr("1 closure") if closed == 1 else tr("{count} closures", count=amount(closed))
        )
    return tr(" and ").join(changes)
